// RUN: ir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @pads
//  CHECK-NEXT:   %[[LOW:.*]] = arith.addi %arg2, %arg3
//  CHECK-NEXT:   tensor.pad %arg0 low[%[[LOW]]] high[3]
//   CHECK-NOT:   tensor.pad
func.func @pads(%t: tensor<?xf32>, %x: f32, %m: index, %n: index) -> tensor<?xf32> {
  %once = tensor.pad %t low[%m] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %twice = tensor.pad %once low[%n] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %twice : tensor<?xf32>
}

// This chain is longer than a fold follows.
//   CHECK-LABEL: func @sizes
// CHECK-COUNT-2:   tensor.dim %arg0, %arg2
func.func @sizes(%t0: tensor<?xf32>, %x: f32, %i: index) -> (index, index) {
  %t1 = tensor.insert %x into %t0[%i] : tensor<?xf32>
  %t2 = tensor.insert %x into %t1[%i] : tensor<?xf32>
  %t3 = tensor.insert %x into %t2[%i] : tensor<?xf32>
  %t4 = tensor.insert %x into %t3[%i] : tensor<?xf32>
  %t5 = tensor.insert %x into %t4[%i] : tensor<?xf32>
  %t6 = tensor.insert %x into %t5[%i] : tensor<?xf32>
  %t7 = tensor.insert %x into %t6[%i] : tensor<?xf32>
  %t8 = tensor.insert %x into %t7[%i] : tensor<?xf32>
  %t9 = tensor.insert %x into %t8[%i] : tensor<?xf32>
  %t10 = tensor.insert %x into %t9[%i] : tensor<?xf32>
  %t11 = tensor.insert %x into %t10[%i] : tensor<?xf32>
  %t12 = tensor.insert %x into %t11[%i] : tensor<?xf32>
  %t13 = tensor.insert %x into %t12[%i] : tensor<?xf32>
  %t14 = tensor.insert %x into %t13[%i] : tensor<?xf32>
  %t15 = tensor.insert %x into %t14[%i] : tensor<?xf32>
  %t16 = tensor.insert %x into %t15[%i] : tensor<?xf32>
  %t17 = tensor.insert %x into %t16[%i] : tensor<?xf32>
  %t18 = tensor.insert %x into %t17[%i] : tensor<?xf32>
  %a = tensor.dim %t17, %i : tensor<?xf32>
  %b = tensor.dim %t18, %i : tensor<?xf32>
  return %a, %b : index, index
}
