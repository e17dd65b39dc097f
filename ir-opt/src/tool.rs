//! One run of the driver: from arguments and streams to an exit code.

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ir_core::{Context, DialectRegistry, Error, FileBytes, Result, ensure};

use crate::actions::Actions;
use crate::chunk::Chunk;
use crate::flags::Flags;
use crate::input::Input;
use crate::job::{Job, Processed, Report};
use crate::passes::Passes;

/// The driver, with what a command line cannot set.
///
/// ```
/// let outcome = ir_opt::Tool::new().run(["--mlir-print-op-generic"], "module {}");
/// assert!(outcome.success);
/// assert!(outcome.stdout.starts_with("\"builtin.module\"()"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tool {
    registry: Option<DialectRegistry>,
    directory: PathBuf,
}

/// What [`Tool::run`] printed, and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether the exit code would be 0.
    pub success: bool,
    /// Standard output, with U+FFFD for bytes that are not UTF-8.
    pub stdout: String,
    /// Standard output as it is, for bytecode.
    pub stdout_bytes: Vec<u8>,
    /// Standard error.
    pub stderr: String,
}

struct Run<'a> {
    tool: &'a Tool,
    stdin: &'a mut dyn Read,
    report: Report<'a>,
    /// Whether the process ends after this run, so that freeing the IR would only take time.
    is_last: bool,
}

impl Tool {
    /// A driver for all that is linked.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses `registry` in place of what is linked.
    #[must_use]
    pub fn with_registry(mut self, registry: DialectRegistry) -> Self {
        self.registry = Some(registry);
        self
    }

    /// Takes the files on the command line as relative to `directory`.
    #[must_use]
    pub fn in_directory(mut self, directory: impl Into<PathBuf>) -> Self {
        self.directory = directory.into();
        self
    }

    /// Runs on this process's arguments and streams, as the last thing the process does: the IR is
    /// not freed.
    pub fn main(&self) -> ExitCode {
        let mut args = std::env::args_os();
        let program = PathBuf::from(args.next().unwrap_or_default());
        let program = program.file_stem().and_then(|it| it.to_str()).unwrap_or("ir-opt");
        let stream = &mut io::stderr();
        let colored = stream.is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let report = Report { stream, colored, failed: false };
        let run = Run { tool: self, stdin: &mut io::stdin(), report, is_last: true };
        if run.finish(program, args.collect(), &mut io::stdout()) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }

    /// Runs in this process, on `args` (without the program's name) and with `stdin` as standard
    /// input.
    pub fn run(
        &self,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        stdin: impl AsRef<[u8]>,
    ) -> Outcome {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let report = Report { stream: &mut stderr, colored: false, failed: false };
        let run = Run { tool: self, stdin: &mut stdin.as_ref(), report, is_last: false };
        let success = run.finish("ir-opt", args.into_iter().map(Into::into).collect(), &mut stdout);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { success, stdout: text(&stdout), stderr: text(&stderr), stdout_bytes: stdout }
    }
}

