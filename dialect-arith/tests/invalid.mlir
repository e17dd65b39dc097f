// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @+1 {{gives only signless integers}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be an integer, a float or elements}}
  %0 = arith.constant "text" : i32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be a splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{i64}}
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i64
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{signless integer}}
  %0 = arith.addi %a, %a : f32
  return
}

// -----

func.func @f(%a: memref<2xf32>) {
  // expected-error @+1 {{float}}
  %0 = arith.addf %a, %a : memref<2xf32>
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error @+1 {{shapes}}
  %0:2 = arith.addui_extended %a, %a : vector<2xi8>, vector<3xi1>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{wider than i8}}
  %0 = arith.extsi %a : i8 to i8
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{wider than f16}}
  %0 = arith.extf %a : f16 to bf16
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{narrower than i8}}
  %0 = arith.trunci %a : i8 to i16
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{narrower than f32}}
  %0 = arith.truncf %a : f32 to f32
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{signless integer}}
  %0 = arith.extui %a : i8 to index
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{only scalar operands}}
  %0 = arith.extui %a : i8 to vector<2xi16>
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error @+1 {{cannot mix}}
  %0 = arith.extui %a : vector<2xi8> to tensor<2xi16>
  return
}

// -----

func.func @f(%a: tensor<?xi8>) {
  // expected-error @+1 {{only the element type}}
  %0 = arith.sitofp %a : tensor<?xi8> to tensor<2xf32>
  return
}

// -----

func.func @f(%a: vector<[2]xf32>) {
  // expected-error @+1 {{shapes}}
  %0 = arith.fptosi %a : vector<[2]xf32> to vector<2xi8>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{between `index` and an integer}}
  %0 = arith.index_cast %a : i8 to i32
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{as wide as i8}}
  %0 = arith.bitcast %a : i8 to f32
  return
}

// -----

func.func @f(%c: tensor<2xi1>, %a: tensor<?xf32>) {
  // expected-error @+1 {{an i1 for each element}}
  %0 = arith.select %c, %a, %a : tensor<2xi1>, tensor<?xf32>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{predicate}}
  %0 = "arith.cmpi"(%a, %a) <{predicate = 10 : i64}> : (i8, i8) -> i1
  return
}
