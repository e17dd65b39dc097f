//! Which ops may remain after a conversion.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::context::Dialect;
use crate::ir::op::{OpClass, OpDef};
use crate::ir::storage::{Ir, Op};

type Test<'a> = Arc<dyn Fn(Op, &Ir) -> bool + Send + Sync + 'a>;

/// Says which ops are legal. What it says of an op's kind goes before what it says of its dialect,
/// and that before the rule for unknown ops.
#[derive(Default)]
pub struct ConversionTarget<'a> {
    ops: FxHashMap<&'static OpDef, Test<'a>>,
    dialects: FxHashMap<&'static str, Test<'a>>,
    unknown: Option<Test<'a>>,
}

impl<'a> ConversionTarget<'a> {
    /// A target that knows no op.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every `T` is legal.
    pub fn legal<T: OpClass>(&mut self) -> &mut Self {
        self.legal_if(|_: T, _| true)
    }

    /// No `T` is legal.
    pub fn illegal<T: OpClass>(&mut self) -> &mut Self {
        self.legal_if(|_: T, _| false)
    }

    /// A `T` is legal if it passes `test`, and else illegal.
    pub fn legal_if<T: OpClass>(
        &mut self,
        test: impl Fn(T, &Ir) -> bool + Send + Sync + 'a,
    ) -> &mut Self {
        let test: Test<'a> = Arc::new(move |op, ir| test(T::wrap(op), ir));
        match T::CLASS.kinds() {
            Some(kinds) => self.ops.extend(kinds.iter().map(|&kind| (kind, test.clone()))),
            None => self.unknown = Some(test),
        }
        self
    }

    /// Every op of `D` is legal.
    pub fn legal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.dialect_legal_if::<D>(|_, _| true)
    }

    /// No op of `D` is legal.
    pub fn illegal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.dialect_legal_if::<D>(|_, _| false)
    }

    /// An op of `D` is legal if it passes `test`, and else illegal.
    pub fn dialect_legal_if<D: Dialect>(
        &mut self,
        test: impl Fn(Op, &Ir) -> bool + Send + Sync + 'a,
    ) -> &mut Self {
        self.dialects.insert(D::DEF.name(), Arc::new(test));
        self
    }

    /// Any other op is legal if it passes `test`, and else illegal.
    pub fn unknown_legal_if(
        &mut self,
        test: impl Fn(Op, &Ir) -> bool + Send + Sync + 'a,
    ) -> &mut Self {
        self.unknown = Some(Arc::new(test));
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ops.is_empty() && self.dialects.is_empty() && self.unknown.is_none()
    }

    /// Whether `op` is legal; `None` if nothing says.
    pub fn is_legal(&self, op: Op, ir: &Ir) -> Option<bool> {
        let def = op.def(ir);
        let test = self.ops.get(def).or_else(|| self.dialects.get(def.namespace()));
        Some(test.or(self.unknown.as_ref())?(op, ir))
    }
}
