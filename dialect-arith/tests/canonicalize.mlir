// RUN: --canonicalize --allow-unregistered-dialect

func.func @sums(%a: i32, %b: i32)
    -> (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %m1 = arith.constant -1 : i32
  %sum = arith.addi %a, %b : i32
  %difference = arith.subi %a, %b : i32
  %plus = arith.addi %a, %c3 overflow<nsw> : i32
  %minus = arith.subi %a, %c3 : i32
  %from = arith.subi %c3, %a : i32
  %negated = arith.muli %b, %m1 : i32
  %r0 = arith.addi %c0, %a : i32
  %r1 = arith.addi %b, %difference : i32
  %r2 = arith.subi %sum, %a : i32
  %r3 = arith.subi %a, %a : i32
  %r4 = arith.subi %a, %difference : i32
  %r5 = arith.addi %plus, %c5 overflow<nsw> : i32
  %r6 = arith.subi %minus, %c5 : i32
  %r7 = arith.subi %c5, %plus : i32
  %r8 = arith.subi %c5, %from : i32
  %r9 = arith.addi %negated, %a : i32
  %r10 = arith.subi %difference, %a : i32
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10 : i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32
}

func.func @products(%a: i8, %b: i8)
    -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c20 = arith.constant 20 : i8
  %scaled = arith.muli %a, %c20 : i8
  %product = arith.muli %a, %b overflow<nuw> : i8
  %r0 = arith.muli %c0, %a : i8
  %r1 = arith.muli %scaled, %c20 : i8
  %r2 = arith.divui %product, %a : i8
  %r3 = arith.divsi %product, %a : i8
  %r4 = arith.remsi %a, %c1 : i8
  %r5, %high = arith.mulsi_extended %a, %b : i8
  %r6, %r7 = arith.mului_extended %a, %c1 : i8
  %r8, %carry = arith.addui_extended %a, %b : i8, i1
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8 : i8, i8, i8, i8, i8, i8, i8, i8, i8
}

func.func @bits(%a: i8, %b: i8)
    -> (i8, i8, i8, i8, i32, i1, i8, i8, i1, i1) {
  %m1 = arith.constant -1 : i8
  %true = arith.constant true
  %not = arith.xori %a, %m1 : i8
  %and = arith.andi %a, %b : i8
  %wide_a = arith.extsi %a : i8 to i32
  %wide_b = arith.extsi %b : i8 to i32
  %less = arith.cmpi ult, %a, %b : i8
  %r0 = arith.andi %not, %a : i8
  %r1 = arith.ori %a, %not : i8
  %r2 = arith.andi %and, %b : i8
  %r3 = arith.xori %not, %a : i8
  %r4 = arith.ori %wide_a, %wide_b : i32
  %r5 = arith.xori %less, %true : i1
  %r6 = arith.maxui %a, %m1 : i8
  %r7 = arith.minsi %a, %a : i8
  %r8 = arith.cmpi ne, %wide_a, %wide_b : i32
  %r9 = arith.cmpi slt, %m1, %a : i8
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9 : i8, i8, i8, i8, i32, i1, i8, i8, i1, i1
}

// Only the poison folds.
func.func @undefined(%a: i8)
    -> (i8, i8, i8, i8, vector<2xi8>, i8) {
  %c0 = arith.constant 0 : i8
  %c8 = arith.constant 8 : i8
  %m1 = arith.constant -1 : i8
  %least = arith.constant -128 : i8
  %large = arith.constant 300.0 : f32
  %some_zero = arith.constant dense<[1, 0]> : vector<2xi8>
  %poison = ub.poison : i8
  %r0 = arith.divui %c8, %c0 : i8
  %r1 = arith.floordivsi %least, %m1 : i8
  %r2 = arith.shli %c8, %c8 : i8
  %r3 = arith.fptoui %large : f32 to i8
  %r4 = arith.remsi %some_zero, %some_zero : vector<2xi8>
  %r5 = arith.addi %a, %poison : i8
  return %r0, %r1, %r2, %r3, %r4, %r5 : i8, i8, i8, i8, vector<2xi8>, i8
}

func.func @floats(%a: f32, %b: f32)
    -> (f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, i1) {
  %zero = arith.constant 0.0 : f32
  %negative_zero = arith.constant -0.0 : f32
  %one = arith.constant 1.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %least = arith.constant 0xFF800000 : f32
  %neg_a = arith.negf %a : f32
  %neg_b = arith.negf %b : f32
  %r0 = arith.addf %a, %zero : f32
  %r1 = arith.addf %negative_zero, %a : f32
  %r2 = arith.divf %a, %one : f32
  %r3 = arith.mulf %a, %zero : f32
  %r4 = arith.mulf %a, %zero fastmath<nnan,nsz> : f32
  %r5 = arith.mulf %neg_a, %neg_b : f32
  %r6 = arith.negf %neg_a : f32
  %r7 = arith.maximumf %a, %least : f32
  %r8 = arith.maxnumf %a, %least : f32
  %r9 = arith.minnumf %a, %nan : f32
  %r10 = arith.cmpf ult, %nan, %a : f32
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10 : f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, i1
}

