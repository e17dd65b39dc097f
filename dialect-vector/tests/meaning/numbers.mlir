// RUN: ir-opt %s --interpret | FileCheck %s --match-full-lines
// RUN: ir-opt %s --canonicalize --interpret | FileCheck %s --match-full-lines

func.func @main() {
  %wide = arith.constant dense<[-1, 5]> : vector<2xi1000>
  %0 = vector.bitcast %wide : vector<2xi1000> to vector<4xi500>
  vector.print %0 : vector<4xi500>
  // CHECK: ( -1, -1, 5, 0 )

  // This format has no sign, so no negative number can start its maximum.
  %scales = arith.constant dense<[1.0, 2.0]> : vector<2xf8E8M0FNU>
  %1 = vector.reduction <maximumf>, %scales : vector<2xf8E8M0FNU> into f8E8M0FNU
  vector.print %1 : f8E8M0FNU
  // CHECK-NEXT: 2

  // The factors are widened before they are multiplied.
  %bytes = arith.constant dense<[-100, 100]> : vector<2xi8>
  %one = arith.constant 1 : i32
  %2 = vector.contract {iterator_types = ["reduction"], indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
    %bytes, %bytes, %one : vector<2xi8>, vector<2xi8> into i32
  vector.print %2 : i32
  // CHECK-NEXT: 20001

  %huge = vector.broadcast %one : i32 to vector<4294967296x4294967296x4xi32>
  %3 = vector.extract %huge[4294967295, 7] : vector<4xi32> from vector<4294967296x4294967296x4xi32>
  vector.print %3 : vector<4xi32>
  // CHECK-NEXT: ( 1, 1, 1, 1 )
  return
}
