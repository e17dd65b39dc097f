//! Writes a type, an attribute or a location: as an alias, or in one of its styles.

use std::fmt;

use super::definitions::Aliasable;
use super::printer::{Mention, Visit};
use super::spelling::{Form, Spelling};
use super::{PrintOptions, Printer};
use crate::data::attrs::{
    ArrayAttr, Attr, AttrKind, FloatAttr, IntegerAttr, StridedLayoutAttr, StringAttr,
};
use crate::data::location::Location;
use crate::data::param::{Parametric, SubElement};
use crate::data::types::{NoneType, Type};
use crate::stack;

/// How much of a type, attribute or location is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Full,
    /// Without a number's type if it is the one that a bare number has.
    WithoutDefaultType,
    WithoutType,
    /// Without `!dialect.name`, `#dialect.name` or `loc(..)`.
    Stripped,
}

impl Printer {
    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: impl Into<Type>) {
        let ty = ty.into();
        match ty.node().text.get() {
            Some(text) if self.namers.is_none() => self.text(text),
            _ => self.write_and_cache(ty),
        }
    }

    /// Keeps the text with the instance, unless it depends on options or aliases.
    #[inline(never)]
    fn write_and_cache<H: Parametric>(&mut self, instance: H) {
        const LONGEST_CACHED: usize = 256;
        let (start, varying) = (self.piece.text.len(), self.varying);
        self.element(instance.into(), Style::Full);
        let text = &self.piece.text[start..];
        if self.varying == varying && text.len() <= LONGEST_CACHED {
            instance.node().text.get_or_init(|| text.into());
        }
    }

    /// Writes a type without its `!dialect.name`, where the reader knows its kind.
    #[inline]
    pub fn stripped_ty(&mut self, ty: impl Into<Type>) {
        let ty = ty.into();
        if ty.def().is_builtin() { self.ty(ty) } else { self.element(ty.into(), Style::Stripped) }
    }

    /// Writes an attribute, with its type if it has one.
    pub fn attr(&mut self, attr: impl Into<Attr>) {
        let attr = attr.into();
        match attr.node().text.get() {
            Some(text) if self.namers.is_none() => self.text(text),
            // Other attributes are quick to write, or too many to keep.
            _ if attr.is::<ArrayAttr>() => self.write_and_cache(attr),
            _ => self.element(attr.into(), Style::Full),
        }
    }

    /// Writes an attribute without its type, where the reader knows that.
    pub fn attr_without_type(&mut self, attr: impl Into<Attr>) {
        self.element(attr.into().into(), Style::WithoutType);
    }

    /// Writes an attribute as it stands in an array: an `i64` or `f64` number without its type.
    pub(crate) fn attr_without_default_type(&mut self, attr: impl Into<Attr>) {
        self.element(attr.into().into(), Style::WithoutDefaultType);
    }

    /// Writes an attribute without its `#dialect.name`, where the reader knows its kind.
    pub fn stripped_attr(&mut self, attr: impl Into<Attr>) {
        let attr = attr.into();
        let keeps_name =
            attr.def().is_builtin() || attr.ty().is_some_and(|ty| !ty.is::<NoneType>());
        self.element(attr.into(), if keeps_name { Style::Full } else { Style::Stripped });
    }

    /// Writes an attribute of kind `K` as a format spells it.
    pub fn attr_of<K: AttrKind + ?Sized>(&mut self, value: K::Value<'_>) {
        K::print(self, K::wrap(value));
    }

    pub(super) fn element(&mut self, element: SubElement, style: Style) {
        if self.alias_name(element).is_some() {
            self.varying += 1;
            if !self.options().local_scope {
                self.visits.push(Visit { element, level: self.level, deferrable: false });
                return self.mention(Mention::Alias(element, style));
            }
        }
        self.without_alias(element, style);
    }

    /// Writes an element's own text, though its parts may be aliases.
    pub(super) fn without_alias(&mut self, element: SubElement, style: Style) {
        self.level += 1;
        let mut write = || match element {
            SubElement::Type(ty) => _ = self.named_body(ty, style),
            SubElement::Attr(attr) => self.attr_body(attr, style),
            SubElement::Location(location) => self.location_body(location, style),
        };
        if element.depth() > 2 {
            stack::grow(write)
        } else {
            write()
        }
        self.level -= 1;
    }

    fn attr_body(&mut self, attr: Attr, style: Style) {
        // Only these are common inside types and arrays, and print the same under any options.
        if !(attr.is::<IntegerAttr>()
            || attr.is::<ArrayAttr>()
            || attr.is::<StridedLayoutAttr>()
            || attr.is::<StringAttr>())
        {
            self.varying += 1;
        }
        let has_type = self.named_body(attr, style);
        let Some(ty) = attr.ty().filter(|ty| !ty.is::<NoneType>()) else { return };
        let is_default = || match attr.cast::<FloatAttr>() {
            Some(float) => ty == Type::f64() && float.value().to_decimal().is_some(),
            None => ty == Type::i64() && attr.is::<IntegerAttr>(),
        };
        let is_implied = match style {
            Style::Full => false,
            Style::WithoutDefaultType => is_default(),
            Style::WithoutType | Style::Stripped => true,
        };
        let is_a_parameter = has_type || self.options().is_irdl(attr.def().dialect);
        if !(is_implied || is_a_parameter || attr.is::<bool>()) {
            self.text(" : ");
            self.ty(ty);
        }
    }

    /// Tells whether the text includes the type of a typed attribute.
    fn named_body<H: Aliasable>(&mut self, instance: H, style: Style) -> bool {
        let def = instance.node().def;
        if def.is_builtin() {
            def.print_body(self, instance);
            return false;
        }
        self.varying += 1;
        if let Some(kinds) = self.kinds.as_mut().filter(|kinds| !kinds.contains(&H::kind(def))) {
            kinds.push(H::kind(def));
        }
        let Spelling { form, may_strip, is_balanced } = self.spelling(instance);
        if is_balanced && style != Style::Stripped && self.abridge(instance.into()) {
            return true;
        }
        if form == Form::Generic && !self.options().is_irdl(def.dialect) {
            self.generic_symbol(instance);
            return true;
        }
        let needs_name = std::mem::replace(&mut self.is_careful, form == Form::Careful);
        let start = self.offset();
        if style == Style::Stripped && may_strip && !needs_name {
            def.print_body(self, instance);
        }
        if self.offset() == start {
            self.dialect_symbol(H::SIGIL, def.dialect, |p| {
                p.text(def.name);
                def.print_body(p, instance);
            });
        }
        self.is_careful = needs_name;
        false
    }

    /// Shows what `print` writes, with no aliases.
    pub fn display(f: &mut fmt::Formatter<'_>, print: impl FnOnce(&mut Self)) -> fmt::Result {
        let mut printer = Self::without_context(PrintOptions::local());
        print(&mut printer);
        f.pad(&printer.into_string())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::display(f, |p| p.ty(*self))
    }
}

impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::display(f, |p| p.attr(*self))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::display(f, |p| p.element((*self).into(), Style::Full))
    }
}
