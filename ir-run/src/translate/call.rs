//! Calls and returns, in the platform's C convention.

use std::fmt;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64, I128};
use cranelift_codegen::ir::{
    self as clif, AbiParam, ArgumentPurpose, ExtFuncData, GlobalValueData,
};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use cranelift_codegen::isa::CallConv;
use dialect_llvm::{CConv, CallSite, FuncType, Function};
use ir_core::{FunctionLike, Ir, Op, Result, Value, bail, ensure};

use super::{Parts, Register, Translator, typed};
use crate::data::resolve;
use crate::layout::Layouts;
use crate::program::Symbol;
use crate::runtime::library::Fault;

/// The most parameters that Cranelift gives a block or a function.
pub(super) const MOST_REGISTERS: usize = u16::MAX as usize - 1;

/// The registers that a function takes and returns. Aggregates are passed member by member, as LLVM
/// passes them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Abi {
    pub parameters: Vec<clif::Type>,
    pub results: Vec<clif::Type>,
}

impl Abi {
    pub fn of(ty: FuncType, layouts: &mut Layouts) -> Result<Self> {
        let mut abi = Self::default();
        for &input in ty.inputs() {
            layouts.of_value(input)?.push_registers(&mut abi.parameters);
            ensure!(
                abi.parameters.len() <= MOST_REGISTERS,
                "has arguments that take more than {MOST_REGISTERS} registers"
            );
        }
        if let Some(result) = ty.returned() {
            layouts.of_value(result)?.push_registers(&mut abi.results);
        }
        Ok(abi)
    }

    /// Whether a call with this signature fits `callee`. It may ignore the results.
    pub fn can_call(&self, callee: &Self) -> bool {
        self == callee || (self.parameters == callee.parameters && self.results.is_empty())
    }

    /// The length of a list that can hold the arguments, and then the results.
    pub fn word_count(&self) -> usize {
        self.parameters.len().max(self.results.len())
    }

    /// Whether the caller passes memory for the results, which take more than two registers.
    pub(super) fn returns_in_memory(&self) -> bool {
        self.results.iter().take(3).map(|&ty| if ty == I128 { 2 } else { 1 }).sum::<u32>() > 2
    }

    /// Where each result is in that memory, and its size.
    fn result_offsets(&self) -> (Vec<i32>, u32) {
        let mut end = 0u32;
        let place = |ty: &clif::Type| {
            end = end.next_multiple_of(ty.bytes()) + ty.bytes();
            (end - ty.bytes()) as i32
        };
        (self.results.iter().map(place).collect(), end)
    }

    pub(super) fn signature(&self, convention: CallConv) -> clif::Signature {
        // C compilers expect the upper bits of a `bool` to be zero.
        let extended = |&ty: &clif::Type| match ty.is_int() && ty.bits() < 32 {
            true => AbiParam::new(ty).uext(),
            false => AbiParam::new(ty),
        };
        let mut signature = clif::Signature::new(convention);
        if self.returns_in_memory() {
            signature.params.push(AbiParam::special(I64, ArgumentPurpose::StructReturn));
        } else {
            signature.returns.extend(self.results.iter().map(extended));
        }
        signature.params.extend(self.parameters.iter().map(extended));
        signature
    }
}

impl fmt::Display for Abi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[clif::Type]| {
            types.iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
        };
        write!(f, "({}) -> ({})", list(&self.parameters), list(&self.results))
    }
}

fn has_attr(function: Function, index: usize, name: &str, ir: &Ir) -> bool {
    function.argument_attrs(ir, index).iter().any(|attr| attr.name.as_str() == name)
}

/// Refuses a function whose arguments are not passed as plain values.
pub(super) fn check_parameters(function: Function, ir: &Ir) -> Result {
    let convention = function.cconv(ir);
    ensure!(
        convention == CConv::C || !function.body(ir).is_empty(ir),
        "needs a calling convention other than C's, which cannot be compiled"
    );
    for index in 0..function.function_type(ir).inputs().len() {
        let special = ["llvm.byval", "llvm.inalloca", "llvm.preallocated", "llvm.nest"];
        if let Some(name) = special.into_iter().find(|name| has_attr(function, index, name, ir)) {
            bail!("needs an argument with `{name}`, which cannot be compiled");
        }
    }
    Ok(())
}

pub(super) enum Callee {
    Named(Symbol),
    At(Register),
}

