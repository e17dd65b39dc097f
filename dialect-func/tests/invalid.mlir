// RUN: --split-input-file --verify-diagnostics
// expected-error @below {{has no body, so it cannot be public}}
func.func @f()
// -----
// expected-error @below {{takes only names with a dialect's prefix}}
func.func private @f(i32 {flag})
// -----
// expected-error @below {{this body is empty}}
func.func @f() {}
// -----
func.func @f(%a: i32) -> f32 {
  // expected-error @below {{must have f32 as #0 of the function's results, found i32}}
  return %a : i32
}
// -----
func.func @f(%a: i32) {
  // expected-error @below {{names @g, which is no function}}
  call @g() : () -> ()
  return
}
// -----
func.func @f(%a: i32) {
  // expected-error @below {{must have 1 values as its arguments, found 0}}
  call @f() : () -> ()
  return
}
// -----
func.func @f(%a: i32, %g: (i32) -> ()) {
  // expected-error @below {{has 2 values as `arguments`, but 1 types}}
  call_indirect %g(%a, %a) : (i32) -> ()
  return
}
// -----
func.func @f() {
  // expected-error @below {{must have the function's type () -> ()}}
  %0 = constant @f : (i32) -> ()
  return
}
// -----
// expected-note @below {{it is first defined here}}
func.func private @f()
// expected-error @below {{defines the symbol "f" again}}
func.func private @f()
