//! Attributes that hold one other thing, or nothing.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::param::{Param, ParamSyntax, Verify, builtin};
use crate::text::{Parser, Printer};
use crate::{AffineMap, Attr, IntegerSet, Location, Result, Type};

builtin! {
    /// A type, as an attribute.
    attr TypeAttr, TYPE, "type", "a type"
}

builtin! {
    /// `affine_map<(d0) -> (d0 + 1)>`
    attr AffineMapAttr, AFFINE_MAP, "affine_map", "an affine map", with_alias(|_| Some("map".into()))
}

builtin! {
    /// `affine_set<(d0) : (d0 >= 0)>`
    attr IntegerSetAttr, INTEGER_SET, "integer_set", "an integer set", with_alias(|_| Some("set".into()))
}

builtin! {
    /// A location, as an attribute: `loc("file":1:2)`.
    attr LocationAttr, LOCATION, "location", "a location"
}

builtin! {
    /// `unit`: an attribute that says something only by being there.
    attr UnitAttr, UNIT, "unit", "`unit`"
}

builtin! {
    /// An attribute that equals only itself, whatever it refers to: `distinct[0]<42>`.
    attr DistinctAttr, DISTINCT, "distinct", "a distinct attribute",
    with_alias(|it| (!DistinctAttr(it).referenced().is::<UnitAttr>()).then(|| "distinct".into()))
}

macro_rules! wrappers {
    ($($name:ident $def:ident $inner:ident: $parse:expr, $print:expr;)*) => {$(
        impl $name {
            /// The attribute that holds `value`.
            pub fn new(value: impl Into<$inner>) -> Self {
                Self($def.unchecked(&[Param::$inner(value.into())]))
            }

            /// What it holds.
            #[inline]
            pub fn value(self) -> $inner {
                self.params()[0].value::<$inner>()
            }
        }

        impl From<$inner> for Attr {
            fn from(value: $inner) -> Self {
                $name::new(value).0
            }
        }

        impl Verify for $name {}

        impl ParamSyntax for $name {
            fn parse(p: &mut Parser<'_>) -> Result<Self> {
                let parse: fn(&mut Parser<'_>) -> Result<$inner> = $parse;
                parse(p).map(Self::new)
            }

            fn print(self, p: &mut Printer) {
                let print: fn(&mut Printer, $inner) = $print;
                print(p, self.value());
            }
        }
    )*};
}

wrappers! {
    TypeAttr TYPE Type: |p| p.ty(), |p, ty| p.ty(ty);
    AffineMapAttr AFFINE_MAP AffineMap:
        |p| p.angled("affine_map", AffineMap::parse), |p, map| write!(p, "affine_map<{map}>");
    IntegerSetAttr INTEGER_SET IntegerSet:
        |p| p.angled("affine_set", IntegerSet::parse), |p, set| write!(p, "affine_set<{set}>");
    LocationAttr LOCATION Location: |p| p.loc(), |p, location| p.attr(location);
}

impl UnitAttr {
    /// The attribute.
    #[inline]
    pub fn new() -> Self {
        static ONLY: OnceLock<Attr> = OnceLock::new();
        Self(*ONLY.get_or_init(|| UNIT.unchecked(&[])))
    }
}

impl Default for UnitAttr {
    fn default() -> Self {
        Self::new()
    }
}

impl Verify for UnitAttr {}

impl ParamSyntax for UnitAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("unit").map(|()| Self::new())
    }

    fn print(self, p: &mut Printer) {
        p.text("unit");
    }
}

impl DistinctAttr {
    /// A new attribute that refers to `referenced`, and differs from all others.
    pub fn new(referenced: impl Into<Attr>) -> Self {
        static NEXT: AtomicI64 = AtomicI64::new(0);
        let identity = Param::Int(NEXT.fetch_add(1, Ordering::Relaxed));
        Self(DISTINCT.unchecked(&[Param::Attr(referenced.into()), identity]))
    }

    /// What it refers to.
    pub fn referenced(self) -> Attr {
        self.params()[0].value::<Attr>()
    }
}

impl Verify for DistinctAttr {}

impl ParamSyntax for DistinctAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("distinct")?;
        p.expect("[")?;
        let id = p.integer()?;
        let referenced = p.angled("]", Parser::optional_attr)?;
        p.distinct(id, referenced.unwrap_or_else(|| UnitAttr::new().0))
    }

    fn print(self, p: &mut Printer) {
        p.text("distinct[");
        p.distinct_number(self.params()[1].value::<i64>());
        p.text("]<");
        if !self.referenced().is::<UnitAttr>() {
            p.attr(self.referenced());
        }
        p.text(">");
    }
}
