// RUN: --emit-irdl=poly
// RUN: --print-for-irdl=poly
func.func @f(%x: i64) -> i64 {
  %a = poly.constant <1, 0, 3>
  %b = poly.add %a, %a : <2>
  %c = poly.mul %a, %b : <2>, <2>
  %r = poly.eval %c at %x : <4>
  return %r : i64
}
