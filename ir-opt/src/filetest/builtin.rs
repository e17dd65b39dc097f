//! The commands that every suite has.

use clap::error::ErrorKind;

use super::check::file_check;
use super::command::{Call, Command, Commands, Failure, decode};
use crate::Tool;
use crate::flags::Flags;

type Builtin = fn(&mut Call<'_>) -> Result<(), Failure>;

pub(super) fn commands() -> Commands {
    let all: [(&str, Builtin); 8] = [
        ("FileCheck", file_check),
        ("filecheck", file_check),
        ("cat", cat),
        ("count", count),
        ("diff", diff),
        ("echo", echo),
        ("false", |_| Err(Failure::Failed(String::new()))),
        ("true", |_| Ok(())),
    ];
    all.map(|(name, command)| (name.to_owned(), Box::new(command) as Command)).into()
}

pub(super) fn driver(tool: Tool, call: &mut Call<'_>) -> Result<(), Failure> {
    let outcome = tool.in_directory(call.directory).run(call.args, call.stdin);
    call.stdout = outcome.stdout_bytes;
    if outcome.success {
        call.stderr = outcome.stderr.into();
        return Ok(());
    }
    // `not my-opt --misspelled-pass` fails too, but has tested nothing.
    match Flags::read("ir-opt", call.args.iter().map(Into::into).collect()) {
        Err(usage) if usage.kind() == ErrorKind::UnknownArgument => {
            Err(Failure::Misused(outcome.stderr))
        }
        _ => Err(Failure::Failed(outcome.stderr)),
    }
}

fn cat(call: &mut Call<'_>) -> Result<(), Failure> {
    let files = operands(call, &[])?;
    for file in if files.is_empty() { vec!["-"] } else { files } {
        let bytes = call.read(file)?;
        call.stdout.extend(bytes);
    }
    Ok(())
}

/// LLVM's `count N`, which demands N lines on standard input.
fn count(call: &mut Call<'_>) -> Result<(), Failure> {
    let lines = memchr::memchr_iter(b'\n', call.stdin).count();
    match call.args.iter().map(|arg| arg.parse::<usize>()).collect::<Vec<_>>()[..] {
        [Ok(expected)] if expected == lines => Ok(()),
        [Ok(expected)] => Err(Failure::Failed(format!("expected {expected} lines, not {lines}"))),
        _ => Err(Failure::Misused("`count` takes a number of lines".to_owned())),
    }
}

/// Compares two files, and shows the first line in which they differ.
fn diff(call: &mut Call<'_>) -> Result<(), Failure> {
    let [old_name, new_name] = operands(call, &["-q", "-u", "--strip-trailing-cr"])?[..] else {
        return Err(Failure::Misused("`diff` takes two files".to_owned()));
    };
    let bytes = [call.read(old_name)?, call.read(new_name)?];
    let [old, new] = bytes.each_ref().map(|it| decode(it));
    // Decoding makes all bytes that are no text alike.
    if bytes[0] == bytes[1] || (old == new && !old.contains(char::REPLACEMENT_CHARACTER)) {
        return Ok(());
    }
    let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    let equal = pairs.take_while(|(old, new)| old == new).count();
    let [old, new] = [&old, &new].map(|text| text.lines().nth(equal).unwrap_or_default());
    Err(Failure::Failed(format!(
        "`{old_name}` and `{new_name}` differ in line {}:\n< {old}\n> {new}",
        equal + 1
    )))
}

fn echo(call: &mut Call<'_>) -> Result<(), Failure> {
    let text = match call.args {
        [flag, words @ ..] if flag == "-n" => words.join(" "),
        [flag, ..] if matches!(&**flag, "-e" | "-E" | "-en" | "-ne") => return Err(unknown(flag)),
        words => words.join(" ") + "\n",
    };
    call.stdout = text.into();
    Ok(())
}

/// The arguments that are no flags. Any flag must be among the `ignored`.
fn operands<'a>(call: &Call<'a>, ignored: &[&str]) -> Result<Vec<&'a str>, Failure> {
    let args = call.args.iter().map(String::as_str).filter(|arg| !ignored.contains(arg));
    args.map(|arg| if arg.starts_with('-') && arg != "-" { Err(unknown(arg)) } else { Ok(arg) })
        .collect()
}

fn unknown(flag: &str) -> Failure {
    Failure::Misused(format!("the flag `{flag}` is not supported"))
}
