// RUN: not ir-opt %s --split-input-file --interpret=max-steps=10000 2>&1 >%t | FileCheck %s --check-prefix=ERROR
// RUN: FileCheck %s --input-file=%t

// Euclid's algorithm, whose block arguments change all at once.
// CHECK: 21
func.func @main() -> i32 {
  %c0 = arith.constant 0 : i32
  %x = arith.constant 1071 : i32
  %y = arith.constant 462 : i32
  cf.br ^test(%x, %y : i32, i32)
^test(%a: i32, %b: i32):
  %done = arith.cmpi eq, %b, %c0 : i32
  cf.cond_br %done, ^end(%a : i32), ^step
^step:
  %rest = arith.remui %a, %b : i32
  cf.br ^test(%b, %rest : i32, i32)
^end(%result: i32):
  cf.assert %done, "unreachable"
  return %result : i32
}

// -----

// CHECK:      10
// CHECK-NEXT: 20
// CHECK-NEXT: 5
func.func @pick(%flag: i8) -> i8 {
  %c10 = arith.constant 10 : i8
  %c20 = arith.constant 20 : i8
  cf.switch %flag : i8, [
    default: ^end(%flag : i8),
    1: ^end(%c10 : i8),
    255: ^end(%c20 : i8),
    1: ^end(%c20 : i8)
  ]
^end(%result: i8):
  return %result : i8
}

func.func @main() -> (i8, i8, i8) {
  %one = arith.constant 1 : i8
  %all = arith.constant -1 : i8
  %five = arith.constant 5 : i8
  %0 = call @pick(%one) : (i8) -> i8
  %1 = call @pick(%all) : (i8) -> i8
  %2 = call @pick(%five) : (i8) -> i8
  return %0, %1, %2 : i8, i8, i8
}

// -----

func.func @main() {
  %false = arith.constant false
  // ERROR: `cf.assert` fails: "the sizes differ"
  cf.assert %false, "the sizes differ"
  return
}

// -----

func.func @main() {
  %poison = ub.poison : i1
  // ERROR: `cf.assert` uses as `arg` a value that is poison
  cf.assert %poison, "unknown"
  return
}

// -----

func.func @main() {
  %poison = ub.poison : i1
  // ERROR: `cf.cond_br` uses as an operand a value that is poison
  cf.cond_br %poison, ^end, ^end
^end:
  return
}

// -----

func.func @main() {
  cf.br ^again
^again:
  // ERROR: exceeds the limit on steps
  cf.br ^again
}
