// RUN: not ir-opt %s --split-input-file --interpret=max-depth=50 2>&1 >%t | FileCheck %s --check-prefix=ERROR
// RUN: FileCheck %s --input-file=%t

// Each call has values of its own, and a function is a value.
// CHECK: 3628800
func.func @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %is_last = arith.cmpi sle, %n, %one : i32
  cf.cond_br %is_last, ^last, ^more
^last:
  return %one : i32
^more:
  %less = arith.subi %n, %one : i32
  %rest = call @factorial(%less) : (i32) -> i32
  %product = arith.muli %n, %rest : i32
  return %product : i32
}

func.func @apply(%f: (i32) -> i32, %x: i32) -> i32 {
  %0 = call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}

func.func @main() -> i32 {
  %f = constant @factorial : (i32) -> i32
  %ten = arith.constant 10 : i32
  %0 = call @apply(%f, %ten) : ((i32) -> i32, i32) -> i32
  return %0 : i32
}

// -----

func.func private @elsewhere()

func.func @main() {
  // ERROR: `func.call` cannot be interpreted: @elsewhere has no body
  call @elsewhere() : () -> ()
  return
}

// -----

func.func @main() {
  // ERROR: `func.call` exceeds the limit on nested calls
  call @main() : () -> ()
  return
}
