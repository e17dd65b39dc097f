//! What the text of an attribute can start with, for finding ambiguous formats.
//!
//! A macro sees only the name of an attribute's kind. Those of `ir-core` are known by name; any
//! other is trusted to clash with nothing but itself.

use std::fmt;

use syn::Type;

use crate::wrapper;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Token<'a> {
    Literal(&'a str),
    /// Any token of the class that this names.
    Class(&'static str),
    /// The start of an attribute whose spelling is not known.
    Kind(&'a Type),
}

use Token::{Class, Literal};

pub(crate) const TYPE: &[Token] = &[Class("type"), Literal("(")];
const NUMBER: &[Token] = &[Class("number"), Literal("-")];
const BOOL: &[Token] = &[Literal("true"), Literal("false")];
const STRING: &[Token] = &[Class("string")];
const SYMBOL: &[Token] = &[Class("symbol")];
const ARRAY: &[Token] = &[Literal("[")];
const UNIT: &[Token] = &[Literal("unit")];
const BRACE: &[Token] = &[Literal("{")];
const ANY_ATTRIBUTE: &[&[Token]] = &[TYPE, NUMBER, BOOL, STRING, SYMBOL, ARRAY, UNIT, BRACE];

const KINDS: [(&str, &[&[Token]]); 11] = [
    ("i8 i16 i32 i64 u8 u16 u32 u64 usize f32 f64 Index NonNegative Positive FloatAttr", &[NUMBER]),
    ("IntegerAttr", &[NUMBER, BOOL]),
    ("bool", &[BOOL]),
    ("String StringAttr", &[STRING]),
    ("SymbolName FlatSymbolRef SymbolRefAttr", &[SYMBOL]),
    ("Vec Array ArrayAttr", &[ARRAY]),
    ("Type TypeAttr", &[TYPE]),
    ("Unit", &[UNIT]),
    ("DictionaryAttr", &[BRACE]),
    ("TypedAttr", &[NUMBER, BOOL, STRING]),
    ("Attr", ANY_ATTRIBUTE),
];

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Literal(text) => write!(f, "`{text}`"),
            Class(name) => f.write_str(name),
            Self::Kind(_) => f.write_str("attribute"),
        }
    }
}

/// Whether `kind` has the name of one of `ir-core`.
pub(crate) fn is_known(kind: &Type) -> bool {
    KINDS.iter().any(|(names, _)| is_one_of(kind, names))
}

/// What an attribute of this kind can start with.
pub(crate) fn first(kind: &Type) -> Vec<Token<'_>> {
    match KINDS.iter().find(|(names, _)| is_one_of(kind, names)) {
        Some((_, starts)) => starts.concat(),
        None => vec![Token::Kind(kind)],
    }
}

/// The colon, if an attribute of this kind would read on for its type.
pub(crate) fn continuation(kind: &Type, is_qualified: bool) -> Option<Token<'static>> {
    let may_have_type = is_one_of(kind, "Attr TypedAttr IntegerAttr FloatAttr StringAttr")
        || (is_qualified && is_one_of(kind, "String"));
    may_have_type.then_some(Literal(":"))
}

fn is_one_of(kind: &Type, names: &str) -> bool {
    names.split(' ').any(|name| wrapper::is_named(kind, name))
}
