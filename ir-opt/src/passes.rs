//! The flags that name passes, and those that say what is done around them.

use std::fmt::{Display, Write as _};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum};
use ir_core::{Ir, PassDef, PassFilter, PassManager, Pipeline, PrintOptions, Result, Timing};
use ir_core::{Location, Threading};

use crate::flags::Flags;
use crate::reproducer::{self, Reproducer, ReproducerFlags, Settings};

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
    /// Run each function on seeded inputs before and after each pass, and fail if it has changed
    #[cfg(feature = "testing")]
    #[arg(long)]
    verify_semantics: bool,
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
    /// Print the IR after a pass only if that has changed it
    #[arg(long)]
    mlir_print_ir_after_change: bool,
    /// Print the IR after a pass that fails, and after no other
    #[arg(long)]
    mlir_print_ir_after_failure: bool,
    /// Print the whole module around a nested pass, which then runs on one thread
    #[arg(long)]
    mlir_print_ir_module_scope: bool,
    /// Print the IR around passes into files in FOLDER, with a folder for each op
    #[arg(long, value_name = "FOLDER")]
    mlir_print_ir_tree_dir: Option<PathBuf>,
    /// Print the pipeline to standard error before it runs, with the value of every option
    #[arg(long)]
    dump_pass_pipeline: bool,
    /// Print to standard error what each pass has counted
    #[arg(long)]
    mlir_pass_statistics: bool,
    /// How the statistics are grouped
    #[arg(long, value_name = "HOW", default_value = "pipeline")]
    mlir_pass_statistics_display: Grouping,
    /// Print to standard error how long each step took
    #[arg(long)]
    mlir_timing: bool,
    /// Print the passes and their options, and exit
    #[arg(long)]
    list_passes: bool,
    #[command(flatten)]
    reproducer: ReproducerFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Grouping {
    Pipeline,
    List,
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
    /// Adds the flags about pipelines, and one for each pass whose name is `wanted`.
    pub fn add_flags(command: Command, wanted: impl Fn(&str) -> bool) -> Command {
        let mut command = Managing::augment_args(command).next_help_heading("Passes");
        for pass in PassDef::linked().into_iter().filter(|pass| wanted(pass.name)) {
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
        passes
            .pipeline("any()")
            .map_err(|it| clap::Error::raw(ErrorKind::InvalidValue, usage(it)))?;
        Ok(passes)
    }

    /// The pipeline of `--pass-pipeline`, or else `start` followed by the passes that have flags.
    fn pipeline(&self, start: &str) -> Result<Pipeline> {
        if let Some(text) = &self.managing.pass_pipeline {
            ir_core::ensure!(
                self.flagged.is_empty(),
                "give either `--pass-pipeline` or a flag for each pass"
            );
            return Pipeline::parse(text);
        }
        let mut pipeline = Pipeline::parse(start)?;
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
                for (name, default) in pass.unsupported {
                    let _ = writeln!(text, "    {name}={default}\n        Takes no other value.");
                }
            }
            text
        })
    }

    /// Returns the times of the steps, if they were asked for. Files are relative to `directory`.
    pub fn run(
        &self,
        ir: &mut Ir,
        flags: &Flags,
        directory: &Path,
        log: &mut dyn Write,
    ) -> Result<Vec<Timing>> {
        let (own, printing) = (&self.managing, flags.printing.options());
        let (mut pipeline, settings) = self.plan(ir, flags)?;
        if own.dump_pass_pipeline {
            writeln!(log, "Pass Manager with {} passes:\n{pipeline:#}\n", pipeline.len())?;
        }
        let reproducer = |path: &Path, ir: &Ir, pipeline: &dyn Display| {
            Reproducer::new(directory.join(path), ir, pipeline, settings, printing.debug_info)
        };
        let ReproducerFlags { on_failure, is_local, always, .. } = &own.reproducer;
        if let Some(path) = always {
            reproducer(path, ir, &pipeline).write()?;
        }
        let mut armed = None;
        let mut arm = |ir: &Ir, pipeline: &dyn Display| {
            armed = on_failure.as_ref().map(|path| reproducer(path, ir, pipeline).arm());
        };
        if *is_local {
            pipeline.separate_passes()
        } else {
            arm(ir, &pipeline)
        }

        #[cfg(feature = "testing")]
        let mut semantics = own.verify_semantics.then(|| {
            pipeline.separate_passes();
            ir_test::SemanticsCheck::default()
        });

        let mut manager = own.manager(pipeline, printing, directory);
        manager.verify_each = settings.verify_each;
        let result = manager.run_watched(ir.root(), ir, log, &mut |ir, step| {
            if *is_local {
                arm(ir, step);
            }
            #[cfg(feature = "testing")]
            semantics.iter_mut().for_each(|check| check.before_pass(ir, step));
        });
        if let Err(error) = result {
            let Some((armed, path)) = armed.zip(on_failure.as_ref()) else { return Err(error) };
            let note =
                armed.write().map_or_else(|it| it.message.clone(), |()| reproducer::written(path));
            return Err(error.note(Location::UNKNOWN, note));
        }
        #[cfg(feature = "testing")]
        if let Some(check) = semantics {
            ir.context().emit(check.finish(ir)?);
        }
        match own.mlir_pass_statistics_display {
            _ if !own.mlir_pass_statistics => {}
            Grouping::Pipeline => write!(log, "{}", manager.pipeline().statistics())?,
            Grouping::List => write!(log, "{}", manager.pipeline().statistics_by_pass())?,
        }
        Ok(manager.timings().to_vec())
    }

    /// What is to run on `ir` and how, by the flags and by the reproducer that it may hold.
    fn plan(&self, ir: &Ir, flags: &Flags) -> Result<(Pipeline, Settings)> {
        let mut settings = Settings {
            disable_threading: flags.running.mlir_disable_threading,
            verify_each: self.managing.verify_each.unwrap_or(true),
        };
        let mut stored = None;
        if self.managing.reproducer.run_reproducer {
            stored = reproducer::take(ir.context(), &mut settings)?;
            if settings.disable_threading {
                ir.context().set_threading(Threading::Off);
            }
        }
        let empty = if flags.reading.no_implicit_module { "any()" } else { "builtin.module()" };
        Ok((self.pipeline(stored.as_deref().unwrap_or(empty))?, settings))
    }
}

impl Managing {
    fn manager(&self, pipeline: Pipeline, printing: PrintOptions, directory: &Path) -> PassManager {
        let filter = |all, names: &[String]| match all {
            true => PassFilter::All,
            false => PassFilter::Named(names.to_vec()),
        };
        let after_all = self.mlir_print_ir_after_all || self.mlir_print_ir_after_failure;
        let mut manager = PassManager::new(pipeline);
        manager.print_before = filter(self.mlir_print_ir_before_all, &self.mlir_print_ir_before);
        manager.print_after = filter(after_all, &self.mlir_print_ir_after);
        manager.print_only_changes = self.mlir_print_ir_after_change;
        manager.print_only_failures = self.mlir_print_ir_after_failure;
        manager.print_whole_ir = self.mlir_print_ir_module_scope;
        manager.print_folder = self.mlir_print_ir_tree_dir.as_ref().map(|it| directory.join(it));
        manager.print_options = printing;
        manager.timed = self.mlir_timing;
        manager
    }
}
