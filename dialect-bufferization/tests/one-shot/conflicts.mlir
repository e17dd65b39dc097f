// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=0"

!t = tensor<8xf32>
!h = tensor<4xf32>

func.func @dead_tensor_is_updated_in_place(%t: !t, %x: f32, %i: index) -> !t {
  %old = tensor.extract %t[%i] : !t
  %u = tensor.insert %old into %t[%i] : !t
  return %u : !t
}

func.func @later_read_needs_copy(%t: !t, %x: f32, %i: index) -> (!t, f32) {
  %u = tensor.insert %x into %t[%i] : !t
  %old = tensor.extract %t[%i] : !t
  return %u, %old : !t, f32
}

func.func @later_read_through_view_needs_copy(%t: !t, %x: f32, %i: index) -> (!t, f32) {
  %view = tensor.extract_slice %t[%i] [4] [1] : !t to !h
  %u = tensor.insert %x into %t[%i] : !t
  %old = tensor.extract %view[%i] : !h
  return %u, %old : !t, f32
}

func.func @size_is_no_read(%t: tensor<?xf32>, %x: f32, %i: index) -> (tensor<?xf32>, index) {
  %u = tensor.insert %x into %t[%i] : tensor<?xf32>
  %n = tensor.dim %t, %i : tensor<?xf32>
  return %u, %n : tensor<?xf32>, index
}

func.func @constant_is_copied(%x: f32, %i: index) -> !h {
  %k = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : !h
  %u = tensor.insert %x into %k[%i] : !h
  return %u : !h
}

func.func @two_constants_are_two_places() -> !h {
  %a = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : !h
  %b = arith.constant dense<[5.0, 6.0, 7.0, 8.0]> : !h
  %part = tensor.extract_slice %a[0] [2] [1] : !h to tensor<2xf32>
  %r = tensor.insert_slice %part into %b[0] [2] [1] : tensor<2xf32> into !h
  return %r : !h
}

func.func @unwritable_argument_is_copied(%t: !t {bufferization.writable = false}, %x: f32, %i: index) -> !t {
  %u = tensor.insert %x into %t[%i] : !t
  return %u : !t
}

func.func @own_read_needs_new_buffer(%t: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.transpose ins(%t : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) permutation = [1, 0]
  return %r : tensor<2x2xf32>
}

func.func @elementwise_read_is_in_place(%t: !t) -> !t {
  %r = linalg.add ins(%t, %t : !t, !t) outs(%t : !t) -> !t
  return %r : !t
}

func.func @shifted_elementwise_read_needs_new_buffer(%t: !t) -> !t {
  %from = tensor.extract_slice %t[0] [4] [1] : !t to !h
  %to = tensor.extract_slice %t[1] [4] [1] : !t to !h
  %e = linalg.exp ins(%from : !h) outs(%to : !h) -> !h
  %r = tensor.insert_slice %e into %t[1] [4] [1] : !h into !t
  return %r : !t
}

func.func @two_outputs_need_two_buffers(%t: !t, %x: f32) -> (!t, !t) {
  %e = tensor.empty() : !t
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%e, %e : !t, !t) {
  ^bb0(%a: f32, %b: f32):
    %y = arith.negf %x : f32
    linalg.yield %x, %y : f32, f32
  } -> (!t, !t)
  return %r#0, %r#1 : !t, !t
}

func.func @read_in_body_needs_new_buffer(%t: !t, %i: index) -> !t {
  %r = linalg.map outs(%t : !t) (%unused: f32) {
    %first = tensor.extract %t[%i] : !t
    %twice = arith.addf %first, %first : f32
    linalg.yield %twice : f32
  }
  return %r : !t
}

func.func @choice_may_be_either(%c: i1, %a: !t, %b: !t, %x: f32, %i: index) -> (!t, f32) {
  %either = arith.select %c, %a, %b : !t
  %u = tensor.insert %x into %b[%i] : !t
  %old = tensor.extract %either[%i] : !t
  return %u, %old : !t, f32
}

func.func @exclusive_branches_are_in_place(%c: i1, %t: !t, %x: f32, %i: index, %j: index) -> !t {
  %r = scf.if %c -> !t {
    %u = tensor.insert %x into %t[%i] : !t
    scf.yield %u : !t
  } else {
    %u = tensor.insert %x into %t[%j] : !t
    scf.yield %u : !t
  }
  return %r : !t
}

func.func @exclusive_blocks_are_in_place(%c: i1, %t: !t, %x: f32, %i: index) -> !t {
  cf.cond_br %c, ^write, ^keep
^write:
  %u = tensor.insert %x into %t[%i] : !t
  cf.br ^join(%u : !t)
^keep:
  cf.br ^join(%t : !t)
^join(%r: !t):
  return %r : !t
}

func.func @read_after_join_needs_copy(%c: i1, %t: !t, %x: f32, %i: index) -> (!t, f32) {
  cf.cond_br %c, ^write, ^join(%t : !t)
^write:
  %u = tensor.insert %x into %t[%i] : !t
  cf.br ^join(%u : !t)
^join(%r: !t):
  %old = tensor.extract %t[%i] : !t
  return %r, %old : !t, f32
}
