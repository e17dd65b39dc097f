//! The interpreter as a library: calls functions with Rust values, within limits.

use std::io::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::data::{from_data, to_data};
use super::memory::Owner;
use super::meter::{METER, Purpose, metered};
use super::{DataList, Datum, Elements, HeapUsage, Machine};
use crate::data::diagnostic::{Diagnostic, Error, Result};
use crate::data::location::Location;
use crate::data::types::FunctionType;
use crate::ir::control::FunctionLike;
use crate::ir::storage::{Ir, Op};

/// What one call may spend.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The most ops that it runs and elements that it reads or writes.
    pub max_steps: u64,
    /// The most calls that are under way at once.
    pub max_depth: usize,
    /// The most bytes in tensors, vectors and buffers at once.
    pub max_memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_steps: 1_000_000_000, max_depth: 10_000, max_memory: 1 << 30 }
    }
}

/// Why a call has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The program has undefined behaviour.
    Undefined,
    /// It has an op or a function whose meaning is not known.
    Unsupported,
    /// It exceeds one of the [`Limits`].
    Limit,
}

/// Runs the functions of a verified program. Globals keep their values from one call to the next.
pub struct Interpreter<'a> {
    machine: Machine<'a>,
    /// What each call may spend.
    pub limits: Limits,
}

impl<'a> Interpreter<'a> {
    /// An interpreter that prints to standard output, and knows no external function.
    pub fn new(ir: &'a Ir) -> Self {
        Self { machine: Machine::new(ir), limits: Limits::default() }
    }

    /// Sets where the program's output goes.
    pub fn set_output(&mut self, output: impl Write + 'a) {
        self.machine.output = Box::new(output);
    }

    /// Has `observer` called before each op is run.
    pub fn observe(&mut self, observer: impl FnMut(Op) + 'a) {
        self.machine.observer = Some(Box::new(observer));
    }

    /// Gives a body to the function that the program declares as `name`:
    /// `define("hypot", |_, (x, y): (f64, f64)| Ok(x.hypot(y)))`.
    pub fn define<A: DataList, R: DataList>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Machine<'_>, A) -> Result<R> + 'a,
    ) {
        let external = move |machine: &mut Machine<'_>, function: Op, arguments: &[Datum]| {
            let signature = signature_of(function, machine.ir())?;
            arguments.iter().try_for_each(|it| it.check_defined("hands an external function"))?;
            to_data(body(machine, from_data(arguments, signature.inputs())?)?, signature.results())
        };
        self.machine.externals.insert(name.to_owned(), Rc::new(external));
    }

    /// Calls the function `name` of the root. Several arguments or results are a tuple. It is an
    /// error if a result is poison.
    pub fn call<R: DataList>(&mut self, name: &str, arguments: impl DataList) -> Result<R> {
        let ir = self.machine.ir();
        let function = ir.root().symbol(ir, name);
        let function =
            function.ok_or_else(|| Error::new(format!("there is no function @{name}")))?;
        let call = |this: &mut Self| {
            let signature = signature_of(function, ir)?;
            let results = this.call_with(function, to_data(arguments, signature.inputs())?)?;
            results.iter().try_for_each(|result| result.check_defined("returns"))?;
            from_data(&results, signature.results())
        };
        call(self).map_err(|error| function.blame(ir, error))
    }

    /// Calls `function` on values of its types, and returns its results, poison included. The buffers
    /// among both belong to the caller.
    pub fn call_with(&mut self, function: Op, arguments: Vec<Datum>) -> Result<Vec<Datum>> {
        let Self { machine, limits } = self;
        machine.calls_left = limits.max_depth;
        buffers(&arguments)
            .for_each(|it| machine.heap.adopt(it, Owner::Outside, Location::UNKNOWN));
        let results = metered(limits.max_steps, limits.max_memory, Purpose::Running, || {
            machine.call(function, arguments)
        });
        machine.output.flush()?;
        let results = results.map_err(|error| function.blame(machine.ir(), error))?;
        buffers(&results).for_each(|buffer| machine.heap.disown(buffer));
        Ok(results)
    }

    /// Why the last call on this thread has failed, if it has.
    pub fn stop(&self) -> Stop {
        if METER.with(|meter| meter.is_unsupported.get()) {
            Stop::Unsupported
        } else if METER.with(|meter| meter.is_exhausted.get()) {
            Stop::Limit
        } else {
            Stop::Undefined
        }
    }

    /// What the calls so far have allocated.
    pub fn heap_usage(&self) -> HeapUsage {
        self.machine.heap.usage
    }

    /// A warning for each op whose allocations have been neither freed nor returned.
    pub fn leaks(&self) -> Vec<Diagnostic> {
        let (mut places, mut totals) = (Vec::new(), FxHashMap::default());
        for (origin, size) in self.machine.heap.live() {
            let (count, bytes): &mut (usize, usize) = totals.entry(origin).or_default();
            places.extend((*count == 0).then_some(origin));
            (*count, *bytes) = (*count + 1, *bytes + size);
        }
        let warning = |origin| match totals[&origin] {
            (1, bytes) => {
                Diagnostic::warning(format!("this buffer of {bytes} bytes is never freed"))
                    .at(origin)
            }
            (count, bytes) => Diagnostic::warning(format!(
                "{count} buffers from here, of {bytes} bytes in all, are never freed"
            ))
            .at(origin),
        };
        places.into_iter().map(warning).collect()
    }
}

fn signature_of(function: Op, ir: &Ir) -> Result<FunctionType> {
    let model = function.interface::<dyn FunctionLike>(ir);
    Ok(model.ok_or_else(|| function.error(ir, "is no function"))?.signature(ir))
}

fn buffers(data: &[Datum]) -> impl Iterator<Item = &Elements> {
    data.iter().filter_map(|datum| if let Datum::Buffer(view) = datum { Some(view) } else { None })
}
