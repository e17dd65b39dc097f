//! A compiled program, and calls into it.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use ir_core::{Error, FunctionType, Ir, Result, ensure};
use libloading::Library;
use rustc_hash::FxHashMap;

use crate::Compiler;
use crate::link::memory::Memory;
use crate::native::{Code, Trust};
use crate::prepare::Signature;
use crate::runtime::{Call, Runtime};
use crate::values::{Arguments, Outputs, Passing, Taking};

/// A call that finds less stack than the first gets a stack of the second size.
const STACK: (usize, usize) = (1536 << 10, 16 << 20);

/// A program as machine code, which is freed when this is dropped.
///
/// It needs neither its `Ir` nor its context any more. Globals keep their values from one call to the
/// next. Threads can share an engine, but the calls into one with checks run one at a time.
pub struct Engine {
    pub(crate) code: Code,
    pub(crate) entries: FxHashMap<&'static str, Entry>,
    pub(crate) runtime: Runtime,
    /// What the code points to.
    pub(crate) _kept: (Memory, Vec<Arc<Library>>),
}

/// The way into one function.
pub(crate) struct Entry {
    pub signature: Signature,
    pub trampoline: usize,
    /// How many words it reads, and the most that it reads or writes.
    pub words: (usize, usize),
}

impl Engine {
    /// Compiles `ir` with checks. A [`Compiler`] has more options.
    pub fn compile(ir: &mut Ir) -> Result<Self> {
        Compiler::new().compile(ir)
    }

    /// The public function `name`.
    pub fn function(&self, name: &str) -> Result<Function<'_>> {
        let entry = self.entries.get(name).map(|entry| Function { engine: self, entry });
        entry.ok_or_else(|| Error::new(format!("there is no public function @{name} with a body")))
    }

    /// Whether it was compiled with checks, so that [`Function::call`] works.
    pub fn is_checked(&self) -> bool {
        self.runtime.regions.is_some()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("functions", &self.entries.keys()).finish_non_exhaustive()
    }
}

/// A function of an [`Engine`].
#[derive(Clone, Copy)]
pub struct Function<'a> {
    engine: &'a Engine,
    entry: &'a Entry,
}

impl fmt::Debug for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry.signature.fmt(f)
    }
}

impl Function<'_> {
    /// Its type, with a memref in place of each tensor.
    pub fn ty(&self) -> FunctionType {
        self.entry.signature.ty
    }

    /// Calls it. Several arguments or results are a tuple.
    ///
    /// It is an error if the Rust types or the shapes do not fit its type, if a check fails, or if it
    /// was compiled without checks.
    pub fn call<R: Outputs>(&self, arguments: impl Arguments) -> Result<R> {
        let Some(trust) = Trust::in_checks(self.engine) else {
            let error = Error::new("was compiled without checks, so it needs `call_unchecked`");
            return Err(self.entry.signature.blame(error));
        };
        self.call_and_flush(arguments, &trust)
    }

    pub(crate) fn call_and_flush<R: Outputs>(
        &self,
        arguments: impl Arguments,
        trust: &Trust,
    ) -> Result<R> {
        let results = self.call_trusted(arguments, trust);
        let flushed = self.engine.runtime.flush();
        results.and_then(|results| flushed.map(|()| results))
    }

    pub(crate) fn call_trusted<A: Arguments, R: Outputs>(
        &self,
        arguments: A,
        trust: &Trust,
    ) -> Result<R> {
        let Entry { signature, trampoline, words: (read, most) } = *self.entry;
        let mut passing = Passing::default();
        let pass = || {
            A::check("argument", signature.ty.inputs())?;
            R::check("result", signature.ty.results())?;
            arguments.pass_all(signature.ty.inputs(), &mut passing)?;
            ensure!(passing.words.len() == read, "does not have the usual calling convention");
            Running::start(self.engine)
        };
        let _running = pass().map_err(|error| signature.blame(error))?;
        passing.words.resize(most, 0);
        stacker::maybe_grow(STACK.0, STACK.1, || {
            let call = Call::new(&self.engine.runtime, &passing.lent, trust);
            self.engine.code.run(trampoline, &mut passing.words, &call);
            call.outcome().map_err(|error| error.or_at(signature.location))?;
            let mut taking = Taking::new(&call, &passing.words);
            let results = R::take_all(signature.ty.results(), &mut taking);
            taking.release();
            results.map_err(|error| signature.blame(error.prefixed("returns an invalid buffer: ")))
        })
    }
}

thread_local! {
    /// The addresses of the engines that this thread is in.
    static RUNNING: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// Keeps a host function from waiting for a lock that its own thread holds.
struct Running;

impl Running {
    fn start(engine: &Engine) -> Result<Self> {
        let address = std::ptr::from_ref(engine).addr();
        RUNNING.with_borrow_mut(|running| {
            ensure!(
                !(engine.is_checked() && running.contains(&address)),
                "has checks, so a host function of its own engine cannot call it"
            );
            running.push(address);
            Ok(Self)
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.with_borrow_mut(Vec::pop);
    }
}
