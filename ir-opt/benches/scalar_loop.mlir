// Runs 50 million scalar ops, five in each iteration.
func.func @main() -> (i64, f64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.constant 10000000 : i64
  %prime = arith.constant 1000003 : i64
  %start = arith.constant 0.0 : f64
  %results:2 = scf.for %i = %zero to %count step %one iter_args(%hash = %one, %sum = %start) -> (i64, f64) : i64 {
    %scaled = arith.muli %hash, %prime : i64
    %mixed = arith.xori %scaled, %i : i64
    %next = arith.addi %mixed, %one : i64
    %real = arith.sitofp %i : i64 to f64
    %more = arith.addf %sum, %real : f64
    scf.yield %next, %more : i64, f64
  }
  return %results#0, %results#1 : i64, f64
}
