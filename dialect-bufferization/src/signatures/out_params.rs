//! `--buffer-results-to-out-params`.

use dialect_memref::{Alloc, Cast};
use ir_core::bufferize::Options;
use ir_core::prelude::*;

use super::calls::{Called, arguments, functions, rebuild_call};
use super::origin::{Origin, origins, takes_all};
use crate::CopyReason;
use crate::deallocate::{free, freed_by};
use crate::flow::{CallResults, Flow};

/// Makes functions write their buffer results into new last arguments, which their callers allocate.
///
/// A result stays, with a warning, where callers cannot allocate it or could tell it from a copy.
#[pass(creates(dialect_memref::MemRefDialect))]
#[non_exhaustive]
pub struct BufferResultsToOutParams {
    /// Marks each new argument with `bufferize.result`.
    pub add_result_attr: bool,
    /// Lets the argument stand in for a returned allocation of static size, so that nothing is copied.
    pub hoist_static_allocs: bool,
    /// Does the same for an allocation whose dynamic sizes are arguments.
    pub hoist_dynamic_allocs: bool,
    /// Changes public functions too.
    pub modify_public_functions: bool,
}

/// A result that becomes an argument.
struct OutParam {
    ty: MemRefType,
    /// The arguments that are its dynamic sizes.
    sizes: Vec<usize>,
    /// The allocation that it stands in for, with that one's alignment.
    hoisted: Option<(Alloc, Option<i64>)>,
    /// Whether the function is left with a buffer to free, once that is copied.
    frees: bool,
}

impl Pass for BufferResultsToOutParams {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let has_frees = op.walk(ir).any(|op| !freed_by(op, ir).is_empty());
        let mut options = Options::linked();
        let is_candidate = |function: &dyn FunctionLike| {
            (self.modify_public_functions || !function.op().is_public(ir))
                && function.signature(ir).results().iter().any(|ty| ty.is::<MemRefType>())
        };
        for called in functions(op, ir, is_candidate) {
            let params = self.plan(&called, has_frees, ir);
            if params.iter().any(Option::is_some) {
                self.rewrite_function(&called, &params, &options, ir)?;
                for &call in &called.calls {
                    rewrite_call(call, &params, &mut options, ir)?;
                }
            }
        }
        Ok(())
    }
}

impl BufferResultsToOutParams {
    fn plan(&self, called: &Called, has_frees: bool, ir: &Ir) -> Vec<Option<OutParam>> {
        let (function, returns) = (&called.function, &called.returns);
        let (body, types) = (function.body_region(ir), function.signature(ir).results());
        let flow = Flow::of(body, ir, CallResults::Any);
        let plan = |(index, origin): (usize, Origin)| {
            let ty = types[index].cast::<MemRefType>()?;
            let only = if let [op] = returns[..] { Some(op.operands(ir)[index]) } else { None };
            let sole =
                only.filter(|&it| !origin.shared && takes_all(it, body.entry(ir), &flow, ir));
            let allocation = sole.and_then(|it| it.defined_by::<Alloc>(ir));
            let sizes = match allocation {
                _ if ty.has_static_shape() => Some(Vec::new()),
                allocation => allocation.and_then(|op| size_arguments(op, body, ir)),
            };
            if let Some(why) = obstacle(ty, origin, sizes.is_some(), called, has_frees) {
                let message = format!("result {index} stays a result, because {why}");
                ir.context().emit(Diagnostic::warning(message).at(function.op().location(ir)));
                return None;
            }
            let hoists = match ty.has_static_shape() {
                true => self.hoist_static_allocs,
                false => self.hoist_dynamic_allocs && sizes.is_some(),
            };
            let hoisted = allocation.filter(|_| hoists).map(|op| (op, op.alignment(ir)));
            // In a program with no frees yet, one free would keep deallocation from adding the rest.
            let frees = !origin.shared && (has_frees || sole.is_some());
            Some(OutParam { ty, sizes: sizes.unwrap_or_default(), hoisted, frees })
        };
        origins(returns, types.len(), &flow, ir).into_iter().enumerate().map(plan).collect()
    }

