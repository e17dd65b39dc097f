//! Bytecode as users meet it: stored files, their own dialects, and the driver's flags.

mod damaged;
mod dialects;

use ir_core::{Bytecode, BytecodeOptions, Context, DenseResourceAttr, Ir, ParseOptions, Result};
use ir_opt::{Outcome, Tool};

const FOLDER: &str = "tests/bytecode";

fn run(flags: &str, input: impl AsRef<[u8]>) -> Outcome {
    let flags = flags.split_whitespace().chain(["--allow-unregistered-dialect"]);
    Tool::new().in_directory(FOLDER).run(flags, input)
}

#[track_caller]
fn output(flags: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    let outcome = run(flags, input);
    assert!(outcome.success, "{}", outcome.stderr);
    outcome.stdout_bytes
}

#[track_caller]
fn text(flags: &str, input: impl AsRef<[u8]>) -> String {
    String::from_utf8(output(flags, input)).unwrap()
}

#[track_caller]
fn assert_refused(outcome: &Outcome, part: &str) {
    assert!(!outcome.success && outcome.stdout.is_empty(), "{:.2000}", outcome.stdout);
    assert!(outcome.stderr.contains(part), "no {part:?} in {:.2000}", outcome.stderr);
}

fn read(bytes: impl Into<Vec<u8>>) -> Result<Ir> {
    let context = Context::new()?;
    context.set_allow_unregistered_dialects(true);
    Ir::from_bytecode(&context, bytes, "test.mlirbc", ParseOptions::default())
}

/// Shows all that a version keeps.
fn all_of(version: u64) -> String {
    let users = if version >= 3 { "--mlir-print-value-users" } else { "" };
    format!("--mlir-print-op-generic --mlir-print-debuginfo {users}")
}

#[test]
fn stored_files_of_each_version_are_read() {
    let ours = (0..=6).map(|version| (version, format!("stored-{version}.mlirbc")));
    // These two have properties without names, and the short forms of segment sizes and use orders.
    let theirs = (5..=6).map(|version| (version, format!("stored-{version}-by-mlir-22.mlirbc")));
    for (version, file) in ours.chain(theirs) {
        let flags = all_of(version);
        assert_eq!(
            text(&format!("{file} {flags}"), ""),
            text(&format!("stored.mlir {flags}"), ""),
            "{file}"
        );
    }
}

#[test]
fn each_version_is_read_back_the_same() {
    for version in 0..=6 {
        let write = format!("--emit-bytecode --emit-bytecode-version={version}");
        let (bytes, flags) = (output(&format!("stored.mlir {write}"), ""), all_of(version));
        assert!(bytes.starts_with(Bytecode::MAGIC) && u64::from(bytes[4] >> 1) == version);
        assert_eq!(text(&flags, &bytes), text(&format!("stored.mlir {flags}"), ""));
        assert_eq!(output(&write, &bytes), bytes);
    }
}

#[test]
fn large_functions_are_the_same_on_any_number_of_threads() {
    let function = |number| {
        let steps = (0..400).map(|it| format!("%v{} = arith.addi %v{it}, %v0 : i32\n", it + 1));
        let steps: String = steps.collect();
        format!("func.func @f{number}(%v0: i32) -> i32 {{\n{steps}return %v400 : i32\n}}\n")
    };
    let program =
        (0..6).map(function).collect::<String>() + &format!("module {{ {} }}", function(6));
    let bytes = output("--emit-bytecode", &program);
    assert_eq!(output("--emit-bytecode --mlir-disable-threading", &bytes), bytes);
    assert_eq!(text(&all_of(6), bytes), text(&all_of(6), program));
}

