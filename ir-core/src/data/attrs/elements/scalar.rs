//! One number of an integer, index or float type: as a value, as stored bytes, as an attribute and as text.

use crate::data::attrs::{Attr, FloatAttr, IntegerAttr};
use crate::data::diagnostic::Result;
use crate::data::text::{Parser, Printer};
use crate::data::types::{FloatType, IntegerType, Type};
use crate::number::{Float, FloatFormat, Int};

/// [`Int`] or [`Float`], for code that treats constants of both alike.
pub trait Scalar: Clone + PartialEq + Encoded {
    /// The number that a scalar attribute holds.
    fn from_attr(attr: Attr) -> Option<Self>;

    /// The scalar attribute of type `ty`, if that has the number's width or format.
    fn to_attr(self, ty: Type) -> Option<Attr>;
}

/// Conversion to and from stored bytes. Not exported, which seals [`Scalar`].
pub trait Encoded: Sized {
    fn decoder(encoding: Encoding) -> Option<impl Fn(&[u8]) -> Self + 'static>;
    fn fits(&self, encoding: Encoding) -> bool;
    fn encode(&self, out: &mut Vec<u8>);
}

impl Scalar for Int {
    fn from_attr(attr: Attr) -> Option<Self> {
        Some(attr.cast::<IntegerAttr>()?.value().clone())
    }

    fn to_attr(self, ty: Type) -> Option<Attr> {
        self.fits(Encoding::of(ty)?).then(|| IntegerAttr::from_int(ty, self).into())
    }
}

impl Encoded for Int {
    fn decoder(encoding: Encoding) -> Option<impl Fn(&[u8]) -> Self + 'static> {
        let Encoding::Int { width, .. } = encoding else { return None };
        Some(move |bytes: &[u8]| Self::from_le_bytes(width, bytes))
    }

    fn fits(&self, encoding: Encoding) -> bool {
        matches!(encoding, Encoding::Int { width, .. } if width == self.width())
    }

    fn encode(&self, out: &mut Vec<u8>) {
        if self.width() == 0 { out.push(0) } else { self.write_le_bytes(out) }
    }
}

impl Scalar for Float {
    fn from_attr(attr: Attr) -> Option<Self> {
        Some(attr.cast::<FloatAttr>()?.value())
    }

    fn to_attr(self, ty: Type) -> Option<Attr> {
        self.fits(Encoding::of(ty)?).then(|| FloatAttr::new(self).into())
    }
}

impl Encoded for Float {
    fn decoder(encoding: Encoding) -> Option<impl Fn(&[u8]) -> Self + 'static> {
        let Encoding::Float(format) = encoding else { return None };
        Some(move |bytes: &[u8]| read_float(format, bytes))
    }

    fn fits(&self, encoding: Encoding) -> bool {
        matches!(encoding, Encoding::Float(format) if format == self.format())
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(&self.to_bits().to_le_bytes()[..Encoding::Float(self.format()).size()]);
    }
}

fn read_float(format: FloatFormat, bytes: &[u8]) -> Float {
    Float::from_bits(format, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
}

/// How numbers of one type are stored: little-endian, in whole bytes whose spare bits are zero.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// `signed` is for `index` and `si`, whose literals may not overflow into the sign; `unsigned` is for `ui`.
    Int {
        width: u32,
        signed: bool,
        unsigned: bool,
    },
    Float(FloatFormat),
}

impl Encoding {
    pub(super) fn of(ty: Type) -> Option<Self> {
        if let Some(int) = ty.cast::<IntegerType>() {
            Some(Self::Int {
                width: int.width(),
                signed: int.is_signed(),
                unsigned: int.is_unsigned(),
            })
        } else if ty.is_index() {
            Some(Self::Int { width: 64, signed: true, unsigned: false })
        } else {
            ty.cast::<FloatType>().map(|float| Self::Float(float.format()))
        }
    }

    pub(super) fn width(self) -> u32 {
        match self {
            Self::Int { width, .. } => width,
            Self::Float(format) => format.width(),
        }
    }

    /// The bytes of one number, which is at least one.
    pub(super) fn size(self) -> usize {
        self.width().div_ceil(8).max(1) as usize
    }

    /// Clears the spare bits of every number, so that equal numbers have equal bytes.
    pub(super) fn clear_padding(self, bytes: &mut [u8]) {
        let spare = self.size() as u32 * 8 - self.width();
        if spare > 0 {
            let mask = u8::MAX.checked_shr(spare).unwrap_or(0);
            bytes
                .iter_mut()
                .skip(self.size() - 1)
                .step_by(self.size())
                .for_each(|last| *last &= mask);
        }
    }

    /// The attribute of type `ty` for stored bytes.
    pub(super) fn attr(self, ty: Type, bytes: &[u8]) -> Attr {
        match self {
            Self::Int { width, .. } => {
                IntegerAttr::from_int(ty, Int::from_le_bytes(width, bytes)).into()
            }
            Self::Float(format) => FloatAttr::new(read_float(format, bytes)).into(),
        }
    }

    /// Reads one literal and appends its bytes.
    pub(super) fn parse(self, p: &mut Parser<'_>, out: &mut Vec<u8>) -> Result {
        let start = p.position();
        let Some(number) = p.optional_number() else {
            return match [false, true]
                .into_iter()
                .find(|&value| p.eat(if value { "true" } else { "false" }))
            {
                Some(value) if self.width() == 1 => {
                    out.push(value.into());
                    Ok(())
                }
                Some(_) => {
                    Err(p.error_at(start, "`true` and `false` are only for elements of one bit"))
                }
                None => Err(p.expected("a number")),
            };
        };
        let encoded = match self {
            Self::Int { unsigned: true, .. } if number.negative => {
                return Err(p.error_at(start, "an unsigned element cannot be negative"));
            }
            Self::Int { .. } if number.text.contains('.') => {
                return Err(p.error_at(start, "expected an integer element, but found a float"));
            }
            Self::Int { width, signed, .. } => {
                Int::from_literal(number.text, number.negative, width, signed)
                    .map(|int| int.encode(out))
            }
            Self::Float(format) => {
                Float::from_literal(number.text, number.negative, format).map(|it| it.encode(out))
            }
        };
        encoded.map_err(|error| p.error_at(start, error))
    }

    pub(super) fn print(self, p: &mut Printer, bytes: &[u8]) {
        match self {
            Self::Int { width: 1, .. } => p.text(if bytes[0] == 0 { "false" } else { "true" }),
            Self::Int { width, unsigned: true, .. } => {
                write!(p, "{}", Int::from_le_bytes(width, bytes).display_unsigned())
            }
            Self::Int { width, .. } => write!(p, "{}", Int::from_le_bytes(width, bytes)),
            Self::Float(format) => write!(p, "{}", read_float(format, bytes)),
        }
    }
}
