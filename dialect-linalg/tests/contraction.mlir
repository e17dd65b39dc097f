// RUN:
// RUN: --mlir-print-op-generic --mlir-print-local-scope

func.func @quantized_matmul(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?xi32>) {
  %0 = linalg.quantized_matmul
    ins(%a, %b, %za, %zb : tensor<?x?xi8>, tensor<?x?xi8>, i32, i32) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return
}

func.func @mmt4d(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?x?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.mmt4d
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @batch_mmt4d(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.batch_mmt4d
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @quantized_batch_matmul(%a: tensor<?x?x?xi8>, %b: tensor<?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?xi32>) {
  %0 = linalg.quantized_batch_matmul
    ins(%a, %b, %za, %zb : tensor<?x?x?xi8>, tensor<?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
  return
}

func.func @matvec(%a: tensor<?x?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) {
  %0 = linalg.matvec
    ins(%a, %b : tensor<?x?xf32>, tensor<?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return
}

func.func @vecmat(%a: tensor<?xf32>, %b: tensor<?x?xf32>, %c: tensor<?xf32>) {
  %0 = linalg.vecmat
    ins(%a, %b : tensor<?xf32>, tensor<?x?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return
}

func.func @batch_matvec(%a: tensor<?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) {
  %0 = linalg.batch_matvec
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

func.func @batch_vecmat(%a: tensor<?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?xf32>) {
  %0 = linalg.batch_vecmat
    ins(%a, %b : tensor<?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

func.func @dot(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<f32>) {
  %0 = linalg.dot
    ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%c : tensor<f32>) -> tensor<f32>
  return
}

func.func @matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) {
  %0 = linalg.matmul
    ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

func.func @batch_matmul(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.batch_matmul
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @batch_reduce_matmul(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?xf32>) {
  %0 = linalg.batch_reduce_matmul
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

func.func @chosen_maps(%m: memref<4x4xf32>, %v: memref<4xi8>, %b: memref<4x4x4xf32>) {
  linalg.matmul
    indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (m, n)>]
    {cast = #linalg.type_fn<cast_unsigned>}
    ins(%m, %v : memref<4x4xf32>, memref<4xi8>) outs(%m : memref<4x4xf32>)
  linalg.matmul
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.batch_matmul
    indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>]
    ins(%b, %m : memref<4x4x4xf32>, memref<4x4xf32>) outs(%b : memref<4x4x4xf32>)
  linalg.contract
    indexing_maps = [affine_map<(i, j, k, l) -> (k, l, i)>, affine_map<(i, j, k, l) -> (j, k, l)>, affine_map<(i, j, k, l) -> (j, i)>]
    ins(%b, %b : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%m : memref<4x4xf32>)
  return
}
