//! The body that the name of an op implies, and that its custom form leaves out.

use ir_core::prelude::*;
use ir_core::{OpDef, PartialSyntax};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
        let mut signature = Vec::new();
        describe(self.op(), ir, &mut signature);
        signature.extend(self.operand_types(ir).map(Word::Type));
        let body = words(self.body(ir), ir);
        ir.with_memo(|implied: &mut ImpliedBodies| {
            body.is_some()
                && *implied.entry(signature).or_insert_with(|| self.implied_body(ir)) == body
        })
    }
}

/// The body for each kind of op with these attributes and types, unless it can have none.
type ImpliedBodies = FxHashMap<Vec<Word>, Option<Vec<Word>>>;

impl Named {
    fn implied_body(self, ir: &Ir) -> Option<Vec<Word>> {
        let mut other = Ir::new(ir.context());
        let block = other.root().regions(&other)[0].entry(&other)?;
        let argument = |ty| block.add_argument(&mut other, ty, Location::UNKNOWN);
        let operands: Vec<Value> = self.operand_types(ir).map(argument).collect();
        let state = OpState::like(self.op(), ir).operands(operands);
        let new = Self(
            Rewriter::new(&mut other, InsertPoint::End(block), Location::UNKNOWN).create(state),
        );
        new.build_body(&mut other).ok()?;
        words(new.body(&other), &other)
    }
}

/// A part of an op, in terms that do not depend on its `Ir`.
#[derive(PartialEq, Eq, Hash)]
enum Word {
    Kind(&'static OpDef),
    Attr(NamedAttr),
    Type(Type),
    /// An operand. Passes move constants, so only the value counts.
    Constant(Attr),
    /// An operand, by its position among the values that the body defines.
    Local(usize),
}

/// Adds all but the operands of `op`.
fn describe(op: Op, ir: &Ir, words: &mut Vec<Word>) {
    words.push(Word::Kind(op.def(ir)));
    words.extend(op.result_types(ir).map(Word::Type));
    words.extend(
        op.inherent_attrs(ir).chain(op.discardable_attrs(ir).iter().copied()).map(Word::Attr),
    );
}

/// `None` if the body uses another value from outside than a constant.
fn words(body: Block, ir: &Ir) -> Option<Vec<Word>> {
    let (mut locals, mut words) =
        (SmallVec::<[Value; 8]>::from(body.arguments(ir)), Vec::with_capacity(32));
    for op in body.ops(ir).filter(|op| op.constant(ir).is_none()) {
        describe(op, ir, &mut words);
        for value in op.operands(ir) {
            words.push(match value.constant(ir) {
                Some(attr) => Word::Constant(attr),
                None => Word::Local(locals.iter().rposition(|it| it == value)?),
            });
        }
        locals.extend_from_slice(op.results(ir));
    }
    Some(words)
}
