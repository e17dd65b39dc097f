// RUN: ir-opt %s --bufferize=donate-writable-arguments | FileCheck %s

!t = tensor<8xi32>
!h = tensor<4xi32>

// CHECK-LABEL: @a_loop_that_grows_its_tensor_does_not_start_in_the_slice
// CHECK: linalg.fill ins(%arg1 : i32) outs(%alloc
// CHECK: scf.for
func.func @a_loop_that_grows_its_tensor_does_not_start_in_the_slice(%t: !t, %x: i32, %n: index, %m: index) -> i32 {
  %start = tensor.splat %x[%n] : tensor<?xi32>
  %r = scf.for %i = %n to %m step %n iter_args(%a = %start) -> tensor<?xi32> {
    %b = tensor.concat dim(0) %a, %a : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    scf.yield %b : tensor<?xi32>
  }
  %o = tensor.insert_slice %r into %t[0] [%m] [1] : tensor<?xi32> into !t
  %v = tensor.extract %o[%n] : !t
  return %v : i32
}

// CHECK-LABEL: @each_arm_fills_the_slice
// CHECK-NOT: {{memref.alloc|memref.copy}}
// CHECK: return
func.func @each_arm_fills_the_slice(%t: !t, %c: i1, %x: i32, %y: i32, %i: index) -> i32 {
  %r = scf.if %c -> !h {
    %a = tensor.splat %x : !h
    scf.yield %a : !h
  } else {
    %b = tensor.splat %y : !h
    scf.yield %b : !h
  }
  %o = tensor.insert_slice %r into %t[%i] [4] [1] : !h into !t
  %v = tensor.extract %o[%i] : !t
  return %v : i32
}

// CHECK-LABEL: @a_sum_stays_in_its_buffer
// CHECK: scf.for
// CHECK-NOT: {{memref.alloc|memref.copy}}
// CHECK: return
func.func @a_sum_stays_in_its_buffer(%x: !t, %n: index) -> !t {
  %zero = arith.constant dense<0> : !t
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %zero) -> !t {
    %scaled = arith.muli %sum, %x : !t
    %next = arith.addi %scaled, %x : !t
    scf.yield %next : !t
  }
  return %r : !t
}

// CHECK-LABEL: @a_tensor_from_outside_is_copied_into_the_carried_buffer
// CHECK: scf.for {{.*}} iter_args(%[[CARRIED:[a-z0-9_]+]] =
// CHECK-NOT: memref.alloc
// CHECK: memref.copy %arg1, %[[CARRIED]]
// CHECK-NEXT: scf.yield %[[CARRIED]]
func.func @a_tensor_from_outside_is_copied_into_the_carried_buffer(%t: !t, %fresh: !t, %x: i32, %n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> !t {
    %b = tensor.insert %x into %a[%i] : !t
    %v = tensor.extract %b[%n] : !t
    vector.print %v : i32
    scf.yield %fresh : !t
  }
  return
}

// CHECK-LABEL: @a_stencil_swaps_two_buffers
// CHECK: scf.for
// CHECK-NOT: {{memref.alloc|memref.dealloc}}
// CHECK: scf.yield
func.func @a_stencil_swaps_two_buffers(%t: tensor<8x8xi32>, %n: index) -> i32 {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<8x8xi32> {
    %e = tensor.empty() : tensor<8x8xi32>
    %b = linalg.transpose ins(%a : tensor<8x8xi32>) outs(%e : tensor<8x8xi32>) permutation = [1, 0]
    scf.yield %b : tensor<8x8xi32>
  }
  %v = tensor.extract %r[%n, %n] : tensor<8x8xi32>
  return %v : i32
}

// CHECK-LABEL: @insertions_read_before_they_write
// CHECK: scf.forall
// CHECK: memref.copy %subview, %[[SAVED:[a-z0-9_]+]]
// CHECK: memref.copy %arg2,
// CHECK: memref.copy %[[SAVED]],
func.func @insertions_read_before_they_write(%a: !t, %b: !t, %h: !h, %n: index) -> i32 {
  %r:2 = scf.forall (%i) = (0) to (8) step (4) shared_outs(%p = %a, %q = %b) -> (!t, !t) {
    %s = tensor.extract_slice %p[%i] [4] [1] : !t to !h
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %h into %p[%i] [4] [1] : !h into !t
      tensor.parallel_insert_slice %s into %q[%i] [4] [1] : !h into !t
    }
  }
  %v = tensor.extract %r#1[%n] : !t
  return %v : i32
}

// CHECK-LABEL: @donated(
// CHECK-SAME: bufferization.returns_argument = 0
// CHECK-NEXT: memref.store
// CHECK-NEXT: return %arg0
func.func @donated(%t: !t {bufferization.writable = true}, %x: i32, %i: index) -> !t {
  %r = tensor.insert %x into %t[%i] : !t
  return %r : !t
}

// CHECK-LABEL: @the_caller_frees_a_donated_buffer_once
// CHECK-COUNT-1: memref.dealloc
// CHECK-NEXT: return
func.func @the_caller_frees_a_donated_buffer_once(%x: i32, %i: index) -> i32 {
  %t = tensor.splat %x : !t
  %r = call @donated(%t, %x, %i) : (!t, i32, index) -> !t
  %v = tensor.extract %r[%i] : !t
  return %v : i32
}
