// RUN: ir-opt %s --interpret | FileCheck %s --strict-whitespace

// The functions of MLIR's runner libraries need only be declared.
func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI32(memref<?xi32, strided<[?], offset: ?>>) attributes {llvm.emit_c_interface}
func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64 attributes {llvm.emit_c_interface}
func.func private @printI64(i64)
func.func private @printF64(f64)
func.func private @printComma()
func.func private @printNewline()

memref.global constant @cube : memref<2x2x2xf32> = dense<[[[1.0, 2.5], [-3.0, 1.0e7]], [[0.0, 0.125], [7.0, 8.0]]]>
memref.global constant @row : memref<4xi32> = dense<[1, -2, 3, -4]>

func.func @main() {
  // CHECK:               Unranked Memref base@ = 0x{{[0-9a-f]+}} rank = 3 offset = 0 sizes = [2, 2, 2] strides = [4, 2, 1] data =
  // CHECK-NEXT{LITERAL}: [[[1,    2.5],
  // CHECK-NEXT:          {{^}}  [-3,    1e+07]],
  // CHECK-NEXT{LITERAL}: [[0,    0.125],
  // CHECK-NEXT:          {{^}}  [7,    8]]]
  %cube = memref.get_global @cube : memref<2x2x2xf32>
  %any = memref.cast %cube : memref<2x2x2xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()

  // CHECK-NEXT: Memref base@ = 0x{{[0-9a-f]+}} rank = 1 offset = 1 sizes = [2] strides = [2] data =
  // CHECK-NEXT: [-2,  -4]
  %row = memref.get_global @row : memref<4xi32>
  %odd = memref.subview %row[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  %view = memref.cast %odd : memref<2xi32, strided<[2], offset: 1>> to memref<?xi32, strided<[?], offset: ?>>
  call @printMemref1dI32(%view) : (memref<?xi32, strided<[?], offset: ?>>) -> ()

  // CHECK-NEXT: 0, 0.333333
  %mismatches = call @verifyMemRefF32(%any, %any) : (memref<*xf32>, memref<*xf32>) -> i64
  %third = arith.constant 0.3333333333 : f64
  call @printI64(%mismatches) : (i64) -> ()
  call @printComma() : () -> ()
  call @printF64(%third) : (f64) -> ()
  call @printNewline() : () -> ()
  return
}
