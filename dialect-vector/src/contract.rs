//! Ops that multiply vectors and add up the products.

use dialect_arith::{AddF, AddI};
use ir_core::Rounding;
use ir_core::eval::{Indices, indices};
use ir_core::prelude::*;

use crate::constraint::{Dim, dims_of, vector_of};
use crate::tile::{Tile, is_set, vector};
use crate::view::repeated;
use crate::{CombiningKind, Lanes, Maskable, VectorDialect};

/// `lhs * rhs + acc` for each element, rounded once.
#[op(
    dialect = VectorDialect,
    format = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
    evaluate = Float::mul_add,
)]
pub struct Fma {
    #[operand]
    lhs: Vector<AnyFloat>,
    #[operand(same_type = lhs)]
    rhs: Vector<AnyFloat>,
    #[operand(same_type = lhs)]
    acc: Vector<AnyFloat>,
    #[result(same_type = lhs)]
    result: Vector<AnyFloat>,
}

/// Each element of `lhs` times `rhs`, a vector or a scalar, combined with `acc` if there is one.
/// A sum of floats is rounded once.
#[op(
    dialect = VectorDialect,
    name = "outerproduct",
    format = "$lhs `,` $rhs (`,` $acc^)? `` custom<KindIfUsed>(attr-dict, ref($acc))
              `:` type($lhs) `,` type($rhs)",
    traits(Pure),
    verify = |op, ir| op.kind(ir).check(op.result_type(ir).element()),
    evaluate = |op, ir, lhs: Elements, rhs: Tile, acc: Option<Elements>| op.multiply(ir, lhs, rhs, acc, None),
)]
pub struct OuterProduct {
    #[operand]
    lhs: Rank<Vector, 1>,
    #[operand(same_element = lhs)]
    rhs: Or<Rank<Vector, 1>, Not<Shaped>>,
    #[operand(same_type = result)]
    acc: Option<Lanes>,
    #[attr(default = CombiningKind::Add)]
    kind: CombiningKind,
    #[result(ty = outer(lhs, rhs))]
    result: Lanes,
}

fn outer(lhs: VectorType, rhs: Type) -> Result<VectorType> {
    let is_fixed = rhs.cast::<VectorType>().is_some_and(|rhs| !rhs.is_scalable());
    ensure!(!(lhs.is_scalable() && is_fixed), "takes a scalable `lhs` only with a scalable `rhs`");
    vector_of(lhs.dims().chain(dims_of(rhs)), lhs.element())
}

impl OuterProduct {
    fn multiply(
        self,
        ir: &Ir,
        lhs: Elements,
        Tile(rhs): Tile,
        acc: Option<Elements>,
        mask: Option<&Elements>,
    ) -> Result<Elements> {
        vector(self.result_type(ir), |index| {
            let (a, b) = (lhs.get(&index[..1])?, rhs.get(&index[1..])?);
            match (self.kind(ir), a, b, acc.as_ref().map(|acc| acc.get(index)).transpose()?) {
                (_, a, b, None) => CombiningKind::Mul.combine(a, b),
                (.., Some(acc)) if !is_set(mask, index)? => Ok(acc),
                (CombiningKind::Add, Datum::Float(a), Datum::Float(b), Some(Datum::Float(acc))) => {
                    Ok(Datum::Float(a.mul_add(b, acc)))
                }
                (kind, a, b, Some(acc)) => kind.combine(acc, CombiningKind::Mul.combine(a, b)?),
            }
        })
    }
}

/// A dictionary that has `kind`, even the default, just if there is something to combine with.
struct KindIfUsed;

impl KindIfUsed {
    fn parse(p: &mut OpParser, _: OperandField) -> Result {
        p.attr_dict()
    }

    fn print(p: &mut OpPrinter, acc: OperandField) {
        p.attr_dict(if acc.optional(p.op(), p.ir()).is_some() { &[] } else { &["kind"] });
    }
}

#[model]
impl Maskable for OuterProduct {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.result(ir).ty(ir).with_element(Type::i1()))
    }

    fn execute_masked(
        &self,
        machine: &mut Machine<'_>,
        mask: &Elements,
        _: Option<Elements>,
    ) -> Result {
        let ir = machine.ir();
        let (lhs, rhs) = (machine.get(self.lhs(ir))?, machine.get(self.rhs(ir))?);
        let acc = self.acc(ir).map(|acc| machine.get(acc)).transpose()?;
        machine.set(self.result(ir), self.multiply(ir, lhs, rhs, acc, Some(mask))?)
    }
}

/// What a contraction does along one of its loops.
#[attribute(dialect = VectorDialect, name = "iterator_type")]
pub enum IteratorType {
    /// Each step gives its own part of the result.
    Parallel,
    /// The steps are combined.
    Reduction,
}

