// RUN: --canonicalize

func.func @source_dies(%a: memref<4xf32>) -> memref<?xf32> {
  %r = bufferization.clone %a : memref<4xf32> to memref<?xf32>
  memref.dealloc %a : memref<4xf32>
  return %r : memref<?xf32>
}

func.func @only_read(%a: memref<f32>) -> f32 {
  %b = bufferization.clone %a : memref<f32> to memref<f32>
  %v = memref.load %b[] : memref<f32>
  memref.dealloc %b : memref<f32>
  return %v : f32
}

func.func @written(%a: memref<f32>, %x: f32) -> f32 {
  %b = bufferization.clone %a : memref<f32> to memref<f32>
  memref.store %x, %a[] : memref<f32>
  %v = memref.load %b[] : memref<f32>
  memref.dealloc %b : memref<f32>
  return %v : f32
}

!m = memref<f32>
func.func @entries(%a: !m, %b: !m, %kept: !m, %c: i1, %d: i1) -> (i1, i1, i1) {
  %no = arith.constant false
  %unused = memref.alloc() : !m
  %r:2 = bufferization.dealloc (%a, %b, %a, %unused : !m, !m, !m, !m) if (%c, %no, %d, %c) retain (%kept, %kept : !m, !m)
  %s = bufferization.dealloc (%b : !m) if (%no) retain (%kept : !m)
  return %r#0, %r#1, %s : i1, i1, i1
}

func.func @base(%c: i1, %x: f32) {
  %a = memref.alloc() : !m
  memref.store %x, %a[] : !m
  %base, %offset = memref.extract_strided_metadata %a : !m -> !m, index
  bufferization.dealloc (%base : !m) if (%c)
  return
}
