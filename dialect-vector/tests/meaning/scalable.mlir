// RUN: ir-opt %s --interpret | FileCheck %s
// RUN: ir-opt %s --canonicalize | FileCheck %s --check-prefix=KEPT
// The interpreter has a `vscale` of 1, but no fold may count on that.

func.func @main() -> (index, i32, vector<2xi32>) {
  %ones = arith.constant dense<1> : vector<[4]xi32>
  %pair = arith.constant dense<[7, 8]> : vector<2xi32>
  %scale = vector.vscale
  // CHECK: 1
  // KEPT: vector.vscale
  %sum = vector.reduction <add>, %ones : vector<[4]xi32> into i32
  // CHECK-NEXT: 4
  // KEPT: vector.reduction
  %whole = vector.scalable.insert %pair, %ones[2] : vector<2xi32> into vector<[4]xi32>
  %part = vector.scalable.extract %whole[2] : vector<2xi32> from vector<[4]xi32>
  // CHECK-NEXT: [7, 8]
  return %scale, %sum, %part : index, i32, vector<2xi32>
}
