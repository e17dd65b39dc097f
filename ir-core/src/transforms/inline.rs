//! Replaces calls with the bodies of their functions.
//!
//! ```mlir
//! func.func private @twice(%x: i32) -> i32 { %y = arith.addi %x, %x : i32  return %y : i32 }
//! %b = func.call @twice(%a) : (i32) -> i32      // becomes  %b = arith.addi %a, %a : i32
//! ```
//!
//! Inlining callees first would fill each function of a chain with all those below it, which is
//! quadratic work for functions that are then erased. So callers go first, and only those that are
//! still reachable from a public symbol: the calls among the copied ops go back on the caller's
//! worklist, and every copied op stays in the output.
//!
//! It ends because one function of each cycle of calls is never inlined. What is left of the call
//! graph has no cycle, so a copied call names a function further down than the call that it came from.

use ir_macros::{interface, model, pass};
use rustc_hash::FxHashSet;

use super::symbol_dce::erase_dead_symbols;
use crate::analysis::CallGraph;
use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ensure;
use crate::ir::builtin::Builtin;
use crate::ir::context::Context;
use crate::ir::control::{CallLike, FunctionLike, LoopLike, RegionBranch};
use crate::ir::interface::DialectInterfaces;
use crate::ir::op::OpState;
use crate::ir::storage::{Block, InsertPoint, Ir, Mapping, Op, Region, Rewriter, Value};
use crate::ir::traits::{ReturnLike, SymbolTable};
use crate::pass::{Pass, PassManager, PassState, Pipeline};

/// A call under more ops than this stays, so that chains of calls do not nest deeper than text may.
const DEEPEST_CALL: usize = 128;

/// Lets `--inline` copy a dialect's ops into callers. A function with an op of a dialect that lacks
/// this interface stays as it is, so the least is `#[model] impl Inlining for MyDialect {}`.
#[interface(dialect)]
pub trait Inlining {
    /// Whether `op`, which is in a function, means the same once that is copied into `region`.
    fn may_copy(&self, _op: Op, _ir: &Ir, _region: Region) -> bool {
        true
    }

    /// Whether `call`, which is of this dialect, may be replaced with the body of `callee`.
    fn may_inline_call(&self, _call: Op, _ir: &Ir, _callee: Op) -> bool {
        true
    }

    /// Whether `region`, of an op of this dialect, may take in the body of `callee`.
    fn may_inline_into(&self, _region: Region, _ir: &Ir, _callee: Op) -> bool {
        true
    }

    /// The unconditional branch to `block` that stands for a return from one of this dialect's
    /// functions. Without one, only functions of one block are inlined.
    fn branch(&self, _ir: &Ir, _block: Block, _operands: &[Value]) -> Option<OpState> {
        None
    }

    /// The op that casts `value` to `ty`, for one of this dialect's calls whose types are only
    /// [compatible](CallLike::are_compatible) with its callee's. Without one, such a call stays.
    fn cast(&self, _ir: &Ir, _value: Value, _ty: Type) -> Option<OpState> {
        None
    }
}

#[model]
impl Inlining for Builtin {}

/// Replaces calls with the bodies of their functions, and erases the private functions that are no
/// longer called.
#[pass(title = "Inliner", unsupported = "inlining-threshold=4294967295 op-pipelines=")]
#[non_exhaustive]
pub struct Inline {
    /// The passes that simplify the functions before and after each round.
    #[option(default = "canonicalize".into())]
    pub default_pipeline: String,
    /// The most rounds. Simplifying may turn an indirect call into one for the next round.
    #[option(default = 4)]
    pub max_iterations: u32,
    /// The most ops that one function may gain in a round.
    #[option(default = 1_000_000)]
    pub max_growth: usize,
}

impl Inline {
    fn simplifier(&self) -> Result<Pipeline> {
        let mut pipeline = Pipeline::new();
        if !self.default_pipeline.is_empty() {
            pipeline.nest_any().add_text(&self.default_pipeline)?;
        }
        Ok(pipeline)
    }
}

impl Pass for Inline {
    fn initialize(&mut self, context: &Context) -> Result {
        self.simplifier()?.prepare(context)
    }

    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        ensure!(op.has_trait::<SymbolTable>(ir), "`{}` is no symbol table", op.name(ir));
        let mut simplifier = PassManager::new(self.simplifier()?);
        simplifier.verify_each = false;
        let mut log = Vec::new();
        simplifier.run_on(op, ir, &mut log)?;
        // Inlining keeps every cycle going through these, so they hold for all rounds.
        let mut recursive = FxHashSet::default();
        for _ in 0..self.max_iterations {
            recursive.extend(CallGraph::of(op, ir).cycle_breakers());
            let dialects = ir.context().dialect_interfaces();
            let (round, mut changed) = (Round { dialects, recursive: &recursive }, false);
            erase_dead_symbols(
                op,
                ir,
                |op, ir| body_of(op, ir).is_some(),
                |caller, ir| {
                    changed |= round.inline_in(caller, self.max_growth, ir);
                },
            );
            if !changed {
                break;
            }
            simplifier.run_on(op, ir, &mut log)?;
        }
        state.log(String::from_utf8_lossy(&log));
        Ok(())
    }
}

