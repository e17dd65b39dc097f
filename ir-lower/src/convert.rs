//! Runs the patterns of a lowering, function by function, and cleans up after them.

use ir_core::prelude::*;
use ir_core::{ConversionPattern, OptionValue, stack};
use rustc_hash::FxHashMap;

use crate::types::type_converter;

/// Makes one `Vec<ConversionPattern>` of patterns of either kind, and of sets of them.
macro_rules! patterns {
    ($($pattern:expr),* $(,)?) => {{
        let mut list: Vec<ir_core::ConversionPattern> = Vec::new();
        $(ir_core::IntoConversionPattern::add_to($pattern, &mut list);)*
        list
    }};
}
pub(crate) use patterns;

/// Applies `patterns` to the ops in `root`, with the types of the llvm dialect. Casts stay between
/// the ops that were converted and the others.
pub(crate) fn to_llvm(
    patterns: Vec<ConversionPattern>,
    root: Op,
    ir: &mut Ir,
    state: &mut PassState,
) -> Result {
    state.preserve_all_unless(apply(type_converter(), patterns, root, ir)?);
    Ok(())
}

/// Applies `patterns`, which change no type, to the ops in `root`.
pub(crate) fn rewrite(
    patterns: Vec<ConversionPattern>,
    root: Op,
    ir: &mut Ir,
    state: &mut PassState,
) -> Result {
    state.preserve_all_unless(apply(&TypeConverter::new(), patterns, root, ir)?);
    Ok(())
}

/// Applies `patterns` to the ops in `root`, and tells whether that changed any.
pub(crate) fn apply(
    types: &TypeConverter,
    patterns: Vec<ConversionPattern>,
    root: Op,
    ir: &mut Ir,
) -> Result<bool> {
    let target = ConversionTarget::new();
    let mut conversion = Conversion::new(types, &target);
    conversion.add(patterns);
    outer_scopes_first(root, ir, &|scope, ir| {
        let changed = conversion.apply_in_scope(scope, ir)?;
        if changed {
            clean_up(scope, ir);
        }
        Ok(changed)
    })
}

/// Runs `work` on `scope`, and then on the isolated ops in it, on all threads.
pub(crate) fn outer_scopes_first(
    scope: Op,
    ir: &mut Ir,
    work: &(dyn Fn(Op, &mut Ir) -> Result<bool> + Sync),
) -> Result<bool> {
    let mut changed = work(scope, ir)?;
    let inner = scope.inner_scopes(ir);
    if !inner.is_empty() {
        let run = |op: Op, ir: &mut Ir| stack::grow(|| outer_scopes_first(op, ir, work));
        for result in ir.for_each_isolated(&inner, run) {
            changed |= result?;
        }
    }
    Ok(changed)
}

/// Erases the unused ops in `scope` that have no effect, and keeps one of each scalar llvm constant,
/// at its start.
pub(crate) fn clean_up(scope: Op, ir: &mut Ir) {
    // What stands in a module is no code, and the regions of its globals must keep their own.
    if scope.has_trait::<SymbolTable>(ir) {
        return;
    }
    let [body] = *scope.regions(ir) else { return };
    let Some(entry) = body.entry(ir) else { return };
    let ops: Vec<Op> = scope.ops_in_scope(ir).collect();
    let mut constants = FxHashMap::default();
    for &op in ops.iter().rev() {
        if !op.has_trait::<NoMemoryEffect>(ir) {
            continue;
        } else if !op.is_used(ir) {
            if op.regions(ir).is_empty() && op.is_removable(ir) {
                Rewriter::before(ir, op).erase(op);
            }
        } else if let Some(constant) = op.cast::<dialect_llvm::Constant>(ir) {
            let (result, start) = (op.results(ir)[0], InsertPoint::start(ir, entry));
            let first = *constants.entry((constant.value(ir), result.ty(ir))).or_insert(result);
            let rw = &mut Rewriter::before(ir, op);
            if first == result {
                rw.move_op(op, start);
            } else {
                rw.replace(op, [first]);
            }
        }
    }
}

/// The option `index-bitwidth` of MLIR's passes. An index has 64 bits, which 0 also says.
#[derive(Clone, Copy, Debug, Default)]
pub struct IndexBitwidth;

impl OptionValue for IndexBitwidth {
    fn parse(text: &str) -> Result<Self> {
        let width = <u32 as OptionValue>::parse(text)?;
        ensure!(matches!(width, 0 | 64), "an index has 64 bits, and cannot have {width}");
        Ok(Self)
    }

    fn print(&self) -> Option<String> {
        Some("0".into())
    }

    fn describe() -> String {
        "0|64".into()
    }
}
