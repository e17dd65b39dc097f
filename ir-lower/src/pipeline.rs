//! `--lower-to-llvm` and `--convert-to-llvm`.
//!
//! The whole lowering has three stages. Linked patterns turn other dialects into the standard ones.
//! Then each function is brought down to branches and simple ops, on a thread of its own. Last, one
//! conversion makes llvm ops of all of those, so no cast and no descriptor is built between dialects.

use dialect_bufferization::ConvertBufferizationToMemref;
use dialect_llvm::Llvm;
use ir_core::prelude::*;
use ir_core::{ConversionPattern, PassManager, Pipeline, UnrealizedConversionCast as Cast};

use crate::convert::{self, clean_up, outer_scopes_first, patterns};
use crate::types::type_converter;
use crate::{
    affine, arith, cf, checks, func, index, linalg, linked, math, memref, scf, stack, ub, vector,
};

/// Lowers a bufferized program to the llvm dialect, with its steps in the right order.
#[pass(
    on = Module,
    creates(
        dialect_affine::Affine,
        dialect_arith::Arith,
        dialect_cf::Cf,
        dialect_func::Func,
        dialect_index::IndexDialect,
        dialect_linalg::Linalg,
        dialect_math::Math,
        dialect_memref::MemRefDialect,
        dialect_scf::Scf,
        dialect_tensor::TensorDialect,
        dialect_ub::Ub,
        dialect_vector::VectorDialect,
        Llvm,
    ),
)]
#[non_exhaustive]
pub struct LowerToLlvm {
    /// Checks indices, sizes and divisors as the program runs. A failed check or `cf.assert` calls
    /// `ir_check_failed` with a message and the op's place.
    pub checked: bool,
    /// Passes a memref, whose type must state its whole layout, as the address of its elements.
    pub use_bare_ptr_memref_call_conv: bool,
    /// Allocates and frees with `_mlir_memref_to_llvm_alloc` and `_mlir_memref_to_llvm_free`.
    pub use_generic_functions: bool,
}

/// Runs `--lower-to-llvm` with these options on all of `ir`, and verifies the result.
pub fn lower_to_llvm(ir: &mut Ir, options: LowerToLlvm) -> Result {
    let mut pipeline = Pipeline::new();
    pipeline.add(options);
    PassManager::new(pipeline).run(ir)
}

impl Pass for LowerToLlvm {
    fn run(&self, module: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        linked::apply(module, ir)?;
        ConvertBufferizationToMemref.run(module, ir, state)?;
        self.lower_to_branches(module, ir)?;

        let target = ConversionTarget::new();
        let mut conversion = Conversion::new(type_converter(), &target);
        conversion.add(self.llvm_patterns());
        let convert = |scope: Op, ir: &mut Ir| {
            conversion.apply_in_scope(scope, ir)?;
            // Ops that stood in a region of one block, such as that of an atomic update, are free now.
            while scf::to_branches(scope, ir)? {
                conversion.apply_in_scope(scope, ir)?;
            }
            cf::lower_asserts(scope, ir, self.checked);
            clean_up(scope, ir);
            self.check_lowered(scope, ir).map(|()| true)
        };
        outer_scopes_first(module, ir, &convert).map(drop)
    }
}

impl LowerToLlvm {
    /// Leaves only the ops that [`Self::llvm_patterns`] take.
    fn lower_to_branches(&self, module: Op, ir: &mut Ir) -> Result {
        let (types, target) = (TypeConverter::new(), ConversionTarget::new());
        let mut to_loops = Conversion::new(&types, &target);
        to_loops.add(math::libm::without_intrinsic).add(math::power::loops);
        to_loops.add(memref::inline_alloca_scope).add(vector::to_loops);
        let lower = |scope: Op, ir: &mut Ir| {
            linalg::to_fast_loops(scope, ir)?;
            to_loops.apply_in_scope(scope, ir)?;
            affine::lower_affine(scope, ir)?;
            if self.checked {
                checks::insert_checks(scope, ir)?;
            }
            stack::bound_stack(scope, ir)?;
            scf::to_branches(scope, ir)
        };
        module.for_each_scope(ir, &lower).map(drop)
    }

