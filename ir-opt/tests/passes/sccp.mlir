// RUN: ir-opt %s --split-input-file --sccp | FileCheck %s

// A loop that multiplies by one keeps its constant, which no folder can see.
// CHECK-LABEL: @loop
// CHECK-DAG: %[[SEVEN:.*]] = arith.constant 7 : i32
// CHECK: %[[LOOP:.*]]:2 = scf.for
// CHECK: return %[[SEVEN]], %[[LOOP]]#1
func.func @loop(%n: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %seven, %b = %seven) -> (i32, i32) {
    %same = arith.muli %a, %one : i32
    %more = arith.addi %b, %one : i32
    scf.yield %same, %more : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

// The edge that would make it vary is never taken.
// CHECK-LABEL: @branches
// CHECK-DAG: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK: return %[[ONE]]
func.func @branches(%x: i32, %again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%a: i32):
  %same = arith.cmpi eq, %a, %one : i32
  cf.cond_br %same, ^tail(%a : i32), ^tail(%x : i32)
^tail(%b: i32):
  cf.cond_br %again, ^head(%b : i32), ^exit
^exit:
  return %b : i32
}

// -----

// CHECK-LABEL: @choices
// CHECK-DAG: %[[TWO:.*]] = arith.constant 2 : index
// CHECK-DAG: %[[FIVE:.*]] = arith.constant 5 : index
// CHECK: return %[[TWO]], %[[FIVE]], %[[TWO]]
func.func @choices(%x: index) -> (index, index, index) {
  %no = arith.constant false
  %two = arith.constant 2 : index
  %five = arith.constant 5 : index
  %a = scf.if %no -> index { scf.yield %x : index } else { scf.yield %two : index }
  %b = scf.index_switch %a -> index
  case 1 { scf.yield %x : index }
  case 2 { scf.yield %five : index }
  default { scf.yield %x : index }
  %c = scf.while (%w = %a) : (index) -> index {
    scf.condition(%no) %w : index
  } do {
  ^bb0(%w: index):
    scf.yield %x : index
  }
  return %a, %b, %c : index, index, index
}

// -----

// Only a function whose every caller is seen gets its callers' constants.
// CHECK-LABEL: @closed
// CHECK: %[[SIX:.*]] = arith.constant 6
// CHECK: return %[[SIX]]
func.func private @closed(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
// CHECK-LABEL: @public
// CHECK-NEXT: return %arg0
func.func @public(%x: i32) -> i32 { return %x : i32 }
// CHECK-LABEL: @address_taken
// CHECK-NEXT: return %arg0
func.func private @address_taken(%x: i32) -> i32 { return %x : i32 }
// CHECK-LABEL: @caller
// CHECK-DAG: %[[SIX:.*]] = arith.constant 6
// CHECK: %[[B:.*]] = call @public
// CHECK: %[[C:.*]] = call @address_taken
// CHECK: return %[[SIX]], %[[B]], %[[C]]
func.func @caller() -> (i32, i32, i32, (i32) -> i32) {
  %three = arith.constant 3 : i32
  %a = call @closed(%three) : (i32) -> i32
  %b = call @public(%three) : (i32) -> i32
  %c = call @address_taken(%three) : (i32) -> i32
  %f = func.constant @address_taken : (i32) -> i32
  return %a, %b, %c, %f : i32, i32, i32, (i32) -> i32
}

// -----

// CHECK-LABEL: @undefined
// CHECK: arith.divsi
func.func @undefined() -> i32 {
  %zero = arith.constant 0 : i32
  %q = arith.divsi %zero, %zero : i32
  return %q : i32
}

// -----

// CHECK-LABEL: @refused_constant
// CHECK: %[[STEP:.*]] = arith.subi
// CHECK: step (%[[STEP]])
func.func @refused_constant(%n: index) {
  %c1 = arith.constant 1 : index
  %zero = arith.subi %c1, %c1 : index
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
    vector.print %i : index
  }
  return
}
