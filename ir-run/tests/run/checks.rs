//! With checks, no program can harm its caller: each fault is an error at its op.

use ir_run::Engine;

use crate::{assert_error, compile, parse};

/// Calls `@f` on a read-only buffer of four, and on `number`. The line that fails ends in `// here`.
#[track_caller]
fn assert_fault(body: &str, number: i64, message: &str) {
    let text = format!(
        "func.func @f(%m: memref<4xi64>, %i: index) -> i64 {{\n{body}\nreturn %r : i64\n}}"
    );
    let result = compile(&text).function("f").unwrap().call::<i64>((&[1i64, 2, 3, 4][..], number));
    assert_error(&result.unwrap_err(), message, &text, "// here");
}

#[test]
fn indices_and_assertions() {
    for index in [4, -1, i64::MAX] {
        assert_fault("%r = memref.load %m[%i] : memref<4xi64> // here", index, "out of bounds");
    }
    let assertion = "%r = arith.index_cast %i : index to i64
        %odd = arith.trunci %r : i64 to i1
        cf.assert %odd, \"the number is even\" // here";
    assert_fault(assertion, 2, "the number is even");
}

#[test]
fn memory_that_the_program_does_not_own() {
    let write = "%r = arith.constant 0 : i64\nmemref.store %r, %m[%i] : memref<4xi64> // here";
    assert_fault(write, 0, "read-only");
    let cast = "%wide = memref.reinterpret_cast %m to offset: [0], sizes: [9], strides: [1] : memref<4xi64> to memref<9xi64>
        %r = memref.load %wide[%i] : memref<9xi64> // here";
    assert_fault(cast, 4, "reads memory that is out of bounds");
    let freed = "%new = memref.alloc() : memref<4xi64>
        %old = memref.load %new[%i] : memref<4xi64>
        memref.dealloc %new : memref<4xi64>";
    assert_fault(
        &format!("{freed}\n%r = memref.load %new[%i] : memref<4xi64> // here"),
        0,
        "freed",
    );
    let zero = "%r = arith.constant 0 : i64";
    assert_fault(
        &format!("{freed}\n{zero}\nmemref.dealloc %new : memref<4xi64> // here"),
        0,
        "freed already",
    );
    assert_fault(
        &format!("{zero}\nmemref.dealloc %m : memref<4xi64> // here"),
        0,
        "was not allocated",
    );
    let huge = "%new = memref.alloc(%i) : memref<?xi64> // here\n%r = memref.load %m[%i] : memref<4xi64>\nmemref.store %r, %new[%i] : memref<?xi64>";
    assert_fault(huge, 1 << 58, "cannot allocate");
}

#[test]
fn faults_in_the_llvm_dialect() {
    let number =
        "%n = arith.index_cast %i : index to i64\n%p = llvm.inttoptr %n : i64 to !llvm.ptr";
    let cases = [
        ("%r = llvm.load %p : !llvm.ptr -> i64", 0, "reads memory"),
        ("%r = llvm.atomicrmw add %p, %n monotonic : !llvm.ptr, i64", 8, "writes memory"),
        ("%r = llvm.call %p() : !llvm.ptr, () -> i64", 4096, "no function of that type"),
        ("%r = llvm.udiv %n, %n : i64", 0, "divides by zero"),
        (
            "%c = llvm.mlir.constant(-1 : i64) : i64 %r = llvm.sdiv %n, %c : i64",
            i64::MIN,
            "overflows",
        ),
        ("%r = llvm.add %n, %n : i64 llvm.intr.trap", 0, "must not be reached"),
        (
            "%r = llvm.add %n, %n : i64 \"llvm.intr.memcpy\"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()",
            1,
            "writes memory",
        ),
    ];
    for (op, argument, message) in cases {
        assert_fault(&format!("{number}\n{op} // here"), argument, message);
    }
}

#[test]
fn an_error_names_its_callers_and_the_engine_goes_on() {
    let text = "
        func.func @count(%n: i64) -> i64 {
          %one = arith.constant 1 : i64
          %done = arith.cmpi eq, %n, %one : i64
          cf.cond_br %done, ^end(%one : i64), ^more
        ^more:
          %less = arith.subi %n, %one : i64
          %inner = call @count(%less) : (i64) -> i64
          %sum = arith.addi %inner, %one : i64
          cf.br ^end(%sum : i64)
        ^end(%r: i64):
          return %r : i64
        }";
    let engine = compile(text);
    let error = engine.function("count").unwrap().call::<i64>(0i64).unwrap_err();
    assert_error(&error, "the stack is full", text, "func.func @count");
    assert_eq!(error.notes[0].location.file_range().unwrap().line, 8);
    assert_eq!(engine.function("count").unwrap().call(1000i64), Ok(1000i64));
}

#[test]
fn only_harmless_c_functions_can_be_called() {
    let calling = |name: &str, ty: &str| {
        format!(
            "llvm.func @{name}({ty}) -> {ty}\nllvm.func @f(%x: {ty}) -> {ty} {{ %y = llvm.call @{name}(%x) : ({ty}) -> {ty} llvm.return %y : {ty} }}"
        )
    };
    assert_eq!(compile(&calling("cbrt", "f64")).function("f").unwrap().call(8f64), Ok(2f64));
    for text in [calling("strlen", "i64"), calling("cbrt", "i64")] {
        let error = Engine::compile(&mut parse(&text)).unwrap_err();
        assert_error(&error, "code with checks cannot use it", &text, "llvm.func");
    }
}
