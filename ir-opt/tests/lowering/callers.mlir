// The functions that `callers.c` calls, and that call it.

!view = memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func @element(%m: !view, %i: index, %j: index) -> f32 attributes {llvm.emit_c_interface} {
  %0 = memref.load %m[%i, %j] : !view
  return %0 : f32
}

func.func @bare_second(%m: memref<4xi32>) -> i32 attributes {llvm.bareptr} {
  %c1 = arith.constant 1 : index
  %0 = memref.load %m[%c1] : memref<4xi32>
  return %0 : i32
}

func.func @filled(%n: index, %x: i32) -> (memref<?xi32>, i32) attributes {llvm.emit_c_interface} {
  %m = memref.alloc(%n) : memref<?xi32>
  affine.for %i = 0 to %n {
    affine.store %x, %m[%i] : memref<?xi32>
  }
  %square = arith.muli %x, %x : i32
  return %m, %square : memref<?xi32>, i32
}

func.func @forget_rank(%m: !view) -> memref<*xf32> attributes {llvm.emit_c_interface} {
  %0 = memref.cast %m : !view to memref<*xf32>
  return %0 : memref<*xf32>
}

func.func private @transposed_in_c(memref<*xf32>) -> !view attributes {llvm.emit_c_interface}

func.func @through_c(%m: !view, %i: index, %j: index) -> f32 attributes {llvm.emit_c_interface} {
  %unranked = call @forget_rank(%m) : (!view) -> memref<*xf32>
  %transposed = call @transposed_in_c(%unranked) : (memref<*xf32>) -> !view
  %0 = call @element(%transposed, %i, %j) : (!view, index, index) -> f32
  return %0 : f32
}
