// RUN: ir-opt %s --lower-to-llvm | FileCheck %s --implicit-check-not='{{affine|scf|arith|unrealized}}'

// Each dialect's regions may hold ops of the other.
// CHECK: llvm.func @nest
// CHECK: llvm.switch
func.func @nest(%n: index) -> index {
  %0 = affine.for %i = 0 to %n iter_args(%sum = %n) -> index {
    %1 = scf.index_switch %i -> index
    case 2 {
      %2 = affine.parallel (%j) = (0) to (%i ceildiv 3) reduce ("assign") -> index {
        %3 = affine.apply affine_map<(d0) -> (d0 floordiv 3 + d0 mod 5)>(%j)
        affine.yield %3 : index
      }
      scf.yield %2 : index
    }
    default {
      scf.yield %sum : index
    }
    affine.yield %1 : index
  }
  return %0 : index
}

// The body of an atomic update must be one block, until the update itself is lowered.
// CHECK: llvm.func @atomic
// CHECK: llvm.sdiv
// CHECK: llvm.cmpxchg
func.func @atomic(%m: memref<i32>, %c: i1, %x: i32) {
  %0 = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    %1 = scf.if %c -> i32 {
      %2 = arith.divsi %old, %x : i32
      scf.yield %2 : i32
    } else {
      scf.yield %x : i32
    }
    memref.atomic_yield %1 : i32
  }
  return
}
