//! Reads the lines of a test that `lit` would read: `RUN`, `DEFINE`, `REQUIRES` and their kin.

use super::condition;

/// Bounds what definitions that each use the one before twice can grow to.
const MAX_COMMAND_LENGTH: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Run,
    Define,
    Redefine,
    Requires,
    Unsupported,
    Xfail,
}

const KEYWORDS: [(&str, Keyword); 6] = [
    ("RUN:", Keyword::Run),
    ("DEFINE:", Keyword::Define),
    ("REDEFINE:", Keyword::Redefine),
    ("REQUIRES:", Keyword::Requires),
    ("UNSUPPORTED:", Keyword::Unsupported),
    ("XFAIL:", Keyword::Xfail),
];

/// What follows a keyword, joined with the lines that continue it.
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Script {
    /// The `RUN` lines that start with a program, after the suite's and the file's substitutions.
    pub commands: Vec<Line>,
    /// The `RUN` lines that hold only flags for the driver.
    pub flags: Vec<Line>,
    /// The condition that keeps the test from running.
    pub skipped_by: Option<String>,
    pub is_expected_to_fail: bool,
}

/// Whether a file with this text is meant as a test.
pub(super) fn is_test(text: &str) -> bool {
    text.contains("RUN:")
}

impl Script {
    /// An error comes with the number of its line.
    pub fn parse(
        text: &str,
        features: &[String],
        substitutions: &[(String, String)],
    ) -> Result<Self, (usize, String)> {
        let mut script = Self::default();
        let mut substitutions = substitutions.to_vec();
        for (keyword, line) in lines(text)? {
            let number = line.number;
            script.add(keyword, line, features, &mut substitutions).map_err(|it| (number, it))?;
        }
        // Among commands, an empty line is a gap, and not a run without flags.
        if !script.commands.is_empty() {
            script.flags.retain(|line| !line.text.is_empty());
        }
        Ok(script)
    }

    fn add(
        &mut self,
        keyword: Keyword,
        line: Line,
        features: &[String],
        substitutions: &mut Vec<(String, String)>,
    ) -> Result<(), String> {
        let conditions = line.text.split(',').map(str::trim).filter(|it| !it.is_empty());
        match keyword {
            Keyword::Run if is_only_flags(&line.text) => self.flags.push(line),
            Keyword::Run => {
                self.commands.push(Line { text: substitute(line.text, substitutions)?, ..line });
            }
            Keyword::Define | Keyword::Redefine => define(keyword, &line.text, substitutions)?,
            Keyword::Requires | Keyword::Unsupported => {
                for condition in conditions {
                    match (keyword, condition::holds(condition, features)?) {
                        (Keyword::Requires, false) => {
                            self.skipped_by = Some(format!("REQUIRES: {condition}"));
                        }
                        (Keyword::Unsupported, true) => {
                            self.skipped_by = Some(format!("UNSUPPORTED: {condition}"));
                        }
                        _ => {}
                    }
                }
            }
            Keyword::Xfail => {
                for condition in conditions {
                    self.is_expected_to_fail |=
                        condition == "*" || condition::holds(condition, features)?;
                }
            }
        }
        Ok(())
    }
}

fn is_only_flags(command: &str) -> bool {
    command.is_empty() || command.trim_start_matches(['"', '\'']).starts_with('-')
}

/// The lines with a keyword, which counts anywhere in a line, up to one that ends in `END.`.
fn lines(text: &str) -> Result<Vec<(Keyword, Line)>, (usize, String)> {
    let mut lines: Vec<(Keyword, Line)> = Vec::new();
    // The lines that end in a backslash. Each waits for the next line with its keyword.
    let mut open: Vec<(Keyword, usize)> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let found = KEYWORDS.iter().filter_map(|it| Some((line.find(it.0)?, it)));
        let Some((start, &(name, keyword))) = found.min_by_key(|it| it.0) else {
            if line.split_whitespace().next_back().is_some_and(|it| matches!(it, "END." | "//END."))
            {
                break;
            }
            continue;
        };
        let index = match open.iter().position(|it| it.0 == keyword) {
            Some(waiting) => open.swap_remove(waiting).1,
            None => {
                lines.push((keyword, Line { number, text: String::new() }));
                lines.len() - 1
            }
        };
        let joined = &mut lines[index].1.text;
        *joined += line[start + name.len()..].trim();
        if joined.ends_with('\\') {
            joined.replace_range(joined.len() - 1.., " ");
            open.push((keyword, index));
        }
    }
    match open.first() {
        Some(&(_, index)) => {
            Err((lines[index].1.number, "this ends in `\\`, but no line continues it".to_owned()))
        }
        None => Ok(lines),
    }
}

/// Takes in `%{name} = value`. A new name goes first, so that its value may use the earlier ones.
fn define(
    keyword: Keyword,
    text: &str,
    substitutions: &mut Vec<(String, String)>,
) -> Result<(), String> {
    let (name, value) = match text.split_once('=').map(|it| (it.0.trim(), it.1.trim())) {
        Some((name, value)) if name.starts_with("%{") && name.ends_with('}') => (name, value),
        _ => return Err("a definition has the form `%{name} = value`".to_owned()),
    };
    match (keyword, substitutions.iter_mut().find(|it| it.0 == name)) {
        (Keyword::Define, None) => substitutions.insert(0, (name.to_owned(), value.to_owned())),
        (Keyword::Define, Some(_)) => return Err(format!("`{name}` exists; use `REDEFINE:`")),
        (_, Some(substitution)) => substitution.1 = value.to_owned(),
        (_, None) => return Err(format!("`{name}` does not exist yet; use `DEFINE:`")),
    }
    Ok(())
}

/// Applies each substitution in turn. A `%%` is left for later, and is no part of a name.
fn substitute(mut command: String, substitutions: &[(String, String)]) -> Result<String, String> {
    for (name, value) in substitutions {
        if command.len() + command.matches(name).count() * value.len() > MAX_COMMAND_LENGTH {
            return Err(format!("a command may have at most {MAX_COMMAND_LENGTH} bytes"));
        }
        let pieces: Vec<_> = command.split("%%").map(|it| it.replace(name, value)).collect();
        command = pieces.join("%%");
    }
    Ok(command)
}
