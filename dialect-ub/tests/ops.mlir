// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic

func.func @undefined() {
  %0 = ub.poison : i32
  %1 = ub.poison {tag} <#ub.poison> : tensor<?xf32>
  ub.unreachable
}
