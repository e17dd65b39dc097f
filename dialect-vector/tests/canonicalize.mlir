// RUN: --canonicalize
func.func @shapes(%x: f32, %m: vector<3x4xf32>) -> (vector<3x4xf32>, vector<3x4xf32>, vector<6xf32>, vector<3x4xf32>) {
  %0 = vector.transpose %m, [1, 0] : vector<3x4xf32> to vector<4x3xf32>
  %1 = vector.transpose %0, [1, 0] : vector<4x3xf32> to vector<3x4xf32>
  %2 = vector.shape_cast %m : vector<3x4xf32> to vector<12xf32>
  %3 = vector.shape_cast %2 : vector<12xf32> to vector<3x4xf32>
  %4 = vector.broadcast %x : f32 to vector<2x3xf32>
  %5 = vector.shape_cast %4 : vector<2x3xf32> to vector<6xf32>
  %6 = vector.bitcast %m : vector<3x4xf32> to vector<3x16xi8>
  %7 = vector.bitcast %6 : vector<3x16xi8> to vector<3x4xf32>
  return %1, %3, %5, %7 : vector<3x4xf32>, vector<3x4xf32>, vector<6xf32>, vector<3x4xf32>
}
func.func @elements(%x: f32, %y: f32, %v: vector<4xf32>, %i: index) -> (f32, f32, f32, f32) {
  %c1 = arith.constant 1 : index
  %0 = vector.insert %x, %v[%c1] : f32 into vector<4xf32>
  %1 = vector.insert %y, %0[2] : f32 into vector<4xf32>
  %2 = vector.extract %1[1] : f32 from vector<4xf32>
  %3 = vector.insert %y, %0[%i] : f32 into vector<4xf32>
  %may_be_either = vector.extract %3[1] : f32 from vector<4xf32>
  %4 = vector.from_elements %x, %x, %y, %x : vector<2x2xf32>
  %5 = vector.extract %4[1, 0] : f32 from vector<2x2xf32>
  %6:4 = vector.to_elements %4 : vector<2x2xf32>
  return %2, %may_be_either, %5, %6#2 : f32, f32, f32, f32
}
func.func @masks(%b: memref<8xf32>, %i: index, %v: vector<4xf32>) -> (vector<4xf32>, f32) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %none = vector.create_mask %c0 : vector<4xi1>
  %all = vector.create_mask %c9 : vector<4xi1>
  %0 = vector.maskedload %b[%i], %all, %v : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %b[%i], %none, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %1 = vector.mask %all { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0, %1 : vector<4xf32>, f32
}
func.func @transfers(%t: tensor<6xf32>, %x: f32, %v: vector<4xf32>) -> (vector<4xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<6xf32>
  %1 = vector.transfer_read %0[%c0], %x : tensor<6xf32>, vector<4xf32>
  %2 = vector.transfer_write %v, %t[%c4] : vector<4xf32>, tensor<6xf32>
  %half_padding = vector.transfer_read %2[%c4], %x : tensor<6xf32>, vector<4xf32>
  return %1, %half_padding : vector<4xf32>, vector<4xf32>
}

func.func @strided_slices(%whole: vector<2x4xi8>, %part: vector<1x2xi8>)
    -> (vector<2x4xi8>, vector<2x2xi8>, vector<1x2xi8>, vector<1x2xi8>, vector<2x4xi8>) {
  %grid = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7]]> : vector<2x4xi8>
  %row = arith.constant dense<[8, 9]> : vector<2xi8>
  %0 = vector.insert_strided_slice %row, %grid {offsets = [1, 1], strides = [1]} : vector<2xi8> into vector<2x4xi8>
  %1 = vector.extract_strided_slice %0 {offsets = [0, 2], sizes = [2, 2], strides = [1, 1]} : vector<2x4xi8> to vector<2x2xi8>
  %2 = vector.insert_strided_slice %part, %whole {offsets = [1, 2], strides = [1, 1]} : vector<1x2xi8> into vector<2x4xi8>
  %same = vector.extract_strided_slice %2 {offsets = [1, 2], sizes = [1, 2], strides = [1, 1]} : vector<2x4xi8> to vector<1x2xi8>
  %shifted = vector.extract_strided_slice %2 {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x4xi8> to vector<1x2xi8>
  %put_back = vector.insert_strided_slice %shifted, %2 {offsets = [1, 1], strides = [1, 1]} : vector<1x2xi8> into vector<2x4xi8>
  return %0, %1, %same, %shifted, %put_back : vector<2x4xi8>, vector<2x2xi8>, vector<1x2xi8>, vector<1x2xi8>, vector<2x4xi8>
}
