// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=0"

!t = tensor<8xf32>
!h = tensor<4xf32>

func.func @carried_tensor_is_updated_in_place(%t: !t, %x: f32, %n: index) -> !t {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> !t {
    %u = tensor.insert %x into %a[%i] : !t
    scf.yield %u : !t
  }
  return %r : !t
}

func.func @outer_tensor_is_read_again_next_time(%t: !t, %x: f32, %n: index) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 {
    %u = tensor.insert %sum into %t[%i] : !t
    %y = tensor.extract %u[%n] : !t
    scf.yield %y : f32
  }
  return %r : f32
}

func.func @initial_tensor_read_in_the_body_is_copied_once(%t: !t, %n: index) -> !t {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> !t {
    %x = tensor.extract %t[%n] : !t
    %u = tensor.insert %x into %a[%i] : !t
    scf.yield %u : !t
  }
  return %r : !t
}

func.func @written_tensors_swap_buffers(%s: !t, %t: !t, %x: f32, %n: index) -> (!t, !t) {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %s, %b = %t) -> (!t, !t) {
    %y = tensor.extract %a[%i] : !t
    %u = tensor.insert %y into %b[%i] : !t
    scf.yield %u, %a : !t, !t
  }
  %last = tensor.insert %x into %r#0[%n] : !t
  return %last, %r#1 : !t, !t
}

func.func @one_tensor_yielded_twice_is_copied(%s: !t, %t: !t, %x: f32, %n: index) -> (!t, !t) {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %s, %b = %t) -> (!t, !t) {
    %u = tensor.insert %x into %a[%i] : !t
    %y = tensor.extract %b[%i] : !t
    %v = tensor.insert %y into %u[%n] : !t
    scf.yield %v, %v : !t, !t
  }
  return %r#0, %r#1 : !t, !t
}

func.func @carried_result_does_not_share_an_outer_buffer(%t: tensor<2x2xf32>, %n: index) -> tensor<2x2xf32> {
  %e = tensor.empty() : tensor<2x2xf32>
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<2x2xf32> {
    %u = linalg.transpose ins(%a : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) permutation = [1, 0]
    scf.yield %u : tensor<2x2xf32>
  }
  return %r : tensor<2x2xf32>
}

func.func @carried_slice_widens_the_layout(%h: !h, %t: !t, %n: index) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %h) -> !h {
    %s = tensor.extract_slice %t[%i] [4] [1] : !t to !h
    scf.yield %s : !h
  }
  %x = tensor.extract %r[%n] : !h
  return %x : f32
}

func.func @loop_of_branches(%t: !t, %x: f32, %i: index, %c: i1) -> !t {
  cf.br ^head(%t : !t)
^head(%a: !t):
  cf.cond_br %c, ^body, ^exit
^exit:
  return %a : !t
^body:
  %u = tensor.insert %x into %a[%i] : !t
  cf.br ^head(%u : !t)
^never:
  cf.br ^head(%t : !t)
}

func.func @while_loop(%t: !t, %x: f32, %i: index) -> !t {
  %r = scf.while (%a = %t) : (!t) -> !t {
    %y = tensor.extract %a[%i] : !t
    %more = arith.cmpf olt, %y, %x : f32
    scf.condition(%more) %a : !t
  } do {
  ^bb0(%b: !t):
    %u = tensor.insert %x into %b[%i] : !t
    scf.yield %u : !t
  }
  return %r : !t
}
