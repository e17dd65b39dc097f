// RUN: ir-opt %s --split-input-file --allow-unregistered-dialect --lower-to-llvm --verify-diagnostics

func.func @foreign_op(%x: index) -> index {
  // expected-error @below {{`my.op` cannot be lowered to llvm}}
  // expected-note @unknown {{write a `#[pattern(lower)]`}}
  %0 = "my.op"(%x) : (index) -> index
  return %0 : index
}

// -----

// expected-error @below {{`func.func` cannot be lowered to llvm}}
// expected-note @unknown {{llvm has no type for tensor<4xf32>}}
// expected-note @unknown {{run `--bufferize`}}
func.func @tensor(%x: tensor<4xf32>) {
  return
}

// -----

// expected-error @below {{`func.func` cannot be lowered to llvm}}
// expected-note @unknown {{llvm has no type for !my.type}}
func.func private @foreign_type(!my.type)

// -----

func.func @small_float(%x: f8E5M2) -> f8E5M2 {
  // expected-error @below {{`arith.addf` cannot be lowered to llvm}}
  // expected-note @unknown {{llvm does not compute with f8E5M2}}
  %0 = arith.addf %x, %x : f8E5M2
  return %0 : f8E5M2
}

// -----

// expected-error @below {{`func.func` cannot be lowered to llvm}}
// expected-note @unknown {{a bare pointer cannot stand for memref<?xf32>}}
func.func private @bare(memref<?xf32>) attributes {llvm.bareptr}

// -----

func.func @cast(%x: vector<1x4xf32>) -> vector<4xf32> {
  // expected-error @below {{`builtin.unrealized_conversion_cast` cannot be lowered to llvm}}
  %0 = builtin.unrealized_conversion_cast %x : vector<1x4xf32> to vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

%true = arith.constant true
// expected-error @below {{`cf.assert` cannot be lowered to llvm}}
// expected-note @unknown {{only the body of a function}}
cf.assert %true, "outside"
