// RUN: --irdl-file=geometry.mlir --split-input-file --verify-diagnostics
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  "geo.distance"(%p, %p) {unit = #geo.unit<"m">} : (!geo.point<f32>, !geo.point<f32>) -> f32
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  "geo.distance"(%q) {unit = #geo.unit<"m">} : (!geo.point<f64>) -> f64
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  "geo.join"(%i, %i, %x) {operandSegmentSizes = array<i32: 2, 1>} : (i8, i8, f32) -> ()
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{`to` must be}}
  "geo.distance"(%p, %q) {unit = #geo.unit<"m">} : (!geo.point<f32>, !geo.point<f64>) -> f32
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{`length` must be f32}}
  "geo.distance"(%p) {unit = #geo.unit<"m">} : (!geo.point<f32>) -> f64
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{cannot have 3 operands}}
  "geo.distance"(%p, %p, %p) {unit = #geo.unit<"m">} : (!geo.point<f32>, !geo.point<f32>, !geo.point<f32>) -> f32
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{needs the attribute}}
  "geo.distance"(%p) : (!geo.point<f32>) -> f32
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{must be a `#builtin.string`}}
  "geo.distance"(%p) {unit = #geo.unit<1>} : (!geo.point<f32>) -> f32
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{none of its alternatives}}
  builtin.unrealized_conversion_cast to !geo.point<i32>
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{needs `operandSegmentSizes`}}
  "geo.join"(%i, %x) : (i8, f32) -> ()
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{must be a `!builtin.integer`}}
  "geo.join"(%x, %x) {operandSegmentSizes = array<i32: 1, 1>} : (f32, f32) -> ()
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{takes 1 regions}}
  "geo.each"() : () -> ()
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{must be index}}
  "geo.each"() ({ ^bb0(%a: i8): ub.unreachable }) : () -> ()
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  "geo.each"() ({ ^bb0(%a: index): ub.unreachable }) : () -> ()
  return
}
// -----
func.func @f(%p: !geo.point<f32>, %q: !geo.point<f64>, %i: i8, %x: f32) {
  // expected-error @below {{needs a terminator}}
  "geo.each"() ({ ^bb0(%a: index): }) : () -> ()
  return
}
