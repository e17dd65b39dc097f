// RUN: --poly-to-tensor

func.func private @square(%p: !poly.poly<1>) -> !poly.poly<2> {
  %0 = poly.mul %p, %p : !poly.poly<1>, !poly.poly<1>
  return %0 : !poly.poly<2>
}

// (1 + 2x)² + 3 (5 + 7x²) at 10 is 2556.
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %ten = arith.constant 10 : i64
  %p = poly.constant <1, 2>
  %q = poly.constant <5, 0, 7>
  %square = call @square(%p) : (!poly.poly<1>) -> !poly.poly<2>
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %square) -> !poly.poly<2> {
    %next = poly.add %so_far, %q : !poly.poly<2>
    scf.yield %next : !poly.poly<2>
  }
  poly.scope {
    %unused = poly.add %p, %p : !poly.poly<1>
  }
  %value = poly.eval %sum at %ten : <2>
  return %value : i64
}
