//! Convolutions. A name spells the layout of the image and then of the filter: `n` is the batch,
//! `d`, `h` and `w` are space, `c` the channel, `f` the filter, `g` the group and `m` the multiplier.

use ir_core::prelude::*;

use super::scalar::{multiply_add, quantized};
use super::{Named, Windowed, einsum};
use crate::Steps;

/// Convolves one row with one filter.
#[op(family = Named, name = "conv_1d", compute = multiply_add,
     loops = einsum("w kw: w+kw, kw -> w"))]
pub struct Conv1D;

/// Convolves one image with one filter.
#[op(family = Named, name = "conv_2d", compute = multiply_add,
     loops = einsum("h w kh kw: h+kh w+kw, kh kw -> h w"))]
pub struct Conv2D;

/// Convolves one volume with one filter.
#[op(family = Named, name = "conv_3d", compute = multiply_add,
     loops = einsum("d h w kd kh kw: d+kd h+kh w+kw, kd kh kw -> d h w"))]
pub struct Conv3D;

/// Convolves rows with channels last, by filters laid out as `wcf`.
#[op(family = Windowed<Steps<1>>, name = "conv_1d_nwc_wcf",
     loops = einsum("n w f kw c: n w+kw c, kw c f -> n w f"))]
pub struct Conv1DNwcWcf;

/// Convolves rows with channels first, by filters laid out as `fcw`.
#[op(family = Windowed<Steps<1>>, name = "conv_1d_ncw_fcw",
     loops = einsum("n f w c kw: n c w+kw, f c kw -> n f w"))]
pub struct Conv1DNcwFcw;

/// Convolves each channel with a filter of its own: rows with channels last.
#[op(family = Windowed<Steps<1>>, name = "depthwise_conv_1d_nwc_wc",
     loops = einsum("n w c kw: n w+kw c, kw c -> n w c"))]
pub struct DepthwiseConv1DNwcWc;

/// Convolves each channel with a filter of its own: rows with channels first.
#[op(family = Windowed<Steps<1>>, name = "depthwise_conv_1d_ncw_cw",
     loops = einsum("n w c kw: n c w+kw, c kw -> n c w"))]
pub struct DepthwiseConv1DNcwCw;

/// Convolves each channel with several filters of its own: rows with channels last.
#[op(family = Windowed<Steps<1>>, name = "depthwise_conv_1d_nwc_wcm",
     loops = einsum("n w c m kw: n w+kw c, kw c m -> n w c m"))]
pub struct DepthwiseConv1DNwcWcm;

/// Convolves images with channels last, by filters laid out as `hwcf`.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nhwc_hwcf",
     loops = einsum("n h w f kh kw c: n h+kh w+kw c, kh kw c f -> n h w f"))]
pub struct Conv2DNhwcHwcf;

/// [`Conv2DNhwcHwcf`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nhwc_hwcf_q", compute = quantized,
     loops = einsum("n h w f kh kw c: n h+kh w+kw c, kh kw c f, _, _ -> n h w f"))]
pub struct Conv2DNhwcHwcfQ;

/// Convolves images with channels last, by filters laid out as `fhwc`.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nhwc_fhwc",
     loops = einsum("n h w f kh kw c: n h+kh w+kw c, f kh kw c -> n h w f"))]
pub struct Conv2DNhwcFhwc;

/// [`Conv2DNhwcFhwc`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nhwc_fhwc_q", compute = quantized,
     loops = einsum("n h w f kh kw c: n h+kh w+kw c, f kh kw c, _, _ -> n h w f"))]
pub struct Conv2DNhwcFhwcQ;

/// Convolves images with channels first, by filters laid out as `fchw`.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nchw_fchw",
     loops = einsum("n f h w c kh kw: n c h+kh w+kw, f c kh kw -> n f h w"))]
pub struct Conv2DNchwFchw;

/// [`Conv2DNchwFchw`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nchw_fchw_q", compute = quantized,
     loops = einsum("n f h w c kh kw: n c h+kh w+kw, f c kh kw, _, _ -> n f h w"))]
pub struct Conv2DNchwFchwQ;

/// Convolves images with channels first in groups, by filters laid out as `fgchw`.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_ngchw_fgchw",
     loops = einsum("n g f h w c kh kw: n g c h+kh w+kw, f g c kh kw -> n g f h w"))]
pub struct Conv2DNgchwFgchw;

/// Convolves images with channels first in groups, by filters laid out as `gfchw`.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_ngchw_gfchw",
     loops = einsum("n g f h w c kh kw: n g c h+kh w+kw, g f c kh kw -> n g f h w"))]
pub struct Conv2DNgchwGfchw;

/// [`Conv2DNgchwGfchw`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_ngchw_gfchw_q", compute = quantized,
     loops = einsum("n g f h w c kh kw: n g c h+kh w+kw, g f c kh kw, _, _ -> n g f h w"))]
