//! FileCheck's command line.

use std::collections::HashSet;

use super::directive::is_word_character;
use super::variables::Variables;

#[derive(Default)]
pub(super) struct Options {
    pub check_file: String,
    pub input_file: String,
    pub check_prefixes: Vec<String>,
    pub comment_prefixes: Vec<String>,
    pub implicit_check_not: Vec<String>,
    pub variables: Variables,
    pub allow_dag_overlap: bool,
    pub allow_empty: bool,
    pub allow_unused_prefixes: bool,
    pub enable_var_scope: bool,
    pub ignore_case: bool,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
}

impl Options {
    pub fn parse(args: &[String]) -> Result<Self, String> {
        let mut options = Self { input_file: "-".to_owned(), ..Self::default() };
        let mut files = Vec::new();
        let mut args = args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            match arg.strip_prefix("--").or(arg.strip_prefix('-')) {
                None | Some("") => files.push(arg),
                Some(flag) => options.set(flag, &mut args)?,
            }
        }
        match files[..] {
            [file] if file != "-" || options.input_file != "-" => options.check_file = file.into(),
            _ => return Err("FileCheck takes one file of checks, as in `FileCheck %s`".to_owned()),
        }

        let mut seen = HashSet::new();
        for prefix in options.check_prefixes().chain(options.comment_prefixes()) {
            if prefix.is_empty() || !prefix.chars().all(is_word_character) {
                return Err(format!("the prefix `{prefix}` must be letters, digits, `-` and `_`"));
            }
            if !seen.insert(prefix) {
                return Err(format!("`{prefix}` is a prefix of checks or comments already"));
            }
        }
        Ok(options)
    }

    pub fn check_prefixes(&self) -> impl Iterator<Item = &str> {
        or_default(&self.check_prefixes, &["CHECK"])
    }

    pub fn comment_prefixes(&self) -> impl Iterator<Item = &str> {
        or_default(&self.comment_prefixes, &["COM", "RUN"])
    }

    /// Takes in `flag`, which has lost its dashes. Its value may be the first of `rest`.
    fn set<'a>(
        &mut self,
        flag: &'a str,
        rest: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), String> {
        let (name, attached) = match (flag.strip_prefix('D'), flag.split_once('=')) {
            (Some(definition), _) => ("D", Some(definition)),
            (_, Some((name, value))) => (name, Some(value)),
            (_, None) => (flag, None),
        };
        let mut value =
            || attached.or_else(|| rest.next()).ok_or_else(|| format!("`--{name}` needs a value"));
        let switch = || match attached {
            None | Some("true" | "True" | "TRUE" | "1") => Ok(true),
            Some("false" | "False" | "FALSE" | "0") => Ok(false),
            Some(other) => Err(format!("`--{name}` takes `true` or `false`, not `{other}`")),
        };
        match name {
            "check-prefix" | "check-prefixes" => {
                self.check_prefixes.extend(value()?.split(',').map(String::from));
            }
            "comment-prefixes" => {
                self.comment_prefixes.extend(value()?.split(',').map(String::from));
            }
            "D" => self.variables.define(value()?)?,
            "implicit-check-not" => self.implicit_check_not.push(value()?.to_owned()),
            "input-file" => self.input_file = value()?.to_owned(),
            "allow-deprecated-dag-overlap" => self.allow_dag_overlap = switch()?,
            "allow-empty" => self.allow_empty = switch()?,
            "allow-unused-prefixes" => self.allow_unused_prefixes = switch()?,
            "enable-var-scope" => self.enable_var_scope = switch()?,
            "ignore-case" => self.ignore_case = switch()?,
            "match-full-lines" => self.match_full_lines = switch()?,
            "strict-whitespace" => self.strict_whitespace = switch()?,
            // These change only how LLVM's FileCheck reports.
            "dump-input" | "dump-input-context" | "dump-input-filter" => _ = value()?,
            "color" | "dump-input-on-failure" | "v" | "vv" => _ = switch()?,
            _ => return Err(format!("FileCheck has no flag `--{name}`")),
        }
        Ok(())
    }
}

fn or_default<'a>(given: &'a [String], default: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let default = if given.is_empty() { default } else { &[] };
    given.iter().map(String::as_str).chain(default.iter().copied())
}
