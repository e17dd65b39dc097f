// RUN: --buffer-deallocation-pipeline
// RUN: --buffer-deallocation-pipeline --buffer-deallocation-pipeline
!b = memref<4xf32>
func.func private @use(!b)

func.func @after_the_last_use_of_any_view(%x: f32, %i: index) {
  %a = memref.alloc() : !b
  %unused = memref.alloc() : !b
  %view = memref.subview %a[1] [2] [1] : !b to memref<2xf32, strided<[1], offset: 1>>
  %b = memref.alloc() : !b
  memref.store %x, %view[%i] : memref<2xf32, strided<[1], offset: 1>>
  call @use(%b) : (!b) -> ()
  return
}

func.func @a_loop_in_place_needs_no_flag(%n: index) -> !b {
  %a = memref.alloc() : !b
  %r = scf.for %i = %n to %n step %n iter_args(%it = %a) -> !b {
    func.call @use(%it) : (!b) -> ()
    scf.yield %it : !b
  }
  return %r : !b
}

func.func @a_loop_that_swaps_needs_no_flag(%n: index) -> !b {
  %a = memref.alloc() : !b
  %b = memref.alloc() : !b
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (!b, !b) {
    memref.copy %x, %y : !b to !b
    scf.yield %y, %x : !b, !b
  }
  return %r#0 : !b
}

func.func @a_buffer_that_dies_in_a_condition_moves_into_it(%c: i1) -> !b {
  %a = memref.alloc() : !b
  %r = scf.if %c -> !b {
    scf.yield %a : !b
  } else {
    %b = memref.alloc() : !b
    scf.yield %b : !b
  }
  return %r : !b
}

func.func @borrowed_at_first_and_owned_later(%a: !b, %n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%it = %a) -> !b {
    %b = memref.alloc() : !b
    memref.copy %it, %b : !b to !b
    scf.yield %b : !b
  }
  call @use(%r) : (!b) -> ()
  return
}

func.func @a_select_is_settled_at_run_time(%c: i1) -> !b {
  %a = memref.alloc() : !b
  %b = memref.alloc() : !b
  %r = arith.select %c, %a, %b : !b
  return %r : !b
}
