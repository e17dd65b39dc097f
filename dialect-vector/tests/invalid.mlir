// RUN: --split-input-file --verify-diagnostics
func.func @f(%x: vector<3xf32>) {
  // expected-error @below {{cannot repeat}}
  vector.broadcast %x : vector<3xf32> to vector<4xf32>
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @below {{does not have 1 elements}}
  vector.from_elements %x : vector<2xf32>
  return
}
// -----
func.func @f(%x: vector<2xf32>) {
  // expected-error @below {{picks row 4}}
  vector.shuffle %x, %x [4] : vector<2xf32>, vector<2xf32>
  return
}
// -----
func.func @f(%x: vector<3xf32>) {
  // expected-error @below {{is odd}}
  vector.deinterleave %x : vector<3xf32> -> vector<1xf32>
  return
}
// -----
func.func @f(%x: vector<3xf32>) {
  // expected-error @below {{index 3 is outside}}
  vector.extract %x[3] : f32 from vector<3xf32>
  return
}
// -----
func.func @f(%x: vector<3x2xf32>) {
  // expected-error @below {{must be vector<2xf32>}}
  vector.extract %x[0] : f32 from vector<3x2xf32>
  return
}
// -----
func.func @f(%x: vector<3xf32>) {
  // expected-error @below {{must be f32}}
  vector.insert %x, %x[0] : vector<3xf32> into vector<3xf32>
  return
}
// -----
func.func @f(%x: vector<3xf32>) {
  // expected-error @below {{do not fit in 3}}
  vector.extract_strided_slice %x {offsets = [2], sizes = [2], strides = [1]} : vector<3xf32> to vector<2xf32>
  return
}
// -----
func.func @f(%x: vector<3xf32>) {
  // expected-error @below {{must be 1 ones}}
  vector.insert_strided_slice %x, %x {offsets = [0], strides = [2]} : vector<3xf32> into vector<3xf32>
  return
}
// -----
func.func @f(%x: vector<[4]xf32>) {
  // expected-error @below {{must be a multiple}}
  vector.scalable.extract %x[1] : vector<2xf32> from vector<[4]xf32>
  return
}
// -----
func.func @f(%x: vector<4xf32>) {
  // expected-error @below {{same number of elements}}
  vector.shape_cast %x : vector<4xf32> to vector<[4]xf32>
  return
}
// -----
func.func @f(%x: vector<2x2xf32>) {
  // expected-error @below {{no permutation}}
  vector.transpose %x, [1, 1] : vector<2x2xf32> to vector<2x2xf32>
  return
}
// -----
func.func @f(%x: vector<3xi8>) {
  // expected-error @below {{differ in number or in bits}}
  vector.bitcast %x : vector<3xi8> to vector<1xi32>
  return
}
// -----
func.func @f(%x: memref<4xf32>) {
  // expected-error @below {{differ in sizes}}
  vector.type_cast %x : memref<4xf32> to memref<vector<2xf32>>
  return
}
// -----
func.func @f(%x: vector<4xf32>) {
  // expected-error @below {{cannot combine}}
  vector.reduction <xor>, %x : vector<4xf32> into f32
  return
}
// -----
func.func @f(%x: vector<4xf32>, %y: f32) {
  // expected-error @below {{needs a reduction loop}}
  vector.contract {iterator_types = ["parallel"], indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]} %x, %x, %x : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}
// -----
func.func @f(%x: memref<4xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{last stride of 1}}
  vector.load %x[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>
  return
}
// -----
func.func @f(%x: memref<4xf32>, %i: index) {
  // expected-error @below {{a power of two}}
  vector.load %x[%i] {alignment = 3} : memref<4xf32>, vector<2xf32>
  return
}
// -----
func.func @f(%x: memref<4xf32>, %y: f32) {
  // expected-error @below {{needs one entry for each dimension}}
  vector.transfer_read %x[], %y : memref<4xf32>, vector<2xf32>
  return
}
// -----
func.func @f(%x: memref<4xf32>, %i: index, %y: f32) {
  // expected-error @below {{needs a `permutation_map`}}
  vector.transfer_read %x[%i], %y : memref<4xf32>, vector<2x2xf32>
  return
}
// -----
func.func @f(%x: memref<4xf32>, %i: index, %v: vector<2xf32>) {
  // expected-error @below {{only distinct dimensions}}
  vector.transfer_write %v, %x[%i] {permutation_map = affine_map<(a) -> (0)>} : vector<2xf32>, memref<4xf32>
  return
}
// -----
func.func @f(%i: index) {
  // expected-error @below {{all bounds to be 0}}
  vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}
// -----
func.func @f(%k: vector<2xi1>, %x: vector<4xf32>) {
  // expected-error @below {{must be vector<4xi1>}}
  vector.mask %k { vector.reduction <add>, %x : vector<4xf32> into f32 } : vector<2xi1> -> f32
  return
}
// -----
func.func @f(%k: vector<2xi1>) {
  // expected-error @below {{cannot mask}}
  vector.mask %k { vector.vscale } : vector<2xi1> -> index
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @below {{with nothing else}}
  vector.print %x : f32 str "a"
  return
}
