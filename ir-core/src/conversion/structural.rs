//! Patterns for the ops that only hand values on, whatever their dialect.

use super::{Converter, TypeConverter};
use crate::descriptor::Arity;
use crate::op::layout::Sizing;
use crate::prelude::*;

impl Conversion<'_> {
    /// Adds the patterns for functions, calls, branches and returns.
    /// [`TypeConverter::has_legal_boundary`] tells which ops need them.
    pub fn add_function_patterns(&mut self) -> &mut Self {
        self.add(convert_function).add(convert_call).add(convert_branch).add(convert_return)
    }
}

impl TypeConverter {
    /// Whether `op` needs none of the patterns for functions, calls, branches and returns.
    pub fn has_legal_boundary(&self, op: Op, ir: &Ir) -> bool {
        if let Some(function) = op.interface::<dyn FunctionLike>(ir) {
            return self.is_legal_signature(function.signature(ir))
                && self.has_legal_blocks(op, ir);
        }
        if self.converts_call(op, ir) || is_return(op, ir) {
            return self.is_legal_op(op, ir);
        }
        let ranges = (0..op.successors(ir).len()).filter_map(|it| op.successor_operands(ir, it));
        let handed = ranges.flat_map(|range| &op.operands(ir)[range]);
        op.successors(ir).is_empty()
            || !is_in_function(op, ir)
            || self.are_legal(handed.map(|it| it.ty(ir)))
    }

    /// A call of a value keeps its types for as long as that value does.
    fn converts_call(&self, op: Op, ir: &Ir) -> bool {
        op.interface::<dyn CallLike>(ir).is_some_and(|call| match call.target(ir) {
            Callee::Symbol(_) => true,
            Callee::Value(callee) => !self.are_legal([callee.ty(ir)]),
        })
    }
}

fn is_in_function(op: Op, ir: &Ir) -> bool {
    op.parent_op(ir).is_some_and(|parent| parent.implements::<dyn FunctionLike>(ir))
}

fn is_return(op: Op, ir: &Ir) -> bool {
    op.has_trait::<ReturnLike>(ir) && is_in_function(op, ir)
}

/// Converts the signature and the blocks of a [`FunctionLike`] op.
#[pattern]
pub fn convert_function(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let function = op.interface::<dyn FunctionLike>(rw)?;
    let (old, types) = (function.signature(rw), rw.types());
    // Each of the types that one becomes keeps its attributes.
    let spread = |list: &[Type], attrs: &dyn Fn(usize) -> &'static [NamedAttr]| -> Vec<_> {
        let counts = list.iter().map(|&ty| types.convert(ty).len()).enumerate();
        counts.flat_map(|(index, count)| std::iter::repeat_n(attrs(index), count)).collect()
    };
    let argument_attrs = spread(old.inputs(), &|index| function.argument_attrs(rw, index));
    let result_attrs = spread(old.results(), &|index| function.result_attrs(rw, index));
    let new =
        FunctionType::new(&types.convert_all(old.inputs()), &types.convert_all(old.results()));
    function.set_signature(rw, new);
    function.set_argument_attrs(rw, &argument_attrs);
    function.set_result_attrs(rw, &result_attrs);
    rw.convert_region(function.body_region(rw));
    Some(())
}

/// Converts the arguments and results of a [`CallLike`] op.
#[pattern]
pub fn convert_call(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    rw.types().converts_call(op, rw).then(|| rw.convert_op(op))?.map(drop)
}

/// Converts the operands of a [`ReturnLike`] op that leaves a function.
#[pattern]
pub fn convert_return(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    is_return(op, rw).then(|| rw.convert_op(op))?.map(drop)
}

