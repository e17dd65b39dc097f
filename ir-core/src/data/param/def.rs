//! Descriptors of the kinds of types and attributes.

use std::fmt;
use std::hash::{Hash, Hasher};

use linkme::distributed_slice;

use super::{Element, Param, Parametric, format};
use crate::data::attrs::{Attr, AttrKind, StringAttr, UnitAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::text::{CommaList, Parser, PrintCommas, Printer};
use crate::data::types::Type;
use crate::ensure;

/// A kind of type.
pub type TypeDef = Def<Type>;

/// A kind of attribute.
pub type AttrDef = Def<Attr>;

/// Every kind of type that a linked crate declares, in no particular order.
#[distributed_slice]
pub static IR_CORE_TYPE_DEFS: [&'static TypeDef];

/// Every kind of attribute that a linked crate declares, in no particular order.
#[distributed_slice]
pub static IR_CORE_ATTR_DEFS: [&'static AttrDef];

type Verifier<H> = &'static (dyn Fn(H) -> Result + Send + Sync);

/// A kind of type or attribute. Two definitions are equal only if they are the same object.
#[non_exhaustive]
pub struct Def<H: 'static> {
    /// The namespace of its dialect.
    pub dialect: &'static str,
    /// Its name in the dialect.
    pub name: &'static str,
    /// Its parameters. Empty for a definition that takes any list of attributes.
    pub params: &'static [ParamDef],
    /// The file and line that declare it.
    pub source: (&'static str, u32),
    /// Which parameter is the type of a typed attribute.
    pub(crate) type_param: Option<usize>,
    /// Which parameter may hold references to the instance itself.
    pub(crate) recursive_param: Option<usize>,
    pub(crate) alias: Option<fn(H) -> Option<String>>,
    pub(crate) syntax: Syntax<H>,
    verifier: Option<Verifier<H>>,
}

/// How the text after a type's or attribute's name is read and written.
pub enum Syntax<H: 'static> {
    /// A declarative format.
    Format(&'static [Element]),
    /// Any number of attributes, as `<a, b>`, or nothing for none.
    AttrList,
    /// Hand-written functions.
    Custom {
        /// Reads the text, and makes an instance of the given definition.
        parse: &'static (dyn Fn(&mut Parser<'_>, &'static Def<H>) -> Result<H> + Send + Sync),
        /// Writes the text.
        print: &'static (dyn Fn(&mut Printer, H) + Send + Sync),
    },
}

/// The hand-written syntax of a type or attribute that is declared with `custom_syntax`.
pub trait ParamSyntax: Sized {
    /// Reads what follows the name.
    fn parse(p: &mut Parser<'_>) -> Result<Self>;
    /// Writes what follows the name.
    fn print(self, p: &mut Printer);
}

impl<H: Parametric> Def<H> {
    /// A definition with no verifier.
    #[track_caller]
    pub const fn new(
        dialect: &'static str,
        name: &'static str,
        params: &'static [ParamDef],
        syntax: Syntax<H>,
    ) -> Self {
        let caller = std::panic::Location::caller();
        let source = (caller.file(), caller.line());
        Self {
            dialect,
            name,
            params,
            source,
            type_param: None,
            recursive_param: None,
            alias: None,
            syntax,
            verifier: None,
        }
    }

    /// Whether the builtin dialect defines it.
    #[inline]
    pub fn is_builtin(&self) -> bool {
        self.dialect == "builtin"
    }

    /// Adds a check that every instance must pass.
    #[must_use]
    pub const fn with_verifier(mut self, verifier: Verifier<H>) -> Self {
        self.verifier = Some(verifier);
        self
    }

    /// Makes this a typed attribute, whose type is the parameter at `index`.
    #[must_use]
    pub const fn with_type_param(mut self, index: usize) -> Self {
        self.type_param = Some(index);
        self
    }

    /// Makes an instance without the parameter at `index` refer to the one around it that has it.
    #[must_use]
    pub const fn with_recursive_param(mut self, index: usize) -> Self {
        self.recursive_param = Some(index);
        self
    }

    /// Adds a function that names the alias under which an instance is printed.
    #[must_use]
    pub const fn with_alias(mut self, alias: fn(H) -> Option<String>) -> Self {
        self.alias = Some(alias);
        self
    }

    /// A definition made at run time, whose parameters are the attributes that `verify` accepts.
    /// Like its instances, it lives until the process ends.
    #[track_caller]
    pub fn dynamic(
        dialect: &str,
        name: &str,
        syntax: Syntax<H>,
        verify: impl Fn(&[Attr]) -> Result + Send + Sync + 'static,
    ) -> &'static Self {
        let verify = move |it: H| verify(&it.node().def.param_attrs(&it.node().params));
        let def = Self::new(dialect.to_owned().leak(), name.to_owned().leak(), &[], syntax);
        Box::leak(Box::new(def.with_verifier(Box::leak(Box::new(verify)))))
    }

    /// The instance with these parameters, which must be of the declared kinds. Runs no verifier.
    #[doc(hidden)]
    #[inline]
    pub fn unchecked(&'static self, params: &[Param<'_>]) -> H {
        H::intern(self, params)
    }

    /// The verified instance with these parameters, which must be of the declared kinds.
    #[doc(hidden)]
    pub fn checked(&'static self, params: &[Param<'_>]) -> Result<H> {
        let instance = H::intern(self, params);
        if let Some(verify) = self.verifier {
            instance.node().verify_once(|| verify(instance))?;
        }
        Ok(instance)
    }

    /// The verified instance whose parameters are given as attributes.
    pub fn instantiate(&'static self, attrs: &[Attr]) -> Result<H> {
        if matches!(self.syntax, Syntax::AttrList | Syntax::Custom { .. }) && self.params.is_empty()
        {
            ensure!(!self.is_builtin(), "`{self}` is not made from attributes");
            return self.checked(&attrs.iter().copied().map(Param::Attr).collect::<Vec<_>>());
        }
        let (expected, found) = (self.params.len(), attrs.len());
        ensure!(expected == found, "`{self}` takes {expected} parameters, but got {found}");
        let params = self.params.iter().zip(attrs).map(|(param, &attr)| param.convert(attr));
        self.checked(&params.collect::<Result<Vec<_>>>()?)
    }

    pub(crate) fn param_attrs(&self, params: &[Param<'static>]) -> Vec<Attr> {
        let convert = |(index, &param)| match (self.params.get::<usize>(index), param) {
            (_, Param::Absent) => Some(UnitAttr::new().into()),
            (Some(def), _) => Some((def.to_attr)(param)),
            (None, Param::Attr(attr)) => Some(attr),
            (None, _) => None,
        };
        params.iter().enumerate().filter_map(convert).collect()
    }

    /// Reads the text after the name; for a builtin kind, the whole text.
    pub(crate) fn parse_body(&'static self, p: &mut Parser<'_>) -> Result<H> {
        let start = p.position();
        let parsed = match self.syntax {
            Syntax::Format(elements) => self.checked(&format::parse(p, self, elements)?),
            Syntax::AttrList if p.peek("<") => self.instantiate(&p.list("<", ">", Parser::attr)?),
            Syntax::AttrList => self.instantiate(&[]),
            Syntax::Custom { parse, .. } => parse(p, self),
        };
        p.locate(start, parsed)
    }

    /// Writes the text after the name; for a builtin kind, the whole text.
    pub(crate) fn print_body(&self, p: &mut Printer, instance: H) {
        let params = &*instance.node().params;
        let as_list = p.options().is_irdl(self.dialect);
        match self.syntax {
            Syntax::Format(elements) if !as_list => format::print(p, self.params, elements, params),
            Syntax::Custom { print, .. } if !as_list => print(p, instance),
            _ if params.is_empty() => {}
            _ => {
                p.text("<");
                p.commas(self.param_attrs(params), Printer::attr);
                p.text(">");
            }
        }
    }
}

impl<H> PartialEq for Def<H> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl<H> Eq for Def<H> {}

impl<H> Hash for Def<H> {
    fn hash<S: Hasher>(&self, state: &mut S) {
        std::ptr::hash(self, state);
    }
}

impl<H: Parametric> fmt::Display for Def<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}.{}", H::SIGIL, self.dialect, self.name)
    }
}

