//! The parser's state, its positions and its errors.

use std::cell::Cell;
use std::fmt::Display;
use std::ops::Range;

use super::Rehearsal;
use super::definitions::Definitions;
use super::memo::Seen;
use super::verbatim::FullSymbol;
use crate::data::attrs::{Attr, StringAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::file_bytes::FileBytes;
use crate::data::location::{Location, SourceFile};
use crate::data::param::EnumDef;
use crate::data::types::Type;
use crate::ir::context::Context;
use crate::stack::{self, MAX_DEPTH};

/// Reads tokens, types and attributes from MLIR text.
///
/// There is no token stream: the parser always stands at the first byte of the next token, and each
/// method looks for what it wants there.
pub struct Parser<'s> {
    /// The text, up to where the parser may read for now.
    pub(super) source: &'s str,
    whole_source: &'s str,
    pub(super) position: usize,
    /// Where the last token that was taken ends.
    pub(super) last_end: usize,
    pub(super) context: &'s Context,
    pub(crate) rehearsal: Option<&'s Rehearsal>,
    file: SourceFile,
    line: Cell<LineCursor>,
    depth: usize,
    /// The type of the typed dialect attribute whose body is being read.
    pub(super) attr_type: Option<Type>,
    pub(super) full_symbol: Option<FullSymbol>,
    /// Where flags last left their separator alone, because none of these cases followed it.
    pub(crate) spare_separator: Option<(usize, &'static EnumDef)>,
    pub(super) definitions: Definitions<'s>,
    pub(crate) seen: Seen<'s>,
    /// All of the file, if blobs may stay in it.
    pub(super) shared_file: Option<&'s FileBytes>,
}

/// The last line that was asked for. The next one is usually close by.
#[derive(Clone, Copy)]
struct LineCursor {
    number: usize,
    start: usize,
    /// Where the next line starts.
    end: usize,
}

impl LineCursor {
    /// An empty line before the text, whose first line has this number.
    fn before(number: usize) -> Self {
        Self { number: number.wrapping_sub(1), start: 0, end: 0 }
    }

    #[inline(never)]
    fn move_to(self, position: usize, text: &[u8]) -> Self {
        let line = |number, start| {
            let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |at| start + at);
            Self { number, start, end: end + 1 }
        };
        let breaks = |range| memchr::memchr_iter(b'\n', &text[range]).count();
        let number = if position < self.start {
            self.number - breaks(position..self.start)
        } else {
            let mut next = self;
            // Mostly no more than a closing brace or two stand between two ops.
            for _ in 0..3 {
                next = line(next.number.wrapping_add(1), next.end);
                if position < next.end {
                    return next;
                }
            }
            next.number + 1 + breaks(next.end..position)
        };
        line(number, memchr::memrchr(b'\n', &text[..position]).map_or(0, |at| at + 1))
    }
}

/// What a fork has read, besides ops.
pub(crate) struct Progress {
    position: usize,
    line: LineCursor,
    expanded: usize,
    stored: usize,
    has_pending_locations: bool,
}

impl<'s> Parser<'s> {
    /// A parser at the start of `source`, whose locations will name `file`.
    pub fn new(context: &'s Context, source: &'s str, file: &str) -> Self {
        let mut parser = Self {
            source,
            whole_source: source,
            position: 0,
            last_end: 0,
            context,
            rehearsal: None,
            file: SourceFile::new(StringAttr::new(file)),
            line: Cell::new(LineCursor::before(1)),
            depth: 0,
            attr_type: None,
            full_symbol: None,
            spare_separator: None,
            shared_file: None,
            definitions: Definitions::new(source.len()),
            seen: Seen::default(),
        };
        parser.advance(0);
        parser
    }

    /// Numbers the source's first line `line`, for a source that is part of a larger file.
    #[must_use]
    pub(crate) fn starting_at_line(self, line: usize) -> Self {
        self.line.set(LineCursor::before(line));
        self
    }

    /// Lets blobs stay in `file`, of which the source may be a part.
    #[must_use]
    pub(crate) fn sharing(self, file: Option<&'s FileBytes>) -> Self {
        Self { shared_file: file, ..self }
    }

    /// A parser for `range` of the same text, which knows the names that are defined so far.
    pub(crate) fn fork_at(&self, range: Range<usize>) -> Self {
        self.location_at(range.start);
        Self {
            position: range.start,
            line: self.line.clone(),
            definitions: self.definitions.fork(range.len()),
            seen: Seen::default(),
            ..*self
        }
    }

