//! Masks, and the op that applies one to another op.

use dialect_arith::MulI;
use ir_core::directives::ResultTypes;
use ir_core::eval::{fold_only_if, unsupported};
use ir_core::prelude::*;
use ir_core::{PartialSyntax, check_types};

use crate::tile::select;
use crate::{Lanes, VectorDialect, VectorScale};

/// An op that `vector.mask` can apply a mask to.
#[interface]
pub trait Maskable {
    /// The type of a mask for this op, if it can take one.
    fn mask_type(&self, ir: &Ir) -> Option<Type>;

    /// Whether the positions that are masked off can take their values from another vector.
    fn takes_passthru(&self, _ir: &Ir) -> bool {
        false
    }

    /// Like [`Execute::execute`], but only where `mask` is set.
    fn execute_masked(
        &self,
        _: &mut Machine<'_>,
        _mask: &Elements,
        _passthru: Option<Elements>,
    ) -> Result {
        Err(unsupported("the op in it has no `execute_masked`"))
    }
}

/// A mask that is set where each index is below its bound.
#[op(
    dialect = VectorDialect,
    format = "$bounds attr-dict `:` type($mask)",
    traits(Pure),
    verify = |op, ir| check_bound_count(op.mask_type(ir), op.bounds(ir).len()),
    canonicalize(CreateMask::make_constant),
    evaluate = |bounds: Vec<i64>, mask: VectorType| below(&bounds, mask),
)]
pub struct CreateMask {
    #[operand]
    bounds: Vec<Index>,
    #[result]
    mask: Vector<I1>,
}

fn check_bound_count(mask: VectorType, found: usize) -> Result {
    let expected = mask.rank().max(1);
    ensure!(found == expected, "needs {expected} bounds for {mask}, found {found}");
    Ok(())
}

/// The dimensions of a mask. One of rank 0 counts as having a dimension of size 1.
fn bounded_dims(mask: VectorType) -> impl Iterator<Item = (i64, bool)> {
    mask.dims().chain((mask.rank() == 0).then_some((1, false)))
}

fn below(bounds: &[i64], ty: VectorType) -> Result<Elements<bool>> {
    let is_set = |index: &[i64]| index.iter().chain(&[0]).zip(bounds).all(|(at, end)| at < end);
    // The constant to fold to is a `ConstantMask`, which does not spell out each element.
    fold_only_if(false)?;
    Elements::from_fn(Type::i1(), ty.shape(), |index| Ok(is_set(index)))
}

/// The constant that `vector.vscale` is multiplied by to give `value`.
fn vscale_factor(value: Value, ir: &Ir) -> Option<i64> {
    let is_vscale = |it: Value| it.defined_by::<VectorScale>(ir).is_some();
    match value.defined_by::<MulI>(ir) {
        Some(product) if is_vscale(product.lhs(ir)) => product.rhs(ir).constant_int(ir),
        _ => is_vscale(value).then_some(1),
    }
}

impl CreateMask {
    fn make_constant(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let ty = self.mask_type(rw);
        let clamp = |(&bound, (size, scalable)): (&Value, (i64, bool))| match bound.constant_int(rw)
        {
            Some(bound) if !scalable || bound <= 0 => Some(bound.clamp(0, size)),
            _ => (scalable && vscale_factor(bound, rw)? >= size).then_some(size),
        };
        let sizes = Vec::from_iter(self.bounds(rw).iter().zip(bounded_dims(ty)).map(clamp));
        let sizes: Vec<i64> = match sizes.contains(&Some(0)) {
            true => vec![0; sizes.len()],
            false => sizes.into_iter().collect::<Option<_>>()?,
        };
        rw.replace_with(self, ConstantMask::build(&sizes, ty));
        Some(())
    }
}

/// Like [`CreateMask`], with constant bounds. A scalable dimension is set wholly or not at all.
#[op(
    dialect = VectorDialect,
    format = "$mask_dim_sizes attr-dict `:` type($mask)",
    traits(Pure),
    verify = ConstantMask::verify_bounds,
    fold = ConstantMask::fold_uniform,
    evaluate = below(mask_dim_sizes, mask),
)]
pub struct ConstantMask {
    #[attr]
    mask_dim_sizes: Vec<i64>,
    #[result]
    mask: Vector<I1>,
}

impl ConstantMask {
    fn verify_bounds(self, ir: &Ir) -> Result {
        let (bounds, ty) = (self.mask_dim_sizes(ir), self.mask_type(ir));
        check_bound_count(ty, bounds.len())?;
        for (&bound, (size, scalable)) in bounds.iter().zip(bounded_dims(ty)) {
            let fits = bound == 0 || bound == size || (!scalable && (0..size).contains(&bound));
            ensure!(fits, "the bound {bound} does not fit its dimension of {ty}");
        }
        let zeros = bounds.iter().filter(|&&bound| bound == 0).count();
        ensure!(zeros == 0 || zeros == bounds.len(), "needs all bounds to be 0 if one is");
        Ok(())
    }

    fn fold_uniform(self, ir: &mut Ir) -> Option<DenseElementsAttr> {
        let (bounds, ty) = (self.mask_dim_sizes(ir), self.mask_type(ir));
        let is_full = bounds.iter().copied().eq(bounded_dims(ty).map(|dim| dim.0));
        (is_full || bounds.contains(&0))
            .then(|| DenseElementsAttr::splat(ty, Attr::of::<bool>(is_full)))
    }
}

