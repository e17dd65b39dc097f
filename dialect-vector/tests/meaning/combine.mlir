// RUN: ir-opt %s --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --canonicalize --interpret | FileCheck %s --match-full-lines
// 1 is lost when it is added to 1e8, so these sums show the order of their terms.

func.func @reductions(%v: vector<3xf32>, %m: vector<2x3xf32>, %k: vector<2x3xi1>) {
  %one = arith.constant 1.0 : f32
  %0 = vector.reduction <add>, %v : vector<3xf32> into f32
  vector.print %0 : f32
  // CHECK: 1
  %1 = vector.reduction <add>, %v, %one : vector<3xf32> into f32
  vector.print %1 : f32
  // CHECK-NEXT: 1
  %2 = vector.reduction <minimumf>, %v : vector<3xf32> into f32
  vector.print %2 : f32
  // CHECK-NEXT: -1e+08
  %some = arith.constant dense<[false, true, true]> : vector<3xi1>
  %3 = vector.mask %some { vector.reduction <maxnumf>, %v : vector<3xf32> into f32 } : vector<3xi1> -> f32
  vector.print %3 : f32
  // CHECK-NEXT: 1
  %ints = arith.constant dense<[-1, 6, 3]> : vector<3xi8>
  %4 = vector.reduction <minui>, %ints : vector<3xi8> into i8
  vector.print %4 : i8
  // CHECK-NEXT: 3
  %5 = vector.mask %some { vector.reduction <minsi>, %ints : vector<3xi8> into i8 } : vector<3xi1> -> i8
  vector.print %5 : i8
  // CHECK-NEXT: 3
  %6 = vector.reduction <xor>, %ints, %5 : vector<3xi8> into i8
  vector.print %6 : i8
  // CHECK-NEXT: -7
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %7 = vector.multi_reduction <add>, %m, %ones [1] : vector<2x3xf32> to vector<2xf32>
  vector.print %7 : vector<2xf32>
  // CHECK-NEXT: ( 2, 13 )
  %8 = vector.multi_reduction <add>, %m, %one [0, 1] : vector<2x3xf32> to f32
  vector.print %8 : f32
  // CHECK-NEXT: 14
  %9 = vector.mask %k { vector.multi_reduction <mul>, %m, %v [0] : vector<2x3xf32> to vector<3xf32> } : vector<2x3xi1> -> vector<3xf32>
  vector.print %9 : vector<3xf32>
  // CHECK-NEXT: ( 1e+16, 4e+16, 5 )
  return
}

