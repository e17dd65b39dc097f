// RUN: --cse --allow-unregistered-dialect

func.func @equal(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %swapped = arith.addi %b, %a : i32
  %flagged = arith.addi %a, %b overflow<nsw> : i32
  %tagged = arith.addi %a, %b {test.tag} : i32
  %1 = arith.subi %a, %b : i32
  %2 = arith.subi %b, %a : i32
  %dead = arith.muli %a, %b : i32
  return %0, %swapped, %flagged, %tagged, %1, %2 : i32, i32, i32, i32, i32, i32
}

// Only what dominates an op can stand in for it.
func.func @dominance(%c: i1, %a: i32) {
  %0 = arith.addi %a, %a : i32
  "test.use"(%0) : (i32) -> ()
  cf.cond_br %c, ^left, ^right
^left:
  %1 = arith.addi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  "test.use"(%1, %2) : (i32, i32) -> ()
  cf.br ^join
^right:
  scf.if %c {
    %3 = arith.muli %a, %a : i32
    "test.use"(%3) : (i32) -> ()
  }
  cf.br ^join
^join:
  %4 = arith.muli %a, %a : i32
  "test.box"() ({
    %5 = arith.muli %a, %a : i32
    "test.use"(%4, %5) : (i32, i32) -> ()
  }) : () -> ()
  return
}

func.func @memory(%m: memref<f32>, %x: f32, %c: i1, %n: index) {
  %0 = memref.load %m[] : memref<f32>
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %same = memref.load %m[] : memref<f32>
  scf.for %i = %n to %n step %n {
    %in_loop = memref.load %m[] : memref<f32>
    memref.store %in_loop, %a[] : memref<f32>
  }
  %after_write = memref.load %m[] : memref<f32>
  memref.dealloc %b : memref<f32>
  %after_free = memref.load %m[] : memref<f32>
  "test.use"(%0, %same, %after_write, %after_free) : (f32, f32, f32, f32) -> ()
  return
}

func.func @regions(%n: index, %a: i32, %b: i32) -> (i32, i32, i32) {
  %0 = scf.for %i = %n to %n step %n iter_args(%s = %a) -> i32 {
    %t = arith.addi %s, %a : i32
    scf.yield %t : i32
  }
  %same = scf.for %i = %n to %n step %n iter_args(%s = %a) -> i32 {
    %t = arith.addi %a, %s : i32
    scf.yield %t : i32
  }
  %other = scf.for %i = %n to %n step %n iter_args(%s = %a) -> i32 {
    %t = arith.addi %s, %b : i32
    scf.yield %t : i32
  }
  return %0, %same, %other : i32, i32, i32
}
