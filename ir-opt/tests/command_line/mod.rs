use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use ir_opt::{Outcome, Tool};

const CLEAN: &str = "// a comment\nfunc.func @f() {\n  return\n}\n";

fn run(args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    Tool::new().run(args, input)
}

#[track_caller]
fn assert_refused(outcome: &Outcome, part: &str) {
    assert!(!outcome.success && outcome.stdout.is_empty(), "{outcome:?}");
    assert!(outcome.stderr.contains(part), "no {part:?} in {:?}", outcome.stderr);
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let variants: [Vec<u8>; 7] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace("  ", "\t").into(),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace("a comment", "größer 🙂").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let clean = run(&[], CLEAN);
    assert!(clean.success);
    variants.iter().for_each(|variant| assert_eq!(run(&[], variant), clean));
}

#[test]
fn an_empty_file_is_an_empty_module() {
    assert_eq!(run(&[], "").stdout, "module {\n}\n\n");
}

#[test]
fn what_cannot_be_read_gets_its_cause() {
    assert_refused(
        &run(&[], b"module {}\n// \xE9t\xE9"),
        "<stdin>:2:4: error: this is not valid UTF-8",
    );
    assert_refused(&run(&["tests"], ""), "it is a folder");
    assert_refused(&run(&["absent.mlir"], ""), "cannot read `absent.mlir`");
}

#[test]
fn an_error_shows_its_line() {
    let stderr = run(&[], "func.func @f() {\n  return %x : i1\n}").stderr;
    assert_eq!(stderr, "<stdin>:2:10: error: `%x` is not defined\n  return %x : i1\n         ^\n");
}

#[test]
fn a_misspelling_gets_the_near_name() {
    assert_refused(&run(&["--mlir-print-op-genric"], ""), "--mlir-print-op-generic");
    assert_refused(&run(&["--canonicalise"], ""), "--canonicalize");
    assert_refused(&run(&["--pass-pipeline=builtin.module(symbol-dec)"], ""), "symbol-dce");
    assert_refused(&run(&["--canonicalize=max-iteration=1"], ""), "max-iterations");
    assert_refused(&run(&[], "func.fnuc @f()"), "did you mean `func.func`?");
}

#[test]
fn a_flag_takes_one_dash_or_two() {
    let generic = run(&["--mlir-print-op-generic"], CLEAN);
    assert_eq!(run(&["-mlir-print-op-generic"], CLEAN), generic);
    assert_eq!(run(&["-mlir-print-op-generic=true", "--mlir-disable-threading"], CLEAN), generic);
    assert_ne!(run(&["--mlir-print-op-generic=false"], CLEAN), generic);
}

#[test]
fn lists_what_is_linked() {
    assert!(run(&["--show-dialects"], "").stdout.starts_with("Available Dialects: affine,arith,"));
    assert!(run(&["--list-ops"], "").stdout.lines().any(|line| line == "vector.scalable.insert"));
    assert!(run(&["--version"], "").stdout.contains(env!("CARGO_PKG_VERSION")));
    assert!(run(&["--help"], "").stdout.contains("\nPrinting:\n"));
}

#[test]
fn a_diagnostic_can_carry_the_op_or_a_stack_trace() {
    let wrong = "func.func @f()";
    assert_refused(&run(&["--mlir-print-op-on-diagnostic"], wrong), "the op is: \"func.func\"");
    assert_refused(&run(&["--mlir-print-stacktrace-on-diagnostic"], wrong), "reported from:");
}

#[test]
fn verify_diagnostics_fails_on_a_missing_or_an_unannounced_one() {
    let flag = ["--verify-diagnostics"];
    assert!(run(&flag, "func.func @f() // expected-error {{no body}}").success);
    assert!(run(&flag, "func.func @f() // expected-error-re {{no {{b.dy}}}}").success);
    assert!(!run(&flag, "func.func @f()").success);
    assert!(!run(&flag, "func.func private @f() // expected-error {{no body}}").success);
}

#[test]
fn the_output_file_changes_only_on_success_and_may_be_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let (tool, file) = (Tool::new().in_directory(folder.path()), folder.path().join("a.mlir"));
    fs::write(&file, CLEAN).unwrap();
    let half_wrong = format!("{CLEAN}// -----\nwrong");
    assert!(!tool.run(["--split-input-file", "-o", "a.mlir"], half_wrong).success);
    assert_eq!(fs::read_to_string(&file).unwrap(), CLEAN);
    assert!(tool.run(["a.mlir", "-o", "a.mlir"], "").success);
    assert_eq!(fs::read_to_string(&file).unwrap(), run(&[], CLEAN).stdout);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_output_goes_into_the_file_that_exists() {
    let folder = tempfile::tempdir().unwrap();
    let (tool, wanted) = (Tool::new().in_directory(folder.path()), run(&[], CLEAN).stdout);
    let [name, other_name] = ["a", "b"].map(|name| folder.path().join(name));
    fs::write(&name, "").unwrap();
    fs::hard_link(&name, &other_name).unwrap();
    for old_length in [0, 3, wanted.len(), 10_000] {
        fs::write(&name, "x".repeat(old_length)).unwrap();
        let held = fs::File::open(&name).unwrap();
        assert!(tool.run(["-o", "a"], CLEAN).success);
        assert_eq!(fs::read_to_string(&other_name).unwrap(), wanted);
        assert_eq!(std::io::read_to_string(held).unwrap(), wanted);
    }
}

#[cfg(unix)]
#[test]
fn the_output_goes_through_links_to_a_file_that_does_not_exist_yet() {
    let folder = tempfile::tempdir().unwrap();
    let (tool, path) = (Tool::new().in_directory(folder.path()), |it| folder.path().join(it));
    for (link, target) in [("first", "second"), ("second", "real"), ("cycle", "cycle")] {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    assert!(!tool.run(["-o", "first"], "wrong").success && !path("real").exists());
    assert!(tool.run(["-o", "first"], CLEAN).success && path("first").is_symlink());
    assert_eq!(fs::read_to_string(path("real")).unwrap(), run(&[], CLEAN).stdout);
    assert!(!tool.run(["-o", "cycle"], CLEAN).success);
}

fn process(input: &str, closes_output: bool) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ir-opt"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.take_if(|_| closes_output);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    assert_eq!(process(CLEAN, true), (Some(0), String::new()));
}

#[test]
fn bad_input_exits_with_1_and_no_colour_off_a_terminal() {
    let (code, stderr) = process("wrong", false);
    assert!(code == Some(1) && stderr.contains("error: ") && !stderr.contains('\x1b'));
}
