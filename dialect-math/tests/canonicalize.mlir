// RUN: --canonicalize

func.func @folded()
    -> (tensor<2xf32>, f64, f64, f64, i1, i1, i1, i1, f32) {
  %values = arith.constant dense<[1.0, 4.0]> : tensor<2xf32>
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %two = arith.constant 2.0 : f64
  %infinity = arith.constant 0x7C00 : f16
  %tiny = arith.constant 0x0001 : f16
  %poison = ub.poison : f32
  %r0 = math.log2 %values : tensor<2xf32>
  %r1, %r2 = math.sincos %zero : f64
  %r3 = math.clampf %two to [%zero, %half] : f64
  %r4 = math.isinf %infinity : f16
  %r5 = math.isfinite %infinity : f16
  %r6 = math.isnan %infinity : f16
  %r7 = math.isnormal %tiny : f16
  %r8 = math.exp %poison : f32
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8 : tensor<2xf32>, f64, f64, f64, i1, i1, i1, i1, f32
}

// Outside the domain, the format or the precision of `f64`, an op stays.
func.func @kept()
    -> (f32, f32, f6E2M3FN, f128, i32) {
  %negative = arith.constant -1.0 : f32
  %largest = arith.constant 7.5 : f6E2M3FN
  %wide = arith.constant 1.0 : f128
  %c0 = arith.constant 0 : i32
  %m1 = arith.constant -1 : i32
  %r0 = math.log %negative : f32
  %r1 = math.sqrt %negative : f32
  %r2 = math.ceil %largest : f6E2M3FN
  %r3 = math.exp %wide : f128
  %r4 = math.ipowi %c0, %m1 : i32
  return %r0, %r1, %r2, %r3, %r4 : f32, f32, f6E2M3FN, f128, i32
}
