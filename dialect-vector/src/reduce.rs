//! Ops that combine the elements along dimensions.

use dialect_arith::FastMathFlags;
use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_or_scalar};
use crate::{Lanes, Maskable, VectorDialect};

/// How two elements become one.
#[attribute(dialect = VectorDialect, name = "kind")]
pub enum CombiningKind {
    /// Their sum.
    Add,
    /// Their product.
    Mul,
    /// The smaller, as unsigned integers.
    Minui,
    /// The smaller, as signed integers.
    Minsi,
    /// The smaller float; a NaN loses.
    Minnumf,
    /// The larger, as unsigned integers.
    Maxui,
    /// The larger, as signed integers.
    Maxsi,
    /// The larger float; a NaN loses.
    Maxnumf,
    /// The bits that both have.
    And,
    /// The bits that either has.
    Or,
    /// The bits that just one has.
    Xor,
    /// The smaller float; a NaN wins.
    Minimumf,
    /// The larger float; a NaN wins.
    Maximumf,
}

impl CombiningKind {
    pub(crate) fn check(self, element: Type) -> Result {
        let fits = match self {
            Self::Add | Self::Mul => element.is_int_or_index_or_float(),
            Self::Minnumf | Self::Maxnumf | Self::Minimumf | Self::Maximumf => element.is_float(),
            _ => element.is_int_or_index(),
        };
        ensure!(fits, "cannot combine elements of type {element} by `{self}`");
        Ok(())
    }
}

/// Combines the elements of a vector, and `acc` if there is one, into a scalar.
#[op(
    dialect = VectorDialect,
    format = "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict
              `:` type($vector) `into` type($dest)",
    traits(Pure),
    verify = |op, ir| op.kind(ir).check(op.dest_type(ir)),
)]
pub struct Reduction {
    #[attr]
    kind: CombiningKind,
    #[operand]
    vector: Or<Rank<Vector, 0>, Rank<Vector, 1>>,
    #[operand(same_type = dest)]
    acc: Option<AnyType>,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(element_of = vector)]
    dest: AnyType,
}

#[model]
impl Maskable for Reduction {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.vector_type(ir).with_element(Type::i1()))
    }
}

/// Combines the elements along some dimensions, and `acc`.
#[op(
    dialect = VectorDialect,
    name = "multi_reduction",
    format = "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
    traits(Pure),
)]
pub struct MultiDimReduction {
    #[attr]
    kind: CombiningKind,
    #[operand]
    source: Lanes,
    #[operand(same_type = dest)]
    acc: AnyType,
    #[attr]
    reduction_dims: Vec<i64>,
    #[result(ty = without_dims(source, reduction_dims))]
    dest: AnyType,
}

fn without_dims(source: VectorType, dropped: &[i64]) -> Result<Type> {
    let kept = (0..).zip(source.dims()).filter(|(index, _)| !dropped.contains(index));
    vector_or_scalar(kept.map(|(_, dim)| dim).collect(), source.element())
}

#[model]
impl Maskable for MultiDimReduction {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.source(ir).ty(ir).with_element(Type::i1()))
    }
}

/// The running combination along one dimension, and its last value.
#[op(
    dialect = VectorDialect,
    format = "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
    traits(Pure),
    verify = Scan::verify_dims,
)]
pub struct Scan {
    #[attr]
    kind: CombiningKind,
    #[operand]
    source: Lanes,
    #[operand]
    initial_value: Vector,
    #[attr]
    reduction_dim: i64,
    /// Whether each position counts its own element; if not, the first holds `initial_value`.
    #[attr]
    inclusive: bool,
    #[result(same_type = source, print_as = "dest")]
    dest: Lanes,
    #[result(same_type = initial_value, print_as = "accumulated_value")]
    accumulated_value: Vector,
}

impl Scan {
    fn verify_dims(self, ir: &Ir) -> Result {
        let (source, initial, dim) =
            (self.source_type(ir), self.initial_value_type(ir), self.reduction_dim(ir));
        ensure!((0..source.rank() as i64).contains(&dim), "{source} has no dimension {dim}");
        let mut rest = dims_of(source);
        rest.remove(dim as usize);
        let fits = rest.iter().map(|dim| &dim.0).eq(initial.shape());
        ensure!(fits, "`initial_value` must be {source} without dimension {dim}, found {initial}");
        self.kind(ir).check(source.element())
    }
}
