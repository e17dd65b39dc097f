//! Turns the TableGen of an MLIR dialect into a Rust module for `ir-core`.
//!
//! `llvm-tblgen` reads the TableGen, and this crate reads its records. What they declare is carried
//! over. What they leave to C++ is never guessed: a constraint is widened, an op keeps the generic
//! form, a type or attribute keeps its text, and each such place gets a `TODO`.
//!
//! Each declaration is shown to the macros before it is written. If they refuse it, a plainer one
//! is written in its place, so the module compiles whatever the input was.

mod constraint;
mod enums;
mod family;
mod importer;
mod interface;
mod kind;
mod literal;
mod ods;
mod op;
mod params;
mod rules;
mod rust;
mod type_set;

use std::path::PathBuf;

use self::importer::Importer;
use self::rust::folder;

/// Turns the TableGen of an MLIR dialect into a Rust module.
#[derive(clap::Parser)]
#[command(name = "ir-import", version)]
#[non_exhaustive]
pub struct Options {
    /// The `.td` file, or what `llvm-tblgen --dump-json` made of it.
    #[arg(value_name = "FILE")]
    pub input: PathBuf,
    /// The folder of the module. One that has been edited is never overwritten.
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
    /// A folder to look for included files in.
    #[arg(short = 'I', value_name = "DIR")]
    pub includes: Vec<PathBuf>,
    /// A macro to define for TableGen.
    #[arg(short = 'D', value_name = "NAME")]
    pub defines: Vec<String>,
    /// The dialect to import, if the file includes the ops of several.
    #[arg(long, value_name = "NAME")]
    pub dialect: Option<String>,
    /// Has the DRR patterns join `--canonicalize`.
    #[arg(long)]
    pub canonicalize: bool,
    /// The `llvm-tblgen` to run, in place of the one on the path.
    #[arg(long, value_name = "PROGRAM")]
    pub tblgen: Option<PathBuf>,
}

/// What an import did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The dialect's namespace.
    pub dialect: String,
    /// How many ops it has.
    pub ops: usize,
    /// How many of them have only the generic form.
    pub generic_ops: usize,
    /// What is left to write, each with its place in a `.td` file.
    pub todos: Vec<String>,
    /// Whether rustfmt has laid the files out.
    pub is_formatted: bool,
}

/// Writes the module.
///
/// # Errors
/// If the input cannot be read or defines no one dialect, or if the folder has been edited or
/// cannot be written.
pub fn import(options: &Options) -> Result<Report, String> {
    let dump = ods::read(options)?;
    let mut importer = Importer::new(&dump, options)
        .map_err(|error| format!("{}: {error}", options.input.display()))?;
    importer.declare_enums();
    importer.name_interfaces();
    importer.declare_types_and_attributes();
    importer.declare_interfaces();
    let ops = importer.translate_ops();
    importer.declare_rules(&ops, options.canonicalize);
    let mut report = Report {
        dialect: importer.dialect.text("name").into(),
        ops: ops.len(),
        generic_ops: ops.iter().filter(|op| op.format.is_none()).count(),
        todos: Vec::new(),
        is_formatted: true,
    };
    importer.declare_ops(ops);
    let sources = importer.finish();

    let mut files = sources.finish();
    for text in files.values_mut() {
        match folder::formatted(text, &options.output) {
            Some(formatted) => *text = formatted,
            None => report.is_formatted = false,
        }
    }
    report.todos = sources.summary();
    let list: String = report.todos.iter().map(|line| format!("- {line}\n")).collect();
    let list = if list.is_empty() { "Nothing.\n" } else { &list };
    files.insert("TODO.md".into(), format!("# Left to write\n\n{list}"));
    folder::write(&options.output, &files)
        .map_err(|error| format!("{}: {error}", options.output.display()))?;
    Ok(report)
}
