//! Takes one chunk through parsing, passes and printing.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use ir_core::{Context, Diagnostic, DialectRegistry, Error, Ir, ParseOptions, PrintOptions};
use ir_core::{FileBytes, Location, Result, Severity, Sources, Timing};

use crate::actions::Actions;
use crate::bytecode::{self, BytecodeFlags, Encoded};
use crate::chunk::Chunk;
use crate::expectation::Expectations;
use crate::flags::Flags;
use crate::passes::Passes;

/// Standard error, and whether an error has gone to it.
pub(crate) struct Report<'a> {
    pub stream: &'a mut (dyn Write + Send),
    pub colored: bool,
    pub failed: bool,
}

impl Report<'_> {
    pub fn show(&mut self, sources: &Sources<'_>, diagnostics: &[Diagnostic]) {
        self.failed |= has_error(diagnostics);
        for diagnostic in diagnostics {
            // There is nowhere left to report that standard error is closed.
            let _ = self.stream.write_all(sources.render(diagnostic).as_bytes());
        }
    }

    pub fn sources<'s>(&self) -> Sources<'s> {
        Sources::new().colored(self.colored)
    }
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// A chunk that has yet to be printed.
pub(crate) struct Processed {
    /// The IR, and its bytecode or LLVM IR if one of those was asked for.
    result: Option<(Ir, Option<Encoded>)>,
    start: Instant,
    steps: Option<Vec<Timing>>,
}

impl Processed {
    pub fn print(
        &mut self,
        flags: &Flags,
        out: &mut dyn Write,
        log: &mut dyn Write,
    ) -> io::Result<()> {
        let start = Instant::now();
        match &self.result {
            Some((_, Some(write))) => write(out)?,
            Some((ir, None)) => {
                ir.root().print(ir, &flags.printing.options(), out)?;
                out.write_all(b"\n")?;
            }
            None => {}
        }
        if let Some(mut steps) = self.steps.take() {
            steps.extend(self.result.is_some().then(|| Timing::new("(print)", start.elapsed())));
            let mut total = Timing::new("total", self.start.elapsed());
            total.parts = steps;
            let _ = write!(log, "{total}");
        }
        out.flush()
    }
}

/// What is done to each chunk.
pub(crate) struct Job<'a> {
    pub flags: &'a Flags,
    pub passes: &'a Passes,
    pub actions: &'a Actions<'a>,
    pub registry: &'a DialectRegistry,
    pub sources: &'a Sources<'a>,
    /// The file that the chunks are parts of.
    pub contents: &'a FileBytes,
    pub directory: &'a Path,
}

