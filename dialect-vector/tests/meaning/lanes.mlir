// RUN: ir-opt %s --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --canonicalize --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --convert-vector-to-scf --interpret | FileCheck %s --match-full-lines

func.func @prints() {
  %bits = arith.constant dense<[true, false]> : vector<2xi1>
  vector.print %bits : vector<2xi1>
  // CHECK: ( 1, 0 )
  %signed = arith.constant dense<[[[-1], [2]], [[3], [-4]]]> : vector<2x2x1xi5>
  vector.print %signed : vector<2x2x1xi5>
  // CHECK-NEXT: ( ( ( -1 ), ( 2 ) ), ( ( 3 ), ( -4 ) ) )
  %byte = arith.constant dense<[-1, 1]> : vector<2xi8>
  %unsigned = vector.bitcast %byte : vector<2xi8> to vector<2xui8>
  vector.print %unsigned : vector<2xui8>
  // CHECK-NEXT: ( 255, 1 )
  %index = arith.constant -1 : index
  vector.print %index : index
  // CHECK-NEXT: 18446744073709551615
  %only = arith.constant dense<1.0e-7> : vector<f64>
  vector.print %only : vector<f64>
  // CHECK-NEXT: ( 1e-07 )
  %half = arith.constant 0.1 : f16
  %brain = arith.constant 0.1 : bf16
  vector.print str "text: "
  vector.print punctuation <open>
  vector.print %half : f16 punctuation <comma>
  vector.print %brain : bf16 punctuation <close>
  vector.print
  // CHECK-NEXT: text: ( 0.0999756, 0.100098 )
  return
}

func.func @builds(%x: i32, %v: vector<3xi32>, %m: vector<2x3xi32>) {
  %0 = vector.broadcast %x : i32 to vector<2x2xi32>
  vector.print %0 : vector<2x2xi32>
  // CHECK-NEXT: ( ( -7, -7 ), ( -7, -7 ) )
  %1 = vector.broadcast %v : vector<3xi32> to vector<2x3xi32>
  vector.print %1 : vector<2x3xi32>
  // CHECK-NEXT: ( ( 10, 20, 30 ), ( 10, 20, 30 ) )
  %column = vector.shape_cast %v : vector<3xi32> to vector<3x1xi32>
  %2 = vector.broadcast %column : vector<3x1xi32> to vector<2x3x2xi32>
  vector.print %2 : vector<2x3x2xi32>
  // CHECK-NEXT: ( ( ( 10, 10 ), ( 20, 20 ), ( 30, 30 ) ), ( ( 10, 10 ), ( 20, 20 ), ( 30, 30 ) ) )
  %e:6 = vector.to_elements %m : vector<2x3xi32>
  %3 = vector.from_elements %e#5, %x, %e#1, %e#3 : vector<2x2xi32>
  vector.print %3 : vector<2x2xi32>
  // CHECK-NEXT: ( ( 6, -7 ), ( 2, 4 ) )
  %4 = vector.shuffle %m, %1 [2, 1, 0] : vector<2x3xi32>, vector<2x3xi32>
  vector.print %4 : vector<3x3xi32>
  // CHECK-NEXT: ( ( 10, 20, 30 ), ( 4, 5, 6 ), ( 1, 2, 3 ) )
  %only = vector.broadcast %x : i32 to vector<i32>
  %other = vector.from_elements %e#0 : vector<i32>
  %5 = vector.shuffle %only, %other [1, 0, 1] : vector<i32>, vector<i32>
  vector.print %5 : vector<3xi32>
  // CHECK-NEXT: ( 1, -7, 1 )
  %pair = vector.interleave %only, %other : vector<i32> -> vector<2xi32>
  %uneven = vector.shuffle %pair, %v [4, 0, 2] : vector<2xi32>, vector<3xi32>
  vector.print %uneven : vector<3xi32>
  // CHECK-NEXT: ( 30, -7, 10 )
  %6 = vector.interleave %m, %1 : vector<2x3xi32> -> vector<2x6xi32>
  vector.print %6 : vector<2x6xi32>
  // CHECK-NEXT: ( ( 1, 10, 2, 20, 3, 30 ), ( 4, 10, 5, 20, 6, 30 ) )
  %even, %odd = vector.deinterleave %6 : vector<2x6xi32> -> vector<2x3xi32>
  vector.print %odd : vector<2x3xi32>
  // CHECK-NEXT: ( ( 10, 20, 30 ), ( 10, 20, 30 ) )
  vector.print %even : vector<2x3xi32>
  // CHECK-NEXT: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
  %7 = vector.step : vector<4xindex>
  vector.print %7 : vector<4xindex>
  // CHECK-NEXT: ( 0, 1, 2, 3 )
  return
}

