//! Translates a function of the llvm dialect to Cranelift's IR, and has that compiled.
//!
//! Cranelift has scalars and 128-bit vectors, so each value is split into [`Parts`]: an aggregate costs
//! nothing until it is stored or passed. Poison is zero. Cranelift panics on an instruction that it has
//! no rule for, so this module emits only those that all its targets have, and writes out the rest.

mod atomic;
mod call;
mod cast;
mod control;
mod elementwise;
mod float;
mod frame;
mod guard;
mod integer;
mod memory;
mod parts;
mod stubs;
mod vector;

use std::rc::Rc;

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{
    self as clif, ExternalName, InstBuilder, UserExternalName, UserFuncName,
};
use cranelift_codegen::{FinalizedMachReloc, FinalizedRelocTarget};
use dialect_llvm::Function;
use ir_core::{Block, Error, Ir, Location, Op, Result, SideTable, Value, bail, ensure};
use rustc_hash::FxHashMap;

pub(crate) use self::call::Abi;
use self::frame::Frame;
use self::guard::Guards;
use self::parts::Parts;
pub(crate) use self::stubs::{host_stub, trampoline, variadic_stub};
use crate::layout::{Lanes, Layout, Layouts};
use crate::program::{Program, Symbol};
use crate::runtime::library::maths_signature;

/// A value of Cranelift's IR.
type Register = clif::Value;

/// The machine code of one function.
pub(crate) struct Compiled {
    pub bytes: Vec<u8>,
    pub alignment: u64,
    pub relocations: Vec<Relocation>,
}

pub(crate) struct Relocation {
    pub offset: u32,
    pub kind: Reloc,
    pub target: Symbol,
    pub addend: i64,
}

struct Translator<'a> {
    ir: &'a Ir,
    program: &'a Program<'a>,
    cursor: FuncCursor<'a>,
    layouts: Layouts,
    values: SideTable<Value, Parts>,
    blocks: SideTable<Block, Option<clif::Block>>,
    /// What the function refers to, by the indices of its external names.
    symbols: Vec<Symbol>,
    callees: FxHashMap<(Symbol, Abi), clif::FuncRef>,
    /// Of the op that is being translated.
    location: Location,
    abi: &'a Abi,
    /// Where the results go, if they do not fit in registers.
    result_area: Option<Register>,
    frame: Frame,
    guards: Guards,
}

/// Compiles a function that has a body.
pub(crate) fn function(program: &Program<'_>, function: Function) -> Result<Compiled> {
    let (ir, ty) = (program.ir, function.function_type(program.ir));
    ensure!(!ty.is_variadic(), "is variadic, and such a function can be called but not compiled");
    call::check_parameters(function, ir)?;
    compile(program, &Abi::of(ty, &mut Layouts::default())?, |translator, parameters| {
        translator.location = function.location(ir);
        translator.body(function.body(ir), parameters)
    })
}

/// Compiles the function that `build` writes, given its parameters.
fn compile(
    program: &Program<'_>,
    abi: &Abi,
    build: impl FnOnce(&mut Translator<'_>, &[Register]) -> Result,
) -> Result<Compiled> {
    let signature = abi.signature(program.isa.default_call_conv());
    let types: Vec<_> = signature.params.iter().map(|it| it.value_type).collect();
    let mut function = clif::Function::with_name_signature(UserFuncName::default(), signature);
    let mut translator = Translator {
        ir: program.ir,
        program,
        cursor: FuncCursor::new(&mut function),
        layouts: Layouts::default(),
        values: SideTable::default(),
        blocks: SideTable::default(),
        symbols: Vec::new(),
        callees: FxHashMap::default(),
        location: Location::UNKNOWN,
        abi,
        result_area: None,
        frame: Frame::default(),
        guards: Guards::default(),
    };
    let entry = translator.new_block(&types);
    let mut parameters = translator.enter(entry);
    translator.result_area = abi.returns_in_memory().then(|| parameters.remove(0));
    build(&mut translator, &parameters)?;
    let symbols = translator.symbols;

    let mut context = cranelift_codegen::Context::for_function(function);
    let names = context.func.params.user_named_funcs().clone();
    let compiled = context.compile(&*program.isa, &mut ControlPlane::default());
    let compiled =
        compiled.map_err(|error| Error::new(format!("cannot be compiled: {:?}", error.inner)))?;
    let relocation = |&FinalizedMachReloc { offset, kind, ref target, addend }| {
        let target = match target {
            FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
                symbols[names[*name].index as usize].clone()
            }
            // Cranelift calls the maths library where the processor lacks an instruction.
            FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call))
                if let name = cranelift_module::default_libcall_names()(*call)
                    && let Some(abi) = maths_signature(&name) =>
            {
                Symbol::Support(name, abi)
            }
            _ => bail!("cannot be compiled, since this processor needs {target:?}"),
        };
        Ok(Relocation { offset, kind, target, addend })
    };
    Ok(Compiled {
        bytes: compiled.code_buffer().to_vec(),
        alignment: compiled.buffer.alignment.max(16).into(),
        relocations: compiled.buffer.relocs().iter().map(relocation).collect::<Result<_>>()?,
    })
}

