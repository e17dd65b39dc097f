//! Each directive of an op's format. The expected spacing is that of MLIR.

use ir_core::prelude::*;

use crate::text::*;

#[op(dialect = T, format = "`a` `(` $x `)` `[` `]` `<` `>` `->` `b` `,` `*` `` `+` ` ` `` `?` `\n` `...` `=` attr-dict")]
struct Spacing {
    #[operand]
    x: I32,
}

#[test]
fn literals_and_whitespace() {
    round_trip("t.spacing a(%arg0) [] <> -> b, *+ ?\n... = {u.note}");
    rejects("t.spacing b", "expected `a`");
}

#[op(dialect = T, format = "(`by` $step^ `:` type($step))? (`fast` $fast^):(`slow`)? (`none`):(`x` $times^)? attr-dict")]
struct Groups {
    #[operand]
    step: Option<AnyType>,
    #[attr]
    fast: Unit,
    #[attr(default = 1)]
    times: i32,
}

#[test]
fn groups_follow_their_anchors() {
    forms("t.groups slow none", r#""t.groups"() <{times = 1 : i32}> : () -> ()"#);
    forms(
        "t.groups by %arg2 : f32 fast x 2",
        r#""t.groups"(%arg2) <{fast, times = 2 : i32}> : (f32) -> ()"#,
    );
    assert_eq!(print(&parse("t.groups slow x 1"), false), "t.groups slow none");
    rejects("t.groups none", "expected `slow`");
}

#[op(dialect = T, format = "oilist(`nowait` $nowait | `with` `(` $values `:` type($values) `)` | `at` $at) attr-dict")]
struct Clauses {
    #[attr]
    nowait: Unit,
    #[operand]
    values: Vec<AnyType>,
    #[attr]
    at: Option<i64>,
}

#[test]
fn clauses_come_in_any_order_but_once() {
    let all = "t.clauses nowait with(%arg0, %arg2 : i32, f32) at 3";
    round_trip(all);
    round_trip("t.clauses");
    assert_eq!(print(&parse("t.clauses at 3 with(%arg0, %arg2 : i32, f32) nowait"), false), all);
    rejects("t.clauses at 1 at 2", "only once");
}

#[op(dialect = T, format = "$first prop-dict attr-dict-with-keyword")]
struct Dicts {
    #[attr(name = "firstOne")]
    first: i64,
    #[attr]
    second: Option<i64>,
}

#[test]
fn dictionaries_hold_what_is_not_spelled() {
    round_trip("t.dicts 1");
    forms(
        "t.dicts 1 <{second = 2 : i64}> attributes {u.note}",
        r#""t.dicts"() <{firstOne = 1 : i64, second = 2 : i64}> {u.note} : () -> ()"#,
    );
}

#[ty(dialect = T)]
struct Pipe {
    width: u32,
}

#[attribute(dialect = T)]
struct Tag {
    id: u32,
}

#[op(dialect = T, format = "$short qualified($long) attr-dict `:` type($a) `,` qualified(type($b))")]
struct Qualified {
    #[attr]
    short: Tag,
    #[attr]
    long: Tag,
    #[result]
    a: Pipe,
    #[result]
    b: Pipe,
}

#[test]
fn only_qualified_keeps_the_prefix() {
    let text = "%0:2 = t.qualified <1> #t.tag<2> : <3>, !t.pipe<4>";
    round_trip(text);
    assert_eq!(
        print(&parse("t.qualified #t.tag<1> #t.tag<2> : !t.pipe<3>, !t.pipe<4>"), false),
        text
    );
    rejects("t.qualified <1> [] : <3>, !t.pipe<4>", "`long` must be a `#t.tag`");
}

#[op(dialect = T, format = "operands `to` successors `:` type(operands) `->` type(results) regions attr-dict-with-keyword")]
struct Everything {
    #[operand]
    first: AnyType,
    #[operand]
    rest: Vec<AnyType>,
    #[result]
    outputs: Vec<AnyType>,
    #[successor]
    next: Block,
    #[region(single_block, no_terminator)]
    before: Region,
    #[region(single_block, no_terminator)]
    after: Region,
}

#[test]
fn directives_for_all_of_a_role() {
    round_trip(
        "%0:2 = t.everything %arg0, %arg2 to ^bb1 : i32, f32 -> i1, i8 {\n}, {\n}\n^bb1:  // pred: ^bb0",
    );
    rejects("t.everything %arg0 to ^bb1 : i32, f32 -> {}, {} ^bb1:", "1 operands, but 2 types");
}

#[op(dialect = T, format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $output)")]
struct Call {
    #[attr]
    callee: String,
    #[operand]
    arguments: Vec<AnyType>,
    #[result]
    output: Option<AnyType>,
}

#[test]
fn functional_types() {
    round_trip(r#"t.call "f"() : () -> ()"#);
    round_trip(r#"%0 = t.call "f"(%arg0, %arg2) : (i32, f32) -> (() -> i1)"#);
    rejects(r#"t.call "f"() : () -> (i1, i1)"#, "`output` takes at most one value");
}

#[op(dialect = T, format = r#"$input `:` type($input) (custom<Arrow>(type($output), ref(type($input)), "true")^)? attr-dict"#)]
struct Convert {
    #[operand]
    input: AnyType,
    #[result]
    output: Option<AnyType>,
}

/// `-> type`, or where `abbreviates`, `-> same` for the input's type.
struct Arrow;

impl Arrow {
    fn parse(p: &mut OpParser, output: TypeField, input: TypeField, abbreviates: bool) -> Result {
        if p.eat("->") {
            let ty = if abbreviates && p.eat("same") { p.types_of(input)[0] } else { p.ty()? };
            p.set_type(output, ty);
        }
        Ok(())
    }

    fn print(p: &mut OpPrinter, output: TypeField, input: TypeField, abbreviates: bool) {
        let [output, input] = [output, input].map(|it| it.values(p.op(), p.ir())[0].ty(p.ir()));
        p.text("-> ");
        if abbreviates && output == input { p.text("same") } else { p.ty(output) }
    }
}

#[test]
fn custom_directives_see_references_and_code() {
    round_trip("t.convert %arg0 : i32");
    round_trip("%0 = t.convert %arg0 : i32 -> f32");
    forms("%0 = t.convert %arg0 : i32 -> same", r#"%0 = "t.convert"(%arg0) : (i32) -> i32"#);
}

#[op(dialect = T, format = "attr-dict ($label^)? ($values^ `:` type($values))?")]
struct Trailing {
    #[attr]
    label: Option<String>,
    #[operand]
    values: Vec<AnyType>,
}

#[test]
fn what_is_optional_at_the_end_leaves_the_next_op_alone() {
    round_trip("t.trailing\n%0:2 = \"u.next\"() : () -> (i1, i1)\nt.trailing");
    assert_eq!(
        print(&parse("t.trailing\n\"a\"\n%arg0,\n%arg1 : i32, i32"), false),
        "t.trailing \"a\" %arg0, %arg1 : i32, i32"
    );
}
