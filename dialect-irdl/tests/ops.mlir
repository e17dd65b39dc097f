// RUN: --verify-roundtrip
// RUN: --mlir-print-op-generic
irdl.dialect @d {
  irdl.type @e
  irdl.attribute @at { %0 = irdl.any  irdl.parameters(a: %0) }
  irdl.type @t { %0 = irdl.is f32 
   %1 = irdl.is 3 : i32 
   %2 = irdl.any_of(%0, %1) irdl.parameters(a: %2, b: %0) }
  irdl.operation @o { %0 = irdl.any
   %1 = irdl.base @d::@t
   %2 = irdl.base "!builtin.integer"
   %3 = irdl.parametric @d::@t<%0, %0>
   %4 = irdl.all_of(%1, %3)
   %r = irdl.region
   %r1 = irdl.region(%0) with size 2
   %r2 = irdl.region()
   %r3 = irdl.region with size 2
   irdl.operands(x: optional %0, y: variadic %1, z: single %2)
   irdl.results()
   irdl.attributes {"k" = %0, "j" = %1}
   irdl.regions(a: %r, b: %r1)
  }
  irdl.operation @p { irdl.attributes 
  %c = irdl.c_pred "x" }
}
