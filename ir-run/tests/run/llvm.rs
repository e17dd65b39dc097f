//! The llvm dialect as a user's compiler writes it. Each program in `programs/` says what it prints.

use ir_run::Engine;

use crate::tool::ir_run;
use crate::{assert_error, parse};

#[test]
fn programs_print_what_they_say() {
    let programs =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run/programs")).unwrap();
    for path in programs.map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let expected = text.lines().filter_map(|line| line.split_once("// prints "));
        let expected: Vec<_> = expected.flat_map(|it| it.1.split_whitespace()).collect();
        for flag in ["-O0", "-O3", "--checked"] {
            let printed = ir_run(&[flag], &text).unwrap();
            assert_eq!(printed.split_whitespace().collect::<Vec<_>>(), expected, "{path:?} {flag}");
        }
    }
}

#[test]
fn what_cannot_be_compiled_is_an_error_at_its_op() {
    let cases = [
        ("%x = llvm.mlir.constant(1 : i129) : i129", "1 to 128 bits"),
        ("%x = llvm.mlir.zero : f80", "`f80`, which cannot be compiled"),
        ("%x = llvm.mlir.poison : vector<[4]xf32>", "scalable"),
        ("%x = llvm.mlir.zero : !llvm.array<1000000000 x struct<()>>", "registers"),
        (
            "%x = llvm.alloca %n x !llvm.array<4294967295 x array<4294967295 x i64>> : (i64) -> !llvm.ptr",
            "no memory can hold",
        ),
        ("%x = \"llvm.intr.vscale\"() : () -> i64", "cannot be compiled with Cranelift"),
    ];
    for (op, message) in cases {
        let text = format!("llvm.func @f(%n: i64) {{\n{op}\nllvm.return\n}}");
        assert_error(&Engine::compile(&mut parse(&text)).unwrap_err(), message, &text, op);
    }
}

/// The interpreter is held to the same lines.
#[test]
fn lowered_memrefs_give_what_their_test_says() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../ir-lower/tests/memref.mlir");
    let text = std::fs::read_to_string(path).unwrap();
    let checks = text.lines().filter_map(|line| line.trim().strip_prefix("// CHECK"));
    let expected: Vec<_> = checks.map(|check| check.split_once(": ").unwrap().1).collect();
    assert_eq!(ir_run(&[], &text).unwrap().lines().collect::<Vec<_>>(), expected);
}
