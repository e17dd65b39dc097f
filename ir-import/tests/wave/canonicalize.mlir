// RUN: wave-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @there_and_back
//  CHECK-NEXT:   %[[TONE:.*]] = wave.tone sine 440 : <8000>
//  CHECK-NEXT:   %[[INVERTED:.*]] = wave.invert %[[TONE]] : <8000>
//  CHECK-NEXT:   "wave.play"(%[[INVERTED]]) <{repeatCount = 1 : i32}>
func.func @there_and_back() {
  %0 = wave.tone sine 440 : <8000>
  %1 = wave.reverse %0 : <8000>
  %2 = wave.invert %1 : <8000>
  %3 = wave.reverse %2 : <8000>
  "wave.play"(%3) : (!wave.signal<8000>) -> ()
  return
}
