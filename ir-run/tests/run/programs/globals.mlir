// Layouts in memory, and the initial values of globals.
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @show(%x: i64) {
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
!mixed = !llvm.struct<(i8, i24, array<2 x vector<3xi16>>, struct<packed (i8, i32)>, ptr)>
llvm.mlir.global internal @odd(dense<[1, -2, 3]> : tensor<3xi24>) : !llvm.array<3 x i24>
llvm.mlir.global internal constant @flags(dense<[true, false, true, true, false]> : vector<5xi1>) : vector<5xi1>
llvm.mlir.global internal constant @padded(dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi16>) : !llvm.array<2 x vector<3xi16>>
llvm.mlir.global internal constant @splat(dense<7> : tensor<100001xi64>) {alignment = 256 : i64} : !llvm.array<100001 x i64>
llvm.mlir.global internal constant @sparse(sparse<[[1, 0]], [9]> : tensor<2x2xi64>) : !llvm.array<2 x array<2 x i64>>
llvm.mlir.global internal constant @blob(dense_resource<blob> : tensor<2xi64>) : !llvm.array<2 x i64>
llvm.mlir.global internal constant @table() : !llvm.struct<(ptr, ptr)> {
  %empty = llvm.mlir.undef : !llvm.struct<(ptr, ptr)>
  %show = llvm.mlir.addressof @show : !llvm.ptr
  %blob = llvm.mlir.addressof @blob : !llvm.ptr
  %second = llvm.getelementptr %blob[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %half = llvm.insertvalue %show, %empty[0] : !llvm.struct<(ptr, ptr)>
  %full = llvm.insertvalue %second, %half[1] : !llvm.struct<(ptr, ptr)>
  llvm.return %full : !llvm.struct<(ptr, ptr)>
}
llvm.func @show_at(%address: !llvm.ptr, %index: i64) {
  %element = llvm.getelementptr %address[%index] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %x = llvm.load %element {alignment = 1 : i64} : !llvm.ptr -> i64
  llvm.call @show(%x) : (i64) -> ()
  llvm.return
}
llvm.func @main() {
  %null = llvm.mlir.zero : !llvm.ptr
  %field = llvm.getelementptr %null[1, 3, 1] : (!llvm.ptr) -> !llvm.ptr, !mixed
  %offset = llvm.ptrtoint %field : !llvm.ptr to i64
  llvm.call @show(%offset) : (i64) -> () // prints 65

  %odd = llvm.mlir.addressof @odd : !llvm.ptr
  %all = llvm.load %odd : !llvm.ptr -> !llvm.array<3 x i24>
  %middle = llvm.extractvalue %all[1] : !llvm.array<3 x i24>
  %wide = llvm.sext %middle : i24 to i64
  llvm.call @show(%wide) : (i64) -> () // prints -2

  %flags = llvm.mlir.addressof @flags : !llvm.ptr
  %lanes = llvm.load %flags : !llvm.ptr -> vector<5xi1>
  %bits = llvm.bitcast %lanes : vector<5xi1> to i5
  %number = llvm.zext %bits : i5 to i64
  llvm.call @show(%number) : (i64) -> () // prints 13

  %padded = llvm.mlir.addressof @padded : !llvm.ptr
  %row = llvm.getelementptr %padded[4] : (!llvm.ptr) -> !llvm.ptr, i16
  %pair = llvm.load %row : !llvm.ptr -> i32
  %both = llvm.zext %pair : i32 to i64
  llvm.call @show(%both) : (i64) -> () // prints 327684

  %last = llvm.mlir.constant(100000 : i64) : i64
  %splat = llvm.mlir.addressof @splat : !llvm.ptr
  llvm.call @show_at(%splat, %last) : (!llvm.ptr, i64) -> () // prints 7
  %low = llvm.ptrtoint %splat : !llvm.ptr to i8
  %misalignment = llvm.zext %low : i8 to i64
  llvm.call @show(%misalignment) : (i64) -> () // prints 0

  %two = llvm.mlir.constant(2 : i64) : i64
  %sparse = llvm.mlir.addressof @sparse : !llvm.ptr
  llvm.call @show_at(%sparse, %two) : (!llvm.ptr, i64) -> () // prints 9

  %table = llvm.mlir.addressof @table : !llvm.ptr
  %entries = llvm.load %table : !llvm.ptr -> !llvm.struct<(ptr, ptr)>
  %function = llvm.extractvalue %entries[0] : !llvm.struct<(ptr, ptr)>
  %data = llvm.extractvalue %entries[1] : !llvm.struct<(ptr, ptr)>
  %x = llvm.load %data : !llvm.ptr -> i64
  llvm.call %function(%x) : !llvm.ptr, (i64) -> () // prints 258
  llvm.return
}
{-# dialect_resources: { builtin: { blob: "0x0800000001000000000000000201000000000000" } } #-}
