//! Runs ops, blocks and functions, and is what an op with control flow or effects drives.

use std::any::Any;
use std::fmt::Display;
use std::io::Write;
use std::rc::Rc;

use ir_macros::interface;
use rustc_hash::FxHashMap;

use super::evaluation::Evaluator;
use super::heap::Heap;
use super::lifetimes::Lifetimes;
use super::memory::Owner;
use super::meter::METER;
use super::program::{self, Action, Step};
use super::unsupported;
use super::{Data, Datum, Elements, Evaluate};
use crate::data::attrs::{Attr, SymbolRefAttr};
use crate::data::diagnostic::Result;
use crate::ir::control::{CallLike, Callee, FunctionLike};
use crate::ir::op::{AsOp, Mixed};
use crate::ir::storage::{Block, Ir, Op, Region, SideTable, Value};
use crate::{bail, ensure, stack};

/// An op that runs regions, chooses a successor, or has effects that no function of its operands has.
///
/// Constants, calls, functions, branches with one successor and terminators that only hand on their
/// operands need no model. An op that has `evaluate` too is folded by that, and run by this.
#[interface]
pub trait Execute {
    /// Does what the op does, and [sets](Machine::set) its results. An error is undefined behaviour,
    /// unless it is made by [`unsupported`].
    fn execute(&self, machine: &mut Machine<'_>) -> Result;
}

/// How control has left a region.
#[non_exhaustive]
pub struct Exit {
    /// The terminator, if the block has one.
    pub op: Option<Op>,
    /// Its operands.
    pub values: Vec<Datum>,
}

enum Flow {
    Jump(Block, Vec<Datum>),
    Exit(Exit),
}

pub(super) type External<'a> =
    Rc<dyn Fn(&mut Machine<'_>, Op, &[Datum]) -> Result<Vec<Datum>> + 'a>;
pub(super) type Observer<'a> = Box<dyn FnMut(Op) + 'a>;
type Frame = SideTable<Value, Datum>;

/// The state of a running program.
pub struct Machine<'a> {
    ir: &'a Ir,
    /// The op that is being run.
    op: Op,
    frame: Frame,
    /// For each function, the frames of calls that have ended. SSA lets no value in them be read.
    spare_frames: FxHashMap<Op, Vec<Frame>>,
    blocks: FxHashMap<Block, Rc<[Step]>>,
    lifetimes: Lifetimes,
    flow: Option<Flow>,
    scopes: Vec<Rc<dyn Any>>,
    globals: FxHashMap<Op, Datum>,
    scratch: [Vec<Datum>; 2],
    pub(super) heap: Heap,
    pub(super) calls_left: usize,

    pub(super) externals: FxHashMap<String, External<'a>>,
    pub(super) observer: Option<Observer<'a>>,
    pub(super) output: Box<dyn Write + 'a>,
}

/// How many calls an error shows.
const LONGEST_TRACE: usize = 24;

/// The poison that the op has read as a number, since it last wrote or set anything.
fn take_taint() -> Option<Datum> {
    METER.with(|meter| meter.taint.take()).map(Datum::Poison)
}

fn check_untainted() -> Result {
    take_taint().map_or(Ok(()), |poison| poison.check_defined("depends on"))
}

/// Values.
impl<'a> Machine<'a> {
    pub(super) fn new(ir: &'a Ir) -> Self {
        Self {
            ir,
            op: ir.root(),
            frame: Frame::with_default(Datum::POISON),
            spare_frames: FxHashMap::default(),
            blocks: FxHashMap::default(),
            lifetimes: Lifetimes::default(),
            flow: None,
            scopes: Vec::new(),
            globals: FxHashMap::default(),
            scratch: Default::default(),
            heap: Heap::default(),
            calls_left: 0,

            externals: FxHashMap::default(),
            observer: None,
            output: Box::new(std::io::stdout()),
        }
    }

    /// The program.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// What `value` is now. It is an error if that is poison, unless it is taken as a [`Datum`].
    #[inline]
    pub fn get<T: Data>(&self, value: Value) -> Result<T> {
        let datum = &self.frame[value];
        T::from_datum(datum, value.ty(self.ir)).ok_or_else(|| datum.mismatch::<T>("an operand"))
    }

