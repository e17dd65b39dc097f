// RUN: --allow-unregistered-dialect
// Builtin containers hold the types and attributes of unknown dialects.
%0:2 = "t.make"() : () -> (memref<4x!llvm.ptr, #gpu.address_space<workgroup>>, vector<2x!llvm.ptr<1>>)
