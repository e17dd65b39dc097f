// RUN: ir-opt %s --split-input-file --convert-scf-to-cf --verify-diagnostics | FileCheck %s

// The body of an `affine.for` must be one block.
// CHECK:      affine.for
// CHECK-NEXT:   scf.if
func.func @nested(%c: i1) {
  affine.for %i = 0 to 4 {
    scf.if %c {
    }
  }
  return
}

// -----

func.func @shared(%t: tensor<4xf32>) {
  // expected-error @+1 {{`scf.forall` shares tensors, so it cannot be lowered; run `--bufferize` first}}
  %0 = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
    }
  }
  return
}
