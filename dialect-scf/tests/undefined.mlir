// RUN: not ir-opt %s --split-input-file --interpret=max-steps=10000 2>&1 | FileCheck %s

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: `scf.for` needs a positive step, found 0
  scf.for %i = %c0 to %c1 step %c0 {
  }
  return
}

// -----

func.func @main() {
  %from = arith.constant 0 : i8
  %to = arith.constant 127 : i8
  %step = arith.constant 2 : i8
  // CHECK: `scf.for` overflows its induction variable
  scf.for %i = %from to %to step %step : i8 {
  }
  return
}

// -----

func.func @main() {
  // CHECK: `scf.forall` needs a positive step, found -1
  scf.forall (%i) = (0) to (4) step (-1) {
  }
  return
}

// -----

func.func @main() {
  // CHECK: `scf.forall` overflows its induction variable
  scf.forall (%i) = (0) to (9223372036854775807) step (9223372036854775806) {
  }
  return
}

// -----

func.func @main() {
  // CHECK: exceeds the limit on steps
  scf.forall (%i, %j) = (-9223372036854775807, 0) to (9223372036854775807, 9223372036854775807) step (1, 1) {
  }
  return
}

// -----

func.func @main() {
  %true = arith.constant true
  // CHECK: exceeds the limit on steps
  scf.while : () -> () {
    scf.condition(%true)
  } do {
    scf.yield
  }
  return
}

// -----

func.func @main() {
  %poison = ub.poison : i1
  scf.while : () -> () {
    // CHECK: `scf.condition` uses as an operand a value that is poison
    scf.condition(%poison)
  } do {
    scf.yield
  }
  return
}

// -----

func.func @main() {
  %poison = ub.poison : i1
  // CHECK: `scf.if` uses as an operand a value that is poison
  scf.if %poison {
  }
  return
}

// -----

func.func @main() {
  %zeros = arith.constant dense<0> : tensor<4xi8>
  %pair = arith.constant dense<1> : tensor<2xi8>
  %0 = scf.forall (%i) in (2) shared_outs(%o = %zeros) -> tensor<4xi8> {
    scf.forall.in_parallel {
      // CHECK: `tensor.parallel_insert_slice` writes what another iteration of a parallel loop writes
      tensor.parallel_insert_slice %pair into %o[%i] [2] [1] : tensor<2xi8> into tensor<4xi8>
    }
  }
  return
}

// -----

func.func @main() {
  %zeros = arith.constant dense<0> : tensor<3xi8>
  %pair = arith.constant dense<1> : tensor<2xi8>
  %0 = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %zeros) -> tensor<3xi8> {
    scf.forall.in_parallel {
      // CHECK: `tensor.parallel_insert_slice` is out of bounds
      tensor.parallel_insert_slice %pair into %o[%i] [2] [1] : tensor<2xi8> into tensor<3xi8>
    }
  }
  return
}
