// RUN: --one-shot-bufferize="bufferize-function-boundaries buffer-alignment=0 function-boundary-type-conversion=identity-layout-map"

!w = tensor<2x2xf32>
!b = tensor<1x2x2xf32>

func.func @only_read_is_viewed(%x: !b, %out: !b) -> !b {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %e = tensor.empty() : !b
  %b = linalg.broadcast ins(%w : !w) outs(%e : !b) dimensions = [0]
  %r = linalg.batch_matmul ins(%x, %b : !b, !b) outs(%out : !b) -> !b
  return %r : !b
}

func.func @slice_of_dynamic_size_is_viewed(%n: index, %i: index) -> f32 {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %s = tensor.extract_slice %w[0, 0] [2, %n] [1, 1] : !w to tensor<2x?xf32>
  %e = tensor.empty(%n) : tensor<2x1x?xf32>
  %b = linalg.broadcast ins(%s : tensor<2x?xf32>) outs(%e : tensor<2x1x?xf32>) dimensions = [1]
  %r = tensor.extract %b[%i, %i, %i] : tensor<2x1x?xf32>
  return %r : f32
}

func.func @written_through_a_view_is_computed(%x: f32, %i: index) -> f32 {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %e = tensor.empty() : !b
  %b = linalg.broadcast ins(%w : !w) outs(%e : !b) dimensions = [0]
  %s = tensor.extract_slice %b[0, 0, 0] [1, 1, 2] [1, 1, 1] : !b to tensor<2xf32>
  %u = tensor.insert %x into %s[%i] : tensor<2xf32>
  %r = tensor.extract %u[%i] : tensor<2xf32>
  return %r : f32
}

func.func @returned_is_computed() -> !b {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %e = tensor.empty() : !b
  %b = linalg.broadcast ins(%w : !w) outs(%e : !b) dimensions = [0]
  return %b : !b
}

func.func @transposed_is_computed(%i: index) -> f32 {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %e = tensor.empty() : !b
  %b = linalg.generic {
    indexing_maps = [affine_map<(b, i, j) -> (j, i)>, affine_map<(b, i, j) -> (b, i, j)>],
    iterator_types = ["parallel", "parallel", "parallel"]
  } ins(%w : !w) outs(%e : !b) {
  ^bb0(%in: f32, %old: f32):
    linalg.yield %in : f32
  } -> !b
  %r = tensor.extract %b[%i, %i, %i] : !b
  return %r : f32
}

func.func @oldest_input_is_overwritten(%x: !w, %i: index) -> f32 {
  %e = tensor.empty() : !w
  %old = linalg.exp ins(%x : !w) outs(%e : !w) -> !w
  %f = tensor.empty() : !w
  %new = linalg.tanh ins(%old : !w) outs(%f : !w) -> !w
  %g = tensor.empty() : !w
  %sum = linalg.add ins(%new, %old : !w, !w) outs(%g : !w) -> !w
  %r = tensor.extract %sum[%i, %i] : !w
  return %r : f32
}
