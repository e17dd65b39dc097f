// RUN: ir-opt %s --split-input-file --verify-diagnostics

llvm.func @f(%x: index) {
  // expected-error @+1 {{must be a signless integer}}
  %0 = llvm.add %x, %x : index
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @+1 {{needs i32 to be narrower than i8}}
  %0 = llvm.zext %x : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%x: vector<2xi8>) {
  // expected-error @+1 {{vector<2xi8> and i32}}
  %0 = llvm.sext %x : vector<2xi8> to i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @+1 {{cannot read the bits of i32 as f64}}
  %0 = llvm.bitcast %x : i32 to f64
  llvm.return
}

// -----

llvm.func @f(%x: i64) {
  // expected-error @+1 {{cannot read the bits}}
  %0 = llvm.bitcast %x : i64 to !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%x: vector<2x2xf32>) {
  // expected-error @+1 {{with one dimension}}
  %0 = llvm.fneg %x : vector<2x2xf32>
  llvm.return
}

// -----

llvm.func @f(%c: vector<2xi1>, %x: i32) {
  // expected-error @+1 {{needs as many elements}}
  %0 = llvm.select %c, %x, %x : vector<2xi1>, i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{is no value of type f64}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{are no value of type vector<3xi8>}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi8>) : vector<3xi8>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{a list of 1 members}}
  %0 = llvm.mlir.constant([1 : i32]) : !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{names @absent}}
  %0 = llvm.mlir.addressof @absent : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @+1 {{position 1 is not within}}
  %0 = llvm.extractvalue %s[1] : !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @+1 {{needs a constant to select a field}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{has no parts}}
  %0 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{that has a size}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.struct<"file", opaque>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{must be a power of two}}
  %0 = llvm.load %p {alignment = 3} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{cannot have the ordering `release`}}
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %x: i32) {
  // expected-error @+1 {{combines floats}}
  %0 = llvm.atomicrmw fadd %p, %x monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @+1 {{its arguments}}
  %0 = llvm.call @f(%x, %x) : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, ...) {
  // expected-error @+1 {{needs `vararg(!llvm.func<void (i32, ...)>)`}}
  %0 = llvm.call @f(%x) : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i8) {
  // expected-error @+1 {{an even number of bytes}}
  %0 = llvm.intr.bswap(%x) : (i8) -> i8
  llvm.return
}

// -----

llvm.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{has no part}}
  %0 = llvm.intr.vector.extract %v[4] : vector<2xf32> from vector<4xf32>
  llvm.return
}

// -----

// expected-error @+1 {{cannot have the linkage `internal`}}
llvm.func internal @f()

// -----

// expected-error @+1 {{only types of LLVM}}
llvm.func @f(index)

// -----

// expected-error @+1 {{at most one result}}
llvm.func @f() -> (i32, i32)

// -----

// expected-error @+1 {{nothing can follow `...`}}
llvm.func @f(..., i32)

// -----

// expected-error @+1 {{no value has the type !llvm.void}}
llvm.func @f(!llvm.array<2 x void>)

// -----

// expected-error @+1 {{is no value of type}}
llvm.mlir.global @g("ab") : !llvm.array<3 x i8>

// -----

llvm.func @f() -> i32 {
  // expected-error @+1 {{the function's results}}
  llvm.return
}
