//! The command line: `mlir-runner`'s flags, after those of `ir-opt` that read a program and run passes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use ir_core::{Error, FloatType, IntegerType, Ir, OutputFile, Result, Type, bail, ensure};

use crate::Compiler;
use crate::native::Trust;
use crate::runtime::memref::Element;
use crate::values::Taking;
use crate::values::sealed::TakeAll;

/// The program's stack. Only what it touches takes memory.
const STACK_BYTES: usize = 1 << 30;

#[derive(Args)]
#[command(next_help_heading = "Compiling and running")]
struct Flags {
    /// The function to run
    #[arg(short, long = "e", value_name = "NAME", default_value = "main")]
    entry: String,
    /// Demand this result, and print it as mlir-runner does [default: what the function returns]
    #[arg(long, value_name = "TYPE")]
    entry_point_result: Option<Expected>,
    /// Load these libraries, whose functions come before the built-in ones
    #[arg(long, value_name = "FILE,...", value_delimiter = ',')]
    shared_libs: Vec<PathBuf>,
    /// Make an access out of bounds, a use after free or a division by zero an error
    #[arg(long)]
    checked: bool,
    /// Write an object file, and run nothing
    #[arg(short, long = "o", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Compile quickly, to slower code
    #[arg(long = "O0")]
    quickly: bool,
    /// Optimize, as is done by default
    #[arg(long = "O3", visible_aliases = ["O2", "O1"], overrides_with = "quickly")]
    _optimize: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Expected {
    Void,
    I32,
    I64,
    F32,
}

impl Expected {
    fn types(self) -> Vec<Type> {
        match self {
            Self::Void => vec![],
            Self::I32 => vec![Type::i32()],
            Self::I64 => vec![Type::i64()],
            Self::F32 => vec![Type::f32()],
        }
    }
}

/// Runs `ir-run` on this process's arguments and streams, as the last thing the process does.
///
/// It knows the dialects, passes and lowering patterns of all crates that are linked.
pub fn main() -> ExitCode {
    let about = "Reads MLIR text or bytecode, runs any passes that flags name, bufferizes and \
                 lowers what is left, and runs it as machine code";
    ir_opt::consume::main(about, |flags: Flags, ir| {
        let mut compiler = Compiler::new();
        compiler.checked(flags.checked).optimize(!flags.quickly);
        match &flags.output {
            Some(path) => write_object(&compiler.object(ir)?, path),
            None => run(&flags, &mut compiler, ir),
        }
    })
}

fn write_object(bytes: &[u8], path: &Path) -> Result {
    let write = || {
        if path == Path::new("-") {
            return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
        }
        let mut file = OutputFile::create(path)?;
        file.file().write_all(bytes)?;
        file.commit()
    };
    write().map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", path.display())))
}

fn run(flags: &Flags, compiler: &mut Compiler, ir: &mut Ir) -> Result {
    let (name, trust) = (flags.entry.as_str(), &Trust::in_command_line());
    for path in &flags.shared_libs {
        // The loader would not look for a bare name in the working directory.
        compiler.add_library(&path.canonicalize().unwrap_or_else(|_| path.clone()), trust)?;
    }
    let Some(location) = ir.root().symbol(ir, name).map(|op| op.location(ir)) else {
        bail!("there is no function @{name}; name another with `-e`")
    };
    // The process ends next, and a library may have left handlers for that.
    let engine = std::mem::ManuallyDrop::new(compiler.compile_entries(ir, Some(name))?);
    let function = engine.function(name).map_err(|error| error.at(location))?;
    let refuse = |problem: &str| Err(Error::new(format!("@{name} {problem}")).at(location));
    if !function.ty().inputs().is_empty() {
        return refuse("takes arguments, so it cannot be run from the command line");
    }
    let lowered = |&ty: &Type| if ty.is_index() { Type::i64() } else { ty };
    let results = function.ty().results().iter().map(lowered);
    if flags.entry_point_result.is_some_and(|expected| !results.eq(expected.types())) {
        return refuse(&format!(
            "has the type `{}`, which `--entry-point-result` does not name",
            *function.ty()
        ));
    }
    let printed = stacker::grow(STACK_BYTES, || match flags.entry_point_result {
        Some(Expected::F32) => {
            function.call_trusted((), trust).map(|it| Printed(exponential(it).into()))
        }
        _ => function.call_trusted((), trust),
    });
    // mlir-runner's result overtakes what the program has left in C's buffer, and tests that were
    // written for it depend on that.
    if flags.entry_point_result.is_none() || printed.is_err() {
        engine.runtime.flush()?;
    }
    io::stdout().write_all(&printed?.0)?;
    engine.runtime.flush()
}

/// A line with `value` as C's `%e` writes it.
fn exponential(value: f32) -> String {
    let text = format!("{value:.6e}");
    match text.split_once('e').and_then(|(digits, it)| Some((digits, it.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}\n"),
        None => format!("{}\n", text.replace("NaN", "nan").replace("inf", "INF")),
    }
}

/// Any numbers and buffers of numbers, each on a line of its own.
struct Printed(Vec<u8>);

fn element(ty: Type) -> Option<Element> {
    let ty = if ty.is_memref() { ty.element_or_self() } else { ty };
    if let Some(float) = ty.cast::<FloatType>() {
        return Some(Element::Float(float.format()));
    }
    let is_unsigned = ty.cast::<IntegerType>().is_some_and(IntegerType::is_unsigned);
    let width = ty.int_width().filter(|width| (1..=128).contains(width))?;
    Some(if is_unsigned || width == 1 { Element::Unsigned(width) } else { Element::Signed(width) })
}

impl TakeAll for Printed {
    fn check(_: &str, types: &[Type]) -> Result {
        for &ty in types {
            ensure!(
                element(ty).is_some(),
                "returns `{ty}`, and only numbers and buffers of them can be printed"
            );
        }
        Ok(())
    }

    fn take_all(types: &[Type], taking: &mut Taking<'_, '_>) -> Result<Self> {
        let mut text = Vec::new();
        for (&ty, element) in types.iter().zip(types.iter().filter_map(|&ty| element(ty))) {
            if ty.is_memref() {
                text.extend(taking.memref(ty)?.elements(taking.call(), element)?);
            } else {
                element.print_word(taking.word(), &mut text);
            }
            text.push(b'\n');
        }
        Ok(Self(text))
    }
}