    /// What each of `values` is now.
    pub fn get_all<T: Data>(&self, values: &[Value]) -> Result<Vec<T>> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    /// What each of `operands` is now, for an op that hands them on and does not ask for them again. A
    /// tensor that nothing else will read is given away, so that it can be updated without a copy.
    pub fn take(&mut self, operands: &[Value]) -> Vec<Datum> {
        let is_owned = |value| {
            self.lifetimes.last_uses.get(&self.op).is_some_and(|it| it.owned.contains(&value))
        };
        let take = |&value: &Value| match &mut self.frame[value] {
            datum @ Datum::Shaped(_) if is_owned(value) => std::mem::replace(datum, Datum::POISON),
            datum => datum.clone(),
        };
        operands.iter().map(take).collect()
    }

    /// What each entry of a list of constants and indices is now.
    pub fn get_mixed(&self, list: &[Mixed]) -> Result<Vec<i64>> {
        list.iter()
            .map(|entry| entry.as_value().map_or(Ok(entry.to_static()), |it| self.get(it)))
            .collect()
    }

    /// Sets a result of the op. New memory that is given as a memref is allocated on the heap.
    pub fn set(&mut self, value: Value, to: impl Data) -> Result {
        let ty = value.ty(self.ir);
        let datum =
            take_taint().map_or_else(|| to.into_datum(ty), |poison| poison.into_datum(ty))?;
        if let Datum::Buffer(view) = &datum {
            self.heap.adopt(view, Owner::Heap, self.op.location(self.ir));
        }
        self.frame[value] = datum;
        Ok(())
    }

    /// Sets a result of the op to a new buffer that the program may free, but need not.
    pub fn lend(&mut self, value: Value, buffer: Elements) -> Result {
        self.heap.adopt(&buffer, Owner::Lent, self.op.location(self.ir));
        self.set(value, buffer)
    }

    /// Sets all results of the op.
    pub fn set_results(&mut self, results: Vec<Datum>) -> Result {
        let values = self.op.results(self.ir);
        ensure!(
            values.len() == results.len(),
            "has {} results, but is given {}",
            values.len(),
            results.len()
        );
        values.iter().zip(results).try_for_each(|(&value, datum)| self.set(value, datum))
    }

    /// Frees a buffer.
    pub fn free<T>(&mut self, buffer: &Elements<T>) -> Result {
        self.heap.free(&buffer.typed(), self.op.location(self.ir))
    }

    /// The value of the global that `definition` defines, which `initial` gives on first use. A
    /// memref lasts as long as the machine, and must not be written if it `is_constant`.
    pub fn global(
        &mut self,
        definition: Op,
        is_constant: bool,
        initial: impl FnOnce() -> Result<Datum>,
    ) -> Result<Datum> {
        if let Some(known) = self.globals.get(&definition) {
            return Ok(known.clone());
        }
        let datum = initial()?;
        if let Datum::Buffer(view) = &datum {
            let owner = if is_constant { Owner::Constant } else { Owner::Outside };
            self.heap.adopt(view, owner, definition.location(self.ir));
        }
        Ok(self.globals.entry(definition).or_insert(datum).clone())
    }

    /// Writes to the program's output.
    pub fn print(&mut self, text: impl Display) -> Result {
        Ok(write!(self.output, "{text}")?)
    }

    /// Counts work that the op does by itself, besides reading and writing elements, against the
    /// [limit](super::Limits::max_steps) on steps.
    pub fn spend(&mut self, steps: u64) -> Result {
        METER.with(|meter| meter.spend(steps))
    }
}

/// Control.
impl Machine<'_> {
    /// Runs `region` with these arguments, and returns the operands of the terminator that leaves it.
    pub fn run(&mut self, region: Region, arguments: Vec<Datum>) -> Result<Vec<Datum>> {
        Ok(self.run_to_exit(region, arguments)?.values)
    }

    /// Like [`run`](Self::run), but also tells which terminator that was.
    pub fn run_to_exit(&mut self, region: Region, arguments: Vec<Datum>) -> Result<Exit> {
        let Some(entry) = region.entry(self.ir) else {
            return Ok(Exit { op: None, values: Vec::new() });
        };
        check_untainted()?;
        let (outer, mut next) = (self.op, Flow::Jump(entry, arguments));
        let exit = stack::grow(|| {
            loop {
                match next {
                    Flow::Jump(block, arguments) => next = self.block(block, arguments)?,
                    Flow::Exit(exit) => return Ok(exit),
                }
            }
        });
        self.op = outer;
        exit
    }

