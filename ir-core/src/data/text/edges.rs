//! What is known about the two ends of a piece of text, which tells whether its neighbours in a
//! format can be mistaken for a part of it.

use crate::data::attrs::Attr;
use crate::data::param::{AttrDef, Def, Element, EnumDef, Parametric, Syntax};
use crate::data::types::is_scalar_keyword;

/// A set of tokens. Any two are disjoint, or one holds the other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Token {
    /// This keyword or punctuation, or all tokens with this sigil.
    Literal(&'static str),
    /// What a type starts with.
    Type,
    /// What an attribute starts with, but for `{` and `@`.
    Attribute,
    Any,
}

impl Token {
    pub(crate) fn admits(self, literal: &str) -> bool {
        match self {
            Self::Literal(own) => own == literal,
            Self::Type => {
                matches!(literal, "(" | "tensor" | "memref" | "vector" | "complex" | "tuple")
                    || is_scalar_keyword(literal)
            }
            Self::Attribute => {
                matches!(literal, "-" | "[" | "\"" | "true" | "false" | "unit" | "loc" | "array")
                    || matches!(literal, "dense" | "dense_resource" | "sparse" | "distinct")
                    || matches!(literal, "affine_map" | "affine_set" | "strided")
                    || Self::Type.admits(literal)
            }
            Self::Any => true,
        }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Literal(text), set) | (set, Self::Literal(text)) => set.admits(text),
            _ => true,
        }
    }
}

/// How the text of a [kind of attribute](crate::AttrKind) starts and ends in an op's format. To get
/// one, ask a kind that is spelled in the same way: `ArrayAttr::edges()`.
#[derive(Clone)]
pub struct Edges {
    /// What the text can start with.
    pub(crate) first: Vec<Token>,
    /// What its parser takes as well, if that follows the text.
    pub(crate) takes: Vec<Token>,
    /// Whether the text says all about an attribute, if it does not for each.
    pub(crate) is_whole: Option<fn(Attr) -> bool>,
}

impl Edges {
    pub(crate) fn new(first: &[Token], takes: &[Token]) -> Self {
        Self { first: first.into(), takes: takes.into(), is_whole: None }
    }

    pub(crate) fn unknown() -> Self {
        Self::new(&[Token::Any], &[Token::Any])
    }

    /// Of an attribute that is no dictionary and no symbol, and takes no type after it.
    pub(crate) fn closed() -> Self {
        Self::new(&[Token::Attribute], &[])
    }

    /// Of an attribute that may have a type after it.
    pub(crate) fn typed() -> Self {
        Self::new(&[Token::Attribute], &[Token::Literal(":")])
    }

    /// Of `@name`, or an alias of it.
    pub(crate) fn symbol() -> Self {
        Self::new(&[Token::Literal("@"), Token::Attribute], &[])
    }

    pub(crate) fn any_attribute() -> Self {
        let first = [Token::Attribute, Token::Literal("{"), Token::Literal("@")];
        Self::new(&first, &[Token::Literal(":")])
    }

    pub(crate) fn whole_if(self, is_whole: fn(Attr) -> bool) -> Self {
        Self { is_whole: Some(is_whole), ..self }
    }

    /// Of an instance of `def` with or without its name, where `named` starts the name. A format is
    /// known to end only if it is in brackets.
    pub(crate) fn stripped<H: Parametric>(def: &Def<H>, named: Token) -> Self {
        let colon = def.type_param.map(|_| Token::Literal(":"));
        match def.syntax {
            _ if def.is_builtin() => Self::new(&[named], colon.as_slice()),
            Syntax::Format([]) => Self::new(&[named], colon.as_slice()),
            Syntax::Format(
                &[
                    Element::Literal(open @ ("<" | "(" | "[" | "{")),
                    ..,
                    Element::Literal(">" | ")" | "]" | "}"),
                ],
            ) => Self::new(&[named, Token::Literal(open)], colon.as_slice()),
            _ => Self::unknown(),
        }
    }

    /// Of the handle of `def`.
    #[doc(hidden)]
    pub fn of_handle(def: &AttrDef) -> Self {
        match def.name {
            "dictionary" if def.is_builtin() => Self::any_attribute(),
            "symbol_ref" if def.is_builtin() => Self::symbol(),
            _ => Self::stripped(def, Token::Attribute),
        }
    }

    /// Of an enum that is the one parameter of `def`.
    #[doc(hidden)]
    pub fn of_enum(def: &AttrDef, cases: &EnumDef) -> Self {
        match def.syntax {
            Syntax::Format([Element::Param(_)]) => cases.edges(),
            _ => Self::of_handle(def),
        }
    }
}
