//! The driver's front half, for a tool that does something else with the IR than to print it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Command, CommandFactory, FromArgMatches};
use ir_core::{Context, Ir, ParseOptions, Result};

use crate::bytecode;
use crate::flags::{Flags, respell};
use crate::input::Input;
use crate::job::Report;
use crate::passes::Passes;

/// The driver's own flags that such a tool has too, beside those about passes.
const SHARED: [&str; 2] = ["input", "mlir_disable_threading"];

/// Reads the input, runs the passes that flags name, and hands the result to `finish`, with the tool's
/// own flags. It is the last thing that the process does.
pub fn main<A: Args>(about: &'static str, finish: impl FnOnce(A, &mut Ir) -> Result) -> ExitCode {
    let mut args = std::env::args_os();
    let program = PathBuf::from(args.next().unwrap_or_default());
    let program = program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let driver = Flags::command();
    let shared = driver.get_arguments().filter(|arg| SHARED.contains(&arg.get_id().as_str()));
    let command = A::augment_args(Command::new(program).args(shared));
    let command = command.version(env!("CARGO_PKG_VERSION")).args_override_self(true);
    let command = Passes::add_flags(command.no_binary_name(true), |_| true).about(about);
    let read = |args| -> Result<_, clap::Error> {
        let matches = command.clone().try_get_matches_from(respell(&command, args))?;
        let mut flags = Flags::from_arg_matches(&driver.clone().try_get_matches_from([""])?)?;
        flags.input = matches.get_one(SHARED[0]).cloned().unwrap_or(flags.input);
        flags.running.mlir_disable_threading = matches.get_flag(SHARED[1]);
        Ok((A::from_arg_matches(&matches)?, flags, Passes::from_matches(&matches)?))
    };
    let (own, flags, passes) = match read(args.collect()) {
        Ok(all) => all,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        }
    };
    let stream = &mut io::stderr();
    let colored = stream.is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let mut report = Report { stream, colored, failed: false };
    if let Err(error) = run(&flags, &passes, &mut report, |ir| finish(own, ir)) {
        report.show(&report.sources(), &[error.into()]);
    }
    if report.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn run(
    flags: &Flags,
    passes: &Passes,
    report: &mut Report<'_>,
    finish: impl FnOnce(&mut Ir) -> Result,
) -> Result {
    if let Some(listing) = passes.listing() {
        return Ok(io::Write::write_all(&mut io::stdout(), listing.as_bytes())?);
    }
    let here = Path::new("");
    let mut input = Input::named_by(flags, here, &mut io::stdin())?;
    let (bytes, text) = (input.take_bytecode(), input.text()?);
    let sources = report.sources().with_file(&input.name, &text);
    let context = Context::new()?;
    flags.configure(&context);
    let (ir, diagnostics) = context.capture(|| -> Result<Ir> {
        let mut ir = match bytes {
            Some(bytes) => bytecode::decode(&context, bytes, &input.name, ParseOptions::default()),
            None => Ir::parse(&context, &text, &input.name, ParseOptions::default()),
        }?;
        for step in passes.run(&mut ir, flags, here, report.stream)? {
            write!(report.stream, "{step}")?;
        }
        Ok(ir)
    });
    report.show(&sources, &diagnostics);
    if report.failed {
        return Ok(());
    }
    // Freeing the IR would only take time.
    let (result, mut diagnostics) =
        context.capture(|| finish(&mut std::mem::ManuallyDrop::new(ir?)));
    diagnostics.extend(result.err().map(Into::into));
    report.show(&sources, &diagnostics);
    Ok(())
}
