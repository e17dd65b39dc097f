// RUN: --allow-unregistered-dialect --split-input-file
"t.case"() {a = i16777216} : () -> ()
// -----
"t.case"() {a = complex<index>} : () -> ()
// -----
"t.case"() {a = tensor<*xf32, 1>} : () -> ()
// -----
"t.case"() {a = tensor<4xmemref<f32>>} : () -> ()
// -----
"t.case"() {a = tensor<4xnone>} : () -> ()
// -----
"t.case"() {a = tensor<9223372036854775808xi8>} : () -> ()
// -----
"t.case"() {a = memref<4xtensor<f32>>} : () -> ()
// -----
"t.case"() {a = memref<4xf32, 1.0>} : () -> ()
// -----
"t.case"() {a = memref<4xf32, [1]>} : () -> ()
// -----
"t.case"() {a = memref<*xf32, strided<[]>>} : () -> ()
// -----
"t.case"() {a = memref<4xf32, affine_map<(d0, d1) -> (d0, d1)>>} : () -> ()
// -----
"t.case"() {a = memref<4xf32, 1, 2>} : () -> ()
// -----
"t.case"() {a = memref<4xf32, 0, 2>} : () -> ()
// -----
"t.case"() {a = memref<4xf32, 1, strided<[1]>>} : () -> ()
// -----
"t.case"() {a = memref<4xf32, strided<[1, 2]>>} : () -> ()
// -----
"t.case"() {a = strided<[-9223372036854775808]>} : () -> ()
// -----
"t.case"() {a = vector<0xf32>} : () -> ()
// -----
"t.case"() {a = vector<?xf32>} : () -> ()
// -----
"t.case"() {a = vector<4xcomplex<f32>>} : () -> ()
// -----
"t.case"() {a = vector<0x10xf32>} : () -> ()
// -----
"t.case"() {a = !f-o.bar} : () -> ()
// -----
"t.case"() {a = !foo.bar<a >= b>} : () -> ()
// -----
"t.case"() {a = !builtin.foo} : () -> ()