    /// The patterns of all dialects that have llvm ops for their own.
    fn llvm_patterns(&self) -> Vec<ConversionPattern> {
        let allocator =
            memref::Allocator { is_aligned: false, is_generic: self.use_generic_functions };
        patterns![
            arith::patterns,
            cf::patterns,
            func::patterns(self.use_bare_ptr_memref_call_conv),
            index::patterns,
            math::patterns,
            memref::patterns(allocator),
            ub::patterns,
            vector::patterns,
        ]
    }

    /// Reports the first op in `scope` that is not of the llvm dialect.
    fn check_lowered(&self, scope: Op, ir: &mut Ir) -> Result {
        let is_left = |op: &Op| op.def(ir).namespace() != Llvm::DEF.name() && !op.is::<Module>(ir);
        // A cast that a conversion made is only a trace of the op that is left.
        let is_trace = |op: &Op| {
            let [from, to] = [op.operands(ir), op.results(ir)]
                .map(|list| Vec::from_iter(list.iter().map(|it| it.ty(ir))));
            op.is::<Cast>(ir)
                && type_converter().convert_all(&from) == type_converter().convert_all(&to)
        };
        let left = scope.ops_in_scope(ir).filter(is_left).min_by_key(is_trace);
        let Some(op) = left else { return Ok(()) };
        let error = op.error(ir, "cannot be lowered to llvm");
        let dialects = ir_core::DeclaredPass::def(self).creates;
        let is_standard =
            op.def(ir).dialect().is_some_and(|it| dialects.contains(&it) || it == Builtin::DEF);
        let advice = advice(op, ir, is_standard);

        // A conversion that must succeed collects the reasons of the patterns.
        let (mut target, linked_types) = (ConversionTarget::new(), linked::types());
        target.unknown_legal_if(|other, _| other != op);
        let (types, patterns) = match is_standard {
            true => (type_converter(), self.llvm_patterns()),
            false => (&linked_types, ConversionPattern::lowerings()),
        };
        let refusal = Conversion::new(types, &target).add(patterns).apply_partial(op, ir).err();
        let reasons = refusal.iter().flat_map(|it| &it.notes).map(|note| note.message.clone());
        let notes = reasons.filter(|reason| reason.contains("does not apply: ")).chain(advice);
        Err(notes.fold(error, |error, note| error.note(Location::UNKNOWN, note)))
    }
}

/// What to do about an op that is left.
fn advice(op: Op, ir: &Ir, is_standard: bool) -> Option<String> {
    let signature = op.interface::<dyn FunctionLike>(ir).map(|it| it.signature(ir));
    let declared =
        signature.into_iter().flat_map(|it| it.inputs().iter().chain(it.results()).copied());
    let types: Vec<Type> =
        op.operand_types(ir).chain(op.result_types(ir)).chain(declared).collect();
    let is_foreign = |ty: &Type| !ty.def().is_builtin() && !dialect_llvm::is_llvm_type(*ty);
    let name = op.name(ir);
    if !is_standard {
        Some(format!(
            "write a `#[pattern(lower)]`, or `rules!` with `lower;`, that replaces `{name}` with ops \
                 of the standard dialects or of llvm, and link its crate"
        ))
    } else if types.iter().any(|ty| ty.is_tensor()) {
        Some("tensors must become memrefs first: run `--bufferize`".into())
    } else if !op.regions(ir).is_empty() && signature.is_none() || op.is::<dialect_cf::Assert>(ir) {
        Some("it needs branches, which only the body of a function can have".into())
    } else {
        let ty = types.iter().map(|ty| ty.element_or_self()).find(is_foreign)?;
        Some(format!("write `#[model] impl LowerType` for {ty}, to say which type stands for it"))
    }
}

/// Runs all conversions to the llvm dialect at once. Ops that have none, such as loops, stay.
#[pass(
    creates(dialect_arith::Arith, dialect_scf::Scf, Llvm),
    unsupported = "allow-pattern-rollback=true dynamic=false filter-dialects="
)]
pub struct ConvertToLlvm;

impl Pass for ConvertToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        convert::apply(type_converter(), LowerToLlvm::default().llvm_patterns(), op, ir)?;
        op.for_each_scope(ir, &|scope, ir| Ok(cf::lower_asserts(scope, ir, false))).map(drop)
    }
}
