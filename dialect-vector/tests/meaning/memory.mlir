// RUN: ir-opt %s --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --canonicalize --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --convert-vector-to-scf=full-unroll --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --convert-vector-to-scf --interpret | FileCheck %s --match-full-lines

// Prints the buffer, and sets it to 0, 1, .., 11 again.
func.func @show(%b: memref<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %old = vector.transfer_read %b[%c0, %c0], %pad : memref<3x4xi32>, vector<3x4xi32>
  vector.print %old : vector<3x4xi32>
  call @reset(%b) : (memref<3x4xi32>) -> ()
  return
}

func.func @reset(%b: memref<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %new = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : vector<3x4xi32>
  vector.transfer_write %new, %b[%c0, %c0] {in_bounds = [true, true]} : vector<3x4xi32>, memref<3x4xi32>
  return
}

func.func @masked(%b: memref<3x4xi32>, %c1: index, %c2: index) {
  %k = arith.constant dense<[false, true, true, false]> : vector<4xi1>
  %v = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %at = arith.constant dense<[99, 4, -1, 99]> : vector<4xi32>
  %end_of_row = vector.load %b[%c1, %c2] : memref<3x4xi32>, vector<2xi32>
  vector.print %end_of_row : vector<2xi32>
  // CHECK: ( 6, 7 )
  %0 = vector.maskedload %b[%c2, %c1], %k, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %0 : vector<4xi32>
  // CHECK-NEXT: ( -1, 10, 11, -4 )
  %1 = vector.expandload %b[%c2, %c2], %k, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %1 : vector<4xi32>
  // CHECK-NEXT: ( -1, 10, 11, -4 )
  %2 = vector.gather %b[%c1, %c1][%at], %k, %v : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %2 : vector<4xi32>
  // CHECK-NEXT: ( -1, 9, 4, -4 )
  vector.maskedstore %b[%c2, %c1], %k, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32>
  call @show(%b) : (memref<3x4xi32>) -> ()
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 4, 5, 6, 7 ), ( 8, 9, -2, -3 ) )
  vector.compressstore %b[%c2, %c2], %k, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32>
  call @show(%b) : (memref<3x4xi32>) -> ()
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 4, 5, 6, 7 ), ( 8, 9, -2, -3 ) )
  vector.scatter %b[%c1, %c1][%at], %k, %v : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  call @show(%b) : (memref<3x4xi32>) -> ()
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( -3, 5, 6, 7 ), ( 8, -2, 10, 11 ) )
  %rows = vector.type_cast %b : memref<3x4xi32> to memref<3xvector<4xi32>>
  %3 = vector.load %rows[%c1] : memref<3xvector<4xi32>>, vector<4xi32>
  vector.store %3, %rows[%c2] : memref<3xvector<4xi32>>, vector<4xi32>
  call @show(%b) : (memref<3x4xi32>) -> ()
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 4, 5, 6, 7 ), ( 4, 5, 6, 7 ) )
  return
}

func.func @transfers(%b: memref<3x4xi32>, %c1: index, %c2: index) {
  %pad = arith.constant -1 : i32
  %k = arith.constant dense<[[true, false, true], [true, true, true]]> : vector<2x3xi1>
  %0 = vector.transfer_read %b[%c1, %c2], %pad : memref<3x4xi32>, vector<3x3xi32>
  vector.print %0 : vector<3x3xi32>
  // CHECK-NEXT: ( ( 6, 7, -1 ), ( 10, 11, -1 ), ( -1, -1, -1 ) )
  %1 = vector.transfer_read %b[%c1, %c2], %pad, %k {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x4xi32>, vector<3x2xi32>
  vector.print %1 : vector<3x2xi32>
  // CHECK-NEXT: ( ( 6, 10 ), ( -1, 11 ), ( -1, -1 ) )
  %2 = vector.transfer_read %b[%c1, %c2], %pad {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<3x4xi32>, vector<3x2xi32>
  vector.print %2 : vector<3x2xi32>
  // CHECK-NEXT: ( ( 6, 6 ), ( 10, 10 ), ( -1, -1 ) )
  %3 = vector.transfer_read %b[%c1, %c2], %pad {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (0, j)>} : memref<3x4xi32>, vector<2x3xi32>
  vector.print %3 : vector<2x3xi32>
  // CHECK-NEXT: ( ( 6, 7, -1 ), ( 6, 7, -1 ) )
  %4 = vector.transfer_read %b[%c1, %c2], %pad : memref<3x4xi32>, vector<i32>
  vector.print %4 : vector<i32>
  // CHECK-NEXT: ( 6 )
  %5 = vector.mask %k { vector.transfer_read %b[%c1, %c1], %pad : memref<3x4xi32>, vector<2x3xi32> } : vector<2x3xi1> -> vector<2x3xi32>
  vector.print %5 : vector<2x3xi32>
  // CHECK-NEXT: ( ( 5, -1, 7 ), ( 9, 10, 11 ) )
  vector.transfer_write %0, %b[%c2, %c2] : vector<3x3xi32>, memref<3x4xi32>
  call @show(%b) : (memref<3x4xi32>) -> ()
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 4, 5, 6, 7 ), ( 8, 9, 6, 7 ) )
  vector.mask %k {
    vector.transfer_write %2, %b[%c1, %c2] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x2xi32>, memref<3x4xi32>
  } : vector<2x3xi1>
  vector.transfer_write %4, %b[%c1, %c1] : vector<i32>, memref<3x4xi32>
  call @show(%b) : (memref<3x4xi32>) -> ()
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 4, 6, 6, 7 ), ( 8, 9, 6, 10 ) )
  %column = arith.constant dense<[-1, -2, -3]> : vector<3xi32>
  vector.transfer_write %column, %b[%c1, %c1] {permutation_map = affine_map<(i, j) -> (i)>} : vector<3xi32>, memref<3x4xi32>
  call @show(%b) : (memref<3x4xi32>) -> ()
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 4, -1, 6, 7 ), ( 8, -2, 10, 11 ) )
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %b = memref.alloca() {alignment = 16} : memref<3x4xi32>
  call @reset(%b) : (memref<3x4xi32>) -> ()
  call @masked(%b, %c1, %c2) : (memref<3x4xi32>, index, index) -> ()
  call @transfers(%b, %c1, %c2) : (memref<3x4xi32>, index, index) -> ()
  return
}
