// RUN: --canonicalize --allow-unregistered-dialect

// In a graph region an op can be its own operand.
%c0 = arith.constant 0 : index
%v = arith.constant 1.0 : f32
%0 = tensor.concat dim(0) %1 : (tensor<?xf32>) -> tensor<?xf32>
%1 = tensor.collapse_shape %0 [[0]] : tensor<?xf32> into tensor<?xf32>
%2 = tensor.insert %v into %2[%c0] : tensor<?xf32>
%3 = tensor.dim %2, %c0 : tensor<?xf32>
%4 = tensor.cast %4 : tensor<?xf32> to tensor<?xf32>
%5 = tensor.insert_slice %0 into %5[0] [%3] [1] : tensor<?xf32> into tensor<?xf32>
"test.use"(%1, %4, %5) : (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) -> ()
