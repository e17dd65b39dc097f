// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  scf.forall (%i) in (4) {
    // expected-error @+1 {{`scf.forall.in_parallel` holds only ops that update a shared tensor, found `scf.yield`}}
    scf.forall.in_parallel {
      scf.yield
    }
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %f) -> (f32) {
    // expected-error @+1 {{`scf.yield` must have f32 as #0 of the values it hands to region 0, found index}}
    scf.yield %n : index
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  // expected-error @+1 {{`iter_args` has 1 values, but 2 types}}
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %f) -> (f32, f32) {
  }
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{`scf.for` `lowerBound` must be a signless integer or index, found f32}}
  scf.for %i = %f to %f step %f : f32 {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{`scf.for` `region` must have 1 arguments, found 0}}
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%c: i1, %f: f32) {
  // expected-error @+1 {{`scf.if` has results, so needs an `else` region}}
  %0 = scf.if %c -> f32 {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f(%c: i1, %f: f32) {
  scf.if %c {
    // expected-error @+1 {{`scf.yield` must have 0 values as the values it gives as the results of `scf.if`, found 1}}
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  %0 = scf.execute_region -> f32 {
    // expected-error @+1 {{`scf.yield` must have 1 values as the values it gives as the results of `scf.execute_region`, found 0}}
    scf.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`scf.execute_region` `region` takes no arguments}}
  scf.execute_region {
  ^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`scf.while` `before` must end in `scf.condition`, found `scf.yield`}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1, %f: f32) {
  // expected-error @+1 {{`scf.while` `after` must have 1 arguments, found 0}}
  %0 = scf.while : () -> f32 {
    scf.condition(%c) %f : f32
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{`scf.index_switch` has the case 1 twice}}
  scf.index_switch %n
  case 1 { scf.yield }
  case 1 { scf.yield }
  default { }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{`scf.index_switch` has 1 cases, but 0 regions for them}}
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({ scf.yield }) : (index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`scf.parallel` needs at least one induction variable}}
  scf.parallel () = () to () step () {
  }
  return
}

// -----

func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{`scf.parallel` needs positive steps, found 0}}
  scf.parallel (%i) = (%n) to (%n) step (%c0) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{`scf.parallel` `lowerBound` must have as many values as `step`: 1, found 2}}
  scf.parallel (%i) = (%n, %n) to (%n) step (%n) {
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  // expected-error @+1 {{`scf.parallel` must have 1 values as the reduced values, found 0}}
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {
    // expected-error @+1 {{`scf.reduce` must have 2 values as the arguments of region 0, found 1}}
    scf.reduce(%f : f32) {
    ^bb0(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-error @+1 {{`scf.reduce.return` must return f32, found index}}
      scf.reduce.return %n : index
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`dynamicUpperBound` must have length 2, found 1}}
  scf.forall (%i, %j) in (4) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{`scf.forall` `mapping` takes attributes of a device's dialect, found 1 : i64}}
  scf.forall (%i) in (4) {
  } {mapping = [1]}
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (4) {
    // expected-error @+1 {{`scf.forall.in_parallel` holds only ops that update a shared tensor, found `arith.constant`}}
    scf.forall.in_parallel {
      %0 = arith.constant 0 : index
    }
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      // expected-error @+1 {{`tensor.parallel_insert_slice` may update only the `shared_outs` of its `scf.forall`}}
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}
