// Each round adds 3, in three ways that could each leave memory on the stack.

func.func private @forget_rank(%m: memref<4xindex>) -> memref<*xindex> {
  %0 = memref.cast %m : memref<4xindex> to memref<*xindex>
  return %0 : memref<*xindex>
}

func.func @rounds(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> index {
    %fixed = memref.alloca() : memref<4xindex>
    memref.store %c1, %fixed[%c0] : memref<4xindex>
    %a = memref.load %fixed[%c0] : memref<4xindex>
    %unranked = func.call @forget_rank(%fixed) : (memref<4xindex>) -> memref<*xindex>
    %b = memref.rank %unranked : memref<*xindex>
    %both = arith.addi %a, %b : index
    %next = arith.addi %sum, %both : index
    scf.yield %next : index
  }
  %second = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %first) -> index {
    %sized = memref.alloca(%c1) : memref<?xindex>
    memref.store %c1, %sized[%c0] : memref<?xindex>
    %a = memref.load %sized[%c0] : memref<?xindex>
    %next = arith.addi %sum, %a : index
    scf.yield %next : index
  }
  return %second : index
}
