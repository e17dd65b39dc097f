//! Region arguments, mixed lists, and the names of blocks.

use ir_core::prelude::*;

use crate::text::{T, find, forms, parse, print, rejects, rewriter, round_trip};

#[op(
    dialect = T,
    format = "`(` $ids `)` `in` ` ` `(` $sizes `)` (`with` assign($shared, $inits)^ `->` type($results))? $body attr-dict",
)]
struct Grid {
    #[operand(statics = "bounds")]
    sizes: Vec<Mixed>,
    #[operand(same_type = results)]
    inits: Vec<AnyType>,
    #[result]
    results: Vec<AnyType>,
    #[region(single_block, no_terminator)]
    body: Region,
    #[argument]
    ids: Vec<Index>,
    #[argument(same_type = inits)]
    shared: Vec<AnyType>,
}

#[op(dialect = T, format = "`(` typed($inputs) `)` attr-dict-with-keyword $body")]
struct Lifted {
    #[operand]
    inputs: Vec<Shaped>,
    #[region(single_block, no_terminator, print_as = "body")]
    body: Region,
    #[argument(element_of = inputs, print_as = "input")]
    elements: Vec<AnyType>,
}

#[op(dialect = T, format = "typed($x) $first `then` $y $second attr-dict")]
struct Lambdas {
    #[region(single_block, no_terminator)]
    first: Region,
    #[region(single_block, no_terminator)]
    second: Region,
    #[argument(of = first)]
    x: AnyFloat,
    #[argument(of = second)]
    y: I1,
}

#[op(dialect = T, names = |op, ir, names| op.body(ir).blocks(ir).for_each(|it| names.set_block(it, op.word(ir))))]
struct Labelled {
    #[attr]
    word: String,
    #[region]
    body: Region,
}

#[op(dialect = T)]
struct Window {
    #[operand]
    source: Shaped,
    #[operand(indices_of = source)]
    offsets: Vec<Mixed>,
    #[operand(dynamic_sizes_of = result)]
    sizes: Vec<Index>,
    #[result(same_rank = source)]
    result: Shaped,
}

const INDEX: &str = "%0 = builtin.unrealized_conversion_cast to index\n";

#[test]
fn arguments_get_their_types_from_what_stands_before_the_region() {
    round_trip("t.grid(%arg5) in (4) {\n}");
    let custom =
        format!("{INDEX}%1 = t.grid(%arg5, %arg6) in (%0, -2) with %arg7 = %arg2 -> f32 {{\n}}");
    round_trip(&custom);
    let ir = parse(&custom);
    let grid = find::<Grid>(&ir);
    assert_eq!((grid.ids(&ir).len(), grid.shared(&ir)[0].ty(&ir)), (2, Type::f32()));
    assert_eq!(grid.static_sizes(&ir), [DYNAMIC, -2]);
    assert_eq!(grid.sizes(&ir), [grid.dynamic_sizes(&ir)[0].into(), Mixed::index(-2)]);
    round_trip("t.lambdas %arg5: f16 {\n} then %arg5 {\n}");
    rejects(
        "t.grid() in () with %a = %arg2, %b = %arg2 -> f32 {}",
        "`shared` has 2 values, but 1 types",
    );
}

#[test]
fn arguments_and_mixed_lists_are_verified() {
    let lifted =
        |block| format!("\"t.lifted\"(%arg3) ({{\n^bb0{block}:\n}}) : (tensor<4xf32>) -> ()");
    forms("t.lifted(%arg3: tensor<4xf32>) {\n^body(%input: f32):\n}", &lifted("(%arg5: f32)"));
    rejects(&lifted(""), "`body` must have 1 arguments, found 0");
    rejects(&lifted("(%x: i32)"), "must have f32 as #0 of `elements`, found i32");
    rejects("t.lambdas %x: i8 {} then %y {}", "`x` must be a float");
    rejects("t.grid() in (-9223372036854775808) {}", "1 dynamic entries in `sizes`, but 0 values");
}

#[test]
fn lists_are_related_to_shapes() {
    let window = |lists: &str, ty: &str| {
        format!("{INDEX}%1 = t.window %arg3{lists} : tensor<4xf32> -> {ty}")
    };
    round_trip(&window("[%0] sizes(%0)", "tensor<?xf32>"));
    rejects(
        &window("[1, 2]", "tensor<2xf32>"),
        "`offsets` needs one entry for each dimension of tensor<4xf32>, found 2",
    );
    rejects(&window("[1]", "tensor<?xf32>"), "`sizes` needs one entry for each dynamic dimension");
    rejects(&window("[1]", "tensor<1x2xf32>"), "`result` must have the rank of `source`");
}

#[test]
fn a_body_is_built_with_the_declared_arguments() {
    let mut ir = parse("");
    let (mut rw, [.., tensor, buffer]) = rewriter(&mut ir);
    let body = rw.create(Lifted::build(&[tensor, buffer])).body(&rw);
    assert_eq!(rw.build_body(body, |_, arguments| arguments.len()), 2);
    assert!(print(&ir, false).contains("^body(%input: f32, %input_0: f32)"));
}

#[test]
fn the_names_of_blocks_are_unique_and_can_be_read() {
    let text = |word: &str, [a, b]: [&str; 2]| {
        format!(
            "t.labelled attributes {{word = \"{word}\"}} {{\n^{a}(%arg5: i1):\n\"u.br\"()[^{b}] : () -> ()\n^{b}:  // pred: ^{a}\n\"u.br\"() : () -> ()\n}}"
        )
    };
    round_trip(&text("a b", ["a_b", "a_b_1"]));
    round_trip(&text("bb1", ["bb1_0", "bb1_1"]));
}
