// RUN: --inline --split-input-file --allow-unregistered-dialect

func.func private @twice(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func private @four_times(%x: i32) -> i32 {
  %0 = call @twice(%x) : (i32) -> i32
  %1 = call @twice(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @apply(%f: (i32) -> i32, %x: i32) -> i32 {
  %0 = call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}
func.func @through_a_value(%x: i32) -> i32 {
  %f = constant @four_times : (i32) -> i32
  %0 = call @apply(%f, %x) : ((i32) -> i32, i32) -> i32
  return %0 : i32
}

// -----

func.func private @print(i32)
func.func private @choose(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  call @print(%a) : (i32) -> ()
  return %a : i32
^second:
  return %b : i32
}
// The body of an `scf.if` cannot take more blocks.
func.func @several_blocks(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = call @choose(%c, %a, %b) : (i1, i32, i32) -> i32
  scf.if %c {
    %1 = func.call @choose(%c, %0, %0) : (i1, i32, i32) -> i32
  }
  return %0 : i32
}

// -----

func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// -----

func.func private @marked() attributes {no_inline} {
  return
}
func.func private @plain() {
  return
}
func.func private @unknown_op() {
  "test.op"() : () -> ()
  return
}
func.func private @needs_a_symbol(%m: memref<?xf32>, %i: index) -> f32 {
  %0 = affine.load %m[symbol(%i)] : memref<?xf32>
  return %0 : f32
}
func.func @refused(%m: memref<?xf32>, %n: index, %end: index) -> f32 {
  call @marked() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @unknown_op() : () -> ()
  scf.for %i = %n to %end step %n {
    %0 = func.call @needs_a_symbol(%m, %i) : (memref<?xf32>, index) -> f32
    memref.store %0, %m[%n] : memref<?xf32>
  }
  %inlined = call @needs_a_symbol(%m, %n) : (memref<?xf32>, index) -> f32
  return %inlined : f32
}
