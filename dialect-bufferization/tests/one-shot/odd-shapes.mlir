// RUN: --split-input-file --one-shot-bufferize="bufferize-function-boundaries buffer-alignment=0 function-boundary-type-conversion=identity-layout-map"

func.func @empty_last_part(%a: tensor<4xf32>, %b: tensor<0xf32>) -> tensor<4xf32> {
  %r = tensor.concat dim(0) %a, %b : (tensor<4xf32>, tensor<0xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @only_padding(%t: tensor<0xf32>, %x: f32) -> tensor<2xf32> {
  %r = tensor.pad %t low[2] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<0xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}

func.func @the_type_decides_a_size(%t: tensor<?xf32>, %n: index) -> tensor<?x2xf32> {
  %r = tensor.expand_shape %t [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// -----

func.func @crops(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = tensor.pad %t low[1] high[-1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @overflows(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = tensor.pad %t low[9223372036854775807] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}
