//! The text of locations, in both directions.

use super::print_element::Style;
use super::{CommaList, Parser, PrintCommas, Printer};
use crate::data::attrs::{Attr, LocationAttr, StringAttr};
use crate::data::diagnostic::Result;
use crate::data::location::{FileRange, Location, LocationKind};

impl Parser<'_> {
    /// Takes `loc(..)`.
    pub fn loc(&mut self) -> Result<Location> {
        self.expect("loc")?;
        self.expect("(")?;
        let location = self.bare_location()?;
        self.expect(")")?;
        Ok(location)
    }

    /// Takes the `loc(..)` after an op or an argument, if it is there.
    ///
    /// It may name an alias that is defined further down. The result is then a stand-in, for
    /// [`Parser::resolve_location`] to replace once the whole file is read.
    #[inline]
    pub(crate) fn optional_trailing_location(&mut self) -> Result<Option<Location>> {
        if !self.eat("loc") {
            return Ok(None);
        }
        self.expect("(")?;
        let location = match self.peek_sigil_name(b'#').filter(|name| !name.contains('.')) {
            Some(name) => {
                let start = self.position;
                self.advance(1 + name.len());
                self.location_alias(name, start)?.unwrap_or_else(|| {
                    self.definitions.has_pending_locations = true;
                    Location::pending(start)
                })
            }
            None => self.bare_location()?,
        };
        self.expect(")")?;
        Ok(Some(location))
    }

    /// Whether any trailing location was a stand-in.
    pub(crate) fn has_pending_locations(&self) -> bool {
        self.definitions.has_pending_locations
    }

    /// The location that a stand-in stands for; any other location as it is.
    pub(crate) fn resolve_location(&self, location: Location) -> Result<Location> {
        let Some(position) = location.pending_position() else { return Ok(location) };
        let name = self.sigil_name_at(position, b'#').unwrap_or_default();
        self.location_alias(name, position)?.ok_or_else(|| {
            self.error_at(position, format_args!("the location alias `#{name}` is never defined"))
        })
    }

    fn location_alias(&self, name: &str, position: usize) -> Result<Option<Location>> {
        let alias = self.definitions.names.attrs.get(&super::Text(name));
        alias.map(|alias| self.as_location(alias.value, position)).transpose()
    }

    fn as_location(&self, attr: Attr, position: usize) -> Result<Location> {
        self.check_attr::<LocationAttr>(position, attr).map(LocationAttr::value)
    }

    fn bare_location(&mut self) -> Result<Location> {
        let start = self.position;
        if self.peek("#") {
            let attr = self.attr()?;
            self.as_location(attr, start)
        } else if let Some(text) = self.optional_string()? {
            if self.eat(":") { self.file_location(text) } else { self.name_location(text) }
        } else if self.eat("callsite") {
            self.expect("(")?;
            let callee = self.nested(Self::bare_location)?;
            self.expect("at")?;
            let caller = self.nested(Self::bare_location)?;
            self.expect(")")?;
            Ok(Location::call_site(callee, caller))
        } else if self.eat("fused") {
            let mut metadata = None;
            if self.eat("<") {
                metadata = Some(self.nested(Self::attr)?);
                self.expect(">")?;
            }
            let parts = self.list("[", "]", |p| p.nested(Self::bare_location))?;
            self.fuse(parts, metadata).map_err(|error| error.at(self.location_at(start)))
        } else if self.eat("unknown") {
            Ok(Location::UNKNOWN)
        } else {
            Err(self.expected("a location"))
        }
    }

    /// Fusing copies the lists of the parts that are fused themselves, which counts as memory.
    pub(super) fn fuse(
        &mut self,
        parts: Vec<Location>,
        metadata: Option<Attr>,
    ) -> Result<Location> {
        let copied = parts.iter().map(|part| match part.kind() {
            LocationKind::Fused { locations, metadata: inner } if inner == metadata => {
                size_of_val(locations)
            }
            _ => 0,
        });
        self.charge(copied.sum())?;
        Ok(Location::fused(parts, metadata))
    }

    fn name_location(&mut self, name: StringAttr) -> Result<Location> {
        let mut child = Location::UNKNOWN;
        if self.eat("(") {
            child = self.nested(Self::bare_location)?;
            self.expect(")")?;
        }
        Ok(Location::name(name, child))
    }

    fn file_location(&mut self, file: StringAttr) -> Result<Location> {
        let line = self.integer()?;
        if !self.eat(":") {
            return Ok(Location::file(file, line, 0));
        }
        let column = self.integer()?;
        if !self.eat("to") {
            return Ok(Location::file(file, line, column));
        }
        let end_line = self.optional_integer()?.unwrap_or(line);
        self.expect(":")?;
        Ok(Location::range(FileRange { file, line, column, end_line, end_column: self.integer()? }))
    }
}

impl Printer {
    /// Writes ` loc(#alias)` after an op, if the options ask for locations. The caller visits the
    /// location apart from this, with [`Printer::visit_op_location`].
    pub(crate) fn trailing_location(&mut self, location: Location) {
        if self.options().debug_info {
            let mark = self.visit_mark();
            if self.options().pretty_locations {
                self.text(" ");
                self.location_body(location, Style::Stripped);
            } else {
                self.text(" loc(");
                self.element(location.into(), Style::Stripped);
                self.text(")");
            }
            self.forget_visits(mark);
        }
    }

    /// Writes ` loc(..)` after a block argument, if the options ask for locations.
    pub fn argument_location(&mut self, location: Location) {
        if self.options().debug_info {
            self.visit(location);
            self.text(" ");
            self.location_body(location, Style::Full);
        }
    }

    /// Writes a location in full, though its parts may be aliases.
    pub(super) fn location_body(&mut self, location: Location, style: Style) {
        let is_pretty = self.options().pretty_locations;
        if style != Style::Stripped && !is_pretty {
            self.text("loc(");
            self.location_body(location, Style::Stripped);
            return self.text(")");
        }
        let part = |p: &mut Self, part: Location| p.element(part.into(), Style::Stripped);
        match location.kind() {
            LocationKind::Unknown => self.text(if is_pretty { "[unknown]" } else { "unknown" }),
            LocationKind::File(FileRange { file, line, column, end_line, end_column }) => {
                if is_pretty {
                    self.text(&String::from_utf8_lossy(file.as_bytes()));
                } else {
                    self.string(file.as_bytes());
                }
                write!(self, ":{line}:{column}");
                if line != end_line {
                    write!(self, " to {end_line}:{end_column}");
                } else if column != end_column {
                    write!(self, " to :{end_column}");
                }
            }
            LocationKind::Name { name, child } => {
                self.string(name.as_bytes());
                if !child.is_unknown() {
                    self.text("(");
                    part(self, child);
                    self.text(")");
                }
            }
            LocationKind::CallSite { callee, caller } if is_pretty => {
                let is_one_frame = matches!(
                    (callee.kind(), caller.kind()),
                    (LocationKind::Name { .. }, LocationKind::File(_))
                );
                part(self, callee);
                self.text(if is_one_frame { " at " } else { "\n at " });
                part(self, caller);
            }
            LocationKind::CallSite { callee, caller } => {
                self.text("callsite(");
                part(self, callee);
                self.text(" at ");
                part(self, caller);
                self.text(")");
            }
            LocationKind::Fused { locations, metadata } => {
                self.text(if is_pretty { "" } else { "fused" });
                if let Some(metadata) = metadata {
                    self.text("<");
                    self.attr(metadata);
                    self.text(">");
                }
                self.text("[");
                self.commas(locations.iter().copied(), part);
                self.text("]");
            }
        }
    }
}
