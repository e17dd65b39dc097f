// RUN: --one-shot-bufferize="bufferize-function-boundaries buffer-alignment=0"

!t = tensor<8xf32>
!h = tensor<4xf32>

func.func private @writes(%t: !h, %x: f32, %i: index) -> !h {
  %u = tensor.insert %x into %t[%i] : !h
  return %u : !h
}

func.func private @same(%t: !h) -> !h {
  return %t : !h
}

func.func private @twice(%x: f32) -> (!h, !h) {
  %t = tensor.from_elements %x, %x, %x, %x : !h
  return %t, %t : !h, !h
}

func.func private @table() -> !h {
  %k = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : !h
  return %k : !h
}

func.func private @external(!h, !h {bufferization.access = "read"})
func.func private @print(tensor<*xf32>)

func.func @argument_read_later_is_copied(%t: !h, %x: f32, %i: index) -> (!h, !h) {
  %u = call @writes(%t, %x, %i) : (!h, f32, index) -> !h
  %v = call @writes(%t, %x, %i) : (!h, f32, index) -> !h
  return %u, %v : !h, !h
}

func.func @result_is_the_argument(%t: !h, %x: f32, %i: index) -> (!h, !h) {
  %same = call @same(%t) : (!h) -> !h
  %u = tensor.insert %x into %same[%i] : !h
  return %u, %t : !h, !h
}

func.func @results_share_a_buffer(%x: f32, %i: index) -> (!h, !h) {
  %r:2 = call @twice(%x) : (f32) -> (!h, !h)
  %u = tensor.insert %x into %r#0[%i] : !h
  return %u, %r#1 : !h, !h
}

func.func @result_is_a_constant(%x: f32, %i: index) -> !h {
  %k = call @table() : () -> !h
  %u = tensor.insert %x into %k[%i] : !h
  return %u : !h
}

func.func @external_function_writes_unless_it_says(%t: !h) {
  call @external(%t, %t) : (!h, !h) -> ()
  return
}

func.func @copies_without_a_rank(%u: tensor<*xf32>) {
  %k = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : !h
  %known = tensor.cast %k : !h to tensor<*xf32>
  call @print(%known) : (tensor<*xf32>) -> ()
  call @print(%u) : (tensor<*xf32>) -> ()
  call @print(%u) : (tensor<*xf32>) -> ()
  return
}

func.func private @ping(%t: !h, %x: f32, %i: index, %c: i1) -> !h {
  cf.cond_br %c, ^done, ^more
^done:
  return %t : !h
^more:
  %r = call @pong(%t, %x, %i, %c) : (!h, f32, index, i1) -> !h
  return %r : !h
}

func.func private @pong(%t: !h, %x: f32, %i: index, %c: i1) -> !h {
  %u = tensor.insert %x into %t[%i] : !h
  %r = call @ping(%u, %x, %i, %c) : (!h, f32, index, i1) -> !h
  return %r : !h
}

func.func @write_deep_in_recursion_is_seen(%t: !h, %x: f32, %i: index, %c: i1) -> (!h, !h) {
  %r = call @ping(%t, %x, %i, %c) : (!h, f32, index, i1) -> !h
  return %r, %t : !h, !h
}

func.func @returns_have_one_type(%t: !t {bufferization.buffer_layout = affine_map<(i) -> (i)>}, %c: i1) -> !h {
  cf.cond_br %c, ^low, ^high
^low:
  %low = tensor.extract_slice %t[0] [4] [1] : !t to !h
  return %low : !h
^high:
  %high = tensor.extract_slice %t[4] [4] [1] : !t to !h
  return %high : !h
}
