//! Convolutions. A name spells the layout of the image and then of the filter: `n` is the batch,
//! `d`, `h` and `w` are space, `c` the channel, `f` the filter, `g` the group and `m` the multiplier.

use ir_core::prelude::*;

use super::recipe;
use super::scalar::{multiply_add, quantized_multiply_add};

named_ops! {
    op(verify = |op, ir| recipe::verify(&op, ir))
    attrs {}

    /// Convolves one row with one filter.
    Conv1D "conv_1d" {
        for (ow, kw) multiply_add([ow + kw], [kw]) -> [ow]
    }

    /// Convolves one image with one filter.
    Conv2D "conv_2d" {
        for (oh, ow, kh, kw) multiply_add([oh + kh, ow + kw], [kh, kw]) -> [oh, ow]
    }

    /// Convolves one volume with one filter.
    Conv3D "conv_3d" {
        for (od, oh, ow, kd, kh, kw)
        multiply_add([od + kd, oh + kh, ow + kw], [kd, kh, kw]) -> [od, oh, ow]
    }
}

windowed_ops! {
    rank = 1;

    /// Convolves rows with channels last, by filters laid out as `wcf`.
    Conv1DNwcWcf "conv_1d_nwc_wcf" {
        for (n, ow, f, kw, c) multiply_add([n, ow + kw, c], [kw, c, f]) -> [n, ow, f]
    }

    /// Convolves rows with channels first, by filters laid out as `fcw`.
    Conv1DNcwFcw "conv_1d_ncw_fcw" {
        for (n, f, ow, c, kw) multiply_add([n, c, ow + kw], [f, c, kw]) -> [n, f, ow]
    }

    /// Convolves each channel with a filter of its own: rows with channels last.
    DepthwiseConv1DNwcWc "depthwise_conv_1d_nwc_wc" {
        for (n, ow, c, kw) multiply_add([n, ow + kw, c], [kw, c]) -> [n, ow, c]
    }

    /// Convolves each channel with a filter of its own: rows with channels first.
    DepthwiseConv1DNcwCw "depthwise_conv_1d_ncw_cw" {
        for (n, ow, c, kw) multiply_add([n, c, ow + kw], [c, kw]) -> [n, c, ow]
    }

    /// Convolves each channel with several filters of its own: rows with channels last.
    DepthwiseConv1DNwcWcm "depthwise_conv_1d_nwc_wcm" {
        for (n, ow, c, m, kw) multiply_add([n, ow + kw, c], [kw, c, m]) -> [n, ow, c, m]
    }
}

