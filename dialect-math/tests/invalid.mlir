// RUN: --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{float}}
  %0 = math.exp %a : i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{signless integer}}
  %0 = math.ctlz %a : f32
  return
}

// -----

func.func @f(%a: vector<2xf32>, %n: i32) {
  // expected-error @+1 {{shape}}
  %0 = math.fpowi %a, %n : vector<2xf32>, i32
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @+1 {{vector<2xi1>}}
  %0 = "math.isnan"(%a) : (vector<2xf32>) -> i1
  return
}