func.func @integer_casts(%a: i16, %b: i16, %n: index)
    -> (i64, i16, i24, i8, i16, index, index, i16, i16) {
  %c16 = arith.constant 16 : i32
  %zeros = arith.extui %a : i16 to i32
  %signs = arith.extsi %a : i16 to i32
  %other = arith.extsi %b : i16 to i32
  %index = arith.index_cast %a : i16 to index
  %cut = arith.index_cast %n : index to i8
  %half = arith.bitcast %a : i16 to f16
  %product = arith.muli %signs, %other : i32
  %high = arith.shrsi %product, %c16 : i32
  %r0 = arith.extsi %zeros : i32 to i64
  %r1 = arith.trunci %signs : i32 to i16
  %r2 = arith.trunci %signs : i32 to i24
  %r3 = arith.trunci %zeros overflow<nsw> : i32 to i8
  %r4 = arith.index_cast %index : index to i16
  %r5 = arith.index_cast %cut : i8 to index
  %r6 = arith.index_cast %signs : i32 to index
  %r7 = arith.bitcast %half : f16 to i16
  %r8 = arith.trunci %high : i32 to i16
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8 : i64, i16, i24, i8, i16, index, index, i16, i16
}

// Converting an i64 by way of f64 rounds twice, but not within the range of f16.
func.func @float_casts(%a: f32, %i: i32, %l: i64)
    -> (f32, f16, f32, f32, f32, f32, f16, f16, tensor<2xf32>, i1, f16) {
  %tenth = arith.constant 0.1 : f32
  %bits = arith.constant dense<[0x3F800000, 0]> : tensor<2xi32>
  %bound = arith.constant 2.5 : f64
  %wide = arith.extf %a : f32 to f64
  %narrow = arith.truncf %a fastmath<contract> : f32 to f16
  %exact = arith.sitofp %i : i32 to f64
  %inexact = arith.sitofp %l : i64 to f64
  %r0 = arith.truncf %wide : f64 to f32
  %r1 = arith.truncf %wide : f64 to f16
  %r2 = arith.extf %narrow : f16 to f32
  %r3 = arith.extf %narrow fastmath<contract> : f16 to f32
  %r4 = arith.truncf %exact : f64 to f32
  %r5 = arith.truncf %inexact : f64 to f32
  %r6 = arith.truncf %tenth : f32 to f16
  %r7 = arith.truncf %tenth upward : f32 to f16
  %r8 = arith.bitcast %bits : tensor<2xi32> to tensor<2xf32>
  %r9 = arith.cmpf olt, %exact, %bound : f64
  %r10 = arith.truncf %inexact : f64 to f16
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10 : f32, f16, f32, f32, f32, f32, f16, f16, tensor<2xf32>, i1, f16
}

func.func @select(%c: i1, %a: i8, %b: i8)
    -> (i8, i8, i1, i8, i8, i8, i8, vector<2xf32>) {
  %true = arith.constant true
  %false = arith.constant false
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %steps = arith.constant dense<[2.0, 3.0]> : vector<2xf32>
  %poison = ub.poison : i8
  %not = arith.xori %c, %true : i1
  %equal = arith.cmpi eq, %b, %a : i8
  %inner = arith.select %c, %a, %c1 : i8
  %r0 = arith.select %false, %a, %b : i8
  %r1 = arith.select %c, %poison, %b : i8
  %r2 = arith.select %c, %true, %false : i1
  %r3 = arith.select %not, %a, %b : i8
  %r4 = arith.select %equal, %a, %b : i8
  %r5 = arith.select %c, %inner, %b : i8
  %r6 = arith.select %c, %c0, %c1 : i8
  %r7 = arith.select %mask, %ones, %steps : vector<2xi1>, vector<2xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7 : i8, i8, i1, i8, i8, i8, i8, vector<2xf32>
}

// Splats fold at any size; integers that may take megabytes do not.
func.func @huge(%t: tensor<?xi8>)
    -> (tensor<4000000000x4000000000xi8>, i16777215, i16777215, i16777215, tensor<?xi8>) {
  %splat = arith.constant dense<3> : tensor<4000000000x4000000000xi8>
  %c3 = arith.constant 3 : i16777215
  %m1 = arith.constant -1 : i16777215
  %far = arith.constant 16000000 : i16777215
  %r0 = arith.muli %splat, %splat : tensor<4000000000x4000000000xi8>
  %r1 = arith.muli %c3, %m1 : i16777215
  %r2 = arith.shli %c3, %far : i16777215
  %r3 = arith.divui %m1, %c3 : i16777215
  %r4 = arith.subi %t, %t : tensor<?xi8>
  return %r0, %r1, %r2, %r3, %r4 : tensor<4000000000x4000000000xi8>, i16777215, i16777215, i16777215, tensor<?xi8>
}

// A module is a graph region, where an op can be its own operand.
%one = arith.constant 1 : i8
%cycle = arith.addi %cycle, %one : i8
%next = arith.addi %cycle, %one : i8
"test.use"(%next) : (i8) -> ()
