//! `FileCheck`: holds a command's output against the `CHECK` lines of a file.
//!
//! `directive` finds those lines, and `matcher` decides where in the output each one searches.
//! `pattern` turns a line into parts, with help from `posix` and `numeric`, and `search` finds them.
//!
//! This is written on `regex-lite`, which the driver needs anyway, because the one complete
//! FileCheck library, `litcheck-filecheck`, would add about 130 crates to every user's build.

mod directive;
mod longest;
mod matcher;
mod numeric;
mod options;
mod pattern;
mod posix;
mod report;
mod search;
mod variables;

use self::options::Options;
use self::pattern::Pattern;
use self::variables::Variables;
use super::command::{Call, Failure, decode};

/// The command.
pub(super) fn file_check(call: &mut Call<'_>) -> Result<(), Failure> {
    let options = Options::parse(call.args).map_err(Failure::Misused)?;
    let checks = decode(&call.read(&options.check_file)?);
    let output = decode(&call.read(&options.input_file)?);
    verify(&options, &checks, &output)
}

/// Whether `text` has a `CHECK` line.
pub(super) fn has_checks(text: &str) -> bool {
    let options = Options::default();
    text.lines().any(|line| directive::is_in(line, &options))
}

/// Does what `FileCheck name` does, where the file `name` holds `checks`.
pub(super) fn check(name: &str, checks: &str, output: &str) -> Result<(), Failure> {
    verify(&Options { check_file: name.to_owned(), ..Options::default() }, checks, output)
}

/// Whether `pattern` matches all of `word`.
pub(super) fn matches_word(pattern: &str, word: &str) -> Result<bool, String> {
    let pattern = Pattern { text: pattern, ..Pattern::default() };
    let parts = pattern.resolve(&Variables::default())?.parts;
    let all = 0..word.len();
    Ok(search::find(&parts, word, all.clone(), false)?.is_some_and(|found| found.range() == all))
}

fn verify(options: &Options, checks: &str, output: &str) -> Result<(), Failure> {
    let (checks, output) = (canonical(checks, options), canonical(output, options));
    let directives = directive::parse(&checks, options).map_err(Failure::Misused)?;
    if output.is_empty() && !options.allow_empty {
        let message = "there is no output to check; `--allow-empty` accepts that";
        return Err(Failure::Failed(format!("{}: {message}", options.check_file)));
    }
    matcher::run(&directives, &output, options)
}

/// Makes one space of each run of spaces and tabs.
fn canonical(text: &str, options: &Options) -> String {
    if options.strict_whitespace {
        return text.to_owned();
    }
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            ' ' | '\t' if result.ends_with(' ') => {}
            '\t' => result.push(' '),
            _ => result.push(character),
        }
    }
    result
}
