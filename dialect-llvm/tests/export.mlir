// RUN: ir-opt %s --emit=llvm-ir | FileCheck %s
// RUN: ir-opt %s --emit=llvm-ir --emit-line-info | FileCheck %s --check-prefix=LINES

// CHECK: target triple = "x86_64-unknown-linux-gnu"
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  // CHECK: @"1 \22name\22\0A" = global [3 x i8] c"\22\5C\0A"
  llvm.mlir.global @"1 \22name\22\0A"("\22\\\n")

  // A large array is written as its bytes.
  // CHECK: @ones = constant [1024 x i8] c"\00\00\80?\00\00\80?{{.*}}\80?", align 16
  llvm.mlir.global constant @ones(dense<1.0> : tensor<16x16xf32>) : !llvm.array<16 x array<16 x f32>>
  // CHECK: @negative = global [2 x half] [half 0xH8000, half 0xH8000]
  llvm.mlir.global @negative(dense<-0.0> : tensor<2xf16>) : !llvm.array<2 x f16>
  // CHECK: @resource = global [2 x i16] [i16 1, i16 -2]
  llvm.mlir.global @resource(dense_resource<two> : tensor<2xi16>) : !llvm.array<2 x i16>
  // CHECK: @unsigned = global i32 255
  llvm.mlir.global @unsigned(255 : ui8) : i32

  // The second edge to one block needs a block of its own, to bring another value.
  // CHECK-LABEL: define i32 @choose(i1 %v0, i32 %v1)
  //       CHECK:   br i1 %v0, label %b1, label %[[EDGE:.*]]
  //  CHECK-NEXT: [[EDGE]]:
  //  CHECK-NEXT:   br label %b1
  //       CHECK:   phi i32 [ %v1, %b0 ], [ 5, %[[EDGE]] ]
  llvm.func @choose(%c: i1, %x: i32) -> i32 {
    %five = llvm.mlir.constant(5 : index) : i32
    llvm.cond_br %c, ^end(%x : i32), ^end(%five : i32)
  ^end(%result: i32):
    llvm.return %result : i32
  }

  // CHECK-LABEL: @long_constant
  //       CHECK:   %[[TABLE:.*]] = freeze <12 x double> <double 0x3FF0000000000000,
  //  CHECK-NEXT:   fadd <12 x double> %[[TABLE]], %[[TABLE]]
  llvm.func @long_constant() -> vector<12xf64> {
    %table = llvm.mlir.constant(dense<[1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12.]> : vector<12xf64>) : vector<12xf64>
    %sum = llvm.fadd %table, %table : vector<12xf64>
    llvm.return %sum : vector<12xf64>
  }

  // CHECK-NOT: !dbg
  // LINES: define i32 @lines(i32 %v0) !dbg ![[FUNCTION:[0-9]+]]
  // LINES: add i32 %v0, %v0, !dbg !DILocation(line: 4, column: 9, scope: ![[FUNCTION]])
  // LINES: mul i32 %v1, %v1, !dbg !DILocation(line: 70, column: 2, scope: ![[INCLUDED:[0-9]+]])
  // LINES: ret i32 %v2, !dbg !DILocation(line: 0, column: 0, scope: ![[FUNCTION]])
  // LINES: ![[FILE:[0-9]+]] = !DIFile(filename: "a \22b\22.toy"
  // LINES: ![[FUNCTION]] = distinct !DISubprogram(name: "lines", file: ![[FILE]], line: 3,
  // LINES: ![[INCLUDED]] = !DILexicalBlockFile(scope: ![[FUNCTION]],
  llvm.func @lines(%x: i32) -> i32 {
    %0 = llvm.add %x, %x : i32 loc("a \22b\22.toy":4:9)
    %1 = llvm.mul %0, %0 : i32 loc("square"("other.toy":70:2))
    llvm.return %1 : i32 loc(unknown)
  } loc("a \22b\22.toy":3:1)
}

{-# dialect_resources: { builtin: { two: "0x020000000100FEFF" } } #-}
