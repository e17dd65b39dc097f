//! Finds the formats whose output the parser would misread.
//!
//! The parser never backtracks: an element takes every token that could continue it. A format is
//! ambiguous when such a token can also start what follows. The spelling of `custom` directives and
//! of most attribute kinds is not known here, so they are trusted.

use darling::Result;

use super::{Fields, Piece, PieceKind};
use crate::format::Source;
use crate::op::model::{Arity, Field, Role};
use crate::wrapper;

pub(super) fn check(source: &Source, all: &[Piece]) -> Result<()> {
    Checker { source }.sequence(all, Vec::new()).map(drop)
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Literal(&'a str),
    Value,
    Block,
    Type,
}

/// The tokens that can come next, each with the piece that it starts.
type Next<'a> = Vec<(Token<'a>, &'a Piece<'a>)>;

/// How a piece without parts reads its input.
#[derive(Default)]
struct Reading<'a> {
    /// What it starts with, if that is known.
    first: Option<Token<'a>>,
    may_be_empty: bool,
    /// What makes it read on, once it could have ended.
    continues_on: Option<Token<'a>>,
}

impl<'a> Reading<'a> {
    fn of(first: Token<'a>, arity: Arity) -> Self {
        Self {
            first: Some(if arity == Arity::Nested { Token::Literal("(") } else { first }),
            may_be_empty: arity != Arity::Single,
            continues_on: (arity >= Arity::Variadic).then_some(Token::Literal(",")),
        }
    }
}

struct Checker<'a> {
    source: &'a Source,
}

impl<'a> Checker<'a> {
    /// Checks `pieces` against what follows them, and returns what can start them.
    fn sequence(&self, pieces: &'a [Piece<'a>], after: Next<'a>) -> Result<Next<'a>> {
        pieces.iter().rev().try_fold(after, |after, piece| self.piece(piece, after))
    }

    fn piece(&self, piece: &'a Piece<'a>, after: Next<'a>) -> Result<Next<'a>> {
        match &piece.kind {
            PieceKind::Whitespace(_) => Ok(after),
            PieceKind::Group(then, otherwise) => {
                let taken = self.sequence(then, after.clone())?;
                let skipped = self.sequence(otherwise, after)?;
                self.choose(piece, taken, skipped)
            }
            PieceKind::Oilist(clauses) => {
                let keywords: Next = clauses.iter().flat_map(|it| self.start(&it[0])).collect();
                let next = self.choose(piece, keywords, after)?;
                for clause in clauses {
                    self.sequence(clause, next.clone())?;
                }
                Ok(next)
            }
            _ => {
                let reading = self.reading(piece);
                self.reject(piece, reading.continues_on, &after)?;
                // The anchor of a group that was entered is there.
                if reading.may_be_empty && !piece.is_anchor {
                    return self.choose(piece, self.start(piece), after);
                }
                Ok(self.start(piece))
            }
        }
    }

    /// Joins the starts of an optional piece with those of what comes when it is absent.
    fn choose(&self, piece: &Piece, mut taken: Next<'a>, skipped: Next<'a>) -> Result<Next<'a>> {
        for (token, _) in &taken {
            self.reject(piece, Some(*token), &skipped)?;
        }
        taken.extend(skipped);
        Ok(taken)
    }

    fn reject(&self, piece: &Piece, token: Option<Token>, after: &Next) -> Result<()> {
        let Some((token, victim)) = after.iter().find(|(next, _)| Some(*next) == token) else {
            return Ok(());
        };
        let what = match token {
            Token::Literal(text) => format!("`{text}`"),
            Token::Value => "value".to_owned(),
            Token::Block => "block".to_owned(),
            Token::Type => "type".to_owned(),
        };
        let mend = match (&piece.kind, token) {
            (PieceKind::AttrDict { keyword: false }, _) => "use `attr-dict-with-keyword`",
            (_, Token::Literal(",")) => "put the list in brackets, or separate with a keyword",
            _ => "put a keyword between them",
        };
        Err(self.source.ambiguity(&piece.range, &what, &victim.range, mend))
    }

    fn start(&self, piece: &'a Piece<'a>) -> Next<'a> {
        self.reading(piece).first.map(|token| (token, piece)).into_iter().collect()
    }

    fn reading(&self, piece: &'a Piece<'a>) -> Reading<'a> {
        let literal = |text, arity| Reading::of(Token::Literal(text), arity);
        match piece.kind {
            PieceKind::Literal(ref text) => literal(text, Arity::Single),
            PieceKind::AttrDict { keyword: true } => literal("attributes", Arity::Optional),
            PieceKind::AttrDict { keyword: false } => literal("{", Arity::Optional),
            PieceKind::PropDict => literal("<", Arity::Optional),
            PieceKind::FunctionalType(..) => literal("(", Arity::Single),
            PieceKind::Types(fields) => Reading::of(Token::Type, arity(fields)),
            PieceKind::Fields(fields) => match (fields, fields.role()) {
                (Fields::One(field), Role::Attr) => attribute(field),
                // A region outside a group is printed even when it is empty.
                (Fields::One(field), Role::Region) if field.arity == Arity::Optional => {
                    literal("{", Arity::Single)
                }
                (_, Role::Region) => literal("{", arity(fields)),
                (_, Role::Successor) => Reading::of(Token::Block, arity(fields)),
                _ => Reading::of(Token::Value, arity(fields)),
            },
            _ => Reading::default(),
        }
    }
}

fn arity(fields: Fields) -> Arity {
    match fields {
        Fields::One(field) => field.arity,
        Fields::All(_) => Arity::Variadic,
    }
}

fn attribute<'a>(field: &Field) -> Reading<'a> {
    let may_have_type = ["Attr", "TypedAttr", "IntegerAttr", "FloatAttr"];
    let may_have_type = may_have_type.iter().any(|name| wrapper::is_named(&field.ty, name));
    Reading { continues_on: may_have_type.then_some(Token::Literal(":")), ..Reading::default() }
}
