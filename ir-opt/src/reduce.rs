//! `ir-reduce`: shrinks a file for as long as a command finds it interesting.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;
use ir_core::{
    Context, Error, Ir, OutputFile, ParseOptions, PrintOptions, Result, Sources, ensure,
};

use crate::input::Input;

/// Shrinks a file of IR for as long as a command still exits with 0 on it.
#[derive(Parser)]
#[command(name = "ir-reduce")]
struct Flags {
    /// The file to shrink, which is left as it is
    input: PathBuf,
    /// Write the result to FILE, and not to standard output
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Take ops of dialects that are not linked
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Write each try in the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// The command, which gets the path of each try as its last argument
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// Runs `ir-reduce` on this process's arguments, for the dialects that are linked.
pub fn reduce() -> ExitCode {
    let flags = match Flags::try_parse() {
        Ok(flags) => flags,
        Err(usage) => {
            return ExitCode::from(u8::from(usage.print().is_err() || usage.use_stderr()));
        }
    };
    let mut text = String::new();
    let Err(error) = flags.run(&mut text) else { return ExitCode::SUCCESS };
    eprint!(
        "{}",
        Sources::new().with_file(&flags.input.display().to_string(), &text).render(&error)
    );
    ExitCode::FAILURE
}

impl Flags {
    /// Leaves the input in `text`, for messages.
    fn run(&self, text: &mut String) -> Result {
        let mut input = Input::open(Path::new(""), &self.input, ir_core::Threading::Off)?;
        let (context, options) = (Context::new()?, ParseOptions::default());
        context.set_allow_unregistered_dialects(self.allow_unregistered_dialect);
        let bytecode = input.take_bytecode();
        *text = input.text()?.into_owned();
        let ir = match bytecode {
            Some(bytes) => crate::bytecode::decode(&context, bytes, &input.name, options)?,
            None => Ir::parse(&context, text, &input.name, options)?,
        };

        let (folder, mut printing) = (tempfile::tempdir()?, PrintOptions::default());
        printing.generic = self.mlir_print_op_generic;
        let write = |ir: &Ir, out: &mut dyn Write| {
            ir.root().print(ir, &printing, out).and_then(|()| out.write_all(b"\n"))
        };
        let is_interesting = |ir: &Ir| -> Result<bool> {
            let (path, mut command) =
                (folder.path().join("try.mlir"), Command::new(&self.command[0]));
            write(ir, &mut std::fs::File::create(&path)?)?;
            command.args(&self.command[1..]).arg(path);
            let status =
                command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
            let unrun =
                |cause| Error::new(format!("cannot run `{}`: {cause}", self.command[0].display()));
            Ok(status.map_err(unrun)?.success())
        };
        ensure!(
            is_interesting(&ir)?,
            "the command must exit with 0 on the input, as that is printed"
        );
        let small = ir_test::shrink(ir, |ir| is_interesting(ir).unwrap_or(false));

        let Some(path) = &self.output else { return Ok(write(&small, &mut io::stdout())?) };
        let written = OutputFile::create(path).and_then(|mut file| {
            write(&small, file.file())?;
            file.commit()
        });
        written.map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", path.display())))
    }
}
