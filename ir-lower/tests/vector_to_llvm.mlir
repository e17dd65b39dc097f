// RUN: ir-opt %s --lower-to-llvm | FileCheck %s
// RUN: ir-opt %s --convert-vector-to-llvm=reassociate-fp-reductions | FileCheck %s --check-prefix=ALONE --implicit-check-not='= vector.'

// CHECK-LABEL: @sum(
// CHECK-NEXT:    "llvm.intr.vector.reduce.fadd"(%arg1, %arg0) <{fastmathFlags = #llvm.fastmath<none>}>
// ALONE-LABEL: func.func @sum(
// ALONE-NEXT:    #llvm.fastmath<reassoc>
func.func @sum(%v: vector<4xf32>, %acc: f32) -> f32 {
  %0 = vector.reduction <add>, %v, %acc : vector<4xf32> into f32
  return %0 : f32
}

// CHECK-LABEL: @shuffle(
// CHECK-NEXT:    llvm.shufflevector %arg1, %arg0 [3, 4, -1]
func.func @shuffle(%v: vector<4xf32>, %w: vector<4xf32>) -> vector<3xf32> {
  %0 = vector.shuffle %v, %w [7, 0, -1] : vector<4xf32>, vector<4xf32>
  return %0 : vector<3xf32>
}

// A row is only as aligned as its elements, unless the op says more.
// CHECK-LABEL: @rows(
// CHECK:         llvm.load %{{.*}} {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
// CHECK:         llvm.store %{{.*}} {alignment = 32 : i64, nontemporal}
// CHECK:         llvm.intr.masked.load
// CHECK:         llvm.intr.masked.scatter
func.func @rows(%b: memref<?x?xf32>, %i: index, %pad: f32) {
  %0 = vector.transfer_read %b[%i, %i], %pad {in_bounds = [true]} : memref<?x?xf32>, vector<8xf32>
  vector.store %0, %b[%i, %i] {alignment = 32, nontemporal = true} : memref<?x?xf32>, vector<8xf32>
  %1 = vector.transfer_read %b[%i, %i], %pad : memref<?x?xf32>, vector<8xf32>
  vector.transfer_write %1, %b[%i, %i] {permutation_map = affine_map<(i, j) -> (i)>} : vector<8xf32>, memref<?x?xf32>
  return
}

// Each `i1` of a memref has a byte, so a load of eight bits would be wrong.
// CHECK-LABEL: @bits(
// CHECK:         llvm.intr.masked.gather
func.func @bits(%b: memref<8xi1>, %i: index) -> vector<8xi1> {
  %0 = vector.load %b[%i] : memref<8xi1>, vector<8xi1>
  return %0 : vector<8xi1>
}

// CHECK-LABEL: @scalable(
// CHECK:         llvm.intr.vscale
// CHECK:         llvm.intr.stepvector : vector<[4]xi64>
// CHECK:         llvm.intr.masked.load {{.*}} -> vector<[4]xf32>
// CHECK:         llvm.intr.fma
// CHECK:         llvm.intr.vector.interleave2
// CHECK:         llvm.intr.vector.deinterleave2
// CHECK:         llvm.intr.vector.extract
// CHECK:         llvm.intr.vector.insert
// CHECK:         llvm.intr.vector.reduce.fadd
func.func @scalable(%b: memref<?x?xf32>, %x: f32, %v: vector<2xf32>) -> f32 {
  %n = vector.vscale
  %k = vector.create_mask %n, %n : vector<2x[4]xi1>
  %0 = vector.transfer_read %b[%n, %n], %x, %k : memref<?x?xf32>, vector<2x[4]xf32>
  %1 = vector.broadcast %x : f32 to vector<[4]xf32>
  %2 = vector.outerproduct %v, %1, %0 : vector<2xf32>, vector<[4]xf32>
  %3 = vector.multi_reduction <add>, %2, %1 [0] : vector<2x[4]xf32> to vector<[4]xf32>
  %4 = vector.interleave %3, %1 : vector<[4]xf32> -> vector<[8]xf32>
  %5:2 = vector.deinterleave %4 : vector<[8]xf32> -> vector<[4]xf32>
  %6 = vector.scalable.extract %5#0[0] : vector<2xf32> from vector<[4]xf32>
  %7 = vector.scalable.insert %6, %5#1[2] : vector<2xf32> into vector<[4]xf32>
  %8 = vector.reduction <add>, %7 : vector<[4]xf32> into f32
  return %8 : f32
}
