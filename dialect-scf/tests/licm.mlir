// RUN: ir-opt %s --loop-invariant-code-motion | FileCheck %s

func.func private @use(index)

// An op leaves each loop that does not change its operands.
// CHECK-LABEL: func @nest
// CHECK-NEXT:    arith.muli
// CHECK-NEXT:    arith.subi
// CHECK-NEXT:    affine.for
// CHECK-NEXT:      arith.addi
// CHECK-NEXT:      scf.for
// CHECK-NEXT:        arith.xori
func.func @nest(%n: index) {
  affine.for %i = 0 to 4 {
    scf.for %j = %n to %n step %n {
      %0 = arith.muli %n, %n : index
      %1 = arith.addi %0, %i : index
      %2 = arith.xori %1, %j : index
      %3 = arith.subi %0, %n : index
      func.call @use(%2) : (index) -> ()
    }
  }
  return
}

// The loop may never run, so what may trap, hang or touch memory stays.
// CHECK-LABEL: func @unsafe
// CHECK-NEXT:    arith.constant 4
// CHECK-NEXT:    arith.divsi %{{.*}}, %c4
// CHECK-NEXT:    affine.apply
// CHECK-NEXT:    scf.parallel
// CHECK-NEXT:      arith.divsi
// CHECK-NEXT:      affine.apply
// CHECK-NEXT:      memref.load
// CHECK-NEXT:      memref.alloc
// CHECK-NEXT:      scf.for
func.func @unsafe(%n: index, %m: memref<index>) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %c4 = arith.constant 4 : index
    %0 = arith.divsi %n, %n : index
    %1 = arith.divsi %n, %c4 : index
    %2 = affine.apply affine_map<()[s0] -> (4 mod s0)>()[%n]
    %3 = affine.apply affine_map<()[s0] -> (s0 mod 4)>()[%n]
    %4 = memref.load %m[] : memref<index>
    %5 = memref.alloc() : memref<index>
    scf.for %j = %c4 to %n step %n {
    }
  }
  return
}

// An op with regions moves as a whole, unless they use what the loop defines. Its condition may be
// poison, so it leaves only a loop that is sure to run it.
// CHECK-LABEL: func @regions
// CHECK-NEXT:    scf.if
// CHECK-NEXT:      arith.addi
// CHECK:         affine.for
// CHECK-NEXT:      scf.if
// CHECK:         scf.for
// CHECK-NEXT:      scf.if
func.func @regions(%c: i1, %n: index) {
  affine.for %i = 0 to 4 {
    %0 = scf.if %c -> index {
      scf.yield %i : index
    } else {
      scf.yield %n : index
    }
    %1 = scf.if %c -> index {
      %2 = arith.addi %n, %n : index
      scf.yield %2 : index
    } else {
      scf.yield %n : index
    }
  }
  scf.for %i = %n to %n step %n {
    scf.if %c {
    }
  }
  return
}
