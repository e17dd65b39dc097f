//! The values of a check file's variables.

use std::collections::BTreeMap;

use super::numeric::{Block, Format, Number};

#[derive(Clone)]
enum Value {
    String(String),
    Number(Number),
}

#[derive(Clone, Default)]
pub(super) struct Variables(BTreeMap<String, Value>);

impl Variables {
    /// Takes in the value of `-D`: `NAME=text`, or `#NAME=expression`.
    pub fn define(&mut self, definition: &str) -> Result<(), String> {
        let malformed = || format!("`-D{definition}` must have the form `-DNAME=value`");
        let (name, text) = definition.split_once('=').ok_or_else(malformed)?;
        if let Some(name) = name.strip_prefix('#') {
            let block = format!("{name}:{text}");
            let block = Block::evaluate(&block, &mut |name| self.number(name))?;
            let (name, value) = block.name.zip(block.value).ok_or_else(malformed)?;
            self.0.insert(name.to_owned(), Value::Number(Number { value, format: block.format }));
            return Ok(());
        }
        match split_name(name) {
            Some((name, "")) if !name.starts_with('@') => self.set(name, text, None),
            _ => Err(malformed()),
        }
    }

    /// Sets `name` to `text`, which is a number if there is a `format`.
    pub fn set(&mut self, name: &str, text: &str, format: Option<Format>) -> Result<(), String> {
        let value = match format {
            Some(format) => Value::Number(format.read(text)?),
            None => Value::String(text.to_owned()),
        };
        self.0.insert(name.to_owned(), value);
        Ok(())
    }

    pub fn string(&self, name: &str) -> Result<&str, String> {
        match self.get(name)? {
            Value::String(text) => Ok(text),
            Value::Number(_) => Err(format!("`{name}` is a number; write `[[#{name}]]`")),
        }
    }

    pub fn number(&self, name: &str) -> Result<Number, String> {
        match self.get(name)? {
            Value::Number(number) => Ok(*number),
            Value::String(_) => Err(format!("`{name}` is a string; write `[[{name}]]`")),
        }
    }

    /// Keeps only the names that start with `$`, which sort before all others.
    pub fn forget_locals(&mut self) {
        self.0.split_off("%");
    }

    fn get(&self, name: &str) -> Result<&Value, String> {
        self.0.get(name).ok_or_else(|| format!("the variable `{name}` is not defined here"))
    }
}

/// Splits the name of a variable off `text`.
pub(super) fn split_name(text: &str) -> Option<(&str, &str)> {
    let name = text.strip_prefix(['$', '@']).unwrap_or(text);
    if !name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') {
        return None;
    }
    let rest = name.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    Some(text.split_at(text.len() - rest.len()))
}
