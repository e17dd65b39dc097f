// RUN: --allow-unregistered-dialect --mlir-print-debuginfo
// RUN: --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope
// RUN: --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-op-generic
// Only the aliases that nothing but ops' locations use are defined at the end.
#early = loc("a.src":1:2)
module {
  "t.region"() ({
  ^bb0(%x: i32 loc("x"(#early)), %y: i32 loc(#late)):
    "t.range"() : () -> () loc("a.src":3:4 to 5:6)
    "t.columns"() : () -> () loc("a.src":3:4 to :9)
  ^bb1(%z: i1 loc(unknown)):
    "t.call"() : () -> () loc(callsite("inner"("b.src":1:1) at #early))
  }) {where = loc("c.src":7:8)} : () -> () loc(#late)
  "t.fused"() : () -> () loc(fused<affine_map<(i) -> (i)>>["p", "q", unknown, "p"])
  "t.again"() : () -> () loc("c.src":7:8)
} loc("top")
#late = loc("late.src":9:9)
