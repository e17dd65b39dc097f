//! The strided layout of a memref.

use ir_macros::attribute;

use crate::data::affine::{AffineExpr, AffineMap};
use crate::data::diagnostic::Result;
use crate::data::param::ParamSyntax;
use crate::data::text::{CommaList, Parser, PrintCommas, Printer};
use crate::data::types::DYNAMIC;
use crate::ir::builtin::Builtin;

/// `strided<[8, 1], offset: ?>`: an element lies at the offset plus each index times its stride.
#[attribute(dialect = Builtin, name = "strided_layout", summary = "a strided layout", custom_syntax)]
pub struct StridedLayoutAttr {
    /// The distance in elements between neighbours in each dimension. It may be [`DYNAMIC`].
    strides: Vec<i64>,
    /// The position of the first element. It may be [`DYNAMIC`].
    offset: i64,
}

impl StridedLayoutAttr {
    /// The layout of `rank` dimensions about which nothing is known.
    pub fn dynamic(rank: usize) -> Self {
        Self::new(&smallvec::SmallVec::<[i64; 8]>::from_elem(DYNAMIC, rank), DYNAMIC)
    }

    /// The layout that a memref of this shape has by default. A stride is dynamic if a later size
    /// is dynamic or zero, or if it does not fit.
    pub fn row_major(shape: &[i64]) -> Self {
        let mut strides = smallvec::SmallVec::<[i64; 8]>::from_slice(shape);
        let mut next = Some(1i64);
        for slot in strides.iter_mut().rev() {
            let size = std::mem::replace(slot, next.unwrap_or(DYNAMIC));
            next = next.filter(|_| size > 0).and_then(|stride| stride.checked_mul(size));
        }
        Self::new(&strides, 0)
    }

    /// The layout that `map` describes, if its one result is a weighted sum of its dimensions.
    pub fn from_map(map: AffineMap) -> Option<Self> {
        let &[position] = map.results() else { return None };
        let (strides, offset) = position.simplify().linear_coefficients(map.dim_count())?;
        let number = |expr: AffineExpr| expr.simplify().as_constant().unwrap_or(DYNAMIC);
        Some(Self::new(&strides.into_iter().map(number).collect::<Vec<_>>(), number(offset)))
    }

    /// Whether the offset and all strides are static.
    pub fn is_static(self) -> bool {
        self.offset() != DYNAMIC && !self.strides().contains(&DYNAMIC)
    }

    /// The map from indices to a position, with a symbol for each dynamic number, the offset first.
    pub fn to_map(self) -> AffineMap {
        let mut symbols = 0;
        let mut term = |number: i64| {
            symbols += usize::from(number == DYNAMIC);
            if number == DYNAMIC {
                AffineExpr::symbol(symbols - 1)
            } else {
                AffineExpr::constant(number)
            }
        };
        let offset = term(self.offset());
        let strides = self.strides().iter().enumerate();
        let position =
            strides.fold(offset, |sum, (dim, &stride)| sum + AffineExpr::dim(dim) * term(stride));
        AffineMap::new(self.strides().len(), symbols, &[position])
    }
}

fn parse_number(p: &mut Parser<'_>) -> Result<i64> {
    let start = p.position();
    match p.optional_integer()? {
        Some(DYNAMIC) => Err(p.error_at(start, "a stride or offset must be above -2^63")),
        Some(number) => Ok(number),
        None if p.eat("?") => Ok(DYNAMIC),
        None => Err(p.expected("an integer or `?`")),
    }
}

impl ParamSyntax for StridedLayoutAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.angled("strided", |p| {
            let strides = p.list("[", "]", parse_number)?;
            if !p.eat(",") {
                return Ok(Self::new(&strides, 0));
            }
            p.expect("offset")?;
            p.expect(":")?;
            Ok(Self::new(&strides, parse_number(p)?))
        })
    }

    fn print(self, p: &mut Printer) {
        p.text("strided<[");
        p.commas(self.strides().iter().copied(), Printer::dimension);
        p.text("]");
        if self.offset() != 0 {
            p.text(", offset: ");
            p.dimension(self.offset());
        }
        p.text(">");
    }
}
