//! `dense_resource<..>`: elements whose bytes are a named blob of the context.

use super::literal::parse_type;
use crate::data::attrs::{Attr, StringAttr};
use crate::data::diagnostic::Result;
use crate::data::param::{AttrDef, Param, Syntax};
use crate::data::text::{Parser, Printer};
use crate::data::types::{ShapedType, Type};
use crate::ensure;

static DEF: AttrDef = AttrDef::new(
    "builtin",
    "dense_resource",
    &[],
    Syntax::Custom {
        parse: &|p, _| DenseResourceAttr::parse(p, None).map(Attr::from),
        print: &|p, attr| DenseResourceAttr(attr).print(p),
    },
)
.with_type_param(0);

/// Elements that are kept apart from the IR and freed with its context: `dense_resource<weights> : tensor<8xf32>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DenseResourceAttr(Attr);

crate::__attr_handle!(DenseResourceAttr, DEF, "a dense resource");

impl DenseResourceAttr {
    /// The attribute for the blob called `name`, which need not exist.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(ty: impl Into<Type>, name: StringAttr) -> Self {
        Self::try_new(ty, name).expect("invalid dense resource")
    }

    /// The attribute for the blob called `name`, if `ty` is shaped.
    pub fn try_new(ty: impl Into<Type>, name: StringAttr) -> Result<Self> {
        let ty = ty.into();
        ensure!(
            ty.is::<ShapedType>(),
            "a dense resource needs a tensor, vector or memref type, but got `{ty}`"
        );
        Ok(Self(DEF.unchecked(&[Param::Type(ty), Param::Attr(name.into())])))
    }

    /// The shaped type.
    pub fn ty(self) -> Type {
        self.0.params()[0].value::<Type>()
    }

    /// The blob's name among the resources of the context.
    pub fn name(self) -> StringAttr {
        self.0.params()[1].value::<StringAttr>()
    }

    /// Reads `dense_resource<..>`, and `: type` unless that is given.
    pub(crate) fn parse(p: &mut Parser<'_>, ty: Option<Type>) -> Result<Self> {
        let start = p.position();
        p.expect("dense_resource")?;
        p.expect("<")?;
        let name = p.resource_name()?;
        p.expect(">")?;
        let attr = Self::try_new(parse_type(p, ty)?, name);
        p.locate(start, attr)
    }

    fn print(self, p: &mut Printer) {
        p.text("dense_resource<");
        p.keyword_or_string(self.name());
        p.resource(self.name());
        p.text(">");
    }
}
