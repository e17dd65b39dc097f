//! Takes a program at any level down to the llvm dialect.

use dialect_bufferization::{Bufferize, WRITABLE};
use ir_core::prelude::*;
use ir_core::{ConversionPattern, PassManager, Pipeline};
use ir_lower::{ApplyLowerings, LowerToLlvm};

/// How functions are called from outside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callers {
    /// A function may overwrite its tensor arguments, as `--bufferize` assumes.
    Owning,
    /// It may not, unless one says that it is writable.
    Lending,
}

/// A function after bufferization, when its type still has shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature {
    pub name: StringAttr,
    pub ty: FunctionType,
    pub location: Location,
    pub is_public: bool,
    pub is_declaration: bool,
}

impl Signature {
    /// Makes `error`, which lacks a subject, one about this function.
    pub fn blame(&self, error: Error) -> Error {
        error.prefixed(format_args!("@{} ", self.name.as_str())).or_at(self.location)
    }
}

/// Returns the functions of the root as they were before they were lowered.
pub(crate) fn lower(ir: &mut Ir, callers: Callers, is_checked: bool) -> Result<Vec<Signature>> {
    let root = ir.root();
    root.verify(ir)?;
    let is_lowered =
        |ir: &Ir| root.walk(ir).all(|op| op == root || op.name(ir).starts_with("llvm."));
    if is_lowered(ir) {
        return Ok(signatures(ir));
    }
    if !ConversionPattern::lowerings().is_empty() {
        run(ApplyLowerings, ir)?;
    }
    if root.walk(ir).any(|op| has_tensors(op, ir)) {
        if callers == Callers::Lending {
            protect_arguments(ir);
        }
        run(Bufferize::default(), ir)?;
    }
    let signatures = signatures(ir);
    let mut lowering = LowerToLlvm::default();
    lowering.checked = is_checked;
    run(lowering, ir)?;
    Ok(signatures)
}

fn run(pass: impl Pass, ir: &mut Ir) -> Result {
    let mut pipeline = Pipeline::new();
    pipeline.add(pass);
    PassManager::new(pipeline).run(ir)
}

fn has_tensors(op: Op, ir: &Ir) -> bool {
    let in_signature = || {
        let ty = op.interface::<dyn FunctionLike>(ir)?.signature(ir);
        Some(ty.inputs().iter().chain(ty.results()).any(|ty| ty.is_tensor()))
    };
    op.result_types(ir).any(Type::is_tensor) || in_signature() == Some(true)
}

fn functions(ir: &Ir) -> impl Iterator<Item = Box<dyn FunctionLike>> {
    ir.root().ops_in_scope(ir).filter_map(|op| op.interface::<dyn FunctionLike>(ir))
}

/// Keeps public functions from writing to their tensor arguments.
fn protect_arguments(ir: &mut Ir) {
    let is_entry = |it: &dyn FunctionLike| it.op().is_public(ir) && !it.is_declaration(ir);
    for function in functions(ir).filter(|it| is_entry(&**it)).collect::<Vec<_>>() {
        let protected = |(index, ty): (usize, &Type)| {
            let mut attrs = function.argument_attrs(ir, index).to_vec();
            if ty.is_tensor() && attrs.iter().all(|attr| attr.name.as_str() != WRITABLE) {
                attrs.push(NamedAttr::new(WRITABLE, Attr::of::<bool>(false)));
            }
            attrs
        };
        let lists: Vec<_> =
            function.signature(ir).inputs().iter().enumerate().map(protected).collect();
        function.set_argument_attrs(ir, &lists.iter().map(Vec::as_slice).collect::<Vec<_>>());
    }
}

fn signatures(ir: &Ir) -> Vec<Signature> {
    let signature = |function: Box<dyn FunctionLike>| {
        Some(Signature {
            name: function.op().symbol_name(ir)?,
            ty: function.signature(ir),
            location: function.op().location(ir),
            is_public: function.op().is_public(ir),
            is_declaration: function.is_declaration(ir),
        })
    };
    functions(ir).filter_map(signature).collect()
}
