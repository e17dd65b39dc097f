// `alloca` of every kind, branches and atomic updates.
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @show(%x: i64) {
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
// Each iteration has a cell of its own, which links to the one before.
llvm.func @chain(%count: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.br ^loop(%one, %null : i64, !llvm.ptr)
^loop(%i: i64, %before: !llvm.ptr):
  %cell = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %i, %cell : i64, !llvm.ptr
  %next = llvm.add %i, %one : i64
  %more = llvm.icmp "slt" %i, %count : i64
  llvm.cond_br %more, ^loop(%next, %cell : i64, !llvm.ptr), ^end
^end:
  %x = llvm.load %before : !llvm.ptr -> i64
  llvm.return %x : i64
}
llvm.func @sized(%count: i64) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %large = llvm.alloca %one x !llvm.array<200000 x i64> : (i64) -> !llvm.ptr
  %medium = llvm.alloca %one x !llvm.array<20000 x i64> {alignment = 256 : i64} : (i64) -> !llvm.ptr
  %mark = llvm.intr.stacksave : !llvm.ptr
  %dynamic = llvm.alloca %count x i64 : (i64) -> !llvm.ptr
  %inner = llvm.getelementptr %dynamic[99] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %count, %inner : i64, !llvm.ptr
  %end = llvm.getelementptr %large[199999] : (!llvm.ptr) -> !llvm.ptr, i64
  %size = llvm.mlir.constant(8 : i32) : i32
  "llvm.intr.memcpy"(%end, %inner, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.intr.stackrestore %mark : !llvm.ptr
  %x = llvm.load %end : !llvm.ptr -> i64
  %low = llvm.ptrtoint %medium : !llvm.ptr to i8
  %misalignment = llvm.zext %low : i8 to i64
  %sum = llvm.add %x, %misalignment : i64
  llvm.return %sum : i64
}
llvm.func @classify(%wide: i64) {
  %x = llvm.trunc %wide : i64 to i7
  %a = llvm.mlir.constant(10 : i64) : i64
  %b = llvm.mlir.constant(20 : i64) : i64
  %c = llvm.mlir.constant(30 : i64) : i64
  llvm.switch %x : i7, ^end(%wide : i64) [5: ^end(%a : i64), -1: ^end(%b : i64), 2: ^end(%c : i64)]
^end(%result: i64):
  llvm.call @show(%result) : (i64) -> ()
  llvm.return
}
llvm.func @main() {
  %one = llvm.mlir.constant(1 : i64) : i64
  %five = llvm.mlir.constant(5 : i64) : i64
  %hundred = llvm.mlir.constant(100 : i64) : i64
  %most = llvm.mlir.constant(127 : i64) : i64
  %chained = llvm.call @chain(%five) : (i64) -> i64
  llvm.call @show(%chained) : (i64) -> () // prints 4
  %sized = llvm.call @sized(%hundred) : (i64) -> i64
  llvm.call @show(%sized) : (i64) -> () // prints 100
  llvm.call @classify(%five) : (i64) -> () // prints 10
  llvm.call @classify(%most) : (i64) -> () // prints 20
  llvm.call @classify(%one) : (i64) -> () // prints 1

  %cell = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %five, %cell : i64, !llvm.ptr
  %old = llvm.atomicrmw sub %cell, %hundred seq_cst : !llvm.ptr, i64
  llvm.call @show(%old) : (i64) -> () // prints 5
  %pair = llvm.cmpxchg %cell, %five, %one seq_cst seq_cst : !llvm.ptr, i64
  %found = llvm.extractvalue %pair[0] : !llvm.struct<(i64, i1)>
  llvm.call @show(%found) : (i64) -> () // prints -95
  %float = llvm.mlir.constant(1.5 : f32) : f32
  llvm.store %float, %cell : f32, !llvm.ptr
  llvm.atomicrmw fadd %cell, %float monotonic : !llvm.ptr, f32
  %sum = llvm.load volatile %cell : !llvm.ptr -> f32
  %whole = llvm.fptosi %sum : f32 to i64
  llvm.call @show(%whole) : (i64) -> () // prints 3
  llvm.return
}
