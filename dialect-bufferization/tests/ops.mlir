// RUN: --split-input-file
// RUN: --split-input-file --mlir-print-op-generic

func.func private @external(tensor<4xf32> {bufferization.access = "read"})

func.func @all(%t: tensor<?xf32> {bufferization.writable = false}, %m: memref<?xf32>, %n: index, %c: i1) -> i1 {
  %0 = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1 : i64} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %2 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %3 = bufferization.to_buffer %1 read_only : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %4 = bufferization.materialize_in_destination %2 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %4 in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  %5 = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %6 = bufferization.dealloc (%5 : memref<?xf32>) if (%c) retain (%m : memref<?xf32>)
  bufferization.dealloc
  return %6 : i1
}

// -----

func.func @as_mlir_19_writes(%t: tensor<4xf32>, %m: memref<*xf32>) -> (memref<4xf32>, tensor<*xf32>) {
  %0 = bufferization.to_memref %t : memref<4xf32>
  %1 = bufferization.to_tensor %m restrict : memref<*xf32>
  return %0, %1 : memref<4xf32>, tensor<*xf32>
}