func.func @products(%v: vector<3xf32>, %m: vector<2x3xf32>, %k: vector<2x3xi1>) {
  %near = arith.constant dense<[4097.0, 2.0]> : vector<2xf32>
  %square = arith.constant dense<[-16785408.0, 1.0]> : vector<2xf32>
  %0 = vector.fma %near, %near, %square : vector<2xf32>
  vector.print %0 : vector<2xf32>
  // CHECK-NEXT: ( 1, 5 )
  %x = arith.constant 4097.0 : f32
  %1 = vector.outerproduct %near, %x, %square : vector<2xf32>, f32
  vector.print %1 : vector<2xf32>
  // CHECK-NEXT: ( 1, 8195 )
  %2 = vector.outerproduct %near, %v : vector<2xf32>, vector<3xf32>
  vector.print %2 : vector<2x3xf32>
  // CHECK-NEXT: ( ( 4.097e+11, -4.097e+11, 4097 ), ( 2e+08, -2e+08, 2 ) )
  %3 = vector.mask %k { vector.outerproduct %near, %v, %m {kind = #vector.kind<maximumf>} : vector<2xf32>, vector<3xf32> } : vector<2x3xi1> -> vector<2x3xf32>
  vector.print %3 : vector<2x3xf32>
  // CHECK-NEXT: ( ( 4.097e+11, -1e+08, 2 ), ( 3, 4, 5 ) )
  %4 = vector.fma %m, %m, %3 : vector<2x3xf32>
  vector.print %4 : vector<2x3xf32>
  // CHECK-NEXT: ( ( 1.00004e+16, 1e+16, 6 ), ( 12, 20, 30 ) )
  return
}

func.func @contractions(%v: vector<3xf32>, %m: vector<2x3xf32>, %k: vector<2x3xi1>) {
  %one = arith.constant 1.0 : f32
  %ones2 = arith.constant dense<1.0> : vector<2xf32>
  %ones3 = arith.constant dense<1.0> : vector<3xf32>
  %ones23 = arith.constant dense<1.0> : vector<2x3xf32>
  %ones22 = arith.constant dense<1.0> : vector<2x2xf32>
  %dot = vector.contract {iterator_types = ["reduction"], indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
    %v, %ones3, %one : vector<3xf32>, vector<3xf32> into f32
  vector.print %dot : f32
  // CHECK-NEXT: 1
  %matvec = vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
    %m, %ones3, %ones2 : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  vector.print %matvec : vector<2xf32>
  // CHECK-NEXT: ( 3, 13 )
  %reduction_first = vector.contract {iterator_types = ["reduction", "parallel"], indexing_maps = [affine_map<(k, i) -> (i, k)>, affine_map<(k, i) -> (k)>, affine_map<(k, i) -> (i)>]}
    %m, %ones3, %ones2 : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  vector.print %reduction_first : vector<2xf32>
  // CHECK-NEXT: ( 2, 13 )
  %batch = vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [affine_map<(b, k) -> (b, k)>, affine_map<(b, k) -> (b, k)>, affine_map<(b, k) -> (b)>]}
    %m, %ones23, %ones2 : vector<2x3xf32>, vector<2x3xf32> into vector<2xf32>
  vector.print %batch : vector<2xf32>
  // CHECK-NEXT: ( 2, 13 )
  %transposed = vector.contract {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (j, i)>]}
    %m, %ones23, %ones22 : vector<2x3xf32>, vector<2x3xf32> into vector<2x2xf32>
  vector.print %transposed : vector<2x2xf32>
  // CHECK-NEXT: ( ( 3, 13 ), ( 3, 13 ) )
  %all = vector.contract {iterator_types = ["reduction", "reduction"], indexing_maps = [affine_map<(a, b) -> (b, a)>, affine_map<(a, b) -> (b, a)>, affine_map<(a, b) -> ()>]}
    %m, %ones23, %one : vector<2x3xf32>, vector<2x3xf32> into f32
  vector.print %all : f32
  // CHECK-NEXT: 11
  %masked = vector.mask %k {
    vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
      %m, %ones3, %ones2 : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  } : vector<2x3xi1> -> vector<2xf32>
  vector.print %masked : vector<2xf32>
  // CHECK-NEXT: ( 0, 10 )
  return
}

func.func @scans(%m: vector<2x3xf32>) {
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %0:2 = vector.scan <add>, %m, %ones {inclusive = true, reduction_dim = 1} : vector<2x3xf32>, vector<2xf32>
  vector.print %0#0 : vector<2x3xf32>
  // CHECK-NEXT: ( ( 1e+08, 0, 2 ), ( 3, 7, 12 ) )
  vector.print %0#1 : vector<2xf32>
  // CHECK-NEXT: ( 2, 12 )
  %ints = arith.constant dense<[2, 3, 4]> : vector<3xi32>
  %five = arith.constant dense<5> : vector<i32>
  %1:2 = vector.scan <mul>, %ints, %five {inclusive = false, reduction_dim = 0} : vector<3xi32>, vector<i32>
  vector.print %1#0 : vector<3xi32>
  // CHECK-NEXT: ( 5, 10, 30 )
  vector.print %1#1 : vector<i32>
  // CHECK-NEXT: ( 30 )
  return
}

func.func @main() {
  %v = arith.constant dense<[1.0e8, -1.0e8, 1.0]> : vector<3xf32>
  %m = arith.constant dense<[[1.0e8, -1.0e8, 2.0], [3.0, 4.0, 5.0]]> : vector<2x3xf32>
  %k = arith.constant dense<[[true, true, false], [false, true, true]]> : vector<2x3xi1>
  call @reductions(%v, %m, %k) : (vector<3xf32>, vector<2x3xf32>, vector<2x3xi1>) -> ()
  call @products(%v, %m, %k) : (vector<3xf32>, vector<2x3xf32>, vector<2x3xi1>) -> ()
  call @contractions(%v, %m, %k) : (vector<3xf32>, vector<2x3xf32>, vector<2x3xi1>) -> ()
  call @scans(%m) : (vector<2x3xf32>) -> ()
  return
}
