//! `tally FILE` compiles a program and runs it. `tally FILE --ir` prints its IR.

use std::process::ExitCode;

use ir_core::{Error, Result, Sources};
use ir_run::Engine;

fn run(file: &str, text: &str, prints_ir: bool) -> Result {
    let mut ir = tally::compile(file, text)?;
    if prints_ir {
        println!("{ir}");
        return Ok(());
    }
    Engine::compile(&mut ir)?.function("main")?.call(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (file, prints_ir) = match &arguments[..] {
        [file] => (file, false),
        [file, flag] if flag == "--ir" => (file, true),
        _ => {
            eprintln!("usage: tally FILE [--ir]");
            return ExitCode::FAILURE;
        }
    };
    let text = std::fs::read_to_string(file);
    let outcome = match &text {
        Ok(text) => run(file, text, prints_ir),
        Err(cause) => Err(Error::new(format!("cannot read `{file}`: {cause}"))),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprint!("{}", Sources::new().with_file(file, &text.unwrap_or_default()).render(&error));
    ExitCode::FAILURE
}
