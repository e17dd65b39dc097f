//! Attributes that hold one other thing, or nothing.

use std::sync::atomic::{AtomicI64, Ordering};

use ir_macros::attribute;

use crate::data::affine::{AffineMap, IntegerSet};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{Parser, Printer};
use crate::data::types::Type;
use crate::ir::builtin::Builtin;

/// A type, as an attribute.
#[attribute(dialect = Builtin, name = "type", summary = "a type", custom_syntax)]
pub struct TypeAttr {
    /// The type.
    value: Type,
}

/// `affine_map<(d0) -> (d0 + 1)>`
#[attribute(dialect = Builtin, name = "affine_map", summary = "an affine map", custom_syntax, alias = |_| Some("map".into()))]
pub struct AffineMapAttr {
    /// The map.
    value: AffineMap,
}

/// `affine_set<(d0) : (d0 >= 0)>`
#[attribute(dialect = Builtin, name = "integer_set", summary = "an integer set", custom_syntax, alias = |_| Some("set".into()))]
pub struct IntegerSetAttr {
    /// The set.
    value: IntegerSet,
}

/// A location, as an attribute: `loc("file":1:2)`.
#[attribute(dialect = Builtin, name = "location", summary = "a location", custom_syntax)]
pub struct LocationAttr {
    /// The location.
    value: Location,
}

/// `unit`: an attribute that says something only by being there.
#[attribute(dialect = Builtin, name = "unit", summary = "`unit`", custom_syntax)]
pub struct UnitAttr;

builtin! {
    /// An attribute that equals only itself, whatever it refers to: `distinct[0]<42>`.
    attr DistinctAttr, DISTINCT, "distinct", "a distinct attribute",
    with_alias(|it| (!DistinctAttr(it).referenced().is::<UnitAttr>()).then(|| "distinct".into()))
}

macro_rules! wrappers {
    ($($name:ident $inner:ident: $parse:expr, $print:expr;)*) => {$(
        impl From<$inner> for Attr {
            fn from(value: $inner) -> Self {
                $name::new(value).0
            }
        }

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
    TypeAttr Type: |p| p.ty(), |p, ty| p.ty(ty);
    AffineMapAttr AffineMap:
        |p| p.angled("affine_map", AffineMap::parse), |p, map| write!(p, "affine_map<{map}>");
    IntegerSetAttr IntegerSet:
        |p| p.angled("affine_set", IntegerSet::parse), |p, set| write!(p, "affine_set<{set}>");
    LocationAttr Location: |p| p.loc(), |p, location| p.attr(location);
}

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
        Self::with_identity(referenced.into(), NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn with_identity(referenced: Attr, identity: i64) -> Self {
        Self(DISTINCT.unchecked(&[Param::Attr(referenced), Param::Int(identity)]))
    }

    /// What tells it from all others.
    pub(crate) fn identity(self) -> i64 {
        self.params()[1].value::<i64>()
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
        p.distinct_number(self.identity());
        p.text("]<");
        if !self.referenced().is::<UnitAttr>() {
            p.attr(self.referenced());
        }
        p.text(">");
    }
}
