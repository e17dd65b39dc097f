//! Pooling: each output element combines one window of the first input. Only the shape of the second
//! input counts: it is that of the window. A name spells the layout, as those of convolutions do.

use ir_core::prelude::*;

use super::scalar::Scalars;
use super::{Windowed, einsum};
use crate::{ElementwiseKind as Kind, Steps, TypeFn};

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

/// The sum of each window of rows with channels last.
#[op(family = Windowed<Steps<1>>, compute = sum, loops = einsum("n w c kw: n w+kw c, kw -> n w c"))]
pub struct PoolingNwcSum;

/// The greatest in each window of rows with channels last.
#[op(family = Windowed<Steps<1>>, compute = max, loops = einsum("n w c kw: n w+kw c, kw -> n w c"))]
pub struct PoolingNwcMax;

/// The least in each window of rows with channels last.
#[op(family = Windowed<Steps<1>>, compute = min, loops = einsum("n w c kw: n w+kw c, kw -> n w c"))]
pub struct PoolingNwcMin;

/// The greatest unsigned integer in each window of rows with channels last.
#[op(family = Windowed<Steps<1>>, compute = max_unsigned,
     loops = einsum("n w c kw: n w+kw c, kw -> n w c"))]
pub struct PoolingNwcMaxUnsigned;

/// The least unsigned integer in each window of rows with channels last.
#[op(family = Windowed<Steps<1>>, compute = min_unsigned,
     loops = einsum("n w c kw: n w+kw c, kw -> n w c"))]
pub struct PoolingNwcMinUnsigned;

/// The sum of each window of rows with channels first.
#[op(family = Windowed<Steps<1>>, compute = sum, loops = einsum("n c w kw: n c w+kw, kw -> n c w"))]
pub struct PoolingNcwSum;

/// The greatest in each window of rows with channels first.
#[op(family = Windowed<Steps<1>>, compute = max, loops = einsum("n c w kw: n c w+kw, kw -> n c w"))]
pub struct PoolingNcwMax;

/// The sum of each window of images with channels last.
#[op(family = Windowed<Steps<2>>, compute = sum,
     loops = einsum("n h w c kh kw: n h+kh w+kw c, kh kw -> n h w c"))]
pub struct PoolingNhwcSum;

/// The greatest in each window of images with channels last.
#[op(family = Windowed<Steps<2>>, compute = max,
     loops = einsum("n h w c kh kw: n h+kh w+kw c, kh kw -> n h w c"))]
pub struct PoolingNhwcMax;

/// The least in each window of images with channels last.
#[op(family = Windowed<Steps<2>>, compute = min,
     loops = einsum("n h w c kh kw: n h+kh w+kw c, kh kw -> n h w c"))]
pub struct PoolingNhwcMin;

/// The greatest unsigned integer in each window of images with channels last.
#[op(family = Windowed<Steps<2>>, compute = max_unsigned,
     loops = einsum("n h w c kh kw: n h+kh w+kw c, kh kw -> n h w c"))]
pub struct PoolingNhwcMaxUnsigned;

/// The least unsigned integer in each window of images with channels last.
#[op(family = Windowed<Steps<2>>, compute = min_unsigned,
     loops = einsum("n h w c kh kw: n h+kh w+kw c, kh kw -> n h w c"))]
pub struct PoolingNhwcMinUnsigned;

/// The sum of each window of images with channels first.
#[op(family = Windowed<Steps<2>>, compute = sum,
     loops = einsum("n c h w kh kw: n c h+kh w+kw, kh kw -> n c h w"))]
pub struct PoolingNchwSum;

/// The greatest in each window of images with channels first.
#[op(family = Windowed<Steps<2>>, compute = max,
     loops = einsum("n c h w kh kw: n c h+kh w+kw, kh kw -> n c h w"))]
pub struct PoolingNchwMax;

/// The sum of each window of volumes with channels last.
#[op(family = Windowed<Steps<3>>, compute = sum,
     loops = einsum("n d h w c kd kh kw: n d+kd h+kh w+kw c, kd kh kw -> n d h w c"))]
pub struct PoolingNdhwcSum;

/// The greatest in each window of volumes with channels last.
#[op(family = Windowed<Steps<3>>, compute = max,
     loops = einsum("n d h w c kd kh kw: n d+kd h+kh w+kw c, kd kh kw -> n d h w c"))]
pub struct PoolingNdhwcMax;

/// The least in each window of volumes with channels last.
#[op(family = Windowed<Steps<3>>, compute = min,
     loops = einsum("n d h w c kd kh kw: n d+kd h+kh w+kw c, kd kh kw -> n d h w c"))]
pub struct PoolingNdhwcMin;
