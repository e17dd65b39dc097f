//! Which ops are bufferized.

use std::sync::Arc;

use crate::ir::context::Dialect;
use crate::ir::op::OpHandle;
use crate::ir::storage::{Ir, Op};

type Predicate = dyn Fn(Op, &Ir) -> bool + Send + Sync;

/// A set of ops, as an entry of an [`OpFilter`].
#[derive(Clone)]
pub struct OpMatch(Arc<Predicate>);

impl OpMatch {
    /// The ops of the dialect `D`.
    pub fn dialect<D: Dialect>() -> Self {
        Self::namespace(D::DEF.name())
    }

    /// The ops of the dialect with this name.
    pub fn namespace(name: impl Into<String>) -> Self {
        let name = name.into();
        Self::predicate(move |op, ir| op.def(ir).namespace() == name)
    }

    /// The ops of kind `T`.
    pub fn op<T: OpHandle>() -> Self {
        Self::predicate(Op::is::<T>)
    }

    /// The ops with this full name.
    pub fn name(name: impl Into<String>) -> Self {
        let name = name.into();
        Self::predicate(move |op, ir| op.name(ir) == name)
    }

    /// The ops that pass `test`.
    pub fn predicate(test: impl Fn(Op, &Ir) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(test))
    }
}

/// Lists of allowed and denied ops. With no entries every op is allowed. A denied op never is, and
/// where there are allow entries an op must match one.
#[derive(Clone, Default)]
pub struct OpFilter {
    allowed: Vec<OpMatch>,
    denied: Vec<OpMatch>,
}

impl OpFilter {
    /// Adds an allow entry.
    pub fn allow(&mut self, ops: OpMatch) -> &mut Self {
        self.allowed.push(ops);
        self
    }

    /// Adds a deny entry.
    pub fn deny(&mut self, ops: OpMatch) -> &mut Self {
        self.denied.push(ops);
        self
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.allowed.is_empty() && self.denied.is_empty()
    }

    /// Whether `op` may be bufferized.
    pub fn allows(&self, op: Op, ir: &Ir) -> bool {
        let matches = |entry: &OpMatch| entry.0(op, ir);
        !self.denied.iter().any(matches)
            && (self.allowed.is_empty() || self.allowed.iter().any(matches))
    }
}
