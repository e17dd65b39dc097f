// RUN: --split-input-file

#layout = #other.encoding<{dense}>
!sparse = tensor<4xf32, #layout>
module attributes {test.unsigned_zero = -0.0 : f8E8M0FNU} {}

// -----

#layout = #other.encoding<{dense}>
!sparse = tensor<4xf32, #layout>
func.func private @f(!sparse)