pub struct Conv2DNgchwGfchwQ;

/// Convolves images with channels last in groups, by filters laid out as `gfhwc`.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nhwgc_gfhwc",
     loops = einsum("n h w g f kh kw c: n h+kh w+kw g c, g f kh kw c -> n h w g f"))]
pub struct Conv2DNhwgcGfhwc;

/// [`Conv2DNhwgcGfhwc`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<2>>, name = "conv_2d_nhwgc_gfhwc_q", compute = quantized,
     loops = einsum("n h w g f kh kw c: n h+kh w+kw g c, g f kh kw c, _, _ -> n h w g f"))]
pub struct Conv2DNhwgcGfhwcQ;

/// Convolves each channel with a filter of its own: images with channels last.
#[op(family = Windowed<Steps<2>>, name = "depthwise_conv_2d_nhwc_hwc",
     loops = einsum("n h w c kh kw: n h+kh w+kw c, kh kw c -> n h w c"))]
pub struct DepthwiseConv2DNhwcHwc;

/// [`DepthwiseConv2DNhwcHwc`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<2>>, name = "depthwise_conv_2d_nhwc_hwc_q", compute = quantized,
     loops = einsum("n h w c kh kw: n h+kh w+kw c, kh kw c, _, _ -> n h w c"))]
pub struct DepthwiseConv2DNhwcHwcQ;

/// Convolves each channel with a filter of its own: images with channels first.
#[op(family = Windowed<Steps<2>>, name = "depthwise_conv_2d_nchw_chw",
     loops = einsum("n h w c kh kw: n c h+kh w+kw, c kh kw -> n c h w"))]
pub struct DepthwiseConv2DNchwChw;

/// Convolves each channel with several filters of its own: images with channels last.
#[op(family = Windowed<Steps<2>>, name = "depthwise_conv_2d_nhwc_hwcm",
     loops = einsum("n h w c m kh kw: n h+kh w+kw c, kh kw c m -> n h w c m"))]
pub struct DepthwiseConv2DNhwcHwcm;

/// [`DepthwiseConv2DNhwcHwcm`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<2>>, name = "depthwise_conv_2d_nhwc_hwcm_q", compute = quantized,
     loops = einsum("n h w c m kh kw: n h+kh w+kw c, kh kw c m, _, _ -> n h w c m"))]
pub struct DepthwiseConv2DNhwcHwcmQ;

/// Convolves volumes with channels last, by filters laid out as `dhwcf`.
#[op(family = Windowed<Steps<3>>, name = "conv_3d_ndhwc_dhwcf",
     loops = einsum("n d h w f kd kh kw c: n d+kd h+kh w+kw c, kd kh kw c f -> n d h w f"))]
pub struct Conv3DNdhwcDhwcf;

/// [`Conv3DNdhwcDhwcf`], less the zero points of the image and the filter.
#[op(family = Windowed<Steps<3>>, name = "conv_3d_ndhwc_dhwcf_q", compute = quantized,
     loops = einsum("n d h w f kd kh kw c: n d+kd h+kh w+kw c, kd kh kw c f, _, _ -> n d h w f"))]
pub struct Conv3DNdhwcDhwcfQ;

/// Convolves volumes with channels first, by filters laid out as `fcdhw`.
#[op(family = Windowed<Steps<3>>, name = "conv_3d_ncdhw_fcdhw",
     loops = einsum("n f d h w c kd kh kw: n c d+kd h+kh w+kw, f c kd kh kw -> n f d h w"))]
pub struct Conv3DNcdhwFcdhw;

/// Convolves each channel with a filter of its own: volumes with channels last.
#[op(family = Windowed<Steps<3>>, name = "depthwise_conv_3d_ndhwc_dhwc",
     loops = einsum("n d h w kd kh kw c: n d+kd h+kh w+kw c, kd kh kw c -> n d h w c"))]
pub struct DepthwiseConv3DNdhwcDhwc;

/// Convolves each channel with a filter of its own: volumes with channels first.
#[op(family = Windowed<Steps<3>>, name = "depthwise_conv_3d_ncdhw_cdhw",
     loops = einsum("n d h w kd kh kw c: n c d+kd h+kh w+kw, c kd kh kw -> n c d h w"))]
pub struct DepthwiseConv3DNcdhwCdhw;

/// Convolves each channel with several filters of its own: volumes with channels last.
#[op(family = Windowed<Steps<3>>, name = "depthwise_conv_3d_ndhwc_dhwcm",
     loops = einsum("n d h w m kd kh kw c: n d+kd h+kh w+kw c, kd kh kw c m -> n d h w c m"))]
pub struct DepthwiseConv3DNdhwcDhwcm;
