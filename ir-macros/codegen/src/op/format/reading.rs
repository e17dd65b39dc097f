//! How the parser reads each piece that has no parts. A `custom` directive is trusted.

use super::{Fields, Piece, PieceKind};
use crate::format::tokens::Token::{self, Class, Literal};
use crate::format::tokens::{self, TYPE};
use crate::op::model::{Arity, Field, Role};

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
            PieceKind::Typed(field) | PieceKind::Assign(_, field) => {
                Self::list(&[Class("value")], field.arity)
            }
            PieceKind::Fields(Fields::One(field)) if field.is_mixed() => {
                Self::list(&[Class("value"), Class("number"), Literal("-")], field.arity)
            }
            PieceKind::Fields(fields) => match (fields, fields.role()) {
                (Fields::One(field), Role::Attr) => Self::attribute(field, piece.is_qualified),
                // A region outside a group is printed even when it is empty.
                (Fields::One(field), Role::Region) if field.arity == Arity::Optional => {
                    literal("{", Arity::Single)
                }
                (_, Role::Region) => literal("{", fields.arity()),
                (_, Role::Successor) => Self::list(&[Class("block")], fields.arity()),
                _ => Self::list(&[Class("value")], fields.arity()),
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
        Self {
            first: tokens::first(&field.ty),
            // One with a default is printed even when it has that value.
            may_be_empty: field.may_be_absent() && field.args.default.is_none(),
            continues_on: tokens::continuation(&field.ty, is_qualified),
        }
    }
}
