//! Puts compiled functions and globals together, in memory or in an object file.

pub(crate) mod jit;
pub(crate) mod memory;
pub(crate) mod object;

use std::fmt::Display;

use cranelift_module::{FuncId, Module, ModuleReloc, ModuleRelocTarget};
use ir_core::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{Program, Symbol};
use crate::translate::{self, Compiled};

fn cannot_link(cause: impl Display) -> Error {
    Error::new(format!("cannot link the program: {cause}"))
}

/// Adds the stubs for variadic calls to `code`, and returns what the program uses but does not define.
fn complete(program: &Program<'_>, code: &mut Vec<(Symbol, Compiled)>) -> Vec<Symbol> {
    let in_code =
        code.iter().flat_map(|(_, code)| code.relocations.iter().map(|it| it.target.clone()));
    let in_data = program.globals.iter().flat_map(|(_, data)| &data.pointers);
    let mut worklist: Vec<_> = in_code.chain(in_data.map(|it| Symbol::Op(it.target))).collect();
    let (mut seen, mut imports) = (FxHashSet::default(), Vec::new());
    while let Some(symbol) = worklist.pop() {
        match symbol {
            _ if !seen.insert(symbol.clone()) => {}
            Symbol::Variadic(op) => {
                code.push((symbol, translate::variadic_stub(program, op)));
                worklist.push(Symbol::Op(op));
            }
            Symbol::Op(op) if program.defines(op) => {}
            _ => imports.push(symbol),
        }
    }
    imports.reverse();
    imports
}

/// Gives `module` the code of functions that it has declared.
fn define(
    module: &mut dyn Module,
    code: &[(Symbol, Compiled)],
    ids: &FxHashMap<Symbol, ModuleRelocTarget>,
) -> Result {
    for (symbol, Compiled { bytes, alignment, relocations }) in code {
        let relocations = relocations.iter().map(|it| ModuleReloc {
            offset: it.offset,
            kind: it.kind,
            name: ids[&it.target].clone(),
            addend: it.addend,
        });
        let (id, relocations) = (FuncId::from_name(&ids[symbol]), relocations.collect::<Vec<_>>());
        module.define_function_bytes(id, *alignment, bytes, &relocations).map_err(cannot_link)?;
    }
    Ok(())
}
