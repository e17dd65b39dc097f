// RUN: ir-opt %s --convert-vector-to-scf | FileCheck %s
// RUN: ir-opt %s --convert-vector-to-scf --interpret | FileCheck %s --check-prefix=RESULT
// RUN: ir-opt %s --lower-to-llvm | FileCheck %s --check-prefix=LLVM

// Equal rows are written in a loop, so the code does not grow with their number.
// CHECK-LABEL: @fill(
// CHECK:         scf.for
// CHECK-NEXT:      arith.addi
// CHECK-NEXT:      vector.transfer_write {{.*}} : vector<4xi32>
// CHECK:         scf.for
// CHECK:           scf.if
// CHECK-NEXT:        vector.transfer_write {{.*}} : vector<4xi32>
// LLVM-LABEL:  @fill(
// LLVM-COUNT-2:  llvm.store
// LLVM-NOT:      llvm.store
// LLVM:          llvm.return
func.func @fill(%b: memref<64x4xi32>, %row: vector<4xi32>, %from: index) {
  %c0 = arith.constant 0 : index
  %sevens = arith.constant dense<7> : vector<64x4xi32>
  vector.transfer_write %sevens, %b[%c0, %c0] {in_bounds = [true, true]} : vector<64x4xi32>, memref<64x4xi32>
  %rows = vector.broadcast %row : vector<4xi32> to vector<64x4xi32>
  vector.transfer_write %rows, %b[%from, %c0] {in_bounds = [false, true]} : vector<64x4xi32>, memref<64x4xi32>
  return
}

// RESULT{LITERAL}: [[7, 7, 7, 7], [1, 2, 3, 4], [1, 2, 3, 4]]
func.func @main() -> vector<3x4xi32> {
  %c0 = arith.constant 0 : index
  %c61 = arith.constant 61 : index
  %c62 = arith.constant 62 : index
  %b = memref.alloca() : memref<64x4xi32>
  %row = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  call @fill(%b, %row, %c62) : (memref<64x4xi32>, vector<4xi32>, index) -> ()
  %last = vector.load %b[%c61, %c0] : memref<64x4xi32>, vector<3x4xi32>
  return %last : vector<3x4xi32>
}
