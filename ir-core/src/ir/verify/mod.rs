//! The verifier.
//!
//! It goes over the ops twice. The first time it checks what their kinds declare, so that the second
//! time, when it runs hand-written verifiers, those can use the accessors of any op they meet. The
//! error is always that of the first wrong op, however many threads there are.

mod declared;
mod dominance;
mod structure;

use std::fmt::Display;

pub(crate) use self::declared::check_values;
pub use self::dominance::Dominance;
use crate::data::attrs::NamedAttr;
use crate::data::diagnostic::{Error, Result};
use crate::ir::context::hooks::VerifyAttributes;
use crate::ir::control::{self, CallLike, FunctionLike, RegionBranch};
use crate::ir::storage::{BlockOps, Ir, Op, Outline, Region};
use crate::{ensure, stack};

impl Op {
    /// Checks this op and all that is in it.
    pub fn verify(self, ir: &Ir) -> Result {
        self.verify_fields(ir)?;
        Visitor { ir, pass: &Semantic, dominance: Dominance::new(), is_fork: false }.op(self)
    }

    /// Checks only what the kinds of this op and those in it declare, which accessors rely on.
    pub(crate) fn verify_fields(self, ir: &Ir) -> Result {
        Visitor { ir, pass: &Declared, dominance: Dominance::new(), is_fork: false }.op(self)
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
    fn before_regions(&self, op: &Outline<'_>, ir: &Ir, dominance: &mut Dominance) -> Result;

    fn after_regions(&self, _: &Outline<'_>, _: &Ir) -> Result {
        Ok(())
    }
}

struct Declared;

impl Pass for Declared {
    #[inline]
    fn before_regions(&self, op: &Outline<'_>, ir: &Ir, dominance: &mut Dominance) -> Result {
        structure::check_operands(op.op, ir, dominance)?;
        declared::check(op, ir)?;
        structure::check_blocks(op, ir)
    }
}

struct Semantic;

impl Pass for Semantic {
    #[inline]
    fn before_regions(
        &self,
        &Outline { op, def, regions, .. }: &Outline<'_>,
        ir: &Ir,
        _: &mut Dominance,
    ) -> Result {
        def.layout().traits.iter().try_for_each(|it| (it.verify)(op, ir))?;
        for &entry in op.discardable_attrs(ir) {
            // No text could say these.
            let name = entry.name.as_bytes();
            ensure!(!name.is_empty(), "has an attribute with an empty name");
            let is_field = def.layout().properties.iter().any(|it| it.takes(&entry));
            ensure!(
                !is_field,
                "has a discardable attribute with the name of its field {}",
                entry.name
            );
            if let Some(dialect) = namespace_of(entry).and_then(|it| attribute_verifier(ir, it)) {
                dialect.on_op(op, ir, entry)?;
            }
        }
        if !regions.is_empty()
            && let Some(function) = op.try_interface::<dyn FunctionLike>(ir)?
        {
            control::verify_function(&*function, ir)?;
        }
        def.decl.verify.map_or(Ok(()), |verify| verify(op, ir))?;
        op.interface::<dyn CallLike>(ir).map_or(Ok(()), |call| control::verify_call(&*call, ir))
    }

    #[inline]
    fn after_regions(&self, &Outline { op, def, regions, .. }: &Outline<'_>, ir: &Ir) -> Result {
        def.decl.verify_regions.map_or(Ok(()), |verify| verify(op, ir))?;
        match regions {
            [_, ..] if let Some(model) = op.try_interface::<dyn RegionBranch>(ir)? => {
                control::verify_region_branch(&*model, ir)
            }
            [_, ..] if let Some(function) = op.interface::<dyn FunctionLike>(ir) => {
                control::verify_returns(&*function, ir)
            }
            _ => Ok(()),
        }
    }
}

struct Visitor<'a, P> {
    ir: &'a Ir,
    pass: &'a P,
    dominance: Dominance,
    /// Whether this is one of several visitors that share a block.
    is_fork: bool,
}

impl<P: Pass> Visitor<'_, P> {
    fn op(&mut self, op: Op) -> Result {
        let (ir, pass, outline) = (self.ir, self.pass, &op.outline(self.ir));
        pass.before_regions(outline, ir, &mut self.dominance)
            .map_err(|error| op.blame(ir, error))?;
        if !outline.regions.is_empty() {
            self.regions(outline.regions)?;
        }
        pass.after_regions(outline, ir).map_err(|error| op.blame(ir, error))
    }

    #[inline(never)]
    fn regions(&mut self, regions: &[Region]) -> Result {
        let (ir, pass) = (self.ir, self.pass);
        for block in regions.iter().flat_map(|region| region.blocks(ir)) {
            match (!self.is_fork).then(|| block.shares(ir)).flatten() {
                None => stack::grow(|| self.ops(block.ops(ir)))?,
                Some(shares) => {
                    let fork = || Self { ir, pass, dominance: Dominance::new(), is_fork: true };
                    let results = ir.context().parallel_map(shares, |ops| fork().ops(ops));
                    results.into_iter().collect::<Result>()?;
                }
            }
        }
        Ok(())
    }

    fn ops(&mut self, mut ops: BlockOps<'_>) -> Result {
        ops.try_for_each(|op| self.op(op))
    }
}
