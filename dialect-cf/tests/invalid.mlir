// RUN: --split-input-file --verify-diagnostics

func.func @f(%a: i8) {
  // expected-error @+1 {{i8}}
  cf.br ^end(%a : i8)
^end(%b: f32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{2 entries}}
  cf.cond_br %c weights([1]), ^end, ^end
^end:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{both be zero}}
  cf.cond_br %c weights([0, 0]), ^end, ^end
^end:
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{must hold i8}}
  "cf.switch"(%a)[^end, ^end] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi16>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^end:
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{each of its 2 cases, found 1}}
  "cf.switch"(%a)[^end, ^end, ^end] <{case_operand_segments = array<i32: 0, 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^end:
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{each of its 1 cases, found 0}}
  "cf.switch"(%a)[^end, ^end] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^end:
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{out of range}}
  cf.switch %a : i8, [default: ^end, 256: ^end]
^end:
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{expected 1 types}}
  cf.switch %a : i8, [default: ^end(%a : i8, i8)]
^end(%b: i8):
  return
}
