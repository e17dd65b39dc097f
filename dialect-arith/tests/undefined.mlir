// RUN: not ir-opt %s --split-input-file --interpret 2>&1 | FileCheck %s

// An undefined op stops the program. Poison does once it is returned, with a note at its origin.
func.func @main() -> i8 {
  %a = arith.constant 1 : i8
  %b = arith.constant 0 : i8
  // CHECK: `arith.divui` divides by zero
  %0 = arith.divui %a, %b : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 1 : i8
  %b = arith.constant 0 : i8
  // CHECK: `arith.remui` divides by zero
  %0 = arith.remui %a, %b : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant -128 : i8
  %b = arith.constant -1 : i8
  // CHECK: `arith.ceildivsi` overflows in dividing -128 by -1
  %0 = arith.ceildivsi %a, %b : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant -128 : i8
  %b = arith.constant -1 : i8
  // CHECK: `arith.remsi` overflows in dividing -128 by -1
  %0 = arith.remsi %a, %b : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 100 : i8
  %b = arith.constant 100 : i8
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.addi %a, %b overflow<nsw> : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 1 : i8
  %b = arith.constant 2 : i8
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.subi %a, %b overflow<nuw> : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant -128 : i8
  %b = arith.constant -1 : i8
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.muli %a, %b overflow<nsw> : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 1 : i8
  %b = arith.constant 7 : i8
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.shli %a, %b overflow<nsw> : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 1 : i8
  %b = arith.constant 8 : i8
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.shrui %a, %b : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 6 : i8
  %b = arith.constant 2 : i8
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.shrsi %a, %b exact : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 7 : i8
  %b = arith.constant 2 : i8
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.divsi %a, %b exact : i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant 200 : i32
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.trunci %a overflow<nsw> : i32 to i8
  return %0 : i8
}

// -----

func.func @main() -> i8 {
  %a = arith.constant -1.0 : f32
  // CHECK: :[[@LINE+1]]:{{.*}} it comes from here
  %0 = arith.fptoui %a : f32 to i8
  return %0 : i8
}
