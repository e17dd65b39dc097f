// RUN: ir-opt %s --verify-roundtrip | FileCheck %s

// What the dialect does not define is kept, and so is what its aliases stand for.
#file = #llvm.di_file<"a.c" in "">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, file = #file>

// CHECK: unit = #llvm.di_compile_unit<id = distinct[0]<>, file = #llvm.di_file<"a.c" in "">>
llvm.func @f(%x: i32) attributes {unit = #unit} {
  // CHECK: "llvm.intr.is.constant"(%arg0) : (i32) -> i1
  %0 = "llvm.intr.is.constant"(%x) : (i32) -> i1
  // MLIR keeps such an attribute beside the flags of that name.
  // CHECK: llvm.add %arg0, %arg0 overflow<nuw> {overflowFlags = #llvm.overflow<nsw>} : i32
  %1 = llvm.add %x, %x overflow<nuw> {overflowFlags = #llvm.overflow<nsw>} : i32
  llvm.return
}

// CHECK: @recursive(!llvm.struct<"tree", (ptr<1>, array<2 x struct<"tree">>)>)
llvm.func @recursive(!llvm.struct<"tree", (!llvm.ptr<1>, array<2xstruct<"tree">>)>)