windowed_ops! {
    rank = 2;

    /// Convolves images with channels last, by filters laid out as `hwcf`.
    Conv2DNhwcHwcf "conv_2d_nhwc_hwcf" {
        for (n, oh, ow, f, kh, kw, c)
        multiply_add([n, oh + kh, ow + kw, c], [kh, kw, c, f]) -> [n, oh, ow, f]
    }

    /// [`Conv2DNhwcHwcf`], less the zero points of the image and the filter.
    Conv2DNhwcHwcfQ "conv_2d_nhwc_hwcf_q" {
        for (n, oh, ow, f, kh, kw, c)
        quantized_multiply_add([n, oh + kh, ow + kw, c], [kh, kw, c, f], [], []) -> [n, oh, ow, f]
    }

    /// Convolves images with channels last, by filters laid out as `fhwc`.
    Conv2DNhwcFhwc "conv_2d_nhwc_fhwc" {
        for (n, oh, ow, f, kh, kw, c)
        multiply_add([n, oh + kh, ow + kw, c], [f, kh, kw, c]) -> [n, oh, ow, f]
    }

    /// [`Conv2DNhwcFhwc`], less the zero points of the image and the filter.
    Conv2DNhwcFhwcQ "conv_2d_nhwc_fhwc_q" {
        for (n, oh, ow, f, kh, kw, c)
        quantized_multiply_add([n, oh + kh, ow + kw, c], [f, kh, kw, c], [], []) -> [n, oh, ow, f]
    }

    /// Convolves images with channels first, by filters laid out as `fchw`.
    Conv2DNchwFchw "conv_2d_nchw_fchw" {
        for (n, f, oh, ow, c, kh, kw)
        multiply_add([n, c, oh + kh, ow + kw], [f, c, kh, kw]) -> [n, f, oh, ow]
    }

    /// [`Conv2DNchwFchw`], less the zero points of the image and the filter.
    Conv2DNchwFchwQ "conv_2d_nchw_fchw_q" {
        for (n, f, oh, ow, c, kh, kw)
        quantized_multiply_add([n, c, oh + kh, ow + kw], [f, c, kh, kw], [], []) -> [n, f, oh, ow]
    }

    /// Convolves images with channels first in groups, by filters laid out as `fgchw`.
    Conv2DNgchwFgchw "conv_2d_ngchw_fgchw" {
        for (n, g, f, oh, ow, c, kh, kw)
        multiply_add([n, g, c, oh + kh, ow + kw], [f, g, c, kh, kw]) -> [n, g, f, oh, ow]
    }

    /// Convolves images with channels first in groups, by filters laid out as `gfchw`.
    Conv2DNgchwGfchw "conv_2d_ngchw_gfchw" {
        for (n, g, f, oh, ow, c, kh, kw)
        multiply_add([n, g, c, oh + kh, ow + kw], [g, f, c, kh, kw]) -> [n, g, f, oh, ow]
    }

    /// [`Conv2DNgchwGfchw`], less the zero points of the image and the filter.
    Conv2DNgchwGfchwQ "conv_2d_ngchw_gfchw_q" {
        for (n, g, f, oh, ow, c, kh, kw)
        quantized_multiply_add([n, g, c, oh + kh, ow + kw], [g, f, c, kh, kw], [], [])
        -> [n, g, f, oh, ow]
    }

    /// Convolves images with channels last in groups, by filters laid out as `gfhwc`.
    Conv2DNhwgcGfhwc "conv_2d_nhwgc_gfhwc" {
        for (n, oh, ow, g, f, kh, kw, c)
        multiply_add([n, oh + kh, ow + kw, g, c], [g, f, kh, kw, c]) -> [n, oh, ow, g, f]
    }

    /// [`Conv2DNhwgcGfhwc`], less the zero points of the image and the filter.
    Conv2DNhwgcGfhwcQ "conv_2d_nhwgc_gfhwc_q" {
        for (n, oh, ow, g, f, kh, kw, c)
        quantized_multiply_add([n, oh + kh, ow + kw, g, c], [g, f, kh, kw, c], [], [])
        -> [n, oh, ow, g, f]
    }

    /// Convolves each channel with a filter of its own: images with channels last.
    DepthwiseConv2DNhwcHwc "depthwise_conv_2d_nhwc_hwc" {
        for (n, oh, ow, c, kh, kw)
        multiply_add([n, oh + kh, ow + kw, c], [kh, kw, c]) -> [n, oh, ow, c]
    }

    /// [`DepthwiseConv2DNhwcHwc`], less the zero points of the image and the filter.
    DepthwiseConv2DNhwcHwcQ "depthwise_conv_2d_nhwc_hwc_q" {
        for (n, oh, ow, c, kh, kw)
        quantized_multiply_add([n, oh + kh, ow + kw, c], [kh, kw, c], [], []) -> [n, oh, ow, c]
    }

    /// Convolves each channel with a filter of its own: images with channels first.
    DepthwiseConv2DNchwChw "depthwise_conv_2d_nchw_chw" {
        for (n, oh, ow, c, kh, kw)
        multiply_add([n, c, oh + kh, ow + kw], [c, kh, kw]) -> [n, c, oh, ow]
    }

    /// Convolves each channel with several filters of its own: images with channels last.
    DepthwiseConv2DNhwcHwcm "depthwise_conv_2d_nhwc_hwcm" {
        for (n, oh, ow, c, m, kh, kw)
        multiply_add([n, oh + kh, ow + kw, c], [kh, kw, c, m]) -> [n, oh, ow, c, m]
    }

    /// [`DepthwiseConv2DNhwcHwcm`], less the zero points of the image and the filter.
    DepthwiseConv2DNhwcHwcmQ "depthwise_conv_2d_nhwc_hwcm_q" {
        for (n, oh, ow, c, m, kh, kw)
        quantized_multiply_add([n, oh + kh, ow + kw, c], [kh, kw, c, m], [], [])
        -> [n, oh, ow, c, m]
    }
}

windowed_ops! {
    rank = 3;

    /// Convolves volumes with channels last, by filters laid out as `dhwcf`.
    Conv3DNdhwcDhwcf "conv_3d_ndhwc_dhwcf" {
        for (n, od, oh, ow, f, kd, kh, kw, c)
        multiply_add([n, od + kd, oh + kh, ow + kw, c], [kd, kh, kw, c, f]) -> [n, od, oh, ow, f]
    }

    /// [`Conv3DNdhwcDhwcf`], less the zero points of the image and the filter.
    Conv3DNdhwcDhwcfQ "conv_3d_ndhwc_dhwcf_q" {
        for (n, od, oh, ow, f, kd, kh, kw, c)
        quantized_multiply_add([n, od + kd, oh + kh, ow + kw, c], [kd, kh, kw, c, f], [], [])
        -> [n, od, oh, ow, f]
    }

    /// Convolves volumes with channels first, by filters laid out as `fcdhw`.
    Conv3DNcdhwFcdhw "conv_3d_ncdhw_fcdhw" {
        for (n, f, od, oh, ow, c, kd, kh, kw)
        multiply_add([n, c, od + kd, oh + kh, ow + kw], [f, c, kd, kh, kw]) -> [n, f, od, oh, ow]
    }

    /// Convolves each channel with a filter of its own: volumes with channels last.
    DepthwiseConv3DNdhwcDhwc "depthwise_conv_3d_ndhwc_dhwc" {
        for (n, od, oh, ow, kd, kh, kw, c)
        multiply_add([n, od + kd, oh + kh, ow + kw, c], [kd, kh, kw, c]) -> [n, od, oh, ow, c]
    }

    /// Convolves each channel with a filter of its own: volumes with channels first.
    DepthwiseConv3DNcdhwCdhw "depthwise_conv_3d_ncdhw_cdhw" {
        for (n, od, oh, ow, kd, kh, kw, c)
        multiply_add([n, c, od + kd, oh + kh, ow + kw], [c, kd, kh, kw]) -> [n, c, od, oh, ow]
    }

    /// Convolves each channel with several filters of its own: volumes with channels last.
    DepthwiseConv3DNdhwcDhwcm "depthwise_conv_3d_ndhwc_dhwcm" {
        for (n, od, oh, ow, m, kd, kh, kw, c)
        multiply_add([n, od + kd, oh + kh, ow + kw, c], [kd, kh, kw, c, m]) -> [n, od, oh, ow, c, m]
    }
}
