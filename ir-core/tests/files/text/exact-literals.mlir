// RUN: --allow-unregistered-dialect --verify-roundtrip
// Literals that MLIR misreads. Each decimal is printed just as the bits beside it are.
"t.above_a_tie"() {a = [1.00000017881393432617187499999 : f32, 0x3F800001 : f32]} : () -> ()
"t.half"() {a = [1.00048828125000000000000000001 : f16, 0x3C01 : f16]} : () -> ()
"t.tenth"() {a = [0.1 : f80, 0x3FFBCCCCCCCCCCCCCCCD : f80]} : () -> ()
"t.tenth"() {a = [0.1 : f128, 0x3FFB999999999999999999999999999A : f128]} : () -> ()
"t.beyond_f64"() {a = [1.0e999 : f80, 1.0e-999 : f128]} : () -> ()
"t.last_bit"() {a = [0x40008000000000000001 : f80, 0x40000000000000000000000000000001 : f128]} : () -> ()
"t.bits"() {a = dense<[(true, false), (false, false), (false, true)]> : tensor<3xcomplex<i1>>} : () -> ()
"t.empty_symbol"() {a = @""} : () -> ()
