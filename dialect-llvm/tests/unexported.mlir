// RUN: ir-opt %s --split-input-file --verify-diagnostics --emit=llvm-ir

llvm.func @f(%x: i32) {
  // expected-error @+1 {{`arith.addi` cannot be written as LLVM IR: it is not of the `llvm` dialect; lower it first}}
  %0 = arith.addi %x, %x : i32
  llvm.return
}

// -----

// expected-error @+1 {{`llvm.comdat` cannot be written as LLVM IR: it is not among the ops}}
"llvm.comdat"() <{sym_name = "group"}> ({}) : () -> ()

// -----

// expected-error @+1 {{has no zero byte}}
llvm.func @"a\00b"()

// -----

llvm.func @f(!llvm.struct<"pair", (i32, i32)>)
// expected-error @+1 {{two structs have the name "pair"}}
llvm.func @g(!llvm.struct<"pair", (i64, i64)>)

// -----

// expected-error @+1 {{the struct "list" holds itself}}
llvm.func @f(!llvm.struct<"list", (i32, struct<"list">)>)

// -----

// expected-error @+1 {{a value of type i32 cannot have `llvm.noalias}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error @+1 {{more than 4 GiB}}
llvm.mlir.global @huge(dense<1> : tensor<1000000000000xi32>) : !llvm.array<1000000000000 x i32>

// -----

// expected-error @+1 {{more than 67108864 elements}}
llvm.mlir.global @huge(dense<true> : tensor<1000000000000xi1>) : !llvm.array<1000000000000 x i1>

// -----

// expected-error @+1 {{the resource "absent" has no data}}
llvm.mlir.global @weights(dense_resource<absent> : tensor<4xf32>) : !llvm.array<4 x f32>

// -----

llvm.mlir.global @square() : i32 {
  %0 = llvm.mlir.constant(3 : i32) : i32
  // expected-error @+1 {{is no constant expression}}
  %1 = llvm.mul %0, %0 : i32
  llvm.return %1 : i32
}