/// Converts the operands that a branch hands to its successors, whose blocks the pattern of the op
/// around it converts.
#[pattern]
pub fn convert_branch(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let count = op.successors(rw).len();
    if count == 0 || (0..count).any(|index| op.successor_operands(rw, index).is_none()) {
        return None;
    }
    for index in 0..count {
        let old = op.operands(rw)[op.successor_operands(rw, index)?].to_vec();
        let new = rw.converted_all(&old);
        op.set_successor_operands(rw, index, &new);
    }
    Some(())
}

/// Converts the operands, blocks and results of a [`RegionBranch`] op, such as a loop, and the
/// operands of the terminators that leave it.
#[pattern]
pub fn convert_region_branch(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let is_exit = op.def(rw).may_be_terminator() && op.successors(rw).is_empty();
    let owner = if is_exit { op.parent_op(rw)? } else { op };
    owner.implements::<dyn RegionBranch>(rw).then(|| rw.convert_op(op))?.map(drop)
}

impl Converter<'_> {
    /// Replaces `op` with one of its kind that has the converted operands, block arguments and result
    /// types. Returns `None`, with no change, if all types stay or a field cannot hold as many values
    /// as that takes.
    pub fn convert_op(&mut self, op: impl AsOp) -> Option<Op> {
        let op = op.op();
        let is_legal =
            self.types().is_legal_op(op, self) && self.types().has_legal_blocks(op, self);
        if is_legal || !self.fields_can_hold(op) {
            return None;
        }
        let types: Vec<_> = op.result_types(self).map(|ty| self.types().convert(ty)).collect();
        let state = OpState::like(op, self).results(types.concat());
        let new = Rewriter::before(self, op).create(state);
        self.convert_operands(new);
        for index in 0..op.regions(self).len() {
            let (from, to) = (op.regions(self)[index], new.regions(self)[index]);
            self.move_blocks(from, to, None);
            self.convert_region(new.regions(self)[index]);
        }
        let results = new.results(self).to_vec();
        let mut rest = &results[..];
        let groups: Vec<_> = types.iter().filter_map(|it| rest.split_off(..it.len())).collect();
        self.replace_groups(op, &groups);
        Some(new)
    }

    fn fields_can_hold(&self, op: Op) -> bool {
        let def = op.def(self);
        let keep_count =
            |values: &[Value]| values.iter().all(|it| self.types().convert(it.ty(self)).len() == 1);
        let operands_fit = (0..).zip(def.decl.operands).all(|(index, field)| {
            matches!(field.arity, Arity::Variadic | Arity::Nested(_))
                || keep_count(OperandField(index).values(op, self))
        });
        let results_fit = (0..).zip(def.decl.results).all(|(index, field)| {
            let may_grow =
                field.arity == Arity::Variadic && matches!(def.layout().results, Sizing::Equal(1));
            may_grow || keep_count(crate::ResultField(index).values(op, self))
        });
        operands_fit && results_fit
    }

    fn convert_operands(&mut self, op: Op) {
        let decl = &op.def(self).decl;
        if decl.operands.is_empty() {
            let old = op.operands(self).to_vec();
            let new = self.converted_all(&old);
            return op.splice_operands(self, 0..old.len(), &new);
        }
        // Fields of equal size cannot be told apart while only some are converted.
        let old: Vec<Vec<Vec<Value>>> = (0..)
            .zip(decl.operands)
            .map(|(index, field)| match field.arity {
                Arity::Nested(_) => {
                    OperandField(index).groups(op, self).into_iter().map(Vec::from).collect()
                }
                _ => vec![OperandField(index).values(op, self).to_vec()],
            })
            .collect();
        let mut convert =
            |groups: &Vec<Vec<Value>>| groups.iter().map(|it| self.converted_all(it)).collect();
        let new: Vec<Vec<Vec<Value>>> = old.iter().map(&mut convert).collect();
        if decl.equal_segments {
            let count = op.operands(self).len();
            return op.splice_operands(self, 0..count, &new.concat().concat());
        }
        for (index, groups) in (0..).zip(&new) {
            OperandField(index).set_groups(
                op,
                self,
                &groups.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            );
        }
    }
}
