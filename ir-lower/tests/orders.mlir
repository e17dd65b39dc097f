// RUN: ir-opt %s --convert-func-to-llvm --convert-arith-to-llvm --lower-affine --finalize-memref-to-llvm \
// RUN:   --reconcile-unrealized-casts | FileCheck %s --implicit-check-not=unrealized

// An `llvm.func` is a scope of affine symbols too.
// CHECK-LABEL: llvm.func @symbol(
//       CHECK:   llvm.load
func.func @symbol(%m: memref<4xf32>, %i: index) -> f32 {
  %0 = affine.load %m[symbol(%i)] : memref<4xf32>
  return %0 : f32
}

// Ops on constants need no pass of their own.
// CHECK-LABEL: llvm.func @constants(
//  CHECK-NEXT:   llvm.mlir.constant(2.000000e+00 : f32)
//  CHECK-NEXT:   llvm.return
func.func @constants() -> f32 {
  %four = arith.constant 4.0 : f32
  %0 = math.sqrt %four : f32
  return %0 : f32
}
