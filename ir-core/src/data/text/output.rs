//! Fills in a printer's mentions, and streams the finished file.

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::aliases::AliasTable;
use super::printer::{Mention, Piece};
use crate::data::attrs::StringAttr;
use crate::data::attrs::elements::hex;
use crate::stack;

impl Printer {
    /// Writes the aliases' definitions, all that was printed, and the resources that it uses.
    /// Under `local_scope` there is only what was printed.
    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        let aliases = AliasTable::new(&self);
        let mut out = io::BufWriter::with_capacity(self.buffer_size(), out);
        let mut output = Output {
            out: &mut out,
            settings: &self,
            aliases: &aliases,
            distinct: FxHashMap::default(),
            resources: Vec::new(),
            listed: FxHashSet::default(),
        };
        output.definitions(false)?;
        output.pieces(&self)?;
        output.definitions(true)?;
        let used = output.resources;
        if let Some(context) = self.context.as_ref().filter(|_| !self.options().local_scope) {
            super::metadata::write(&mut out, &self, context.resources(), &used)?;
        }
        out.flush()
    }

    /// What [`Printer::finish`] writes, as a string.
    pub fn into_string(self) -> String {
        if self.options().local_scope && self.earlier.is_empty() && self.piece.mentions.is_empty() {
            return self.piece.text;
        }
        let mut bytes = Vec::new();
        self.finish(&mut bytes).expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("a printer holds only strings")
    }

    fn buffer_size(&self) -> usize {
        if self.context.is_some() { 128 << 10 } else { 256 }
    }
}

struct Output<'a, W> {
    out: &'a mut W,
    settings: &'a Printer,
    aliases: &'a AliasTable,
    /// The number of each distinct attribute, in the order of the output.
    distinct: FxHashMap<i64, usize>,
    resources: Vec<StringAttr>,
    listed: FxHashSet<StringAttr>,
}

impl<W: Write> Output<'_, W> {
    fn definitions(&mut self, deferred: bool) -> io::Result<()> {
        for alias in self.aliases.in_order().filter(|alias| alias.deferred == deferred) {
            write!(self.out, "{} = ", alias.name)?;
            self.piece(&alias.definition)?;
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }

    fn pieces(&mut self, printer: &Printer) -> io::Result<()> {
        printer.earlier.iter().chain([&printer.piece]).try_for_each(|piece| self.piece(piece))
    }

    fn piece(&mut self, piece: &Piece) -> io::Result<()> {
        let (text, mut written) = (piece.text.as_bytes(), 0);
        for &(offset, ref mention) in &piece.mentions {
            self.out.write_all(&text[written..offset])?;
            self.mention(mention)?;
            written = offset;
        }
        self.out.write_all(&text[written..])
    }

    fn mention(&mut self, mention: &Mention) -> io::Result<()> {
        match *mention {
            Mention::Alias(element, style) => match self.aliases.name(element) {
                Some(name) => self.out.write_all(name.as_bytes()),
                None => {
                    let mut printer = self.settings.fork();
                    printer.without_alias(element, style);
                    stack::grow(|| self.pieces(&printer))
                }
            },
            Mention::Distinct(identity) => {
                let next = self.distinct.len();
                write!(self.out, "{}", self.distinct.entry(identity).or_insert(next))
            }
            Mention::Resource(name) => {
                if self.listed.insert(name) {
                    self.resources.push(name);
                }
                Ok(())
            }
            Mention::Hex(ref bytes) => hex::write(self.out, bytes),
        }
    }
}
