// RUN: ir-opt %s --verify-diagnostics

func.func @f(%t: tensor<i32>, %x: f32) {
  // expected-error @below {{same element type}}
  %0 = tensor.pad %t low[] high[] {
    tensor.yield %x : f32
  } : tensor<i32> to tensor<f32>
  return
}
