//! Type relations both infer and verify.

use ir_core::prelude::*;

use crate::text::*;

#[op(dialect = T, format = "$value `,` $into attr-dict `:` type($result)")]
struct Insert {
    #[operand(element_of = into)]
    value: AnyType,
    #[operand(same_type = result)]
    into: Shaped,
    #[result]
    result: Shaped,
}

#[test]
fn types_follow_through_several_fields() {
    let generic = r#"%0 = "t.insert"(%arg2, %arg3) : (f32, tensor<4xf32>) -> tensor<4xf32>"#;
    forms("%0 = t.insert %arg2, %arg3 : tensor<4xf32>", generic);
    rejects(
        &generic.replace("%arg2", "%arg0").replace("(f32", "(i32"),
        "`value` must have the element type of `into`",
    );
    rejects(
        &generic.replace("-> tensor<4", "-> tensor<5"),
        "`into` must have the type of `result`",
    );
    rejects("t.insert %arg2, %arg2 : f32", "`into` must be a tensor, memref or vector");
}

#[op(dialect = T)]
struct Alike {
    #[operand]
    input: Shaped,
    #[result(same_shape = input)]
    mask: Like<I1>,
    #[result(same_element = input)]
    flat: Rank<RankedTensor, 1>,
}

#[test]
fn shapes_and_elements_are_only_checked() {
    let text = |results| format!("%0:2 = t.alike %arg3 : tensor<4xf32> -> {results}");
    round_trip(&text("tensor<?xi1>, tensor<9xf32>"));
    rejects(&text("tensor<5xi1>, tensor<9xf32>"), "`mask` must have the shape of `input`");
    rejects(
        &text("tensor<4xi1>, tensor<9xf16>"),
        "`flat` must have the same element type as `input`",
    );
}

#[op(dialect = T, format = "$value attr-dict", traits(ConstantLike))]
struct Literal {
    #[attr]
    value: TypedAttr,
    #[result(same_type = value)]
    result: AnyType,
}

#[test]
fn a_typed_attribute_gives_its_type() {
    forms("%0 = t.literal 1 : i8", r#"%0 = "t.literal"() <{value = 1 : i8}> : () -> i8"#);
    rejects(r#""t.literal"() <{value = 1 : i8}> : () -> i16"#, "`result` must be i8, found i16");
}

#[op(dialect = T, format = "$input `,` $extra attr-dict `:` type(operands)")]
struct Computed {
    #[operand]
    input: AnyInteger,
    #[operand]
    extra: Vec<AnyType>,
    #[attr(default = 2)]
    factor: u32,
    #[result(ty = wider(input, factor))]
    wide: AnyInteger,
    #[result(ty = extra.iter().rev().copied().collect::<Vec<_>>())]
    reversed: Vec<AnyType>,
}

fn wider(input: IntegerType, factor: u32) -> Result<Type> {
    ensure!((1..=4).contains(&factor), "the factor is out of range");
    Ok(Type::integer(input.width() * factor))
}

#[test]
fn functions_and_expressions_compute_types() {
    let generic = r#"%0:3 = "t.computed"(%arg0, %arg1, %arg2) <{factor = 2 : ui32}> : (i32, i32, f32) -> (i64, f32, i32)"#;
    forms("%0:3 = t.computed %arg0, %arg1, %arg2 : i32, i32, f32", generic);
    rejects(&generic.replace("2 : ui32", "3 : ui32"), "`wide` must be i96, found i64");
    rejects(&generic.replace("2 : ui32", "9 : ui32"), "the factor is out of range");
    rejects("t.computed %arg2, %arg0 : f32, i32", "`input` must be an integer");
}

#[op(dialect = T, format = "$dests attr-dict `:` type($dests)")]
struct Fill {
    #[operand(overwrite)]
    dests: Vec<Shaped>,
    #[result(in_place_of = dests)]
    filled: Vec<Tensor>,
}

#[test]
fn each_tensor_destination_has_a_result() {
    let generic =
        r#"%0 = "t.fill"(%arg4, %arg3) : (memref<4xf32>, tensor<4xf32>) -> tensor<4xf32>"#;
    forms("%0 = t.fill %arg4, %arg3 : memref<4xf32>, tensor<4xf32>", generic);
    rejects(
        r#""t.fill"(%arg3) : (tensor<4xf32>) -> ()"#,
        "`filled` must be tensor<4xf32>, found ()",
    );
}

#[ty(dialect = T)]
struct Token;

#[op(dialect = T)]
struct Start {
    #[result(exact)]
    token: Token,
}

#[test]
fn an_exact_constraint_needs_no_text() {
    forms("%0 = t.start", r#"%0 = "t.start"() : () -> !t.token"#);
}
