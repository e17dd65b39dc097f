// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// Aliases are renamed in the order of their first use, and defined after those that they use.
#twice = affine_map<(i) -> (i * 2)>
#unused = affine_map<(i) -> (i * 3)>
#tag = distinct[9]<[#twice, distinct[4]<>]>
!buffer = memref<4xf32, affine_map<(i) -> (i + 1)>>
%0 = "t.outer"() <{p = affine_map<() -> (7)>}> ({
^bb0(%a: memref<4xf32, affine_map<(i) -> (i + 2)>>):
  "t.inner"() {m = #twice, s = affine_set<(i) : (i >= 0)>} : () -> ()
}) {a = distinct[1]<#tag>, b = affine_map<(i, j) -> (j, i)>, c = distinct[2]<>} : () -> !buffer
"t.use"(%0) {a = #tag, b = loc("x"("y":1:2)), d = distinct[3]<5>} : (!buffer) -> ()
