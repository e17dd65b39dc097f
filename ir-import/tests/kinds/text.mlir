// RUN: kinds-opt %s | kinds-opt | FileCheck %s

// CHECK-LABEL: func @attributes
func.func @attributes() {
  // CHECK-NEXT: kinds.attrs -3 [1, 2] "load|store" left{{$}}
  kinds.attrs -3 [1, 2] "load|store" left wrap<none> {scale = 0.5 : f32, label = "\22); panic!(\22"}
  // CHECK-NEXT: kinds.attrs 0 [] load Back wrap<nsw> seed 9 {computed = 4 : i32, level = 5 : i64}
  kinds.attrs 0 [] load Back wrap<nsw> seed 9 {computed = 4 : i32, level = 5}
  // CHECK-NEXT: return {a = #kinds.layout<order = [1, 0], banks = 2>, b = #kinds.layout<order = [], laneCount = 1, type = "x">}
  return {a = #kinds.layout<banks = 2, order = [1, 0], laneCount = -2, side = left>,
          b = #kinds.layout<order = [], type = "x", laneCount = 1>}
}

// CHECK-LABEL: func @built
//  CHECK-SAME:   {a = #kinds<sides[]>, b = #kinds<sides[left, Back]>}
func.func @built() -> vector<2xf16> attributes {a = #kinds<sides[]>, b = #kinds<sides [left, Back]>} {
  // CHECK-NEXT: = kinds.pair{{$}}
  %pair = kinds.pair
  return %pair : vector<2xf16>
}

// CHECK-LABEL: func @shaped_in_cpp
func.func @shaped_in_cpp(%tile: !kinds.tile<f32>) {
  // CHECK-NEXT: "kinds.load"(%arg0)
  %row = "kinds.load"(%tile) : (!kinds.tile<f32>) -> vector<4xf32>
  return
}

// What C++ would read is kept, without the aliases that this file alone has.
!pair = tuple<i1, i8>
// CHECK-LABEL: func private @kept(
//  CHECK-SAME: !kinds.fn<(tuple<i1, i8>) -> "!pair">, !kinds<fn i1, i8>, !kinds.handle<tuple<i1, i8>>)
//  CHECK-SAME: {a = #kinds.wide<123456789012345678901234567890> : i128}
func.func private @kept(!kinds.fn<(!pair)   // a comment
    -> "!pair">, !kinds<fn i1, i8>, !kinds.handle<!pair>)
    attributes {a = #kinds.wide<123456789012345678901234567890> : i128}

// CHECK-LABEL: func @inferred
func.func @inferred(%x: f32, %i: index, %t: tensor<?xf32>) -> (f32, !kinds.token) {
  // CHECK-NEXT: = kinds.pack %arg0 : f32
  %box, %token = kinds.pack %x : f32
  // CHECK-NEXT: kinds.unpack %{{.*}} : <f32>
  %y = kinds.unpack %box : !kinds.box<f32>
  // CHECK-NEXT: "kinds.guess"(%arg0) : (f32) -> i1
  %flag = "kinds.guess"(%x) : (f32) -> i1
  // CHECK-NEXT: kinds.lists (%arg1, %arg1), () at [4, %arg1]
  kinds.lists (%i, %i), () at [4, %i]
  // CHECK-NEXT: kinds.abs %arg2 : (tensor<?xf32>) -> tensor<4xf32>
  %abs = kinds.abs %t : (tensor<?xf32>) -> tensor<4xf32>
  return %y, %token : f32, !kinds.token
}

//      CHECK: kinds.module @empty {
// CHECK-NEXT: }
kinds.module @empty {}

//      CHECK: kinds.net {
// CHECK-NEXT:   %[[LOOP:.*]] = kinds.and %[[LOOP]], %[[LOOP]]
kinds.net {
  %loop = kinds.and %loop, %loop : i1
}