func.func @parts(%x: i32, %v: vector<3xi32>, %m: vector<2x3xi32>, %i: index) {
  %0 = vector.extract %m[1, 2] : i32 from vector<2x3xi32>
  vector.print %0 : i32
  // CHECK-NEXT: 6
  %1 = vector.extract %m[0, %i] : i32 from vector<2x3xi32>
  vector.print %1 : i32
  // CHECK-NEXT: 2
  %2 = vector.insert %v, %m[0] : vector<3xi32> into vector<2x3xi32>
  %3 = vector.insert %x, %2[1, %i] : i32 into vector<2x3xi32>
  vector.print %3 : vector<2x3xi32>
  // CHECK-NEXT: ( ( 10, 20, 30 ), ( 4, -7, 6 ) )
  %4 = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>
  vector.print %4 : vector<2x2xi32>
  // CHECK-NEXT: ( ( 2, 3 ), ( 5, 6 ) )
  %5 = vector.extract_strided_slice %m {offsets = [1], sizes = [1], strides = [1]} : vector<2x3xi32> to vector<1x3xi32>
  vector.print %5 : vector<1x3xi32>
  // CHECK-NEXT: ( ( 4, 5, 6 ) )
  %zeros = arith.constant dense<0> : vector<2x3x4xi32>
  %6 = vector.insert_strided_slice %4, %zeros {offsets = [1, 1, 2], strides = [1, 1]} : vector<2x2xi32> into vector<2x3x4xi32>
  vector.print %6 : vector<2x3x4xi32>
  // CHECK-NEXT: ( ( ( 0, 0, 0, 0 ), ( 0, 0, 0, 0 ), ( 0, 0, 0, 0 ) ), ( ( 0, 0, 0, 0 ), ( 0, 0, 2, 3 ), ( 0, 0, 5, 6 ) ) )
  return
}

func.func @shapes(%m: vector<2x3xi32>, %i: index) {
  %0 = vector.transpose %m, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  vector.print %0 : vector<3x2xi32>
  // CHECK-NEXT: ( ( 1, 4 ), ( 2, 5 ), ( 3, 6 ) )
  %1 = vector.shape_cast %0 : vector<3x2xi32> to vector<2x1x3xi32>
  vector.print %1 : vector<2x1x3xi32>
  // CHECK-NEXT: ( ( ( 1, 4, 2 ) ), ( ( 5, 3, 6 ) ) )
  %2 = vector.transpose %1, [2, 0, 1] : vector<2x1x3xi32> to vector<3x2x1xi32>
  vector.print %2 : vector<3x2x1xi32>
  // CHECK-NEXT: ( ( ( 1 ), ( 5 ) ), ( ( 4 ), ( 3 ) ), ( ( 2 ), ( 6 ) ) )
  %3 = vector.bitcast %0 : vector<3x2xi32> to vector<3x1xi64>
  vector.print %3 : vector<3x1xi64>
  // CHECK-NEXT: ( ( 17179869185 ), ( 21474836482 ), ( 25769803779 ) )
  %4 = vector.bitcast %m : vector<2x3xi32> to vector<2x4xi24>
  vector.print %4 : vector<2x4xi24>
  // CHECK-NEXT: ( ( 1, 512, 196608, 0 ), ( 4, 1280, 393216, 0 ) )
  %floats = arith.constant dense<[1.0, -2.0]> : vector<2xf32>
  %5 = vector.bitcast %floats : vector<2xf32> to vector<4xbf16>
  vector.print %5 : vector<4xbf16>
  // CHECK-NEXT: ( 0, 1, 0, -2 )
  %bits = arith.constant dense<[true, false, true, true, false, false, false, false]> : vector<8xi1>
  %6 = vector.bitcast %bits : vector<8xi1> to vector<1xi8>
  vector.print %6 : vector<1xi8>
  // CHECK-NEXT: ( 13 )
  %huge = arith.constant 4294967296 : index
  %7 = vector.create_mask %i, %huge : vector<2x3xi1>
  vector.print %7 : vector<2x3xi1>
  // CHECK-NEXT: ( ( 1, 1, 1 ), ( 0, 0, 0 ) )
  %8 = vector.constant_mask [2, 1] : vector<3x2xi1>
  vector.print %8 : vector<3x2xi1>
  // CHECK-NEXT: ( ( 1, 0 ), ( 1, 0 ), ( 0, 0 ) )
  %9 = vector.create_mask %i : vector<i1>
  vector.print %9 : vector<i1>
  // CHECK-NEXT: ( 1 )
  return
}

func.func @main() {
  %x = arith.constant -7 : i32
  %i = arith.constant 1 : index
  %v = arith.constant dense<[10, 20, 30]> : vector<3xi32>
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  call @prints() : () -> ()
  call @builds(%x, %v, %m) : (i32, vector<3xi32>, vector<2x3xi32>) -> ()
  call @parts(%x, %v, %m, %i) : (i32, vector<3xi32>, vector<2x3xi32>, index) -> ()
  call @shapes(%m, %i) : (vector<2x3xi32>, index) -> ()
  return
}
