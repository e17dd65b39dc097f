// RUN: ir-opt %s --split-input-file --interpret | FileCheck %s

// Integers wrap, at any width.
// CHECK:      -56
// CHECK-NEXT: 0
// CHECK-NEXT: 16
// CHECK-NEXT: 0
// CHECK-NEXT: 1267650600228229401496703205376
// CHECK-NEXT: -56
// CHECK-NEXT: false
// CHECK-NEXT: 39
func.func @main() -> (i8, i8, i8, i0, i1000, i8, i1, i8) {
  %a = arith.constant 100 : i8
  %none = arith.constant 0 : i0
  %wide = arith.constant 1125899906842624 : i1000
  %0 = arith.addi %a, %a overflow<nuw> : i8
  %1 = arith.subi %a, %a overflow<nsw, nuw> : i8
  %2 = arith.muli %a, %a : i8
  %3 = arith.muli %none, %none overflow<nsw, nuw> : i0
  %4 = arith.muli %wide, %wide overflow<nsw> : i1000
  %5, %6 = arith.addui_extended %a, %a : i8, i1
  %low, %7 = arith.mulsi_extended %a, %a : i8
  return %0, %1, %2, %3, %4, %5, %6, %7 : i8, i8, i8, i0, i1000, i8, i1, i8
}

// -----

// Each op works on the elements of tensors and vectors.
// CHECK{LITERAL}: [[-3, 3], [-3, 3]]
// CHECK-NEXT{LITERAL}: [[-4, 3], [-4, 3]]
// CHECK-NEXT{LITERAL}: [[-1, 1], [1, -1]]
// CHECK-NEXT{LITERAL}: [[2, 7], [-2, -2]]
// CHECK-NEXT: []
// CHECK-NEXT: [3.0, 3.0]
func.func @main() -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<0xi32>, vector<[2]xf32>) {
  %a = arith.constant dense<[[-7, 7], [7, -7]]> : tensor<2x2xi32>
  %b = arith.constant dense<[[2, 2], [-2, -2]]> : tensor<2x2xi32>
  %empty = arith.constant dense<> : tensor<0xi32>
  %scalable = arith.constant dense<1.5> : vector<[2]xf32>
  %0 = arith.divsi %a, %b : tensor<2x2xi32>
  %1 = arith.floordivsi %a, %b : tensor<2x2xi32>
  %2 = arith.remsi %a, %b : tensor<2x2xi32>
  %less = arith.cmpi slt, %0, %2 : tensor<2x2xi32>
  %3 = arith.select %less, %b, %a : tensor<2x2xi1>, tensor<2x2xi32>
  %larger = arith.maxsi %3, %b : tensor<2x2xi32>
  %4 = arith.divui %empty, %empty : tensor<0xi32>
  %5 = arith.addf %scalable, %scalable : vector<[2]xf32>
  return %0, %1, %2, %larger, %4, %5 : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<0xi32>, vector<[2]xf32>
}

// -----

// What is left to the target in folding has a result here.
// CHECK:      0.0999755859375
// CHECK-NEXT: 0.10003662109375
// CHECK-NEXT: NaN
// CHECK-NEXT: 1036831949
// CHECK-NEXT: 6.0
// CHECK-NEXT: 1.5
// CHECK-NEXT: 4294967296.0
// CHECK-NEXT: 4294967295
func.func @main() -> (f16, f16, f8E4M3FN, i32, f32, f4E2M1FN, f32, index) {
  %tenth = arith.constant 0.1 : f32
  %large = arith.constant 1000 : i32
  %ones = arith.constant -1 : i32
  %small = arith.constant 1.5 : f4E2M1FN
  %scale = arith.constant 7.0 : f32
  %0 = arith.truncf %tenth : f32 to f16
  %1 = arith.truncf %tenth upward : f32 to f16
  %2 = arith.sitofp %large : i32 to f8E4M3FN
  %3 = arith.bitcast %tenth : f32 to i32
  %4 = arith.scaling_extf %small, %scale : f4E2M1FN, f32 to f32
  %5 = arith.scaling_truncf %4, %scale : f32, f32 to f4E2M1FN
  %6 = arith.uitofp %ones : i32 to f32
  %7 = arith.index_castui %ones : i32 to index
  return %0, %1, %2, %3, %4, %5, %6, %7 : f16, f16, f8E4M3FN, i32, f32, f4E2M1FN, f32, index
}

// -----

// Poison does no harm where it is not chosen.
// CHECK:      1
// CHECK-NEXT: [2, 1]
func.func @main() -> (i8, vector<2xi8>) {
  %true = arith.constant true
  %one = arith.constant 1 : i8
  %poison = ub.poison : i8
  %sum = arith.addi %one, %poison : i8
  %0 = arith.select %true, %one, %sum : i8
  %ones = arith.constant dense<1> : vector<2xi8>
  %amounts = arith.constant dense<[1, 8]> : vector<2xi8>
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  %shifted = arith.shli %ones, %amounts : vector<2xi8>
  %1 = arith.select %mask, %shifted, %ones : vector<2xi1>, vector<2xi8>
  return %0, %1 : i8, vector<2xi8>
}
