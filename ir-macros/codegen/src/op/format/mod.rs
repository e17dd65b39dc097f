//! An op's format, with its names resolved and its meaning checked.

mod ambiguity;
mod arguments;
mod coverage;
mod default;
mod groups;
mod reading;
mod resolve;

use std::ops::Range;

use darling::Result;
use syn::{Expr, Type};

use super::model::{Arity, Field, Op, Role, Sort};
use crate::args::Text;
use crate::format::{Format, Source, Whitespace};

/// A format that can be printed and parsed back.
pub(super) struct OpFormat<'a> {
    pub source: Source,
    pub pieces: Vec<Piece<'a>>,
    /// The fields whose type the format can only take from their constraint.
    pub exact: Vec<&'a Field>,
}

impl<'a> OpFormat<'a> {
    /// The format of a checked op, or the default one if it declares none.
    pub fn of(op: &'a Op) -> Result<Self> {
        let default = || Text { value: default::text(op), span: op.ident.span() };
        let text = op.args.format.clone().unwrap_or_else(default);
        let Format { source, elements } = Format::parse(&text, &resolve::DIRECTIVES)?;
        let pieces = resolve::pieces(op, &source, &elements)?;
        let given = coverage::parts_in(op, &source, &pieces)?;
        // A family's format may be a mere part of its members'.
        let exact = match op.sort {
            Sort::Op => coverage::check(op, &source, &given)?,
            Sort::Family => Vec::new(),
        };
        groups::check(&source, &pieces)?;
        ambiguity::check(&source, &pieces)?;
        if op.sort == Sort::Op {
            arguments::check(op, &source, &given, &exact)?;
        }
        Ok(Self { source, pieces, exact })
    }
}

pub(super) struct Piece<'a> {
    pub kind: PieceKind<'a>,
    pub range: Range<usize>,
    pub is_anchor: bool,
    /// Whether `qualified(..)` is around it.
    pub is_qualified: bool,
}

pub(super) enum PieceKind<'a> {
    Literal(String),
    Whitespace(Whitespace),
    /// `$field`, `operands`, `regions` or `successors`.
    Fields(Fields<'a>),
    Types(Fields<'a>),
    /// `typed($field)`, for operands or arguments.
    Typed(&'a Field),
    /// `assign($arguments, $operands)`
    Assign(&'a Field, &'a Field),
    FunctionalType(Fields<'a>, Fields<'a>),
    AttrDict {
        keyword: bool,
    },
    PropDict,
    Custom(Box<Type>, Vec<Piece<'a>>),
    /// Among the arguments of `custom`: something that the format parsed earlier.
    Ref(Box<Piece<'a>>),
    /// Among the arguments of `custom`: a Rust expression.
    Code(Box<Expr>),
    Group(Vec<Piece<'a>>, Vec<Piece<'a>>),
    Oilist(Vec<Vec<Piece<'a>>>),
}

/// One field, or all of a role.
#[derive(Clone, Copy)]
pub(super) enum Fields<'a> {
    One(&'a Field),
    All(Role),
}

impl<'a> Fields<'a> {
    pub fn role(self) -> Role {
        match self {
            Self::One(field) => field.role,
            Self::All(role) => role,
        }
    }

    fn arity(self) -> Arity {
        match self {
            Self::One(field) => field.arity,
            Self::All(_) => Arity::Variadic,
        }
    }

    fn members(self, op: &'a Op) -> Vec<&'a Field> {
        match self {
            Self::One(field) => vec![field],
            Self::All(role) => op.with_role(role).collect(),
        }
    }
}

impl<'a> Piece<'a> {
    /// Calls `visit` on this piece and on those in it, in the format's order, but not inside `ref`.
    fn walk<'p>(&'p self, visit: &mut impl FnMut(&'p Self) -> Result<()>) -> Result<()> {
        visit(self)?;
        let inner: Vec<&Self> = match &self.kind {
            PieceKind::Custom(_, args) => args.iter().collect(),
            PieceKind::Group(then, otherwise) => then.iter().chain(otherwise).collect(),
            PieceKind::Oilist(clauses) => clauses.iter().flatten().collect(),
            _ => Vec::new(),
        };
        inner.into_iter().try_for_each(|piece| piece.walk(visit))
    }

    fn is_whitespace(&self) -> bool {
        matches!(self.kind, PieceKind::Whitespace(_))
    }
}
