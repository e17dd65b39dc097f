// RUN:
// RUN: --mlir-print-op-generic --mlir-print-local-scope

func.func @pooling_nchw_max(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.pooling_nchw_max {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @pooling_nchw_sum(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.pooling_nchw_sum {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @pooling_ncw_max(%a: tensor<?x?x?xf32>, %b: tensor<?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.pooling_ncw_max {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @pooling_ncw_sum(%a: tensor<?x?x?xf32>, %b: tensor<?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.pooling_ncw_sum {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @pooling_ndhwc_max(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.pooling_ndhwc_max {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @pooling_ndhwc_min(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.pooling_ndhwc_min {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @pooling_ndhwc_sum(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.pooling_ndhwc_sum {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @pooling_nhwc_max(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.pooling_nhwc_max {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @pooling_nhwc_max_unsigned(%a: tensor<?x?x?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?x?x?xi32>) {
  %0 = linalg.pooling_nhwc_max_unsigned {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xi8>, tensor<?x?xi8>) outs(%c : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  return
}

func.func @pooling_nhwc_min(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.pooling_nhwc_min {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @pooling_nhwc_min_unsigned(%a: tensor<?x?x?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?x?x?xi32>) {
  %0 = linalg.pooling_nhwc_min_unsigned {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xi8>, tensor<?x?xi8>) outs(%c : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  return
}

func.func @pooling_nhwc_sum(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.pooling_nhwc_sum {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @pooling_nwc_max(%a: tensor<?x?x?xf32>, %b: tensor<?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.pooling_nwc_max {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @pooling_nwc_max_unsigned(%a: tensor<?x?x?xi8>, %b: tensor<?xi8>, %c: tensor<?x?x?xi32>) {
  %0 = linalg.pooling_nwc_max_unsigned {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xi8>, tensor<?xi8>) outs(%c : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
  return
}

func.func @pooling_nwc_min(%a: tensor<?x?x?xf32>, %b: tensor<?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.pooling_nwc_min {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @pooling_nwc_min_unsigned(%a: tensor<?x?x?xi8>, %b: tensor<?xi8>, %c: tensor<?x?x?xi32>) {
  %0 = linalg.pooling_nwc_min_unsigned {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xi8>, tensor<?xi8>) outs(%c : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
  return
}

func.func @pooling_nwc_sum(%a: tensor<?x?x?xf32>, %b: tensor<?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.pooling_nwc_sum {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}
