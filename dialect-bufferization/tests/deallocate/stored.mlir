// RUN: --buffer-deallocation-pipeline
func.func @whichever_op_stores_a_buffer_it_stays(%cell: memref<memref<4xf32>>) {
  %a = memref.alloc() : memref<4xf32>
  affine.store %a, %cell[] : memref<memref<4xf32>>
  return
}

func.func @address_stored_by_any_op(%slot: memref<index>) {
  %buffer = memref.alloc() : memref<4xf32>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<4xf32> -> index
  affine.store %address, %slot[] : memref<index>
  return
}
