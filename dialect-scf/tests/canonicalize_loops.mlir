// RUN: --canonicalize

func.func private @step(index, i32) -> i32
func.func private @byte(i8)
func.func private @test(i32) -> i1
func.func private @flag(i1)
func.func private @resize(tensor<?xf32>) -> tensor<?xf32>

func.func @zero_and_one_trip(%n: index, %a: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %i = %n to %n step %c2 iter_args(%x = %a) -> (i32) {
    %1 = func.call @step(%i, %x) : (index, i32) -> i32
    scf.yield %1 : i32
  }
  %2 = scf.for %i = %c2 to %c4 step %c4 iter_args(%x = %0) -> (i32) {
    %1 = func.call @step(%i, %x) : (index, i32) -> i32
    scf.yield %1 : i32
  }
  %end = arith.addi %n, %c2 overflow<nsw> : index
  %3 = scf.for %i = %n to %end step %c2 iter_args(%x = %2) -> (i32) {
    %1 = func.call @step(%i, %x) : (index, i32) -> i32
    scf.yield %1 : i32
  }
  return %3 : i32
}

func.func @signedness_decides() {
  %c1 = arith.constant 1 : i8
  %c200 = arith.constant 200 : i8
  scf.for %i = %c1 to %c200 step %c1 : i8 {
    func.call @byte(%i) : (i8) -> ()
  }
  scf.for unsigned %i = %c1 to %c200 step %c1 : i8 {
    func.call @byte(%i) : (i8) -> ()
  }
  return
}

func.func @idle_values(%n: index, %m: index, %a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0:5 = scf.for %i = %n to %m step %n
      iter_args(%same = %a, %init = %b, %x = %a, %twin = %a, %unused = %a) -> (i32, i32, i32, i32, i32) {
    %1 = arith.addi %same, %init : i32
    %2 = arith.muli %x, %twin : i32
    %3 = arith.subi %1, %2 : i32
    scf.yield %same, %b, %3, %3, %1 : i32, i32, i32, i32, i32
  }
  return %0#0, %0#1, %0#2, %0#3 : i32, i32, i32, i32
}

func.func @cycles(%n: index, %m: index, %a: i32, %b: i32) -> (i32, i32, i32) {
  %0:5 = scf.for %i = %n to %m step %n
      iter_args(%p = %a, %q = %a, %late = %a, %x = %a, %dead = %b) -> (i32, i32, i32, i32, i32) {
    %1 = func.call @step(%i, %x) : (index, i32) -> i32
    %2 = arith.muli %dead, %1 : i32
    scf.yield %q, %p, %x, %1, %2 : i32, i32, i32, i32, i32
  }
  return %0#0, %0#1, %0#2 : i32, i32, i32
}

// The second tensor may change its size.
func.func @casts(%n: index, %m: index, %f: f32, %t: tensor<4xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %cast = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %0:2 = scf.for %i = %n to %m step %n iter_args(%x = %cast, %y = %cast) -> (tensor<?xf32>, tensor<?xf32>) {
    %1 = tensor.insert %f into %x[%i] : tensor<?xf32>
    %2 = func.call @resize(%y) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %1, %2 : tensor<?xf32>, tensor<?xf32>
  }
  return %0#0, %0#1 : tensor<?xf32>, tensor<?xf32>
}

func.func @while_idle_values(%n: index, %a: i32, %b: i32) -> (i32, i32, i32) {
  %0:5 = scf.while (%x = %a, %same = %b, %unused = %a) : (i32, i32, i32) -> (i32, i32, i32, i1, i32) {
    %c = func.call @test(%x) : (i32) -> i1
    %1 = arith.muli %x, %x : i32
    scf.condition(%c) %x, %x, %same, %c, %1 : i32, i32, i32, i1, i32
  } do {
  ^bb0(%y: i32, %twin: i32, %s: i32, %d: i1, %dead: i32):
    func.call @flag(%d) : (i1) -> ()
    %1 = arith.addi %twin, %s : i32
    scf.yield %1, %s, %y : i32, i32, i32
  }
  return %0#0, %0#1, %0#2 : i32, i32, i32
}

