// RUN: --cse --canonicalize --cse --mlir-print-ir-before=canonicalize
// RUN: --pass-pipeline='builtin.module(func.func(cse,canonicalize))' --mlir-print-ir-after-all
// RUN: --canonicalize --log-actions-to=- --mlir-debug-counter=apply-pattern-skip=1,apply-pattern-count=1 --mlir-print-debug-counter
// RUN: --cse --mlir-print-ir-after=cs
// RUN: --cse --pass-pipeline='builtin.module()'
// RUN: --canonicalize=max-iterations=x
// RUN: "--canonicalize=max-num-rewrites=1 test-convergence"

func.func @f(%x: i32) -> (i32, i32) {
  %0 = builtin.unrealized_conversion_cast %x : i32 to i32
  %1 = builtin.unrealized_conversion_cast %x : i32 to i32
  return %0, %1 : i32, i32
}
