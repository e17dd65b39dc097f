// RUN: ir-opt %s --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --memref-expand --expand-strided-metadata --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --expand-strided-metadata | not FileCheck %s --check-prefix=VIEW
// RUN: ir-opt %s --lower-to-llvm | FileCheck %s --check-prefix=LLVM

// VIEW: memref.{{subview|expand_shape|collapse_shape}}
// LLVM: llvm.func @main

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!row = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" constant @digits : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>
memref.global "private" @counter : memref<i32> = dense<3>
memref.global "private" @floats : memref<2xf32> = uninitialized {alignment = 128}
memref.global "private" constant @shape : memref<2xi8> = dense<[4, 2]>

func.func private @printI64(i64)
func.func private @printNewline()

func.func private @number(%n: index) {
  %wide = arith.index_cast %n : index to i64
  call @printI64(%wide) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

// Prints the elements in row-major order, as the digits of one number.
func.func private @show(%unranked: memref<*xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %m = memref.cast %unranked : memref<*xi32> to !any
  %rows = memref.dim %unranked, %c0 : memref<*xi32>
  %columns = memref.dim %m, %c1 : !any
  %all = scf.for %i = %c0 to %rows step %c1 iter_args(%above = %c0) -> index {
    %with_row = scf.for %j = %c0 to %columns step %c1 iter_args(%left = %above) -> index {
      %element = memref.load %m[%i, %j] : !any
      %digit = arith.index_cast %element : i32 to index
      %shifted = arith.muli %left, %c10 : index
      %sum = arith.addi %shifted, %digit : index
      scf.yield %sum : index
    }
    scf.yield %with_row : index
  }
  call @number(%all) : (index) -> ()
  return
}

func.func private @views(%m: !any, %one: index, %two: index) {
  // CHECK: 2468
  %even = memref.subview %m[0, %one] [%two, %two] [1, %two] : !any to !any
  %0 = memref.cast %even : !any to memref<*xi32>
  call @show(%0) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 2648
  %transposed = memref.transpose %even (i, j) -> (j, i) : !any to !any
  %1 = memref.cast %transposed : !any to memref<*xi32>
  call @show(%1) : (memref<*xi32>) -> ()
  // The last dimension turns out to have size one, so its stride does not count.
  // CHECK-NEXT: 37
  %column = memref.subview %m[0, 2] [%two, %one] [1, 1] : !any to !any
  %flat = memref.collapse_shape %column [[0, 1]] : !any into !row
  %wide = memref.expand_shape %flat [[0, 1]] output_shape [%one, %two] : !row into !any
  %2 = memref.cast %wide : !any to memref<*xi32>
  call @show(%2) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 5
  // CHECK-NEXT: 2
  %row = memref.subview %m[1, 1] [1, %two] [1, %two] : !any to !row
  %base, %offset, %size, %stride = memref.extract_strided_metadata %row : !row -> memref<i32>, index, index, index
  call @number(%offset) : (index) -> ()
  call @number(%stride) : (index) -> ()
  // CHECK-NEXT: 6543
  %c-1 = arith.constant -1 : index
  %backwards = memref.reinterpret_cast %2 to offset: [%offset], sizes: [1, 4], strides: [0, %c-1] : memref<*xi32> to !any
  %3 = memref.cast %backwards : !any to memref<*xi32>
  call @show(%3) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 4
  %length = memref.dim %m, %one : !any
  call @number(%length) : (index) -> ()
  return
}

func.func private @copies(%m: memref<2x4xi32>, %two: index) {
  %transposed = memref.transpose %m (i, j) -> (j, i) : memref<2x4xi32> to memref<4x2xi32, strided<[1, 4]>>
  %tall = memref.alloc(%two) {alignment = 256} : memref<4x?xi32>
  %unranked = memref.cast %tall : memref<4x?xi32> to memref<*xi32>
  // CHECK-NEXT: 15263748
  memref.copy %transposed, %tall : memref<4x2xi32, strided<[1, 4]>> to memref<4x?xi32>
  call @show(%unranked) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 15236748
  %middle = memref.subview %m[0, 1] [2, 2] [1, 1] : memref<2x4xi32> to memref<2x2xi32, strided<[4, 1], offset: 1>>
  %inner = memref.subview %tall[1, 0] [2, 2] [1, 1] : memref<4x?xi32> to memref<2x2xi32, strided<[?, 1], offset: ?>>
  memref.copy %middle, %inner : memref<2x2xi32, strided<[4, 1], offset: 1>> to memref<2x2xi32, strided<[?, 1], offset: ?>>
  call @show(%unranked) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 15263748
  %source = memref.cast %transposed : memref<4x2xi32, strided<[1, 4]>> to memref<*xi32>
  memref.copy %source, %unranked : memref<*xi32> to memref<*xi32>
  call @show(%unranked) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 12345678
  %shape = memref.get_global @shape : memref<2xi8>
  %any_shape = memref.cast %shape : memref<2xi8> to memref<?xi8>
  %reshaped = memref.reshape %m(%any_shape) : (memref<2x4xi32>, memref<?xi8>) -> memref<*xi32>
  memref.copy %reshaped, %tall : memref<*xi32> to memref<4x?xi32>
  call @show(%unranked) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 12345678
  %ranked = memref.reshape %unranked(%shape) : (memref<*xi32>, memref<2xi8>) -> memref<?x?xi32>
  %spread = memref.alloca()[%two, %two] : memref<4x2xi32, strided<[?, 9], offset: ?>>
  memref.copy %ranked, %spread : memref<?x?xi32> to memref<4x2xi32, strided<[?, 9], offset: ?>>
  %0 = memref.cast %spread : memref<4x2xi32, strided<[?, 9], offset: ?>> to memref<*xi32>
  call @show(%0) : (memref<*xi32>) -> ()
  // CHECK-NEXT: 0
  %c256 = arith.constant 256 : index
  %address = memref.extract_aligned_pointer_as_index %unranked : memref<*xi32> -> index
  %rest = arith.remui %address, %c256 : index
  call @number(%rest) : (index) -> ()
  memref.dealloc %unranked : memref<*xi32>
  return
}

// Each round's unranked memref must last into the next.
func.func private @rounds(%m: memref<2x4xi32>, %c0: index, %c1: index, %c2: index) {
  %whole = memref.cast %m : memref<2x4xi32> to memref<*xi32>
  // CHECK-NEXT: 12345678
  // CHECK-NEXT: 1234
  scf.for %i = %c0 to %c2 step %c1 iter_args(%last = %whole) -> memref<*xi32> {
    %row = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<2x4xi32> to memref<1x4xi32, strided<[4, 1], offset: ?>>
    %next = memref.cast %row : memref<1x4xi32, strided<[4, 1], offset: ?>> to memref<*xi32>
    func.call @show(%last) : (memref<*xi32>) -> ()
    scf.yield %next : memref<*xi32>
  }
  return
}

func.func private @updates(%c0: index, %c1: index, %c2: index) {
  %seven = arith.constant 7 : i32
  %counter = memref.get_global @counter : memref<i32>
  // A list of buffers, in bytes that are then moved.
  %bytes = memref.alloc() : memref<8xi8>
  %list = memref.alloc() : memref<1xmemref<i32>>
  %c4 = arith.constant 4 : index
  %word = memref.view %bytes[%c4][] : memref<8xi8> to memref<i32>
  memref.store %seven, %word[] : memref<i32>
  %more = memref.realloc %bytes : memref<8xi8> to memref<4096xi8>
  %moved = memref.view %more[%c4][] : memref<4096xi8> to memref<i32>
  memref.store %moved, %list[%c0] : memref<1xmemref<i32>>
  scf.for %i = %c0 to %c2 step %c1 {
    %factor = memref.alloca_scope -> (i32) {
      %room = memref.alloca(%c2) : memref<?xi32>
      %listed = memref.load %list[%c0] : memref<1xmemref<i32>>
      %x = memref.load %listed[] : memref<i32>
      memref.store %x, %room[%i] : memref<?xi32>
      %y = memref.load %room[%i] : memref<?xi32>
      memref.alloca_scope.return %y : i32
    }
    %0 = memref.atomic_rmw muli %factor, %counter[] : (i32, memref<i32>) -> i32
    %1 = memref.atomic_rmw addi %factor, %counter[] : (i32, memref<i32>) -> i32
  }
  memref.dealloc %more : memref<4096xi8>
  memref.dealloc %list : memref<1xmemref<i32>>
  // CHECK-NEXT: 203
  %total = memref.load %counter[] : memref<i32>
  %0 = arith.index_cast %total : i32 to index
  call @number(%0) : (index) -> ()
  // CHECK-NEXT: 52
  %floats = memref.get_global @floats : memref<2xf32>
  %six = arith.constant 6.5 : f32
  memref.prefetch %floats[%c1], write, locality<3>, data : memref<2xf32>
  memref.store %six, %floats[%c1] : memref<2xf32>
  %old = memref.generic_atomic_rmw %floats[%c1] : memref<2xf32> {
  ^bb0(%x: f32):
    %one_and_a_half = arith.constant 1.5 : f32
    %sum = arith.addf %x, %one_and_a_half : f32
    memref.atomic_yield %sum : f32
  }
  %new = memref.load %floats[%c1] : memref<2xf32>
  %product = arith.mulf %old, %new : f32
  %1 = arith.fptosi %product : f32 to i32
  %2 = arith.index_cast %1 : i32 to index
  call @number(%2) : (index) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.get_global @digits : memref<2x4xi32>
  %any = memref.cast %m : memref<2x4xi32> to !any
  call @views(%any, %c1, %c2) : (!any, index, index) -> ()
  call @copies(%m, %c2) : (memref<2x4xi32>, index) -> ()
  call @rounds(%m, %c0, %c1, %c2) : (memref<2x4xi32>, index, index, index) -> ()
  call @updates(%c0, %c1, %c2) : (index, index, index) -> ()
  return
}
