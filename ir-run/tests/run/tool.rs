//! The `ir-run` binary.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// Standard output, or standard error if it exits with 1.
pub fn ir_run(arguments: &[&str], input: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ir-run"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // It may refuse its flags before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match output.status.code() {
        Some(0) => Ok(text(output.stdout)),
        Some(1) => Err(text(output.stderr)),
        _ => panic!("{}: {}", output.status, text(output.stderr)),
    }
}

fn cc(folder: &Path, source: &str, arguments: &[&str]) {
    std::fs::write(folder.join("source.c"), source).unwrap();
    assert!(
        Command::new("cc")
            .current_dir(folder)
            .arg("source.c")
            .args(arguments)
            .status()
            .unwrap()
            .success()
    );
}

const ENTRIES: &str = "
func.func @main() -> (tensor<2x2xi8>, f16, i1) {
  %t = arith.constant dense<[[1, -2], [3, 4]]> : tensor<2x2xi8>
  %u = arith.muli %t, %t : tensor<2x2xi8>
  %h = arith.constant 0.5 : f16
  %yes = arith.constant true
  vector.print %h : f16
  return %u, %h, %yes : tensor<2x2xi8>, f16, i1
}
func.func @float() -> f32 {
  %x = arith.constant -1234.5 : f32
  return %x : f32
}
func.func @fails() {
  %no = arith.constant false
  cf.assert %no, \"never true\"
  return
}
func.func @takes(%x: f80) { return }";

#[test]
fn prints_what_the_entry_point_returns() {
    assert_eq!(ir_run(&[], ENTRIES).unwrap(), "0.5\n[[1,   4], \n [9,   16]]\n0.5\n1\n");
    assert_eq!(ir_run(&["-e", "float", "--O1", "--canonicalize"], ENTRIES).unwrap(), "-1234.5\n");
    assert_eq!(
        ir_run(&["--e=float", "-entry-point-result=f32", "-O0"], ENTRIES).unwrap(),
        "-1.234500e+03\n"
    );
}

#[test]
fn refuses_with_a_place() {
    let cases: [(&[&str], &str); 7] = [
        (&["-e", "nothing"], "there is no function @nothing"),
        (&["-e", "takes"], "<stdin>:19:1: error"),
        (
            &["-e", "float", "--entry-point-result=i32"],
            "<stdin>:10:1: error: @float has the type `() -> f32`",
        ),
        (&["-e", "fails"], "<stdin>:16:3: error: the program has aborted"),
        (&["-e", "fails", "--checked"], "<stdin>:16:3: error: never true"),
        (&["--shared-libs=no-such-library.so"], "cannot load `no-such-library.so`"),
        (&["--no-such-flag"], "unexpected argument"),
    ];
    for (arguments, message) in cases {
        let error = ir_run(arguments, ENTRIES).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

const FOREIGN: &str = r#"
llvm.mlir.global internal constant @format("%d %.2f %s\0A\00")
llvm.mlir.global internal constant @word("text\00")
llvm.mlir.global @words() : !llvm.ptr {
  %word = llvm.mlir.addressof @word : !llvm.ptr
  llvm.return %word : !llvm.ptr
}
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @twice(i8 {llvm.signext}) -> i32
llvm.func @show() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %words = llvm.mlir.addressof @words : !llvm.ptr
  %word = llvm.load %words : !llvm.ptr -> !llvm.ptr
  %small = llvm.mlir.constant(-21 : i8) : i8
  %number = llvm.call @twice(%small) : (i8) -> i32
  %float = llvm.mlir.constant(2.5 : f64) : f64
  llvm.call @printf(%format, %number, %float, %word) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64, !llvm.ptr) -> i32
  llvm.return
}
func.func @exponentials(%x: tensor<2xf64>) -> tensor<2xf64> attributes {llvm.emit_c_interface} {
  %y = math.exp2 %x : tensor<2xf64>
  return %y : tensor<2xf64>
}"#;

const TWICE: &str = "int twice(int x) { return 2 * x; }";

#[test]
fn calls_into_shared_libraries() {
    let folder = tempfile::tempdir().unwrap();
    cc(folder.path(), TWICE, &["-shared", "-fPIC", "-o", "twice.so"]);
    let library = format!("-shared-libs={}", folder.path().join("twice.so").display());
    assert_eq!(ir_run(&["-e", "show", &library], FOREIGN).unwrap(), "-42 2.50 text\n");
    assert!(ir_run(&["-e", "show"], FOREIGN).unwrap_err().contains("@twice has no definition"));
}

#[test]
fn an_object_file_links_with_c() {
    let folder = tempfile::tempdir().unwrap();
    ir_run(&["-o", folder.path().join("code.o").to_str().unwrap()], FOREIGN).unwrap();
    let caller = r#"
        #include <stdio.h>
        typedef struct { double *allocated, *aligned; long offset, size, stride; } Memref;
        void show(void), _mlir_ciface_exponentials(Memref *result, Memref *x);
        Memref exponentials(double *, double *, long, long, long);
        int main(void) {
          double data[] = {1, 2};
          Memref x = {data, data, 0, 2, 1}, y;
          show();
          _mlir_ciface_exponentials(&y, &x);
          Memref z = exponentials(y.allocated, y.aligned, 0, 2, 1);
          printf("%g %g", z.aligned[0], z.aligned[1]);
        }"#;
    cc(folder.path(), &format!("{TWICE}\n{caller}"), &["code.o", "-lm", "-o", "program"]);
    let output = Command::new(folder.path().join("program")).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "-42 2.50 text\n4 16");
}
