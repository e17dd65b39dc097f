// RUN: not ir-opt %s --split-input-file --lower-to-llvm=use-generic-functions 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR --input-file=%t

// Vectors are aligned as LLVM's loads take them to be.
// CHECK-LABEL: func @vectors
//   CHECK-DAG:   llvm.mlir.constant(63 : i64)
//   CHECK-DAG:   llvm.call @_mlir_memref_to_llvm_alloc
//       CHECK:   llvm.alloca {{.*}} {alignment = 64 : i64}
//       CHECK:   llvm.call @_mlir_memref_to_llvm_free
func.func @vectors(%n: index) {
  %heap = memref.alloc(%n) : memref<?xvector<2x12xf32>>
  %stack = memref.alloca(%n) : memref<?xvector<2x12xf32>>
  memref.copy %heap, %stack : memref<?xvector<2x12xf32>> to memref<?xvector<2x12xf32>>
  memref.dealloc %heap : memref<?xvector<2x12xf32>>
  return
}

// A view whose type states its layout costs nothing.
// CHECK-LABEL: func @static_view
//   CHECK-NOT:   {{llvm\.(add|mul|insertvalue)}}
//       CHECK:   llvm.getelementptr {{.*}}%arg1[{{.*}}]
//  CHECK-NEXT:   llvm.load
func.func @static_view(%m: memref<4x8xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %row = memref.subview %m[2, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: 16>>
  %x = memref.load %row[%c1] : memref<8xf32, strided<[1], offset: 16>>
  return %x : f32
}

// CHECK-LABEL: func @spaces
//       CHECK:   llvm.addrspacecast {{.*}} to !llvm.ptr<3>
//       CHECK:   llvm.intr.memcpy
//       CHECK:   llvm.addrspacecast {{.*}} to !llvm.ptr<1>
func.func @spaces() {
  %m = memref.alloc() : memref<i1, 3>
  %unranked = memref.cast %m : memref<i1, 3> to memref<*xi1, 3>
  %moved = memref.memory_space_cast %unranked : memref<*xi1, 3> to memref<*xi1, 1>
  memref.dealloc %moved : memref<*xi1, 1>
  return
}

// CHECK-LABEL: func @ownership
//       CHECK:   llvm.call @_mlir_memref_to_llvm_alloc
//       CHECK:   llvm.cond_br
func.func @ownership(%m: memref<0x4xindex>, %owned: i1) -> memref<0x4xindex> {
  %copy = bufferization.clone %m : memref<0x4xindex> to memref<0x4xindex>
  bufferization.dealloc (%m : memref<0x4xindex>) if (%owned)
  return %copy : memref<0x4xindex>
}

// CHECK: llvm.mlir.global external @elsewhere()
memref.global @elsewhere : memref<2xf32>
// CHECK: llvm.mlir.global private @here()
memref.global "private" @here : memref<2xf32>

// -----

func.func @odd_width(%m: memref<i7>, %x: i7) {
  // ERROR: `memref.atomic_rmw` cannot be lowered to llvm
  // ERROR: i7 cannot be updated atomically
  %old = memref.atomic_rmw addi %x, %m[] : (i7, memref<i7>) -> i7
  return
}
