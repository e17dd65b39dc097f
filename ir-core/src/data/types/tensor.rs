//! Tensors: shaped values that have no address.

use super::shaped::{parse_shape_and_element, print_opening, verify_sizes};
use crate::data::attrs::{Attr, AttrKind};
use crate::data::diagnostic::Result;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{Parser, Printer};
use crate::data::types::{ComplexType, Type};
use crate::ensure;

builtin! {
    /// `tensor<4x?xf32>`, which may have an encoding: `tensor<4xf32, "packed">`.
    type RankedTensorType, RANKED, "tensor", "a ranked tensor"
}

builtin! {
    /// `tensor<*xf32>`
    type UnrankedTensorType, UNRANKED, "unranked_tensor", "an unranked tensor"
}

impl RankedTensorType {
    /// The tensor with these sizes and elements.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(shape: &[i64], element: impl Into<Type>) -> Self {
        Self::try_new(shape, element).expect("invalid tensor type")
    }

    /// The tensor with these sizes and elements, if a tensor can have them.
    pub fn try_new(shape: &[i64], element: impl Into<Type>) -> Result<Self> {
        Self::from_parts(shape, element.into(), None)
    }

    /// The tensor with these sizes, elements and encoding, if a tensor can have them.
    pub fn from_parts(shape: &[i64], element: Type, encoding: Option<Attr>) -> Result<Self> {
        RANKED
            .checked(&[Param::Type(element), Param::Ints(shape), Param::optional::<Attr>(encoding)])
            .map(Self)
    }

    /// What a dialect says about how the elements are stored.
    pub fn encoding(self) -> Option<Attr> {
        Attr::from_param(self.params()[2])
    }

    /// The same tensor with another encoding, or none.
    #[must_use]
    pub fn with_encoding(self, encoding: Option<Attr>) -> Self {
        Self(RANKED.unchecked(&[
            self.params()[0],
            self.params()[1],
            Param::optional::<Attr>(encoding),
        ]))
    }

    /// The same elements and encoding in another shape.
    ///
    /// # Panics
    /// If a size is negative.
    #[must_use]
    #[track_caller]
    pub fn with_shape(self, shape: &[i64]) -> Self {
        Self::from_parts(shape, self.element(), self.encoding()).expect("invalid tensor shape")
    }
}

impl UnrankedTensorType {
    /// The tensor of these elements in any shape.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(element: impl Into<Type>) -> Self {
        Self::try_new(element).expect("invalid tensor type")
    }

    /// The tensor of these elements in any shape, if a tensor can hold them.
    pub fn try_new(element: impl Into<Type>) -> Result<Self> {
        UNRANKED.checked(&[Param::Type(element.into())]).map(Self)
    }
}

fn verify_element(element: Type) -> Result {
    let is_number = element.is_int_or_index_or_float() || element.is::<ComplexType>();
    ensure!(
        is_number || element.is_vector() || element.is_foreign(),
        "a tensor cannot hold `{element}`"
    );
    Ok(())
}

impl Verify for RankedTensorType {
    fn verify(self) -> Result {
        verify_sizes(self.shape())?;
        verify_element(self.element())
    }
}

impl Verify for UnrankedTensorType {
    fn verify(self) -> Result {
        verify_element(self.element())
    }
}

/// Reads a tensor, with or without a rank.
pub(crate) fn parse_tensor(p: &mut Parser<'_>) -> Result<Type> {
    p.angled("tensor", |p| {
        let (shape, element) = parse_shape_and_element(p)?;
        let encoding = if p.eat(",") { p.optional_attr()? } else { None };
        match shape {
            Some(shape) => RankedTensorType::from_parts(&shape, element, encoding).map(Type::from),
            None => {
                ensure!(encoding.is_none(), "a tensor without a rank cannot have an encoding");
                UnrankedTensorType::try_new(element).map(Type::from)
            }
        }
    })
}

impl ParamSyntax for RankedTensorType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.ty_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        print_opening(p, "tensor", self.into());
        if let Some(encoding) = self.encoding() {
            p.text(", ");
            p.attr(encoding);
        }
        p.text(">");
    }
}

impl ParamSyntax for UnrankedTensorType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.ty_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        print_opening(p, "tensor", self.into());
        p.text(">");
    }
}
