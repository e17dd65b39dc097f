// RUN: ir-opt %s --convert-scf-to-cf | FileCheck %s --implicit-check-not=scf.
// RUN: ir-opt %s --interpret | FileCheck %s --check-prefix=RESULT
// RUN: ir-opt %s --convert-scf-to-cf --interpret | FileCheck %s --check-prefix=RESULT

// The programs that test the meaning of scf give the same as branches.
// DEFINE: %{programs} = %S/../../dialect-scf/tests/interpret.mlir
// RUN: ir-opt %{programs} --split-input-file --convert-scf-to-cf --interpret | FileCheck %{programs}

// A loop is one block, and tests first only if it may never run.
// CHECK-LABEL: func @sums
// CHECK:         cf.br ^[[FIRST:bb[0-9]+]](
// CHECK-NEXT:  ^[[FIRST]](
// CHECK-NEXT:    %[[SUM:.*]] = arith.addi
// CHECK-NEXT:    %[[NEXT:.*]] = arith.addi {{.*}} overflow<nsw>
// CHECK-NEXT:    %[[MORE:.*]] = arith.cmpi slt, %[[NEXT]]
// CHECK-NEXT:    cf.cond_br %[[MORE]], ^[[FIRST]](%[[NEXT]], %[[SUM]] : index, index), ^[[END:bb[0-9]+]]
// CHECK-NEXT:  ^[[END]]:
// CHECK-NEXT:    arith.cmpi ult
// CHECK-NEXT:    cf.cond_br
func.func @sums(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %c0) -> index {
    %1 = arith.addi %sum, %i : index
    scf.yield %1 : index
  }
  %2 = scf.for unsigned %i = %c0 to %n step %c4 iter_args(%sum = %0) -> index {
    %3 = arith.addi %sum, %i : index
    scf.yield %3 : index
  }
  return %2 : index
}

// A loop whose second region only yields is one block too.
// CHECK-LABEL: func @fibonacci
// CHECK-NEXT:    cf.br ^[[LOOP:bb[0-9]+]](
// CHECK:         cf.cond_br %{{.*}}, ^[[LOOP]](
func.func @fibonacci(%one: index, %limit: index) -> index {
  %0:2 = scf.while (%a = %one, %b = %one) : (index, index) -> (index, index) {
    %sum = arith.addi %a, %b : index
    %more = arith.cmpi slt, %sum, %limit : index
    scf.condition(%more) %sum, %b : index, index
  } do {
  ^bb0(%sum: index, %b: index):
    scf.yield %b, %sum : index, index
  }
  return %0#0 : index
}

// A case is told by all 64 bits.
// CHECK-LABEL: func @wide
func.func @wide(%n: index) -> index {
  %0 = scf.index_switch %n -> index
  case 0 {
    scf.yield %n : index
  }
  default {
    %1 = scf.index_switch %n -> index
    default {
      %c7 = arith.constant 7 : index
      scf.yield %c7 : index
    }
    scf.yield %1 : index
  }
  return %0 : index
}

// CHECK-LABEL: func @grid
func.func @grid(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca(%n) : memref<3x?xindex>
  scf.forall (%i, %j) in (3, %n) {
    scf.forall () in () {
      %0 = arith.muli %i, %j : index
      memref.store %0, %m[%i, %j] : memref<3x?xindex>
    }
  }
  %1 = scf.parallel (%i, %j) = (%c0, %c0) to (%c3, %n) step (%c1, %c1) init (%c1) -> index {
    %2 = memref.load %m[%i, %j] : memref<3x?xindex>
    scf.reduce(%2 : index) {
    ^bb0(%best: index, %next: index):
      %is_better = arith.cmpi sgt, %next, %best : index
      %3 = scf.if %is_better -> index {
        scf.yield %next : index
      } else {
        scf.yield %best : index
      }
      scf.reduce.return %3 : index
    }
  }
  return %1 : index
}

// RESULT:      6
// RESULT-NEXT: 18
// RESULT-NEXT: 13
// RESULT-NEXT: 7
// RESULT-NEXT: 16
// RESULT-NEXT: 1
func.func @main() -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %high = arith.constant 4294967296 : index
  %0 = call @sums(%c0) : (index) -> index
  %1 = call @sums(%c9) : (index) -> index
  %2 = call @fibonacci(%c1, %c9) : (index, index) -> index
  %3 = call @wide(%high) : (index) -> index
  %4 = call @grid(%c9) : (index) -> index
  %5 = call @grid(%c0) : (index) -> index
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}
