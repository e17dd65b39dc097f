//! Visits and replaces the types, attributes and locations inside one another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Param, Parametric};
use crate::data::attrs::{Attr, NamedAttr, SymbolRefAttr};
use crate::data::diagnostic::Result;
use crate::data::location::{Location, LocationKind};
use crate::data::types::Type;
use crate::{bail, stack};

/// A type, an attribute or a location: anything that can be inside one of these.
///
/// An attribute that only wraps a location counts as that location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SubElement {
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attr),
    /// A location.
    Location(Location),
}

impl From<Type> for SubElement {
    #[inline]
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

impl From<Attr> for SubElement {
    #[inline]
    fn from(attr: Attr) -> Self {
        attr.cast::<Location>().map_or(Self::Attr(attr), Self::Location)
    }
}

impl From<Location> for SubElement {
    #[inline]
    fn from(location: Location) -> Self {
        Self::Location(location)
    }
}

impl Param<'_> {
    pub(crate) fn for_each_child(&self, mut visit: impl FnMut(SubElement)) {
        match *self {
            Param::Type(ty) => visit(ty.into()),
            Param::Types(types) => types.iter().for_each(|&ty| visit(ty.into())),
            Param::Attr(attr) => visit(attr.into()),
            Param::Attrs(attrs) => attrs.iter().for_each(|&attr| visit(attr.into())),
            Param::Entries(entries) => entries.iter().for_each(|entry| visit(entry.value.into())),
            Param::Location(location) => visit(location.into()),
            _ => {}
        }
    }
}

impl SubElement {
    /// How many levels this is, itself included.
    #[inline]
    pub(crate) fn depth(self) -> u32 {
        match self {
            Self::Type(ty) => ty.node().depth,
            Self::Attr(attr) => attr.node().depth,
            Self::Location(location) => location.depth(),
        }
    }

    /// Calls `visit` on each element directly inside this one. The keys of a dictionary are not.
    pub fn for_each_child(self, mut visit: impl FnMut(Self)) {
        let params = match self {
            Self::Type(ty) => ty.params(),
            Self::Attr(attr) => attr.params(),
            Self::Location(location) => {
                if let LocationKind::Fused { metadata: Some(metadata), .. } = location.kind() {
                    visit(metadata.into());
                }
                return location.kind().children().for_each(|child| visit(child.into()));
            }
        };
        params.iter().for_each(|param| param.for_each_child(&mut visit));
    }

    /// This element and all inside it, each once, and outer ones first.
    pub fn walk(self) -> impl Iterator<Item = Self> {
        let (mut pending, mut seen) =
            (smallvec::SmallVec::<[Self; 8]>::from_slice(&[self]), FxHashSet::default());
        std::iter::from_fn(move || {
            // The root cannot come again, so an element with nothing inside needs no table.
            let next =
                std::iter::from_fn(|| pending.pop()).find(|&it| it == self || seen.insert(it))?;
            let first = pending.len();
            next.for_each_child(|child| pending.push(child));
            pending[first..].reverse();
            Some(next)
        })
    }
}

/// Rebuilds types, attributes and locations with some of their parts replaced.
///
/// Its function sees each distinct element once, from the outside in. What it returns is not
/// searched further; `None` keeps the element and goes on inside it.
pub struct Replacer<F> {
    replacement: F,
    done: FxHashMap<SubElement, SubElement>,
    runs_verifiers: bool,
}

impl<F: FnMut(SubElement) -> Option<SubElement>> Replacer<F> {
    /// A replacer that asks `replacement`.
    pub fn new(replacement: F) -> Self {
        Self { replacement, done: FxHashMap::default(), runs_verifiers: true }
    }

    pub(super) fn unchecked(replacement: F) -> Self {
        Self { runs_verifiers: false, ..Self::new(replacement) }
    }

    /// `ty` after the replacements, if it is still valid.
    pub fn ty(&mut self, ty: Type) -> Result<Type> {
        match self.element(ty.into())? {
            SubElement::Type(ty) => Ok(ty),
            _ => bail!("only a type can replace `{ty}`"),
        }
    }

    /// `attr` after the replacements, if it is still valid.
    pub fn attr(&mut self, attr: Attr) -> Result<Attr> {
        Ok(match self.element(attr.into())? {
            SubElement::Type(ty) => ty.into(),
            SubElement::Attr(attr) => attr,
            SubElement::Location(location) => location.into(),
        })
    }

