//! Turns the region of a global into one constant expression.

use std::collections::HashMap;
use std::rc::Rc;

use ir_core::prelude::*;

use super::constant::{ZERO, of_op, write_members};
use super::instruction::gep_flags;
use super::text::commas;
use super::types::Types;
use crate::{GepIndex, GetElementPtr, InsertValue};

/// The longest expression, since one that uses a value twice repeats its text.
const MAX_BYTES: usize = 1 << 28;

/// A constant, and the members that have been replaced in it.
#[derive(Clone)]
struct Expression {
    text: String,
    members: HashMap<usize, Rc<Expression>>,
}

impl Expression {
    fn new(text: String) -> Self {
        Self { text, members: HashMap::new() }
    }

    fn member(&mut self, index: usize) -> Result<&mut Self> {
        let is_uniform = [ZERO, "undef", "poison"].contains(&&*self.text);
        ensure!(
            is_uniform,
            "in the region of a global, must start from `zero`, `undef` or `poison`"
        );
        Ok(Rc::make_mut(
            self.members.entry(index).or_insert_with(|| Rc::new(Self::new(self.text.clone()))),
        ))
    }

    fn write(&self, out: &mut String, ty: Type) -> Result {
        ensure!(
            out.len() + self.text.len() <= MAX_BYTES,
            "gives a constant of more than 256 MiB of text"
        );
        if self.members.is_empty() {
            out.push_str(&self.text);
            return Ok(());
        }
        let rest = Rc::new(Self::new(self.text.clone()));
        write_members(out, ty, |out, index, ty| {
            self.members.get(&index).unwrap_or(&rest).write(out, ty)
        })
    }
}

struct Evaluator<'a> {
    ir: &'a Ir,
    types: &'a mut Types,
    known: HashMap<Value, Expression>,
}

/// The text of the constant that `block` returns.
pub(super) fn evaluate(block: Block, ir: &Ir, types: &mut Types) -> Result<String> {
    let mut evaluator = Evaluator { ir, types, known: HashMap::new() };
    for op in block.ops(ir) {
        let Some(&result) = op.results(ir).first() else {
            if op.is::<crate::Return>(ir) {
                return evaluator.text(op.operands(ir)[0]);
            }
            return Err(super::refusal(op, ir));
        };
        let expression = evaluator.op(op, result.ty(ir)).map_err(|error| op.blame(ir, error))?;
        evaluator.known.insert(result, expression);
    }
    bail!("its region must return a value")
}

impl Evaluator<'_> {
    /// A value with one use is moved, so that a chain of insertions takes linear time.
    fn take(&mut self, value: Value) -> Expression {
        let is_last = value.single_use(self.ir).is_some();
        let known =
            if is_last { self.known.remove(&value) } else { self.known.get(&value).cloned() };
        known.expect("a value is defined before its uses")
    }

    fn text(&mut self, value: Value) -> Result<String> {
        let mut out = String::new();
        self.take(value).write(&mut out, value.ty(self.ir)).map(|()| out)
    }

    fn typed(&mut self, value: Value) -> Result<String> {
        Ok(format!("{} {}", self.types.declare(value.ty(self.ir))?, self.text(value)?))
    }

    fn op(&mut self, op: Op, ty: Type) -> Result<Expression> {
        let (ir, ty) = (self.ir, self.types.declare(ty)?);
        if let Some(insert) = op.cast::<InsertValue>(ir) {
            let mut container = self.take(insert.container(ir));
            let mut position = insert.position(ir).iter();
            *position.try_fold(&mut container, |it, &index| it.member(index as usize))? =
                self.take(insert.value(ir));
            return Ok(container);
        }
        let text = if let Some(text) = of_op(op, ir)? {
            text
        } else if let Some(gep) = op.cast::<GetElementPtr>(ir) {
            let mut parts =
                vec![self.types.declare(gep.elem_type(ir))?.to_string(), self.typed(gep.base(ir))?];
            for index in gep.indices(ir) {
                parts.push(match index {
                    GepIndex::Constant(index) => format!("i32 {index}"),
                    GepIndex::Value(value) => self.typed(value)?,
                });
            }
            format!("getelementptr{} ({})", gep_flags(gep.flags(ir)), commas(&parts))
        } else {
            match (op.def(ir).name().strip_prefix("llvm."), op.operands(ir)) {
                (Some(name @ ("add" | "sub" | "xor")), &[lhs, rhs]) => {
                    format!("{name} ({}, {})", self.typed(lhs)?, self.typed(rhs)?)
                }
                (
                    Some(name @ ("trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast")),
                    &[input],
                ) => {
                    format!("{name} ({} to {ty})", self.typed(input)?)
                }
                _ => bail!("is no constant expression of LLVM IR; `--canonicalize` may fold it"),
            }
        };
        Ok(Expression::new(text))
    }
}
