// RUN: ir-opt %s --canonicalize | FileCheck %s

// The loop runs once if `%n` is positive, and else not at all.
// CHECK: scf.for
func.func @f(%n: index, %a: f32, %b: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %0 = scf.for %i = %c0 to %n step %n iter_args(%x = %a) -> f32 {
    scf.yield %b : f32
  }
  return %0 : f32
}
