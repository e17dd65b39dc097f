//! What an op does to memory. That follows from its traits and from the access that its fields
//! declare, which counts only where a field holds a buffer.

use ir_macros::interface;
use smallvec::SmallVec;

use super::def::{Access, Storage};
use crate::ir::control::LoopLike;
use crate::ir::op::{OperandField, ResultField};
use crate::ir::storage::{Ir, Op, Value};
use crate::ir::traits::{
    AllocatesOnStack, AutomaticAllocationScope, DependsOnParent, GovernsBody, NoMemoryEffect, Pure,
    RecursiveMemoryEffects, SideEffects,
};

/// What is done to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    /// It is read.
    Read,
    /// It is written.
    Write,
    /// It is allocated.
    Allocate,
    /// It is freed.
    Free,
}

/// One effect of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// What is done.
    pub kind: EffectKind,
    /// The buffer that it is done to; `None` for any.
    pub on: Option<Value>,
}

/// The effects of one op.
pub type Effects = SmallVec<[Effect; 4]>;

/// For an op whose effects its fields cannot declare.
#[interface]
pub trait MemoryEffects {
    /// The op's effects, without those of the ops in it; `None` if they are unknown.
    fn effects(&self, ir: &Ir) -> Option<Effects>;
}

/// For an op that is safe to run early in some cases, and so cannot be [`Pure`].
#[interface]
pub trait Speculation {
    /// Whether this op ends, and is defined, for any values of its operands, provided that the ops
    /// in its regions do and are. A division is if its divisor is a constant other than 0 and -1.
    fn is_speculatable(&self, ir: &Ir) -> bool;
}

impl Op {
    /// Whether it may run where it otherwise would not, as when it is moved out of a loop. It must
    /// have no effect, and it and all ops in it must be [`Pure`] or say so by [`Speculation`].
    pub fn is_speculatable(self, ir: &Ir) -> bool {
        let is_safe = |op: Op| match op.interface::<dyn Speculation>(ir) {
            Some(model) => model.is_speculatable(ir),
            None => op.has_trait::<Pure>(ir),
        };
        self.is_effect_free(ir) && self.walk(ir).all(is_safe)
    }

    /// Whether it has [`NoMemoryEffect`], and no field says otherwise. An op that is pure on tensors
    /// keeps the trait when it is bufferized, but then does to its buffers what its fields declare.
    #[inline]
    pub(crate) fn claims_no_effect(self, ir: &Ir) -> bool {
        self.has_trait::<NoMemoryEffect>(ir)
            && (!self.layout(ir).declares_access || !self.accesses_buffer(ir))
    }

    fn accesses_buffer(self, ir: &Ir) -> bool {
        let decl = &self.def(ir).decl;
        let has_buffer = |values: &[Value]| values.iter().any(|value| value.ty(ir).is_memref());
        let touches = |it: Access| it.has(Access::READ) || it.writes() || it.has(Access::FREE);
        let (mut operands, mut results) = ((0..).zip(decl.operands), (0..).zip(decl.results));
        operands.any(|(at, it)| touches(it.access) && has_buffer(OperandField(at).values(self, ir)))
            || results.any(|(at, it)| {
                it.storage == Storage::Alloc && has_buffer(ResultField(at).values(self, ir))
            })
    }

    /// Its effects, without those of the ops in it; `None` if they are unknown.
    pub fn own_effects(self, ir: &Ir) -> Option<Effects> {
        let def = self.def(ir);
        if self.claims_no_effect(ir) {
            return Some(Effects::new());
        }
        if let Some(model) = self.interface::<dyn MemoryEffects>(ir) {
            return model.effects(ir);
        }
        // An op that is declared to give and change nothing must be there for something else.
        let changes = |access: Access| access.writes() || access.has(Access::FREE);
        let has_purpose =
            !def.decl.results.is_empty() || def.decl.operands.iter().any(|it| changes(it.access));
        let is_declared = def.layout().declares_access && has_purpose;
        let is_known = is_declared || def.has_trait::<RecursiveMemoryEffects>();
        (is_known && !def.has_trait::<SideEffects>()).then(|| self.declared_effects(ir))?
    }

