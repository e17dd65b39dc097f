// RUN: ir-opt %s --interpret | FileCheck %s
// RUN: ir-opt %s --lower-affine --interpret | FileCheck %s

// Simplification regroups sums, so only the whole must fit an index.
// CHECK: 9223372036854775805
func.func @main() -> index {
  %least = arith.constant -9223372036854775808 : index
  %0 = affine.apply affine_map<(d0) -> (-d0 - 3)>(%least)
  return %0 : index
}
