// Ops that move lanes, combine them, or access memory under a mask.
memref.global "private" @data : memref<8xi32> = dense<[10, 11, 12, 13, 14, 15, 16, 17]>

func.func @lanes(%i: index) {
  %v = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : vector<8xi32>
  %x = vector.extract %v[%i] : i32 from vector<8xi32>
  %odd = arith.constant dense<0> : vector<7xi32>
  %w = vector.insert %x, %odd[%i] : i32 into vector<7xi32>
  vector.print %w : vector<7xi32> // prints ( 0, 0, 0, 0, 0, 6, 0 )
  %bytes = vector.bitcast %w : vector<7xi32> to vector<28xi8>
  %sum = vector.reduction <add>, %bytes : vector<28xi8> into i8
  vector.print %sum : i8 // prints 6
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %five = arith.constant 5 : index
  call @lanes(%five) : (index) -> ()

  %data = memref.get_global @data : memref<8xi32>
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %others = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %places = arith.constant dense<[7, 100000000, 1, -100000000]> : vector<4xi32>
  %loaded = vector.maskedload %data[%five], %mask, %others : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %loaded : vector<4xi32> // prints ( 15, -2, 17, -4 )
  %expanded = vector.expandload %data[%zero], %mask, %others : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %expanded : vector<4xi32> // prints ( 10, -2, 11, -4 )
  %gathered = vector.gather %data[%zero][%places], %mask, %others : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %gathered : vector<4xi32> // prints ( 17, -2, 11, -4 )
  vector.scatter %data[%zero][%places], %mask, %others : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %data[%five], %mask, %others : memref<8xi32>, vector<4xi1>, vector<4xi32>
  vector.maskedstore %data[%zero], %mask, %loaded : memref<8xi32>, vector<4xi1>, vector<4xi32>
  %all = vector.load %data[%zero] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32> // prints ( 15, -3, 17, 13, 14, -1, -3, -1 )

  %start = arith.constant 100 : i32
  %two = arith.constant 2 : i32
  %sum = "llvm.intr.vp.reduce.add"(%start, %others, %mask, %two) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %sum : i32 // prints 99

  %a = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : vector<6xf32>
  %t = llvm.intr.matrix.transpose %a {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> into vector<6xf32>
  vector.print %t : vector<6xf32> // prints ( 1, 3, 5, 2, 4, 6 )
  %p = llvm.intr.matrix.multiply %a, %t {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 2 : i32} : (vector<6xf32>, vector<6xf32>) -> vector<4xf32>
  vector.print %p : vector<4xf32> // prints ( 35, 44, 44, 56 )
  %most = vector.reduction <maxnumf>, %t : vector<6xf32> into f32
  vector.print %most : f32 // prints 6
  return
}
