// RUN: --convert-bufferization-to-memref

func.func @clone(%a: memref<?xf32>) -> memref<?xf32> {
  %r = bufferization.clone %a : memref<?xf32> to memref<?xf32>
  return %r : memref<?xf32>
}

func.func @one(%a: memref<2xf32>, %c: i1) {
  bufferization.dealloc (%a : memref<2xf32>) if (%c)
  return
}

func.func @several(%a: memref<2xf32>, %b: memref<2xf32>, %kept: memref<2xf32>, %c: i1, %d: i1) -> i1 {
  %r = bufferization.dealloc (%a, %b : memref<2xf32>, memref<2xf32>) if (%c, %d) retain (%kept : memref<2xf32>)
  return %r : i1
}

!m = memref<f32>
func.func @many(%a: !m, %b: !m, %c: i1) -> i1 {
  %r:8 = bufferization.dealloc (%a : !m) if (%c) retain (%b, %b, %b, %b, %b, %b, %b, %b : !m, !m, !m, !m, !m, !m, !m, !m)
  return %r#7 : i1
}
