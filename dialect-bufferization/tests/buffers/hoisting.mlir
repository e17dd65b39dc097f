// RUN: --buffer-hoisting

func.func private @use(memref<?xf32>)
func.func private @use4(memref<4xf32>)

// Only the buffer that is yielded, and whose size is known outside, leaves its branch.
func.func @branches(%c: i1, %n: index) {
  %r = scf.if %c -> memref<?xf32> {
    %local = memref.alloc(%n) : memref<?xf32>
    func.call @use(%local) : (memref<?xf32>) -> ()
    %a = memref.alloc(%n) {moves} : memref<?xf32>
    scf.yield %a : memref<?xf32>
  } else {
    %m = arith.addi %n, %n : index
    %b = memref.alloc(%m) : memref<?xf32>
    scf.yield %b : memref<?xf32>
  }
  call @use(%r) : (memref<?xf32>) -> ()
  return
}

func.func @diamond(%c: i1, %x: memref<4xf32>) {
  cf.cond_br %c, ^new, ^join(%x : memref<4xf32>)
^new:
  %a = memref.alloc() {moves} : memref<4xf32>
  cf.br ^join(%a : memref<4xf32>)
^join(%r: memref<4xf32>):
  call @use4(%r) : (memref<4xf32>) -> ()
  return
}

// Each iteration needs a buffer that is not the last one's.
func.func @cycle(%c: i1, %x: memref<4xf32>) {
  cf.br ^head(%x : memref<4xf32>)
^head(%last: memref<4xf32>):
  %a = memref.alloc() : memref<4xf32>
  memref.copy %last, %a : memref<4xf32> to memref<4xf32>
  cf.cond_br %c, ^head(%a : memref<4xf32>), ^end
^end:
  return
}

// The buffer of the branch that is not taken would leak.
func.func @freed(%c: i1) {
  %r = scf.if %c -> memref<4xf32> {
    %a = memref.alloc() : memref<4xf32>
    scf.yield %a : memref<4xf32>
  } else {
    %b = memref.alloc() : memref<4xf32>
    scf.yield %b : memref<4xf32>
  }
  memref.dealloc %r : memref<4xf32>
  return
}