    /// Has control go on at the op's successor at `index`, with the operands that it declares for it.
    pub fn branch(&mut self, index: usize) -> Result {
        let (op, ir) = (self.op, self.ir);
        let operands = op.successor_operands(ir, index).unwrap_or_default();
        self.flow =
            Some(Flow::Jump(op.successors(ir)[index], self.take(&op.operands(ir)[operands])));
        Ok(())
    }

    /// Has control leave the region around the op too, as a `return` inside a loop does.
    pub fn leave(&mut self, exit: Exit) {
        self.flow = Some(Flow::Exit(exit));
    }

    /// Calls `body` for each of `iterations`, which the program may run at the same time. It is an
    /// error if one of them writes memory that another reads or writes.
    pub fn in_parallel<T>(
        &mut self,
        iterations: impl IntoIterator<Item = T>,
        mut body: impl FnMut(&mut Self, T) -> Result,
    ) -> Result {
        let tick = || METER.with(|meter| meter.clock.replace(meter.clock.get() + 1) + 1);
        let start = tick();
        iterations.into_iter().try_for_each(|iteration| {
            METER.with(|meter| meter.loops.borrow_mut().push((start, tick())));
            let result = body(self, iteration);
            METER.with(|meter| meter.loops.borrow_mut().pop());
            result
        })
    }

    /// Lets `work` write to `tensors`, or to copies of those that something else can see, and returns
    /// what they become. Accesses to them race [in parallel](Self::in_parallel) as those to buffers do.
    pub fn update_shared(
        &mut self,
        tensors: Vec<Datum>,
        work: impl FnOnce(&mut Self, &[Elements]) -> Result,
    ) -> Result<Vec<Datum>> {
        let writable = |datum| match datum {
            Datum::Shaped(view) => view.into_writable(),
            other => Err(other.mismatch::<Elements>("a shared tensor")),
        };
        let shared: Vec<Elements> = tensors.into_iter().map(writable).collect::<Result<_>>()?;
        shared.iter().for_each(|view| view.layout.memory.owner.set(Owner::Shared));
        work(self, &shared)?;
        shared.iter().for_each(|view| view.layout.memory.unshare());
        Ok(shared.into_iter().map(Datum::Shaped).collect())
    }

