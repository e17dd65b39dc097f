//! Links a program into an object file.

use cranelift_module::default_libcall_names;
use cranelift_module::{DataDescription, DataId, Linkage, Module, ModuleRelocTarget};
use cranelift_object::{ObjectBuilder, ObjectModule};
use dialect_llvm::{self as llvm, Function, Global};
use ir_core::{Ir, Op, Result};
use rustc_hash::FxHashMap;

use super::{cannot_link, complete, define};
use crate::native::Block;
use crate::program::{Program, Symbol, name};

/// The linkage of a definition.
fn linkage(op: Op, ir: &Ir) -> Option<Linkage> {
    let of_global = || Some(op.cast::<Global>(ir)?.linkage(ir));
    Some(match op.cast::<Function>(ir).map(|it| it.linkage(ir)).or_else(of_global)? {
        llvm::Linkage::External => Linkage::Export,
        llvm::Linkage::Internal | llvm::Linkage::Private | llvm::Linkage::AvailableExternally => {
            Linkage::Local
        }
        _ => Linkage::Preemptible,
    })
}

/// The functions and globals that other object files can see.
pub(crate) fn exported(ir: &Ir) -> impl Iterator<Item = Op> {
    ir.root().ops_in_scope(ir).filter(|&op| linkage(op, ir).is_some_and(|it| it != Linkage::Local))
}

pub(crate) fn link(program: Program<'_>) -> Result<Vec<u8>> {
    let (ir, mut code) = (program.ir, program.compile(std::iter::empty())?);
    let imports = complete(&program, &mut code);
    let builder = ObjectBuilder::new(program.isa.clone(), "ir", default_libcall_names());
    let mut module = ObjectModule::new(builder.map_err(cannot_link)?);
    let (signature, mut ids) =
        (module.make_signature(), FxHashMap::<_, ModuleRelocTarget>::default());
    let globals = program.globals.iter().map(|(op, _)| Symbol::Op(*op));
    for symbol in code.iter().map(|(symbol, _)| symbol.clone()).chain(globals).chain(imports) {
        let id = match &symbol {
            &Symbol::Op(op) => {
                let linkage =
                    linkage(op, ir).filter(|_| program.defines(op)).unwrap_or(Linkage::Import);
                match op.cast::<Global>(ir) {
                    Some(it) => module
                        .declare_data(name(op, ir), linkage, !it.constant(ir), false)
                        .map(Into::into),
                    None => {
                        module.declare_function(name(op, ir), linkage, &signature).map(Into::into)
                    }
                }
            }
            Symbol::Support(name, _) => {
                module.declare_function(name, Linkage::Import, &signature).map(Into::into)
            }
            _ => module.declare_anonymous_function(&signature).map(Into::into),
        };
        ids.insert(symbol, id.map_err(cannot_link)?);
    }
    define(&mut module, &code, &ids)?;
    for (op, data) in &program.globals {
        let mut description = DataDescription::new();
        description.set_align(data.alignment as u64);
        if data.is_zero() && data.pointers.is_empty() {
            description.define_zeroinit(data.size);
        } else {
            // This reports a lack of memory, which `vec!` would not.
            Block::new(data.size, 1).map_err(|error| error.at(op.location(ir)))?;
            let mut bytes = vec![0; data.size];
            data.write(&mut bytes);
            description.define(bytes.into());
        }
        for pointer in &data.pointers {
            let target = description.import_global_value(ids[&Symbol::Op(pointer.target)].clone());
            let offset = pointer.offset.try_into().map_err(cannot_link)?;
            description.write_data_addr(offset, target, pointer.addend);
        }
        let id = DataId::from_name(&ids[&Symbol::Op(*op)]);
        module.define_data(id, &description).map_err(cannot_link)?;
    }
    module.finish().emit().map_err(cannot_link)
}
