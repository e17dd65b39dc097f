// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic

func.func @f(%t: tensor<4x8xf32>, %i: index, %u: tensor<*xf32>, %v: f32, %s: tensor<2xindex>, %x: tensor<3x1xindex>) {
  %0 = tensor.bitcast %t : tensor<4x8xf32> to tensor<4x8xi32>
  %1 = tensor.cast %t : tensor<4x8xf32> to tensor<?x8xf32>
  %2 = tensor.collapse_shape %1 [[0, 1]] : tensor<?x8xf32> into tensor<?xf32>
  %3 = tensor.concat dim(0) %t, %1 : (tensor<4x8xf32>, tensor<?x8xf32>) -> tensor<?x8xf32>
  %4 = tensor.dim %u, %i : tensor<*xf32>
  %5 = tensor.empty(%i) : tensor<?xf32>
  %6 = tensor.expand_shape %2 [[0, 1]] output_shape [%i, 2] : tensor<?xf32> into tensor<?x2xf32>
  %7 = tensor.extract %t[%i, %i] : tensor<4x8xf32>
  %8 = tensor.extract_slice %t[%i, 0] [1, %i] [1, 2] : tensor<4x8xf32> to tensor<?xf32>
  %9 = tensor.from_elements %v, %v : tensor<2x1xf32>
  %e = tensor.from_elements : tensor<0xf32>
  %10 = tensor.gather %t[%x] gather_dims([0]) unique : (tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<3x8xf32>
  %11 = tensor.generate %i { ^bb0(%a: index): tensor.yield %v : f32 } {a} : tensor<?xf32>
  %12 = tensor.insert %v into %t[%i, %i] : tensor<4x8xf32>
  %13 = tensor.insert_slice %8 into %t[0, 0] [1, %i] [1, 1] : tensor<?xf32> into tensor<4x8xf32>
  %14 = tensor.pad %t nofold low[1, %i] high[0, 2] { ^bb0(%a: index, %b: index): tensor.yield %v : f32 } : tensor<4x8xf32> to tensor<5x?xf32>
  %15 = tensor.rank %u : tensor<*xf32>
  %16 = tensor.reshape %t(%s) : (tensor<4x8xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %17 = tensor.scatter %10 into %t[%x] scatter_dims([0]) unique : (tensor<3x8xf32>, tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<4x8xf32>
  %18 = tensor.splat %v[%i] : tensor<?x2xf32>
  %19 = tensor.splat %v : tensor<2xf32>
  %20 = scf.forall (%k) in (4) shared_outs(%o = %t) -> tensor<4x8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %8 into %o[%k, 0] [1, %i] [1, 1] : tensor<?xf32> into tensor<4x8xf32>
    }
  }
  %21 = tensor.from_elements %v : tensor<f32>
  %22 = tensor.expand_shape %21 [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %23 = tensor.extract_slice %t[3, 7] [4, 1] [-1, 0] : tensor<4x8xf32> to tensor<4xf32>
  return
}
