//! Applies the patterns and type conversions with which other crates join the lowering.

use ir_core::prelude::*;
use ir_core::{ConversionPattern, LowerType, structural};

/// Applies the linked patterns that are marked `lower`, and replaces the types that are `LowerType`.
///
/// It is the first step of `--lower-to-llvm`. Run it by itself before `--bufferize` if the patterns make
/// ops on tensors.
#[pass(on = Module)]
pub struct ApplyLowerings;

impl Pass for ApplyLowerings {
    fn initialize(&mut self, context: &Context) -> Result {
        load_targets(context)
    }

    fn run(&self, module: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        state.preserve_all_unless(apply(module, ir)?);
        Ok(())
    }
}

/// Loads the dialects that a linked pattern may lower to.
fn load_targets(context: &Context) -> Result {
    if ConversionPattern::lowerings().is_empty() {
        return Ok(());
    }
    let lowering = crate::LowerToLlvm::default();
    ir_core::DeclaredPass::def(&lowering).creates.iter().try_for_each(|it| context.load_def(it))
}

/// Tells whether anything is linked. It takes one thread, since a user's pattern may change the module.
pub(crate) fn apply(module: Op, ir: &mut Ir) -> Result<bool> {
    let patterns = ConversionPattern::lowerings();
    if patterns.is_empty() {
        return Ok(false);
    }
    let (types, target) = (types(), ConversionTarget::new());
    let mut conversion = Conversion::new(&types, &target);
    conversion.add(patterns).add(structural::convert_function().with_benefit(0)).add(retype);
    conversion.apply_partial(module, ir)?;
    Ok(true)
}

pub(crate) fn types() -> TypeConverter {
    let mut types = TypeConverter::new();
    types.expand::<dyn LowerType>(|ty, types| Some(types.convert(ty.lowered())));
    types.expand::<ShapedType>(|ty, types| {
        Some(vec![*ty.try_with_element(types.convert_one(ty.element())?).ok()?])
    });
    types.expand::<FunctionType>(|ty, types| {
        Some(vec![*FunctionType::new(
            &types.convert_all(ty.inputs()),
            &types.convert_all(ty.results()),
        )])
    });
    types
}

/// An op that takes any type, such as a call, a loop or a load, takes the lowered one as well.
#[pattern(benefit = 0)]
fn retype(op: Op, rw: &mut Converter) -> Option<()> {
    let is_legal = rw.types().is_legal_op(op, rw) && rw.types().has_legal_blocks(op, rw);
    if is_legal && op.symbol_name(rw).is_none() || op.is::<ir_core::UnrealizedConversionCast>(rw) {
        return None;
    }
    rw.convert_op(op).map(drop)
}