impl<'a> Translator<'a> {
    fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    fn dfg(&self) -> &clif::DataFlowGraph {
        &self.cursor.func.dfg
    }

    fn type_of(&self, register: Register) -> clif::Type {
        self.dfg().value_type(register)
    }

    fn layout_of(&mut self, value: Value) -> Result<Rc<Layout>> {
        self.layouts.of_value(value.ty(self.ir))
    }

    fn lanes_of(&mut self, value: Value) -> Result<Lanes> {
        self.layouts.lanes(value.ty(self.ir))
    }

    fn external_name(&mut self, symbol: Symbol) -> ExternalName {
        let name = UserExternalName::new(0, self.symbols.len() as u32);
        self.symbols.push(symbol);
        ExternalName::user(self.cursor.func.declare_imported_user_function(name))
    }

    fn new_block(&mut self, parameters: &[clif::Type]) -> clif::Block {
        let block = self.cursor.func.dfg.make_block();
        parameters.iter().for_each(|&ty| _ = self.cursor.func.dfg.append_block_param(block, ty));
        block
    }

    /// Goes on in `block`, which is new, and returns its parameters.
    fn enter(&mut self, block: clif::Block) -> Vec<Register> {
        self.cursor.func.layout.append_block(block);
        self.cursor.goto_bottom(block);
        self.dfg().block_params(block).to_vec()
    }

    fn op(&mut self, op: Op) -> Result {
        let (ir, name) = (self.ir, op.name(self.ir));
        self.location = op.location(ir);
        let Some(name) = name.strip_prefix("llvm.") else {
            bail!("is not in the llvm dialect, and nothing has lowered it")
        };
        let result = match name {
            _ if name.starts_with("intr.vp.reduce.") => self.masked_reduction(op, name)?,
            _ if name.starts_with("intr.dbg.") && op.results(ir).is_empty() => return Ok(()),
            _ if !op.def(ir).is_registered() => return Err(unsupported()),
            "mlir.constant" | "mlir.addressof" | "mlir.zero" | "mlir.undef" | "mlir.poison" => {
                self.constant(op)?
            }
            "extractvalue" | "insertvalue" => self.member(op)?,
            "getelementptr" => self.element_address(op)?,
            "load" | "store" => self.transfer(op)?,
            "alloca" | "intr.stacksave" | "intr.stackrestore" => self.stack(op, name)?,
            "intr.memcpy" | "intr.memmove" | "intr.memset" => self.fill(op, name)?,
            "atomicrmw" | "cmpxchg" | "fence" => self.atomic(op)?,
            "call" => self.call(op)?,
            "br" | "cond_br" | "switch" | "return" | "unreachable" => return self.terminator(op),
            "intr.trap" | "intr.debugtrap" => return self.trap(),
            "select" => self.select(op)?,
            "bitcast" => self.bitcast(op)?,
            "freeze" | "addrspacecast" | "intr.expect" => self.values[op.operands(ir)[0]].clone(),
            "intr.assume" | "intr.prefetch" | "intr.lifetime.start" | "intr.lifetime.end" => {
                return Ok(());
            }
            "extractelement" | "insertelement" => self.lane(op)?,
            _ if name.starts_with("intr.masked.") => self.masked(op, name)?,
            _ => match self.across_lanes(op, name)? {
                Some(result) => result,
                None => self.elementwise(op, name)?,
            },
        };
        if let Some(&value) = op.results(ir).first() {
            self.values[value] = result;
        }
        Ok(())
    }
}

fn unsupported() -> Error {
    Error::new("cannot be compiled with Cranelift; `--emit=llvm-ir` hands it to LLVM")
}

/// `op` as the kind that its name says that it is.
fn typed<T: ir_core::OpClass>(op: Op, ir: &Ir) -> Result<T> {
    op.cast(ir).ok_or_else(unsupported)
}
