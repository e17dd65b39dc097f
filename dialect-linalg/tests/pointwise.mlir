// RUN:
// RUN: --mlir-print-op-generic --mlir-print-local-scope

func.func @unary(%a: memref<4xf32>, %c: memref<4xf32>) {
  linalg.abs ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.ceil ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.erf ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.exp ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.floor ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.log ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.negf ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.reciprocal ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.round ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.rsqrt ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.sqrt ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.square ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.tanh ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.copy ins(%a : memref<4xf32>) outs(%c : memref<4xf32>)
  return
}

func.func @binary_f32(%a: memref<4xf32>, %b: f32) {
  linalg.add ins(%a, %b : memref<4xf32>, f32) outs(%a : memref<4xf32>)
  linalg.sub ins(%a, %b : memref<4xf32>, f32) outs(%a : memref<4xf32>)
  linalg.mul ins(%a, %b : memref<4xf32>, f32) outs(%a : memref<4xf32>)
  linalg.div ins(%a, %b : memref<4xf32>, f32) outs(%a : memref<4xf32>)
  linalg.max ins(%a, %b : memref<4xf32>, f32) outs(%a : memref<4xf32>)
  linalg.min ins(%a, %b : memref<4xf32>, f32) outs(%a : memref<4xf32>)
  linalg.powf ins(%a, %b : memref<4xf32>, f32) outs(%a : memref<4xf32>)
  return
}

func.func @binary_i32(%a: memref<4xi32>, %b: i32) {
  linalg.add ins(%a, %b : memref<4xi32>, i32) outs(%a : memref<4xi32>)
  linalg.sub ins(%a, %b : memref<4xi32>, i32) outs(%a : memref<4xi32>)
  linalg.mul ins(%a, %b : memref<4xi32>, i32) outs(%a : memref<4xi32>)
  linalg.div ins(%a, %b : memref<4xi32>, i32) outs(%a : memref<4xi32>)
  linalg.div_unsigned ins(%a, %b : memref<4xi32>, i32) outs(%a : memref<4xi32>)
  linalg.max ins(%a, %b : memref<4xi32>, i32) outs(%a : memref<4xi32>)
  linalg.min ins(%a, %b : memref<4xi32>, i32) outs(%a : memref<4xi32>)
  return
}

func.func @binary_i1(%a: memref<4xi1>, %b: i1) {
  linalg.add ins(%a, %b : memref<4xi1>, i1) outs(%a : memref<4xi1>)
  linalg.mul ins(%a, %b : memref<4xi1>, i1) outs(%a : memref<4xi1>)
  return
}

func.func @binary_complex(%a: memref<4xcomplex<f32>>, %b: complex<f32>) {
  linalg.add ins(%a, %b : memref<4xcomplex<f32>>, complex<f32>) outs(%a : memref<4xcomplex<f32>>)
  linalg.sub ins(%a, %b : memref<4xcomplex<f32>>, complex<f32>) outs(%a : memref<4xcomplex<f32>>)
  linalg.mul ins(%a, %b : memref<4xcomplex<f32>>, complex<f32>) outs(%a : memref<4xcomplex<f32>>)
  linalg.div ins(%a, %b : memref<4xcomplex<f32>>, complex<f32>) outs(%a : memref<4xcomplex<f32>>)
  return
}

func.func @conversions(%i8: memref<i8>, %i32: memref<i32>, %f16: memref<f16>, %f64: memref<f64>, %index: memref<index>, %c32: memref<complex<f32>>, %c64: memref<complex<f64>>) {
  linalg.copy ins(%i8 : memref<i8>) outs(%i32 : memref<i32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i8 : memref<i8>) outs(%i32 : memref<i32>)
  linalg.copy ins(%i32 : memref<i32>) outs(%i8 : memref<i8>)
  linalg.copy ins(%i8 : memref<i8>) outs(%f16 : memref<f16>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i8 : memref<i8>) outs(%f16 : memref<f16>)
  linalg.copy ins(%f16 : memref<f16>) outs(%i8 : memref<i8>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f16 : memref<f16>) outs(%i8 : memref<i8>)
  linalg.copy ins(%f16 : memref<f16>) outs(%f64 : memref<f64>)
  linalg.copy ins(%f64 : memref<f64>) outs(%f16 : memref<f16>)
  linalg.copy ins(%index : memref<index>) outs(%i32 : memref<i32>)
  linalg.copy ins(%i8 : memref<i8>) outs(%c32 : memref<complex<f32>>)
  linalg.copy ins(%c64 : memref<complex<f64>>) outs(%c32 : memref<complex<f32>>)
  return
}

func.func @others(%m: memref<4x4xf32>, %v: memref<4xf32>, %flags: memref<4x4xi1>, %x: f32, %bound: f64, %seed: i32) {
  linalg.select ins(%flags, %m, %m : memref<4x4xi1>, memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.fill ins(%x : f32) outs(%m : memref<4x4xf32>) {note = #linalg.unary_fn<exp>}
  linalg.fill_rng_2d ins(%bound, %bound, %seed : f64, f64, i32) outs(%m : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<sub>
    indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>]
    ins(%m, %v : memref<4x4xf32>, memref<4xf32>) outs(%m : memref<4x4xf32>)
  return
}