    /// `location` after the replacements, if it is still valid.
    pub fn location(&mut self, location: Location) -> Result<Location> {
        match self.element(location.into())? {
            SubElement::Location(location) => Ok(location),
            _ => bail!("only a location can replace `{location}`"),
        }
    }

    fn element(&mut self, old: SubElement) -> Result<SubElement> {
        if let Some(&new) = self.done.get(&old) {
            return Ok(new);
        }
        let new = match (self.replacement)(old) {
            Some(new) => new,
            None => stack::grow(|| match old {
                SubElement::Type(ty) => self.instance(ty),
                SubElement::Attr(attr) => self.instance(attr),
                SubElement::Location(location) => self.parts_of(location).map(Into::into),
            })?,
        };
        self.done.insert(old, new);
        Ok(new)
    }

    fn instance<H: Parametric>(&mut self, old: H) -> Result<SubElement> {
        let (def, params) = (old.node().def, &*old.node().params);
        let new = params.iter().map(|&param| self.param(param)).collect::<Result<Vec<_>>>()?;
        if new == params {
            return Ok(old.into());
        }
        if let SubElement::Attr(attr) = old.into()
            && attr.holds_bytes()
        {
            bail!("the type of `{def}` says how its bytes are read, and cannot be replaced");
        }
        for (declared, &param) in def.params.iter().zip(&new) {
            if param != Param::Absent && !(declared.accepts)(param) {
                bail!("parameter `{}` of `{def}` must be {}", declared.name, (declared.describe)());
            }
        }
        Ok(if self.runs_verifiers { def.checked(&new)? } else { def.unchecked(&new) }.into())
    }

    pub(super) fn param(&mut self, param: Param<'static>) -> Result<Param<'static>> {
        fn each<T: Copy>(list: &[T], replace: impl FnMut(T) -> Result<T>) -> Result<Vec<T>> {
            list.iter().copied().map(replace).collect()
        }
        Ok(match param {
            Param::Type(ty) => Param::Type(self.ty(ty)?),
            Param::Attr(attr) => Param::Attr(self.attr(attr)?),
            Param::Location(location) => Param::Location(self.location(location)?),
            Param::Types(types) => Param::Types(&each(types, |ty| self.ty(ty))?).to_static(),
            Param::Attrs(attrs) => Param::Attrs(&each(attrs, |attr| self.attr(attr))?).to_static(),
            Param::Entries(entries) => {
                let entry =
                    |entry: NamedAttr| Ok(NamedAttr { value: self.attr(entry.value)?, ..entry });
                Param::Entries(&each(entries, entry)?).to_static()
            }
            plain => plain,
        })
    }

    fn parts_of(&mut self, location: Location) -> Result<Location> {
        Ok(match location.kind() {
            LocationKind::Unknown | LocationKind::File(_) => location,
            LocationKind::Name { name, child } => Location::name(name, self.location(child)?),
            LocationKind::CallSite { callee, caller } => {
                Location::call_site(self.location(callee)?, self.location(caller)?)
            }
            LocationKind::Fused { locations, metadata } => {
                let metadata = metadata.map(|attr| self.attr(attr)).transpose()?;
                Location::fused(
                    locations
                        .iter()
                        .map(|&part| self.location(part))
                        .collect::<Result<Vec<_>>>()?,
                    metadata,
                )
            }
        })
    }
}

macro_rules! walk_and_replace {
    ($($name:ident $method:ident;)*) => {$(
        impl $name {
            /// This and all types, attributes and locations inside it, each once.
            pub fn walk(self) -> impl Iterator<Item = SubElement> {
                SubElement::from(self).walk()
            }

            /// This with some parts replaced, as by a [`Replacer`].
            pub fn replace(self, replacement: impl FnMut(SubElement) -> Option<SubElement>) -> Result<Self> {
                Replacer::new(replacement).$method(self)
            }
        }
    )*};
}

walk_and_replace! {
    Type ty;
    Attr attr;
    Location location;
}

impl Attr {
    /// The references to symbols in it.
    pub fn symbol_references(self) -> impl Iterator<Item = SymbolRefAttr> {
        self.walk().filter_map(|element| match element {
            SubElement::Attr(attr) => attr.cast::<SymbolRefAttr>(),
            _ => None,
        })
    }
}
