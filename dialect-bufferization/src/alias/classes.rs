//! Alias sets of memrefs, by unification, as in Steensgaard's analysis.
//!
//! Two memrefs are in one class if an edge of the [graph](Aliases) joins them:
//!
//! ```text
//! %a = memref.alloc()              // class 0
//! %b = memref.alloc()              // class 0, through the select
//! %s = arith.select %c, %a, %b     // class 0
//! %g = memref.get_global @g        // class 1, which a callee may write
//! ```
//!
//! Memrefs of two classes can still be the same memory, by a way that the function does not show. Two
//! arguments may be one buffer, and a buffer that was stored may be loaded again. So each class records
//! how it can be reached from out of sight.

use dialect_memref::Global;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::{Aliases, CallResults};
use super::source::{Source, changed_by, freed_by};

/// What is true of at least one memref of an alias set.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Class {
    pub id: usize,
    /// The function allocates it on the heap.
    pub is_heap: bool,
    /// The function may free it.
    pub is_freed: bool,
    /// A call gives it.
    pub is_called: bool,
    /// It is on the stack, or a constant global.
    is_unowned: bool,
    is_argument: bool,
    /// It is a global that may be written.
    is_global: bool,
    is_unknown: bool,
    /// It is stored in memory, or its address is taken.
    is_escaped: bool,
    /// It is given to an op whose effects are unknown, such as a call, which may keep it.
    is_passed: bool,
    /// A tensor is made of it, which may become a memref again.
    is_wrapped: bool,
}

/// A way in which a memref can change though no memref of its class is written.
#[derive(Clone, Copy)]
pub(crate) enum Writer {
    /// A write to a local buffer that a memref of unknown origin may be.
    Exposed,
    /// A write to an argument or a global.
    Outside,
    /// A write to a memref of unknown origin.
    Unknown,
    /// An op, such as a call, that may change memory that it does not name.
    Hidden,
}

impl Writer {
    pub const ALL: [Self; 4] = [Self::Exposed, Self::Outside, Self::Unknown, Self::Hidden];
}

impl Class {
    /// The class of the memrefs that the function does not show.
    pub const UNKNOWN: Self = Self {
        id: 0,
        is_heap: false,
        is_freed: false,
        is_called: false,
        is_unowned: false,
        is_argument: false,
        is_global: false,
        is_unknown: true,
        is_escaped: false,
        is_passed: false,
        is_wrapped: false,
    };

    fn is_outside(self) -> bool {
        self.is_argument || self.is_global
    }

    /// What a write to this class is to the other classes; `None` if it cannot reach them.
    pub fn as_writer(self) -> Option<Writer> {
        if self.is_unknown {
            Some(Writer::Unknown)
        } else if self.is_outside() {
            Some(Writer::Outside)
        } else if self.is_escaped || self.is_passed || self.is_wrapped {
            Some(Writer::Exposed)
        } else {
            None
        }
    }

    /// Whether `writer` may change it. With `is_restrict`, the program promises that it is none of
    /// the function's other arguments, and that no callee has kept it.
    pub fn is_changed_by(self, writer: Writer, is_restrict: bool) -> bool {
        let has_other_name = self.is_global || self.is_escaped;
        match writer {
            Writer::Exposed | Writer::Outside if is_restrict => false,
            Writer::Unknown | Writer::Hidden if is_restrict => has_other_name,
            Writer::Exposed => self.is_unknown,
            Writer::Outside => self.is_unknown || self.is_outside(),
            Writer::Unknown => self.as_writer().is_some(),
            Writer::Hidden => {
                has_other_name || self.is_unknown || self.is_argument || self.is_passed
            }
        }
    }

    pub fn may_alias(self, other: Self) -> bool {
        self.id == other.id || other.as_writer().is_some_and(|it| self.is_changed_by(it, false))
    }

    /// Whether it may be anything but memory that the function allocates and alone can reach.
    pub fn is_shared(self) -> bool {
        self.is_outside() || self.is_unowned || self.is_opaque()
    }

