// RUN: --buffer-loop-hoisting

func.func private @use(memref<?xf32>)

func.func private @consume(%x: memref<?xf32>) {
  memref.dealloc %x : memref<?xf32>
  return
}

func.func @nest(%lo: index, %n: index, %step: index) {
  scf.for %i = %lo to %n step %step {
    affine.for %j = 0 to 8 {
      %a = memref.alloc(%n) {leaves_both} : memref<?xf32>
      %b = memref.alloc(%i) {leaves_one} : memref<?xf32>
      %c = memref.alloc(%j) : memref<?xf32>
      func.call @use(%a) : (memref<?xf32>) -> ()
      func.call @use(%b) : (memref<?xf32>) -> ()
      func.call @use(%c) : (memref<?xf32>) -> ()
      memref.dealloc %a : memref<?xf32>
    }
  }
  return
}

func.func @stays(%lo: index, %n: index, %step: index, %x: memref<?xf32>, %list: memref<?xmemref<?xf32>>) {
  %r = scf.for %i = %lo to %n step %step iter_args(%last = %x) -> memref<?xf32> {
    %carried = memref.alloc(%n) : memref<?xf32>
    memref.copy %last, %carried : memref<?xf32> to memref<?xf32>
    %view = memref.subview %carried[0] [%n] [1] : memref<?xf32> to memref<?xf32>
    %stored = memref.alloc(%n) : memref<?xf32>
    memref.store %stored, %list[%i] : memref<?xmemref<?xf32>>
    %consumed = memref.alloc(%n) : memref<?xf32>
    func.call @consume(%consumed) : (memref<?xf32>) -> ()
    scf.yield %view : memref<?xf32>
  }
  scf.forall (%i) in (%n) {
    %private = memref.alloc(%n) : memref<?xf32>
    func.call @use(%private) : (memref<?xf32>) -> ()
  }
  return
}
