// RUN: kinds-opt %s --canonicalize | FileCheck %s

// A write stays though it is not to a memref, and an unused read goes.
// CHECK-LABEL: func @effects
//  CHECK-NEXT:   "kinds.fill"
//  CHECK-NEXT:   kinds.copy
//  CHECK-NEXT:   return
func.func @effects(%box: !kinds.box<f32>, %m: memref<4xf32>) {
  %0 = kinds.unpack %box : <f32>
  %1 = "kinds.fill"(%box, %m) : (!kinds.box<f32>, memref<4xf32>) -> i1
  kinds.copy %m, %m : memref<4xf32>, memref<4xf32>
  return
}

// CHECK-LABEL: func @no_turn
//  CHECK-NEXT:   %[[WIDER:.*]] = kinds.turn %arg0 left 0 : (i8) -> i16
//  CHECK-NEXT:   %[[FLOAT:.*]] = kinds.turn %arg1 left 0 : (f32) -> f32
//  CHECK-NEXT:   return %arg0, %[[WIDER]], %[[FLOAT]]
func.func @no_turn(%x: i8, %y: f32) -> (i8, i16, f32) {
  %0 = kinds.turn %x left 0 : (i8) -> i8
  %1 = kinds.turn %x left 0 : (i8) -> i16
  %2 = kinds.turn %y left 0 : (f32) -> f32
  return %0, %1, %2 : i8, i16, f32
}

// CHECK-LABEL: func @turn_once
//  CHECK-NEXT:   %[[AND:.*]] = kinds.and %arg0, %arg0
//  CHECK-NEXT:   kinds.turn %[[AND]] Back 3 : (i64) -> f32
func.func @turn_once(%x: i64) -> f32 {
  %0 = kinds.turn %x left 2 : (i64) -> i8
  %1 = kinds.turn %0 left 3 : (i8) -> f32
  return %1 : f32
}

// CHECK-LABEL: func @either
//  CHECK-NEXT:   %[[AND:.*]] = kinds.and %arg0, %arg1
//  CHECK-NEXT:   return %[[AND]]
func.func @either(%x: i8, %y: i8) -> i8 {
  %0 = kinds.and %x, %y : i8
  %1 = kinds.and %x, %0 : i8
  return %1 : i8
}

// A pattern with C++ in it is left out whole.
// CHECK-LABEL: func @not_guessed
//  CHECK-NEXT:   kinds.max
func.func @not_guessed(%x: f32, %y: f32) -> f32 {
  %0 = kinds.max %x, %y : f32
  return %0 : f32
}