impl Run<'_> {
    /// Tells whether the run succeeded.
    fn finish(mut self, program: &str, args: Vec<OsString>, stdout: &mut dyn Write) -> bool {
        let result = match Flags::read(program, args) {
            Ok((flags, passes)) => self.write_output(&flags, &passes, stdout),
            Err(usage) if usage.use_stderr() => {
                let _ = write!(self.report.stream, "{usage}");
                return false;
            }
            Err(help) => written("the help", write!(stdout, "{help}")),
        };
        if let Err(error) = result {
            self.report.show(&self.report.sources(), &[error.into()]);
        }
        !self.report.failed
    }

    fn write_output(&mut self, flags: &Flags, passes: &Passes, stdout: &mut dyn Write) -> Result {
        if flags.output == Path::new("-") {
            return written("standard output", self.produce(flags, passes, stdout)?);
        }
        let name = format!("`{}`", flags.output.display());
        let file = ir_core::OutputFile::create(&self.tool.directory.join(&flags.output));
        let mut file = file.map_err(|cause| cannot_write(&name, &cause))?;
        let result = self.produce(flags, passes, file.file())?;
        written(
            &name,
            result.and_then(|()| if self.report.failed { Ok(()) } else { file.commit() }),
        )
    }

    /// The inner error is that of `out`.
    fn produce(
        &mut self,
        flags: &Flags,
        passes: &Passes,
        out: &mut dyn Write,
    ) -> Result<io::Result<()>> {
        let registry = self.tool.registry.clone().map_or_else(DialectRegistry::linked, Ok)?;
        #[cfg(feature = "standard-dialects")]
        let Some(registry) =
            crate::irdl::load(flags, registry, &self.tool.directory, &mut self.report)?
        else {
            return Ok(Ok(()));
        };
        if let Some(listing) = listing(flags, passes, &registry, &mut self.report)? {
            return Ok(out.write_all(listing.as_bytes()).and_then(|()| out.flush()));
        }
        let mut input = Input::named_by(flags, &self.tool.directory, self.stdin)?;
        let (bytecode, text) = (input.take_bytecode(), input.text()?);
        let marker = flags.testing.split_input_file.as_deref().unwrap_or_default();
        ensure!(
            !(flags.bytecode.emit_bytecode && !marker.is_empty() && text.contains(marker)),
            "a bytecode file holds one module, so the input cannot be split"
        );
        let sources = self.report.sources().with_file(&input.name, &text);
        let actions = &Actions::new(&flags.actions);
        let directory = &self.tool.directory;
        let job = Job {
            flags,
            passes,
            actions,
            registry: &registry,
            sources: &sources,
            contents: &input.bytes,
            directory,
        };
        let mut out = BufWriter::with_capacity(64 << 10, out);
        let last =
            self.run_chunks(&job, Chunk::whole(&input.name, &text), marker, bytecode, &mut out);
        written("the log of actions", actions.report(directory, self.report.stream))?;
        // The output takes about as much memory as the input, which no message needs any more.
        drop(text);
        drop(input);
        Ok(last.and_then(|last| {
            let Some(mut last) = last else { return Ok(()) };
            last.print(flags, &mut out, self.report.stream)?;
            if self.is_last {
                std::mem::forget(last);
            }
            Ok(())
        }))
    }

    /// Prints each chunk but the last, which it returns.
    fn run_chunks(
        &mut self,
        job: &Job<'_>,
        file: Chunk<'_>,
        marker: &str,
        mut bytecode: Option<FileBytes>,
        out: &mut dyn Write,
    ) -> io::Result<Option<Processed>> {
        if !marker.is_empty() {
            self.report.show(job.sources, &file.near_misses(marker));
        }
        let mut last: Option<Processed> = None;
        for chunk in file.split(marker) {
            if let Some(mut earlier) = last.take() {
                earlier.print(job.flags, out, self.report.stream)?;
                writeln!(out, "{}", job.flags.testing.output_split_marker)?;
            }
            last = Some(job.run(chunk, bytecode.take(), out, &mut self.report));
        }
        Ok(last)
    }
}

/// What a flag asks to be printed in place of any IR.
fn listing(
    flags: &Flags,
    passes: &Passes,
    registry: &DialectRegistry,
    #[cfg_attr(not(feature = "standard-dialects"), expect(unused))] report: &mut Report<'_>,
) -> Result<Option<String>> {
    #[cfg(feature = "standard-dialects")]
    if let Some(namespace) = &flags.listing.emit_irdl {
        return crate::irdl::emit(namespace, registry, report).map(Some);
    }
    if flags.listing.show_dialects {
        let names: Vec<_> = registry.dialects().map(|dialect| dialect.name()).collect();
        return Ok(Some(format!("Available Dialects: {}\n", names.join(","))));
    }
    if flags.listing.list_ops {
        let context = Context::with_registry(registry)?;
        context.load_all()?;
        return Ok(Some(
            context.registered_ops().iter().flat_map(|op| [op.name(), "\n"]).collect(),
        ));
    }
    Ok(passes.listing())
}

/// A reader that has gone away, as `head` does, is no failure.
fn written(destination: &str, result: io::Result<()>) -> Result {
    match result {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(cannot_write(destination, &cause))
        }
        _ => Ok(()),
    }
}

fn cannot_write(destination: &str, cause: &io::Error) -> Error {
    Error::new(format!("cannot write {destination}: {cause}"))
}
