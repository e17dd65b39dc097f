//! The text of a type or attribute whose syntax is not known, kept as it is written.

use std::ops::Range;

use super::definitions::Aliasable;
use super::{Parser, Printer};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::types::Type;

/// A custom directive that keeps all that follows the name of a type or attribute in a `String`:
/// ``` format = "`` custom<Verbatim>($text)" ```.
///
/// An alias in the text is replaced by what it stands for, and a run of blanks and comments by one
/// space. Two instances are equal only if they are then spelled alike.
pub struct Verbatim;

impl Verbatim {
    /// Reads `<..>` if that is next, or in the full form `!dialect<name ..>` all up to its end.
    pub fn parse(p: &mut Parser<'_>) -> Result<String> {
        let start = p.position;
        let end = match p.full_symbol {
            Some(FullSymbol { body, bracket }) if body == start => p.balanced_end(bracket)? - 1,
            _ if p.peek("<") => p.balanced_end(start)?,
            _ => return Ok(String::new()),
        };
        let text = p.self_contained(start..end)?;
        p.position = end;
        p.advance(0);
        Ok(if text.is_empty() || text.starts_with('<') { text } else { format!(" {text}") })
    }

    /// Writes the text.
    pub fn print(p: &mut Printer, text: &str) {
        p.text(text);
    }
}

/// The last symbol that was met in the form `!dialect<name ..>`.
#[derive(Clone, Copy)]
pub(super) struct FullSymbol {
    /// Where its `<` is.
    pub bracket: usize,
    /// Where the first token after its name is.
    pub body: usize,
}

impl Parser<'_> {
    /// The text in `range`, in a form that means the same in a file without this one's aliases.
    pub(super) fn self_contained(&mut self, range: Range<usize>) -> Result<String> {
        let (source, resume, mut text) =
            (self.source, (self.position, self.last_end), String::new());
        self.position = range.start;
        self.advance(0);
        while self.position < range.end {
            let start = self.position;
            if self.last_end < start && !text.is_empty() {
                text.push(' ');
            }
            let first = source[start..].chars().next().unwrap_or_default();
            let alias = match first {
                '!' => self.defined_alias::<Type>()?.map(|ty| ty.to_string()),
                '#' => self.defined_alias::<Attr>()?.map(|attr| attr.to_string()),
                _ => None,
            };
            if let Some(meaning) = alias {
                self.charge(meaning.len())?;
                text += &meaning;
                continue;
            }
            let end = if first == '"' { self.string_end(start)? } else { start + first.len_utf8() };
            text += &source[start..end];
            self.advance(end - start);
        }
        (self.position, self.last_end) = resume;
        Ok(text)
    }

    /// Takes an alias, if one is next that the file has defined.
    fn defined_alias<H: Aliasable>(&mut self) -> Result<Option<H>> {
        match self.peek_sigil_name(self.peek_byte()) {
            Some(name)
                if self.has_alias::<H>(name)
                    && !self.source[self.position + 1 + name.len()..].starts_with('<') =>
            {
                self.use_alias(name).map(Some)
            }
            _ => Ok(None),
        }
    }
}
