//! The parser, the verifier and cse remember what they have seen. None of that may change an answer.

use ir_core::prelude::*;
use ir_opt::{Outcome, Tool};

fn run(flags: &[&str], text: &str) -> Outcome {
    Tool::new().run(flags.iter().copied(), text)
}

fn output(flags: &[&str], text: &str) -> String {
    let outcome = run(flags, text);
    assert!(outcome.success, "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn spellings_with_the_same_start_stay_apart() {
    let spellings = [
        "tuple<tensor<2xf32>>",
        "tuple<tensor<2xf32>, i1>",
        "tensor<2xcomplex<f32>>",
        r#"tensor<2xcomplex<f32>, "a">"#,
        r#"tensor<2xf32, "a>b">"#,
        r#"tensor<2xf32, "a>c">"#,
        "[[1], 2]",
        "[[1], 3]",
        r#"["]", 1]"#,
        r#"["]", 2]"#,
        "{b = {c = 1 : i8}}",
        "{b = {c = 1 : i8}, d}",
    ];
    let twice = || spellings.iter().chain(&spellings);
    let lines = Vec::from_iter(twice().map(|it| format!("\"t.op\"() {{a = {it}}} : () -> ()")));
    let printed = output(&["--allow-unregistered-dialect"], &lines.join("\n"));
    assert_eq!(printed.trim_end(), format!("module {{\n  {}\n}}", lines.join("\n  ")));
}

#[test]
fn a_type_that_was_refused_in_an_unused_alias_is_refused_where_it_is_used() {
    let text = "!unused = tensor<2x!nowhere.t>\nfunc.func private @f(tensor<2x!nowhere.t>)";
    let outcome = run(&[], text);
    assert!(outcome.stderr.starts_with("<stdin>:2:"), "{}", outcome.stderr);
}

#[test]
fn a_name_ends_with_its_region() {
    let function = |tail: &str| {
        format!(
            "func.func @f(%c: i1) {{ scf.if %c {{ %x = arith.constant 1 : i8 }}\n{tail}\nreturn }}"
        )
    };
    output(&[], &function("%x = arith.constant 1 : i32\n%y = arith.addi %x, %x : i32"));
    assert!(!run(&[], &function("%y = arith.addi %x, %x : i8")).success);
    assert!(!run(&[], &function("scf.if %c { %c = arith.constant true }")).success);
}

#[test]
fn an_op_that_has_passed_is_verified_again_after_each_kind_of_change() {
    let text = "func.func @f(%a: i32, %x: f32) {
      %0 = arith.cmpi eq, %a, %a : i32
      %1 = arith.cmpi eq, %a, %a : i32
      return
    }";
    let changes: [fn(Op, &mut Ir); 4] = [
        |op, ir| op.results(ir)[0].set_type(ir, Type::i8()),
        |op, ir| op.operands(ir)[0].set_type(ir, Type::f32()),
        |op, ir| op.set_operand(ir, 1, op.parent_block(ir).unwrap().arguments(ir)[1]),
        |op, ir| op.set_attr(ir, "predicate", StringAttr::new("eq")),
    ];
    for change in changes {
        let mut ir =
            Ir::parse(&Context::new().unwrap(), text, "", ParseOptions::default()).unwrap();
        let second = ir.root().walk(&ir).nth(3).unwrap();
        change(second, &mut ir);
        let error = ir.root().verify(&ir).unwrap_err();
        assert!(error.message.starts_with("`arith.cmpi`"), "{error}");
    }
}

#[test]
fn cse_finds_ops_that_become_equal_when_their_operands_merge() {
    let text = "func.func @f() -> (i32, i32) {
      %a = arith.constant 1 : i32
      %x = math.absi %a : i32
      %y = math.ctpop %x : i32
      %b = arith.constant 1 : i32
      %v = math.absi %b : i32
      %w = math.ctpop %v : i32
      return %y, %w : i32, i32
    }";
    assert!(output(&["--cse"], text).contains("return %1, %1 :"));
}

#[test]
fn cse_merges_loops_whichever_of_them_came_first() {
    let the_loop = |(index, op): (usize, &str)| {
        format!(
            "%r{index} = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {{
               %t = arith.{op} %s, %i : index
               scf.yield %t : index
             }}\n"
        )
    };
    let loops: String =
        ["addi", "muli", "muli", "addi"].into_iter().enumerate().map(the_loop).collect();
    let text = format!(
        "func.func @f(%n: index) -> (index, index, index, index) {{
           {loops} return %r0, %r1, %r2, %r3 : index, index, index, index
         }}"
    );
    assert!(output(&["--cse"], &text).contains("return %0, %1, %1, %0 :"));
}

/// A file that is mostly this blob, which then shares the file's bytes.
fn with_blob(digits: &str) -> String {
    format!(
        "module attributes {{t.w = dense_resource<w> : tensor<{}xi8>}} {{}}
         {{-# dialect_resources: {{ builtin: {{ w: \"0x01000000{digits}\" }} }} #-}}",
        digits.len() / 2
    )
}

#[test]
fn a_blob_that_is_never_decoded_is_still_checked_and_normalized() {
    let digits = "00aBcDeF19".repeat(4000);
    let (text, upper) = (with_blob(&digits), digits.to_uppercase());
    assert!(output(&[], &text).contains(&upper));

    let bytecode = run(&["--emit-bytecode"], &text).stdout_bytes;
    assert!(bytecode.windows(5).any(|bytes| bytes == [0x00, 0xAB, 0xCD, 0xEF, 0x19]));
    assert!(Tool::new().run(["-"], bytecode).stdout.contains(&upper));

    for end in ["0", "0g"] {
        let outcome = run(&[], &with_blob(&format!("{digits}{end}")));
        assert!(outcome.stderr.contains("expected a blob"), "{end}");
    }
}
