//! Pooling: each output element combines one window of the first input. Only the shape of the second
//! input counts: it is that of the window. A name spells the layout, as those of convolutions do.

use ir_core::prelude::*;

use super::scalar::Scalars;
use crate::{ElementwiseKind as Kind, TypeFn};

fn pool(body: &mut Scalars, kind: Kind, cast: TypeFn) -> Result<Value> {
    let [element, _window] = body.inputs()?;
    body.cast = cast;
    let element = body.widen(element)?;
    body.binary(kind, body.output(), element)
}

fn sum(body: &mut Scalars) -> Result<Value> {
    pool(body, Kind::Add, TypeFn::CastSigned)
}

fn max(body: &mut Scalars) -> Result<Value> {
    pool(body, Kind::MaxSigned, TypeFn::CastSigned)
}

fn min(body: &mut Scalars) -> Result<Value> {
    pool(body, Kind::MinSigned, TypeFn::CastSigned)
}

fn max_unsigned(body: &mut Scalars) -> Result<Value> {
    pool(body, Kind::MaxUnsigned, TypeFn::CastUnsigned)
}

fn min_unsigned(body: &mut Scalars) -> Result<Value> {
    pool(body, Kind::MinUnsigned, TypeFn::CastUnsigned)
}

windowed_ops! {
    rank = 1;

    /// The sum of each window of rows with channels last.
    PoolingNwcSum "pooling_nwc_sum" {
        for (n, ow, c, kw) sum([n, ow + kw, c], [kw]) -> [n, ow, c]
    }

    /// The greatest in each window of rows with channels last.
    PoolingNwcMax "pooling_nwc_max" {
        for (n, ow, c, kw) max([n, ow + kw, c], [kw]) -> [n, ow, c]
    }

    /// The least in each window of rows with channels last.
    PoolingNwcMin "pooling_nwc_min" {
        for (n, ow, c, kw) min([n, ow + kw, c], [kw]) -> [n, ow, c]
    }

    /// The greatest unsigned integer in each window of rows with channels last.
    PoolingNwcMaxUnsigned "pooling_nwc_max_unsigned" {
        for (n, ow, c, kw) max_unsigned([n, ow + kw, c], [kw]) -> [n, ow, c]
    }

    /// The least unsigned integer in each window of rows with channels last.
    PoolingNwcMinUnsigned "pooling_nwc_min_unsigned" {
        for (n, ow, c, kw) min_unsigned([n, ow + kw, c], [kw]) -> [n, ow, c]
    }

    /// The sum of each window of rows with channels first.
    PoolingNcwSum "pooling_ncw_sum" {
        for (n, c, ow, kw) sum([n, c, ow + kw], [kw]) -> [n, c, ow]
    }

    /// The greatest in each window of rows with channels first.
    PoolingNcwMax "pooling_ncw_max" {
        for (n, c, ow, kw) max([n, c, ow + kw], [kw]) -> [n, c, ow]
    }
}

windowed_ops! {
    rank = 2;

    /// The sum of each window of images with channels last.
    PoolingNhwcSum "pooling_nhwc_sum" {
        for (n, oh, ow, c, kh, kw) sum([n, oh + kh, ow + kw, c], [kh, kw]) -> [n, oh, ow, c]
    }

    /// The greatest in each window of images with channels last.
    PoolingNhwcMax "pooling_nhwc_max" {
        for (n, oh, ow, c, kh, kw) max([n, oh + kh, ow + kw, c], [kh, kw]) -> [n, oh, ow, c]
    }

    /// The least in each window of images with channels last.
    PoolingNhwcMin "pooling_nhwc_min" {
        for (n, oh, ow, c, kh, kw) min([n, oh + kh, ow + kw, c], [kh, kw]) -> [n, oh, ow, c]
    }

    /// The greatest unsigned integer in each window of images with channels last.
    PoolingNhwcMaxUnsigned "pooling_nhwc_max_unsigned" {
        for (n, oh, ow, c, kh, kw)
        max_unsigned([n, oh + kh, ow + kw, c], [kh, kw]) -> [n, oh, ow, c]
    }

    /// The least unsigned integer in each window of images with channels last.
    PoolingNhwcMinUnsigned "pooling_nhwc_min_unsigned" {
        for (n, oh, ow, c, kh, kw)
        min_unsigned([n, oh + kh, ow + kw, c], [kh, kw]) -> [n, oh, ow, c]
    }

    /// The sum of each window of images with channels first.
    PoolingNchwSum "pooling_nchw_sum" {
        for (n, c, oh, ow, kh, kw) sum([n, c, oh + kh, ow + kw], [kh, kw]) -> [n, c, oh, ow]
    }

    /// The greatest in each window of images with channels first.
    PoolingNchwMax "pooling_nchw_max" {
        for (n, c, oh, ow, kh, kw) max([n, c, oh + kh, ow + kw], [kh, kw]) -> [n, c, oh, ow]
    }
}

windowed_ops! {
    rank = 3;

    /// The sum of each window of volumes with channels last.
    PoolingNdhwcSum "pooling_ndhwc_sum" {
        for (n, od, oh, ow, c, kd, kh, kw)
        sum([n, od + kd, oh + kh, ow + kw, c], [kd, kh, kw]) -> [n, od, oh, ow, c]
    }

    /// The greatest in each window of volumes with channels last.
    PoolingNdhwcMax "pooling_ndhwc_max" {
        for (n, od, oh, ow, c, kd, kh, kw)
        max([n, od + kd, oh + kh, ow + kw, c], [kd, kh, kw]) -> [n, od, oh, ow, c]
    }

    /// The least in each window of volumes with channels last.
    PoolingNdhwcMin "pooling_ndhwc_min" {
        for (n, od, oh, ow, c, kd, kh, kw)
        min([n, od + kd, oh + kh, ow + kw, c], [kd, kh, kw]) -> [n, od, oh, ow, c]
    }
}
