//! The small functions between Rust and compiled code. They pass values as a list of [`Word`]s.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{I64, I128, Type};
use dialect_llvm::Function;
use ir_core::{Op, Result};

use super::call::{Callee, plain};
use super::{Abi, Compiled, Register, Relocation, Translator, compile};
use crate::layout::Layouts;
use crate::native;
use crate::program::{Program, Symbol, Target};
use crate::runtime::Word;

const WORD: i32 = size_of::<Word>() as i32;

impl Translator<'_> {
    fn load_words(&mut self, words: Register, types: &[Type]) -> Vec<Register> {
        (0..)
            .zip(types)
            .map(|(index, &ty)| self.ins().load(ty, plain(), words, index * WORD))
            .collect()
    }

    /// Sets `count` words, to `registers` and then to zero.
    fn store_words(&mut self, words: Register, registers: &[Register], count: usize) {
        let zero = self.bits(I128, 0);
        (0..count as i32)
            .for_each(|index| _ = self.ins().store(plain(), zero, words, index * WORD));
        (0..)
            .zip(registers)
            .for_each(|(index, &it)| _ = self.ins().store(plain(), it, words, index * WORD));
    }
}

/// An `extern "C" fn(*mut Word)` that calls `function`.
pub(crate) fn trampoline(program: &Program<'_>, function: Function) -> Result<Compiled> {
    let abi = Abi::of(function.function_type(program.ir), &mut Layouts::default())?;
    compile(program, &Abi { parameters: vec![I64], results: vec![] }, |translator, words| {
        let arguments = translator.load_words(words[0], &abi.parameters);
        let results =
            translator.invoke(Callee::Named(Symbol::Op(*function)), &arguments, &abi.results);
        translator.store_words(words[0], &results, 0);
        translator.give_back(&[]);
        Ok(())
    })
}

/// A function with the signature `abi` that has the runtime run its host function number `host`.
pub(crate) fn host_stub(program: &Program<'_>, abi: &Abi, host: usize) -> Result<Compiled> {
    compile(program, abi, |translator, arguments| {
        let count = abi.word_count();
        let words = translator.scratch(count.max(1) as u32 * WORD as u32);
        translator.store_words(words, arguments, count);
        let serve = (native::serve as *const ()).expose_provenance();
        let [serve, host, count] = [serve, host, count].map(|it| translator.word(it as u64));
        translator.invoke(Callee::At(serve), &[host, words, count], &[]);
        let results = translator.load_words(words, &abi.results);
        translator.give_back(&results);
        Ok(())
    })
}

/// x86-64 code that says that eight vector registers may hold arguments, and jumps to `function`.
/// Cranelift has no way to set that register for a call.
pub(crate) fn variadic_stub(program: &Program<'_>, function: Op) -> Compiled {
    const MOV_AL_8: &[u8] = &[0xb0, 0x08];
    let (code, offset, kind, addend): (&[u8], _, _, _) = match program.target {
        // movabs r11, function; jmp r11
        Target::Memory { .. } => {
            (&[0x49, 0xbb, 0, 0, 0, 0, 0, 0, 0, 0, 0x41, 0xff, 0xe3], 4, Reloc::Abs8, 0)
        }
        // jmp [rip + function@GOTPCREL]
        Target::Object => (&[0xff, 0x25, 0, 0, 0, 0], 4, Reloc::X86GOTPCRel4, -4),
    };
    let relocations = vec![Relocation { offset, kind, target: Symbol::Op(function), addend }];
    Compiled { bytes: [MOV_AL_8, code].concat(), alignment: 16, relocations }
}
