// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic

func.func @constants() {
  %0 = arith.constant -3 : i32
  %1 = arith.constant 4 : index
  %2 = arith.constant true
  %3 = arith.constant 0 : i0
  %4 = arith.constant 170141183460469231731687303715884105727 : i128
  %5 = arith.constant 0.5 : bf16
  %6 = arith.constant {tag} dense<[1, 2]> : tensor<2xui8>
  %7 = arith.constant dense<1.0> : vector<[4]xf32>
  %8 = arith.constant sparse<[[1]], [7]> : tensor<4xi32>
  %9 = arith.constant dense<0> : memref<2xi32>
  %10 = vector.vscale
  %11 = arith.muli %1, %10 : index
  return
}

func.func @integers(%a: i32, %n: index, %t: tensor<?xi8>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.subi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.shli %a, %a : i32
  %4 = arith.divui %a, %a : i32
  %5 = arith.divsi %a, %a : i32
  %6 = arith.shrui %a, %a : i32
  %7 = arith.shrsi %a, %a : i32
  %8 = arith.ceildivui %a, %a : i32
  %9 = arith.ceildivsi %a, %a : i32
  %10 = arith.floordivsi %a, %a : i32
  %11 = arith.remui %a, %a : i32
  %12 = arith.remsi %a, %a : i32
  %13 = arith.andi %a, %a : i32
  %14 = arith.ori %a, %a : i32
  %15 = arith.xori %a, %a : i32
  %16 = arith.maxsi %a, %a : i32
  %17 = arith.maxui %a, %a : i32
  %18 = arith.minsi %a, %a : i32
  %19 = arith.minui %a, %a : i32
  %20:2 = arith.mulsi_extended %a, %a : i32
  %21:2 = arith.mului_extended %a, %a : i32
  %22 = arith.addi %n, %n overflow<nsw> : index
  %23 = arith.shli %t, %t overflow<nuw, nsw> {tag} : tensor<?xi8>
  %24 = arith.divsi %a, %a exact : i32
  %25 = arith.shrui %a, %a exact : i32
  %26:2 = arith.addui_extended %t, %t : tensor<?xi8>, tensor<?xi1>
  %27 = arith.cmpi eq, %t, %t : tensor<?xi8>
  %28 = arith.cmpi ne, %t, %t : tensor<?xi8>
  %29 = arith.cmpi slt, %t, %t : tensor<?xi8>
  %30 = arith.cmpi sle, %t, %t : tensor<?xi8>
  %31 = arith.cmpi sgt, %t, %t : tensor<?xi8>
  %32 = arith.cmpi sge, %t, %t : tensor<?xi8>
  %33 = arith.cmpi ult, %t, %t : tensor<?xi8>
  %34 = arith.cmpi ule, %t, %t : tensor<?xi8>
  %35 = arith.cmpi ugt, %t, %t : tensor<?xi8>
  %36 = arith.cmpi uge, %t, %t : tensor<?xi8>
  return
}

func.func @floats(%a: f32, %v: vector<2x[4]xf16>) {
  %0 = arith.addf %a, %a : f32
  %1 = arith.subf %a, %a : f32
  %2 = arith.mulf %a, %a : f32
  %3 = arith.divf %a, %a : f32
  %4 = arith.remf %a, %a : f32
  %5 = arith.maximumf %a, %a : f32
  %6 = arith.minimumf %a, %a : f32
  %7 = arith.maxnumf %a, %a : f32
  %8 = arith.minnumf %a, %a : f32
  %9 = arith.negf %v fastmath<ninf,nnan> : vector<2x[4]xf16>
  %10 = arith.addf %a, %a fastmath<fast> : f32
  %11 = arith.mulf %a, %a fastmath<none> : f32
  %12 = arith.cmpf olt, %v, %v fastmath<nsz> : vector<2x[4]xf16>
  %13 = arith.cmpf false, %a, %a : f32
  %14 = arith.cmpf oeq, %a, %a : f32
  %15 = arith.cmpf ogt, %a, %a : f32
  %16 = arith.cmpf oge, %a, %a : f32
  %17 = arith.cmpf olt, %a, %a : f32
  %18 = arith.cmpf ole, %a, %a : f32
  %19 = arith.cmpf one, %a, %a : f32
  %20 = arith.cmpf ord, %a, %a : f32
  %21 = arith.cmpf ueq, %a, %a : f32
  %22 = arith.cmpf ugt, %a, %a : f32
  %23 = arith.cmpf uge, %a, %a : f32
  %24 = arith.cmpf ult, %a, %a : f32
  %25 = arith.cmpf ule, %a, %a : f32
  %26 = arith.cmpf une, %a, %a : f32
  %27 = arith.cmpf uno, %a, %a : f32
  %28 = arith.cmpf true, %a, %a : f32
  return
}

func.func @casts(%i: i16, %f: f32, %s: f8E8M0FNU, %t: tensor<*xi16>, %m: memref<?xi32>) {
  %0 = arith.extui %i : i16 to i32
  %1 = arith.extsi %t : tensor<*xi16> to tensor<*xi64>
  %2 = arith.trunci %i : i16 to i1
  %3 = arith.trunci %i overflow<nuw> : i16 to i8
  %4 = arith.index_cast %m : memref<?xi32> to memref<?xindex>
  %5 = arith.index_castui %i : i16 to index
  %6 = arith.bitcast %i : i16 to bf16
  %7 = arith.bitcast %m : memref<?xi32> to memref<?xf32>
  %8 = arith.uitofp %i : i16 to f32
  %9 = arith.sitofp %i : i16 to f32
  %10 = arith.fptoui %f : f32 to i8
  %11 = arith.fptosi %f : f32 to i8
  %12 = arith.extf %f : f32 to f64
  %13 = arith.extf %f fastmath<none> : f32 to f64
  %14 = arith.truncf %f : f32 to f16
  %15 = arith.truncf %f toward_zero fastmath<contract> : f32 to f16
  %16 = arith.scaling_extf %f, %s fastmath<fast> : f32, f8E8M0FNU to f64
  %17 = arith.scaling_truncf %f, %s upward : f32, f8E8M0FNU to f4E2M1FN
  return
}

func.func @select(%c: i1, %cs: tensor<?xi1>, %t: tensor<?xf32>, %m: memref<2xf32>) {
  %0 = arith.select %c, %t, %t : tensor<?xf32>
  %1 = arith.select %cs, %t, %t {tag} : tensor<?xi1>, tensor<?xf32>
  %2 = arith.select %c, %m, %m : memref<2xf32>
  return
}
