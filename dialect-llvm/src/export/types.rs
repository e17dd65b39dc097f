//! Types, and the definitions of named structs.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};

use ir_core::FloatFormat;
use ir_core::prelude::*;

use super::text::{Identifier, Quoted, Text, around, commas};
use crate::types::keyword_of;
use crate::{ArrayType, FuncType, PointerType, Scalar, StructType, TargetType, VectorOf};

/// The types that a module uses.
#[derive(Default)]
pub(super) struct Types {
    seen: HashSet<Type>,
    named: HashMap<StringAttr, StructType>,
    pub definitions: Text,
}

impl Types {
    /// Checks that LLVM has `ty`, and defines the named structs in it.
    pub fn declare(&mut self, ty: Type) -> Result<Ty> {
        if let Some(integer) = ty.cast::<SignlessInteger>() {
            ensure!(
                (1..=1 << 23).contains(&integer.width()),
                "LLVM has no integer as wide as {ty}"
            );
        } else if ty.is::<Scalar>() || !self.seen.insert(ty) {
        } else if let Some(vector) = ty.cast::<VectorOf>() {
            ensure!(u32::try_from(vector.shape()[0]).is_ok(), "LLVM has no vector as long as {ty}");
            self.declare(vector.element())?;
        } else if let Some(array) = ty.cast::<ArrayType>() {
            self.declare(array.element())?;
        } else if let Some(function) = ty.cast::<FuncType>() {
            self.declare(function.result())?;
            self.declare_all(function.inputs())?;
        } else if let Some(target) = ty.cast::<TargetType>() {
            self.declare_all(target.types())?;
        } else if let Some(record) = ty.cast::<StructType>() {
            self.declare_all(record.fields())?;
            self.define(record)?;
        } else {
            ensure!(keyword_of(ty).is_some(), "LLVM has no type {ty}");
        }
        Ok(Ty(ty))
    }

    fn declare_all(&mut self, types: &[Type]) -> Result {
        types.iter().try_for_each(|&ty| self.declare(ty).map(drop))
    }

    fn define(&mut self, record: StructType) -> Result {
        let Some(name) = record.name() else { return Ok(()) };
        ensure!(!record.is_reference(), "the struct {name} holds itself; let it hold a pointer");
        if let Some(other) = self.named.insert(name, record) {
            bail!("two structs have the name {name}: {other} and {record}");
        }
        writeln!(self.definitions, "%{} = type {}", Identifier::new(name)?, body(record));
        Ok(())
    }
}

/// What stands before and after the fields of a struct, and those of a constant of its type.
pub(super) fn braces(record: StructType) -> [&'static str; 2] {
    if record.is_packed() { ["<{ ", " }>"] } else { ["{ ", " }"] }
}

fn body(record: StructType) -> impl Display {
    let [open, close] = braces(record);
    fmt::from_fn(move |f| match record.body() {
        Some(fields) => write!(f, "{open}{}{close}", commas(fields.iter().copied().map(Ty))),
        None => f.write_str("opaque"),
    })
}

/// A type that has been [declared](Types::declare), as LLVM spells it.
#[derive(Clone, Copy)]
pub(super) struct Ty(pub Type);

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ty = self.0;
        if let Some(integer) = ty.cast::<IntegerType>() {
            write!(f, "i{}", integer.width())
        } else if let Some(pointer) = ty.cast::<PointerType>() {
            write!(
                f,
                "ptr{}",
                around(" addrspace(", Some(pointer.address_space()).filter(|&it| it != 0), ")")
            )
        } else if let Some(float) = ty.cast::<FloatType>() {
            f.write_str(match float.format() {
                FloatFormat::BF16 => "bfloat",
                FloatFormat::F16 => "half",
                FloatFormat::F32 => "float",
                FloatFormat::F64 => "double",
                FloatFormat::F80 => "x86_fp80",
                _ => "fp128",
            })
        } else if let Some(vector) = ty.cast::<VectorType>() {
            let scale = if vector.is_scalable() { "vscale x " } else { "" };
            write!(f, "<{scale}{} x {}>", vector.shape()[0], Ty(vector.element()))
        } else if let Some(array) = ty.cast::<ArrayType>() {
            write!(f, "[{} x {}]", array.count(), Ty(array.element()))
        } else if let Some(record) = ty.cast::<StructType>() {
            match record.name() {
                Some(name) => write!(f, "%{}", Identifier(name)),
                None => body(record).fmt(f),
            }
        } else if let Some(function) = ty.cast::<FuncType>() {
            let inputs = commas(function.inputs().iter().copied().map(Ty));
            write!(f, "{} ({inputs}{})", Ty(function.result()), function.ellipsis())
        } else if let Some(target) = ty.cast::<TargetType>() {
            write!(f, "target({}", Quoted(target.name()))?;
            target.types().iter().try_for_each(|&it| write!(f, ", {}", Ty(it)))?;
            target.numbers().iter().try_for_each(|it| write!(f, ", {it}"))?;
            f.write_str(")")
        } else {
            f.write_str(keyword_of(ty).unwrap_or_default())
        }
    }
}
