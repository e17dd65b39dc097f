//! Strings, references to symbols, and attributes that are kept as text.

use std::cmp::Ordering;

use ir_macros::attribute;

use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{Parser, Printer};
use crate::data::types::Type;
use crate::ensure;
use crate::ir::builtin::Builtin;

builtin! {
    /// A string of bytes, which may have a type: `"text"`. It displays with its quotes.
    attr StringAttr, STRING, "string", "a string", with_type_param(1)
}

builtin! {
    /// The name of a symbol, or a path through nested symbol tables: `@module::@function`.
    attr SymbolRefAttr, SYMBOL_REF, "symbol_ref", "a symbol reference"
}

/// An attribute that no registered dialect defines, kept as its text: `#other.attr<1>`.
#[attribute(dialect = Builtin, name = "opaque", summary = "an opaque attribute", custom_syntax)]
pub struct OpaqueAttr {
    /// The namespace of its dialect.
    dialect: String,
    /// Its text after the namespace.
    data: String,
    /// Its type; `none` if it has none.
    #[param(self_type)]
    ty: Type,
}

impl StringAttr {
    /// The string with these bytes, and no type.
    #[inline]
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        Self(STRING.unchecked(&[Param::Bytes(text.as_ref()), Param::Absent]))
    }

    /// The same bytes with a type. `none` is the same as no type.
    #[must_use]
    pub fn with_type(self, ty: Type) -> Self {
        Self(STRING.unchecked(&[
            self.params()[0],
            Param::optional::<Type>((ty != Type::none()).then_some(ty)),
        ]))
    }

    /// The bytes.
    #[inline]
    pub fn as_bytes(self) -> &'static [u8] {
        if let Param::Bytes(bytes) = self.params()[0] { bytes } else { &[] }
    }

    /// Whether it has no type.
    pub(crate) fn is_untyped(self) -> bool {
        self.params()[1] == Param::Absent
    }

    /// The same bytes as a name, which has no type.
    pub(crate) fn untyped(self) -> Self {
        if self.is_untyped() { self } else { Self::new(self) }
    }

    /// Whether [`as_str`](Self::as_str) says all about it.
    pub(crate) fn is_plain_text(self) -> bool {
        self.is_untyped() && str::from_utf8(self.as_bytes()).is_ok()
    }

    /// The text, with U+FFFD for bytes that are not UTF-8.
    pub fn as_str(self) -> &'static str {
        let mend = |_| Self::new(&*String::from_utf8_lossy(self.as_bytes())).as_str();
        str::from_utf8(self.as_bytes()).unwrap_or_else(mend)
    }
}

impl AsRef<[u8]> for StringAttr {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

macro_rules! from_text {
    ($($text:ty),*) => {$(
        impl From<$text> for StringAttr {
            fn from(text: $text) -> Self {
                Self::new(text)
            }
        }
    )*};
}

from_text!(&str, String, &String);

/// By bytes, and then by the text of the type.
impl Ord for StringAttr {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        self.as_bytes().cmp(other.as_bytes()).then_with(|| self.to_string().cmp(&other.to_string()))
    }
}

impl PartialOrd for StringAttr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Verify for StringAttr {}

impl ParamSyntax for StringAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.string()
    }

    fn print(self, p: &mut Printer) {
        p.string(self);
    }
}

impl SymbolRefAttr {
    /// `@name`
    pub fn new(name: impl Into<StringAttr>) -> Self {
        Self(SYMBOL_REF.unchecked(&[Param::Attr(name.into().untyped().into())]))
    }

    /// `@root::@inner::..`
    pub fn nested(
        root: impl Into<StringAttr>,
        inner: impl IntoIterator<Item = StringAttr>,
    ) -> Self {
        let path =
            [root.into()].into_iter().chain(inner).map(|name| Param::Attr(name.untyped().into()));
        Self(SYMBOL_REF.unchecked(&path.collect::<smallvec::SmallVec<[_; 2]>>()))
    }

    /// The names, from the outermost.
    pub fn path(self) -> impl DoubleEndedIterator<Item = StringAttr> + ExactSizeIterator + Clone {
        self.params().iter().map(|name| name.value::<StringAttr>())
    }

    /// The first name.
    #[inline]
    pub fn root(self) -> StringAttr {
        self.params()[0].value::<StringAttr>()
    }

    /// The last name: that of the symbol itself.
    pub fn leaf(self) -> StringAttr {
        self.path().next_back().unwrap_or_else(|| self.root())
    }

    /// The name, if there is only one.
    #[inline]
    pub fn as_flat(self) -> Option<StringAttr> {
        (self.params().len() == 1).then(|| self.root())
    }
}

impl<T: Into<StringAttr>> From<T> for SymbolRefAttr {
    fn from(name: T) -> Self {
        Self::new(name)
    }
}

impl Verify for SymbolRefAttr {
    fn verify(self) -> Result {
        ensure!(
            self.param_attrs().into_iter().all(Attr::is::<StringAttr>),
            "a symbol's name must be a string"
        );
        Ok(())
    }
}

impl ParamSyntax for SymbolRefAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let (root, mut inner) = (p.symbol_name()?, Vec::new());
        loop {
            let end = p.position();
            if !(p.eat(":") && p.eat(":")) {
                p.reset(end);
                return Ok(Self::nested(root, inner));
            }
            inner.push(p.symbol_name()?);
        }
    }

    fn print(self, p: &mut Printer) {
        for (index, name) in self.path().enumerate() {
            p.text(if index > 0 { "::" } else { "" });
            p.symbol_name(name);
        }
    }
}

impl ParamSyntax for OpaqueAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.attr_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        p.dialect_symbol("#", self.dialect(), |p| p.text(self.data()));
    }
}
