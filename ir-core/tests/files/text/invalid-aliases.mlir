// RUN: --allow-unregistered-dialect --split-input-file
#a = 1
#a = 2
// -----
!a.b = i32
// -----
#a = [#a]
// -----
"t.op"() : () -> () loc(#never)
// -----
#a = 1
"t.op"() : () -> () loc(#a)
// -----
{-# dialect_resources: {builtin: {blob: "0x0300000000"}} #-}
// -----
{-# notes: {} #-}
