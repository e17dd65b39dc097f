//! Ops that combine the elements along dimensions.

use dialect_arith::FastMathFlags;
use ir_core::eval::Indices;
use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_or_scalar};
use crate::tile::{Tile, is_set};
use crate::view::repeated;
use crate::{Lanes, Maskable, ShapeCast, VectorDialect};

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
    /// Fails unless it is defined for numbers of type `element`.
    pub fn check(self, element: Type) -> Result {
        let fits = match self {
            Self::Add | Self::Mul => element.is_int_or_index_or_float(),
            Self::Minnumf | Self::Maxnumf | Self::Minimumf | Self::Maximumf => element.is_float(),
            _ => element.is_int_or_index(),
        };
        ensure!(fits, "cannot combine elements of type {element} by `{self}`");
        Ok(())
    }

    /// The number of type `element` that leaves any other as it is.
    pub fn identity(self, element: Type) -> Datum {
        if let Some(format) = element.cast::<FloatType>().map(FloatType::format) {
            let greatest = Float::infinity(format).unwrap_or(Float::largest(format));
            return Datum::Float(match self {
                Self::Mul => Float::one(format),
                Self::Minnumf | Self::Maxnumf if let Some(nan) = Float::nan(format) => nan,
                Self::Minnumf | Self::Minimumf => greatest,
                _ if !format.has_sign() => Float::zero(format),
                Self::Add => -Float::zero(format),
                _ => -greatest,
            });
        }
        let width = element.int_width().unwrap_or(0);
        Datum::Int(match self {
            Self::Mul => Int::one(width),
            Self::And | Self::Minui => Int::all_ones(width),
            Self::Minsi => Int::signed_max(width),
            Self::Maxsi => Int::signed_min(width),
            _ => Int::zero(width),
        })
    }

    /// What a reduction without an accumulator starts with. For a sum that is the positive zero.
    pub fn start(self, element: Type) -> Datum {
        match self.identity(element) {
            Datum::Float(zero) if self == Self::Add => Datum::Float(zero.abs()),
            identity => identity,
        }
    }

    pub(crate) fn combine(self, lhs: Datum, rhs: Datum) -> Result<Datum> {
        use Datum::{Float, Int};
        Ok(match (self, lhs, rhs) {
            (_, poison @ Datum::Poison(_), _) | (_, _, poison @ Datum::Poison(_)) => poison,
            (Self::Add, Int(a), Int(b)) => Int(a + b),
            (Self::Mul, Int(a), Int(b)) => Int(a * b),
            (Self::Minui, Int(a), Int(b)) => Int(a.min_unsigned(b)),
            (Self::Minsi, Int(a), Int(b)) => Int(a.min_signed(b)),
            (Self::Maxui, Int(a), Int(b)) => Int(a.max_unsigned(b)),
            (Self::Maxsi, Int(a), Int(b)) => Int(a.max_signed(b)),
            (Self::And, Int(a), Int(b)) => Int(a & b),
            (Self::Or, Int(a), Int(b)) => Int(a | b),
            (Self::Xor, Int(a), Int(b)) => Int(a ^ b),
            (Self::Add, Float(a), Float(b)) => Float(a + b),
            (Self::Mul, Float(a), Float(b)) => Float(a * b),
            (Self::Minnumf, Float(a), Float(b)) => Float(a.min_number(b)),
            (Self::Maxnumf, Float(a), Float(b)) => Float(a.max_number(b)),
            (Self::Minimumf, Float(a), Float(b)) => Float(a.minimum(b)),
            (Self::Maximumf, Float(a), Float(b)) => Float(a.maximum(b)),
            (_, a, b) => bail!("cannot combine {a:?} and {b:?} by `{self}`"),
        })
    }

    /// Combines `value` into the element of `totals` at `index`.
    pub(crate) fn accumulate(self, totals: &Elements, index: &[i64], value: Datum) -> Result {
        totals.set(index, self.combine(totals.get(index)?, value)?)
    }
}

/// Combines `acc`, if there is one, with each element of a vector in turn.
#[op(
    dialect = VectorDialect,
    format = "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict
              `:` type($vector) `into` type($dest)",
    traits(Pure),
    verify = |op, ir| op.kind(ir).check(op.dest_type(ir)),
    evaluate = |kind, vector: Elements, acc: Option<Datum>| reduce(kind, &vector, acc, None),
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

