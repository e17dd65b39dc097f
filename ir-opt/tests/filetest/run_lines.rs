//! The meaning of `RUN` lines and their kin.

use ir_opt::Tool;
use ir_opt::filetest::{Failure, Suite, Verdict};

use super::{assert_fails, run};

const MODULE: &str = "module @m {}\n// CHECK: module @m\n// GENERIC: \"builtin.module\"\n";

/// Runs a test that has these lines as comments, after a module and its checks.
fn verdict_in(suite: &Suite, lines: &str) -> Verdict {
    let comments: String = lines.lines().map(|line| format!("// {line}\n")).collect();
    run(suite, &[("test.mlir", &(MODULE.to_owned() + &comments)), ("bad.mlir", "oops")])
}

fn verdict(lines: &str) -> Verdict {
    verdict_in(&Suite::new(), lines)
}

#[test]
fn commands_run_as_in_lit() {
    for lines in [
        "RUN: my-opt %s --cse | FileCheck %s",
        "RUN: my-opt < %s -mlir-print-op-generic|mlir-opt|filecheck \"%s\"",
        "RUN: bin/my-opt %s \\\n a remark\nRUN: --mlir-print-op-generic | \\\nRUN: FileCheck %s -check-prefix GENERIC",
        "RUN: my-opt %s --pass-pipeline=builtin.module(canonicalize{max-iterations=3}) | count 3",
        "RUN: my-opt %s --pass-pipeline=\"builtin.module(cse, canonicalize)\" |& FileCheck %s",
        "RUN: my-opt %s > %t && my-opt %t -o %t.2\nRUN:\nRUN: diff -u %t %t.2 && FileCheck %s --input-file=%t.2",
        "RUN: my-opt %s -o out\nRUN: cat %T/out | FileCheck %s",
        "RUN: echo a > %t; echo b > %t; echo c >> %t; cat %t %t | count 4",
        "RUN: not my-opt %S/bad.mlir 2>&1 | FileCheck %s --check-prefix=E\nE: bad.mlir:1:1: error",
        "RUN: not my-opt %p/bad.mlir 2>&1 > %t | not count 0 && count 0 < %t",
        "RUN: not my-opt %S/bad.mlir > %t 2>&1 && not count 0 < %t",
        "RUN: not my-opt %S/bad.mlir &> %t && not count 0 < %t",
        "RUN: my-opt %S/bad.mlir 2> %t; not count 0 < %t",
        "RUN: not my-opt %S/bad.mlir | count 0",
        "RUN: echo a 1>&2 | count 0",
        "RUN: false && false || true",
        "RUN: true || false",
        "RUN: not not true",
        "RUN: echo '|' \"a\\\"\\b\" c\\ d %%s %0 %basename_t | FileCheck %s --check-prefix=W\nW: | a\"\\b c d %s %0 test.mlir",
        "RUN: echo -o=/dev/null | FileCheck %s --check-prefix=N -DT=%T\nN: -o=[[T]]",
        "DEFINE: %{prefix} = CHECK\nDEFINE: %{flags} =\nDEFINE: %{check} = my-opt %s %{flags} | \\\nDEFINE: FileCheck %s --check-prefix=%{prefix}\n\
         RUN: %{check}\nREDEFINE: %{prefix} = GENERIC\nREDEFINE: %{flags} = -mlir-print-op-generic\nRUN: %{check}",
        "DEFINE: %{x} = true\nRUN: %{x}\nREDEFINE: %{x} = false\nRUN: not %{x}",
        "RUN: true\nEND.\nRUN: false",
    ] {
        assert_eq!(verdict(lines), Verdict::Passed, "{lines}");
    }
}

#[test]
fn a_command_that_ends_wrongly_fails_the_test() {
    for (lines, report) in [
        ("RUN: true\nRUN: false\nRUN: true", "test.mlir:5: RUN: false\n`false` failed"),
        ("RUN: my-opt %s | FileCheck %s --check-prefix=GENERIC", "test.mlir:3: no match"),
        ("RUN: my-opt %S/bad.mlir | FileCheck %s", "bad.mlir:1:1: error"),
        ("RUN: my-opt %S/bad.mlir 2>&1 | true", "bad.mlir:1:1: error"),
        ("RUN: not my-opt %s | FileCheck %s", "`my-opt` succeeded, but it should fail"),
        ("RUN: false && true", "`false` failed"),
        ("RUN: my-opt %s | diff - %s", "differ in line 1:\n< module @m {\n> module @m {}"),
        ("RUN: echo | count 2", "expected 2 lines, not 1"),
    ] {
        assert_fails(verdict(lines), report);
        assert_eq!(verdict(&format!("{lines}\nXFAIL: *")), Verdict::Passed, "{lines}");
    }
    assert_fails(verdict("RUN: true\nXFAIL: *"), "the test passes");
}