    /// Runs `work` as one atomic access, which races with no other.
    pub fn atomically<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let loops = METER.with(|meter| meter.loops.take());
        let result = work(self);
        METER.with(|meter| meter.loops.replace(loops));
        result
    }

    /// Runs `work`, in which the ops that it runs find `scope` by [`enclosing`](Self::enclosing).
    pub fn within<R>(&mut self, scope: Rc<dyn Any>, work: impl FnOnce(&mut Self) -> R) -> R {
        self.scopes.push(scope);
        let result = work(self);
        self.scopes.pop();
        result
    }

    /// The innermost `T` that an op around this one has given to [`within`](Self::within).
    pub fn enclosing<T: Any>(&self) -> Option<&T> {
        self.scopes.iter().rev().find_map(|scope| scope.downcast_ref())
    }

    /// Calls a [`FunctionLike`] op. One without a body must have been [defined](super::Interpreter::define).
    pub fn call(&mut self, function: impl AsOp, arguments: Vec<Datum>) -> Result<Vec<Datum>> {
        let (function, ir) = (function.op(), self.ir);
        let Some(model) = function.interface::<dyn FunctionLike>(ir) else {
            bail!("calls `{}`, which is no function", function.name(ir));
        };
        if model.is_declaration(ir) {
            let name = function.symbol_name(ir).map_or("", |name| name.as_str());
            return match self.externals.get(name).cloned() {
                Some(external) => external(self, function, &arguments),
                None => Err(unsupported(format_args!("@{name} has no body"))),
            };
        }
        if self.calls_left == 0 {
            return Err(METER.with(|meter| meter.exhausted("nested calls", "max-depth")));
        }
        let frame = self.spare_frames.get_mut(&function).and_then(Vec::pop);
        let frame = frame.unwrap_or_else(|| Frame::with_default(Datum::POISON));
        let (caller, height) = (std::mem::replace(&mut self.frame, frame), self.heap.stack.len());
        self.calls_left -= 1;
        let results = self.run(model.body_region(ir), arguments);
        self.calls_left += 1;
        self.heap.unwind(height, function.location(ir));
        self.spare_frames
            .entry(function)
            .or_default()
            .push(std::mem::replace(&mut self.frame, caller));
        results.map_err(|error| match self.op != ir.root() && error.notes.len() < LONGEST_TRACE {
            true => error.note(self.op.location(ir), "called from here"),
            false => error,
        })
    }

    fn block(&mut self, block: Block, arguments: Vec<Datum>) -> Result<Flow> {
        let ir = self.ir;
        let values = block.arguments(ir);
        ensure!(
            values.len() == arguments.len(),
            "hands {} values to a block of {} arguments",
            arguments.len(),
            values.len()
        );
        values.iter().zip(arguments).for_each(|(&value, datum)| self.frame[value] = datum);
        METER.with(|meter| meter.step())?;
        let plan = || program::steps(block, ir, &mut self.lifetimes).into();
        let steps = self.blocks.entry(block).or_insert_with(plan).clone();
        for step in &*steps {
            self.op = step.op;
            self.step(step).map_err(|error| step.op.blame(ir, error))?;
            step.last_uses.dying.iter().for_each(|&value| self.frame[value] = Datum::POISON);
            if let Some(flow) = self.flow.take() {
                return Ok(flow);
            }
        }
        Ok(Flow::Exit(Exit { op: None, values: Vec::new() }))
    }

    #[inline]
    fn step(&mut self, step: &Step) -> Result {
        let (op, ir) = (step.op, self.ir);
        METER.with(|meter| meter.step())?;
        if let Some(observer) = &mut self.observer {
            observer(op);
        }
        match &step.action {
            Action::Evaluate(model) => self.evaluate(step, &**model),
            Action::Execute(model) => {
                let height = self.heap.stack.len();
                model.execute(self)?;
                check_untainted()?;
                if step.restores_stack {
                    self.heap.unwind(height, op.location(ir));
                }
                if self.flow.is_none() && op.layout(ir).is_terminator {
                    self.exit(step);
                }
                Ok(())
            }
            &Action::Constant(attr) => {
                let result = op.results(ir)[0];
                let datum = || match Datum::of_constant(attr, ir.context())? {
                    // A splat stores one element, and a buffer needs them all.
                    Datum::Shaped(view) if result.ty(ir).is_memref() && view.is_splat() => {
                        view.copy()?.into_datum(result.ty(ir))
                    }
                    datum => datum.into_datum(result.ty(ir)),
                };
                self.frame[result] = if result.ty(ir).is_shaped() {
                    self.global(op, true, datum)?
                } else {
                    datum()?
                };
                Ok(())
            }
            Action::Call(model) => self.call_like(step, &**model),
            Action::Branch => self.branch(0),
            Action::Exit => {
                self.exit(step);
                Ok(())
            }
            Action::Nothing => Ok(()),
            Action::Unknown => Err(unsupported("give it `evaluate`, or a model of `Execute`")),
        }
    }

    #[inline]
    fn operand(&mut self, step: &Step, value: Value) -> Datum {
        match step.last_uses.owned.contains(&value) {
            true => std::mem::replace(&mut self.frame[value], Datum::POISON),
            false => self.frame[value].clone(),
        }
    }

    fn exit(&mut self, step: &Step) {
        let values =
            step.op.operands(self.ir).iter().map(|&value| self.operand(step, value)).collect();
        self.leave(Exit { op: Some(step.op), values });
    }

    #[inline]
    fn evaluate(&mut self, step: &Step, model: &dyn Evaluate) -> Result {
        let (op, ir) = (step.op, self.ir);
        let [mut operands, mut results] = std::mem::take(&mut self.scratch);
        operands.extend(op.operands(ir).iter().map(|&value| self.operand(step, value)));
        Evaluator { op, ir, model }.run(&mut operands, &mut results, &mut self.heap)?;
        operands.clear();
        op.results(ir)
            .iter()
            .zip(results.drain(..))
            .for_each(|(&value, it)| self.frame[value] = it);
        self.scratch = [operands, results];
        Ok(())
    }

    fn call_like(&mut self, step: &Step, call: &dyn CallLike) -> Result {
        let (op, ir) = (step.op, self.ir);
        let name = match call.target(ir) {
            Callee::Symbol(name) => Some(name),
            // A function as a value is the constant that names it.
            Callee::Value(callee) => self.get::<Attr>(callee)?.cast::<SymbolRefAttr>(),
        };
        let Some(function) = name.and_then(|name| op.resolve_symbol(ir, name)) else {
            bail!("calls something that is no function");
        };
        let arguments = op.operands(ir)[call.argument_range(ir)].iter();
        let arguments = arguments.map(|&value| self.operand(step, value)).collect();
        let results = self.call(function, arguments)?;
        self.set_results(results)
    }
}