/// A generalized matrix product. Each of the three maps takes the loops to the indices of an operand.
///
/// The factors are converted to the element type of `acc`, integers as signed ones. Each product is
/// rounded, and they are combined in the order of the loops.
#[op(
    dialect = VectorDialect,
    name = "contract",
    format = "custom<Loops>($indexing_maps, $iterator_types, $kind) $lhs `,` $rhs `,` $acc attr-dict
              `:` type($lhs) `,` type($rhs) `into` type($result)",
    traits(Pure),
    verify = Contraction::verify_maps,
    evaluate = |op, ir, lhs: Elements, rhs: Elements, acc: Tile| op.contract(ir, [lhs, rhs], acc, None),
)]
pub struct Contraction {
    #[operand]
    lhs: Lanes,
    #[operand(same_element = lhs)]
    rhs: Lanes,
    #[operand(same_type = result)]
    acc: AnyType,
    #[attr]
    indexing_maps: Array<AffineMap>,
    #[attr]
    iterator_types: Array<IteratorType>,
    #[attr(default = CombiningKind::Add)]
    kind: CombiningKind,
    #[result]
    result: AnyType,
}

impl Contraction {
    /// The size of each loop, and which of the three operands it indexes.
    fn loops(self, ir: &Ir) -> Result<Vec<(Dim, [bool; 3])>> {
        let (maps, count) = (self.indexing_maps(ir), self.iterator_types(ir).len());
        ensure!(maps.len() == 3, "needs an indexing map for each operand, found {}", maps.len());
        let mut loops = vec![((0, false), [false; 3]); count];
        for (operand, (map, ty)) in maps.iter().zip(self.operand_types(ir)).enumerate() {
            let dims = dims_of(ty);
            let fits = map.input_count() == count && map.result_count() == dims.len();
            let Some(indices) =
                map.result_dims().filter(|_| fits && map.is_projected_permutation())
            else {
                bail!(
                    "the map for {ty} must pick {} of the {count} loops, found {map}",
                    dims.len()
                );
            };
            for (index, dim) in indices.into_iter().zip(dims) {
                let (size, users) = &mut loops[index];
                if *users == [false; 3] {
                    *size = dim;
                }
                ensure!(size.0 == dim.0, "loop {index} has the sizes {} and {}", size.0, dim.0);
                users[operand] = true;
            }
        }
        Ok(loops)
    }

    fn verify_maps(self, ir: &Ir) -> Result {
        let (loops, mut contracts) = (self.loops(ir)?, false);
        for (index, ((_, [lhs, rhs, acc]), kind)) in
            loops.into_iter().zip(self.iterator_types(ir).iter()).enumerate()
        {
            ensure!(lhs || rhs, "loop {index} indexes neither `lhs` nor `rhs`");
            let is_contracted = lhs && rhs && kind == IteratorType::Reduction;
            ensure!(
                acc || is_contracted
                    || self.acc_type(ir).is_vector()
                    || kind == IteratorType::Reduction,
                "loop {index} is parallel, but does not index `acc`"
            );
            contracts |= is_contracted;
        }
        ensure!(contracts, "needs a reduction loop that indexes both `lhs` and `rhs`");
        let element = self.lhs_type(ir).element();
        ensure!(
            !element.is_integer() || element.is_signless_integer(),
            "takes only signless integers"
        );
        self.kind(ir).check(self.result_type(ir).element_or_self())
    }

    /// For `lhs`, `rhs` and `acc`, the loop along each of its dimensions.
    pub fn operand_loops(self, ir: &Ir) -> [Vec<usize>; 3] {
        let maps = self.indexing_maps(ir);
        [0, 1, 2]
            .map(|operand| maps.get(operand).and_then(|map| map.result_dims()).unwrap_or_default())
    }

    /// Whether, without a mask, the products are summed from zero and `acc` is added to that. If not,
    /// the sum starts with `acc`. Floats round differently in the two, and MLIR does the first for
    /// matrix products that have their one reduction loop after the last loop of a single factor.
    pub fn adds_acc_last(self, ir: &Ir) -> bool {
        let [lhs, rhs, acc] = self.operand_loops(ir);
        let mut reduced = (0..self.iterator_types(ir).len()).filter(|it| !acc.contains(it));
        let last_of = |own: &[usize], other: &[usize]| {
            own.iter().copied().rfind(|it| !other.contains(it) && acc.contains(it))
        };
        let free = last_of(&rhs, &lhs).or(last_of(&lhs, &rhs));
        self.kind(ir) == CombiningKind::Add
            && matches!((free, reduced.next(), reduced.next()), (Some(free), Some(sum), None) if free < sum)
    }

