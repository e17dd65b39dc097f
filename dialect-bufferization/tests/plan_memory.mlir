// RUN: --plan-memory
func.func private @use(memref<?xf32>)

func.func @the_third_takes_the_place_of_the_first(%n: index) {
  %a = memref.alloc() : memref<64xf32>
  %b = memref.alloc() : memref<64xf32>
  memref.copy %a, %b : memref<64xf32> to memref<64xf32>
  %c = memref.alloc() : memref<8x2xf64>
  %x = memref.load %b[%n] : memref<64xf32>
  %y = memref.load %c[%n, %n] : memref<8x2xf64>
  %dynamic = memref.alloc(%n) : memref<?xf32>
  call @use(%dynamic) : (memref<?xf32>) -> ()
  scf.forall (%i) in (2) {
    %each_its_own = memref.alloc() : memref<4xf32>
    memref.store %x, %each_its_own[%i] : memref<4xf32>
  }
  return
}
