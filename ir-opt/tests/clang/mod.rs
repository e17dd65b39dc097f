//! Tests that hand `--emit=llvm-ir` to clang 22, which they find as `$CLANG` or `clang-22`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use ir_opt::Tool;

fn clang() -> Command {
    Command::new(std::env::var_os("CLANG").unwrap_or_else(|| OsString::from("clang-22")))
}

#[track_caller]
fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|why| panic!("cannot run {command:?}: {why}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn emit(source: &str, flags: &[&str], to: &Path) {
    let flags = flags.iter().copied().chain(["--emit=llvm-ir"]);
    let outcome = Tool::new().run(flags, fs::read(source).unwrap());
    assert!(outcome.success, "{}", outcome.stderr);
    fs::write(to, outcome.stdout).unwrap();
}

#[test]
#[ignore = "needs clang 22"]
fn a_caller_in_c_links_and_gets_its_results() {
    let folder = tempfile::tempdir().unwrap();
    let (module, program) = (folder.path().join("kernels.ll"), folder.path().join("program"));
    emit("tests/clang/kernels.mlir", &["--lower-to-llvm", "--emit-line-info"], &module);
    for level in ["-O0", "-O2"] {
        stdout_of(clang().args([level, "tests/clang/caller.c", "-o"]).args([&program, &module]));
        assert_eq!(
            stdout_of(&mut Command::new(&program)),
            "scaled: 2 2 6 4 10 6\n\
             sum: 18\n\
             squares: 4 elements, stride 1: 0 1 4 9\n\
             reported: 3 elements from 20, stride 1\n"
        );
    }
}

#[test]
#[ignore = "needs clang 22"]
fn each_op_is_written_as_llvm_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let (module, bitcode) = (folder.path().join("module.ll"), folder.path().join("module.bc"));
    for name in ["ops", "intrinsics", "export"] {
        for flags in [&[][..], &["--emit-line-info"]] {
            emit(&format!("../dialect-llvm/tests/{name}.mlir"), flags, &module);
            // Debug information that does not verify is only a warning.
            let strict = ["-Werror", "-Wno-override-module", "-fverify-intermediate-code"];
            stdout_of(
                clang().args(strict).args(["-c", "-emit-llvm", "-o"]).args([&bitcode, &module]),
            );
        }
    }
}
