// RUN: ir-opt %s --allow-unregistered-dialect --verify-diagnostics --pass-pipeline='builtin.module(func.func(buffer-deallocation-pipeline))' | FileCheck %s

!m = memref<4xf32>

// CHECK-LABEL: @carried_by_a_loop
// CHECK-NOT: memref.dealloc
// CHECK: "net.wait"
// CHECK-NEXT: memref.dealloc %alloc
func.func @carried_by_a_loop(%n: index) {
  %a = memref.alloc() : !m
  %first = "net.send"(%a) : (!m) -> !net.token
  %last = scf.for %i = %n to %n step %n iter_args(%t = %first) -> !net.token {
    %next = "net.after"(%t) : (!net.token) -> !net.token
    scf.yield %next : !net.token
  }
  "net.wait"(%last) : (!net.token) -> ()
  return
}

// CHECK-LABEL: @made_in_an_arm
// CHECK-NOT: memref.dealloc
// CHECK: "net.wait"
// CHECK-NEXT: memref.dealloc %alloc
func.func @made_in_an_arm(%c: i1, %idle: !net.token) {
  %a = memref.alloc() : !m
  %t = scf.if %c -> !net.token {
    %sent = "net.send"(%a) : (!m) -> !net.token
    scf.yield %sent : !net.token
  } else {
    scf.yield %idle : !net.token
  }
  "net.wait"(%t) : (!net.token) -> ()
  return
}

// CHECK-LABEL: @carried_by_branches
// CHECK-NOT: memref.dealloc
// CHECK: "net.wait"
// CHECK-NEXT: memref.dealloc %alloc
func.func @carried_by_branches(%c: i1, %idle: !net.token) {
  %a = memref.alloc() : !m
  cf.br ^again(%idle : !net.token)
^again(%t: !net.token):
  %next = "net.send"(%t, %a) : (!net.token, !m) -> !net.token
  cf.cond_br %c, ^again(%next : !net.token), ^done(%next : !net.token)
^done(%last: !net.token):
  "net.wait"(%last) : (!net.token) -> ()
  return
}

// CHECK-LABEL: @outlives_its_iteration
// CHECK-NOT: memref.dealloc
func.func @outlives_its_iteration(%n: index, %idle: !net.token) {
  %last = scf.for %i = %n to %n step %n iter_args(%t = %idle) -> !net.token {
    // expected-warning@+1 {{never freed, because a value that may refer to it leaves the region}}
    %a = memref.alloc() : !m
    %next = "net.send"(%t, %a) : (!net.token, !m) -> !net.token
    // expected-note@+1 {{that happens here}}
    scf.yield %next : !net.token
  }
  "net.wait"(%last) : (!net.token) -> ()
  return
}
