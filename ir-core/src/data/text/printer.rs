//! The printer's buffer, and the tokens that go into it.
//!
//! An alias's name depends on everything else in the file, yet printing is one pass, on several
//! threads. So a printer keeps a *mention* where such text belongs, and apart from that a list of
//! *visits*, whose order decides the names. [`Printer::finish`] puts the pieces together.

use std::fmt::{self, Write};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::aliases::Namers;
use super::lexer::{is_keyword, would_fuse};
use super::print_element::Style;
use super::{PrintCommas, PrintOptions};
use crate::data::attrs::{DenseBytes, NamedAttr, StringAttr, UnitAttr};
use crate::data::location::Location;
use crate::data::param::SubElement;
use crate::data::types::{DYNAMIC, FunctionType, Type};
use crate::ir::context::{Context, Kind};

/// Writes tokens, types and attributes as MLIR text. It cannot fail.
pub struct Printer {
    pub(super) options: PrintOptions,
    pub(super) context: Option<Context>,
    /// The dialects that name aliases, if there are any.
    pub(super) namers: Option<Arc<Namers>>,
    /// What was written before `piece`.
    pub(super) earlier: Vec<Piece>,
    pub(super) piece: Piece,
    pub(super) visits: Vec<Visit>,
    /// How many types and attributes enclose what is being written.
    pub(super) level: u32,
    /// Goes up whenever something is written whose text may differ another time.
    pub(super) varying: usize,
    /// Whether the format that is being written gets the names of its types and attributes, and
    /// spaces between all tokens that need them, because it would be misread as it is declared.
    pub(crate) is_careful: bool,
    /// In a rehearsal, the kinds of the types and attributes that were written.
    pub(super) kinds: Option<Vec<Kind>>,
    indent: usize,
}

/// Text with holes.
#[derive(Clone, Default)]
pub(super) struct Piece {
    pub text: String,
    /// What goes at which offset of the text, in order.
    pub mentions: Vec<(usize, Mention)>,
}

#[derive(Clone)]
pub(super) enum Mention {
    /// An alias's name; or, if it was never visited, its text in this style.
    Alias(SubElement, Style),
    /// The number of the distinct attribute with this identity.
    Distinct(i64),
    /// No text, but the resource is to be printed at the end of the file.
    Resource(StringAttr),
    /// Bytes as hexadecimal digits.
    Hex(DenseBytes),
}

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub element: SubElement,
    pub level: u32,
    /// Whether the alias may be defined after its use, as that of an op's location may.
    pub deferrable: bool,
}

/// A place in what a [`Printer`] has written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Offset {
    text: usize,
    mentions: usize,
}

/// A point in the order in which a [`Printer`] has met types and attributes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VisitMark(usize);

impl Printer {
    /// A printer that uses the alias names and resources of `context`.
    pub fn new(context: &Context, options: PrintOptions) -> Self {
        let namers = if options.local_scope { None } else { Namers::of(context).map(Arc::new) };
        Self { context: Some(context.clone()), namers, ..Self::without_context(options) }
    }

    pub(crate) fn without_context(options: PrintOptions) -> Self {
        Self {
            options,
            context: None,
            namers: None,
            earlier: Vec::new(),
            piece: Piece::default(),
            visits: Vec::new(),
            level: 0,
            varying: 0,
            is_careful: false,
            kinds: None,
            indent: 0,
        }
    }

    /// An empty printer with the same settings and indentation, to [`append`](Self::append) later.
    pub(crate) fn fork(&self) -> Self {
        let (context, namers) = (self.context.clone(), self.namers.clone());
        Self { context, namers, indent: self.indent, ..Self::without_context(self.options) }
    }

    /// Moves what this fork has written to a new one, which keeps no more than
    /// [`append`](Self::append) needs. The buffers that have grown stay here.
    pub(crate) fn take(&mut self) -> Self {
        let mut seen = FxHashSet::default();
        let is_first = |visit: &Visit| seen.insert((visit.element, visit.deferrable));
        let visits = self.visits.drain(..).filter(is_first).collect();
        let is_small = self.piece.text.len() < 1 << 20;
        let piece = if is_small { self.piece.clone() } else { std::mem::take(&mut self.piece) };
        self.piece.text.clear();
        self.piece.mentions.clear();
        Self { visits, piece, earlier: std::mem::take(&mut self.earlier), ..self.fork() }
    }

