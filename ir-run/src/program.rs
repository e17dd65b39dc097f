//! Finds what the entry points reach, and compiles it on all threads.

use std::sync::Mutex;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use dialect_llvm::{self as llvm, AddressOf, CallSite, Constant, Function, Global};
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use crate::Compiler;
use crate::data::{Data, resolve};
use crate::translate::{self, Abi, Compiled};

/// Where the code goes.
pub(crate) enum Target {
    /// Into this process. The runtime supplies the `replaced` functions, even if they have a body.
    Memory {
        replaced: FxHashSet<Op>,
    },
    Object,
}

/// What machine code can refer to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    /// A function or a global of the program, which may be a declaration.
    Op(Op),
    /// A function that the compiler needs, from the C library or the runtime.
    Support(String, Abi),
    /// A stub that prepares a variadic function of the program for floats, and jumps to it.
    Variadic(Op),
    /// Calls a function of the program with arguments from memory, and stores its results there.
    Trampoline(Op),
}

pub(crate) struct Program<'a> {
    pub ir: &'a Ir,
    pub isa: OwnedTargetIsa,
    pub target: Target,
    /// Whether the code checks its addresses against the runtime's regions.
    pub is_guarded: bool,
    /// Whether a call can return because of a failure.
    pub can_fail: bool,
    /// The reached functions and globals that it defines.
    pub functions: Vec<Function>,
    pub globals: Vec<(Op, Data)>,
    /// The reached functions whose addresses are taken.
    pub address_taken: Vec<Function>,
    /// The places of the ops that can fail.
    pub sites: Mutex<Vec<Location>>,
}

impl<'a> Program<'a> {
    pub fn new(
        ir: &'a Ir,
        options: &Compiler,
        target: Target,
        roots: impl Iterator<Item = Op>,
    ) -> Result<Self> {
        if let Some(op) = ir.root().ops_in_scope(ir).find(|op| op.is::<llvm::Structors>(ir)) {
            return Err(op.error(ir, "cannot be compiled; call its functions from the entry point"));
        }
        let is_in_memory = matches!(target, Target::Memory { .. });
        let is_guarded = options.is_checked && is_in_memory;
        let mut program = Self {
            ir,
            isa: host(options.optimizes, is_in_memory)?,
            target,
            is_guarded,
            can_fail: is_guarded,
            functions: Vec::new(),
            globals: Vec::new(),
            address_taken: Vec::new(),
            sites: Mutex::default(),
        };
        // All small variables are kept, in order, so that where one lies does not depend on the entry point.
        let is_kept = |op: &Op| {
            let variable =
                op.cast::<Global>(ir).filter(|it| !it.constant(ir) && program.defines(*op));
            variable.is_some_and(|it| {
                Data::of(it, ir).is_ok_and(|it| it.is_small_variable() && it.pointers.is_empty())
            })
        };
        program.reach(ir.root().ops_in_scope(ir).filter(is_kept).chain(roots).collect())?;
        Ok(program)
    }

    /// Whether this program holds the code or the data of `symbol`.
    pub fn defines(&self, symbol: Op) -> bool {
        let is_replaced =
            matches!(&self.target, Target::Memory { replaced } if replaced.contains(&symbol));
        match symbol.cast::<Global>(self.ir) {
            Some(global) => !global.is_declaration(self.ir),
            None => !is_replaced && symbol.regions(self.ir).iter().any(|it| !it.is_empty(self.ir)),
        }
    }

    fn reach(&mut self, mut worklist: Vec<Op>) -> Result {
        let (ir, mut seen, mut taken) = (self.ir, FxHashSet::default(), FxHashSet::default());
        worklist.reverse();
        while let Some(symbol) = worklist.pop() {
            if !seen.insert(symbol) {
                continue;
            }
            let mut addressed = Vec::new();
            if !self.defines(symbol) {
                if let Target::Memory { replaced } = &self.target {
                    self.can_fail |= replaced.contains(&symbol) || name(symbol, ir) == "abort";
                }
            } else if let Some(global) = symbol.cast::<Global>(ir) {
                let data = Data::of(global, ir).map_err(|error| symbol.blame(ir, error))?;
                addressed.extend(data.pointers.iter().map(|pointer| pointer.target));
                self.globals.push((symbol, data));
            } else {
                let function = symbol.cast::<Function>(ir);
                self.functions.push(function.ok_or_else(|| symbol.error(ir, "is no `llvm.func`"))?);
                for op in symbol.walk(ir) {
                    let find = |name| resolve(op, name, ir).map_err(|error| op.blame(ir, error));
                    if let Some(callee) = op.cast::<CallSite>(ir).and_then(|call| call.callee(ir)) {
                        worklist.push(find(callee)?);
                    } else if let Some(address) = op.cast::<AddressOf>(ir) {
                        addressed.push(find(address.global_name(ir))?);
                    } else if let Some(constant) = op.cast::<Constant>(ir) {
                        for_each_name(constant.value(ir), &mut |name| {
                            find(name).map(|it| addressed.push(it))
                        })?;
                    }
                }
            }
            let functions = addressed.iter().filter_map(|op| op.cast::<Function>(ir));
            self.address_taken.extend(functions.filter(|it| taken.insert(**it)));
            worklist.extend(addressed);
        }
        Ok(())
    }

    /// The machine code of its functions, and of the trampolines of `entries`.
    pub fn compile(&self, entries: impl Iterator<Item = Op>) -> Result<Vec<(Symbol, Compiled)>> {
        let functions = self.functions.iter().map(|function| (**function, false));
        let jobs = functions.chain(entries.map(|op| (op, true))).collect();
        let compiled = self.ir.context().parallel_map(jobs, |(op, is_trampoline): (Op, bool)| {
            let function = op
                .cast::<Function>(self.ir)
                .ok_or_else(|| op.error(self.ir, "is no `llvm.func`"))?;
            let compiled = match is_trampoline {
                true => {
                    translate::trampoline(self, function).map(|it| (Symbol::Trampoline(op), it))
                }
                false => translate::function(self, function).map(|it| (Symbol::Op(op), it)),
            };
            compiled.map_err(|error| op.blame(self.ir, error))
        });
        compiled.into_iter().collect()
    }
}

/// The name of a function or a global.
pub(crate) fn name(symbol: Op, ir: &Ir) -> &'static str {
    symbol.symbol_name(ir).map_or("", StringAttr::as_str)
}

/// Visits the symbols that a constant names.
fn for_each_name(value: Attr, visit: &mut dyn FnMut(StringAttr) -> Result) -> Result {
    if let Some(members) = value.cast::<ArrayAttr>() {
        return ir_core::stack::grow(|| members.iter().try_for_each(|it| for_each_name(it, visit)));
    }
    value.cast::<FlatSymbolRef>().map_or(Ok(()), visit)
}

/// The code generator for this machine.
fn host(optimizes: bool, is_in_memory: bool) -> Result<OwnedTargetIsa> {
    let failure = |cause: &dyn std::fmt::Display| {
        Error::new(format!("cannot compile for this machine: {cause}"))
    };
    let switch = |is_on| if is_on { "true" } else { "false" };
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", if optimizes { "speed" } else { "none" }),
        ("enable_verifier", switch(cfg!(debug_assertions))),
        ("is_pic", switch(!is_in_memory)),
        ("unwind_info", "false"),
        ("enable_llvm_abi_extensions", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(|cause| failure(&cause))?;
    }
    let builder = cranelift_native::builder().map_err(|cause| failure(&cause))?;
    builder.finish(settings::Flags::new(flags)).map_err(|cause| failure(&cause))
}
