// RUN: ir-opt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s

!t = tensor<4xf32>

// CHECK-LABEL: @the_last_use_frees
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.dealloc %alloc
// CHECK-NEXT: return
func.func @the_last_use_frees(%x: f32, %i: index) -> f32 {
  %a = bufferization.alloc_tensor() : !t
  %f = linalg.fill ins(%x : f32) outs(%a : !t) -> !t
  %v = tensor.extract %f[%i] : !t
  bufferization.dealloc_tensor %a : !t
  return %v : f32
}

// CHECK-LABEL: @one_buffer_is_freed_once
// CHECK-NOT: memref.dealloc
// CHECK: memref.load
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: return
func.func @one_buffer_is_freed_once(%x: f32, %i: index) -> f32 {
  %a = bufferization.alloc_tensor() : !t
  %f = linalg.fill ins(%x : f32) outs(%a : !t) -> !t
  bufferization.dealloc_tensor %a : !t
  %v = tensor.extract %f[%i] : !t
  bufferization.dealloc_tensor %f : !t
  return %v : f32
}

// CHECK-LABEL: @what_is_not_the_functions_own_stays
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @what_is_not_the_functions_own_stays(%t: !t, %c: i1, %n: index) {
  %k = arith.constant dense<1.0> : !t
  %a = bufferization.alloc_tensor() : !t
  %s = arith.select %c, %a, %t : !t
  %b = bufferization.alloc_tensor() : !t
  bufferization.dealloc_tensor %k : !t
  bufferization.dealloc_tensor %s : !t
  scf.for %i = %n to %n step %n {
    bufferization.dealloc_tensor %b : !t
  }
  return
}

// CHECK-LABEL: @a_loop_frees_what_it_replaces
// CHECK: %[[LAST:[a-z0-9_]+]] = scf.for {{.*}} iter_args(%[[OLD:[a-z0-9_]+]] =
// CHECK: memref.dealloc %[[OLD]]
// CHECK: memref.dealloc %[[LAST]]
func.func @a_loop_frees_what_it_replaces(%n: index) {
  %a = bufferization.alloc_tensor() : !t
  %r = scf.for %i = %n to %n step %n iter_args(%old = %a) -> !t {
    %new = bufferization.alloc_tensor() copy(%old) : !t
    bufferization.dealloc_tensor %old : !t
    scf.yield %new : !t
  }
  bufferization.dealloc_tensor %r : !t
  return
}

// CHECK-LABEL: @a_loop_never_frees_the_callers_buffer
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @a_loop_never_frees_the_callers_buffer(%t: !t, %n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%old = %t) -> !t {
    %new = bufferization.alloc_tensor() copy(%old) : !t
    bufferization.dealloc_tensor %old : !t
    scf.yield %new : !t
  }
  return
}
