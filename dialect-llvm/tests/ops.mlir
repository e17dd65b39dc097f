// RUN: --verify-roundtrip
// RUN: --emit=llvm-ir

!node = !llvm.struct<"a node", (ptr, struct<packed (i8, vector<2x!llvm.ptr>)>, struct<"pair", packed (i8, i64)>)>

llvm.mlir.global internal constant @"the \22text\22"("hi\0A\22\\\00")
llvm.mlir.global @declared() : !llvm.struct<"file", opaque>
llvm.mlir.global private @unset() {addr_space = 1 : i32} : i32
llvm.mlir.global weak hidden thread_local local_unnamed_addr constant @grid(dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>) {alignment = 8, dso_local, section = "x"} : !llvm.array<2 x array<2 x f32>>
llvm.mlir.global @sizes(dense<[1, -2]> : tensor<2xindex>) : !llvm.array<2 x i32>
llvm.mlir.global @complex(dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f64>>) : !llvm.array<2 x struct<(f64, f64)>>
llvm.mlir.global @sparse(sparse<[[1, 0]], [7]> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>
llvm.mlir.global @zeros(dense<0.0> : tensor<1000000xf32>) : !llvm.array<1000000 x f32>
llvm.mlir.global @computed() : !node {
  %0 = llvm.mlir.zero : !node
  %1 = llvm.mlir.addressof @sizes : !llvm.ptr
  %2 = llvm.getelementptr inbounds %1[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i32>
  %3 = llvm.insertvalue %2, %0[0] : !node
  %4 = llvm.ptrtoint %1 : !llvm.ptr to i64
  %5 = llvm.insertvalue %4, %3[2, 1] : !node
  llvm.return %5 : !node
}
llvm.mlir.global_ctors ctors = [@constants], priorities = [1 : i32], data = [#llvm.zero]

llvm.func @printf(!llvm.ptr {llvm.noalias}, ...) -> i32 attributes {sym_visibility = "private"}
llvm.func extern_weak @anything(...)

llvm.func @constants() {
  %bit = llvm.mlir.constant(true) : i1
  %size = llvm.mlir.constant(-1 : index) : i32
  %byte = llvm.mlir.constant(1.0 : f8E4M3FN) : i8
  %half = llvm.mlir.constant(1.5 : f16) : f16
  %brain = llvm.mlir.constant(1.5 : bf16) : bf16
  %signalling = llvm.mlir.constant(0xFF800001 : f32) : f32
  %tenth = llvm.mlir.constant(0.1 : f32) : f32
  %long = llvm.mlir.constant(1.5 : f80) : f80
  %quad = llvm.mlir.constant(1.5 : f128) : f128
  %splat = llvm.mlir.constant(dense<2> : vector<[4]xi32>) : vector<[4]xi32>
  %rows = llvm.mlir.constant(dense<[[true, false], [false, true]]> : vector<2x2xi1>) : !llvm.array<2 x vector<2xi1>>
  %pair = llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, f32)>
  %undef = llvm.mlir.undef : i32
  %poison = llvm.mlir.poison : i32
  llvm.call @anything(%bit, %size, %byte, %half, %brain, %signalling, %tenth, %long, %quad, %splat, %rows, %pair, %undef, %poison) vararg(!llvm.func<void (...)>)
    : (i1, i32, i8, f16, bf16, f32, f32, f80, f128, vector<[4]xi32>, !llvm.array<2 x vector<2xi1>>, !llvm.struct<(i32, f32)>, i32, i32) -> ()
  llvm.return
}

llvm.func internal unnamed_addr fastcc @arithmetic(%a: i32 {llvm.signext}, %x: f32, %v: vector<4xf32>) -> (i32 {llvm.noundef}) vscale_range(1, 2)
    attributes {no_inline, passthrough = ["cold", "own", ["key", "value"]], target_features = #llvm.target_features<["+avx", "+fma"]>, frame_pointer = #llvm.framePointerKind<"non-leaf">} {
  %0 = llvm.add %a, %a overflow<nsw, nuw> : i32
  %1 = llvm.sub %a, %a : i32
  %2 = llvm.sdiv exact %a, %a : i32
  %3 = llvm.or disjoint %a, %a : i32
  %4 = llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
  %5 = llvm.fneg %x {fastmathFlags = #llvm.fastmath<fast>} : f32
  %6 = llvm.icmp "ult" %a, %a : i32
  %7 = llvm.fcmp "_true" %v, %v : vector<4xf32>
  %8 = llvm.select %6, %a, %a {fastmathFlags = #llvm.fastmath<fast>} : i1, i32
  %9 = llvm.trunc %a overflow<nsw> : i32 to i8
  %10 = llvm.zext nneg %a : i32 to i64
  %11 = llvm.fpext %x : f32 to f64
  %12 = llvm.bitcast %v : vector<4xf32> to i128
  %13 = llvm.freeze %a : i32
  %14 = llvm.shufflevector %v, %v [7, -1] : vector<4xf32>
  %15 = llvm.extractelement %v[%a : i32] : vector<4xf32>
  %16 = llvm.insertelement %x, %v[%a : i32] : vector<4xf32>
  llvm.return %a : i32
}

llvm.func @memory(%a: i32, %w: vector<2xi64>, %far: !llvm.ptr<1>) {
  %p = llvm.alloca %a x !llvm.array<2 x struct<(i32)>> {alignment = 8} : (i32) -> !llvm.ptr
  %0 = llvm.getelementptr inbounds|nuw %p[%a, 1, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x struct<(i32)>>
  %1 = llvm.getelementptr %p[%w] : (!llvm.ptr, vector<2xi64>) -> vector<2x!llvm.ptr>, f32
  %2 = llvm.addrspacecast %far : !llvm.ptr<1> to !llvm.ptr
  %3 = llvm.inttoptr %a dereferenceable<bytes = 4> : i32 to !llvm.ptr
  %4 = llvm.load volatile %p atomic syncscope("singlethread") acquire {alignment = 4} : !llvm.ptr -> i32
  llvm.store %4, %far {nontemporal} : i32, !llvm.ptr<1>
  %5 = llvm.atomicrmw _and %p, %a monotonic : !llvm.ptr, i32
  %6 = llvm.cmpxchg weak %p, %a, %a acq_rel monotonic : !llvm.ptr, i32
  %7 = llvm.extractvalue %6[0] : !llvm.struct<(i32, i1)>
  %8 = llvm.insertvalue %a, %6[0] : !llvm.struct<(i32, i1)>
  llvm.fence seq_cst
  llvm.return
}

llvm.func @calls(%p: !llvm.ptr, %a: i32) attributes {personality = @printf} {
  %0 = llvm.call @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.noalias}, i32) -> (i32 {llvm.noundef})
  %1 = llvm.call fastcc tail %p(%a) {fastmathFlags = #llvm.fastmath<fast>, no_unwind} : !llvm.ptr, (i32) -> f32
  llvm.call %p(%a) ["tag"(%a : i32), "empty"()] : !llvm.ptr, (i32) -> ()
  llvm.inline_asm has_side_effects tail_call_kind = <tail> asm_dialect = intel "nop", "r" %a : (i32) -> ()
  llvm.inline_asm "nop", "" : () -> ()
  %null = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.invoke %p(%a) to ^done(%a : i32) unwind ^pad : !llvm.ptr, (i32) -> i32
^done(%b: i32):
  llvm.return
^pad:
  %3 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %3 : !llvm.struct<(ptr, i32)>
}

llvm.func @branches(%c: i1, %a: i32, %b: i32) -> i32 {
  llvm.br ^first
^last(%result: i32):
  llvm.switch %late : i32, ^end []
^first:
  %late = llvm.mlir.constant(3 : i32) : i32
  llvm.cond_br %c weights([1, 2]), ^twice(%a : i32), ^twice(%b : i32)
^twice(%flag: i32):
  llvm.switch %flag : i32, ^last(%a : i32) [-1: ^last(%b : i32), 2: ^first, 3: ^first, 2: ^last(%flag : i32)]
^dead(%never: i32):
  llvm.br ^last(%never : i32)
^end:
  llvm.return %result : i32
}

llvm.func @computed_branch(%a: i32) {
  %address = llvm.blockaddress <function = @computed_branch, tag = <id = 7>> : !llvm.ptr
  llvm.indirectbr %address : !llvm.ptr, [^tagged(%a : i32), ^end]
^tagged(%b: i32):
  llvm.blocktag <id = 7>
  llvm.indirectbr %address : !llvm.ptr, []
^end:
  llvm.return
}