    /// Whether it may come from, or go to, where the graph does not lead.
    pub fn is_opaque(self) -> bool {
        self.is_unknown || self.is_escaped
    }
}

/// The alias sets of the memrefs of one function.
pub(crate) struct Classes {
    ids: FxHashMap<Value, usize>,
    classes: Vec<Class>,
}

impl Classes {
    pub fn of(function: Op, ir: &Ir) -> Self {
        Self::of_aliases(&Aliases::of(function, ir, CallResults::Any), function, ir)
    }

    pub fn of_aliases(aliases: &Aliases, function: Op, ir: &Ir) -> Self {
        let mut classes = Self::partition(aliases, ir);
        for (&value, node) in &aliases.nodes {
            let Some(class) = classes.class_mut(value) else { continue };
            match node.source {
                Source::Heap => class.is_heap = true,
                Source::Stack => class.is_unowned = true,
                Source::Global(op) if op.cast::<Global>(ir).is_some_and(|it| it.constant(ir)) => {
                    class.is_unowned = true
                }
                Source::Global(_) => class.is_global = true,
                Source::Argument => class.is_argument = true,
                Source::Call => (class.is_called, class.is_unknown) = (true, true),
                Source::Unknown => class.is_unknown = true,
                Source::View(_) | Source::OneOf(_) => {
                    let is_known =
                        |it: &Value| it.ty(ir).is_memref() && aliases.nodes.contains_key(it);
                    class.is_unknown |= !node.predecessors().iter().all(is_known);
                }
            }
        }
        classes.mark(&aliases.escaped, |class| class.is_escaped = true);
        for op in function.ops_in_scope(ir).filter(|op| op.operand_types(ir).any(Type::is_memref)) {
            classes.mark(&freed_by(op, ir), |class| class.is_freed = true);
            if changed_by(op, ir).1 {
                classes.mark(op.operands(ir), |class| class.is_passed = true);
            }
            if op.result_types(ir).any(Type::is_tensor) {
                classes.mark(op.operands(ir), |class| class.is_wrapped = true);
            }
        }
        classes
    }

    /// The connected components of the memrefs. All getters of one global are connected.
    fn partition(aliases: &Aliases, ir: &Ir) -> Self {
        let buffers = || aliases.nodes.iter().filter(|it| it.0.ty(ir).is_memref());
        let mut neighbours = FxHashMap::<Value, Vec<Value>>::default();
        let mut getters = FxHashMap::default();
        for (&value, node) in buffers() {
            let getter = match node.source {
                Source::Global(symbol) => getters.insert(symbol, value),
                _ => None,
            };
            for &other in node.predecessors().iter().chain(&getter) {
                if other.ty(ir).is_memref() {
                    neighbours.entry(value).or_default().push(other);
                    neighbours.entry(other).or_default().push(value);
                }
            }
        }
        let mut all = Self { ids: FxHashMap::default(), classes: vec![Class::UNKNOWN] };
        for (&first, _) in buffers() {
            if all.ids.contains_key(&first) {
                continue;
            }
            let (id, mut worklist) = (all.classes.len(), vec![first]);
            all.classes.push(Class { id, ..Class::default() });
            while let Some(value) = worklist.pop() {
                all.ids.insert(value, id);
                worklist.extend(neighbours.remove(&value).into_iter().flatten());
            }
        }
        all
    }

    pub fn class(&self, buffer: Value) -> Class {
        self.classes[self.ids.get(&buffer).copied().unwrap_or(0)]
    }

    fn class_mut(&mut self, value: Value) -> Option<&mut Class> {
        Some(&mut self.classes[*self.ids.get(&value)?])
    }

    fn mark(&mut self, values: &[Value], mark: fn(&mut Class)) {
        for &value in values {
            if let Some(class) = self.class_mut(value) {
                mark(class);
            }
        }
    }
}
