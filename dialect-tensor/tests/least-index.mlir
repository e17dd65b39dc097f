// RUN: ir-opt %s --canonicalize | FileCheck %s

// The least index marks a value in a list of constants and values, so it must stay an operand.

// CHECK-LABEL: func @pads
//       CHECK:   %[[LEAST:.*]] = arith.constant -9223372036854775808
//       CHECK:   tensor.pad %arg0 low[%[[LEAST]]]
func.func @pads(%t: tensor<?xf32>, %x: f32) -> tensor<?xf32> {
  %least = arith.constant -9223372036854775808 : index
  %0 = tensor.pad %t low[%least] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.pad %0 low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %1 : tensor<?xf32>
}