impl<H: Parametric> fmt::Debug for Def<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A declared parameter: its name, and its [`AttrKind`] as a table of functions.
#[non_exhaustive]
pub struct ParamDef {
    /// Its name, which is its key in a `struct` directive.
    pub name: &'static str,
    /// What it may be, in words.
    pub describe: fn() -> String,
    /// What it is when the text leaves it out; `None` if it is required.
    pub default: Option<fn() -> Param<'static>>,
    pub(super) parse: fn(&mut Parser<'_>) -> Result<Attr>,
    pub(super) parse_optional: fn(&mut Parser<'_>) -> Result<Option<Attr>>,
    pub(super) print: fn(&mut Printer, Attr),
    pub(super) to_attr: fn(Param<'static>) -> Attr,
    pub(super) accepts: fn(Param<'static>) -> bool,
    from_attr: fn(Attr) -> Option<Param<'static>>,
}

impl ParamDef {
    /// A required parameter of kind `K`.
    pub const fn of<K: AttrKind + ?Sized>(name: &'static str) -> Self {
        Self {
            name,
            describe: K::describe,
            default: None,
            parse: K::parse_param,
            parse_optional: K::parse_optional_param,
            print: K::print_param,
            to_attr: |param| K::wrap(param.value::<K>()),
            accepts: |param| K::from_param(param).is_some(),
            from_attr: |attr| K::unwrap(attr).map(K::to_param),
        }
    }

    /// Lets the parameter be absent.
    #[must_use]
    pub const fn optional(self) -> Self {
        self.with_default(|| Param::Absent)
    }

    /// Gives the parameter a value for when the text leaves it out.
    #[must_use]
    pub const fn with_default(mut self, default: fn() -> Param<'static>) -> Self {
        self.default = Some(default);
        self
    }

    /// The parameter that `attr` stands for, if it is of the right kind.
    pub fn convert(&self, attr: Attr) -> Result<Param<'static>> {
        let absent = || self.default.filter(|_| attr.is::<UnitAttr>()).map(|default| default());
        // A `String` would lose the type of a string, and the bytes that are no text.
        let is_whole = |&param: &Param<'static>| match param {
            Param::Attr(stored) if stored.is::<StringAttr>() && attr.is::<StringAttr>() => {
                stored == attr || attr.cast::<StringAttr>().is_some_and(StringAttr::is_plain_text)
            }
            _ => true,
        };
        (self.from_attr)(attr).filter(is_whole).or_else(absent).ok_or_else(|| {
            let (name, expected) = (self.name, (self.describe)());
            Error::new(format!("parameter `{name}` must be {expected}, but is `{attr}`"))
        })
    }
}
