// RUN: --pass-pipeline='builtin.module(func.func(cse,canonicalize),symbol-dce,cse)' --dump-pass-pipeline --mlir-pass-statistics
// RUN: --pass-pipeline='builtin.module(func.func(cse),cse)' --mlir-pass-statistics --mlir-pass-statistics-display=list
// RUN: --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope
// RUN: --pass-pipeline='builtin.module(func.func(strip-debuginfo))' --mlir-print-debuginfo --mlir-print-local-scope
// RUN: --one-shot-bufferize=test-analysis-only

func.func private @unused(%x: i32) -> i32 {
  %dead = arith.subi %x, %x : i32
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}