    fn rewrite_function(
        &self,
        called: &Called,
        params: &[Option<OutParam>],
        options: &Options,
        ir: &mut Ir,
    ) -> Result {
        let function = &called.function;
        let Some(entry) = function.body_region(ir).entry(ir) else { return Ok(()) };
        let (count, location) = (entry.arguments(ir).len(), function.op().location(ir));
        let mut attrs: Vec<_> = (0..count).map(|it| function.argument_attrs(ir, it)).collect();
        let mut hoisted = Vec::new();
        for (index, param) in params.iter().enumerate() {
            let Some(param) = param else { continue };
            let argument = entry.add_argument(ir, param.ty, location);
            let mark =
                self.add_result_attr.then(|| NamedAttr::new("bufferize.result", UnitAttr::new()));
            let all = function.result_attrs(ir, index).iter().copied().chain(mark);
            attrs.push(DictionaryAttr::from_iter(all).entries());
            if let Some((allocation, _)) = param.hoisted {
                hoisted.push((allocation, argument));
                continue;
            }
            for &op in &called.returns {
                let reason =
                    CopyReason::new("the result goes to the caller's buffer", op.location(ir));
                let value = op.operands(ir)[index];
                let rw = &mut Rewriter::new(ir, InsertPoint::Before(op), reason.into_location());
                options.copy(rw, value, argument)?;
                if param.frees {
                    free(&mut Rewriter::before(ir, op), value, options)?;
                }
            }
        }
        hoisted
            .into_iter()
            .for_each(|(op, argument)| Rewriter::before(ir, op).replace(op, argument));
        function.set_argument_attrs(ir, &attrs);
        called.drop_results(params, ir);
        Ok(())
    }
}

/// Why a result cannot become an argument.
fn obstacle(
    ty: MemRefType,
    origin: Origin,
    is_sized: bool,
    called: &Called,
    has_frees: bool,
) -> Option<&'static str> {
    let is_called = !called.calls.is_empty();
    if !ty.with_layout(None).refines(*ty) {
        Some("a new buffer does not have its layout")
    } else if is_called && !is_sized {
        Some("its callers cannot know its size")
    } else if is_called && origin.shared {
        Some("it may share memory with another buffer, which a copy would not")
    } else if has_frees && origin.shared && origin.own {
        Some("it is not known whether the function would have to free it")
    } else {
        None
    }
}

/// Which arguments of the function the sizes of `op` are.
fn size_arguments(op: Alloc, body: Region, ir: &Ir) -> Option<Vec<usize>> {
    let position = |size: &Value| match size.definition(ir) {
        Definition::Argument(block, index) if Some(block) == body.entry(ir) => Some(index),
        _ => None,
    };
    op.dynamic_sizes(ir).iter().map(position).collect()
}

fn rewrite_call(
    call: Op,
    params: &[Option<OutParam>],
    options: &mut Options,
    ir: &mut Ir,
) -> Result {
    let (arguments, rw) = (arguments(call, ir), &mut Rewriter::before(ir, call));
    let mut allocate = |param: &OutParam| -> Result<Value> {
        let sizes: Vec<Value> = param.sizes.iter().map(|&it| arguments[it]).collect();
        options.alignment = param.hoisted.and_then(|it| it.1).map(i64::cast_unsigned);
        let buffer = options.allocate(rw, param.ty.with_layout(None), &sizes)?;
        Ok(Cast::create(rw, buffer, *param.ty))
    };
    let buffers = params.iter().map(|param| param.as_ref().map(&mut allocate).transpose());
    let buffers: Vec<Option<Value>> = buffers.collect::<Result<_>>()?;
    rebuild_call(call, &buffers.iter().flatten().copied().collect::<Vec<_>>(), &buffers, ir);
    Ok(())
}
