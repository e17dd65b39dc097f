// RUN: --canonicalize

func.func @arithmetic(%a: index)
    -> (index, index, index, index, index, index, index, index) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c3 = index.constant 3
  %large = index.constant 4294967296
  %byte = arith.constant -1 : i8
  %plus = index.add %c3, %a
  %r0 = index.sub %a, %c0
  %r1 = index.mul %c1, %a
  %r2 = index.mul %a, %c0
  %r3 = index.add %plus, %c1
  %r4 = index.add %large, %c1
  %r5 = index.divu %large, %c3
  %r6 = index.castu %byte : i8 to index
  %r7 = index.casts %byte : i8 to index
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7 : index, index, index, index, index, index, index, index
}

func.func @comparisons(%a: index, %b: index)
    -> (i1, i1, i1, i1, i1, i1, i1) {
  %c0 = index.constant 0
  %c3 = index.constant 3
  %at_least = index.maxs %a, %c3
  %at_most = index.minu %a, %c3
  %difference = index.sub %a, %b
  %r0 = index.cmp sle(%a, %a)
  %r1 = index.cmp sgt(%at_least, %c0)
  %r2 = index.cmp sgt(%at_least, %c3)
  %r3 = index.cmp ugt(%at_most, %c3)
  %r4 = index.cmp eq(%at_most, %c0)
  %r5 = index.cmp ne(%difference, %c0)
  %r6 = index.cmp slt(%difference, %c0)
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : i1, i1, i1, i1, i1, i1, i1
}
