//! The flags with which scripts dump IR and pipelines, and write and run reproducers.

use std::fs;
use std::path::Path;

use ir_core::prelude::*;
use ir_core::{PassDef, Pipeline};
use ir_opt::{Outcome, Tool};

const PROGRAM: &str = r#"
func.func @twice(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}
func.func @"../empty"() {
  return
}"#;

/// Fails on the function `@twice`.
#[pass(name = "test-fail", unsupported = "seed=0 loud=false names=")]
struct Fail {
    /// Panic instead.
    panic: bool,
    /// Has no effect.
    labels: Vec<String>,
}

impl Pass for Fail {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        if op.symbol_name(ir).is_some_and(|name| name.as_str() == "twice") {
            assert!(!self.panic, "as asked");
            bail!("as asked");
        }
        Ok(())
    }
}

fn run(folder: &Path, flags: &str) -> Outcome {
    Tool::new().in_directory(folder).run(flags.split(' '), PROGRAM)
}

fn headers(flags: &str) -> Vec<String> {
    let log = run(Path::new(""), flags).stderr;
    let header = |line: &str| {
        Some(line.strip_prefix("// -----// IR Dump ")?.strip_suffix(" //----- //")?.to_owned())
    };
    log.lines().filter_map(header).collect()
}

#[test]
fn dumps_can_be_limited_to_changes_or_failures() {
    let passes = "-p builtin.module(func.func(cse,cse,test-fail))";
    let (cse, failed) = ("After CSE (cse)", "After Fail Failed (test-fail)");
    assert_eq!(headers(&format!("{passes} --mlir-print-ir-after-all")), [cse, cse, failed]);
    let changes = format!("{passes} --mlir-print-ir-after-all --mlir-print-ir-after-change");
    assert_eq!(headers(&changes), [cse, failed]);
    assert_eq!(headers(&format!("{passes} --mlir-print-ir-after-failure")), [failed]);
}

#[test]
fn module_scope_shows_the_ops_around_a_function() {
    let flags =
        "-p builtin.module(func.func(cse)) --mlir-print-ir-after=cse --mlir-print-ir-module-scope";
    assert_eq!(headers(flags)[0], "After CSE (cse) ('func.func' operation: @twice)");
    let outcome = run(Path::new(""), flags);
    assert_eq!(outcome.stderr.matches(outcome.stdout.trim()).count(), 2, "{}", outcome.stderr);
}

#[test]
fn a_tree_of_dumps_stays_in_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "-p builtin.module(func.func(cse),symbol-dce) --mlir-print-ir-after-all --mlir-print-ir-tree-dir=tree";
    assert_eq!(run(folder.path(), flags).stderr, "");
    let module = folder.path().join("tree/builtin_module_no-symbol-name");
    for (file, part) in [
        ("func_func_twice/0_0_cse.mlir", "arith.addi %0, %0"),
        ("func_func_.._empty/0_0_cse.mlir", "@\"../empty\""),
        ("1_symbol-dce.mlir", "module {"),
    ] {
        assert!(fs::read_to_string(module.join(file)).unwrap().contains(part), "{file}");
    }
}

#[test]
fn each_dumped_pipeline_is_read_back_the_same() {
    let awkward =
        r#"test-fail{labels={a,"b c",'d"',"e}",{f,g}}},inline{default-pipeline={cse,any(cse)}}"#;
    for steps in PassDef::linked().iter().map(|pass| pass.name).chain([awkward]) {
        let pipeline = Pipeline::parse(&format!("builtin.module({steps})")).unwrap();
        for text in [format!("{pipeline}"), format!("{pipeline:#}")] {
            assert_eq!(Pipeline::parse(&text).unwrap().to_string(), pipeline.to_string());
        }
    }
    let labels = Pipeline::parse(&format!("any({awkward})")).unwrap().to_string();
    assert!(labels.contains(r#"labels={a,{b c},'d"',"e}",{f,g}} loud=false  panic"#), "{labels}");
}

#[test]
fn an_unsupported_option_takes_only_its_default() {
    let parse = |options| Pipeline::parse(&format!("any(test-fail{{{options}}})")).map(drop);
    assert_eq!(parse("seed=0 loud=0 names={}"), Ok(()));
    for options in ["seed=1", "loud", "loud=maybe", "names=a"] {
        let message = parse(options).unwrap_err().message.clone();
        assert!(
            message.contains("is not implemented, so it can only have its default"),
            "{message}"
        );
    }
}

#[test]
fn a_reproducer_repeats_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let read = || fs::read_to_string(folder.path().join("r.mlir")).unwrap();
    let write = "--mlir-pass-pipeline-crash-reproducer=r.mlir -p builtin.module(func.func(cse";
    for (local, pipeline, products) in [
        ("", "(func.func(cse,test-fail{", 2),
        (" --mlir-pass-pipeline-local-reproducer", "(func.func(test-fail{", 1),
    ] {
        let outcome = run(folder.path(), &format!("{write},test-fail)){local}"));
        assert!(outcome.stderr.contains("reproducer generated at `r.mlir`"), "{outcome:?}");
        assert!(read().contains(pipeline) && read().matches("muli").count() == products);
        assert!(run(folder.path(), "r.mlir --run-reproducer").stderr.contains("error: as asked"));
        assert!(run(folder.path(), "r.mlir").stdout.contains("mlir_reproducer"));
    }
    let before = read();
    assert!(run(folder.path(), &format!("{write}))")).success);
    assert_eq!(read(), before);

    let panicking = format!("{write},test-fail{{panic}}))");
    assert!(std::panic::catch_unwind(|| run(folder.path(), &panicking)).is_err());
    assert!(read().contains("panic=true"));
}

#[test]
fn a_generated_reproducer_gives_the_same_output() {
    let folder = tempfile::tempdir().unwrap();
    let first = run(folder.path(), "--cse --mlir-generate-reproducer=r.mlir");
    assert!(first.success && !first.stdout.contains("mlir_reproducer"));
    assert_eq!(run(folder.path(), "r.mlir --run-reproducer"), first);
    assert_ne!(run(folder.path(), "r.mlir").stdout.matches("muli").count(), 1);
}
