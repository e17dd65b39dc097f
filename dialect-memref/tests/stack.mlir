// RUN: ir-opt %s --allow-unregistered-dialect --inline | FileCheck %s
// No pass makes the stack grow with the number of iterations.

func.func private @use(memref<64xf32>)

func.func private @scratch() {
  %m = memref.alloca() : memref<64xf32>
  call @use(%m) : (memref<64xf32>) -> ()
  return
}

// CHECK-LABEL: @calls
// CHECK: memref.alloca
// CHECK: scf.for
// CHECK-NEXT: call @scratch
// CHECK: ^bb1:
// CHECK-NEXT: call @scratch
func.func @calls(%n: index, %m: index, %c: i1) {
  call @scratch() : () -> ()
  scf.for %i = %n to %m step %n {
    func.call @scratch() : () -> ()
  }
  cf.br ^again
^again:
  call @scratch() : () -> ()
  cf.cond_br %c, ^again, ^done
^done:
  return
}

// CHECK-LABEL: @scopes
// CHECK-COUNT-2: memref.alloca_scope
func.func @scopes(%n: index, %m: index) {
  scf.for %i = %n to %m step %n {
    memref.alloca_scope {
      %a = memref.alloca() : memref<64xf32>
      func.call @use(%a) : (memref<64xf32>) -> ()
    }
  }
  scf.for %i = %n to %m step %n {
    memref.alloca_scope {
      scf.for %j = %n to %m step %n {
        %a = memref.alloca() : memref<64xf32>
        func.call @use(%a) : (memref<64xf32>) -> ()
      }
    }
  }
  return
}

// CHECK: "gpu.func"
// CHECK-NEXT: memref.alloca
"gpu.func"() ({
  %a = memref.alloca() : memref<64xf32>
  "gpu.return"(%a) : (memref<64xf32>) -> ()
}) : () -> ()
