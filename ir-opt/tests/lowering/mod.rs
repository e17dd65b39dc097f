//! Runs lowered programs. The tests that need clang are ignored; `CLANG` may name it.

mod scalars;

use std::process::{Command, Output};

fn opt(flags: &str, input: &str) -> String {
    let output = ir_opt::Tool::new().run(flags.split(' '), input);
    assert!(output.stderr.is_empty(), "{flags}: {}", output.stderr);
    output.stdout
}

/// Lowers `program` with `flags`, links it with `c_source`, and runs it.
fn run_with_c(flags: &str, program: &str, c_source: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let llvm_ir = opt(&format!("{flags} --emit=llvm-ir"), program);
    std::fs::write(folder.path().join("lowered.ll"), llvm_ir).unwrap();
    std::fs::write(folder.path().join("main.c"), c_source).unwrap();
    let clang = Command::new(std::env::var_os("CLANG").unwrap_or("clang-22".into()))
        .args(["-O0", "main.c", "lowered.ll", "-lm", "-o", "program"])
        .current_dir(&folder)
        .output()
        .expect("clang is installed");
    assert!(clang.status.success(), "{}", String::from_utf8_lossy(&clang.stderr));
    Command::new(folder.path().join("program")).current_dir(&folder).output().unwrap()
}

/// MLIR's passes, in one of the orders in which they work.
const STEP_BY_STEP: &str = "--convert-math-to-llvm --convert-math-to-libm --convert-vector-to-scf \
    --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm \
    --convert-func-to-llvm --convert-index-to-llvm --finalize-memref-to-llvm --convert-cf-to-llvm \
    --convert-arith-to-llvm --convert-ub-to-llvm --reconcile-unrealized-casts";

#[test]
#[ignore = "needs clang"]
fn c_calls_us_and_we_call_c() {
    for flags in ["--lower-to-llvm", "--lower-to-llvm=checked", STEP_BY_STEP] {
        let run = run_with_c(flags, include_str!("callers.mlir"), include_str!("callers.c"));
        assert!(run.status.success(), "{flags}: {}", String::from_utf8_lossy(&run.stderr));
    }
}

#[test]
#[ignore = "needs clang"]
fn loops_take_no_stack() {
    let main = "long rounds(long); int main(void) { return rounds(3000000) != 3 * 3000000; }";
    assert!(run_with_c("--lower-to-llvm", include_str!("stack.mlir"), main).status.success());
}

#[test]
#[ignore = "needs clang"]
fn a_failed_check_names_its_place() {
    let cases = [
        ("memref.store %i, %m[%i] : memref<?xindex>", 3, 4, "dimension 0 is out of bounds"),
        ("%x = memref.load %m[%i] : memref<?xindex>", 0, -1, "dimension 0 is out of bounds"),
        ("%x = vector.load %m[%i] : memref<?xindex>, vector<2xindex>", 2, 3, "out of bounds"),
        (
            "%x = memref.subview %m[%i] [2] [2] : memref<?xindex> to memref<2xindex, strided<[2], offset: ?>>",
            1,
            2,
            "the view in dimension 0 is out of bounds",
        ),
        (
            "%x = vector.transfer_read %m[%i], %i {in_bounds = [true]} : memref<?xindex>, vector<2xindex>",
            2,
            3,
            "out of bounds",
        ),
        (
            "vector.maskedstore %m[%i], %mask, %lanes : memref<?xindex>, vector<4xi1>, vector<4xindex>",
            2,
            3,
            "out of bounds",
        ),
        ("%x = memref.cast %sized : memref<?xindex> to memref<2xindex>", 2, 3, "is not 2"),
        ("memref.copy %m, %sized : memref<?xindex> to memref<?xindex>", 4, 3, "differ in the size"),
        ("%x = memref.alloc(%i) : memref<?xf32>", 0, -1, "a size is negative"),
        ("%x = arith.remui %four, %i : index", 1, 0, "division by zero"),
        ("%x = index.floordivs %least, %i", -2, -1, "the quotient overflows"),
        ("cf.assert %is_four, \"not four\"", 4, 5, "not four"),
    ];
    for (op, good, bad, message) in cases {
        let program = format!(
            "func.func @f(%i: index) {{
              %four = arith.constant 4 : index
              %least = arith.constant -9223372036854775808 : index
              %is_four = arith.cmpi eq, %i, %four : index
              %size = math.absi %i : index
              %sized = memref.alloca(%size) : memref<?xindex>
              %m = memref.alloca(%four) : memref<?xindex>
              %mask = vector.constant_mask [2] : vector<4xi1>
              %lanes = vector.step : vector<4xindex>
              {op} loc(\"my.src\":7:9)
              return
            }}"
        );
        let main = format!(
            "int puts(const char *); void f(long); int main(void) {{ f({good}); puts(\"fine\"); f({bad}); }}"
        );
        let run = run_with_c("--lower-to-llvm=checked", &program, &main);
        let printed = String::from_utf8(run.stdout).unwrap();
        assert!(
            printed.starts_with("fine\nmy.src:7:9\n") && printed.contains(message),
            "{op}: {printed}"
        );
        assert!(!run.status.success(), "{op}");
    }
}