impl Translator<'_> {
    fn function_reference(&mut self, symbol: Symbol, abi: &Abi) -> clif::FuncRef {
        let key = (symbol, abi.clone());
        if let Some(&known) = self.callees.get(&key) {
            return known;
        }
        let colocated = matches!(key.0, Symbol::Op(op) if self.program.defines(op))
            || matches!(key.0, Symbol::Variadic(_));
        let (name, signature) = (self.external_name(key.0.clone()), self.signature(abi));
        let data = ExtFuncData { name, signature, colocated, patchable: false };
        *self.callees.entry(key).or_insert(self.cursor.func.import_function(data))
    }

    fn signature(&mut self, abi: &Abi) -> clif::SigRef {
        self.cursor.func.import_signature(abi.signature(self.program.isa.default_call_conv()))
    }

    /// The address of a function or a global.
    pub(super) fn address_of(&mut self, symbol: Op) -> Result<Register> {
        if let Some(function) = symbol.cast::<Function>(self.ir) {
            check_parameters(function, self.ir)?;
        }
        let name = self.external_name(Symbol::Op(symbol));
        let data = GlobalValueData::Symbol { name, offset: 0.into(), colocated: false, tls: false };
        let global = self.cursor.func.create_global_value(data);
        Ok(self.ins().symbol_value(I64, global))
    }

    /// Calls a function with the given results, whose parameters have the types of `arguments`.
    pub(super) fn invoke(
        &mut self,
        callee: Callee,
        arguments: &[Register],
        results: &[clif::Type],
    ) -> Vec<Register> {
        let abi = Abi {
            parameters: arguments.iter().map(|&it| self.type_of(it)).collect(),
            results: results.into(),
        };
        let (offsets, size) = abi.result_offsets();
        let area = abi.returns_in_memory().then(|| self.scratch(size));
        let arguments: Vec<_> = area.iter().chain(arguments).copied().collect();
        let call = match callee {
            Callee::Named(symbol) => {
                let function = self.function_reference(symbol, &abi);
                self.ins().call(function, &arguments)
            }
            Callee::At(address) => {
                let signature = self.signature(&abi);
                self.ins().call_indirect(signature, address, &arguments)
            }
        };
        let Some(area) = area else { return self.dfg().inst_results(call).to_vec() };
        results
            .iter()
            .zip(offsets)
            .map(|(&ty, at)| self.ins().load(ty, plain(), area, at))
            .collect()
    }

    /// Calls a function of the C library or of the runtime.
    pub(super) fn support(
        &mut self,
        name: &str,
        arguments: &[Register],
        results: &[clif::Type],
    ) -> Vec<Register> {
        let abi = Abi {
            parameters: arguments.iter().map(|&it| self.type_of(it)).collect(),
            results: results.into(),
        };
        self.invoke(Callee::Named(Symbol::Support(name.to_owned(), abi)), arguments, results)
    }

    pub(super) fn give_back(&mut self, results: &[Register]) {
        let Some(area) = self.result_area else {
            self.ins().return_(results);
            return;
        };
        for (&result, offset) in results.iter().zip(self.abi.result_offsets().0) {
            self.ins().store(plain(), result, area, offset);
        }
        self.ins().return_(&[]);
    }

    /// A value that comes from other code, which may have left anything above an odd width.
    pub(super) fn received(
        &mut self,
        value: Value,
        registers: &mut impl Iterator<Item = Register>,
    ) -> Result<Parts> {
        Ok(Parts::build(&*self.layout_of(value)?, 0, &mut |_, lanes| {
            Parts::of(registers.take(lanes.registers().1).map(|it| self.wrap(it, lanes.number)))
        }))
    }

    pub(super) fn call(&mut self, op: Op) -> Result<Parts> {
        let (ir, call) = (self.ir, typed::<CallSite>(op, self.ir)?);
        let ty = call.callee_type(ir);
        let abi = Abi::of(ty, &mut self.layouts)?;
        let function = call
            .callee(ir)
            .map(|name| typed::<Function>(resolve(op, name, ir)?, ir))
            .transpose()?;
        function.map_or(Ok(()), |function| check_parameters(function, ir))?;
        let mut arguments = Vec::new();
        for (index, &argument) in call.arguments(ir).iter().enumerate() {
            let is_signed = function.is_some_and(|it| {
                !self.program.defines(*it) && has_attr(it, index, "llvm.signext", ir)
            });
            match argument.ty(ir).int_width() {
                Some(width @ ..32) if is_signed && !self.program.is_guarded => {
                    arguments.push(self.resize_signed(self.scalar(argument), width, I32));
                }
                _ => arguments.extend(self.flatten(&[argument])?),
            }
        }
        ensure!(
            arguments.len() <= MOST_REGISTERS,
            "passes values that take more than {MOST_REGISTERS} registers"
        );
        // On x86-64 a variadic function reads floats only if a register says that there are some.
        let has_floats = arguments.iter().any(|&it| !self.type_of(it).is_int());
        let needs_stub = ty.is_variadic() && has_floats && cfg!(target_arch = "x86_64");
        let is_on_stack = cfg!(all(target_vendor = "apple", target_arch = "aarch64"));
        ensure!(
            !(ty.is_variadic() && is_on_stack),
            "is variadic, which cannot be compiled for this machine"
        );
        let callee = match function {
            Some(function) if needs_stub => Callee::Named(Symbol::Variadic(*function)),
            Some(function) => Callee::Named(Symbol::Op(*function)),
            None => {
                ensure!(
                    !needs_stub,
                    "passes floats to a variadic function by its address, which cannot be compiled"
                );
                let address = self.scalar(op.operands(ir)[0]);
                self.guard_callee(address, ty);
                Callee::At(address)
            }
        };
        let results = self.invoke(callee, &arguments, &abi.results);
        self.leave_if_failed();
        call.result(ir).map_or(Ok(Parts::Nothing), |it| self.received(it, &mut results.into_iter()))
    }

    /// In checked code, fails unless a function of type `ty` is at `address`.
    fn guard_callee(&mut self, address: Register, ty: FuncType) {
        if !self.program.is_guarded {
            return;
        }
        let (ir, mut is_wrong) = (self.ir, self.bits(clif::types::I8, 1));
        for function in self.program.address_taken.iter().filter(|it| it.function_type(ir) == ty) {
            let Ok(candidate) = self.address_of(**function) else { continue };
            let differs = self.ins().icmp(IntCC::NotEqual, address, candidate);
            is_wrong = self.ins().band(is_wrong, differs);
        }
        self.fault_if(is_wrong, Fault::WrongCallee);
    }
}

/// For an access to valid memory, at any alignment.
pub(super) fn plain() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}
