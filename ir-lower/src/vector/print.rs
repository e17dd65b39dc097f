//! `vector.print`, as calls of the functions in MLIR's runner libraries.

use dialect_llvm as llvm;
use dialect_vector::{Print, Punctuation};
use ir_core::eval::indices;
use ir_core::prelude::*;

use super::combine::convert;
use super::rows::Rows;
use super::{check_fixed, check_number, check_types};
use crate::external::{c_string, call_external};

rules! {
    conversion = pub(super) rules;

    lower_print: op @ Print => print(op, rw).map(|()| Vec::<Value>::new())?;
}

fn print(op: Print, rw: &mut Converter<'_>) -> Option<()> {
    if let Some(text) = op.string_literal(rw) {
        let text = c_string(rw, text.as_bytes());
        call_external(rw, "printString", &[text], None);
        return Some(());
    }
    if let Some(source) = op.source(rw) {
        let (ty, element) = (source.ty(rw), source.ty(rw).element_or_self());
        check_types(op, rw)?;
        check_fixed(ty, rw)?;
        check_number(element, rw)?;
        rw.require(element.int_width() <= Some(64), "no function prints more than 64 bits")?;
        let mut source = Rows::of(rw, source);
        let depth = ty.rank().map_or(0, |rank| rank.max(1));
        mark(rw, Punctuation::Open, depth);
        for (index, position) in indices(source.shape).zip(0..) {
            if position > 0 {
                let rows = index.iter().rev().take_while(|&&it| it == 0).count();
                mark(rw, Punctuation::Close, rows);
                mark(rw, Punctuation::Comma, 1);
                mark(rw, Punctuation::Open, rows);
            }
            let value = source.element(rw, position);
            number(rw, value, element);
        }
        mark(rw, Punctuation::Close, depth);
    }
    let last = op.punctuation(rw);
    mark(rw, last, 1);
    Some(())
}

fn mark(rw: &mut Rewriter<'_>, mark: Punctuation, count: usize) {
    let function = match mark {
        Punctuation::NoPunctuation => return,
        Punctuation::Newline => "printNewline",
        Punctuation::Comma => "printComma",
        Punctuation::Open => "printOpen",
        Punctuation::Close => "printClose",
    };
    for _ in 0..count {
        call_external(rw, function, &[], None);
    }
}

/// Prints `value`, which was of type `ty` before the conversion.
fn number(rw: &mut Rewriter<'_>, value: Value, ty: Type) {
    let (function, value) = match ty.int_width() {
        None if ty.bit_width() <= Some(32) => ("printF32", convert(rw, value, Type::f32())),
        None => ("printF64", convert(rw, value, Type::f64())),
        Some(_) if !Print::is_unsigned(ty) => ("printI64", convert(rw, value, Type::i64())),
        Some(64) => ("printU64", value),
        Some(_) => ("printU64", rw.value(llvm::ZExt::build(value, Type::i64()))),
    };
    call_external(rw, function, &[value], None);
}
