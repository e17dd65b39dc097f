// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic
func.func private @declared(i32 {a.flag}, f32) -> (i32 {a.count = 1})
func.func nested @gives_function() -> ((i32) -> i32)
func.func @calls(%a: i32 {a.flag}, %b: f32) -> (i32, i32) attributes {no_inline} {
  %0 = call @declared(%a, %b) {no_inline} : (i32, f32) -> i32
  %1 = constant @declared : (i32, f32) -> i32
  %2 = call_indirect %1(%a, %b) : (i32, f32) -> i32
  return %0, %2 : i32, i32
}
func.func @"odd name"() {
  return
}
