//! The options of a compilation, and its steps in order.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};

use ir_core::{FunctionType, Ir, Op, Result, ensure};
use libloading::Library;
use rustc_hash::FxHashMap;

use crate::Engine;
use crate::link::{jit, object};
use crate::native::{self, CStdout, Trust};
use crate::prepare::{self, Callers};
use crate::program::{Program, Target};
use crate::runtime::library::CHECK_FAILED;
use crate::runtime::{Host, Output};
use crate::values::{Arguments, Outputs, Passing, Taking};

/// Makes a host function for a declaration with the given type, if they agree.
type Definition = Box<dyn Fn(FunctionType) -> Result<Host> + Send + Sync>;

/// Compiles programs, with checks and with optimization unless it is told otherwise.
pub struct Compiler {
    pub(crate) is_checked: bool,
    pub(crate) optimizes: bool,
    pub(crate) libraries: Vec<Arc<Library>>,
    pub(crate) output: Output,
    definitions: FxHashMap<String, Definition>,
}

impl Default for Compiler {
    fn default() -> Self {
        Self {
            is_checked: true,
            optimizes: true,
            libraries: Vec::new(),
            output: Arc::new(Mutex::new(CStdout)),
            definitions: FxHashMap::default(),
        }
    }
}

impl Compiler {
    /// A compiler whose programs print to standard output.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the code checks its indices, addresses and divisions. Code without checks is
    /// faster and can call any C function, but calling it is `unsafe`.
    pub fn checked(&mut self, is_checked: bool) -> &mut Self {
        self.is_checked = is_checked;
        self
    }

    /// Sets whether time is spent on making the code fast.
    pub fn optimize(&mut self, optimizes: bool) -> &mut Self {
        self.optimizes = optimizes;
        self
    }

    /// Sets where the built-in print functions write.
    pub fn output(&mut self, output: Arc<Mutex<impl Write + Send + 'static>>) -> &mut Self {
        self.output = output;
        self
    }

    /// Gives a body to the function that a program declares as `name`:
    /// `define("hypot", |(x, y): (f64, f64)| Ok(x.hypot(y)))`.
    ///
    /// It gets copies of the tensors and memrefs that it is passed, and returns scalars. If it returns
    /// an error or panics, so does the call into machine code.
    pub fn define<A: Outputs, R: Arguments>(
        &mut self,
        name: &str,
        body: impl Fn(A) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self {
        let body = Arc::new(body);
        let definition = move |ty: FunctionType| -> Result<Host> {
            let (inputs, results, body) = (ty.inputs(), ty.results(), body.clone());
            A::check("argument", inputs)?;
            R::check("result", results)?;
            ensure!(
                !results.iter().any(|ty| ty.is_memref()),
                "returns a buffer, and a host function can return only scalars"
            );
            Ok(Arc::new(move |call, words| {
                let arguments = A::take_all(inputs, &mut Taking::new(call, words))?;
                // The host may print through Rust's own buffer.
                call.flush()?;
                let mut passing = Passing::default();
                body(arguments)?.pass_all(results, &mut passing)?;
                words[..passing.words.len()].copy_from_slice(&passing.words);
                Ok(())
            }))
        };
        self.definitions.insert(name.to_owned(), Box::new(definition));
        self
    }

    pub(crate) fn add_library(&mut self, path: &Path, trust: &Trust) -> Result<&mut Self> {
        self.libraries.push(Arc::new(native::open(path, trust)?));
        Ok(self)
    }

    /// Bufferizes and lowers what is left to do in `ir`, and compiles its public functions.
    pub fn compile(&self, ir: &mut Ir) -> Result<Engine> {
        self.compile_entries(ir, None)
    }

    /// Compiles what the function `only` needs, or else all public functions.
    pub(crate) fn compile_entries(&self, ir: &mut Ir, only: Option<&str>) -> Result<Engine> {
        let callers = if only.is_some() { Callers::Owning } else { Callers::Lending };
        let functions = prepare::lower(ir, callers, self.is_checked)?;
        let (mut hosts, mut entries) = (FxHashMap::<Op, Host>::default(), Vec::new());
        for function in &functions {
            let name = function.name.as_str();
            let Some(op) = ir.root().symbol(ir, function.name) else { continue };
            if !function.is_declaration {
                if only.map_or(function.is_public, |only| only == name) {
                    entries.push((op, function));
                }
            } else if let Some(definition) = self.definitions.get(name) {
                hosts.insert(op, definition(function.ty).map_err(|it| function.blame(it))?);
            }
        }
        let replaced = hosts.keys().copied().chain(ir.root().symbol(ir, CHECK_FAILED)).collect();
        let roots = entries.iter().map(|&(op, _)| op);
        let program = Program::new(ir, self, Target::Memory { replaced }, roots)?;
        jit::link(program, self, &hosts, &entries)
    }

    /// Bufferizes and lowers what is left to do in `ir`, and returns an object file for this machine.
    ///
    /// Host functions and the built-in ones are left to the linker. Only indices and divisions are
    /// checked, and a failed check ends the process.
    pub fn object(&self, ir: &mut Ir) -> Result<Vec<u8>> {
        prepare::lower(ir, Callers::Owning, self.is_checked)?;
        object::link(Program::new(ir, self, Target::Object, object::exported(ir))?)
    }
}
