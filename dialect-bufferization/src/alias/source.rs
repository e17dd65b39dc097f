//! What one op does with memory: where its results come from, and what it changes, frees and stores.

use dialect_memref::{Cast, GetGlobal};
use ir_core::descriptor::{Access, Storage};
use ir_core::prelude::*;
use ir_core::traits::AllocatesOnStack;
use ir_core::{Effect, EffectKind};
use smallvec::{SmallVec, smallvec};

use crate::attributes::returned_argument;

pub(crate) type Values = SmallVec<[Value; 2]>;

/// Where the memory of a value comes from.
#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    /// Its op allocates it on the heap.
    Heap,
    /// Its op allocates it on the stack.
    Stack,
    /// It is the buffer of this symbol.
    Global(Op),
    /// The function's caller gives it.
    Argument,
    /// A call gives it.
    Call,
    /// It is all or part of this value. For a token, the memory that it keeps in use.
    View(Value),
    /// It is exactly one of these, but for its type: a cast, a select or a phi.
    OneOf(Values),
    /// Nothing says.
    Unknown,
}

impl Source {
    /// The source of the result at `index`. Phis need the whole function: see [`super::Aliases`].
    pub fn of_result(op: Op, index: usize, ir: &Ir) -> Self {
        let result = op.results(ir)[index];
        if let Some((_, field)) = ResultField::holding(op, ir, index)
            && let Storage::ViewOf(source) | Storage::InPlaceOf(source) = field.storage
            && let &[source] = source.values(op, ir)
        {
            return if op.is::<Cast>(ir) {
                Self::OneOf(smallvec![source])
            } else {
                Self::View(source)
            };
        }
        let allocation = Effect { kind: EffectKind::Allocate, on: Some(result) };
        if op.has_trait::<AllocatesOnStack>(ir) {
            Self::Stack
        } else if op.is::<crate::ToBuffer>(ir) {
            // Whether it is an allocation is known only after bufferization.
            Self::Unknown
        } else if op.own_effects(ir).is_some_and(|all| all.contains(&allocation)) {
            Self::Heap
        } else if op.is::<dialect_arith::Select>(ir) {
            Self::OneOf(op.operands(ir)[1..].into())
        } else if let Some(getter) = op.cast::<GetGlobal>(ir) {
            op.resolve_symbol(ir, GetGlobal::NAME.reference(*getter, ir))
                .map_or(Self::Unknown, Self::Global)
        } else if let Some(call) = op.interface::<dyn CallLike>(ir) {
            let callee = call.resolve(ir).and_then(|it| it.interface::<dyn FunctionLike>(ir));
            let arguments = &op.operands(ir)[call.argument_range(ir)];
            match callee.and_then(|it| arguments.get(returned_argument(&*it, index, ir)?)) {
                Some(&argument) => Self::OneOf(smallvec![argument]),
                None => Self::Call,
            }
        } else {
            Self::Unknown
        }
    }
}

/// The one buffer that `value` is known to be all or part of.
pub(crate) fn viewed(value: Value, ir: &Ir) -> Option<Value> {
    let Definition::Result(op, index) = value.definition(ir) else { return None };
    let source = match Source::of_result(op, index, ir) {
        Source::View(source) => source,
        Source::OneOf(sources) if sources.len() == 1 => sources[0],
        _ => return None,
    };
    source.ty(ir).is_memref().then_some(source)
}

/// The buffer at the start of the chain of views that ends in `buffer`.
pub(crate) fn root_of(buffer: Value, ir: &Ir) -> Value {
    // In a graph region, views may form a cycle.
    const MOST_VIEWS: usize = 1 << 12;
    std::iter::successors(Some(buffer), |&it| viewed(it, ir))
        .take(MOST_VIEWS)
        .last()
        .unwrap_or(buffer)
}

/// Whether `value` is a buffer that its op allocates on the heap.
pub(crate) fn is_heap(value: Value, ir: &Ir) -> bool {
    let Definition::Result(op, index) = value.definition(ir) else { return false };
    value.ty(ir).is_memref() && Source::of_result(op, index, ir) == Source::Heap
}

/// Whether a value of this type may refer to a buffer.
pub(crate) fn may_hold_address(ty: Type) -> bool {
    !(ty.is_int_or_index_or_float() || ty.is_vector() || ty.is::<ComplexType>())
}

/// Whether a value of this type may refer to a buffer without being one, as the handle of a
/// transfer does.
pub(crate) fn is_token(ty: Type) -> bool {
    may_hold_address(ty) && !ty.is_memref() && !ty.is_tensor()
}

/// Whether `op` is a loop whose iterations may run at the same time.
pub(crate) fn is_parallel(op: Op, ir: &Ir) -> bool {
    op.interface::<dyn LoopLike>(ir).is_some_and(|it| it.is_parallel(ir))
}

/// The buffers that `op` itself may write or free, and whether it may also change memory that it
/// does not name, as a call may.
pub(crate) fn changed_by(op: Op, ir: &Ir) -> (Values, bool) {
    let Some(effects) = op.own_effects(ir) else {
        let buffers = op.operands(ir).iter().copied().filter(|it| it.ty(ir).is_memref());
        return (buffers.collect(), true);
    };
    let changes =
        effects.iter().filter(|it| matches!(it.kind, EffectKind::Write | EffectKind::Free));
    (changes.clone().filter_map(|it| it.on).collect(), changes.clone().any(|it| it.on.is_none()))
}

/// The buffers that `op` frees.
pub(crate) fn freed_by(op: Op, ir: &Ir) -> Values {
    if let Some(conditional) = op.cast::<crate::Dealloc>(ir) {
        return conditional.memrefs(ir).into();
    }
    let may_free = op.def(ir).decl().operands.iter().any(|field| field.access.has(Access::FREE))
        || op.implements::<dyn MemoryEffects>(ir);
    if !may_free {
        return Values::new();
    }
    let frees = op.own_effects(ir).into_iter().flatten().filter(|it| it.kind == EffectKind::Free);
    frees.filter_map(|it| it.on).collect()
}

/// The operands that `op` may store in one of its buffers: those that have the type of the elements.
pub(crate) fn stored_by(op: Op, ir: &Ir) -> Values {
    let buffers = op.operand_types(ir).filter(|ty| ty.is_memref());
    let mut elements: SmallVec<[Type; 2]> = buffers.map(Type::element_or_self).collect();
    elements.dedup();
    let is_element = |value: &Value| elements.contains(&value.ty(ir));
    let mut stored: Values = op.operands(ir).iter().copied().filter(is_element).collect();
    // A callee is taken to keep no number that it is given.
    if !stored.is_empty() && (op.implements::<dyn CallLike>(ir) || changed_by(op, ir).0.is_empty())
    {
        stored.retain(|value| may_hold_address(value.ty(ir)));
    }
    stored
}
