//! The functions of MLIR's runner libraries, which programs declare and call.
//!
//! What they write is made by functions that know nothing of the interpreter, so that compiled code can
//! print the same.

mod memrefs;

use std::fmt::{self, Display};
use std::io::Write;
use std::time::{Duration, SystemTime};

pub use self::memrefs::{
    Descriptor, Element, ElementKind, count_mismatches, write_memref, write_shape,
};
use super::elements::row_major;
use super::{Data, Datum, Elements, Indices, Interpreter};
use crate::data::attrs::{ArrayAttr, Attr, Scalar};
use crate::data::diagnostic::{Error, Result};
use crate::data::types::Type;
use crate::number::{Float, FloatFormat, Int};

/// `value` as C's `%g` writes it, which is how compiled programs print floats.
pub fn general_float(value: f64) -> impl Display {
    const DIGITS: i32 = 6;
    fmt::from_fn(move |f| {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        if !value.is_finite() {
            return write!(f, "{sign}{}", if value.is_nan() { "nan" } else { "inf" });
        }
        let trim = |text: &str| match text.contains('.') {
            true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => text.to_owned(),
        };
        let scientific = format!("{value:.*e}", DIGITS as usize - 1);
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        match exponent.parse::<i32>().unwrap_or_default() {
            exponent @ -4..DIGITS => {
                f.write_str(&trim(&format!("{value:.*}", (DIGITS - 1 - exponent) as usize)))
            }
            exponent => write!(f, "{}e{exponent:+03}", trim(digits)),
        }
    })
}

/// The line that `printFlops` writes to standard error.
pub fn gigaflops(flops: f64) -> impl Display {
    fmt::from_fn(move |f| writeln!(f, "{:.6} GFLOPS", flops / 1e9))
}

/// The time that `rtclock` gives in seconds, and `nanoTime` in nanoseconds.
pub fn clock() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl Interpreter<'_> {
    /// Defines `printI64`, `printMemrefF32`, `rtclock` and the other functions of MLIR's runner libraries.
    /// It does not matter whether a declaration has `llvm.emit_c_interface`.
    pub fn define_runner_library(&mut self) {
        self.define("printI64", |machine, value: i64| machine.print(value));
        self.define("printU64", |machine, value: u64| machine.print(value));
        for name in ["printF16", "printBF16", "printF32", "printF64"] {
            self.define(name, |machine, value: f64| machine.print(general_float(value)));
        }
        let marks = [
            ("printOpen", "( "),
            ("printClose", " )"),
            ("printComma", ", "),
            ("printNewline", "\n"),
        ];
        for (name, text) in marks {
            self.define(name, move |machine, (): ()| machine.print(text));
        }
        self.define("printFlops", |_, flops: f64| {
            Ok(write!(std::io::stderr(), "{}", gigaflops(flops))?)
        });
        self.define("rtclock", |_, (): ()| Ok(clock().as_secs_f64()));
        self.define("nanoTime", |_, (): ()| Ok(clock().as_nanos()));
        for kind in ElementKind::ALL {
            self.define_memref_functions(kind);
        }
    }

    fn define_memref_functions(&mut self, kind: ElementKind) {
        let suffix = kind.suffix();
        let unranked = (format!("printMemref{suffix}"), kind == ElementKind::Vector4x4);
        let ranked = (0..=4).map(|rank| (format!("printMemref{rank}d{suffix}"), true));
        for (name, is_ranked) in ranked.chain([unranked]) {
            self.define(&name, move |machine, it: Argument| {
                write_memref(&mut machine.output, it.descriptor(), is_ranked, |at| {
                    it.read(kind, at)
                })
            });
        }
        self.define(&format!("printMemrefShape{suffix}"), |machine, it: Argument| {
            write_shape(&mut machine.output, it.descriptor())
        });
        self.define(&format!("verifyMemRef{suffix}"), move |_, (a, b): (Argument, Argument)| {
            let read = |at: &[i64]| Ok([a.read(kind, at)?, b.read(kind, at)?]);
            count_mismatches(&mut std::io::stderr(), [a.descriptor(), b.descriptor()], read)
        });
    }
}

/// A memref, or a tensor with the layout that its buffer would have.
struct Argument {
    elements: Elements,
    offset: i64,
    strides: Indices,
}

impl Data for Argument {
    fn from_datum(datum: &Datum, _: Type) -> Option<Self> {
        let (elements, offset, strides) = match datum {
            Datum::Buffer(view) => (view.clone(), view.offset(), view.strides().into()),
            Datum::Shaped(view) => (view.clone(), 0, row_major(view.sizes())),
            _ => return None,
        };
        Some(Self { elements, offset, strides })
    }

    fn into_datum(self, ty: Type) -> Result<Datum> {
        self.elements.into_datum(ty)
    }
}

impl Argument {
    fn descriptor(&self) -> Descriptor<'_> {
        let (address, sizes) = (self.elements.address() as u64, self.elements.sizes());
        Descriptor { address, offset: self.offset, sizes, strides: &self.strides }
    }

    fn read(&self, kind: ElementKind, index: &[i64]) -> Result<Element> {
        let (datum, ty) = (self.elements.get(index)?, self.elements.element());
        datum.check_defined("hands an external function")?;
        let wrong =
            || Error::new(format!("hands elements of {ty} to a function for {}", kind.suffix()));
        element(kind, &datum, ty).ok_or_else(wrong)
    }
}

fn element(kind: ElementKind, datum: &Datum, ty: Type) -> Option<Element> {
    let int = |bytes| Int::from_datum(datum, ty).filter(|it| it.width().div_ceil(8) == bytes);
    let float = |format| Float::from_datum(datum, ty).filter(|it| it.format() == format);
    Some(match kind {
        ElementKind::I8 => Element::Char(int(1)?.to_u64()? as u8),
        ElementKind::I16 => Element::Signed(int(2)?.to_i64()?),
        ElementKind::I32 => Element::Signed(int(4)?.to_i64()?),
        ElementKind::I64 => Element::Signed(int(8)?.to_i64()?),
        ElementKind::Index => Element::Unsigned(int(8)?.to_u64()?),
        ElementKind::F16 => Element::Half(float(FloatFormat::F16)?.to_f32()),
        ElementKind::BF16 => Element::Half(float(FloatFormat::BF16)?.to_f32()),
        ElementKind::F32 => Element::F32(float(FloatFormat::F32)?.to_f32()),
        ElementKind::F64 => Element::F64(float(FloatFormat::F64)?.to_f64()),
        ElementKind::C32 | ElementKind::C64 => {
            let parts = Attr::from_datum(datum, ty)?.cast::<ArrayAttr>()?.elements();
            let part = |at| Some(Float::from_attr(*parts.get(at)?)?.to_f64());
            Element::Complex(part(0usize)?, part(1)?)
        }
        ElementKind::Vector4x4 => Element::Vector4x4(Vec::from_datum(datum, ty)?.try_into().ok()?),
    })
}

#[test]
fn floats_are_written_as_c_writes_them() {
    let cases = [
        (0.0, "0"),
        (-0.0, "-0"),
        (100000.0, "100000"),
        (999999.5, "1e+06"),
        (0.0001234567, "0.000123457"),
        (1.5e-5, "1.5e-05"),
    ];
    for (value, text) in cases {
        assert_eq!(general_float(value).to_string(), text);
    }
}
