// RUN: ir-opt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s
// A tensor keeps its value, by whichever name its memory is written.

!m = memref<4xi32>
!t = tensor<4xi32>
memref.global "private" @counter : !m = dense<0>
memref.global "private" constant @table : !m = dense<3>
func.func private @external()
func.func private @pick(!m) -> !m

// CHECK-LABEL: @through_a_select
// CHECK: memref.copy %alloc, %[[COPY:[a-z0-9_]+]]
// CHECK: memref.store
// CHECK: memref.load %[[COPY]]
func.func @through_a_select(%c: i1, %x: i32, %i: index) -> i32 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %t = bufferization.to_tensor %a : !m to !t
  %s = arith.select %c, %b, %a : !m
  memref.store %x, %s[%i] : !m
  %v = tensor.extract %t[%i] : !t
  return %v : i32
}

// CHECK-LABEL: @through_a_block_argument
// CHECK: memref.copy %alloc, %[[COPY:[a-z0-9_]+]]
// CHECK: memref.load %[[COPY]]
func.func @through_a_block_argument(%x: i32, %i: index) -> i32 {
  %a = memref.alloc() : !m
  %t = bufferization.to_tensor %a restrict : !m to !t
  cf.br ^next(%a : !m)
^next(%b: !m):
  memref.store %x, %b[%i] : !m
  %v = tensor.extract %t[%i] : !t
  return %v : i32
}

// CHECK-LABEL: @through_the_result_of_a_call
// CHECK: memref.copy %alloc, %[[COPY:[a-z0-9_]+]]
// CHECK: memref.load %[[COPY]]
func.func @through_the_result_of_a_call(%x: i32, %i: index) -> i32 {
  %a = memref.alloc() : !m
  %b = call @pick(%a) : (!m) -> !m
  %t = bufferization.to_tensor %a : !m to !t
  memref.store %x, %b[%i] : !m
  %v = tensor.extract %t[%i] : !t
  return %v : i32
}

// CHECK-LABEL: @through_a_buffer_of_buffers
// CHECK: memref.copy %alloc, %[[COPY:[a-z0-9_]+]]
// CHECK: memref.load %[[COPY]]
func.func @through_a_buffer_of_buffers(%cell: memref<!m>, %x: i32, %i: index) -> i32 {
  %a = memref.alloc() : !m
  memref.store %a, %cell[] : memref<!m>
  %t = bufferization.to_tensor %a restrict : !m to !t
  %b = memref.load %cell[] : memref<!m>
  memref.store %x, %b[%i] : !m
  %v = tensor.extract %t[%i] : !t
  return %v : i32
}

// CHECK-LABEL: @a_callee_may_write_a_global_but_no_constant
// CHECK: %[[COUNTER:[a-z0-9_]+]] = memref.get_global @counter
// CHECK: %[[TABLE:[a-z0-9_]+]] = memref.get_global @table
// CHECK: memref.copy %[[COUNTER]], %[[COPY:[a-z0-9_]+]]
// CHECK-NEXT: call @external
// CHECK-NEXT: memref.load %[[COPY]]
// CHECK-NEXT: memref.load %[[TABLE]]
func.func @a_callee_may_write_a_global_but_no_constant(%i: index) -> (i32, i32) {
  %g = memref.get_global @counter : !m
  %k = memref.get_global @table : !m
  %t = bufferization.to_tensor %g restrict : !m to !t
  %u = bufferization.to_tensor %k : !m to !t
  call @external() : () -> ()
  %v = tensor.extract %t[%i] : !t
  %w = tensor.extract %u[%i] : !t
  return %v, %w : i32, i32
}

func.func private @tensor_of_counter() -> !t {
  %g = memref.get_global @counter : !m
  %t = bufferization.to_tensor %g : !m to !t
  return %t : !t
}

// CHECK-LABEL: @a_result_may_be_in_a_global
// CHECK: %[[RESULT:[a-z0-9_]+]] = call
// CHECK: memref.copy %[[RESULT]], %[[COPY:[a-z0-9_]+]]
// CHECK: memref.load %[[COPY]]
func.func @a_result_may_be_in_a_global(%m: !m, %x: i32, %i: index) -> i32 {
  %t = call @tensor_of_counter() : () -> !t
  memref.store %x, %m[%i] : !m
  %v = tensor.extract %t[%i] : !t
  return %v : i32
}

// CHECK-LABEL: @memory_that_nothing_else_reaches_needs_no_copy
// CHECK-NOT: memref.copy
// CHECK: return
func.func @memory_that_nothing_else_reaches_needs_no_copy(%m: !m, %n: !m, %x: i32, %i: index) -> (i32, i32) {
  %a = memref.alloc() : !m
  %t = bufferization.to_tensor %a : !m to !t
  %u = bufferization.to_tensor %n restrict : !m to !t
  memref.store %x, %m[%i] : !m
  call @external() : () -> ()
  %v = tensor.extract %t[%i] : !t
  %w = tensor.extract %u[%i] : !t
  return %v, %w : i32, i32
}

// CHECK-LABEL: @only_the_result_may_change_what_is_materialized
// CHECK: linalg.fill {{.*}} outs(%arg0
// CHECK: memref.copy %arg0, %[[COPY:[a-z0-9_]+]]
// CHECK: memref.store %arg2, %[[COPY]]
func.func @only_the_result_may_change_what_is_materialized(%m: !m, %x: i32, %y: i32, %i: index) -> i32 {
  %d = bufferization.to_tensor %m restrict writable : !m to !t
  %k = tensor.insert %y into %d[%i] : !t
  %f = linalg.fill ins(%x : i32) outs(%k : !t) -> !t
  %g = tensor.insert %x into %f[%i] : !t
  %r = bufferization.materialize_in_destination %g in %d : (!t, !t) -> !t
  %h = tensor.insert %y into %g[%i] : !t
  %v = tensor.extract %h[%i] : !t
  return %v : i32
}

// CHECK-LABEL: @a_materialization_is_not_seen_early
// CHECK: linalg.fill {{.*}} outs(%alloc
// CHECK-NEXT: memref.load %arg0
// CHECK-NEXT: memref.copy %alloc, %arg0
func.func @a_materialization_is_not_seen_early(%m: !m, %x: i32, %i: index) -> i32 {
  %d = bufferization.to_tensor %m restrict writable : !m to !t
  %f = tensor.splat %x : !t
  %v = memref.load %m[%i] : !m
  %r = bufferization.materialize_in_destination %f in %d : (!t, !t) -> !t
  return %v : i32
}
