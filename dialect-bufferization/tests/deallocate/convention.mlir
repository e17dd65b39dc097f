// RUN: --buffer-deallocation-pipeline --allow-unregistered-dialect --split-input-file --verify-diagnostics
!b = memref<4xf32>
func.func private @two() -> (!b, !b)

func.func @what_is_not_owned_is_returned_as_a_copy(%a: !b) -> (!b, !b, !b, memref<2xf32, strided<[1], offset: 2>>) {
  %b = memref.alloc() : !b
  %end = memref.subview %a[2] [2] [1] : !b to memref<2xf32, strided<[1], offset: 2>>
  return %a, %b, %b, %end : !b, !b, !b, memref<2xf32, strided<[1], offset: 2>>
}

func.func @an_external_function_may_return_one_buffer_twice() {
  %r:2 = call @two() : () -> (!b, !b)
  return
}

func.func private @frees(%a: !b) {
  memref.dealloc %a : !b
  return
}

func.func @what_the_program_frees_is_left_alone(%c: i1) {
  %a = memref.alloc() : !b
  %b = memref.alloc() : !b
  %ours = memref.alloc() : !b
  %r = arith.select %c, %a, %ours : !b
  "user.read"(%r) : (!b) -> ()
  memref.dealloc %a : !b
  call @frees(%b) : (!b) -> ()
  return
}

func.func @what_an_unknown_op_makes_of_a_buffer_keeps_it(%cell: memref<!b>) {
  %a = memref.alloc() : !b
  %token = "user.start"(%a) : (!b) -> !user.token
  "user.wait"(%token) : (!user.token) -> ()
  // expected-warning@+1 {{never freed, because it is stored in memory}}
  %stored = memref.alloc() : !b
  // expected-note@+1 {{that happens here}}
  memref.store %stored, %cell[] : memref<!b>
  return
}

func.func @realloc(%n: index) -> memref<?xf32> {
  %a = memref.alloc() : !b
  %r = memref.realloc %a(%n) : !b to memref<?xf32>
  return %r : memref<?xf32>
}
// -----
func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{does not say which operands its successor gets}}
  "user.jump"(%a)[^next] : (memref<4xf32>) -> ()
^next(%b: memref<4xf32>):
  return
}