    fn contract(
        self,
        ir: &Ir,
        factors: [Elements; 2],
        Tile(acc): Tile,
        mask: Option<&Elements>,
    ) -> Result<Tile> {
        let (kind, element, totals) = (self.kind(ir), acc.element(), acc.copy()?);
        let adds_acc_last = mask.is_none() && self.adds_acc_last(ir);
        if adds_acc_last {
            totals.fill(kind.start(element))?;
        }
        let sizes: Indices = self.loops(ir)?.iter().map(|(dim, _)| dim.0).collect();
        let loops = self.operand_loops(ir);
        for point in indices(&sizes) {
            if is_set(mask, &point)? {
                let at =
                    |operand: usize| Indices::from_iter(loops[operand].iter().map(|&it| point[it]));
                let factor = |operand: usize| convert(factors[operand].get(&at(operand))?, element);
                kind.accumulate(
                    &totals,
                    &at(2),
                    CombiningKind::Mul.combine(factor(0)?, factor(1)?)?,
                )?;
            }
        }
        if adds_acc_last {
            acc.indices()
                .try_for_each(|index| kind.accumulate(&totals, &index, acc.get(&index)?))?;
        }
        Ok(Tile(totals))
    }
}

fn convert(number: Datum, to: Type) -> Result<Datum> {
    let nearest = Rounding::NearestEven;
    Ok(match (number, to.int_width(), to.cast::<FloatType>().map(FloatType::format)) {
        (Datum::Int(int), Some(width), _) => Datum::Int(int.resize_signed(width)),
        (Datum::Int(int), _, Some(format)) => {
            Datum::Float(Float::from_signed(format, &int, nearest))
        }
        (Datum::Float(float), _, Some(format)) => Datum::Float(float.convert(format, nearest)),
        (poison @ Datum::Poison(_), ..) => poison,
        (number, ..) => bail!("cannot take {number:?} as a factor of type {to}"),
    })
}

/// A contraction into zeros, with `acc` for its accumulator, if that gives the same as adding `acc`.
fn with_acc(sum: Value, acc: Value, rw: &mut Rewriter<'_>) -> Option<Value> {
    let (op, element) = (sum.defined_by::<Contraction>(rw)?, sum.ty(rw).element_or_self());
    let is_exact =
        op.adds_acc_last(rw) || (op.kind(rw) == CombiningKind::Add && !element.is_float());
    let zero = CombiningKind::Add.start(element).to_attr(element)?;
    if !is_exact || repeated(op.acc(rw), rw)? != zero.into() || sum.single_use(rw).is_none() {
        return None;
    }
    let (maps, iterators) = (op.indexing_maps(rw), op.iterator_types(rw));
    Some(Contraction::build(op.lhs(rw), op.rhs(rw), acc, maps, iterators).value(rw))
}

rules! {
    canonicalize = VectorDialect;

    add_into_int_contraction: AddI(sum @ Contraction, x) => with_acc(sum, x, rw)?;
    add_into_float_contraction: AddF(sum @ Contraction, x) => with_acc(sum, x, rw)?;
}

type Maps = AttrField<Array<AffineMap>>;
type Iterators = AttrField<Array<IteratorType>>;

/// A dictionary of the three attributes, in which the iterator types are strings.
struct Loops;

impl Loops {
    fn parse(
        p: &mut OpParser,
        _: Maps,
        iterators: Iterators,
        _: AttrField<CombiningKind>,
    ) -> Result {
        let entries = p.attr_of::<DictionaryAttr>()?;
        entries.iter().for_each(|entry| p.set_named_attr(entry.name, entry.value));
        if let Some(names) = entries.get("iterator_types").and_then(Attr::cast::<Array<String>>) {
            let kind = |name| match name {
                "parallel" => Ok(IteratorType::Parallel),
                "reduction" => Ok(IteratorType::Reduction),
                _ => bail!("an iterator is \"parallel\" or \"reduction\", found {name:?}"),
            };
            p.set_attr(iterators, List::new(names.iter().map(kind).collect::<Result<Vec<_>>>()?));
        }
        Ok(())
    }

    fn print(p: &mut OpPrinter, maps: Maps, iterators: Iterators, kind: AttrField<CombiningKind>) {
        let (op, ir) = (p.op(), p.ir());
        let names = iterators.value(op, ir).iter().map(|kind| StringAttr::new(kind.to_string()));
        let entries = [
            NamedAttr::new("indexing_maps", maps.value(op, ir)),
            NamedAttr::new("iterator_types", ArrayAttr::from_iter(names)),
            NamedAttr::new("kind", kind.value(op, ir)),
        ];
        p.attr_entries(entries);
    }
}

#[model]
impl Maskable for Contraction {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        let dims = self.loops(ir).ok()?.into_iter().map(|(dim, _)| dim);
        vector_of(dims, Type::i1()).ok().map(Type::from)
    }

    fn execute_masked(
        &self,
        machine: &mut Machine<'_>,
        mask: &Elements,
        _: Option<Elements>,
    ) -> Result {
        let ir = machine.ir();
        let factors = [machine.get(self.lhs(ir))?, machine.get(self.rhs(ir))?];
        let totals = self.contract(ir, factors, machine.get(self.acc(ir))?, Some(mask))?;
        machine.set(self.result(ir), totals)
    }
}