#[test]
fn blobs_are_aligned_and_not_copied() {
    let hex = "AB".repeat(1 << 16);
    let program = format!(
        "module attributes {{t.w = dense_resource<w> : tensor<65536xi8>}} {{}}
         {{-# dialect_resources: {{builtin: {{w: \"0x00010000{hex}\"}}}} #-}}"
    );
    let bytes = output("--emit-bytecode", &program);
    let file = bytes.as_ptr_range();
    let ir = read(bytes).unwrap();
    let name = ir.root().attr(&ir, "t.w").unwrap().cast::<DenseResourceAttr>().unwrap().name();
    let blob = ir.context().resources().blob(name).unwrap();
    assert_eq!((blob.bytes(), blob.alignment()), (&[0xAB; 1 << 16][..], 256));
    assert!(file.contains(&blob.bytes().as_ptr()));
    assert_eq!((blob.bytes().as_ptr().addr() - file.start.addr()) % 256, 0);

    let elided = text("", output("--emit-bytecode --elide-resource-data-from-bytecode", &program));
    assert!(elided.contains("dense_resource<w>") && !elided.contains("dialect_resources"));
}

#[test]
fn a_second_file_keeps_its_own_blobs() {
    let file = |byte| {
        let resources =
            format!("{{-# dialect_resources: {{builtin: {{w: \"0x01000000{byte}\"}}}} #-}}");
        output(
            "--emit-bytecode",
            "module attributes {t.w = dense_resource<w> : tensor<1xi8>} {}".to_owned() + &resources,
        )
    };
    let first = read(file("0A")).unwrap();
    let second =
        Ir::from_bytecode(first.context(), file("0B"), "second", ParseOptions::default()).unwrap();
    assert!(first.to_string().contains("w: \"0x010000000A\""));
    assert!(second.to_string().contains("w_1: \"0x010000000B\""));
}

#[test]
fn properties_of_unknown_ops_are_kept_or_refused() {
    let program = r#""t.op"() <{a = 1}> {b} : () -> ()"#;
    assert_eq!(text("", output("--emit-bytecode", program)), text("", program));
    let old = "--emit-bytecode --emit-bytecode-version=4";
    assert!(text("", output(old, program)).contains(r#""t.op"() {a = 1 : i64, b}"#));
    assert_refused(&run(old, r#""t.op"() <{a = 1}> {a} : () -> ()"#), "cannot tell apart");
    assert_refused(&run(old, r#""t.op"() <1> : () -> ()"#), "needs bytecode version 5");
}

#[test]
fn any_op_can_be_the_root() {
    for root in [
        r#"%0 = "t.op"() ({ %1 = "t.op"() : () -> i1 }) : () -> i1"#,
        r#""bare"() : () -> ()"#,
        r#""dot."() : () -> ()"#,
    ] {
        let bytes = output("--emit-bytecode --no-implicit-module", root);
        assert_eq!(text("--no-implicit-module", &bytes), text("--no-implicit-module", root));
        assert_eq!(text("", &bytes), text("", root));
    }
}

#[test]
fn what_cannot_be_written_is_refused() {
    assert_refused(&run("--emit-bytecode --emit-bytecode-version=7", ""), "versions 0 to 6");
    assert_refused(&run("--emit-bytecode-version=3", ""), "--emit-bytecode");
    assert_refused(&run("--emit-bytecode --split-input-file", "// -----"), "cannot be split");
    let blob = r#"{-# external_resources: {tool: {data: "0x00000080"}} #-}"#;
    assert_refused(&run("--emit-bytecode", blob), "alignment above 16 MiB");
}

#[test]
fn all_that_text_can_nest_is_read_back() {
    let nested = |open: &str, inner, close: &str, levels| {
        open.repeat(levels) + inner + &close.repeat(levels)
    };
    let attr = format!(
        r#""t.op"() {{a = {}}} : () -> ()"#,
        nested("[", "dense<1> : tensor<1xi8>", "]", 1022)
    );
    for program in [
        attr,
        nested("module {", "", "}", 1024),
        nested(r#""t.op"() ({"#, "^b:", "}) : () -> ()", 1024),
    ] {
        assert_eq!(text("", output("--emit-bytecode", &program)), text("", &program));
    }
}

#[test]
fn a_large_attribute_on_very_many_ops_is_read_back() {
    let context = Context::new().unwrap();
    let program = format!(
        "module attributes {{t.a = \"{}\"}} {{ {} }}",
        "x".repeat(1 << 16),
        "module {}".repeat(1000)
    );
    let mut ir = Ir::parse(&context, &program, "test.mlir", ParseOptions::default()).unwrap();
    let large = ir.root().attr(&ir, "t.a").unwrap();
    ir.root().post_order(&ir).into_iter().for_each(|op| op.set_attr(&mut ir, "t.a", large));
    let again = read(ir.to_bytecode(BytecodeOptions::default()).unwrap().to_vec()).unwrap();
    let marked = again.root().walk(&again).filter(|op| op.attr(&again, "t.a") == Some(large));
    assert_eq!(marked.count(), 1001);
}
