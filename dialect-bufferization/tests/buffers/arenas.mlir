// RUN: ir-opt %s --plan-memory | FileCheck %s
// RUN: ir-opt %s --plan-memory=arena-argument | FileCheck %s --check-prefix=GIVEN

!f = memref<256xf32>
!i = memref<256xi32>
func.func private @convert(!f, !i)

// CHECK-LABEL: @a_result_holds_an_earlier_temporary
// CHECK-COUNT-2: memref.alloc() {{.*}} : memref<1024xi8>
// CHECK-NOT: memref.alloc
// CHECK: return
// GIVEN-LABEL: @a_result_holds_an_earlier_temporary
// GIVEN-SAME: memref<2048xi8>
func.func @a_result_holds_an_earlier_temporary(%m: !f) -> !i {
  %a = memref.alloc() : !f
  memref.copy %m, %a : !f to !f
  %b = memref.alloc() : !f
  memref.copy %a, %b : !f to !f
  %r = memref.alloc() : !i
  call @convert(%b, %r) : (!f, !i) -> ()
  return %r : !i
}

// CHECK-LABEL: func private @step
// CHECK-NOT: memref.alloc
// CHECK: return
func.func private @step(%m: !f) -> !i {
  %a = memref.alloc() : !f
  memref.copy %m, %a : !f to !f
  %r = memref.alloc() : !i
  call @convert(%a, %r) : (!f, !i) -> ()
  return %r : !i
}

// CHECK-LABEL: @callees_in_a_loop_allocate_once
// CHECK-NEXT: memref.alloc() {{.*}} : memref<2048xi8>
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @callees_in_a_loop_allocate_once(%m: !f, %n: index) {
  scf.for %i = %n to %n step %n {
    %r = func.call @step(%m) : (!f) -> !i
    func.call @convert(%m, %r) : (!f, !i) -> ()
  }
  return
}

// An arena would hold the bytes of %a while the buffer of unknown size lives.
// CHECK-LABEL: @the_peak_comes_first
// CHECK-NOT: xi8>
// CHECK: return
// GIVEN-LABEL: @the_peak_comes_first
// GIVEN-SAME: memref<2048xi8>
func.func @the_peak_comes_first(%m: !f, %n: index) -> f32 {
  %a = memref.alloc() : !f
  %b = memref.alloc() : !f
  memref.copy %a, %b : !f to !f
  %d = memref.alloc(%n) : memref<?xf32>
  memref.copy %b, %d : !f to memref<?xf32>
  %x = memref.load %d[%n] : memref<?xf32>
  return %x : f32
}
