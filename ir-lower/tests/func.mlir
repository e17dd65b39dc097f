// RUN: ir-opt %s --split-input-file --convert-func-to-llvm --convert-arith-to-llvm --convert-cf-to-llvm | FileCheck %s --implicit-check-not=unrealized
// RUN: ir-opt %s --split-input-file --convert-cf-to-llvm --convert-arith-to-llvm --convert-func-to-llvm | FileCheck %s --implicit-check-not=unrealized
// RUN: ir-opt %s --split-input-file --convert-to-llvm | FileCheck %s --implicit-check-not=unrealized

// A block takes only the fields that the type does not state, and a function takes all.
// CHECK-LABEL: llvm.func @forward(
//  CHECK-SAME:     %[[A:.*]]: !llvm.ptr, %[[B:.*]]: !llvm.ptr, %{{.*}}: i64, %[[SIZE:.*]]: i64, %{{.*}}: i64)
//   CHECK-DAG:   %[[ZERO:.*]] = llvm.mlir.constant(0 : i64)
//   CHECK-DAG:   %[[ONE:.*]] = llvm.mlir.constant(1 : i64)
//  CHECK-NEXT:   llvm.br ^bb1(%[[A]], %[[B]], %[[SIZE]] :
//  CHECK-NEXT: ^bb1(%[[C:.*]]: !llvm.ptr, %[[D:.*]]: !llvm.ptr, %[[N:.*]]: i64):
//  CHECK-NEXT:   llvm.call @take(%[[C]], %[[D]], %[[ZERO]], %[[N]], %[[ONE]])
func.func @forward(%m: memref<?xf32>) {
  cf.br ^next(%m : memref<?xf32>)
^next(%n: memref<?xf32>):
  call @take(%n) : (memref<?xf32>) -> ()
  return
}
func.func private @take(memref<?xf32>)

// -----

// CHECK-LABEL: llvm.func @types(
//  CHECK-SAME:   i64, i8, i8, vector<1xf32>, !llvm.array<2 x array<3 x vector<4xi64>>>, !llvm.struct<(f32, f32)>, !llvm.ptr,
//  CHECK-SAME:   i64, !llvm.ptr, !llvm.ptr<3>, !llvm.ptr<3>, i64)
//  CHECK-SAME:   -> !llvm.struct<(i1, struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>)>
func.func private @types(index, ui8, f8E5M2, vector<f32>, vector<2x3x4xindex>, complex<f32>, () -> (),
                         memref<*xf32>, memref<f32, 3>) -> (i1, memref<4xf32>)

// -----

// CHECK-LABEL: llvm.func @indirect(
//       CHECK:   %[[F:.*]] = llvm.mlir.addressof @pair
//       CHECK:   %[[BOTH:.*]] = llvm.call %[[F]]() : !llvm.ptr, () -> !llvm.struct<(i32, i64)>
//       CHECK:   %[[SECOND:.*]] = llvm.extractvalue %[[BOTH]][1]
//       CHECK:   llvm.return %[[SECOND]]
func.func @indirect() -> index {
  %f = constant @pair : () -> (i32, index)
  %0:2 = call_indirect %f() : () -> (i32, index)
  return %0#1 : index
}
func.func private @pair() -> (i32, index)

// -----

// CHECK-LABEL: llvm.func @bare(
//  CHECK-SAME:     %[[P:.*]]: !llvm.ptr {llvm.noalias}) -> !llvm.ptr
//  CHECK-NEXT:   llvm.return %[[P]]
func.func @bare(%m: memref<4xf32> {llvm.noalias}) -> memref<4xf32> attributes {llvm.bareptr} {
  return %m : memref<4xf32>
}

// -----

// A cast that a user has written to reach the struct.
// CHECK-LABEL: llvm.func @to_struct(
//       CHECK:   llvm.insertvalue %arg1, %{{.*}}[1]
func.func @to_struct(%m: memref<f32>) -> !llvm.struct<(ptr, ptr, i64)> {
  %0 = builtin.unrealized_conversion_cast %m : memref<f32> to !llvm.struct<(ptr, ptr, i64)>
  return %0 : !llvm.struct<(ptr, ptr, i64)>
}

// -----

// CHECK-LABEL: llvm.func @unreachable_block(
//       CHECK: ^bb1(%{{.*}}: i64):
func.func @unreachable_block(%i: index) -> index {
  return %i : index
^dead(%j: index):
  return %j : index
}
