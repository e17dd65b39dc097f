// RUN: --verify-roundtrip
// RUN: --emit=llvm-ir

llvm.func @numbers(%a: i32, %x: f32, %v: vector<4xf32>, %w: vector<4xi32>) {
  %r0 = llvm.intr.fabs(%x) : (f32) -> f32
  %r1 = llvm.intr.sqrt(%x) : (f32) -> f32
  %r2 = llvm.intr.ceil(%x) : (f32) -> f32
  %r3 = llvm.intr.floor(%x) : (f32) -> f32
  %r4 = llvm.intr.trunc(%x) : (f32) -> f32
  %r5 = llvm.intr.round(%x) : (f32) -> f32
  %r6 = llvm.intr.roundeven(%x) : (f32) -> f32
  %r7 = llvm.intr.rint(%x) : (f32) -> f32
  %r8 = llvm.intr.nearbyint(%x) : (f32) -> f32
  %r9 = llvm.intr.exp(%x) : (f32) -> f32
  %r10 = llvm.intr.exp2(%x) : (f32) -> f32
  %r11 = llvm.intr.exp10(%x) : (f32) -> f32
  %r12 = llvm.intr.log(%x) : (f32) -> f32
  %r13 = llvm.intr.log2(%x) : (f32) -> f32
  %r14 = llvm.intr.log10(%x) : (f32) -> f32
  %r15 = llvm.intr.sin(%x) : (f32) -> f32
  %r16 = llvm.intr.cos(%x) : (f32) -> f32
  %r17 = llvm.intr.tan(%x) : (f32) -> f32
  %r18 = llvm.intr.asin(%x) : (f32) -> f32
  %r19 = llvm.intr.acos(%x) : (f32) -> f32
  %r20 = llvm.intr.atan(%x) : (f32) -> f32
  %r21 = llvm.intr.sinh(%x) : (f32) -> f32
  %r22 = llvm.intr.cosh(%x) : (f32) -> f32
  %r23 = llvm.intr.tanh(%x) : (f32) -> f32
  %r24 = llvm.intr.pow(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %r25 = llvm.intr.atan2(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %r26 = llvm.intr.copysign(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %r27 = llvm.intr.maxnum(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %r28 = llvm.intr.minnum(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %r29 = llvm.intr.maximum(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %r30 = llvm.intr.minimum(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %r31 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  %r32 = llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
  %r33 = llvm.intr.ctpop(%a) : (i32) -> i32
  %r34 = llvm.intr.bitreverse(%a) : (i32) -> i32
  %r35 = llvm.intr.bswap(%a) : (i32) -> i32
  %r36 = llvm.intr.smax(%a, %a) : (i32, i32) -> i32
  %r37 = llvm.intr.smin(%a, %a) : (i32, i32) -> i32
  %r38 = llvm.intr.umax(%a, %a) : (i32, i32) -> i32
  %r39 = llvm.intr.umin(%a, %a) : (i32, i32) -> i32
  %r40 = llvm.intr.sadd.sat(%a, %a) : (i32, i32) -> i32
  %r41 = llvm.intr.uadd.sat(%a, %a) : (i32, i32) -> i32
  %r42 = llvm.intr.ssub.sat(%a, %a) : (i32, i32) -> i32
  %r43 = llvm.intr.usub.sat(%a, %a) : (i32, i32) -> i32
  %r44 = llvm.intr.sshl.sat(%a, %a) : (i32, i32) -> i32
  %r45 = llvm.intr.ushl.sat(%a, %a) : (i32, i32) -> i32
  %r46 = llvm.intr.fshl(%w, %w, %w) : (vector<4xi32>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  %r47 = llvm.intr.fshr(%w, %w, %w) : (vector<4xi32>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  %r48 = llvm.intr.powi(%x, %a) : (f32, i32) -> f32
  %r49 = llvm.intr.ldexp(%x, %a) : (f32, i32) -> f32
  %r50 = llvm.intr.lround(%x) : (f32) -> i64
  %r51 = llvm.intr.llround(%x) : (f32) -> i64
  %r52 = llvm.intr.lrint(%x) : (f32) -> i64
  %r53 = llvm.intr.llrint(%x) : (f32) -> i64
  %r54 = "llvm.intr.ctlz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  %r55 = "llvm.intr.cttz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  %r56 = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r57 = "llvm.intr.uadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r58 = "llvm.intr.ssub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r59 = "llvm.intr.usub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r60 = "llvm.intr.smul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r61 = "llvm.intr.umul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %r62 = llvm.intr.scmp(%a, %a) : (i32, i32) -> i2
  %r63 = llvm.intr.ucmp(%a, %a) : (i32, i32) -> i2
  %r64 = "llvm.intr.vector.reduce.add"(%w) : (vector<4xi32>) -> i32
  %r65 = "llvm.intr.vector.reduce.mul"(%w) : (vector<4xi32>) -> i32
  %r66 = "llvm.intr.vector.reduce.and"(%w) : (vector<4xi32>) -> i32
  %r67 = "llvm.intr.vector.reduce.or"(%w) : (vector<4xi32>) -> i32
  %r68 = "llvm.intr.vector.reduce.xor"(%w) : (vector<4xi32>) -> i32
  %r69 = "llvm.intr.vector.reduce.smax"(%w) : (vector<4xi32>) -> i32
  %r70 = "llvm.intr.vector.reduce.smin"(%w) : (vector<4xi32>) -> i32
  %r71 = "llvm.intr.vector.reduce.umax"(%w) : (vector<4xi32>) -> i32
  %r72 = "llvm.intr.vector.reduce.umin"(%w) : (vector<4xi32>) -> i32
  %r73 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  %r74 = llvm.intr.vector.reduce.fmin(%v) : (vector<4xf32>) -> f32
  %r75 = llvm.intr.vector.reduce.fmaximum(%v) : (vector<4xf32>) -> f32
  %r76 = llvm.intr.vector.reduce.fminimum(%v) : (vector<4xf32>) -> f32
  %r77 = "llvm.intr.vector.reduce.fadd"(%x, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  %r78 = "llvm.intr.vector.reduce.fmul"(%x, %v) <{fastmathFlags = #llvm.fastmath<reassoc>}> : (f32, vector<4xf32>) -> f32
  %abs = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i32) -> i32
  %class = "llvm.intr.is.fpclass"(%v) <{bit = 3 : i32}> : (vector<4xf32>) -> vector<4xi1>
  %both = llvm.intr.sincos(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> !llvm.struct<(f32, f32)>
  %parts = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  %likely = llvm.intr.expect %a, %a : i32
  llvm.return
}

llvm.func @vectors(%a: i32, %x: f32, %v: vector<4xf32>, %s: vector<[4]xf32>) {
  %0 = "llvm.intr.vscale"() : () -> i64
  %1 = llvm.intr.stepvector : vector<[4]xi32>
  %2 = llvm.intr.get.active.lane.mask %a, %a : i32, i32 to vector<4xi1>
  %some = "llvm.intr.vp.reduce.fmax"(%x, %v, %2, %a) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %3 = llvm.intr.vector.extract %s[4] : vector<4xf32> from vector<[4]xf32>
  %4 = llvm.intr.vector.insert %v, %s[0] : vector<4xf32> into vector<[4]xf32>
  %5 = "llvm.intr.vector.interleave2"(%s, %s) : (vector<[4]xf32>, vector<[4]xf32>) -> vector<[8]xf32>
  %6 = "llvm.intr.vector.deinterleave2"(%v) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  %7 = llvm.intr.matrix.multiply %v, %v {lhs_columns = 1 : i32, lhs_rows = 4 : i32, rhs_columns = 4 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<16xf32>
  %8 = llvm.intr.matrix.transpose %v {columns = 1 : i32, rows = 4 : i32} : vector<4xf32> into vector<4xf32>
  llvm.return
}

llvm.mlir.global thread_local @local(0 : i32) : i32

llvm.func @memory(%p: !llvm.ptr, %n: i64, %b: i8, %c: i1, %v: vector<4xf32>, %m: vector<4xi1>, %ps: vector<4x!llvm.ptr>, ...) {
  "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false, arg_attrs = [{llvm.align = 4 : i64}, {}, {}]}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memmove"(%p, %p, %n) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memset"(%p, %b, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %0 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %1 = llvm.intr.masked.load %p, %m, %v {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.store %v, %p, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  %2 = llvm.intr.masked.gather %ps, %m, %v {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  %3 = "llvm.intr.masked.expandload"(%p, %m, %v) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.masked.compressstore"(%v, %p, %m) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  %matrix = llvm.intr.matrix.column.major.load %p, <stride = %n> {columns = 2 : i32, isVolatile = false, rows = 3 : i32} : vector<6xf32> from !llvm.ptr stride i64
  llvm.intr.matrix.column.major.store %matrix, %p, <stride = %n> {columns = 2 : i32, isVolatile = false, rows = 3 : i32} : vector<6xf32> to !llvm.ptr stride i64
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  %top = llvm.intr.stacksave : !llvm.ptr
  %list = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.intr.lifetime.start %list : !llvm.ptr
  llvm.intr.vastart %list : !llvm.ptr
  llvm.intr.vacopy %list to %p : !llvm.ptr, !llvm.ptr
  %4 = llvm.va_arg %list : (!llvm.ptr) -> i32
  llvm.intr.vaend %list : !llvm.ptr
  llvm.intr.lifetime.end %list : !llvm.ptr
  llvm.intr.stackrestore %top : !llvm.ptr
  %global = llvm.mlir.addressof @local : !llvm.ptr
  %5 = "llvm.intr.threadlocal.address"(%global) : (!llvm.ptr) -> !llvm.ptr
  llvm.intr.assume %c ["align"(%p, %n : !llvm.ptr, i64)] : i1
  llvm.intr.assume %c : i1
  %6 = llvm.call_intrinsic "llvm.readcyclecounter"() : () -> i64
  llvm.intr.debugtrap
  llvm.intr.trap
  llvm.unreachable
}
