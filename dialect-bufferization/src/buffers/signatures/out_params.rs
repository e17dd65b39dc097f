//! `--buffer-results-to-out-params`.

use dialect_memref::{Alloc, Cast};
use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::calls::{Called, arguments, functions, rebuild_call};
use crate::CopyReason;
use crate::alias::{Aliases, CallResults, Class, Classes, Models, Source, Writer, freed_by};
use crate::buffers::deallocate::{Unfreed, add_frees_in, call_operands_among, free, load_dialects};

/// Makes functions write their buffer results into new last arguments, which their callers allocate.
///
/// A result stays, with a warning, where callers cannot allocate it or could tell it from a copy.
#[pass]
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
    cleanup: Cleanup,
}

/// What becomes of the buffer that a function used to return, once that is copied.
#[derive(Clone, Copy, PartialEq)]
enum Cleanup {
    /// The function does not own it.
    None,
    Free,
    /// It is one of several allocations, and one free would keep deallocation from adding the others.
    Deallocate,
}

/// What a result may be.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// Memory that the function would have to free, if it did not return it.
    is_own: bool,
    /// Memory that can be reached in another way too, so that a copy would differ from it.
    is_shared: bool,
    /// Memory that the function frees itself on some paths.
    is_freed: bool,
}

impl Pass for BufferResultsToOutParams {
    fn initialize(&mut self, context: &Context) -> Result {
        load_dialects(context, &Options::linked())
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let has_frees = op.walk(ir).any(|op| !freed_by(op, ir).is_empty());
        let mut unfinished = Vec::new();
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
            if has_frees && params.iter().flatten().any(|it| it.cleanup == Cleanup::Deallocate) {
                unfinished.push(called.function.body_region(ir));
            }
        }
        if unfinished.is_empty() {
            return Ok(());
        }
        // A program with frees may not be deallocated again.
        let consumed =
            call_operands_among(op, ir, op.walk(ir).flat_map(|op| freed_by(op, ir)).collect());
        let options = Options::linked();
        unfinished
            .into_iter()
            .try_for_each(|body| add_frees_in(body, ir, &consumed, &options, Unfreed::Ignore))
    }
}

impl BufferResultsToOutParams {
    fn plan(&self, called: &Called, has_frees: bool, ir: &Ir) -> Vec<Option<OutParam>> {
        let (function, returns) = (&called.function, &called.returns);
        let (body, types) = (function.body_region(ir), function.signature(ir).results());
        let aliases = Aliases::of(function.op(), ir, CallResults::Any);
        let plan = |(index, origin): (usize, Origin)| {
            let ty = types[index].cast::<MemRefType>()?;
            let only = if let [op] = returns[..] { Some(op.operands(ir)[index]) } else { None };
            let sole = only
                .filter(|&it| !origin.is_shared && is_sole_owner(it, body.entry(ir), &aliases, ir));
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
            let cleanup = match origin {
                Origin { is_shared: true, .. } => Cleanup::None,
                _ if sole.is_some() || origin.is_freed => Cleanup::Free,
                _ => Cleanup::Deallocate,
            };
            Some(OutParam { ty, sizes: sizes.unwrap_or_default(), hoisted, cleanup })
        };
        origins(called, ir).into_iter().enumerate().map(plan).collect()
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
                if param.cleanup == Cleanup::Free {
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

fn origins(called: &Called, ir: &Ir) -> Vec<Origin> {
    let classes = Classes::of(called.function.op(), ir);
    let mut origins = vec![Origin::default(); called.function.signature(ir).results().len()];
    let returned = called.returns.iter().flat_map(|op| op.operands(ir).iter().enumerate());
    let returned = returned
        .filter(|it| it.1.ty(ir).is_memref())
        .map(|(index, &it)| (index, classes.class(it)));
    let has_unknown = returned.clone().any(|it| matches!(it.1.as_writer(), Some(Writer::Unknown)));
    let mut first_result_in = FxHashMap::default();
    for (index, class) in returned {
        let first = *first_result_in.entry(class.id).or_insert(index);
        origins[first].is_shared |= first != index;
        let origin = &mut origins[index];
        origin.is_own |= class.is_heap || class.is_called;
        origin.is_freed |= class.is_freed;
        origin.is_shared |=
            first != index || class.is_shared() || has_unknown && class.may_alias(Class::UNKNOWN);
    }
    origins
}

/// Whether each allocation that `value` may be, if it runs at all, ends up as `value` in `block`. A free
/// of `value` is then all that those need.
fn is_sole_owner(value: Value, block: Option<Block>, aliases: &Aliases, ir: &Ir) -> bool {
    let mut worklist = vec![(value, block)];
    while let Some((value, block)) = worklist.pop() {
        let Some(op) = value.defining_op(ir) else { return false };
        if op.parent_block(ir) != block || !block.is_some_and(|it| it.is_entry(ir)) {
            return false;
        }
        match (aliases.source(value), op.interface::<dyn RegionBranch>(ir)) {
            (Source::Heap, _) => {}
            (_, Some(branch)) if !aliases.loops.contains(&op) => {
                let incoming = Models::incoming(&*branch, value, ir).into_iter();
                worklist.extend(incoming.map(|at| (at.value(ir), at.op.parent_block(ir))));
            }
            (&Source::View(source), _) => worklist.push((source, block)),
            (Source::OneOf(sources), None) if sources.len() == 1 => {
                worklist.push((sources[0], block))
            }
            _ => return false,
        }
    }
    true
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
    } else if is_called && origin.is_shared {
        Some("it may share memory with another buffer, which a copy would not")
    } else if has_frees && origin.is_shared && origin.is_own {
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
