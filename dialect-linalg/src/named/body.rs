//! The body that the name of an op implies, and that its custom form leaves out.

use ir_core::PartialSyntax;
use ir_core::prelude::*;

use super::{Named, Scalars};
use crate::{Structured, build_body};

impl Named {
    pub(super) fn build_body(self, ir: &mut Ir) -> Result {
        let mut rw = Rewriter::new(ir, InsertPoint::Before(*self), Location::UNKNOWN);
        build_body(self, &mut rw, |rw, elements| {
            let mut scalars = Scalars::new(rw, *self, elements);
            let value = self.compute(scalars.rw)(&mut scalars)?;
            let (found, expected) = (value.ty(scalars.rw), scalars.output().ty(scalars.rw));
            ensure!(found == expected, "computes {found}, but the output's element is {expected}");
            Ok([value])
        })
    }
}

/// The generic form can give a named op any body, so it is compared with that of a new op.
#[model]
impl PartialSyntax for Named {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        let mut other = Ir::new(ir.context());
        let Some(block) = other.root().regions(&other)[0].entry(&other) else { return false };
        let argument = |ty| block.add_argument(&mut other, ty, Location::UNKNOWN);
        let operands: Vec<Value> = self.operand_types(ir).map(argument).collect();
        let state = OpState::like(self.op(), ir).operands(operands);
        let new = Self(
            Rewriter::new(&mut other, InsertPoint::End(block), Location::UNKNOWN).create(state),
        );
        new.build_body(&mut other).is_ok()
            && steps(self.body(ir), ir) == steps(new.body(&other), &other)
    }
}

/// An op of a body, in terms that do not depend on its `Ir`.
#[derive(PartialEq)]
struct Step {
    name: &'static str,
    attrs: Vec<NamedAttr>,
    operands: Vec<Operand>,
    results: Vec<Type>,
}

#[derive(PartialEq)]
enum Operand {
    /// Passes move constants, so only the value counts.
    Constant(Attr),
    /// The position among the values that the body defines.
    Local(usize),
}

/// `None` if the body uses another value from outside than a constant.
fn steps(body: Block, ir: &Ir) -> Option<Vec<Step>> {
    let mut locals = body.arguments(ir).to_vec();
    let step = |op: Op| {
        let operand = |value: &Value| match value.constant(ir) {
            Some(attr) => Some(Operand::Constant(attr)),
            None => locals.iter().rposition(|it| it == value).map(Operand::Local),
        };
        let operands = op.operands(ir).iter().map(operand).collect::<Option<_>>()?;
        locals.extend(op.results(ir));
        let (attrs, results) = (op.attrs(ir).collect(), op.result_types(ir).collect());
        Some(Step { name: op.name(ir), attrs, operands, results })
    };
    body.ops(ir).filter(|op| op.constant(ir).is_none()).map(step).collect()
}
