// RUN: --allow-unregistered-dialect --mlir-elide-elementsattrs-if-larger=2
// Splats and dense arrays are never left out.
"t.small"() {a = dense<[1, 2]> : tensor<2xi8>} : () -> ()
"t.large"() {a = dense<[1, 2, 3]> : tensor<3xi8>} : () -> ()
"t.splat"() {a = dense<1> : tensor<300xi8>} : () -> ()
"t.strings"() {a = dense<["a", "b", "c"]> : tensor<3x!t.s>} : () -> ()
"t.sparse"() {a = sparse<[[0], [1], [5]], [1, 2, 3]> : tensor<9xi8>} : () -> ()
"t.array"() {a = array<i8: 1, 2, 3>} : () -> ()
