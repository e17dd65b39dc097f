//! Constants, which become globals, and choices between tensors.

use dialect_arith::{AddI, Constant, Select, SubI};
use dialect_memref::{GetGlobal, Global};
use ir_core::AffineOperator;
use ir_core::bufferize::{Access, BufferRewriter, IndexSum, Options, Origin, State};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

#[model]
struct ConstantModel(Constant);

#[model]
impl Bufferizable for ConstantModel {
    fn origin(&self, _: &Ir, _: usize) -> Origin {
        Origin::Constant
    }

    fn uniform_element(&self, ir: &Ir) -> Option<Mixed> {
        let elements = self.op().constant(ir)?.cast::<DenseElementsAttr>()?;
        let is_scalar = elements.element_type().is::<Or<Or<SignlessInteger, Index>, AnyFloat>>();
        elements.splat_value().filter(|_| is_scalar).map(Mixed::Attr)
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (value, ty) = (self.op().constant(rw), rw.buffer_type(self.result(rw)));
        let Some((value, ty)) = value.zip(ty.cast::<MemRefType>()) else {
            bail!("has no elements")
        };
        // Functions are bufferized in any order, so names are given afterwards.
        let getter = rw.create(GetGlobal::build(StringAttr::new("unnamed"), ty));
        let alignment = rw.options().alignment.and_then(|alignment| i64::try_from(alignment).ok());
        rw.defer(move |ir, state| define_global(getter, (value, ty), alignment, ir, state));
        Ok(vec![getter.result(rw)])
    }
}

/// The global of each constant in each symbol table.
#[derive(Default)]
struct Globals(FxHashMap<(Op, Attr, MemRefType), StringAttr>);

fn define_global(
    getter: GetGlobal,
    (value, ty): (Attr, MemRefType),
    alignment: Option<i64>,
    ir: &mut Ir,
    state: &mut State,
) -> Result {
    if getter.op().is_erased(ir) {
        return Ok(());
    }
    let table = getter.op().symbol_table(ir);
    let Some((table, body)) =
        table.and_then(|table| Some((table, table.regions(ir).first()?.entry(ir)?)))
    else {
        let error = Error::new("a constant tensor becomes a global, so it must be in a module");
        return Err(error.at(getter.op().location(ir)));
    };
    let name = *state.get_or_create::<Globals>().0.entry((table, value, ty)).or_insert_with(|| {
        let sizes: Vec<String> = ty.shape().iter().map(i64::to_string).collect();
        let name = table
            .unused_symbol_name(ir, &format!("__constant_{}x{}", sizes.join("x"), ty.element()));
        let global = Global::build(name, ty).sym_visibility("private").initial_value(value);
        let (point, location) = (InsertPoint::start(ir, body), getter.op().location(ir));
        Rewriter::new(ir, point, location).create(global.constant(true).alignment(alignment));
        name
    });
    getter.set_name(ir, name);
    Ok(())
}

#[model]
struct SelectModel(Select);

#[model]
impl Bufferizable for SelectModel {
    fn decompose(&self, rw: &mut Rewriter<'_>, options: &Options) -> Result {
        match self.condition(rw).ty(rw).is_tensor() {
            true => (options.builders.elementwise)(rw, self.op(), options),
            false => Ok(()),
        }
    }

    fn access(&self, _: &Ir, _: usize) -> Access {
        Access::NONE
    }

    fn origin(&self, ir: &Ir, _: usize) -> Origin {
        let [yes, no] = [Select::TRUE_VALUE, Select::FALSE_VALUE].map(|it| it.range(self.op(), ir));
        Origin::OneOf(yes.start..no.end)
    }

    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let (ty, condition) = (rw.buffer_type(self.result(rw)), self.condition(rw));
        let [yes, no] =
            [self.true_value(rw), self.false_value(rw)].map(|buffer| rw.cast(buffer, ty));
        Ok(vec![rw.value(Select::build(condition, yes?, no?))])
    }
}

#[model]
struct Sum(AddI);

#[model]
impl IndexSum for Sum {
    fn as_sum(&self, ir: &Ir) -> Option<(Value, i64)> {
        let with = |base: Value, other: Value| Some((base, other.constant_int(ir)?));
        with(self.lhs(ir), self.rhs(ir)).or_else(|| with(self.rhs(ir), self.lhs(ir)))
    }
}

#[model]
struct Difference(SubI);

#[model]
impl IndexSum for Difference {
    fn as_sum(&self, ir: &Ir) -> Option<(Value, i64)> {
        Some((self.lhs(ir), self.rhs(ir).constant_int(ir)?.checked_neg()?))
    }
}

#[model]
struct AffineSum(dialect_affine::Apply);

#[model]
impl IndexSum for AffineSum {
    fn as_sum(&self, ir: &Ir) -> Option<(Value, i64)> {
        let (&[base], &[sum]) = (self.map_operands(ir), self.map(ir).results()) else {
            return None;
        };
        let (input, constant) = sum.operands_of(AffineOperator::Add)?;
        input
            .as_dim()
            .or(input.as_symbol())
            .and(constant.as_constant())
            .map(|constant| (base, constant))
    }
}
