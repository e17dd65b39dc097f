// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=0"

!t = tensor<8xf32>
!h = tensor<4xf32>

func.func @computed_in_the_padded_tensor(%h: !h, %x: f32) -> !t {
  %e = math.exp %h : !h
  %r = tensor.pad %e low[1] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : !h to !t
  return %r : !t
}

func.func @padded_with_sizes_known_at_run_time(%h: tensor<?xf32>, %x: f32, %n: index) -> tensor<?xf32> {
  %e = math.exp %h : tensor<?xf32>
  %r = tensor.pad %e low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @computed_in_the_concatenation(%h: !h, %x: f32) -> !t {
  %a = tensor.splat %x : !h
  %b = math.sqrt %h : !h
  %r = tensor.concat dim(0) %a, %b : (!h, !h) -> !t
  return %r : !t
}

func.func @concatenation_with_sizes_known_at_run_time(%h: tensor<?xf32>, %g: tensor<?xf32>) -> tensor<?xf32> {
  %a = math.exp %h : tensor<?xf32>
  %b = math.sqrt %g : tensor<?xf32>
  %r = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @computed_in_the_buffer(%h: !h, %out: memref<4xf32>) {
  %e = math.exp %h : !h
  bufferization.materialize_in_destination %e in restrict writable %out : (!h, memref<4xf32>) -> ()
  return
}

func.func @load_in_between_sees_the_old_buffer(%h: !h, %out: memref<4xf32>, %i: index) -> f32 {
  %e = math.exp %h : !h
  %old = memref.load %out[%i] : memref<4xf32>
  bufferization.materialize_in_destination %e in restrict writable %out : (!h, memref<4xf32>) -> ()
  return %old : f32
}

func.func @dying_input_is_overwritten(%h: !h) -> !h {
  %a = math.exp %h : !h
  %b = arith.addf %a, %h : !h
  %c = arith.mulf %b, %b : !h
  return %c : !h
}

func.func @fill_is_repeated(%x: f32, %y: f32, %i: index) -> (!h, !h) {
  %zeros = tensor.splat %x : !h
  %a = tensor.insert %y into %zeros[%i] : !h
  %b = tensor.insert %x into %zeros[%i] : !h
  return %a, %b : !h, !h
}

func.func @splat_constant_is_filled(%y: f32, %i: index) -> !h {
  %zeros = arith.constant dense<0.0> : !h
  %a = tensor.insert %y into %zeros[%i] : !h
  return %a : !h
}

func.func @fill_of_a_loaded_scalar_is_repeated(%t: !t, %y: f32, %i: index) -> (!h, !t) {
  %x = tensor.extract %t[%i] : !t
  %all = tensor.splat %x : !t
  %part = tensor.extract_slice %all[0] [4] [1] : !t to !h
  %u = tensor.insert %y into %part[%i] : !h
  return %u, %all : !h, !t
}