fn body_of(function: Op, ir: &Ir) -> Option<Region> {
    let body = function.interface::<dyn FunctionLike>(ir)?.body_region(ir);
    (!body.is_empty(ir)).then_some(body)
}

/// One pass over all callers, between two runs of the simplifying pipeline.
struct Round<'a> {
    dialects: DialectInterfaces<dyn Inlining>,
    /// The functions that break the cycles of calls.
    recursive: &'a FxHashSet<Op>,
}

/// A call that can be inlined.
struct Site {
    call: Op,
    arguments: Vec<Value>,
    body: Region,
    /// The interface of the callee's dialect.
    dialect: Box<dyn Inlining>,
    /// That of the call's dialect.
    caster: Box<dyn Inlining>,
}

impl Round<'_> {
    /// Tells whether it inlined a call.
    fn inline_in(&self, caller: Op, max_growth: usize, ir: &mut Ir) -> bool {
        if caller.has_trait::<SymbolTable>(ir) {
            return false;
        }
        let is_call = |op: &Op, ir: &Ir| op.implements::<dyn CallLike>(ir);
        // The last call goes first, so that splitting a block at each moves every op only once.
        let mut calls: Vec<Op> = caller.walk(ir).skip(1).filter(|op| is_call(op, ir)).collect();
        let (mut growth, mut changed) = (0, false);
        while growth < max_growth
            && let Some(call) = calls.pop()
        {
            let Some(site) = self.site(call, ir) else { continue };
            let copies = site.inline(ir);
            calls.extend(copies.iter().filter(|op| !op.is_erased(ir) && is_call(op, ir)));
            (growth, changed) = (growth + copies.len(), true);
        }
        changed
    }

    /// What it takes to inline `call`, if that is allowed.
    fn site(&self, call: Op, ir: &Ir) -> Option<Site> {
        if call.is_erased(ir) {
            return None;
        }
        let model = call.interface::<dyn CallLike>(ir)?;
        let callee = model.resolve(ir).filter(|it| !self.recursive.contains(it))?;
        let (body, region) = (body_of(callee, ir)?, call.parent_region(ir)?);
        let arguments = call.operands(ir).get(model.argument_range(ir))?.to_vec();
        let dialect_of = |op| self.dialects.for_op(op, ir);
        let (dialect, caster) = (dialect_of(callee)?, dialect_of(call)?);

        let can_become = |values: &[Value], targets: &[Value]| {
            let fits = |(&value, ty): (&Value, Type)| {
                value.ty(ir) == ty || caster.cast(ir, value, ty).is_some()
            };
            values.len() == targets.len()
                && values.iter().zip(targets.iter().map(|it| it.ty(ir))).all(fits)
        };
        let returns_fit = |exit: Op| {
            exit.has_trait::<ReturnLike>(ir) && can_become(exit.operands(ir), call.results(ir))
        };
        let blocks_fit = || {
            let takes_blocks = region.def(ir).is_some_and(|it| !it.single_block && !it.graph);
            let can_branch = |entry| dialect.branch(ir, entry, &arguments).is_some();
            is_straight(body, ir) || (takes_blocks && body.entry(ir).is_some_and(can_branch))
        };
        let is_legal = !call.def(ir).may_be_terminator()
            && call.ancestors(ir).nth(DEEPEST_CALL).is_none()
            && !callee.contains(ir, call)
            // The symbols that the body names must mean the same in the caller.
            && call.symbol_table(ir) == callee.parent_op(ir)
            && can_become(&arguments, body.arguments(ir))
            && body.exits(ir).all(returns_fit)
            && blocks_fit()
            // The callee gives its stack back on each return, which its inlined ops would not.
            && !(callee.body_grows_stack(ir) && self.may_repeat(call, ir))
            && caster.may_inline_call(call, ir, callee)
            && dialect_of(region.parent_op(ir)?)?.may_inline_into(region, ir, callee)
            && body.walk(ir).all(|op| dialect_of(op).is_some_and(|it| it.may_copy(op, ir, region)));
        is_legal.then_some(Site { call, arguments, body, dialect, caster })
    }

    /// Whether `op` may run again before the stack frame that it is in is given back.
    fn may_repeat(&self, mut op: Op, ir: &Ir) -> bool {
        while let Some((block, parent)) = op.parent_block(ir).zip(op.parent_op(ir)) {
            if !block.is_entry(ir) && is_on_cycle(block, ir) {
                return true;
            } else if parent.restores_stack(ir) {
                return op.ancestors(ir).any(|it| self.recursive.contains(&it));
            }
            let reenters = |model: Box<dyn RegionBranch>| {
                parent.exits(ir).flat_map(|it| model.edges(ir, it)).any(|it| it.target.is_some())
            };
            if parent.implements::<dyn LoopLike>(ir)
                || parent.interface::<dyn RegionBranch>(ir).is_none_or(reenters)
            {
                return true;
            }
            op = parent;
        }
        false
    }
}