#[test]
fn a_mistake_in_the_test_is_never_an_expected_failure() {
    for (command, report) in [
        ("mlir-translate %s", "`mlir-translate` is no command"),
        ("TOOL=my-opt true", "is no command"),
        ("my-opt %s --no-such-pass", "--no-such-pass"),
        ("FileCheck %s --no-such-flag", "no flag `--no-such-flag`"),
        ("FileCheck", "one file of checks"),
        ("FileCheck %S/absent", "cannot read"),
        ("true < absent", "cannot read `absent`"),
        ("diff -w %s %s", "`-w` is not supported"),
        ("my-opt %{flags}", "`%{flags}` is not defined"),
        ("(my-opt %s || true) | FileCheck %s", "needs a shell"),
        ("diff <(my-opt %s) %s", "needs a shell"),
        ("my-opt $(cat flags)", "needs a shell"),
        ("my-opt %s & true", "background"),
        ("my-opt %s | | true", "a command is missing"),
        ("my-opt %s >", "needs a file"),
        ("my-opt '%s", "not closed"),
    ] {
        for form in ["RUN: @", "RUN: not @", "RUN: @ || true", "RUN: @\nXFAIL: *"] {
            assert_fails(verdict(&form.replace('@', command)), report);
        }
    }
    assert_fails(verdict("RUN: true \\"), "test.mlir:4: this ends in `\\`");
    assert_fails(verdict("RUN: true\nREDEFINE: %{x} = 1"), "does not exist yet");
    assert_fails(verdict("RUN: true\nREQUIRES: a b"), "test.mlir:5: expected `&&` or `||`");
}

#[test]
fn conditions_decide_whether_a_test_runs() {
    let suite = Suite::new().feature("gpu").feature("target=x86-linux");
    for (condition, holds) in [
        ("gpu", true),
        ("gp", false),
        ("!gpu || true", true),
        ("gpu || tpu && tpu", true),
        ("(gpu || tpu) && !gpu", false),
        ("target={{.*}}-linux", true),
        ("{{x86}}", false),
        ("system-{{.+}}", true),
    ] {
        let skips = |keyword: &str| {
            let line = format!("{keyword}: {condition}");
            verdict_in(&suite, &format!("RUN: false\n{line}")) == Verdict::Skipped(line)
        };
        assert_eq!([skips("UNSUPPORTED"), !skips("REQUIRES")], [holds; 2], "{condition}");
        let expected = verdict_in(&suite, &format!("RUN: false\nXFAIL: tpu, {condition}"));
        assert_eq!(expected == Verdict::Passed, holds, "{condition}");
    }
    let both = verdict_in(&suite, "REQUIRES: gpu, tpu\nRUN: unknown");
    assert_eq!(both, Verdict::Skipped("REQUIRES: tpu".to_owned()));
}

#[test]
fn a_suite_adds_tools_commands_and_substitutions() {
    let suite = Suite::new()
        .tool("compiler", Tool::new())
        .substitute("ROUNDTRIP", "compiler %s | compiler | %check")
        .substitute("%check", "FileCheck %s")
        .command("crash", |_| panic!("out of luck"))
        .command("upper", |call| {
            let [file] = call.args else { return Err(Failure::Failed("one file".to_owned())) };
            call.stdout = call.read(file)?.to_ascii_uppercase();
            Ok(())
        });
    for lines in [
        "RUN: ROUNDTRIP",
        "RUN: compiler %s | upper - | %check --check-prefix=U\nU: MODULE @M",
        "RUN: not upper 2>&1 | %check --check-prefix=U\nU: one file",
        "RUN: echo %%check | %check --check-prefix=U\nU: %check",
        "RUN: not --crash crash",
    ] {
        assert_eq!(verdict_in(&suite, lines), Verdict::Passed, "{lines}");
    }
    assert_fails(verdict_in(&suite, "RUN: not crash"), "out of luck");
    assert_fails(verdict_in(&suite, "RUN: not --crash false"), "it should panic");
}

#[test]
fn a_test_as_saved_on_windows_gives_the_same_verdict() {
    let test = "\u{feff}// RUN: my-opt %s \\\r\n// RUN:\t| FileCheck %s\r\n// CHECK: @m {{.$}}\r\n";
    let run = |module| run(&Suite::new(), &[("test.mlir", &format!("{test}{module}"))]);
    assert_eq!(run("module @m {}\r\n"), Verdict::Passed);
    assert_fails(run("module @n {}\r\n"), "test.mlir:3: no match");
}

#[test]
fn flags_alone_are_held_against_checks_and_the_expected_file() {
    let (suite, printed) = (Suite::new(), "module @m {\n}\n\n");
    let with_expected = |test| run(&suite, &[("a.mlir", test), ("a.expected", printed)]);
    assert_eq!(with_expected("// RUN: --cse\nmodule @m {}"), Verdict::Passed);
    assert_fails(with_expected("// RUN:\nmodule @m {}\n// CHECK: @n"), "a.mlir:3: no match");
    assert_fails(with_expected("// RUN: my-opt %s"), "nothing reads its `.expected`");
    assert_fails(with_expected("module @m {}"), "no `RUN:` line");
    // With this variable, the expected file would be rewritten.
    if std::env::var_os("UPDATE_EXPECT").is_none() {
        assert_fails(with_expected("// RUN: --cse\nmodule @n {}"), "differs from");
    }

    assert_eq!(verdict("RUN: --cse"), Verdict::Passed);
    assert_fails(verdict("RUN: --mlir-print-op-generic"), "test.mlir:2: no match");
    let refused = run(&suite, &[("a.mlir", "// RUN: --cse\noops // CHECK: oops")]);
    assert_fails(refused, "the driver failed");
}
