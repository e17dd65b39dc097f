//! The command `ir-import`.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use ir_import::{Options, Report};

/// How much of the list in `TODO.md` is also printed.
const SHOWN: usize = 30;

fn main() -> ExitCode {
    let options = match Options::try_parse() {
        Ok(options) => options,
        Err(error) => {
            _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    };
    match ir_import::import(&options) {
        Ok(report) => {
            // The work is done, also if nobody reads on.
            _ = std::io::stdout().write_all(summary(&options, &report).as_bytes());
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn summary(options: &Options, report: &Report) -> String {
    let Report { dialect, ops, generic_ops, todos, .. } = report;
    let folder = options.output.display();
    let mut lines: Vec<_> = todos.iter().take(SHOWN).cloned().collect();
    if todos.len() > SHOWN {
        lines.push(format!(".. and {} more", todos.len() - SHOWN));
    }
    lines.push(format!(
        "Wrote `{dialect}` to {folder}. Ops: {ops}, of which in generic form: {generic_ops}."
    ));
    lines.push(format!("Left to write: {}. TODO.md lists each place.", todos.len()));
    if !report.is_formatted {
        lines.push("rustfmt did not run, so format the files with `cargo fmt`.".into());
    }
    lines.join("\n") + "\n"
}
