// RUN: ir-opt %s --verify-diagnostics

func.func @f(%row: vector<4xf32>, %rows: vector<2x8xf32>) {
  // expected-error @below {{must be vector<8xf32>, found vector<4xf32>}}
  %0 = vector.insert %row, %rows [0] : vector<4xf32> into vector<2x8xf32>
  return
}
