// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=0"

!t = tensor<8xf32>
!h = tensor<4xf32>

func.func @updated_slice_goes_back_for_free(%t: !t, %x: f32, %i: index) -> !t {
  %s = tensor.extract_slice %t[%i] [4] [1] : !t to !h
  %u = tensor.insert %x into %s[%i] : !h
  %r = tensor.insert_slice %u into %t[%i] [4] [1] : !h into !t
  return %r : !t
}

func.func @both_halves_are_updated_in_place(%t: !t, %x: f32, %i: index) -> !t {
  %low = tensor.extract_slice %t[0] [4] [1] : !t to !h
  %high = tensor.extract_slice %t[4] [4] [1] : !t to !h
  %a = tensor.insert %x into %low[%i] : !h
  %b = tensor.insert %x into %high[%i] : !h
  %u = tensor.insert_slice %a into %t[0] [4] [1] : !h into !t
  %r = tensor.insert_slice %b into %u[4] [4] [1] : !h into !t
  return %r : !t
}

func.func @neighbours_at_run_time_are_apart(%t: tensor<?xf32>, %i: index) -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %j = arith.addi %i, %c4 : index
  %s = tensor.extract_slice %t[%i] [4] [1] : tensor<?xf32> to !h
  %r = tensor.insert_slice %s into %t[%j] [4] [1] : !h into tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @even_and_odd_are_apart(%t: !t) -> !t {
  %even = tensor.extract_slice %t[0] [4] [2] : !t to !h
  %r = tensor.insert_slice %even into %t[1] [4] [2] : !h into !t
  return %r : !t
}

func.func @overlapping_move_goes_through_a_copy(%t: !t) -> !t {
  %s = tensor.extract_slice %t[0] [4] [1] : !t to !h
  %r = tensor.insert_slice %s into %t[2] [4] [1] : !h into !t
  return %r : !t
}

func.func @reshaped_and_back_is_the_same_place(%t: !t, %x: f32, %i: index) -> !t {
  %s = tensor.extract_slice %t[4] [4] [1] : !t to !h
  %grid = tensor.expand_shape %s [[0, 1]] output_shape [2, 2] : !h into tensor<2x2xf32>
  %u = tensor.insert %x into %grid[%i, %i] : tensor<2x2xf32>
  %flat = tensor.collapse_shape %u [[0, 1]] : tensor<2x2xf32> into !h
  %r = tensor.insert_slice %flat into %t[4] [4] [1] : !h into !t
  return %r : !t
}

func.func @slice_with_gaps_is_copied_to_collapse(%t: tensor<4x4xf32>, %i: index) -> f32 {
  %s = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  %flat = tensor.collapse_shape %s [[0, 1]] : tensor<2x2xf32> into !h
  %x = tensor.extract %flat[%i] : !h
  return %x : f32
}
