// RUN: ir-opt %s --canonicalize | FileCheck %s

// An `index` stands for an integer of the result's width, so this sum wraps.
// CHECK-LABEL: @wraps
//  CHECK-NEXT:   llvm.mlir.constant(-2 : i8) : i8
llvm.func @wraps() -> i8 {
  %0 = llvm.mlir.constant(127 : index) : i8
  %1 = llvm.add %0, %0 : i8
  llvm.return %1 : i8
}

// CHECK-LABEL: @converts
//  CHECK-NEXT:   llvm.mlir.constant(2.550000e+02 : f32) : f32
llvm.func @converts(%other: f32) -> f32 {
  %ones = llvm.mlir.constant(-1 : i8) : i8
  %nan = llvm.mlir.constant(0x7FC00000 : f32) : f32
  %float = llvm.uitofp %ones : i8 to f32
  %holds = llvm.fcmp "ult" %float, %nan : f32
  %result = llvm.select %holds, %float, %other : i1, f32
  llvm.return %result : f32
}

// CHECK-LABEL: @undefined
//       CHECK:   llvm.sdiv
llvm.func @undefined() -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %0 = llvm.sdiv %zero, %zero : i32
  llvm.return %0 : i32
}

!pair = !llvm.struct<(i32, array<2 x i32>)>

// CHECK-LABEL: @members
//   CHECK-NOT:   llvm.extractvalue {{.*}}[0]
//       CHECK:   %[[INNER:.*]] = llvm.extractvalue %{{.*}}[1, 0]
//       CHECK:   llvm.sub %arg1, %[[INNER]]
llvm.func @members(%s: !pair, %x: i32, %row: !llvm.array<2 x i32>) -> i32 {
  %0 = llvm.insertvalue %x, %s[0] : !pair
  %1 = llvm.insertvalue %x, %0[1, 0] : !pair
  %2 = llvm.insertvalue %row, %1[1] : !pair
  %first = llvm.extractvalue %2[0] : !pair
  %inner = llvm.extractvalue %2[1, 0] : !pair
  %result = llvm.sub %first, %inner : i32
  llvm.return %result : i32
}
