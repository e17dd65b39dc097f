//! Links a program into this process.

use std::sync::{Mutex, PoisonError};

use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Linkage, Module, default_libcall_names};
use dialect_llvm::Function;
use ir_core::{Error, Op, Result, bail, ensure};
use libloading::Library;
use rustc_hash::FxHashMap;

use super::memory::Memory;
use super::{cannot_link, complete, define};
use crate::data::Pointer;
use crate::engine::Entry;
use crate::layout::Layouts;
use crate::native::{self, Code};
use crate::prepare::Signature;
use crate::program::{Program, Symbol, name};
use crate::runtime::{Access, Host, Region, Regions, Runtime, library};
use crate::translate::{self, Abi};
use crate::{Compiler, Engine};

/// What an import stands for.
enum Found {
    Address(usize),
    Host(Abi, Host),
}

struct Resolver<'a> {
    program: &'a Program<'a>,
    options: &'a Compiler,
    hosts: &'a FxHashMap<Op, Host>,
    process: Library,
}

impl Resolver<'_> {
    fn resolve(&self, symbol: &Symbol) -> Result<Found> {
        let ir = self.program.ir;
        let op = match symbol {
            Symbol::Support(name, abi) => {
                return self
                    .find(name, Some(abi), true)
                    .map_err(|it| it.prefixed(format_args!("`{name}` ")));
            }
            &(Symbol::Op(op) | Symbol::Variadic(op) | Symbol::Trampoline(op)) => op,
        };
        let find = || {
            let ty = op
                .cast::<Function>(ir)
                .map(|it| it.function_type(ir))
                .filter(|ty| !ty.is_variadic());
            let abi = ty.map(|ty| Abi::of(ty, &mut Layouts::default())).transpose()?;
            match (self.hosts.get(&op), abi) {
                (Some(host), Some(abi)) => Ok(Found::Host(abi, host.clone())),
                (_, abi) => self.find(name(op, ir), abi.as_ref(), false),
            }
        };
        find().map_err(|it| it.prefixed(format_args!("@{} ", name(op, ir))).at(op.location(ir)))
    }

    /// Looks in the loaded libraries, among the built-in functions, and then in the process. A global and
    /// a variadic function have no `abi`. The compiler's own calls, for which `is_support` holds, are guarded already.
    fn find(&self, name: &str, abi: Option<&Abi>, is_support: bool) -> Result<Found> {
        let (is_guarded, c_name) = (self.program.is_guarded, library::c_name(name));
        let builtin = library::find(c_name, is_guarded);
        // A library's own dependencies answer too, and those must not replace `abort`.
        let in_process = native::symbol(&self.process, c_name);
        if !is_guarded
            && let Some(address) =
                self.options.libraries.iter().find_map(|it| native::symbol(it, name))
            && Some(address) != in_process
        {
            return Ok(Found::Address(address));
        }
        match builtin {
            Some((own, host)) if abi.is_some_and(|abi| abi.can_call(&own)) => {
                return Ok(Found::Host(own, host));
            }
            Some((own, _)) if in_process.is_none() => bail!("is built in with another type: {own}"),
            _ => {}
        }
        let Some(address) = in_process else {
            bail!("has no definition; it is not built in, and no library or host function has it")
        };
        ensure!(
            !is_guarded
                || is_support
                || (abi.is_some() && library::maths_signature(name).as_ref() == abi),
            "is outside the program, so code with checks cannot use it; define a host function"
        );
        Ok(Found::Address(address))
    }
}

pub(crate) fn link(
    program: Program<'_>,
    options: &Compiler,
    hosts: &FxHashMap<Op, Host>,
    entries: &[(Op, &Signature)],
) -> Result<Engine> {
    let ir = program.ir;
    let mut code = program.compile(entries.iter().map(|&(op, _)| op))?;
    let process = libloading::os::unix::Library::this().into();
    let resolver = Resolver { program: &program, options, hosts, process };
    let (mut addresses, mut served) = (FxHashMap::default(), Vec::new());
    for symbol in complete(&program, &mut code) {
        match resolver.resolve(&symbol)? {
            Found::Address(address) => drop(addresses.insert(symbol, address)),
            Found::Host(abi, host) => {
                code.push((symbol, translate::host_stub(&program, &abi, served.len())?));
                served.push(host);
            }
        }
    }

    let mut memory = Memory::of(&program.globals, ir)?;
    let mut regions = Vec::new();
    for (index, (op, data)) in program.globals.iter().enumerate() {
        addresses.insert(Symbol::Op(*op), memory.address(index));
        let access = if data.is_constant { Access::Read } else { Access::Write };
        regions.push(Region::new(memory.address(index), data.size, access));
    }

    // Symbols go by number, so that no name of the program means anything to the linker.
    let mut builder = JITBuilder::with_isa(program.isa.clone(), default_libcall_names());
    let imports: Vec<_> = addresses.iter().collect();
    for (number, (_, address)) in imports.iter().enumerate() {
        builder.symbol(number.to_string(), std::ptr::with_exposed_provenance(**address));
    }
    // One mapping keeps all functions within reach of a near call. It grows by whole pages.
    let size = code.iter().map(|(_, it)| 2 * it.bytes.len() + 256).sum::<usize>() + (1 << 20);
    builder
        .memory_provider(Box::new(ArenaMemoryProvider::new_with_size(size).map_err(cannot_link)?));
    let mut module = JITModule::new(builder);
    let (signature, mut ids) = (module.make_signature(), FxHashMap::default());
    let imports = imports.iter().map(|(symbol, _)| (*symbol, Linkage::Import));
    for (number, (symbol, linkage)) in
        imports.chain(code.iter().map(|it| (&it.0, Linkage::Local))).enumerate()
    {
        let id = module.declare_function(&number.to_string(), linkage, &signature);
        ids.insert(symbol.clone(), id.map_err(cannot_link)?.into());
    }
    define(&mut module, &code, &ids)?;
    module.finalize_definitions().map_err(cannot_link)?;
    for (symbol, _) in code {
        let address = module.get_finalized_function(FuncId::from_name(&ids[&symbol]));
        addresses.insert(symbol, address.expose_provenance());
    }
    let code = Code::new(module);

    for (index, (_, data)) in program.globals.iter().enumerate() {
        for &Pointer { offset, target, addend } in &data.pointers {
            let address = addresses[&Symbol::Op(target)].wrapping_add(addend as usize);
            memory.set_pointer(index, offset as usize, address);
        }
    }
    let entry = |&(op, &signature): &(Op, &Signature)| {
        let function = op.cast::<Function>(ir).ok_or_else(|| Error::new("expected a function"))?;
        let abi = Abi::of(function.function_type(ir), &mut Layouts::default())?;
        let words = (abi.parameters.len(), abi.word_count());
        Ok((
            signature.name.as_str(),
            Entry { signature, trampoline: addresses[&Symbol::Trampoline(op)], words },
        ))
    };
    Ok(Engine {
        code,
        entries: entries.iter().map(entry).collect::<Result<_>>()?,
        runtime: Runtime {
            hosts: served,
            output: options.output.clone(),
            regions: program.is_guarded.then(|| Mutex::new(Regions::of_globals(&regions))),
            sites: program.sites.into_inner().unwrap_or_else(PoisonError::into_inner),
        },
        _kept: (memory, options.libraries.clone()),
    })
}