func.func @while_comparison(%n: index, %a: i32, %b: i32) -> i32 {
  %0 = scf.while (%x = %a) : (i32) -> i32 {
    %c = arith.cmpi slt, %x, %b : i32
    scf.condition(%c) %x : i32
  } do {
  ^bb0(%y: i32):
    %same = arith.cmpi slt, %y, %b : i32
    %opposite = arith.cmpi sge, %y, %b : i32
    %other = arith.cmpi ult, %y, %b : i32
    func.call @flag(%same) : (i1) -> ()
    func.call @flag(%opposite) : (i1) -> ()
    func.call @flag(%other) : (i1) -> ()
    %1 = func.call @step(%n, %y) : (index, i32) -> i32
    scf.yield %1 : i32
  }
  return %0 : i32
}

func.func @while_with_if(%n: index, %a: i32, %b: i32) -> i32 {
  %0 = scf.while (%x = %a) : (i32) -> i32 {
    %c = func.call @test(%x) : (i32) -> i1
    %1 = scf.if %c -> i32 {
      %2 = func.call @step(%n, %x) : (index, i32) -> i32
      scf.yield %2 : i32
    } else {
      scf.yield %b : i32
    }
    scf.condition(%c) %1 : i32
  } do {
  ^bb0(%y: i32):
    scf.yield %y : i32
  }
  return %0 : i32
}

func.func @while_once(%n: index, %a: i32) -> i32 {
  %false = arith.constant false
  %0 = scf.while (%x = %a) : (i32) -> i32 {
    %1 = func.call @step(%n, %x) : (index, i32) -> i32
    scf.condition(%false) %1 : i32
  } do {
  ^bb0(%y: i32):
    scf.yield %y : i32
  }
  return %0 : i32
}

func.func @parallel(%n: index, %a: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    scf.parallel (%k) = (%c1) to (%n) step (%c1) {
      %1 = arith.addi %i, %j : index
      %2 = arith.muli %1, %k : index
      %3 = func.call @step(%2, %a) : (index, i32) -> i32
    }
  }
  scf.parallel (%i, %j) = (%c0, %c1) to (%n, %c1) step (%c1, %c1) {
    %1 = func.call @step(%i, %a) : (index, i32) -> i32
  }
  %0 = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%a) -> i32 {
    %1 = func.call @step(%i, %a) : (index, i32) -> i32
    scf.reduce(%1 : i32) {
    ^bb0(%x: i32, %y: i32):
      %2 = arith.muli %x, %y : i32
      scf.reduce.return %2 : i32
    }
  }
  return %0 : i32
}

func.func @forall(%t: tensor<8xf32>, %u: tensor<?xf32>, %s: tensor<2xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c4 = arith.constant 4 : index
  %cast = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0:3 = scf.forall (%i, %j) in (1, %c4) shared_outs(%x = %cast, %never = %u, %unused = %u)
      -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
    %at = arith.addi %i, %j : index
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %x[%at] [2] [4] : tensor<2xf32> into tensor<?xf32>
      tensor.parallel_insert_slice %s into %unused[%at] [2] [4] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %0#0, %0#1 : tensor<?xf32>, tensor<?xf32>
}

// Both insertions reach the result.
func.func @forall_once(%t: tensor<8xf32>, %s: tensor<2xf32>) -> tensor<8xf32> {
  %0 = scf.forall (%i) in (1) shared_outs(%x = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %x[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
      tensor.parallel_insert_slice %s into %x[4] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

func.func @dim_of_forall(%t: tensor<?xf32>, %s: tensor<1xf32>) -> index {
  %c0 = arith.constant 0 : index
  %0 = scf.forall (%i) in (4) shared_outs(%x = %t) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %x[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %1 = tensor.dim %0, %c0 : tensor<?xf32>
  return %1 : index
}