impl Job<'_> {
    /// Does all that needs the chunk's text. If there is `bytecode`, that is read in place of the text.
    pub fn run(
        &self,
        chunk: Chunk<'_>,
        bytecode: Option<FileBytes>,
        out: &mut dyn Write,
        report: &mut Report<'_>,
    ) -> Processed {
        let (start, mut steps) = (Instant::now(), Vec::new());
        let (result, mut diagnostics) = match self.context() {
            Ok(context) => context.capture(|| {
                let result = self.transform(&context, chunk, bytecode, report.stream, &mut steps);
                let result = result.and_then(|result| match &self.flags.running.interpret {
                    Some(interpret) => interpret.run(&result.0, out).map(|()| None),
                    None => Ok(Some(result)),
                });
                result.map_err(|error| context.emit(error)).ok().flatten()
            }),
            Err(error) => (None, vec![error.into()]),
        };
        let result = result.filter(|_| !has_error(&diagnostics));
        if let Some(strictness) = self.flags.testing.verify_diagnostics {
            diagnostics = match Expectations::read(chunk) {
                Ok(expectations) => expectations.check(&diagnostics, strictness),
                Err(error) => vec![error.into()],
            };
        }
        report.show(self.sources, &diagnostics);
        Processed { result, start, steps: self.passes.is_timed().then_some(steps) }
    }

    /// Each chunk has its own context, so that none sees another's resources or loaded dialects.
    fn context(&self) -> Result<Context> {
        let context = Context::with_registry(self.registry)?;
        self.flags.configure(&context);
        self.actions.watch(&context);
        Ok(context)
    }

    fn transform(
        &self,
        context: &Context,
        chunk: Chunk<'_>,
        bytecode: Option<FileBytes>,
        log: &mut (dyn Write + Send),
        steps: &mut Vec<Timing>,
    ) -> Result<(Ir, Option<Encoded>)> {
        let start = Instant::now();
        let mut ir = self.parse(context, chunk, bytecode)?;
        steps.push(Timing::new("(parse and verify)", start.elapsed()));
        if self.flags.testing.verify_roundtrip {
            self.verify_roundtrip(&ir)?;
        }
        steps.extend(self.passes.run(&mut ir, self.flags, self.directory, log)?);
        let start = Instant::now();
        let encoded = match self.flags.emit.encode(&ir)? {
            Some(encoded) => encoded,
            None if self.flags.bytecode.emit_bytecode => {
                bytecode::encode(&ir, &self.flags.bytecode)?
            }
            None => return Ok((ir, None)),
        };
        steps.push(Timing::new("(encode)", start.elapsed()));
        Ok((ir, Some(encoded)))
    }

    fn parse(
        &self,
        context: &Context,
        chunk: Chunk<'_>,
        bytecode: Option<FileBytes>,
    ) -> Result<Ir> {
        let mut options = ParseOptions::default();
        options.no_implicit_module = self.flags.reading.no_implicit_module;
        if let Some(bytes) = bytecode {
            return bytecode::decode(context, bytes, chunk.file, options);
        }
        options.first_line = chunk.start.line;
        let mut ir =
            Ir::parse_within(context, Some(self.contents), chunk.text, chunk.file, options)?;
        // The implicit module of a later chunk is where that chunk starts, not where the file does.
        if chunk.start.line > 1 && ir.root().location(&ir) == Location::file(chunk.file, 0, 0) {
            ir.root().set_location(&mut ir, chunk.start.in_file(chunk.file));
        }
        Ok(ir)
    }

    /// Two IRs are the same if their generic forms are. A custom form may leave out locations.
    fn verify_roundtrip(&self, ir: &Ir) -> Result {
        let binary = cfg!(feature = "bytecode").then_some("bytecode");
        for form in ["generic", "custom"].into_iter().chain(binary) {
            let generic = form != "custom";
            let (reference, mut text, mut bytes) =
                (printed(ir, true, generic)?, String::new(), None);
            match form {
                "bytecode" => {
                    bytecode::encode(ir, &BytecodeFlags::default())?(bytes.insert(Vec::new()))?
                }
                _ => text = printed(ir, generic, true)?,
            }
            let failure = |what: &str| {
                Error::new(format!("the IR does not round-trip: its {form} form {what}"))
                    .at(ir.root().location(ir))
            };
            let again = self.parse(
                &self.context()?,
                Chunk::whole("<printed>", &text),
                bytes.map(FileBytes::from),
            );
            let again = again.map_err(|cause| {
                let cause = Sources::new().with_file("<printed>", &text).render(&cause);
                failure(&format!("does not parse\n{}", cause.trim_end()))
            })?;
            let again = printed(&again, true, generic)?;
            if again != reference {
                let mut lines = reference.lines().zip(again.lines());
                let (was, is) = lines.find(|(was, is)| was != is).unwrap_or_default();
                return Err(failure(&format!(
                    "parses as other IR\nbefore: {was:.400}\nafter:  {is:.400}"
                )));
            }
        }
        Ok(())
    }
}

fn printed(ir: &Ir, generic: bool, debug_info: bool) -> Result<String> {
    let mut options = PrintOptions::default();
    options.generic = generic;
    options.debug_info = debug_info;
    let mut text = Vec::new();
    ir.root().print(ir, &options, &mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
