//! Tries out whether a text is read back as what it was printed from.
//!
//! The text is printed apart from the output, and read by the real parser. That must leave no trace
//! and give the same answer on any thread, so the parser gets an empty context, and takes from the
//! [`Rehearsal`] all that it would look up there: kinds, aliases and the names of resources.

use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::definitions::Aliasable;
use super::print_element::Style;
use super::printer::Mention;
use super::{Parser, Printer};
use crate::data::param::{Def, SubElement};
use crate::ir::context::{Context, Kind};

/// A text, with what its names stand for.
pub(crate) struct Rehearsal {
    pub text: String,
    /// `#a0` or `!a0` is the first of these, and so on.
    aliases: Vec<SubElement>,
    kinds: Vec<Kind>,
    /// Whether hand-written code asked for the context, and so may have read something else than
    /// it would in a file.
    is_void: AtomicBool,
}

impl Printer {
    /// An empty printer that spells everything as this one does, and leaves nothing out.
    pub(crate) fn understudy(&self) -> Self {
        let mut printer = self.fork();
        let options = &mut printer.options;
        (options.elide_elements_above, options.irdl_dialect) = (None, None);
        (options.skip_regions, options.pretty_locations) = (false, false);
        printer.kinds = Some(Vec::new());
        printer
    }

    /// In a rehearsal, writes an alias for a deep symbol far inside, and tells whether it did. The
    /// symbol has had its own rehearsal, and to repeat that at each level would take quadratic time.
    pub(super) fn abridge(&mut self, symbol: SubElement) -> bool {
        const LEVELS_IN_FULL: u32 = 2;
        const SHALLOW: u32 = 8;
        let is_abridged =
            self.kinds.is_some() && self.level > LEVELS_IN_FULL && symbol.depth() > SHALLOW;
        if is_abridged {
            self.mention(Mention::Alias(symbol, Style::Full));
            // The symbol ends in a bracket, which runs into no token.
            self.text(" ");
        }
        is_abridged
    }

    /// What an [`understudy`](Self::understudy) has written.
    pub(crate) fn into_rehearsal(self) -> Rehearsal {
        let (mut text, mut aliases, mut written) = (String::new(), Vec::new(), 0);
        for (offset, mention) in self.piece.mentions {
            text += &self.piece.text[std::mem::replace(&mut written, offset)..offset];
            match mention {
                Mention::Alias(element, _) => {
                    let sigil = if matches!(element, SubElement::Type(_)) { '!' } else { '#' };
                    _ = write!(text, "{sigil}a{}", aliases.len());
                    aliases.push(element);
                }
                Mention::Distinct(identity) => _ = write!(text, "{identity}"),
                Mention::Resource(_) => {}
                Mention::Hex(bytes) => text += &const_hex::encode(bytes),
            }
        }
        text += &self.piece.text[written..];
        Rehearsal { text, aliases, kinds: self.kinds.unwrap_or_default(), is_void: false.into() }
    }
}

impl Rehearsal {
    /// Gives `read` a parser for the text in `context`, which is an empty one, and tells what it answers. If the rehearsal is void, the
    /// text is given the benefit of the doubt.
    pub(crate) fn passes<'s>(
        &'s self,
        context: &'s Context,
        read: impl FnOnce(Parser<'s>) -> bool,
    ) -> bool {
        let mut parser = Parser::new(context, &self.text, "");
        parser.rehearsal = Some(self);
        context.capture(|| context.owning(|| read(parser))).0 || self.is_void.load(Relaxed)
    }

    pub(super) fn void(&self) {
        self.is_void.store(true, Relaxed);
    }

    pub(super) fn alias<H: Aliasable>(&self, name: &str) -> Option<H> {
        H::from_element(*self.aliases.get(name.strip_prefix('a')?.parse::<usize>().ok()?)?)
    }

    /// Hand-written syntax may have written a kind through `Display`, unseen by the printer.
    pub(super) fn def<H: Aliasable>(&self, dialect: &str, name: &str) -> Option<&'static Def<H>> {
        let written = self.kinds.iter().copied().filter_map(H::from_kind);
        written
            .chain(H::linked().iter().copied())
            .find(|it| (it.dialect, it.name) == (dialect, name))
    }
}
