//! Turns the text of a directive into parts to search for, given the variables' present values.

use super::numeric::{Block, Format, Number};
use super::posix::Expression;
use super::search::Part;
use super::variables::{Variables, split_name};

/// `regex-lite` takes memory for each pair of a capture and a state.
const MAX_PARTS: usize = 1000;

#[derive(Clone, Copy, Default)]
pub(super) struct Pattern<'a> {
    pub text: &'a str,
    /// Its line in the check file, unless it comes from the command line.
    pub line: Option<usize>,
    pub is_literal: bool,
    pub is_label: bool,
    pub is_full_line: bool,
    /// Whether blanks at the ends of a full line count.
    pub is_strict: bool,
}

/// A pattern with values in place of the variables that it uses.
#[derive(Default)]
pub(super) struct Resolved<'a> {
    pub parts: Vec<Part>,
    pub definitions: Vec<Definition<'a>>,
    /// Each substitution, in the form `[[X]] is "%0"`.
    pub substitutions: Vec<String>,
}

pub(super) struct Definition<'a> {
    pub name: &'a str,
    /// The index of the part whose match is the value.
    pub part: usize,
    /// The format, if the variable is numeric.
    pub format: Option<Format>,
}

impl<'a> Pattern<'a> {
    pub fn resolve(&self, variables: &Variables) -> Result<Resolved<'a>, String> {
        let mut resolved = Resolved::default();
        if self.is_literal {
            resolved.parts.push(Part::Text(self.text.to_owned()));
            return Ok(resolved);
        }
        let (start, end) = if self.is_strict { ("^", "$") } else { ("^ *", " *$") };
        if self.is_full_line {
            resolved.parts.push(Part::Regex(Expression::parse(start)?));
        }
        let mut rest = self.text;
        while !rest.is_empty() {
            let part;
            (part, rest) = self.next_part(rest, variables, &mut resolved)?;
            resolved.parts.push(part);
            if resolved.parts.len() > MAX_PARTS {
                return Err(format!("a pattern may have {MAX_PARTS} parts; go on with `-SAME`"));
            }
        }
        if self.is_full_line {
            resolved.parts.push(Part::Regex(Expression::parse(end)?));
        }
        Ok(resolved)
    }

    /// Splits the first part off `text`.
    fn next_part(
        &self,
        text: &'a str,
        variables: &Variables,
        resolved: &mut Resolved<'a>,
    ) -> Result<(Part, &'a str), String> {
        if let Some(inside) = text.strip_prefix("{{") {
            let (regex, rest) = inside.split_once("}}").ok_or("a `{{` has no `}}`")?;
            return Ok((Part::Regex(Expression::parse(regex)?), rest));
        }
        // In `[[[X]]]`, the outer brackets are text.
        if let Some(inside) = text.strip_prefix("[[").filter(|it| !it.starts_with('[')) {
            let (block, rest) = split_block(inside)?;
            let part = match block.strip_prefix('#') {
                Some(numeric) => self.numeric(numeric, variables, resolved)?,
                None if block.starts_with("@LINE") && !block.contains(' ') => {
                    self.numeric(block, variables, resolved)?
                }
                None => self.string(block, variables, resolved)?,
            };
            if let Part::Text(value) = &part {
                self.allow_variables()?;
                resolved.substitutions.push(format!("[[{block}]] is {value:?}"));
            }
            return Ok((part, rest));
        }
        let mut pairs = text.as_bytes().windows(2).skip(1);
        let end = pairs.position(|it| it == b"{{" || it == b"[[").map_or(text.len(), |it| it + 1);
        Ok((Part::Text(text[..end].to_owned()), &text[end..]))
    }

    /// `[[X]]` or `[[X:regex]]`.
    fn string(
        &self,
        block: &'a str,
        variables: &Variables,
        resolved: &mut Resolved<'a>,
    ) -> Result<Part, String> {
        self.allow_variables()?;
        match split_name(block) {
            Some((name, "")) => match resolved.definition(name) {
                Some(Definition { part, format: None, .. }) => Ok(Part::Again(*part)),
                _ => variables.string(name).map(|value| Part::Text(value.to_owned())),
            },
            Some((name, rest)) if rest.starts_with(':') && !name.starts_with('@') => {
                resolved.define(name, None);
                match &rest[1..] {
                    "" => Ok(Part::Text(String::new())),
                    regex => Expression::parse(regex).map(Part::Regex),
                }
            }
            _ => Err(format!("`[[{block}]]` is no variable; `{{LITERAL}}` makes it plain text")),
        }
    }

    fn numeric(
        &self,
        block: &'a str,
        variables: &Variables,
        resolved: &mut Resolved<'a>,
    ) -> Result<Part, String> {
        let mut lookup = |name: &str| match self.line {
            Some(line) if name == "@LINE" => {
                Ok(Number { value: line as i128, format: Format::UNSIGNED })
            }
            // A number that this line defines anew still has its old value here.
            _ => variables.number(name).map_err(|cause| match resolved.definition(name) {
                Some(_) => {
                    format!("the number `{name}` cannot be used on the line that defines it")
                }
                None => cause,
            }),
        };
        let Block { name, value, format } = Block::evaluate(block, &mut lookup)?;
        if let Some(name) = name {
            resolved.define(name, Some(format));
        }
        match value {
            Some(value) => Number { value, format }.write().map(Part::Text),
            None => format.wildcard().map(Part::Regex),
        }
    }

    /// Labels are found before the checks between them run, so they cannot depend on those.
    fn allow_variables(&self) -> Result<(), String> {
        if self.is_label { Err("a label cannot define or use a variable".into()) } else { Ok(()) }
    }
}

impl<'a> Resolved<'a> {
    /// Makes the next part define `name`.
    fn define(&mut self, name: &'a str, format: Option<Format>) {
        self.definitions.push(Definition { name, part: self.parts.len(), format });
    }

    fn definition(&self, name: &str) -> Option<&Definition<'a>> {
        self.definitions.iter().rfind(|definition| definition.name == name)
    }
}

/// Splits `text` around the `]]` that ends a block. A regular expression within it has brackets of
/// its own.
fn split_block(text: &str) -> Result<(&str, &str), &'static str> {
    let mut depth = 0_usize;
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        match character {
            ']' if depth == 0 && text[index..].starts_with("]]") => {
                return Ok((&text[..index], &text[index + 2..]));
            }
            ']' if depth == 0 => break,
            ']' => depth -= 1,
            '[' => depth += 1,
            '\\' => _ = characters.next(),
            _ => {}
        }
    }
    Err("a `[[` has no `]]`; `{LITERAL}` makes it plain text")
}
