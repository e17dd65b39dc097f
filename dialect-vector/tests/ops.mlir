// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic
func.func @construct(%x: f32, %v: vector<4xf32>, %z: vector<f32>, %s: vector<[4]xf32>) {
  %0 = vector.broadcast %x : f32 to vector<2x[4]xf32>
  %1 = vector.broadcast %v : vector<4xf32> to vector<3x4xf32>
  %2 = vector.from_elements %x, %x : vector<1x2xf32>
  %3:4 = vector.to_elements %v : vector<4xf32>
  %4 = vector.shuffle %v, %v [0, 7, -1] : vector<4xf32>, vector<4xf32>
  %5 = vector.shuffle %z, %z [1, 0] : vector<f32>, vector<f32>
  %6 = vector.interleave %s, %s : vector<[4]xf32> -> vector<[8]xf32>
  %7 = vector.interleave %z, %z : vector<f32> -> vector<2xf32>
  %8:2 = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
  %9 = vector.step : vector<[4]xindex>
  %10 = vector.vscale
  return
}
func.func @parts(%x: f32, %i: index, %v: vector<4xf32>, %m: vector<3x4xf32>, %s: vector<[4]xf32>) {
  %0 = vector.extract %m[1, %i] : f32 from vector<3x4xf32>
  %1 = vector.extract %m[-1] : vector<4xf32> from vector<3x4xf32>
  %2 = vector.insert %v, %m[%i] : vector<4xf32> into vector<3x4xf32>
  %3 = vector.extract_strided_slice %m {offsets = [1], sizes = [2], strides = [1]} : vector<3x4xf32> to vector<2x4xf32>
  %4 = vector.insert_strided_slice %v, %m {offsets = [2, 0], strides = [1]} : vector<4xf32> into vector<3x4xf32>
  %5 = vector.scalable.extract %s[4] : vector<2xf32> from vector<[4]xf32>
  %6 = vector.scalable.insert %v, %s[8] : vector<4xf32> into vector<[4]xf32>
  return
}
func.func @reshape(%m: vector<3x4xf32>, %b: memref<2x3x4xf32>) {
  %0 = vector.shape_cast %m : vector<3x4xf32> to vector<2x6xf32>
  %1 = vector.transpose %m, [1, 0] : vector<3x4xf32> to vector<4x3xf32>
  %2 = vector.bitcast %m : vector<3x4xf32> to vector<3x16xi8>
  %3 = vector.type_cast %b : memref<2x3x4xf32> to memref<2xvector<3x4xf32>>
  return
}
func.func @combine(%x: f32, %u: vector<3xf32>, %v: vector<4xf32>, %m: vector<3x4xf32>) {
  %0 = vector.reduction <add>, %v : vector<4xf32> into f32
  %1 = vector.reduction <maximumf>, %v, %x fastmath<nnan> : vector<4xf32> into f32
  %2 = vector.multi_reduction <mul>, %m, %v [0] : vector<3x4xf32> to vector<4xf32>
  %3:2 = vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 0} : vector<3x4xf32>, vector<4xf32>
  %4 = vector.fma %v, %v, %v : vector<4xf32>
  %5 = vector.outerproduct %u, %v : vector<3xf32>, vector<4xf32>
  %6 = vector.outerproduct %v, %x, %v {kind = #vector.kind<minnumf>} : vector<4xf32>, f32
  %7 = vector.outerproduct %u, %v, %m : vector<3xf32>, vector<4xf32>
  %8 = vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [
    affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
    %m, %v, %u {note} : vector<3x4xf32>, vector<4xf32> into vector<3xf32>
  return
}
func.func @memory(%b: memref<?xf32>, %t: tensor<8xf32>, %i: index, %v: vector<4xf32>, %k: vector<4xi1>, %n: vector<4xi32>) {
  %0 = vector.load %b[%i] {alignment = 16, nontemporal = true} : memref<?xf32>, vector<4xf32>
  vector.store %v, %b[%i] : memref<?xf32>, vector<4xf32>
  %1 = vector.maskedload %b[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %b[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %2 = vector.expandload %b[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %b[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %3 = vector.gather %t[%i][%n], %k, %v : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %b[%i][%n], %k, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %4 = vector.scatter %t[%i][%n], %k, %v : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  return
}
func.func @transfer(%b: memref<?x?xf32>, %t: tensor<8x8xf32>, %z: tensor<f32>, %i: index, %x: f32, %k: vector<4x3xi1>) {
  %0 = vector.transfer_read %b[%i, %i], %x : memref<?x?xf32>, vector<4xf32>
  %1 = vector.transfer_read %t[%i, %i], %x, %k {in_bounds = [true, false], permutation_map = affine_map<(a, b) -> (b, a)>} : tensor<8x8xf32>, vector<3x4xf32>
  %2 = vector.transfer_read %z[], %x {permutation_map = affine_map<() -> (0)>} : tensor<f32>, vector<1xf32>
  %3 = vector.transfer_read %z[], %x : tensor<f32>, vector<f32>
  vector.transfer_write %0, %b[%i, %i] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
  %4 = vector.transfer_write %1, %t[%i, %i] : vector<3x4xf32>, tensor<8x8xf32>
  return
}
func.func @masks(%b: memref<?xf32>, %i: index, %x: f32, %v: vector<4xf32>) {
  %0 = vector.create_mask %i : vector<4xi1>
  %1 = vector.constant_mask [2, 4] : vector<3x[4]xi1>
  %2 = vector.mask %0, %v { vector.transfer_read %b[%i], %x : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %0 { vector.transfer_write %2, %b[%i] : vector<4xf32>, memref<?xf32> } {note} : vector<4xi1>
  %3 = vector.mask %0 { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %0 { } : vector<4xi1>
  vector.print %3 : vector<4xf32> punctuation <comma>
  vector.print str "a\n"
  vector.print
  return
}
