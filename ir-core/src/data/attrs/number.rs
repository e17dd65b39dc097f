//! Integer and float attributes.

use crate::data::diagnostic::Result;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{Parser, Printer};
use crate::data::types::{FloatType, IntegerType, Type};
use crate::ensure;
use crate::intern::{FirstFew, Interner};
use crate::number::{Float, FloatFormat, Int};

builtin! {
    /// An integer with its type, which is an integer type or `index`: `7 : i32`, `true`.
    attr IntegerAttr, INTEGER, "integer", "an integer", with_type_param(0)
}

builtin! {
    /// A float with its type: `2.5 : f32`.
    attr FloatAttr, FLOAT, "float", "a float", with_type_param(0)
}

#[track_caller]
fn width_of(ty: Type) -> u32 {
    ty.int_width().expect("an integer attribute needs an integer or index type")
}

impl IntegerAttr {
    /// `value` as a `ty`: cut off or sign-extended to its width.
    ///
    /// # Panics
    /// Unless `ty` is an integer type or `index`.
    #[inline]
    #[track_caller]
    pub fn new(ty: impl Into<Type>, value: i64) -> Self {
        let ty = ty.into();
        Self::from_int(ty, Int::new(width_of(ty), value))
    }

    /// `value : index`
    pub fn index(value: i64) -> Self {
        static FIRST: FirstFew<IntegerAttr, 65> = FirstFew::new();
        FIRST.get(value, || Self::new(Type::index(), value))
    }

    /// The attribute with the bits of `value`.
    ///
    /// # Panics
    /// Unless `ty` is an integer type or `index`, and as wide as `value`.
    #[track_caller]
    pub fn from_int(ty: impl Into<Type>, value: Int) -> Self {
        static WIDE: Interner<Int> = Interner::new();
        let ty = ty.into();
        assert_eq!(width_of(ty), value.width(), "the value must be as wide as `{ty}`");
        let bits = value.to_i64().map_or_else(|| Param::data(WIDE.intern(value)), Param::Int);
        Self(INTEGER.unchecked(&[Param::Type(ty), bits]))
    }

    /// The type.
    #[inline]
    pub fn ty(self) -> Type {
        self.params()[0].value::<Type>()
    }

    /// The bits.
    #[inline]
    pub fn value(self) -> Int {
        match self.params()[1].as_data::<Int>() {
            Some(wide) => wide.clone(),
            None => Int::new(width_of(self.ty()), self.small().unwrap_or_default()),
        }
    }

    /// The bits read as signed, if they fit.
    #[inline]
    pub(super) fn small(self) -> Option<i64> {
        if let Param::Int(value) = self.params()[1] { Some(value) } else { None }
    }

    fn is_unsigned(self) -> bool {
        self.ty().cast::<IntegerType>().is_some_and(IntegerType::is_unsigned)
    }

    /// The number, if it fits. Only `uiN` is read as unsigned, so `true` is -1.
    #[inline]
    pub fn to_i64(self) -> Option<i64> {
        if self.is_unsigned() { self.to_u64()?.try_into().ok() } else { self.small() }
    }

    /// The bits read as unsigned, if they fit.
    pub fn to_u64(self) -> Option<u64> {
        self.value().to_u64()
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(self) -> bool {
        self.small() == Some(0)
    }
}

impl Verify for IntegerAttr {
    fn verify(self) -> Result {
        let (ty, wide) = (self.ty(), self.params()[1].as_data::<Int>());
        let fits = |width| {
            wide.map_or_else(|| self.value().to_i64() == self.small(), |wide| wide.width() == width)
        };
        ensure!(ty.int_width().is_some_and(fits), "this integer cannot have the type `{ty}`");
        Ok(())
    }
}

impl ParamSyntax for IntegerAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.attr_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        match self.small() {
            _ if self.ty() == Type::i1() => p.text(if self.is_zero() { "false" } else { "true" }),
            _ if self.is_unsigned() => write!(p, "{}", self.value().display_unsigned()),
            Some(value) => p.integer(value),
            None => write!(p, "{}", self.value()),
        }
    }
}

impl FloatAttr {
    /// The attribute that holds `value`, whose format gives the type.
    pub fn new(value: Float) -> Self {
        let (ty, bits) = (FloatType::new(value.format()), value.to_bits());
        let words = [bits as i64, (bits >> 64) as i64].map(Param::Int);
        Self(FLOAT.unchecked(&[
            Param::Type(ty.into()),
            words[0],
            words[1],
            Param::Int(value.format() as i64),
        ]))
    }

    /// The float of type `ty` that is nearest to `value`.
    pub fn from_f64(ty: FloatType, value: f64) -> Self {
        Self::new(Float::from_f64(ty.format(), value))
    }

    /// The type.
    #[inline]
    pub fn ty(self) -> Type {
        self.params()[0].value::<Type>()
    }

    /// The number.
    pub fn value(self) -> Float {
        let word = |index: usize| self.params()[index].value::<u64>();
        let format = FloatFormat::ALL[word(3) as usize];
        Float::from_bits(format, u128::from(word(2)) << 64 | u128::from(word(1)))
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        self.value().to_f64()
    }
}

impl Verify for FloatAttr {
    fn verify(self) -> Result {
        let ty = self.ty();
        ensure!(
            ty == *FloatType::new(self.value().format()),
            "this float cannot have the type `{ty}`"
        );
        Ok(())
    }
}

impl ParamSyntax for FloatAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.attr_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        write!(p, "{}", self.value());
    }
}