/// Whether branches may lead from `block` back to it. After a long search the answer is yes.
fn is_on_cycle(block: Block, ir: &Ir) -> bool {
    const MOST_BLOCKS: usize = 256;
    let (mut seen, mut worklist) = (FxHashSet::default(), vec![block]);
    while seen.len() < MOST_BLOCKS
        && let Some(next) = worklist.pop()
    {
        worklist.extend(next.successors(ir).iter().filter(|&&it| seen.insert(it)));
    }
    seen.contains(&block) || seen.len() >= MOST_BLOCKS
}

/// Whether `body` is one block that ends by returning.
fn is_straight(body: Region, ir: &Ir) -> bool {
    body.single_block(ir).is_some() && body.exits(ir).next().is_some()
}

impl Site {
    /// Returns all the ops that it copied.
    fn inline(&self, ir: &mut Ir) -> Vec<Op> {
        debug_assert_eq!(self.body.arguments(ir).len(), self.arguments.len());
        let location = self.call.location(ir);
        let rw = &mut Rewriter::before(ir, self.call);
        let types: Vec<Type> = self.body.arguments(rw).iter().map(|it| it.ty(rw)).collect();
        let arguments = self.cast_all(rw, &self.arguments, &types);
        let copies = match is_straight(self.body, rw) {
            true => self.copy_ops(rw, &arguments),
            false => self.copy_blocks(rw, &arguments),
        };
        for &op in &copies {
            op.set_location(ir, Location::call_site(op.location(ir), location));
        }
        copies
    }

    /// `values` as values of `types`.
    fn cast_all(&self, rw: &mut Rewriter<'_>, values: &[Value], types: &[Type]) -> Vec<Value> {
        let cast = |(&value, &ty): (&Value, &Type)| match value.ty(rw) == ty {
            true => value,
            false => {
                rw.value(self.caster.cast(rw, value, ty).expect("it had a cast for these types"))
            }
        };
        values.iter().zip(types).map(cast).collect()
    }

    /// Puts the ops of a body of one block in the place of the call.
    fn copy_ops(&self, rw: &mut Rewriter<'_>, arguments: &[Value]) -> Vec<Op> {
        let mut mapping = Mapping::new();
        mapping.insert_all(self.body.arguments(rw), arguments);
        let mut ops: Vec<Op> = self.body.ops(rw).collect();
        let returned = ops.pop().map_or(Vec::new(), |exit| exit.operands(rw).to_vec());
        ops.iter_mut().for_each(|op| *op = rw.clone_op(*op, &mut mapping));
        let returned: Vec<Value> = returned.iter().map(|&it| mapping.value(it)).collect();
        let results = self.cast_all(rw, &returned, &Vec::from_iter(self.call.result_types(rw)));
        rw.replace(self.call, results);
        ops.iter().flat_map(|op| op.walk(rw)).collect()
    }

    /// Splits the block after the call, and copies the body's blocks between the halves. Each return
    /// becomes a branch to the second half, whose arguments stand for the call's results.
    fn copy_blocks(&self, rw: &mut Rewriter<'_>, arguments: &[Value]) -> Vec<Op> {
        let (before, location) = (rw.block(), rw.location());
        let region = before.parent_region(rw).expect("a call is in a region");
        let after = rw.split_block(InsertPoint::after(rw, self.call));
        let types: Vec<Type> = self.call.result_types(rw).collect();
        let results: Vec<Value> =
            types.iter().map(|&ty| after.add_argument(rw, ty, location)).collect();
        let entry = rw.clone_blocks(self.body, region, Some(after), &mut Mapping::new());
        let blocks = std::iter::successors(entry, |block| block.next(rw));
        let blocks: Vec<Block> = blocks.take_while(|&block| block != after).collect();
        for &block in &blocks {
            let Some(exit) = block.terminator(rw).filter(|it| it.successors(rw).is_empty()) else {
                continue;
            };
            let (returned, rw) = (exit.operands(rw).to_vec(), &mut Rewriter::before(rw, exit));
            let returned = self.cast_all(rw, &returned, &types);
            if let Some(branch) = self.dialect.branch(rw, after, &returned) {
                rw.replace_with(exit, branch);
            }
        }
        let copies = blocks.iter().flat_map(|block| block.walk(rw)).collect();
        rw.replace(self.call, results);
        rw.inline_block(blocks[0], InsertPoint::End(before), arguments);
        copies
    }
}