/// Runs the one op in it only where `mask` is set. Elsewhere the result is `passthru`, if given.
#[op(
    dialect = VectorDialect,
    custom_syntax,
    traits(RecursiveMemoryEffects, ir_core::traits::GovernsBody),
    verify_regions = Mask::verify_body,
    canonicalize(Mask::unwrap_if_full),
)]
pub struct Mask {
    #[operand]
    mask: Lanes<I1>,
    #[operand]
    passthru: Option<AnyType>,
    #[result]
    outputs: Vec<AnyType>,
    #[region(implicit_terminator = Yield, no_arguments)]
    mask_region: Region,
}

/// Hands values to the op around it.
#[op(dialect = VectorDialect, format = "attr-dict ($values^ `:` type($values))?", traits(Pure, ReturnLike))]
pub struct Yield {
    #[operand]
    values: Vec<AnyType>,
}

impl Mask {
    /// The op that the mask applies to, unless the body only yields.
    pub fn masked_op(self, ir: &Ir) -> Option<Op> {
        self.mask_region(ir).ops(ir).next().filter(|op| op.next(ir).is_some())
    }

    /// What its body yields.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        self.mask_region(ir).terminator(ir).map_or(&[], |op| op.operands(ir))
    }

    fn verify_body(self, ir: &Ir) -> Result {
        ensure!(self.mask_region(ir).ops(ir).count() <= 2, "masks at most one op");
        let yielded = self.yielded(ir);
        check_types(
            "the values it yields",
            yielded.iter().map(|it| it.ty(ir)),
            self.result_types(ir),
        )?;
        if let Some(passthru) = self.passthru(ir) {
            check_types("its results", self.result_types(ir), [passthru.ty(ir)].into_iter())?;
        }
        let Some(op) = self.masked_op(ir) else { return Ok(()) };
        let Some(model) = op.interface::<dyn Maskable>(ir) else {
            bail!("cannot mask `{}`", op.name(ir))
        };
        ensure!(op.results(ir) == yielded, "must yield the results of the op it masks");
        match (model.mask_type(ir), self.mask(ir).ty(ir)) {
            (Some(expected), found) => {
                ensure!(found == expected, "`mask` must be {expected}, found {found}")
            }
            (None, _) => bail!("cannot mask this `{}`", op.name(ir)),
        }
        let takes_it = self.passthru(ir).is_none() || model.takes_passthru(ir);
        ensure!(takes_it, "takes no `passthru` for `{}`", op.name(ir));
        Ok(())
    }

    fn unwrap_if_full(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let masks_nothing = self.masked_op(rw).is_none() && self.passthru(rw).is_none();
        rw.require(masks_nothing || self.mask(rw).constant_as(rw)?, "its mask is not all set")?;
        if let Some(op) = self.masked_op(rw) {
            rw.move_op(op, InsertPoint::Before(*self));
        }
        rw.replace(self, Vec::from(self.yielded(rw)));
        Some(())
    }
}

#[model]
impl Execute for Mask {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let mask: Elements = machine.get(self.mask(ir))?;
        let passthru = self.passthru(ir).map(|it| machine.get::<Elements>(it)).transpose()?;
        if let Some(model) = self.masked_op(ir).and_then(|op| op.interface::<dyn Maskable>(ir)) {
            model.execute_masked(machine, &mask, passthru)?;
        } else if let Some(passthru) = passthru {
            let lanes = select(&mask, &machine.get(self.yielded(ir)[0])?, &passthru)?;
            return machine.set(self.outputs(ir)[0], lanes);
        }
        machine.set_results(machine.get_all(self.yielded(ir))?)
    }
}

/// The `vector.yield` after a masked op is not written, and neither would its attributes be.
#[model]
impl PartialSyntax for Mask {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        let end = self.masked_op(ir).and_then(|op| op.next(ir));
        end.is_none_or(|end| end.discardable_attrs(ir).is_empty())
    }
}

impl OpSyntax for Mask {
    fn parse(p: &mut OpParser) -> Result {
        p.operands(Self::MASK)?;
        let passthru = p.eat(",").then(|| p.operand()).transpose()?;
        p.set_operands(Self::PASSTHRU, passthru.as_slice());
        p.region(Self::MASK_REGION)?;
        p.attr_dict()?;
        let (mask, outputs) = (p.colon_type()?, p.optional_arrow_types()?);
        p.set_type(Self::MASK, mask);
        p.set_types(Self::OUTPUTS, &outputs);
        if passthru.is_some() {
            p.set_types(Self::PASSTHRU, outputs.get(..1).unwrap_or_default());
        }
        // The implicit terminator yields what the masked op gives.
        p.on_creation(|op, ir| {
            let masked = Self::from_op(op).masked_op(ir);
            let end = masked.and_then(|op| op.next(ir)?.cast::<Yield>(ir));
            if let (Some(masked), Some(end)) = (masked, end.filter(|end| end.values(ir).is_empty()))
            {
                end.set_values(ir, &Vec::from(masked.results(ir)));
            }
            Ok(())
        });
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.values(self.operands(ir));
        p.text(" { ");
        self.mask_region(ir).ops(ir).take(1).for_each(|op| p.inline_op(op));
        p.text(" }");
        p.attr_dict(&[]);
        p.text(" : ");
        p.ty(self.mask_type(ir));
        if !self.outputs(ir).is_empty() {
            p.text(" -> ");
            ResultTypes::print(p, Self::OUTPUTS);
        }
    }
}
