//! Constants, which LLVM writes where they are used.

use std::collections::HashMap;
use std::fmt::Write as _;

use ir_core::prelude::*;
use ir_core::{Blob, DenseResourceAttr, FloatFormat, SparseElementsAttr};

use super::body::BlockName;
use super::text::{Identifier, Quoted, Raw, when};
use super::types::{Ty, braces};
use crate::{
    AddressOf, ArrayType, BlockAddress, Constant, NoneToken, Poison, PoisonAttr, StructType, Undef,
    UndefAttr, Zero,
};
use crate::{flattened, integer_value, member_type};

/// The most elements that a constant may spell out.
const MAX_ELEMENTS: u64 = 1 << 26;
/// The most bytes that one repeated element may fill.
const MAX_SPLAT_BYTES: u64 = 1 << 32;
/// An array of fewer elements is not worth making unreadable.
const LEAST_RAW_ELEMENTS: u64 = 256;

pub(super) const ZERO: &str = "zeroinitializer";

/// The text of the constant that `op` gives, if it is one of the ops that stand for constants.
pub(super) fn of_op(op: Op, ir: &Ir) -> Result<Option<String>> {
    Ok(Some(if let Some(constant) = op.cast::<Constant>(ir) {
        of_attr(constant.value(ir), constant.result_type(ir), ir)?
    } else if let Some(address) = op.cast::<AddressOf>(ir) {
        format!("@{}", Identifier(address.global_name(ir)))
    } else if let Some(address) = op.cast::<BlockAddress>(ir).map(|it| it.block_addr(ir)) {
        format!(
            "blockaddress(@{}, %{})",
            Identifier(address.function()),
            BlockName::Tag(address.tag())
        )
    } else if op.is::<Zero>(ir) {
        ZERO.into()
    } else if op.is::<Undef>(ir) {
        "undef".into()
    } else if op.is::<Poison>(ir) {
        "poison".into()
    } else if op.is::<NoneToken>(ir) {
        "none".into()
    } else {
        return Ok(None);
    }))
}

/// The text of `value`, as a constant of type `ty`.
pub(super) fn of_attr(value: Attr, ty: Type, ir: &Ir) -> Result<String> {
    let mut out = String::new();
    write_attr(&mut out, value, ty, ir).map(|()| out)
}

fn write_attr(out: &mut String, value: Attr, ty: Type, ir: &Ir) -> Result {
    if let Some(integer) = ty.cast::<IntegerType>().and_then(|ty| integer_value(value, ty)) {
        let _ = if integer.width() == 1 {
            write!(out, "{}", !integer.is_zero())
        } else {
            write!(out, "{integer}")
        };
    } else if let Some(float) = value.cast::<FloatAttr>() {
        write_float(out, float.value());
    } else if let Some(text) = value.cast::<StringAttr>() {
        let _ = write!(out, "c{}", Quoted(text));
    } else if let Some(name) = value.cast::<FlatSymbolRef>() {
        ensure!(ir.root().symbol(ir, name).is_some(), "names {value}, which is not in the module");
        let _ = write!(out, "@{}", Identifier(name));
    } else if let Some(members) = value.cast::<ArrayAttr>() {
        write_members(out, ty, |out, index, ty| {
            write_attr(out, members.elements()[index], ty, ir)
        })?;
    } else if value.is::<UndefAttr>() || value.is::<PoisonAttr>() {
        out.push_str(if value.is::<UndefAttr>() { "undef" } else { "poison" });
    } else if is_zero(value) {
        out.push_str(ZERO);
    } else if let Some(splat) = splat_of(value).filter(|_| ty.is_vector()) {
        let _ = write!(out, "splat ({} ", Ty(ty.element_or_self()));
        write_attr(out, splat, ty.element_or_self(), ir)?;
        out.push(')');
    } else {
        check_count(flattened(ty).map_or(u64::MAX, |it| it.1), ty)?;
        write_elements(out, ty, &mut elements(value, ir)?, ir)?;
    }
    Ok(())
}

fn splat_of(value: Attr) -> Option<Attr> {
    value.cast::<DenseElementsAttr>()?.splat_value()
}

fn is_zero(value: Attr) -> bool {
    let is_blank =
        |dense: DenseElementsAttr| dense.bytes().is_some_and(|it| it.iter().all(|&byte| byte == 0));
    value.is::<crate::ZeroAttr>() || value.cast::<DenseElementsAttr>().is_some_and(is_blank)
}