    /// Adds all that `other` has written.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.visits.append(&mut other.visits);
        self.earlier.push(std::mem::take(&mut self.piece));
        self.earlier.append(&mut other.earlier);
        self.earlier.push(other.piece);
    }

    /// The options that this printer was made with.
    #[inline]
    pub fn options(&self) -> &PrintOptions {
        &self.options
    }

    /// Writes text as it is.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.piece.text.push_str(text);
    }

    /// Like [`text`](Self::text), for what is often one character, but not known to be.
    #[inline(always)]
    pub(crate) fn token(&mut self, text: &str) {
        match *text.as_bytes() {
            [byte @ ..0x80] => self.piece.text.push(char::from(byte)),
            _ => self.text(text),
        }
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        // Only a faulty `Display` can fail to write to a string, and what it wrote is all it has.
        let _ = self.piece.text.write_fmt(arguments);
    }

    /// Writes an integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) {
        self.token(itoa::Buffer::new().format(value));
    }

    /// Writes a size, or `?` for [`DYNAMIC`].
    pub fn dimension(&mut self, size: i64) {
        if size == DYNAMIC { self.text("?") } else { self.integer(size) }
    }

    /// Writes sizes with `x` between them: `4x?`.
    pub fn dimensions(&mut self, shape: &[i64]) {
        for (index, &size) in shape.iter().enumerate() {
            self.text(if index > 0 { "x" } else { "" });
            self.dimension(size);
        }
    }

    /// Starts a new line, indented.
    #[inline]
    pub fn newline(&mut self) {
        const SPACES: &str = "                                ";
        self.piece.text.push('\n');
        for _ in 0..self.indent / SPACES.len() {
            self.text(SPACES);
        }
        self.text(&SPACES[..self.indent % SPACES.len()]);
    }

    /// Indents the following lines by one more step.
    pub fn indent(&mut self) {
        self.indent += 2;
    }

    /// Undoes [`Printer::indent`].
    pub fn dedent(&mut self) {
        self.indent = self.indent.saturating_sub(2);
    }

    /// Writes bytes as a quoted string.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) {
        self.text("\"");
        for &byte in bytes.as_ref() {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.piece.text.push(char::from(byte)),
                _ => write!(self, "\\{byte:02X}"),
            }
        }
        self.text("\"");
    }

    /// Writes a name bare if it is a keyword, or else quoted.
    pub fn keyword_or_string(&mut self, name: impl AsRef<[u8]>) {
        let name = name.as_ref();
        match str::from_utf8(name) {
            Ok(text) if is_keyword(text) => self.text(text),
            _ => self.string(name),
        }
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: impl AsRef<[u8]>) {
        self.text("@");
        self.keyword_or_string(name);
    }

    /// Writes types with commas between them.
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.commas(types, Self::ty);
    }

    /// Writes what follows an arrow: one type, or a list in parentheses.
    pub fn result_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let mut types = types.into_iter().peekable();
        let first = types.next();
        match first {
            Some(only) if types.peek().is_none() && !only.is::<FunctionType>() => self.ty(only),
            _ => {
                self.text("(");
                self.types(first.into_iter().chain(types));
                self.text(")");
            }
        }
    }

    /// Writes `(inputs) -> results`.
    pub fn functional_type(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) {
        self.text("(");
        self.types(inputs);
        self.text(") -> ");
        self.result_types(results);
    }

    /// Writes `name = value`, or the name alone if the value is `unit`.
    pub fn named_attr(&mut self, NamedAttr { name, value }: NamedAttr) {
        self.keyword_or_string(name);
        if !value.is::<UnitAttr>() {
            self.text(" = ");
            self.attr(value);
        }
    }

    /// Writes `{name = value, flag}`.
    pub fn attr_entries(&mut self, entries: impl IntoIterator<Item = NamedAttr>) {
        self.text("{");
        self.commas(entries, Self::named_attr);
        self.text("}");
    }

    /// Writes bytes as hexadecimal digits, which are made only as they go to the output.
    pub fn hex(&mut self, bytes: impl Into<DenseBytes>) {
        self.mention(Mention::Hex(bytes.into()));
    }

    /// Notes that the resource `name` is used, so that its data is printed at the end of the file.
    pub fn resource(&mut self, name: StringAttr) {
        self.mention(Mention::Resource(name));
    }

    pub(crate) fn distinct_number(&mut self, identity: i64) {
        self.mention(Mention::Distinct(identity));
    }

    pub(super) fn mention(&mut self, mention: Mention) {
        self.varying += 1;
        self.piece.mentions.push((self.piece.text.len(), mention));
    }
}

/// The order of aliases. They are numbered as they are first visited, and writing a type or an
/// attribute visits it; these methods are for where MLIR visits in another order than it writes.
impl Printer {
    /// The present point in the order of visits.
    #[inline]
    pub(crate) fn visit_mark(&self) -> VisitMark {
        VisitMark(self.visits.len())
    }

    /// Undoes the visits since `mark`, and tells whether there were any. The text stays. What is
    /// never visited gets no alias.
    #[inline]
    pub(crate) fn forget_visits(&mut self, mark: VisitMark) -> bool {
        let any = self.visits.len() > mark.0;
        self.visits.truncate(mark.0);
        any
    }

    /// Visits a type, an attribute or a location without writing it.
    pub fn visit(&mut self, element: impl Into<SubElement>) {
        let (text, mentions) = (self.piece.text.len(), self.piece.mentions.len());
        self.element(element.into(), Style::Full);
        self.piece.text.truncate(text);
        self.piece.mentions.truncate(mentions);
    }

    /// Visits an op's location if the options ask for locations. Its alias may end the file.
    #[inline]
    pub(crate) fn visit_op_location(&mut self, location: Location) {
        if self.options.debug_info && !self.options.local_scope {
            self.visits.push(Visit { element: location.into(), level: 0, deferrable: true });
        }
    }
}

impl Printer {
    /// Where the next token will start, for [`keep_apart`](Self::keep_apart).
    #[inline]
    pub(crate) fn offset(&self) -> Offset {
        Offset { text: self.piece.text.len(), mentions: self.piece.mentions.len() }
    }

    /// Puts a space at `offset` if the tokens on its two sides would be read as one.
    #[inline]
    pub(crate) fn keep_apart(&mut self, offset: Offset) {
        let Piece { text, mentions } = &mut self.piece;
        let (earlier, later) = mentions.split_at_mut(offset.mentions);
        let (before, after) = text.as_bytes().split_at(offset.text);
        // All aliases start and end alike.
        let or_alias = |text, mention: Option<&(usize, Mention)>| match mention {
            Some((at, Mention::Alias(..))) if *at == offset.text => &b"#alias"[..],
            _ => text,
        };
        if would_fuse(or_alias(before, earlier.last()), or_alias(after, later.first())) {
            text.insert(offset.text, ' ');
            later.iter_mut().for_each(|mention| mention.0 += 1);
        }
    }
}
