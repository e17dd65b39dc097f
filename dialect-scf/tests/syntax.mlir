// RUN: --verify-roundtrip

func.func @for(%n: index, %m: i32, %f: f32) {
  scf.for %i = %n to %n step %n {
  }
  scf.for unsigned %i = %m to %m step %m : i32 {
    scf.yield
  } {note}
  %0 = scf.for %i = %m to %m step %m iter_args(%a = %f) -> f32 : i32 {
    scf.yield %a : f32
  }
  %1:2 = scf.for %i = %n to %n step %n iter_args(%a = %f, %b = %n) -> (f32, index) {
    scf.yield %a, %i : f32, index
  }
  return
}

func.func @if(%c: i1, %f: f32) {
  scf.if %c {
  }
  scf.if %c {
  } else {
  } {note}
  %0 = scf.if %c -> f32 {
    scf.yield %f : f32
  } else {
    scf.yield %f : f32
  }
  return
}

func.func @execute_region(%f: f32) {
  scf.execute_region no_inline {
    scf.yield
  } {note}
  %0 = scf.execute_region -> (f32) {
    cf.br ^next(%f : f32)
  ^next(%g: f32):
    scf.yield %g : f32
  }
  %1:2 = scf.execute_region -> (f32, f32) no_inline {
    scf.yield %f, %f : f32, f32
  }
  return
}

func.func @forall(%n: index, %t: tensor<4xf32>) {
  scf.forall (%i, %j) in (%n, 4) {
  } {mapping = []}
  scf.forall () in () {
    scf.forall.in_parallel {
    }
  }
  scf.forall (%i) = (%n) to (4) step (1) {
    scf.forall.in_parallel {
    } {note}
  }
  %0 = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  %1 = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<4xf32> {
  }
  return
}

func.func @parallel(%n: index, %f: f32) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  } {note}
  %0:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f, %n) -> (f32, index) {
    scf.reduce(%f, %i : f32, index) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b {note} : index
    } {note}
  }
  return
}

func.func @while(%c: i1, %f: f32) {
  scf.while : () -> () {
    scf.condition(%c) {note}
  } do {
    scf.yield
  } attributes {note}
  %0:2 = scf.while (%a = %f) : (f32) -> (f32, i1) {
    scf.condition(%c) %a, %c : f32, i1
  } do {
  ^bb0(%b: f32, %d: i1):
    scf.yield %b : f32
  }
  return
}

func.func @index_switch(%n: index, %f: f32) {
  scf.index_switch %n
  default {
  }
  %0:2 = scf.index_switch %n {note} -> f32, index
  case -1 {
    scf.yield %f, %n : f32, index
  }
  case 2 {
    scf.yield %f, %n : f32, index
  }
  default {
    scf.yield %f, %n : f32, index
  }
  return
}