    fn declared_effects(self, ir: &Ir) -> Option<Effects> {
        let (layout, decl) = (self.layout(ir), &self.def(ir).decl);
        let mut effects = Effects::new();
        if !self.operand_types(ir).chain(self.result_types(ir)).any(|ty| ty.is_memref()) {
            return Some(effects);
        }
        let mut add = |kind, values: &[Value]| {
            let buffers = values.iter().filter(|value| value.ty(ir).is_memref());
            effects.extend(buffers.map(|&buffer| Effect { kind, on: Some(buffer) }));
        };
        for (index, field) in (0..).zip(decl.operands) {
            let values = OperandField(index).values(self, ir);
            let is_viewed =
                |it: &super::def::ValueDef| it.storage == Storage::ViewOf(OperandField(index));
            let is_silent = layout.declares_access
                && field.access == Access::NONE
                && !decl.results.iter().any(is_viewed);
            if is_silent && decl.regions.is_empty() && values.iter().any(|it| it.ty(ir).is_memref())
            {
                return None;
            }
            let kinds = [
                (field.access.has(Access::READ), EffectKind::Read),
                (field.access.writes(), EffectKind::Write),
                (field.access.has(Access::FREE), EffectKind::Free),
            ];
            kinds.into_iter().filter(|it| it.0).for_each(|(_, kind)| add(kind, values));
        }
        for (index, _) in (0..).zip(decl.results).filter(|(_, it)| it.storage == Storage::Alloc) {
            add(EffectKind::Allocate, ResultField(index).values(self, ir));
        }
        Some(effects)
    }

    /// Whether all its effects are known and pass `test`, those of the ops in it included unless it
    /// has [`NoMemoryEffect`].
    pub fn all_effects(self, ir: &Ir, mut test: impl FnMut(Op, Effect) -> bool) -> bool {
        let mut walk = self.walk(ir);
        while let Some(op) = walk.next() {
            if op.claims_no_effect(ir) {
                walk.skip_regions();
            } else if !op.own_effects(ir).is_some_and(|all| all.iter().all(|&it| test(op, it))) {
                return false;
            }
        }
        true
    }

    /// Whether it neither reads nor changes memory.
    #[inline]
    pub fn is_effect_free(self, ir: &Ir) -> bool {
        self.claims_no_effect(ir) || self.all_effects(ir, |_, _| false)
    }

    /// Whether it would compute something else in another op than the one around it.
    pub fn is_bound_to_parent(self, ir: &Ir) -> bool {
        self.has_trait::<DependsOnParent>(ir)
            || self.parent_op(ir).is_some_and(|parent| parent.has_trait::<GovernsBody>(ir))
    }

    /// Whether the stack is sure to be given back each time that its region ends. A loop may call
    /// itself an [`AutomaticAllocationScope`], but it is lowered to branches, which give nothing back.
    pub fn restores_stack(self, ir: &Ir) -> bool {
        self.has_trait::<AutomaticAllocationScope>(ir) && !self.implements::<dyn LoopLike>(ir)
    }

    /// Whether the ops in it may leave memory on the stack, for this op or one around it to give back.
    pub fn body_grows_stack(self, ir: &Ir) -> bool {
        let mut walk = self.walk(ir);
        walk.next();
        while let Some(op) = walk.next() {
            if op.has_trait::<AllocatesOnStack>(ir) || !op.def(ir).is_registered() {
                return true;
            } else if op.restores_stack(ir) {
                walk.skip_regions();
            }
        }
        false
    }

    /// Whether it can be erased: nothing uses it, it is no terminator or symbol, and all it does is
    /// read and allocate.
    #[inline]
    pub fn is_dead(self, ir: &Ir) -> bool {
        !self.is_used(ir) && self.is_removable(ir)
    }

    /// Whether it would be [dead](Self::is_dead) if nothing used it.
    pub fn is_removable(self, ir: &Ir) -> bool {
        !self.def(ir).may_be_terminator()
            && self.layout(ir).symbol_name.is_none()
            && self.all_effects(ir, |op, effect| match effect.kind {
                EffectKind::Read => true,
                EffectKind::Allocate => effect.on.is_some_and(|it| it.defining_op(ir) == Some(op)),
                EffectKind::Write | EffectKind::Free => false,
            })
    }
}
