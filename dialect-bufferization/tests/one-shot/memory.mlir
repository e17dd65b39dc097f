// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=0"

!t = tensor<8xf32>
!h = tensor<4xf32>

func.func @writable_buffer_is_updated_in_place(%m: memref<8xf32>, %x: f32, %i: index) {
  %t = bufferization.to_tensor %m restrict writable : memref<8xf32> to !t
  %u = tensor.insert %x into %t[%i] : !t
  bufferization.materialize_in_destination %u in writable %m : (!t, memref<8xf32>) -> ()
  return
}

func.func @buffer_without_restrict_is_only_read(%m: memref<8xf32>, %x: f32, %i: index) -> !t {
  %t = bufferization.to_tensor %m writable : memref<8xf32> to !t
  %u = tensor.insert %x into %t[%i] : !t
  return %u : !t
}

func.func @store_to_a_possible_alias_comes_after_a_copy(%m: memref<8xf32>, %other: memref<8xf32>, %x: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m : memref<8xf32> to !t
  memref.store %x, %other[%i] : memref<8xf32>
  %old = tensor.extract %t[%i] : !t
  return %old : f32
}

func.func @old_destination_is_saved(%s: !t, %t: !t, %i: index) -> (!t, f32) {
  %r = bufferization.materialize_in_destination %s in %t : (!t, !t) -> !t
  %old = tensor.extract %t[%i] : !t
  return %r, %old : !t, f32
}

func.func @buffer_that_was_handed_out_is_not_written(%t: !t, %x: f32, %i: index) -> (!t, f32) {
  %m = bufferization.to_buffer %t read_only : !t to memref<8xf32>
  %u = tensor.insert %x into %t[%i] : !t
  %old = memref.load %m[%i] : memref<8xf32>
  return %u, %old : !t, f32
}

func.func @freed_buffer_is_not_reused(%x: f32) -> !t {
  %a = bufferization.alloc_tensor() {memory_space = 0 : i64} : !t
  %f = linalg.fill ins(%x : f32) outs(%a : !t) -> !t
  %e = math.exp %f : !t
  bufferization.dealloc_tensor %f : !t
  return %e : !t
}

func.func @copy_stays_in_its_memory_space(%x: f32, %i: index) -> f32 {
  %a = bufferization.alloc_tensor() {memory_space = 3 : i64} : !t
  %t = tensor.insert %x into %a[%i] : !t
  %u = tensor.insert %x into %t[%i] : !t
  %p = tensor.extract %t[%i] : !t
  %q = tensor.extract %u[%i] : !t
  %sum = arith.addf %p, %q : f32
  return %sum : f32
}

func.func @two_memory_spaces(%t: tensor<2xi32>, %c: i1) -> tensor<2xi32> {
  %far = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<2xi32>
  %r = arith.select %c, %t, %far : tensor<2xi32>
  return %r : tensor<2xi32>
}

func.func private @contents(%m: memref<8xf32>) -> !t {
  %t = bufferization.to_tensor %m restrict : memref<8xf32> to !t
  return %t : !t
}

func.func @returned_contents_outlive_a_store(%m: memref<8xf32>, %x: f32, %i: index) -> f32 {
  %t = call @contents(%m) : (memref<8xf32>) -> !t
  memref.store %x, %m[%i] : memref<8xf32>
  %old = tensor.extract %t[%i] : !t
  return %old : f32
}

func.func @carried_contents_outlive_a_store(%m: memref<8xf32>, %x: f32, %n: index) -> !t {
  %t = bufferization.to_tensor %m restrict : memref<8xf32> to !t
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> !t {
    memref.store %x, %m[%i] : memref<8xf32>
    scf.yield %a : !t
  }
  return %r : !t
}
