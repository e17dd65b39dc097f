//! The verifier.
//!
//! It goes over the ops twice. The first time it checks what their kinds declare, and their
//! signatures. So the second time, when it runs the other hand-written verifiers, those can use the
//! accessors of any op they meet. The error is the same however many threads there are.

mod declared;
mod dominance;
mod precedents;
mod structure;

use std::fmt::Display;

pub(crate) use self::declared::check_values;
pub use self::dominance::Dominance;
use self::precedents::Precedents;
use crate::data::attrs::NamedAttr;
use crate::data::diagnostic::{Error, Result};
use crate::ir::context::Kind;
use crate::ir::context::hooks::VerifyAttributes;
use crate::ir::control::{self, CallLike, FunctionLike, RegionBranch};
use crate::ir::interface::Interface;
use crate::ir::storage::{BlockOps, Ir, Op, OpView, Region};
use crate::{ensure, stack};

impl Op {
    /// Checks this op and all that is in it.
    pub fn verify(self, ir: &Ir) -> Result {
        let pass = Declared { precedents: Some(Precedents::default()), ..Declared::default() };
        Visitor { ir, pass, is_fork: false }.ops(self.alone(ir))?;
        Visitor { ir, pass: Semantic, is_fork: false }.ops(self.alone(ir))
    }

    /// Checks only what the kinds of this op and those in it declare, which accessors rely on.
    #[cfg(feature = "bytecode")]
    pub(crate) fn verify_fields(self, ir: &Ir) -> Result {
        Visitor { ir, pass: Declared::default(), is_fork: false }.ops(self.alone(ir))
    }

    /// An error about this op: its name and then `message`, at its location.
    #[cold]
    pub fn error(self, ir: &Ir, message: impl Display) -> Error {
        self.blame(ir, Error::new(message.to_string()))
    }

    /// Makes `error` one about this op, unless it has a place already.
    #[cold]
    pub fn blame(self, ir: &Ir, mut error: Error) -> Error {
        if !error.location.is_unknown() || error.is_blamed {
            return error;
        }
        error.is_blamed = true;
        let error = error.prefixed(format_args!("`{}` ", self.name(ir))).at(self.location(ir));
        match ir.context().attaches_op_to_diagnostics() {
            true => error.note(self.location(ir), format!("the op is: {}", self.generic_text(ir))),
            false => error,
        }
    }
}

/// The part of an attribute's name before the first dot, if it has one.
pub(crate) fn namespace_of(entry: NamedAttr) -> Option<&'static str> {
    Some(entry.name.as_str().split_once('.')?.0)
}

pub(crate) fn attribute_verifier(ir: &Ir, namespace: &str) -> Option<Box<dyn VerifyAttributes>> {
    ir.context().dialect_interface(namespace)
}

trait Pass: Sync {
    /// The same pass, for another thread.
    fn fork(&self) -> Self;

    fn before_regions(&mut self, op: OpView<'_>, ir: &Ir) -> Result;

    fn after_regions(&self, _: OpView<'_>, _: &Ir) -> Result {
        Ok(())
    }
}

#[derive(Default)]
struct Declared {
    dominance: Dominance,
    /// Absent if only what is declared is checked.
    precedents: Option<Precedents>,
}

impl Pass for Declared {
    fn fork(&self) -> Self {
        let precedents = self.precedents.is_some().then(Precedents::default);
        Self { precedents, ..Self::default() }
    }

    #[inline(always)]
    fn before_regions(&mut self, op: OpView<'_>, ir: &Ir) -> Result {
        structure::check_operands(op, ir, &mut self.dominance)?;
        declared::check(op, ir, self.precedents.as_mut())?;
        structure::check_blocks(op, ir)
    }
}

struct Semantic;

impl Pass for Semantic {
    fn fork(&self) -> Self {
        Self
    }

    #[inline(always)]
    fn before_regions(&mut self, view: OpView<'_>, ir: &Ir) -> Result {
        let (op, def) = (view.op, view.def());
        for it in &view.layout().traits {
            (it.verify)(op, ir)?;
        }
        if view.discardable().is_some() {
            check_discardable_attrs(op, ir)?;
        }
        if !view.regions().is_empty()
            && let Some(function) = model_of::<dyn FunctionLike>(view, ir)?
        {
            control::verify_function(&*function, ir)?;
        }
        def.decl.verify.map_or(Ok(()), |verify| verify(op, ir))?;
        if let Some(call) = model_of::<dyn CallLike>(view, ir)? {
            control::verify_call(&*call, ir)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn after_regions(&self, view: OpView<'_>, ir: &Ir) -> Result {
        let op = view.op;
        view.def().decl.verify_regions.map_or(Ok(()), |verify| verify(op, ir))?;
        match view.regions() {
            [_, ..] if let Some(model) = model_of::<dyn RegionBranch>(view, ir)? => {
                control::verify_region_branch(&*model, ir)
            }
            [_, ..] if let Some(function) = model_of::<dyn FunctionLike>(view, ir)? => {
                control::verify_returns(&*function, ir)
            }
            _ => Ok(()),
        }
    }
}

/// [`Op::try_interface`], where the answer is mostly none.
#[inline(always)]
fn model_of<I>(op: OpView<'_>, ir: &Ir) -> Result<Option<Box<I>>>
where
    I: Interface<Subject = Op> + ?Sized,
{
    let may_have = ir.context().may_have_model::<I>(Kind::Op(op.def()));
    if may_have { op.op.try_interface(ir) } else { Ok(None) }
}

fn check_discardable_attrs(op: Op, ir: &Ir) -> Result {
    for &entry in op.discardable_attrs(ir) {
        // No text could say these.
        ensure!(!entry.name.as_bytes().is_empty(), "has an attribute with an empty name");
        let is_field = op.layout(ir).properties.iter().any(|it| it.takes(&entry));
        ensure!(!is_field, "has a discardable attribute with the name of its field {}", entry.name);
        if let Some(dialect) = namespace_of(entry).and_then(|it| attribute_verifier(ir, it)) {
            dialect.on_op(op, ir, entry)?;
        }
    }
    Ok(())
}

struct Visitor<'a, P> {
    ir: &'a Ir,
    pass: P,
    /// Whether this is one of several visitors that share a block.
    is_fork: bool,
}

impl<P: Pass> Visitor<'_, P> {
    #[inline(never)]
    fn regions(&mut self, regions: &[Region]) -> Result {
        let ir = self.ir;
        for block in regions.iter().flat_map(|region| region.blocks(ir)) {
            match (!self.is_fork).then(|| block.shares(ir)).flatten() {
                None => self.ops(block.ops(ir))?,
                Some(shares) => {
                    let fork = || Visitor { ir, pass: self.pass.fork(), is_fork: true };
                    let results = ir.context().parallel_map_with(shares, fork, Visitor::ops);
                    results.into_iter().collect::<Result>()?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn ops(&mut self, ops: BlockOps<'_>) -> Result {
        let ir = self.ir;
        for view in ops.views(ir) {
            let blame = |error| view.op.blame(ir, error);
            self.pass.before_regions(view, ir).map_err(blame)?;
            if let regions @ [_, ..] = view.regions() {
                stack::grow(|| self.regions(regions))?;
            }
            self.pass.after_regions(view, ir).map_err(blame)?;
        }
        Ok(())
    }
}
