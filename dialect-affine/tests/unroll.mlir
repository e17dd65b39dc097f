// RUN: ir-opt %s --affine-loop-unroll | FileCheck %s
// RUN: ir-opt %s --affine-loop-unroll="unroll-factor=-1 unroll-num-reps=2" | FileCheck %s --check-prefix=FULL
// RUN: ir-opt %s --affine-loop-unroll="unroll-factor=-1 unroll-full-threshold=3" | FileCheck %s --check-prefix=SHORT
// RUN: ir-opt %s --affine-loop-unroll=cleanup-unroll | FileCheck %s --check-prefix=CLEANUP
// RUN: not ir-opt %s --affine-loop-unroll=unroll-factor=0 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not ir-opt %s --affine-loop-unroll=unroll-factor=9999999 2>&1 | FileCheck %s --check-prefix=HUGE

// RUN: ir-opt %s --interpret > %t
// RUN: ir-opt %s --affine-loop-unroll --interpret | diff %t -
// RUN: ir-opt %s --affine-loop-unroll="unroll-factor=3 unroll-num-reps=2 cleanup-unroll" --interpret | diff %t -
// RUN: ir-opt %s --affine-loop-unroll="unroll-factor=16 unroll-up-to-factor" --interpret | diff %t -
// RUN: ir-opt %s --affine-loop-unroll="unroll-factor=-1 unroll-num-reps=2" --interpret | diff %t -

// ZERO: `unroll-factor` must be positive or -1, found 0
// HUGE: `affine.for` cannot be unrolled 9999999 times: the limit is 1048576 ops

func.func @mix(%hash: i64, %i: index) -> i64 {
  %c31 = arith.constant 31 : i64
  %0 = arith.muli %hash, %c31 : i64
  %1 = arith.index_cast %i : index to i64
  %2 = arith.addi %0, %1 : i64
  return %2 : i64
}

// CHECK-LABEL: func @constant
// CHECK:         %[[MAIN:.*]] = affine.for %{{.*}} = 1 to 17 step 8
// CHECK-COUNT-4:   call @mix
// CHECK-NEXT:      affine.yield
// CHECK:         affine.for %{{.*}} = 17 to 20 step 2 iter_args(%{{.*}} = %[[MAIN]])
// FULL-LABEL: func @constant
// FULL-NOT:     affine.for
// SHORT-LABEL: func @constant
// SHORT-NEXT:    affine.for %{{.*}} = 1 to 20 step 2
// CLEANUP-LABEL: func @constant
// CLEANUP:         affine.yield
// CLEANUP-NOT:     affine.for
// CLEANUP-COUNT-2: call @mix
// CLEANUP-NEXT:    return
func.func @constant(%seed: i64) -> i64 {
  %0 = affine.for %i = 1 to 20 step 2 iter_args(%hash = %seed) -> i64 {
    %1 = func.call @mix(%hash, %i) : (i64, index) -> i64
    affine.yield %1 : i64
  }
  return %0 : i64
}

// The inner loop has a known length, but no known start.
// CHECK-LABEL: func @tiled
// CHECK:         affine.for %{{.*}} = 0 to 12 step 4
// CHECK-NOT:       affine.for
// FULL-LABEL: func @tiled
// FULL-NOT:      affine.for
// FULL-COUNT-12: call @mix
// SHORT-LABEL:   func @tiled
// SHORT-COUNT-3:   affine.for
func.func @tiled(%seed: i64) -> i64 {
  %0 = affine.for %i = 0 to 12 step 4 iter_args(%outer = %seed) -> i64 {
    %1 = affine.for %j = affine_map<(d0) -> (d0 + 1)>(%i) to affine_map<(d0) -> (d0 + 5)>(%i)
        iter_args(%hash = %outer) -> i64 {
      %2 = func.call @mix(%hash, %j) : (i64, index) -> i64
      affine.yield %2 : i64
    }
    affine.yield %1 : i64
  }
  return %0 : i64
}

// The second loop must not run where the range is empty.
// CHECK-LABEL: func @dynamic
// CHECK:         affine.for {{.*}} step 12
// CHECK:         affine.for %{{.*}} = max {{.*}} step 3
// FULL-LABEL: func @dynamic
// FULL-NEXT:    affine.for
func.func @dynamic(%seed: i64, %from: index, %to: index) -> i64 {
  %0:2 = affine.for %i = %from to %to step 3 iter_args(%a = %seed, %b = %seed) -> (i64, i64) {
    %1 = func.call @mix(%b, %i) : (i64, index) -> i64
    affine.yield %1, %a : i64, i64
  }
  return %0#0 : i64
}

func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %c2 = arith.constant 2 : index
  %c-20 = arith.constant -20 : index
  %c40 = arith.constant 40 : index
  %c1 = arith.constant 1 : index
  %0 = call @constant(%one) : (i64) -> i64
  %1 = call @tiled(%0) : (i64) -> i64
  %2 = scf.for %to = %c-20 to %c40 step %c1 iter_args(%hash = %1) -> i64 {
    %3 = func.call @dynamic(%hash, %c2, %to) : (i64, index, index) -> i64
    scf.yield %3 : i64
  }
  return %2 : i64
}
