// RUN: ir-opt %s --expand-realloc --optimize-allocation-liveness --buffer-deallocation-simplification --bufferization-lower-deallocations | FileCheck %s
// RUN: not ir-opt %s --pass-pipeline='builtin.module(func.func(ownership-based-buffer-deallocation))' 2>&1 | FileCheck %s --check-prefix=NESTED

// CHECK-LABEL: @grows
// CHECK: memref.alloc() : memref<8xf32>
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %arg0
// NESTED: error: `memref.realloc` frees an argument of its function
func.func @grows(%m: memref<4xf32>) -> memref<8xf32> {
  %r = memref.realloc %m : memref<4xf32> to memref<8xf32>
  return %r : memref<8xf32>
}

// CHECK-LABEL: @frees_late
// CHECK: memref.load %cast
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: vector.print
func.func @frees_late(%i: index) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.cast %a : memref<4xf32> to memref<?xf32>
  %x = memref.load %b[%i] : memref<?xf32>
  vector.print %x : f32
  memref.dealloc %a : memref<4xf32>
  return
}

// CHECK-LABEL: @conditional
// CHECK-NOT: bufferization.dealloc
// CHECK: scf.if
// CHECK-NEXT: memref.dealloc %arg0
// CHECK-NOT: memref.dealloc
func.func @conditional(%m: memref<4xf32>, %c: i1) {
  bufferization.dealloc (%m, %m : memref<4xf32>, memref<4xf32>) if (%c, %c)
  return
}
