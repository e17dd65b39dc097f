//! The command line: `mlir-opt`'s flags, in LLVM's spellings too.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Command, CommandFactory, FromArgMatches, Parser, ValueEnum};
use ir_core::{Context, PrintOptions, Threading};

use crate::actions::ActionFlags;
use crate::bytecode::BytecodeFlags;
use crate::emit::EmitFlags;
use crate::interpret::Interpret;
use crate::passes::Passes;

const MARKER: &str = "// -----";

/// Reads MLIR text or bytecode, runs passes on it in the order of their flags, and prints the result.
#[derive(Parser)]
#[command(name = "ir-opt", version, args_override_self = true)]
#[command(after_help = "A flag may start with one dash or two.")]
pub(crate) struct Flags {
    /// The file to read, or `-` for standard input
    #[arg(default_value = "-", hide_default_value = true)]
    pub input: PathBuf,
    /// The file to write, or `-` for standard output. A failed run leaves it untouched
    #[arg(short, long = "o", hide_default_value = true, default_value = "-", value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub printing: Printing,
    #[command(flatten)]
    pub bytecode: BytecodeFlags,
    #[command(flatten)]
    pub emit: EmitFlags,
    #[command(flatten)]
    pub testing: Testing,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub actions: ActionFlags,
    #[command(flatten)]
    pub listing: Listing,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// Keep the ops, types and attributes of unknown dialects
    #[arg(long)]
    pub allow_unregistered_dialect: bool,
    /// Expect one top-level op, and put no module around it
    #[arg(long)]
    pub no_implicit_module: bool,
    /// Load the dialects that this file defines in IRDL
    #[cfg(feature = "standard-dialects")]
    #[arg(long, value_name = "FILE")]
    pub irdl_file: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Printing")]
pub(crate) struct Printing {
    /// Print every op in generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print locations for people to read; the output cannot be parsed
    #[arg(long)]
    mlir_pretty_debuginfo: bool,
    /// Print `{...}` for each region
    #[arg(long)]
    mlir_print_skip_regions: bool,
    /// Give no two values the same number
    #[arg(long)]
    mlir_print_unique_ssa_ids: bool,
    /// Name values after the names in their locations
    #[arg(long)]
    mlir_use_nameloc_as_prefix: bool,
    /// Say in comments which ops use each value
    #[arg(long)]
    mlir_print_value_users: bool,
    /// Print constants with more than N elements in hexadecimal, or none for -1 [default: 100]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    mlir_print_elementsattrs_with_hex_if_larger: Option<i64>,
    /// Print no aliases
    #[arg(long)]
    mlir_print_local_scope: bool,
    /// Leave out the data of constants with more than N elements
    #[arg(long, value_name = "N")]
    mlir_elide_elementsattrs_if_larger: Option<u64>,
    /// Leave out resources of more than N characters
    #[arg(long, value_name = "N")]
    mlir_elide_resource_strings_if_larger: Option<u64>,
    /// Print DIALECT in the form that MLIR reads when it has loaded that dialect from IRDL
    #[arg(long, value_name = "DIALECT")]
    print_for_irdl: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Testing")]
pub(crate) struct Testing {
    /// Cut the input at each `// -----`, or at MARKER, and treat the pieces as separate files
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = MARKER)]
    pub split_input_file: Option<String>,
    /// The line between the outputs of the pieces
    #[arg(long, value_name = "MARKER", default_value = MARKER)]
    pub output_split_marker: String,
    /// Succeed only if the diagnostics are those that `expected-error {{..}}` comments announce
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all")]
    pub verify_diagnostics: Option<Strictness>,
    /// Check that the input, printed in either form or written as bytecode, is read back the same
    #[arg(long)]
    pub verify_roundtrip: bool,
}

/// Whether a diagnostic that no comment announces is a failure.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Strictness {
    All,
    OnlyExpected,
}

