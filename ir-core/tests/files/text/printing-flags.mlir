// RUN: --mlir-print-skip-regions
// RUN: --mlir-print-unique-ssa-ids --mlir-print-elementsattrs-with-hex-if-larger=1
// RUN: --mlir-use-nameloc-as-prefix
// RUN: --mlir-print-value-users
// RUN: --mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope

func.func @f(%a: i32 loc("my input"), %c: i1) -> i32 {
  %table = arith.constant dense<[1, 2]> : tensor<2xi8> loc(unknown)
  %low, %high = arith.mulsi_extended %a, %a : i32 loc(callsite("product" at "main.py":3:4))
  %0 = scf.if %c -> i32 {
    %1 = arith.addi %low, %a : i32 loc(fused<"why">["a.py":1:2, "sum"])
    scf.yield %1 : i32 loc(callsite("a.py":1:2 at "main.py":3:4))
  } else {
    %1 = arith.subi %low, %a : i32 loc("sum")
    scf.yield %1 : i32
  }
  return %0 : i32
}
