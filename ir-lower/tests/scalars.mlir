// RUN: ir-opt %s --split-input-file --lower-to-llvm | FileCheck %s

// CHECK-LABEL: llvm.func @flags(
//       CHECK:   llvm.add %{{.*}} overflow<nsw>
//       CHECK:   llvm.sdiv exact
//       CHECK:   llvm.fmul %{{.*}}fastmath<nnan, contract>
func.func @flags(%i: i32, %x: f32) -> (i32, f32) {
  %0 = arith.addi %i, %i overflow<nsw> : i32
  %1 = arith.divsi %0, %i exact : i32
  %2 = arith.mulf %x, %x fastmath<nnan,contract> : f32
  return %1, %2 : i32, f32
}

// -----

// Rows go from op to op with no array between them.
// CHECK-LABEL: llvm.func @rows(
// CHECK-COUNT-2: llvm.fadd {{.*}} : vector<4xf32>
//   CHECK-NOT:   llvm.extractvalue
// CHECK-COUNT-2: llvm.intr.sqrt
func.func @rows(%v: vector<2x4xf32>) -> vector<2x4xf32> {
  %0 = arith.addf %v, %v : vector<2x4xf32>
  %1 = math.sqrt %0 : vector<2x4xf32>
  return %1 : vector<2x4xf32>
}

// -----

// CHECK-LABEL: llvm.func @one_row(
//       CHECK:   llvm.mul
//   CHECK-NOT:   llvm.mul
//       CHECK:   llvm.getelementptr inbounds
//   CHECK-NOT:   llvm.mul
func.func @one_row(%m: memref<8x8xf32>, %i: index, %j: index, %k: index) {
  %0 = memref.load %m[%i, %j] : memref<8x8xf32>
  memref.store %0, %m[%i, %k] : memref<8x8xf32>
  return
}

// -----

// Two functions share a declaration, and the program's own is used where it has one.
//     CHECK: llvm.func @erff(f32) -> f32
// CHECK-NOT: llvm.func @erff
//     CHECK: llvm.call @puts(%{{.*}}) : (!llvm.ptr) -> i32
llvm.func @puts(!llvm.ptr) -> i32
func.func @first(%x: f16) -> f16 {
  %0 = math.erf %x : f16
  return %0 : f16
}
func.func @second(%x: f32, %holds: i1) -> f32 {
  cf.assert %holds, "it does not"
  %0 = math.erf %x : f32
  return %0 : f32
}

// -----

// CHECK-LABEL: llvm.func @undefined(
//       CHECK:   llvm.mlir.poison : !llvm.ptr
//       CHECK:   llvm.switch %arg0 : i8, ^bb1
//       CHECK:   llvm.unreachable
func.func @undefined(%case: i8, %i: index) -> memref<?xf32> {
  %poison = ub.poison : memref<?xf32>
  cf.switch %case : i8, [default: ^never(%i : index), 3: ^done(%poison : memref<?xf32>)]
^never(%j: index):
  ub.unreachable
^done(%m: memref<?xf32>):
  return %m : memref<?xf32>
}