#[derive(Args)]
#[command(next_help_heading = "Threads and diagnostics")]
pub(crate) struct Running {
    /// Run `@main` after the passes, and print what it prints in place of the IR. The options are
    /// `entry=NAME`, `max-steps=N`, `max-depth=N` and `max-memory=BYTES`
    #[arg(long, value_name = "OPTIONS", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "", value_parser = Interpret::parse)]
    pub interpret: Option<Interpret>,
    /// Work on one thread
    #[arg(long)]
    pub mlir_disable_threading: bool,
    /// Add the op to a diagnostic about it, as a note
    #[arg(long)]
    mlir_print_op_on_diagnostic: bool,
    /// Add a stack trace to each diagnostic, as a note
    #[arg(long)]
    mlir_print_stacktrace_on_diagnostic: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Listing")]
pub(crate) struct Listing {
    /// Print the names of the registered dialects, and exit
    #[arg(long)]
    pub show_dialects: bool,
    /// Print the name of every registered op, and exit
    #[arg(long)]
    pub list_ops: bool,
    /// Print the definition of DIALECT in IRDL, and exit
    #[cfg(feature = "standard-dialects")]
    #[arg(long, value_name = "DIALECT")]
    pub emit_irdl: Option<String>,
}

impl Flags {
    /// Parses `args`, which do not include the program's name.
    pub fn read(program: &str, args: Vec<OsString>) -> Result<(Self, Passes), clap::Error> {
        let parse = |wanted: &dyn Fn(&str) -> bool| {
            let command = Self::command().name(program.to_owned()).no_binary_name(true);
            let command = Passes::add_flags(command, wanted);
            let args = respell(&command, args.clone());
            command.try_get_matches_from(args)
        };
        // To define a flag for every pass is a tenth of a short run, and only a message needs them.
        let is_named = |pass: &str| args.iter().any(|arg| arg.to_string_lossy().contains(pass));
        let matches = parse(&is_named).or_else(|_| parse(&|_| true))?;
        Ok((Self::from_arg_matches(&matches)?, Passes::from_matches(&matches)?))
    }

    pub fn configure(&self, context: &Context) {
        context.set_allow_unregistered_dialects(self.reading.allow_unregistered_dialect);
        context.set_attach_op_to_diagnostics(self.running.mlir_print_op_on_diagnostic);
        context.set_attach_stack_trace_to_diagnostics(
            self.running.mlir_print_stacktrace_on_diagnostic,
        );
        context.set_threading(self.threading());
    }

    pub fn threading(&self) -> Threading {
        if self.running.mlir_disable_threading { Threading::Off } else { Threading::Shared }
    }
}

impl Printing {
    pub fn options(&self) -> PrintOptions {
        let mut options = PrintOptions::default();
        options.generic = self.mlir_print_op_generic;
        options.debug_info = self.mlir_print_debuginfo;
        options.pretty_locations = self.mlir_pretty_debuginfo;
        options.skip_regions = self.mlir_print_skip_regions;
        options.unique_ids = self.mlir_print_unique_ssa_ids;
        options.names_from_locations = self.mlir_use_nameloc_as_prefix;
        options.value_users = self.mlir_print_value_users;
        let most_listed = self.mlir_print_elementsattrs_with_hex_if_larger;
        options.hex_elements_above = most_listed.map(|most| most.try_into().unwrap_or(u64::MAX));
        options.local_scope = self.mlir_print_local_scope;
        options.elide_elements_above = self.mlir_elide_elementsattrs_if_larger;
        options.elide_resources_above = self.mlir_elide_resource_strings_if_larger;
        options.irdl_dialect = self.print_for_irdl.as_ref().map(ir_core::StringAttr::new);
        options
    }
}

/// Turns LLVM's spellings into clap's: `-flag` is `--flag`, and a switch may be given `=true` or
/// `=false`.
pub(crate) fn respell(command: &Command, args: Vec<OsString>) -> Vec<OsString> {
    let mut respelled: Vec<OsString> = Vec::new();
    let mut args = args.into_iter();
    while let Some(arg) = args.next() {
        if arg == "--" {
            respelled.extend([arg].into_iter().chain(args));
            break;
        }
        let flag = arg.to_str().and_then(|arg| arg.strip_prefix("--").or(arg.strip_prefix('-')));
        let Some(flag) = flag.filter(|flag| flag.len() > 1 && !flag.starts_with(char::is_numeric))
        else {
            respelled.push(arg);
            continue;
        };
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let definition = command.get_arguments().find(|arg| arg.get_long() == Some(name));
        let is_switch = definition.is_some_and(|arg| !arg.get_action().takes_values());
        let switch = format!("--{name}");
        match value {
            "true" | "True" | "TRUE" | "1" if is_switch => respelled.push(switch.into()),
            "false" | "False" | "FALSE" | "0" if is_switch => respelled.retain(|it| *it != *switch),
            _ => respelled.push(format!("--{flag}").into()),
        }
    }
    respelled
}
