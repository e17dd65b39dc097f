//! Integers, `index`, floats, complex numbers and `none`.

use std::sync::OnceLock;

use ir_macros::ty;

use crate::data::constraint::SignlessInteger;
use crate::data::diagnostic::Result;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{Parser, Printer};
use crate::data::types::Type;
use crate::ensure;
use crate::intern::FirstFew;
use crate::ir::builtin::Builtin;
use crate::number::{FloatFormat, Int};

builtin! {
    /// An integer of any width: `i32`, `si8`, `ui1`.
    type IntegerType, INTEGER, "integer", "an integer"
}

/// `index`: an integer as wide as an address.
#[ty(dialect = Builtin, name = "index", summary = "index", custom_syntax)]
pub struct IndexType;

builtin! {
    /// A float of any format: `f32`, `bf16`, `f8E5M2`.
    type FloatType, FLOAT, "float", "a float"
}

builtin! {
    /// `complex<f32>`
    type ComplexType, COMPLEX, "complex", "a complex number"
}

/// `none`: the type that has no values.
#[ty(dialect = Builtin, name = "none", summary = "none", custom_syntax)]
pub struct NoneType;

/// Whether an integer type says how its bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`
    Signed,
    /// `ui32`
    Unsigned,
}

impl Signedness {
    const ALL: [Self; 3] = [Self::Signless, Self::Signed, Self::Unsigned];

    fn prefix(self) -> &'static str {
        ["i", "si", "ui"][self as usize]
    }
}

impl IntegerType {
    /// The integer type with this width and signedness.
    ///
    /// # Panics
    /// If `width` is above [`Int::MAX_WIDTH`].
    #[inline]
    #[track_caller]
    pub fn new(width: u32, signedness: Signedness) -> Self {
        static NARROW: [FirstFew<IntegerType, 65>; 3] = [const { FirstFew::new() }; 3];
        let make = || Self::try_new(width, signedness).expect("invalid integer type");
        NARROW[signedness as usize].get(width, make)
    }

    /// The integer type with this width and signedness, unless it is too wide.
    pub fn try_new(width: u32, signedness: Signedness) -> Result<Self> {
        INTEGER.checked(&[Param::Int(width.into()), Param::Int(signedness as i64)]).map(Self)
    }

    /// The signless integer type of this width.
    #[inline]
    pub fn signless(width: u32) -> Self {
        Self::new(width, Signedness::Signless)
    }

    /// The number of bits.
    #[inline]
    pub fn width(self) -> u32 {
        self.params()[0].value::<u32>()
    }

    /// How the bits are read.
    #[inline]
    pub fn signedness(self) -> Signedness {
        Signedness::ALL[self.params()[1].value::<usize>()]
    }

    /// Whether it is spelled `iN`.
    #[inline]
    pub fn is_signless(self) -> bool {
        self.signedness() == Signedness::Signless
    }

    /// Whether it is spelled `siN`.
    pub fn is_signed(self) -> bool {
        self.signedness() == Signedness::Signed
    }

    /// Whether it is spelled `uiN`.
    pub fn is_unsigned(self) -> bool {
        self.signedness() == Signedness::Unsigned
    }
}

impl Verify for IntegerType {
    fn verify(self) -> Result {
        ensure!(self.width() <= Int::MAX_WIDTH, "an integer has at most {} bits", Int::MAX_WIDTH);
        Ok(())
    }
}

impl FloatType {
    /// The type of floats in this format.
    #[inline]
    pub fn new(format: FloatFormat) -> Self {
        static ALL: FirstFew<Type, { FloatFormat::ALL.len() }> = FirstFew::new();
        Self(ALL.get(format as usize, || FLOAT.unchecked(&[Param::Int(format as i64)])))
    }

    /// The encoding.
    #[inline]
    pub fn format(self) -> FloatFormat {
        FloatFormat::ALL[self.params()[0].value::<usize>()]
    }

    /// The number of bits.
    pub fn width(self) -> u32 {
        self.format().width()
    }
}

macro_rules! one_word_syntax {
    ($($name:ident: |$it:ident, $p:ident| $print:expr;)*) => {$(
        impl ParamSyntax for $name {
            fn parse(p: &mut Parser<'_>) -> Result<Self> {
                p.ty_of::<Self>()
            }

            fn print(self, $p: &mut Printer) {
                let $it = self;
                $print;
            }
        }
    )*};
}

one_word_syntax! {
    IntegerType: |it, p| write!(p, "{}{}", it.signedness().prefix(), it.width());
    FloatType: |it, p| p.text(it.format().name());
    IndexType: |it, p| p.text(it.def().name);
    NoneType: |it, p| p.text(it.def().name);
}

impl Verify for FloatType {}

/// Takes a type that is one word, if one is next.
#[inline(never)]
pub(crate) fn parse_scalar(p: &mut Parser<'_>) -> Result<Option<Type>> {
    let Some(word) = p.peek_keyword() else { return Ok(None) };
    let ty = match (word, integer_parts(word)) {
        (_, Some((digits, signedness))) => match digits.parse().unwrap_or(u32::MAX) {
            width @ ..=64 => IntegerType::new(width, signedness).0,
            width => p.locate(p.position(), IntegerType::try_new(width, signedness))?.0,
        },
        ("index", _) => Type::index(),
        ("none", _) => Type::none(),
        _ => match FloatFormat::from_name(word) {
            Some(format) => FloatType::new(format).0,
            None => return Ok(None),
        },
    };
    p.advance(word.len());
    Ok(Some(ty))
}

