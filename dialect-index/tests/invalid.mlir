// RUN: --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @+1 {{on just one side}}
  %0 = index.casts %a : i32 to i64
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{on just one side}}
  %0 = index.castu %a : index to index
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{index}}
  %0 = "index.add"(%a, %a) : (i32, i32) -> index
  return
}
