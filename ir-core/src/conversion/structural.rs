//! Patterns for the ops that only hand values on, whatever their dialect.

use ir_macros::pattern;

use super::{Conversion, Converter, TypeConverter};
use crate::data::attrs::NamedAttr;
use crate::data::types::{FunctionType, Type};
use crate::ir::control::{CallLike, Callee, FunctionLike, RegionBranch};
use crate::ir::op::def::{Arity, ValueDef};
use crate::ir::op::infer::check_attrs;
use crate::ir::op::layout::{Sizing, sizes_attr};
use crate::ir::op::{AsOp, OpState, OperandField, ResultField};
use crate::ir::storage::{Ir, Op, Rewriter, Value};
use crate::ir::traits::ReturnLike;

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
    rw.require(rw.types().converts_call(op, rw), "it is no call")?;
    rw.convert_op(op).map(drop)
}

/// Converts the operands of a [`ReturnLike`] op that leaves a function.
#[pattern]
pub fn convert_return(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    rw.require(is_return(op, rw), "it does not leave a function")?;
    rw.convert_op(op).map(drop)
}

/// Converts the operands that a branch hands to its successors, whose blocks the pattern of the op
/// around it converts.
#[pattern]
pub fn convert_branch(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let count = op.successors(rw).len();
    if count == 0 || (0..count).any(|index| op.successor_operands(rw, index).is_none()) {
        return None;
    }
    let successors = op.def(rw).decl.successors;
    let is_handed = |field| successors.iter().any(|successor| successor.operands == Some(field));
    if !rw.operands_fit(op, is_handed) {
        return None;
    }
    rw.convert_operands(op, is_handed);
    Some(())
}

/// Converts the operands, blocks and results of a [`RegionBranch`] op, such as a loop, and the
/// operands of the terminators that leave it.
#[pattern]
pub fn convert_region_branch(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let is_exit = op.def(rw).may_be_terminator() && op.successors(rw).is_empty();
    let owner = if is_exit { op.parent_op(rw)? } else { op };
    rw.require(owner.implements::<dyn RegionBranch>(rw), "it is no `RegionBranch`")?;
    rw.convert_op(op).map(drop)
}

impl Converter<'_> {
    /// Replaces `op` with one of its kind that has the converted operands, block arguments, result
    /// types and [attributes](TypeConverter::convert_attr). It declines, with no change, if all types
    /// stay, or if a field cannot hold what it would become.
    pub fn convert_op(&mut self, op: impl AsOp) -> Option<Op> {
        let (op, converter) = (op.op(), self.types());
        let is_legal = converter.is_legal_op(op, self)
            && converter.has_legal_blocks(op, self)
            && converter.has_legal_attrs(op, self);
        self.require(!is_legal, "none of its types changes")?;
        let fits = self.operands_fit(op, |_| true) && self.results_fit(op);
        self.require(fits, "one of its fields cannot hold the converted values")?;
        let types: Vec<_> = op.result_types(self).map(|ty| converter.convert(ty)).collect();
        let state = OpState::like(op, self).results(types.concat());
        let convert = |state: OpState, entry: NamedAttr| {
            Ok(state.attr(entry.name, converter.convert_attr(entry.value)?))
        };
        let state = op.attrs(self).try_fold(state, convert);
        let mut state =
            match state.and_then(|it| check_attrs(it.def, &it.slots, usize::MAX).map(|()| it)) {
                Ok(state) => state,
                Err(error) => return self.decline(&error.message),
            };
        if let Sizing::Stored(slot) = state.def.layout().results {
            let fields = (0..).map(ResultField).take(state.def.decl.results.len());
            let length = |it: ResultField| types[it.range(op, self)].iter().map(Vec::len).sum();
            state.slots[slot] = Some(sizes_attr(fields.map(length)));
        }
        let new = Rewriter::before(self, op).create(state);
        self.convert_operands(new, |_| true);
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

    /// Whether each operand field still holds its own values once those of the `chosen` are converted.
    fn operands_fit(&self, op: Op, chosen: impl Fn(OperandField) -> bool) -> bool {
        let def = op.def(self);
        let fields = (0..).map(OperandField).map(|it| (it.values(op, self), chosen(it)));
        self.fields_fit(def.decl.operands, def.layout().operands, fields)
    }

    fn results_fit(&self, op: Op) -> bool {
        let def = op.def(self);
        let fields = (0..).map(|index| (ResultField(index).values(op, self), true));
        self.fields_fit(def.decl.results, def.layout().results, fields)
    }

    /// `values` has those of each field, and whether they are converted.
    fn fields_fit<'v>(
        &self,
        fields: &[ValueDef],
        sizing: Sizing,
        values: impl Iterator<Item = (&'v [Value], bool)>,
    ) -> bool {
        let mut shared_length = None;
        fields.iter().zip(values).all(|(field, (values, is_converted))| {
            let count = |it: &Value| if is_converted { self.count_for(*it) } else { 1 };
            let is_list = matches!(field.arity, Arity::Variadic | Arity::Nested(_));
            let length: usize = values.iter().map(count).sum();
            let is_shared = field.arity != Arity::Single && matches!(sizing, Sizing::Equal(_));
            let converted = values.iter().flat_map(|value| self.types().convert(value.ty(self)));
            (!is_converted || converted.clone().all(field.accepts))
                && (is_list || values.iter().all(|value| count(value) == 1))
                && (!is_shared || *shared_length.get_or_insert(length) == length)
        })
    }

    /// How many values `value` becomes.
    fn count_for(&self, value: Value) -> usize {
        self.types().convert(value.ty(self)).len()
    }

    /// Converts the operands of the `chosen` fields, all at once: fields of equal length cannot be
    /// told apart while only some are converted.
    fn convert_operands(&mut self, op: Op, chosen: impl Fn(OperandField) -> bool) {
        let (def, old) = (op.def(self), op.operands(self).to_vec());
        let (mut new, mut lengths) = (Vec::new(), Vec::new());
        if def.decl.operands.is_empty() {
            new = self.converted_all(&old);
        }
        for field in (0..).map(OperandField).take(def.decl.operands.len()) {
            let (values, start) = (&old[field.range(op, self)], new.len());
            if chosen(field) {
                if let Some(slot) = field.group_slot(def) {
                    let length = |group: &[Value]| group.iter().map(|&it| self.count_for(it)).sum();
                    let sizes = sizes_attr(field.groups(op, self).into_iter().map(length));
                    op.set_slot(self, slot, Some(sizes));
                }
                new.extend(self.converted_all(values));
            } else {
                new.extend(values);
            }
            lengths.push(new.len() - start);
        }
        if let Sizing::Stored(slot) = def.layout().operands {
            op.set_slot(self, slot, Some(sizes_attr(lengths.into_iter())));
        }
        op.splice_operands(self, 0..old.len(), &new);
    }
}
