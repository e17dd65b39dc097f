//! Ops that multiply vectors and add up the products.

use ir_core::prelude::*;

use crate::constraint::{Dim, dims_of, vector_of};
use crate::{CombiningKind, Lanes, Maskable, VectorDialect};

/// `lhs * rhs + acc` for each element, rounded once.
#[op(
    dialect = VectorDialect,
    format = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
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
#[op(
    dialect = VectorDialect,
    name = "outerproduct",
    custom_syntax,
    traits(Pure),
    verify = |op, ir| op.kind(ir).check(op.result_type(ir).element()),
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

impl OpSyntax for OuterProduct {
    fn parse(p: &mut OpParser) -> Result {
        let operands = p.operand_list()?;
        p.set_all_operands(operands);
        p.attr_dict()?;
        let lhs = p.colon_type()?;
        p.expect(",")?;
        let rhs = p.ty()?;
        p.set_type(Self::LHS, lhs);
        p.set_type(Self::RHS, rhs);
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.values(self.operands(ir));
        p.attr_dict(if self.acc(ir).is_some() { &[] } else { &["kind"] });
        p.text(" : ");
        p.types_of(&self.operands(ir)[..2]);
    }
}

#[model]
impl Maskable for OuterProduct {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.result(ir).ty(ir).with_element(Type::i1()))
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
#[op(dialect = VectorDialect, name = "contract", custom_syntax, traits(Pure), verify = Contraction::verify_maps)]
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
}

const LEADING: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

impl OpSyntax for Contraction {
    fn parse(p: &mut OpParser) -> Result {
        let Some(leading) = p.attr()?.cast::<DictionaryAttr>() else {
            bail!(
                "needs a dictionary with `indexing_maps` and `iterator_types` before its operands"
            );
        };
        leading.iter().for_each(|entry| p.set_named_attr(entry.name, entry.value));
        if let Some(names) = leading.get("iterator_types").and_then(Attr::cast::<Array<String>>) {
            let kind = |name| match name {
                "parallel" => Ok(IteratorType::Parallel),
                "reduction" => Ok(IteratorType::Reduction),
                _ => bail!("an iterator is \"parallel\" or \"reduction\", found {name:?}"),
            };
            let kinds = names.iter().map(kind).collect::<Result<Vec<_>>>()?;
            p.set_attr(Self::ITERATOR_TYPES, List::new(kinds));
        }
        let operands = p.operand_list()?;
        p.set_all_operands(operands);
        p.attr_dict()?;
        for (before, field) in [
            (":", Self::LHS.into()),
            (",", Self::RHS.into()),
            ("into", TypeField::from(Self::RESULT)),
        ] {
            p.expect(before)?;
            let ty = p.ty()?;
            p.set_type(field, ty);
        }
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        let names = self.iterator_types(ir).iter().map(|kind| StringAttr::new(kind.to_string()));
        let values = [
            self.indexing_maps(ir).into(),
            ArrayAttr::from_iter(names).into(),
            Attr::from(self.kind(ir)),
        ];
        p.text(" ");
        p.attr_entries(
            LEADING.into_iter().zip(values).map(|(name, value)| NamedAttr::new(name, value)),
        );
        p.text(" ");
        p.values(self.operands(ir));
        p.attr_dict(&LEADING);
        p.text(" : ");
        p.types_of(&self.operands(ir)[..2]);
        p.text(" into ");
        p.types_of(self.results(ir));
    }
}

#[model]
impl Maskable for Contraction {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        let dims = self.loops(ir).ok()?.into_iter().map(|(dim, _)| dim);
        vector_of(dims, Type::i1()).ok().map(Type::from)
    }
}
