// RUN: --drop-equivalent-buffer-results

func.func private @outer(%x: memref<4xf32>) -> memref<?xf32> {
  %r:2 = call @inner(%x) : (memref<4xf32>) -> (memref<?xf32>, memref<4xf32>)
  return %r#0 : memref<?xf32>
}

func.func private @inner(%x: memref<4xf32>) -> (memref<?xf32> {t.gone}, memref<4xf32> {t.kept}) {
  %same = memref.cast %x : memref<4xf32> to memref<?xf32>
  %new = memref.alloc() : memref<4xf32>
  return %same, %new : memref<?xf32>, memref<4xf32>
}

func.func private @recursive(%c: i1, %x: memref<4xf32>) -> memref<4xf32> {
  %r = scf.if %c -> memref<4xf32> {
    %deeper = func.call @recursive(%c, %x) : (i1, memref<4xf32>) -> memref<4xf32>
    scf.yield %deeper : memref<4xf32>
  } else {
    scf.yield %x : memref<4xf32>
  }
  return %r : memref<4xf32>
}

func.func private @swaps(%c: i1, %x: memref<4xf32>, %y: memref<4xf32>) -> memref<4xf32> {
  cf.cond_br %c, ^again, ^end
^again:
  %r = call @swaps(%c, %y, %x) : (i1, memref<4xf32>, memref<4xf32>) -> memref<4xf32>
  return %r : memref<4xf32>
^end:
  return %x : memref<4xf32>
}

func.func private @as_value(%x: memref<4xf32>) -> memref<4xf32> {
  return %x : memref<4xf32>
}

func.func @public(%x: memref<4xf32>) -> (memref<?xf32>, memref<4xf32>) {
  %f = constant @as_value : (memref<4xf32>) -> memref<4xf32>
  %r = call @outer(%x) : (memref<4xf32>) -> memref<?xf32>
  return %r, %x : memref<?xf32>, memref<4xf32>
}
