// RUN: --promote-buffers-to-stack=max-alloc-size-in-bytes=64

func.func private @use(memref<4xf32>)

func.func @sizes(%n: index, %u: memref<*xf32>) -> memref<4xf32> {
  %small = memref.alloc() {alignment = 32} : memref<16xf32>
  %large = memref.alloc() : memref<17xf32>
  %dynamic = memref.alloc(%n) : memref<?xf32>
  %rank = memref.rank %u : memref<*xf32>
  %shape = memref.alloc(%rank) : memref<?xindex>
  %returned = memref.alloc() : memref<4xf32>
  memref.dealloc %small : memref<16xf32>
  return %returned : memref<4xf32>
}

// Only the first is private to an iteration of a loop that runs in order.
func.func @loops(%lo: index, %n: index, %step: index, %c: i1, %x: memref<4xf32>) {
  %r = scf.for %i = %lo to %n step %step iter_args(%last = %x) -> memref<4xf32> {
    scf.if %c {
      %a = memref.alloc() : memref<4xf32>
      func.call @use(%a) : (memref<4xf32>) -> ()
      memref.dealloc %a : memref<4xf32>
    }
    %carried = memref.alloc() : memref<4xf32>
    scf.yield %carried : memref<4xf32>
  }
  scf.forall (%i) in (%n) {
    %parallel = memref.alloc() : memref<4xf32>
  }
  cf.br ^again
^again:
  %repeated = memref.alloc() : memref<4xf32>
  cf.cond_br %c, ^again, ^end
^end:
  return
}

func.func @escapes(%c: i1, %n: index) {
  %r = memref.alloca_scope -> memref<4xf32> {
    %outlives = memref.alloc() : memref<4xf32>
    memref.alloca_scope.return %outlives : memref<4xf32>
  }
  %small = memref.alloc() : memref<4xf32>
  %either = arith.select %c, %small, %r : memref<4xf32>
  memref.dealloc %either : memref<4xf32>
  return
}
