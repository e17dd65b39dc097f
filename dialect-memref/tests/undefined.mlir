// RUN: not ir-opt %s --split-input-file --interpret=max-steps=10000 2>&1 | FileCheck %s

func.func @main() {
  %c3 = arith.constant 3 : index
  %minus1 = arith.constant -1 : index
  %m = memref.alloc(%c3) : memref<?xi8>
  // CHECK: `memref.load` reads out of bounds: index [-1]
  %x = memref.load %m[%minus1] : memref<?xi8>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi8>
  %n = memref.realloc %m : memref<?xi8> to memref<8xi8>
  // CHECK: `memref.load` reads memory that was freed
  %x = memref.load %m[%c0] : memref<?xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi8>
  memref.dealloc %m : memref<?xi8>
  // CHECK: `memref.dealloc` frees memory a second time
  memref.dealloc %m : memref<?xi8>
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<i8>
  // CHECK: `memref.dealloc` frees memory on the stack
  memref.dealloc %m : memref<i8>
  return
}

// -----

func.func @main() {
  %m = memref.alloca_scope -> (memref<i8>) {
    %inner = memref.alloca() : memref<i8>
    memref.alloca_scope.return %inner : memref<i8>
  }
  // CHECK: `memref.load` reads memory that was freed
  %x = memref.load %m[] : memref<i8>
  return
}

// -----

memref.global constant @g : memref<i8> = dense<1>

func.func @main() {
  %m = memref.get_global @g : memref<i8>
  %x = arith.constant 0 : i8
  // CHECK: `memref.store` writes a constant
  memref.store %x, %m[] : memref<i8>
  return
}

// -----

memref.global @g : memref<i8>

func.func @main() {
  // CHECK: `memref.get_global` cannot be interpreted: @g is defined elsewhere
  %m = memref.get_global @g : memref<i8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi8>
  // CHECK: `memref.subview` is out of bounds
  %x = memref.subview %m[2] [2] [1] : memref<?xi8> to memref<2xi8, strided<[1], offset: 2>>
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi8>
  %part = memref.subview %m[%c1] [2] [1] : memref<?xi8> to memref<2xi8, strided<[1], offset: ?>>
  // CHECK: `memref.cast` gives a buffer with the strides [1] and the offset 1
  %x = memref.cast %part : memref<2xi8, strided<[1], offset: ?>> to memref<2xi8>
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2x3xi8>
  %part = memref.subview %m[0, 0] [2, %c2] [1, 1] : memref<2x3xi8> to memref<2x?xi8, strided<[3, 1]>>
  // CHECK: `memref.collapse_shape` merges dimensions with gaps
  %x = memref.collapse_shape %part [[0, 1]] : memref<2x?xi8, strided<[3, 1]>> into memref<?xi8, strided<[?]>>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi8>
  %wide = memref.view %m[%c0][] : memref<?xi8> to memref<i32>
  // CHECK: `memref.load` reads out of bounds: byte 0 of 3
  %x = memref.load %wide[] : memref<i32>
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<5xi8>
  %even = memref.subview %m[0] [2] [2] : memref<5xi8> to memref<2xi8, strided<[2]>>
  %odd = memref.subview %m[1] [2] [2] : memref<5xi8> to memref<2xi8, strided<[2], offset: 1>>
  %late = memref.subview %m[2] [2] [2] : memref<5xi8> to memref<2xi8, strided<[2], offset: 2>>
  memref.copy %even, %even : memref<2xi8, strided<[2]>> to memref<2xi8, strided<[2]>>
  memref.copy %even, %odd : memref<2xi8, strided<[2]>> to memref<2xi8, strided<[2], offset: 1>>
  // CHECK: `memref.copy` copies between buffers that overlap
  // CHECK-NEXT: %even, %late
  memref.copy %even, %late : memref<2xi8, strided<[2]>> to memref<2xi8, strided<[2], offset: 2>>
  return
}
