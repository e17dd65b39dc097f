//! The flags that name passes, and those that say what is done around them.

use std::fmt::Write as _;
use std::io::Write;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use ir_core::{Ir, PassDef, PassFilter, PassManager, Pipeline, PrintOptions, Result, Timing};

#[derive(Args)]
#[command(next_help_heading = "Running passes")]
struct Managing {
    /// Run a pipeline, such as 'builtin.module(func.func(cse,canonicalize))'
    #[arg(long, short = 'p', value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Verify the IR after each pass [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    verify_each: Option<bool>,
    /// Print the IR to standard error before these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    mlir_print_ir_before: Vec<String>,
    /// Print the IR to standard error after these passes
    #[arg(long, value_name = "PASS,...", value_delimiter = ',')]
    mlir_print_ir_after: Vec<String>,
    /// Print the IR to standard error before each pass
    #[arg(long)]
    mlir_print_ir_before_all: bool,
    /// Print the IR to standard error after each pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Print to standard error how long each step took
    #[arg(long)]
    mlir_timing: bool,
    /// Print the passes and their options, and exit
    #[arg(long)]
    list_passes: bool,
}

/// The passes that the command line asks for.
pub(crate) struct Passes {
    managing: Managing,
    /// The name and the options of each pass that has a flag, in order.
    flagged: Vec<(&'static str, String)>,
}

/// Keeps the id of a pass's flag apart from those of other flags.
fn id(pass: &PassDef) -> String {
    format!("pass {}", pass.name)
}

/// The options that the value of a flag stands for. If `file` is all that the pass takes, the value
/// may be just the path.
fn named(pass: &PassDef, value: &str) -> String {
    let takes_file = matches!(pass.options, [only] if only.name == "file");
    if !takes_file || value.starts_with("file=") {
        return value.into();
    }
    let quote = if value.contains('"') { '\'' } else { '"' };
    format!("file={quote}{value}{quote}")
}

impl Passes {
    pub fn add_flags(command: Command) -> Command {
        let mut command = Managing::augment_args(command).next_help_heading("Passes");
        for pass in PassDef::linked() {
            // A pass whose name is taken can still be named in a pipeline.
            if pass.name == "help"
                || command.get_arguments().any(|it| it.get_long() == Some(pass.name))
            {
                continue;
            }
            let flag = Arg::new(id(pass)).long(pass.name).help(pass.summary).value_name("OPTIONS");
            let flag = flag.num_args(0..=1).require_equals(true).default_missing_value("");
            command = command.arg(flag.action(ArgAction::Append));
        }
        command
    }

    pub fn from_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flagged = Vec::new();
        for pass in PassDef::linked() {
            let id = id(pass);
            if let Ok(Some(options)) = matches.try_get_many::<String>(&id) {
                let places = matches.indices_of(&id).into_iter().flatten();
                flagged
                    .extend(places.zip(options).map(|(at, it)| (at, (pass.name, named(pass, it)))));
            }
        }
        flagged.sort();
        let flagged = flagged.into_iter().map(|(_, pass)| pass).collect();
        let passes = Self { managing: Managing::from_arg_matches(matches)?, flagged };
        let usage = |error: ir_core::Error| format!("{}\n", error.message);
        passes.pipeline().map_err(|it| clap::Error::raw(ErrorKind::InvalidValue, usage(it)))?;
        Ok(passes)
    }

    fn pipeline(&self) -> Result<Pipeline> {
        if let Some(text) = &self.managing.pass_pipeline {
            ir_core::ensure!(
                self.flagged.is_empty(),
                "give either `--pass-pipeline` or a flag for each pass"
            );
            return Pipeline::parse(text);
        }
        let mut pipeline = Pipeline::new();
        self.flagged.iter().try_for_each(|(name, options)| pipeline.add_named(name, options))?;
        Ok(pipeline)
    }

    pub fn is_timed(&self) -> bool {
        self.managing.mlir_timing
    }

    pub fn listing(&self) -> Option<String> {
        self.managing.list_passes.then(|| {
            let mut text = String::new();
            for pass in PassDef::linked() {
                let _ = writeln!(text, "--{}\n    {}", pass.name, pass.summary);
                for option in pass.options {
                    let (name, value, summary) = (option.name, (option.describe)(), option.summary);
                    let _ = writeln!(text, "    {name}={value}\n        {summary}");
                }
            }
            text
        })
    }

    /// Returns the times of the steps, if they were asked for.
    pub fn run(
        &self,
        ir: &mut Ir,
        printing: &PrintOptions,
        log: &mut dyn Write,
    ) -> Result<Vec<Timing>> {
        let flags = &self.managing;
        let filter = |all, names: &[String]| match all {
            true => PassFilter::All,
            false => PassFilter::Named(names.to_vec()),
        };
        let mut manager = PassManager::new(self.pipeline()?);
        manager.verify_each = flags.verify_each.unwrap_or(true);
        manager.print_before = filter(flags.mlir_print_ir_before_all, &flags.mlir_print_ir_before);
        manager.print_after = filter(flags.mlir_print_ir_after_all, &flags.mlir_print_ir_after);
        manager.print_options = *printing;
        manager.timed = flags.mlir_timing;
        manager.run_on(ir.root(), ir, log)?;
        Ok(manager.timings().to_vec())
    }
}