/// Whether [`parse_scalar`] takes `word`.
pub(crate) fn is_scalar_keyword(word: &str) -> bool {
    matches!(word, "index" | "none")
        || integer_parts(word).is_some()
        || FloatFormat::from_name(word).is_some()
}

/// The width, as digits, and the signedness of the integer type that `word` names.
#[inline]
fn integer_parts(word: &str) -> Option<(&str, Signedness)> {
    let (digits, signedness) = match word.as_bytes() {
        [b'i', b'0'..=b'9', ..] => (&word[1..], Signedness::Signless),
        [b's', b'i', _, ..] => (&word[2..], Signedness::Signed),
        [b'u', b'i', _, ..] => (&word[2..], Signedness::Unsigned),
        _ => return None,
    };
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some((digits, signedness))
}

impl ComplexType {
    /// The complex numbers whose parts are `element`s.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(element: impl Into<Type>) -> Self {
        Self::try_new(element).expect("invalid complex type")
    }

    /// The complex numbers whose parts are `element`s, which must be integers or floats.
    pub fn try_new(element: impl Into<Type>) -> Result<Self> {
        COMPLEX.checked(&[Param::Type(element.into())]).map(Self)
    }

    /// The type of each part.
    pub fn element(self) -> Type {
        self.params()[0].value::<Type>()
    }
}

impl Verify for ComplexType {
    fn verify(self) -> Result {
        let element = self.element();
        ensure!(
            element.is_int_or_float(),
            "a complex number has integer or float parts, but not `{element}`"
        );
        Ok(())
    }
}

impl ParamSyntax for ComplexType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        Self::try_new(p.angled("complex", Parser::ty)?)
    }

    fn print(self, p: &mut Printer) {
        p.text("complex<");
        p.ty(self.element());
        p.text(">");
    }
}

macro_rules! shorthands {
    ($($name:ident = $handle:expr;)*) => {$(
        #[doc = concat!("`", stringify!($name), "`")]
        #[inline]
        pub fn $name() -> Self {
            $handle.0
        }
    )*};
}

/// Scalars.
impl Type {
    shorthands! {
        i1 = IntegerType::signless(1);
        i8 = IntegerType::signless(8);
        i16 = IntegerType::signless(16);
        i32 = IntegerType::signless(32);
        i64 = IntegerType::signless(64);
        bf16 = FloatType::new(FloatFormat::BF16);
        f16 = FloatType::new(FloatFormat::F16);
        f32 = FloatType::new(FloatFormat::F32);
        f64 = FloatType::new(FloatFormat::F64);
    }

    /// `none`
    #[inline]
    pub fn none() -> Self {
        static ONLY: OnceLock<Type> = OnceLock::new();
        *ONLY.get_or_init(|| NoneType::new().0)
    }

    /// `index`
    #[inline]
    pub fn index() -> Self {
        static ONLY: OnceLock<Type> = OnceLock::new();
        *ONLY.get_or_init(|| IndexType::new().0)
    }

    /// The signless integer of this width: `iN`.
    #[inline]
    pub fn integer(width: u32) -> Self {
        IntegerType::signless(width).0
    }

    /// `siN`
    pub fn signed(width: u32) -> Self {
        IntegerType::new(width, Signedness::Signed).0
    }

    /// `uiN`
    pub fn unsigned(width: u32) -> Self {
        IntegerType::new(width, Signedness::Unsigned).0
    }

    /// Whether this is `index`.
    #[inline]
    pub fn is_index(self) -> bool {
        self.is::<IndexType>()
    }

    /// Whether this is an integer of any width and signedness. `index` is not.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.is::<IntegerType>()
    }

    /// Whether this is `iN`.
    pub fn is_signless_integer(self) -> bool {
        self.is::<SignlessInteger>()
    }

    /// Whether this is a float of any format.
    #[inline]
    pub fn is_float(self) -> bool {
        self.is::<FloatType>()
    }

    /// Whether this is an integer or `index`.
    pub fn is_int_or_index(self) -> bool {
        self.is_integer() || self.is_index()
    }

    /// Whether this is an integer or a float.
    pub fn is_int_or_float(self) -> bool {
        self.is_integer() || self.is_float()
    }

    /// Whether this is an integer, `index` or a float.
    pub fn is_int_or_index_or_float(self) -> bool {
        self.is_int_or_float() || self.is_index()
    }

    /// The number of bits of an integer or a float.
    pub fn bit_width(self) -> Option<u32> {
        self.cast::<IntegerType>()
            .map(IntegerType::width)
            .or_else(|| self.cast::<FloatType>().map(FloatType::width))
    }

    /// The number of bits that a constant of an integer type or of `index`, which takes 64, holds.
    #[inline]
    pub fn int_width(self) -> Option<u32> {
        self.cast::<IntegerType>().map(IntegerType::width).or_else(|| self.is_index().then_some(64))
    }
}
