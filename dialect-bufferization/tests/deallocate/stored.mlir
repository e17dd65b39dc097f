// RUN: --buffer-deallocation-pipeline
func.func @whichever_op_stores_a_buffer_it_stays(%cell: memref<memref<4xf32>>) {
  %a = memref.alloc() : memref<4xf32>
  affine.store %a, %cell[] : memref<memref<4xf32>>
  return
}
