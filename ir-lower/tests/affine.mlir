// RUN: ir-opt %s --lower-affine | FileCheck %s --implicit-check-not=affine.
// RUN: ir-opt %s --interpret | FileCheck %s --check-prefix=RESULT
// RUN: ir-opt %s --lower-affine --convert-scf-to-cf --interpret | FileCheck %s --check-prefix=RESULT

// The programs that test the meaning of affine give the same once they are lowered.
// DEFINE: %{programs} = %S/../../dialect-affine/tests/interpret.mlir
// RUN: ir-opt %{programs} --split-input-file --lower-affine --interpret | FileCheck %{programs}
// RUN: ir-opt %{programs} --split-input-file --lower-affine --convert-scf-to-cf --interpret | FileCheck %{programs}

// A block computes each term once, and divides by a power of two with no division.
// CHECK-LABEL: func @terms
// CHECK:         scf.for %[[I:.*]] = %c0 to %arg1 step %c1
// CHECK-NEXT:      %[[LEFT:.*]] = arith.subi %arg1, %[[I]]
// CHECK-NEXT:      arith.constant 3
// CHECK-NEXT:      %[[ROW:.*]] = arith.shrsi %[[LEFT]], %c3
// CHECK-NEXT:      arith.constant 7
// CHECK-NEXT:      %[[COLUMN:.*]] = arith.andi %[[LEFT]], %c7
// CHECK-NEXT:      memref.load %arg0[%[[ROW]], %[[COLUMN]]]
// CHECK-NEXT:      memref.store %{{.*}}, %arg0[%[[COLUMN]], %[[ROW]]]
func.func @terms(%m: memref<8x8xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %0 = affine.load %m[(symbol(%n) - %i) floordiv 8, (symbol(%n) - %i) mod 8] : memref<8x8xf32>
    affine.store %0, %m[(symbol(%n) - %i) mod 8, (symbol(%n) - %i) floordiv 8] : memref<8x8xf32>
  }
  return
}

// Of -2, -1, 0 and 1, the greatest is 1 with a sign and -1 without.
// RESULT:      1
// RESULT-NEXT: -1
func.func @main() -> (si8, ui8) {
  %0:2 = affine.parallel (%i) = (-2) to (2) reduce ("maxs", "maxu") -> (si8, ui8) {
    %1 = arith.index_cast %i : index to i8
    %2 = builtin.unrealized_conversion_cast %1 : i8 to si8
    %3 = builtin.unrealized_conversion_cast %1 : i8 to ui8
    affine.yield %2, %3 : si8, ui8
  }
  return %0#0, %0#1 : si8, ui8
}
