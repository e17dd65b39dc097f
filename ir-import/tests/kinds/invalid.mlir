// RUN: kinds-opt %s --split-input-file --verify-diagnostics

// The constraints on `build` and `fooBar` are C++, so they are widened, and no further.
func.func @valid(%a: si8, %b: vector<2x2xf32>, %c: i2, %f: () -> (), %g: !kinds.fn<>) {
  "kinds.types"(%a, %b, %c, %c, %f, %g) : (si8, vector<2x2xf32>, i2, i2, () -> (), !kinds.fn<>) -> ()
  return
}

// -----

func.func @small(%a: i8, %b: vector<4xf32>, %f: () -> (), %g: !kinds.fn<>) {
  // expected-error @+1 {{`in` must be i4 or si8 or ui16 or f8E5M2 or a complex number}}
  "kinds.types"(%a, %b, %a, %a, %f, %g) : (i8, vector<4xf32>, i8, i8, () -> (), !kinds.fn<>) -> ()
  return
}

// -----

func.func @length(%a: i4, %b: vector<3xf32>, %f: () -> (), %g: !kinds.fn<>) {
  // expected-error @+1 {{with 4 elements}}
  "kinds.types"(%a, %b, %a, %a, %f, %g) : (i4, vector<3xf32>, i4, i4, () -> (), !kinds.fn<>) -> ()
  return
}

// -----

func.func @known_part(%a: i4, %b: vector<4xf32>, %f: () -> (), %g: !kinds.fn<>) {
  // expected-error @+1 {{`build_` must be an integer}}
  "kinds.types"(%a, %b, %b, %a, %f, %g) : (i4, vector<4xf32>, vector<4xf32>, i4, () -> (), !kinds.fn<>) -> ()
  return
}

// -----

func.func @kept_text_has_a_kind(%a: i4, %b: vector<4xf32>, %f: () -> ()) {
  // expected-error @+1 {{`gen` must be a `!kinds.fn`}}
  "kinds.types"(%a, %b, %a, %a, %f, %f) : (i4, vector<4xf32>, i4, i4, () -> (), () -> ()) -> ()
  return
}

// -----

// expected-error @+1 {{at most 5}}
kinds.attrs 0 [] load left {level = 6}

// -----

// expected-error @+1 {{at least 1 elements}}
kinds.attrs 0 [] load left {names = []}

// -----

// expected-error @+1 {{a `#arith.overflow`}}
kinds.attrs 0 [] load left wrap #arith.fastmath<none>

// -----

// expected-error @+1 {{has no attribute `#kinds.lay`}}
module attributes {kinds.a = #kinds.lay} {}

// -----

func.func @shapes(%t: tensor<3xf32>) {
  // expected-error @+1 {{must have the shape of `input`}}
  %abs = kinds.abs %t : (tensor<3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @parent() {
  // expected-error @+1 {{must stand directly in `kinds.module`}}
  kinds.end
}

// -----

func.func @no_guess(%x: f32) {
  // expected-error @+1 {{has no custom form}}
  %0 = kinds.guess %x : f32
  return
}
