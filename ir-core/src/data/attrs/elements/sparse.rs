//! `sparse<..>`: the elements that are not zero, with their indices.

use super::DenseElementsAttr;
use super::dense::{element_count, in_bounds};
use super::literal::{ELIDED, Literal, parse_type};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::param::{AttrDef, Param, Syntax};
use crate::data::text::{Parser, Printer};
use crate::data::types::{RankedTensorType, Type};
use crate::number::Int;
use crate::{bail, ensure};

static DEF: AttrDef = AttrDef::new(
    "builtin",
    "sparse_elements",
    &[],
    Syntax::Custom {
        parse: &|p, _| SparseElementsAttr::parse(p, None).map(Attr::from),
        print: &|p, attr| SparseElementsAttr(attr).print(p),
    },
)
.with_type_param(0);

/// Elements that are zero except at listed indices: `sparse<[[0, 1]], [7]> : tensor<2x2xi8>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SparseElementsAttr(Attr);

crate::__attr_handle!(SparseElementsAttr, DEF, "sparse elements");

impl SparseElementsAttr {
    /// The attribute with each of `values` at its row of `indices`.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(ty: impl Into<Type>, indices: DenseElementsAttr, values: DenseElementsAttr) -> Self {
        Self::try_new(ty, indices, values).expect("invalid sparse elements")
    }

    /// The attribute with each of `values` at its row of `indices`, which must lie within `ty`.
    pub fn try_new(
        ty: impl Into<Type>,
        indices: DenseElementsAttr,
        values: DenseElementsAttr,
    ) -> Result<Self> {
        let ty = ty.into();
        element_count(ty)?;
        let shape = ty.shape().unwrap_or_default();
        let (rank, element) = (shape.len(), ty.element_or_self());
        let (&[count], true) = (values.shape(), values.element_type() == element) else {
            bail!("sparse values must be a flat list of `{element}`, but are a `{}`", values.ty());
        };
        let fits =
            indices.shape() == [count, rank as i64] || rank == 1 && indices.shape() == [count];
        let Some(index) =
            indices.reader::<Int>().filter(|_| fits && indices.element_type() == Type::i64())
        else {
            bail!(
                "{count} sparse values need {count}x{rank} `i64` indices, but have a `{}`",
                indices.ty()
            );
        };
        for row in 0..indices.stored_len().min(count as usize) {
            let point: Vec<i64> =
                (0..rank).filter_map(|dim| index(row * rank + dim).to_i64()).collect();
            ensure!(in_bounds(&point, shape), "the sparse index {point:?} lies outside `{ty}`");
        }
        Ok(Self(DEF.unchecked(&[
            Param::Type(ty),
            Param::Attr(indices.into()),
            Param::Attr(values.into()),
        ])))
    }

    /// The shaped type.
    pub fn ty(self) -> Type {
        self.0.params()[0].value::<Type>()
    }

    /// One row of indices for each listed value.
    pub fn indices(self) -> DenseElementsAttr {
        self.0.params()[1].value::<DenseElementsAttr>()
    }

    /// The listed values.
    pub fn values(self) -> DenseElementsAttr {
        self.0.params()[2].value::<DenseElementsAttr>()
    }

    /// The element with these indices. One that is not listed is found only for integers and floats.
    pub fn at(self, indices: &[i64]) -> Option<Attr> {
        let rank = self.ty().shape().filter(|shape| in_bounds(indices, shape))?.len();
        let index = self.indices().reader::<Int>()?;
        let is_here = |row: &usize| {
            (0..rank).all(|dim| index(row * rank + dim).to_i64() == Some(indices[dim]))
        };
        match (0..self.values().len()).find(is_here) {
            Some(row) => self.values().get(row),
            None => Attr::filled_with_i64(self.ty().element_or_self(), 0),
        }
    }

    /// Reads `sparse<..>`, and `: type` unless that is given.
    pub(crate) fn parse<'s>(p: &mut Parser<'s>, ty: Option<Type>) -> Result<Self> {
        let start = p.position();
        p.expect("sparse")?;
        p.expect("<")?;
        let is_empty = p.peek(">");
        let indices = Literal::scan(p)?;
        if !is_empty {
            p.expect(",")?;
        }
        let values = Literal::scan(p)?;
        p.expect(">")?;
        let ty = parse_type(p, ty)?;

        // A splat of indices is one row, and a splat of values has one for each row.
        let mut read = |literal: &Literal<'s>, implied: &[i64], element| {
            let shape = if literal.shape.is_empty() { implied } else { &literal.shape };
            literal.read(p, RankedTensorType::try_new(shape, element)?.into())
        };
        let rank = ty.shape().unwrap_or_default().len() as i64;
        let attr = read(&indices, &[(!is_empty).into(), rank], Type::i64()).and_then(|indices| {
            Self::try_new(ty, indices, read(&values, &indices.shape()[..1], ty.element_or_self())?)
        });
        p.locate(start, attr)
    }

    fn print(self, p: &mut Printer) {
        let (indices, values) = (self.indices(), self.values());
        if indices.is_elided(p) || values.is_elided(p) {
            return p.text(ELIDED);
        }
        p.text("sparse<");
        if !indices.is_empty() {
            indices.print_literal(p, false);
            p.text(", ");
            values.print_literal(p, true);
        }
        p.text(">");
    }
}
