//! Types and attributes that stand as text in a file that is not text.
//!
//! Each is read on its own, but they share the file's limits and its names of resources. MLIR numbers
//! the distinct attributes of each text from zero, and so cannot say that two texts have the same one.
//! Here a number from [`FILE_WIDE`] on means the same throughout the file.

use rustc_hash::FxHashMap;

use super::definitions::{Definitions, FILE_WIDE};
use super::print_element::Style;
use super::printer::Mention;
use super::{Parser, PrintOptions, Printer};
use crate::data::attrs::elements::hex;
use crate::data::attrs::{Attr, DistinctAttr, StringAttr};
use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::data::param::SubElement;
use crate::ir::context::Context;

/// What the fragments of one file share: a parser with no text of its own.
pub(crate) struct Fragments<'s>(Parser<'s>);

impl<'s> Fragments<'s> {
    /// For a file of `length` bytes.
    pub fn new(context: &'s Context, length: usize) -> Self {
        let mut parser = Parser::new(context, "", "");
        parser.definitions = Definitions::new(length);
        Self(parser)
    }

    /// Reads all of `text` with `parse`.
    pub fn parse<T>(
        &mut self,
        text: &'s str,
        parse: impl FnOnce(&mut Parser<'s>) -> Result<T>,
    ) -> Result<T> {
        Parser::parse_all(self.0.context, text, |p| {
            std::mem::swap(&mut p.definitions, &mut self.0.definitions);
            let parsed = parse(p);
            std::mem::swap(&mut p.definitions, &mut self.0.definitions);
            self.0.definitions.names_mut()?.distinct[0] = FxHashMap::default();
            parsed
        })
    }

    /// The distinct attribute that has `number` in the whole file.
    pub fn distinct(&mut self, number: u32, referenced: Attr) -> Result<DistinctAttr> {
        self.0.distinct(FILE_WIDE + u64::from(number), referenced)
    }

    /// The name in the context of the resource that the file calls `written`.
    pub fn resource(&mut self, written: StringAttr) -> Result<StringAttr> {
        self.0.resource(written)
    }

    /// [`Location::fused`], within the file's limit on memory.
    pub fn fuse(&mut self, parts: Vec<Location>, metadata: Option<Attr>) -> Result<Location> {
        self.0.fuse(parts, metadata)
    }

    /// Loads the dialect that the name of an attribute starts with.
    pub fn load_dialect_of(&self, name: StringAttr) -> Result {
        self.0.load_dialect_of(name)
    }
}

impl Printer {
    /// Adds the text of `element` to `out`, and returns the resources that it names. `distinct` has
    /// the numbers in the whole file of distinct attributes, by their identity.
    pub(crate) fn fragment(
        context: &Context,
        element: SubElement,
        distinct: &FxHashMap<i64, u32>,
        out: &mut Vec<u8>,
    ) -> Vec<StringAttr> {
        let mut printer = Self::new(context, PrintOptions::local());
        printer.element(element, Style::Full);
        let (text, mut written, mut resources) = (printer.piece.text.as_bytes(), 0, Vec::new());
        for (offset, mention) in &printer.piece.mentions {
            out.extend(&text[std::mem::replace(&mut written, *offset)..*offset]);
            match mention {
                Mention::Distinct(identity) => {
                    let shared =
                        distinct.get(identity).map(|&number| FILE_WIDE + u64::from(number));
                    let number = shared.unwrap_or(identity.cast_unsigned() % FILE_WIDE);
                    out.extend(number.to_string().bytes());
                }
                Mention::Resource(name) => resources.push(*name),
                Mention::Hex(bytes) => {
                    hex::write(out, bytes).expect("writing to memory cannot fail")
                }
                Mention::Alias(..) => unreachable!("a local scope has no aliases"),
            }
        }
        out.extend(&text[written..]);
        resources
    }
}