fn reduce(
    kind: CombiningKind,
    lanes: &Elements,
    acc: Option<Datum>,
    mask: Option<&Elements>,
) -> Result<Datum> {
    let start = acc.unwrap_or_else(|| kind.start(lanes.element()));
    lanes.indices().try_fold(start, |total, index| match is_set(mask, &index)? {
        true => kind.combine(total, lanes.get(&index)?),
        false => Ok(total),
    })
}

#[model]
impl Maskable for Reduction {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.vector_type(ir).with_element(Type::i1()))
    }

    fn execute_masked(
        &self,
        machine: &mut Machine<'_>,
        mask: &Elements,
        _: Option<Elements>,
    ) -> Result {
        let ir = machine.ir();
        let acc = self.acc(ir).map(|acc| machine.get(acc)).transpose()?;
        let total = reduce(self.kind(ir), &machine.get(self.vector(ir))?, acc, Some(mask))?;
        machine.set(self.dest(ir), total)
    }
}

/// Combines `acc` with the elements along some dimensions, in row-major order.
#[op(
    dialect = VectorDialect,
    name = "multi_reduction",
    format = "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
    traits(Pure),
    evaluate = |op, ir, source: Elements, acc: Tile| op.reduce(ir, &source, acc, None),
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

impl MultiDimReduction {
    fn reduce(
        self,
        ir: &Ir,
        source: &Elements,
        acc: Tile,
        mask: Option<&Elements>,
    ) -> Result<Tile> {
        let (totals, dropped) = (acc.0.copy()?, self.reduction_dims(ir));
        for index in source.indices() {
            if is_set(mask, &index)? {
                let kept = (0..).zip(&index).filter(|(dim, _)| !dropped.contains(dim));
                let kept: Indices = kept.map(|(_, &at)| at).collect();
                self.kind(ir).accumulate(&totals, &kept, source.get(&index)?)?;
            }
        }
        Ok(Tile(totals))
    }
}

#[model]
impl Maskable for MultiDimReduction {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.source(ir).ty(ir).with_element(Type::i1()))
    }

    fn execute_masked(
        &self,
        machine: &mut Machine<'_>,
        mask: &Elements,
        _: Option<Elements>,
    ) -> Result {
        let ir = machine.ir();
        let (source, acc) = (machine.get(self.source(ir))?, machine.get(self.acc(ir))?);
        machine.set(self.dest(ir), self.reduce(ir, &source, acc, Some(mask))?)
    }
}

rules! {
    canonicalize = VectorDialect;

    reduce_single_elements: op @ MultiDimReduction(x, acc) { kind, source_type, reduction_dims, dest_type }
        if (0..).zip(source_type.dims()).all(|(at, dim)| dim == (1, false) || !reduction_dims.contains(&at))
            && dest_type.is_vector()
            && !op.is_bound_to_parent(ir)
            && kind.identity(source_type.element()).to_attr(source_type.element())? == repeated(acc, ir)?.constant(ir)?
        => ShapeCast(x, _);
}

/// The running combination along one dimension, and its last value.
#[op(
    dialect = VectorDialect,
    format = "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
    traits(Pure),
    verify = Scan::verify_dims,
    evaluate = scan(kind, source, initial_value, reduction_dim, inclusive),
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
    /// Whether each position counts its own element; if not, the first holds `initial_value`, which
    /// is otherwise unused.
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
        ensure!(
            initial.element() == source.element(),
            "{source} and {initial} differ in their elements"
        );
        self.kind(ir).check(source.element())
    }
}

fn scan(
    kind: CombiningKind,
    source: Elements,
    initial: Elements,
    dim: i64,
    is_inclusive: bool,
) -> Result<(Elements, Elements)> {
    let (totals, steps) = (initial.copy()?, Elements::new(source.element(), source.sizes())?);
    for index in source.indices() {
        let (mut line, mut counted) = (index.clone(), index.clone());
        let is_first = line.remove(dim as usize) == 0;
        counted[dim as usize] -= i64::from(!is_inclusive);
        if !is_first {
            kind.accumulate(&totals, &line, source.get(&counted)?)?;
        } else if is_inclusive {
            totals.set(&line, source.get(&counted)?)?;
        }
        steps.set(&index, totals.get(&line)?)?;
    }
    Ok((steps, totals))
}
