// What `caller.c` calls.

!strided = memref<?xf32, strided<[?], offset: ?>>

// C passes a pointer to each descriptor.
func.func @scale(%values: !strided, %factor: f32) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = memref.dim %values, %zero : !strided
  scf.for %i = %zero to %count step %one {
    %old = memref.load %values[%i] : !strided
    %new = arith.mulf %old, %factor : f32
    memref.store %new, %values[%i] : !strided
  }
  return
}

// C passes the fields of the descriptor one by one.
func.func @sum(%values: !strided) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %start = arith.constant 0.0 : f32
  %count = memref.dim %values, %zero : !strided
  %sum = scf.for %i = %zero to %count step %one iter_args(%partial = %start) -> f32 {
    %value = memref.load %values[%i] : !strided
    %next = arith.addf %partial, %value : f32
    scf.yield %next : f32
  }
  return %sum : f32
}

// C gets the descriptor through its first argument, and frees the buffer.
func.func @squares(%count: index) -> memref<?xf32> attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %squares = memref.alloc(%count) {alignment = 64} : memref<?xf32>
  scf.for %i = %zero to %count step %one {
    %square = arith.muli %i, %i : index
    %integer = arith.index_cast %square : index to i32
    %float = arith.sitofp %integer : i32 to f32
    memref.store %float, %squares[%i] : memref<?xf32>
  }
  return %squares : memref<?xf32>
}

// C defines `_mlir_ciface_report`.
func.func private @report(!strided) attributes {llvm.emit_c_interface}

memref.global "private" constant @table : memref<4xf32> = dense<[10.0, 20.0, 30.0, 40.0]>

func.func @report_table() {
  %table = memref.get_global @table : memref<4xf32>
  %tail = memref.subview %table[1] [3] [1] : memref<4xf32> to memref<3xf32, strided<[1], offset: 1>>
  %any = memref.cast %tail : memref<3xf32, strided<[1], offset: 1>> to !strided
  call @report(%any) : (!strided) -> ()
  return
}