/// Writes the bits of `float`. Those of an `f32` are written as those of the same `f64`.
fn write_float(out: &mut String, float: Float) {
    let bits = float.to_bits();
    let _ = match float.format() {
        FloatFormat::F16 => write!(out, "0xH{bits:04X}"),
        FloatFormat::BF16 => write!(out, "0xR{bits:04X}"),
        // A conversion would make a signalling NaN quiet.
        FloatFormat::F32 if float.is_nan() => {
            write!(out, "0x{:016X}", (bits >> 31) << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
        }
        FloatFormat::F32 | FloatFormat::F64 => write!(out, "0x{:016X}", float.to_f64().to_bits()),
        FloatFormat::F80 => write!(out, "0xK{bits:020X}"),
        _ => write!(out, "0xL{:032X}", bits.rotate_left(64)),
    };
}

fn check_count(count: u64, ty: Type) -> Result {
    ensure!(
        count <= MAX_ELEMENTS,
        "a constant of type {ty} has more than {MAX_ELEMENTS} elements to spell out"
    );
    Ok(())
}

/// Writes a constant of the struct, array or vector type `ty`, whose members `member` writes.
pub(super) fn write_members(
    out: &mut String,
    ty: Type,
    mut member: impl FnMut(&mut String, usize, Type) -> Result,
) -> Result {
    let ([open, close], count) = match (ty.cast::<StructType>(), ty.cast::<ArrayType>()) {
        (Some(record), _) => (braces(record), record.fields().len() as u64),
        (_, Some(array)) => (["[", "]"], array.count()),
        _ => (["<", ">"], ty.element_count().unwrap_or(0).cast_unsigned()),
    };
    check_count(count, ty)?;
    out.push_str(open);
    for index in 0..count as usize {
        let inner =
            if ty.is_vector() { ty.element_or_self() } else { member_type(ty, &[index as i64])? };
        let _ = write!(out, "{}{} ", when(index > 0, ", "), Ty(inner));
        member(out, index, inner)?;
    }
    out.push_str(close);
    Ok(())
}

/// Fills nested arrays and vectors with `elements`.
fn write_elements(
    out: &mut String,
    ty: Type,
    elements: &mut dyn Iterator<Item = Attr>,
    ir: &Ir,
) -> Result {
    if ty.is_vector() || ty.is::<ArrayType>() {
        return write_members(out, ty, |out, _, ty| write_elements(out, ty, elements, ir));
    }
    write_attr(out, elements.next().expect("a verified constant has enough elements"), ty, ir)
}

/// The elements of `value` in row-major order.
fn elements(value: Attr, ir: &Ir) -> Result<Box<dyn Iterator<Item = Attr>>> {
    if let Some(sparse) = value.cast::<SparseElementsAttr>() {
        return Ok(Box::new(sparse_elements(sparse)));
    }
    let dense = match value.cast::<DenseResourceAttr>() {
        Some(resource) => {
            DenseElementsAttr::from_bytes(resource.ty(), blob(resource, ir)?.bytes().to_vec())?
        }
        None => value.cast::<DenseElementsAttr>().expect("a verified constant is of a known kind"),
    };
    Ok(Box::new(dense.iter()))
}

fn sparse_elements(sparse: SparseElementsAttr) -> impl Iterator<Item = Attr> {
    let (shape, indices) =
        (sparse.ty().shape().unwrap_or_default(), sparse.indices().to_i64s().unwrap_or_default());
    let mut stored = HashMap::new();
    for (entry, value) in sparse.values().iter().enumerate() {
        let place = indices.iter().skip(entry * shape.len()).zip(shape);
        stored
            .entry(place.fold(0, |position, (index, size)| position * size + index))
            .or_insert(value);
    }
    (0..).map(move |position| {
        stored.get(&position).copied().unwrap_or_else(|| crate::ZeroAttr::new().into())
    })
}

fn blob(resource: DenseResourceAttr, ir: &Ir) -> Result<Blob> {
    let blob = ir.context().resources().blob(resource.name());
    blob.ok_or_else(|| Error::new(format!("the resource {} has no data", resource.name())))
}

/// The memory of a large array of type `ty` on a little-endian target, if `value` stores just that.
pub(super) fn raw(value: Attr, ty: Type, ir: &Ir) -> Result<Option<(Raw, u64)>> {
    let mut element = ty;
    while let Some(array) = element.cast::<ArrayType>() {
        element = array.element();
    }
    let stored = value.ty().map(Type::element_or_self);
    let stored = stored.and_then(|it| if it.is_index() { Some(64) } else { it.bit_width() });
    let width =
        element.bit_width().filter(|&it| matches!(it, 8 | 16 | 32 | 64) && stored == Some(it));
    let (Some(width), Some((_, count @ LEAST_RAW_ELEMENTS..))) = (width, flattened(ty)) else {
        return Ok(None);
    };
    let size = count.saturating_mul(u64::from(width / 8));
    if let Some(resource) = value.cast::<DenseResourceAttr>() {
        let blob = blob(resource, ir)?;
        let found = blob.bytes().len();
        ensure!(
            found as u64 == size,
            "the resource {} must have {size} bytes, found {found}",
            resource.name()
        );
        return Ok(Some((Raw { bytes: Box::new(blob), repeats: 1 }, size)));
    }
    let bytes = value.cast::<DenseElementsAttr>().and_then(DenseElementsAttr::bytes);
    let Some(bytes) = bytes.filter(|_| !is_zero(value)) else { return Ok(None) };
    let repeats = size / bytes.len() as u64;
    ensure!(
        repeats == 1 || size <= MAX_SPLAT_BYTES,
        "would spell out one element in more than 4 GiB"
    );
    Ok(Some((Raw { bytes: Box::new(bytes), repeats }, size)))
}