    /// How far this fork has got, unless it has met something that forks cannot read.
    pub(crate) fn progress(&self) -> Option<Progress> {
        let Definitions { expanded, stored, has_pending_locations, .. } = self.definitions;
        let (position, line) = (self.position, self.line.get());
        let progress = Progress { position, line, expanded, stored, has_pending_locations };
        (!self.definitions.has_given_up).then_some(progress)
    }

    /// Goes on from where a fork that started here has got.
    pub(crate) fn catch_up(&mut self, progress: Progress) {
        self.position = progress.position;
        self.line.set(progress.line);
        self.definitions.expanded += progress.expanded;
        self.definitions.stored += progress.stored;
        self.definitions.has_pending_locations |= progress.has_pending_locations;
    }

    pub(crate) fn source(&self) -> &'s str {
        self.source
    }

    /// The context that dialects are loaded into.
    pub fn context(&self) -> &'s Context {
        self.rehearsal.inspect(|rehearsal| rehearsal.void());
        self.context
    }

    /// The byte offset of the next token.
    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// Goes back or forward to a position that [`Parser::position`] gave.
    #[inline]
    pub fn reset(&mut self, position: usize) {
        self.position = self.source.floor_char_boundary(position);
    }

    /// Whether only white space and comments are left.
    pub fn at_end(&self) -> bool {
        self.position == self.source.len()
    }

    /// The place of the next token.
    pub fn location(&self) -> Location {
        self.location_at(self.position)
    }

    /// The place of a position. Takes time in proportion to the distance from the last one asked for.
    #[inline]
    pub fn location_at(&self, position: usize) -> Location {
        let (text, mut line) = (self.whole_source.as_bytes(), self.line.get());
        let position = position.min(text.len());
        if !(line.start..line.end).contains(&position) {
            line = line.move_to(position, text);
            self.line.set(line);
        }
        let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
        self.file.at(narrow(line.number), narrow(position - line.start + 1))
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        self.error_at(self.position, message)
    }

    /// An error at a position.
    #[cold]
    pub fn error_at(&self, position: usize, message: impl Display) -> Error {
        Error::new(message.to_string()).at(self.location_at(position))
    }

    /// An error that says what was expected, and which token stands there instead.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Error {
        if let Some((_, flags)) = self.spare_separator.filter(|it| it.0 == self.position) {
            let mut ahead = self.fork_at(self.position..self.position);
            ahead.advance(1);
            return ahead.expected(flags.describe());
        }
        match self.token_text() {
            "" => self.error(format_args!("expected {what}, but the input ends here")),
            token => self.error(format_args!("expected {what}, but found `{token}`")),
        }
    }

    /// Puts a failure that has no place yet at `position`.
    #[inline]
    pub fn locate<T>(&self, position: usize, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.or_at(self.location_at(position)))
    }

    /// Runs one level of a recursive grammar, or refuses if the text nests too deeply.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_at_depth_limit() {
            return Err(self.too_deep(self.position));
        }
        self.depth += 1;
        let result = stack::grow(|| parse(self));
        self.depth -= 1;
        result
    }

    /// Runs `parse` as if the text ended at `end`.
    pub(super) fn up_to<T>(&mut self, end: usize, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.source;
        self.source = &outer[..end];
        let parsed = parse(self);
        self.source = outer;
        self.advance(0);
        parsed
    }

    pub(super) fn is_at_depth_limit(&self) -> bool {
        self.depth >= MAX_DEPTH
    }

    pub(super) fn too_deep(&self, position: usize) -> Error {
        self.error_at(position, format_args!("nesting is limited to {MAX_DEPTH} levels"))
    }

    /// Reads all of `source` with `parse`.
    pub fn parse_all<T>(
        context: &'s Context,
        source: &'s str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut parser = Self::new(context, source, "<string>");
        let parsed = parse(&mut parser)?;
        if parser.at_end() { Ok(parsed) } else { Err(parser.expected("the end of the text")) }
    }
}

impl Type {
    /// The type that `text` spells.
    pub fn parse(context: &Context, text: &str) -> Result<Self> {
        Parser::parse_all(context, text, Parser::ty)
    }
}

impl Attr {
    /// The attribute that `text` spells.
    pub fn parse(context: &Context, text: &str) -> Result<Self> {
        Parser::parse_all(context, text, Parser::attr)
    }
}
