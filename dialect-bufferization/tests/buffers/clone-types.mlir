// RUN: --split-input-file --convert-bufferization-to-memref

// The copy has the layout and the memory space of the result, whatever the source has.
func.func @other_layout(%a: memref<?xf32, strided<[?]>>) -> memref<4xf32> {
  %r = bufferization.clone %a : memref<?xf32, strided<[?]>> to memref<4xf32>
  return %r : memref<4xf32>
}

func.func @other_space(%a: memref<4xf32, 1>) -> memref<4xf32> {
  %r = bufferization.clone %a : memref<4xf32, 1> to memref<4xf32>
  return %r : memref<4xf32>
}

// -----

func.func @other_size(%a: memref<4xf32>) -> memref<2xf32> {
  %r = bufferization.clone %a : memref<4xf32> to memref<2xf32>
  return %r : memref<2xf32>
}

// -----

func.func @other_element(%a: memref<4xf32>) -> memref<4xi32> {
  %r = bufferization.clone %a : memref<4xf32> to memref<4xi32>
  return %r : memref<4xi32>
}

// -----

func.func @other_stride(%a: memref<4xf32>) -> memref<4xf32, strided<[2]>> {
  %r = bufferization.clone %a : memref<4xf32> to memref<4xf32, strided<[2]>>
  return %r : memref<4xf32, strided<[2]>>
}
