//! `--convert-cf-to-llvm`.

use dialect_cf::{Assert, Branch, CondBranch, Switch};
use dialect_llvm::{self as llvm, FuncType, Linkage, Llvm};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use crate::convert::{self, IndexBitwidth, patterns};
use crate::external::{c_string, call_external, declare};
use crate::types::{checked_llvm_type, pointer};

/// Lowers the cf dialect to the llvm dialect.
#[pass(creates(Llvm))]
#[non_exhaustive]
pub struct ConvertCfToLlvm {
    /// The width of an `index`.
    pub index_bitwidth: IndexBitwidth,
}

impl Pass for ConvertCfToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert::to_llvm(patterns(), op, ir, state)?;
        if op.for_each_scope(ir, &|scope, ir| Ok(lower_asserts(scope, ir, false)))? {
            state.preserve_all_unless(true);
        }
        Ok(())
    }
}

pub(crate) fn patterns() -> Vec<ConversionPattern> {
    patterns![branch, cond_branch, switch]
        .into_iter()
        .map(|it| it.guarded(convert_successors))
        .collect()
}

/// Gives the blocks that `op` leads to their new types. The other branches there follow in this pass.
fn convert_successors(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let unfit = op.operand_types(rw).find(|&ty| checked_llvm_type(ty).is_none());
    if let Some(ty) = unfit {
        return rw.decline(format_args!("llvm has no type for {ty}"));
    }
    for index in 0..op.successors(rw).len() {
        convert_arguments(rw, op.successors(rw)[index]);
    }
    Some(())
}

pub(crate) fn convert_arguments(rw: &mut Converter<'_>, block: Block) {
    if !rw.types().are_legal(block.argument_types(rw)) {
        let types: Vec<_> = block.argument_types(rw).map(|ty| rw.types().convert(ty)).collect();
        rw.convert_block(block, &types);
    }
}

#[pattern]
fn branch(op: Branch, rw: &mut Converter, dest_operands: Vec<Value>) -> Option<()> {
    rw.replace_with(op, llvm::Br::build(&dest_operands, op.dest(rw)));
    Some(())
}

#[pattern]
fn cond_branch(
    op: CondBranch,
    rw: &mut Converter,
    true_dest_operands: Vec<Value>,
    false_dest_operands: Vec<Value>,
) -> Option<()> {
    let (condition, yes, no) = (op.condition(rw), op.true_dest(rw), op.false_dest(rw));
    let new = llvm::CondBr::build(condition, &true_dest_operands, &false_dest_operands, yes, no);
    rw.replace_with(op, new.branch_weights(op.branch_weights(rw)));
    Some(())
}

#[pattern]
fn switch(op: Switch, rw: &mut Converter, flag: Value, default_operands: Vec<Value>) -> Option<()> {
    let lists: Vec<Vec<Value>> = op.case_operands(rw).into_iter().map(Vec::from).collect();
    let lists: Vec<Vec<Value>> = lists.iter().map(|list| rw.converted_all(list)).collect();
    let lists: Vec<&[Value]> = lists.iter().map(Vec::as_slice).collect();
    let values = op.case_values(rw).and_then(|old| {
        DenseElementsAttr::from_scalars(old.ty().with_element(flag.ty(rw)), op.values(rw)).ok()
    });
    let (default, cases) = (op.default_destination(rw), op.case_destinations(rw).to_vec());
    let new = llvm::Switch::build(flag, &default_operands, &lists, default, &cases);
    rw.replace_with(op, new.case_values(values));
    Some(())
}

/// What checked code calls, with a message and a place, when an assertion fails.
const CHECK_FAILED: &str = "ir_check_failed";

/// Turns the assertions in the blocks of `function` into branches, and tells whether it had any.
pub(crate) fn lower_asserts(function: Op, ir: &mut Ir, is_checked: bool) -> bool {
    if !function.implements::<dyn FunctionLike>(ir) {
        return false;
    }
    let body = function.regions(ir)[0];
    let asserts: Vec<Assert> = body.ops(ir).filter_map(|op| op.cast(ir)).collect();
    // From the last to the first, so that no op moves twice as its block is split.
    for &assert in asserts.iter().rev() {
        let (condition, message) = (assert.arg(ir), assert.msg(ir));
        let rw = &mut Rewriter::before(ir, assert);
        let rest = rw.split_block(InsertPoint::after(rw, assert));
        let failure = rw.build_block(body, &[], |rw, _| {
            let message = c_string(rw, message.as_bytes());
            if is_checked {
                report_with_place(rw, message)
            } else {
                abort(rw, &[message])
            }
            rw.block()
        });
        rw.replace_with(assert, llvm::CondBr::build(condition, &[], &[], rest, failure));
    }
    !asserts.is_empty()
}

fn report_with_place(rw: &mut Rewriter<'_>, message: Value) {
    let place = rw.location().file_range().map_or_else(
        || "unknown place".into(),
        |it| format!("{}:{}:{}", it.file.as_str(), it.line, it.column),
    );
    let place = c_string(rw, place.as_bytes());
    let (name, ty) = (StringAttr::new(CHECK_FAILED), FuncType::of(&[pointer(); 2], None));
    declare(rw, name, move |rw| {
        let function = rw.create(llvm::Function::build(name, ty).linkage(Linkage::Internal));
        rw.build_block(function.regions(rw)[0], ty.inputs(), |rw, it| abort(rw, &[it[1], it[0]]));
    });
    rw.create(llvm::Call::direct(name, ty, &[message, place]));
    rw.create(llvm::Unreachable::build());
}

/// Prints `lines`, and ends the program.
fn abort(rw: &mut Rewriter<'_>, lines: &[Value]) {
    for &line in lines {
        call_external(rw, "puts", &[line], None);
    }
    let all_streams = rw.value(llvm::Zero::build(pointer()));
    call_external(rw, "fflush", &[all_streams], Some(Type::i32()));
    call_external(rw, "abort", &[], None);
    rw.create(llvm::Unreachable::build());
}
