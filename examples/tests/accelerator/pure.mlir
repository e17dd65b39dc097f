// RUN: --split-input-file --bufferize --cse --canonicalize

// The write stays, the two reads are not merged, and the op's own allocation is freed.
func.func @effects(%x: tensor<4xf32>) -> (f32, f32) {
  %local = npu.load %x : tensor<4xf32> -> tensor<4xf32>
  %before = npu.max %local : tensor<4xf32>
  %half = npu.halve %local : tensor<4xf32>
  %after = npu.max %half : tensor<4xf32>
  return %before, %after : f32, f32
}

// -----

// A new buffer has no layout, so neither may the operands that share its type.
func.func @strided(%x: tensor<4xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %even = tensor.extract_slice %x[0] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %sum = npu.add %even, %y : tensor<2xf32>
  return %sum : tensor<2xf32>
}
