// RUN:
// RUN: --mlir-print-op-generic --mlir-print-local-scope

func.func @conv_1d(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) {
  %0 = linalg.conv_1d
    ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return
}

func.func @conv_2d(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) {
  %0 = linalg.conv_2d
    ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

func.func @conv_3d(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.conv_3d
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @conv_1d_ncw_fcw(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.conv_1d_ncw_fcw {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @conv_1d_nwc_wcf(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.conv_1d_nwc_wcf {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @conv_2d_nchw_fchw(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?x?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.conv_2d_nchw_fchw {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @conv_2d_nchw_fchw_q(%a: tensor<?x?x?x?xi8>, %b: tensor<?x?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?xi32>) {
  %0 = linalg.conv_2d_nchw_fchw_q {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?xi8>, tensor<?x?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  return
}

func.func @conv_2d_ngchw_fgchw(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.conv_2d_ngchw_fgchw {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @conv_2d_ngchw_gfchw(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.conv_2d_ngchw_gfchw {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @conv_2d_ngchw_gfchw_q(%a: tensor<?x?x?x?x?xi8>, %b: tensor<?x?x?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?x?xi32>) {
  %0 = linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?x?xi8>, tensor<?x?x?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
  return
}

func.func @conv_2d_nhwc_fhwc(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?x?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.conv_2d_nhwc_fhwc {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @conv_2d_nhwc_fhwc_q(%a: tensor<?x?x?x?xi8>, %b: tensor<?x?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?xi32>) {
  %0 = linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?xi8>, tensor<?x?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  return
}

func.func @conv_2d_nhwc_hwcf(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?x?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.conv_2d_nhwc_hwcf {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @conv_2d_nhwc_hwcf_q(%a: tensor<?x?x?x?xi8>, %b: tensor<?x?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?xi32>) {
  %0 = linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?xi8>, tensor<?x?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  return
}

func.func @conv_2d_nhwgc_gfhwc(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @conv_2d_nhwgc_gfhwc_q(%a: tensor<?x?x?x?x?xi8>, %b: tensor<?x?x?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?x?xi32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?x?xi8>, tensor<?x?x?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
  return
}

func.func @conv_3d_ncdhw_fcdhw(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @conv_3d_ndhwc_dhwcf(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @conv_3d_ndhwc_dhwcf_q(%a: tensor<?x?x?x?x?xi8>, %b: tensor<?x?x?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?x?xi32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?x?xi8>, tensor<?x?x?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
  return
}

func.func @depthwise_conv_1d_ncw_cw(%a: tensor<?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.depthwise_conv_1d_ncw_cw {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @depthwise_conv_1d_nwc_wc(%a: tensor<?x?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?x?xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wc {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return
}

func.func @depthwise_conv_1d_nwc_wcm(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<[7]> : tensor<1xi64>, strides = dense<[2]> : tensor<1xi64>}
    ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @depthwise_conv_2d_nchw_chw(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwc(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?x?xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwc_q(%a: tensor<?x?x?x?xi8>, %b: tensor<?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?xi8>, tensor<?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm(%a: tensor<?x?x?x?xf32>, %b: tensor<?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: tensor<?x?x?x?xi8>, %b: tensor<?x?x?x?xi8>, %za: i32, %zb: i32, %c: tensor<?x?x?x?x?xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[7, 11]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>}
    ins(%a, %b, %za, %zb : tensor<?x?x?x?xi8>, tensor<?x?x?x?xi8>, i32, i32) outs(%c : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
  return
}

func.func @depthwise_conv_3d_ncdhw_cdhw(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwc(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?xf32>, %c: tensor<?x?x?x?x?xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: tensor<?x?x?x?x?xf32>, %b: tensor<?x?x?x?x?xf32>, %c: tensor<?x?x?x?x?x?xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[7, 11, 13]> : tensor<3xi64>, strides = dense<[2, 3, 5]> : tensor<3xi64>}
    ins(%a, %b : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%c : tensor<?x?x?x?x?x?xf32>) -> tensor<?x?x?x?x?x?xf32>
  return
}
