// The `.mlirbc` files beside this one were made from it, and must always be read. Change neither.
// RUN: ir-opt %s --allow-unregistered-dialect --emit-bytecode | ir-opt --allow-unregistered-dialect | FileCheck %s

// CHECK: module @stored
module @stored attributes {
  t.numbers = [true, -3 : si3, 200 : ui8, -2 : i16, -1 : index, -5 : i130, 7 : i130, 0 : i0, 1.5 : bf16, -0.0 : f16, 0.1 : f64, 3.0 : f80, 4.0 : f128, 0.5 : f8E5M2],
  t.names = ["plain", "nul\00\FF", "typed" : i8, @a, @a::@b::@c, unit, {k = [[]]}],
  t.dense = [dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>, dense<true> : vector<20xi1>, dense<[1, -2]> : tensor<2xi4>, dense<> : tensor<0xf32>, dense<0> : tensor<3xi0>, dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>, dense<["x", "y"]> : tensor<2x!t.s>, dense<"z"> : tensor<4x!t.s>],
  t.others = [sparse<[[0, 1]], [7]> : tensor<2x2xi8>, array<i1: true, false>, array<f32: 1.0>, array<i64>, affine_set<(d0) : (d0 >= 0)>, #t.opaque<1>, loc("f.py":1:2 to 3:4)],
  t.distinct = [distinct[0]<1>, distinct[1]<1>, distinct[0]<1>],
  t.types = [none, tuple<i1, index>, (f32) -> (), complex<f64>, tensor<*xf32>, tensor<?x2xf32, "encoded">, memref<*xi8>, memref<*xi8, 2>, memref<2xi8, strided<[3], offset: ?>, 1>, vector<2x[4]xf32>, tf32],
  t.resources = [dense_resource<weights> : tensor<2xi32>, dense_resource<absent> : tensor<2xi32>]
} {
  func.func private @declared(i32 {t.mark}) -> i32 loc(unknown)
  func.func @loops(%n: index loc("n"), %x: f32 loc(unknown)) -> f32 {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index loc(fused<"why">["f.py":1:2, "g.py":3:4 to :9])
    %buffer = memref.alloc(%n) {alignment = 64, t.note = "discardable"} : memref<?xf32>
    %view = memref.subview %buffer[%one] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
    %sum = scf.for %i = %zero to %n step %one iter_args(%so_far = %x) -> f32 {
      %element = memref.load %buffer[%one] : memref<?xf32> loc(callsite("inner"("f.py":5:6) at "g.py":7:8))
      %next = arith.addf %so_far, %element fastmath<fast> : f32
      memref.store %next, %buffer[%n] : memref<?xf32>
      scf.yield %next : f32
    }
    cf.br ^define
  ^use:
    %twice = arith.addf %later, %later : f32
    return %twice : f32
  ^define:
    %later = arith.negf %sum : f32
    %tag = arith.index_cast %n : index to i32
    cf.switch %tag : i32, [default: ^use, 1: ^done(%later : f32), 2: ^done(%x : f32)]
  ^done(%result: f32):
    return %result : f32
  }
  %graph:2 = "t.graph"(%graph#1) ({}, {
    "t.inner"(%graph#0) : (i1) -> ()
  }) : (i8) -> (i1, i8)
}

{-#
  dialect_resources: {builtin: {weights: "0x100000000100000002000000"}},
  external_resources: {tool: {flag: true, text: "words", data: "0x0400000005"}}
#-}
