//! How the parser reads each piece that has no parts.
//!
//! A macro sees only the name of an attribute's kind. Those of `ir-core` are known by name; any
//! other is trusted to clash with nothing but itself, and a `custom` directive with nothing.

use std::fmt;

use syn::Type;

use super::{Fields, Piece, PieceKind};
use crate::op::model::{Arity, Field, Role};
use crate::wrapper;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Literal(&'a str),
    /// Any token of the class that this names.
    Class(&'static str),
    /// The start of an attribute whose spelling is not known.
    Kind(&'a Type),
}

use Token::{Class, Literal};

const VALUE: &[Token] = &[Class("value")];
const TYPE: &[Token] = &[Class("type"), Literal("(")];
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

#[derive(Default)]
pub(super) struct Reading<'a> {
    /// What it can start with, as far as that is known.
    pub first: Vec<Token<'a>>,
    pub may_be_empty: bool,
    /// What makes it read on, once it could have ended.
    pub continues_on: Option<Token<'a>>,
}

impl<'a> Reading<'a> {
    pub fn of(piece: &'a Piece<'a>) -> Self {
        let literal = |text, arity| Self::list(&[Literal(text)], arity);
        match piece.kind {
            PieceKind::Literal(ref text) => literal(text, Arity::Single),
            PieceKind::AttrDict { keyword: true } => literal("attributes", Arity::Optional),
            PieceKind::AttrDict { keyword: false } => literal("{", Arity::Optional),
            PieceKind::PropDict => literal("<", Arity::Optional),
            PieceKind::FunctionalType(..) => literal("(", Arity::Single),
            PieceKind::Types(fields) => Self::list(TYPE, fields.arity()),
            PieceKind::Fields(fields) => match (fields, fields.role()) {
                (Fields::One(field), Role::Attr) => Self::attribute(field, piece.is_qualified),
                // A region outside a group is printed even when it is empty.
                (Fields::One(field), Role::Region) if field.arity == Arity::Optional => {
                    literal("{", Arity::Single)
                }
                (_, Role::Region) => literal("{", fields.arity()),
                (_, Role::Successor) => Self::list(&[Class("block")], fields.arity()),
                _ => Self::list(VALUE, fields.arity()),
            },
            _ => Self::default(),
        }
    }

    fn list(first: &[Token<'a>], arity: Arity) -> Self {
        Self {
            first: if arity == Arity::Nested { vec![Literal("(")] } else { first.to_vec() },
            may_be_empty: arity != Arity::Single,
            continues_on: (arity >= Arity::Variadic).then_some(Literal(",")),
        }
    }

    fn attribute(field: &'a Field, is_qualified: bool) -> Self {
        let is_one_of =
            |names: &str| names.split(' ').any(|name| wrapper::is_named(&field.ty, name));
        let first = match KINDS.iter().find(|(names, _)| is_one_of(names)) {
            Some((_, starts)) => starts.concat(),
            None => vec![Token::Kind(&field.ty)],
        };
        let may_have_type = is_one_of("Attr TypedAttr IntegerAttr FloatAttr StringAttr")
            || (is_qualified && is_one_of("String"));
        Self {
            first,
            // One with a default is printed even when it has that value.
            may_be_empty: field.may_be_absent() && field.args.default.is_none(),
            continues_on: may_have_type.then_some(Literal(":")),
        }
    }
}
