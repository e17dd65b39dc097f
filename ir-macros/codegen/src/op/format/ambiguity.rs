//! Finds the formats whose output the parser would misread.
//!
//! The parser never backtracks: an element takes every token that could continue it. A format is
//! ambiguous when such a token can also start what follows.

use darling::Result;

use super::reading::Reading;
use super::{Fields, Piece, PieceKind};
use crate::format::Source;
use crate::format::tokens::Token;

pub(super) fn check(source: &Source, all: &[Piece]) -> Result<()> {
    // The last op of a region is followed by its brace.
    Checker { source }.sequence(all, vec![(Token::Literal("}"), None)]).map(drop)
}

/// The tokens that can come next, each with the piece that it starts, unless it follows the op.
type Next<'a> = Vec<(Token<'a>, Option<&'a Piece<'a>>)>;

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
                let taken = self.branch(then, after.clone(), true)?;
                let skipped = self.branch(otherwise, after, false)?;
                self.choose(piece, taken, skipped)
            }
            PieceKind::Oilist(clauses) => {
                let keywords = clauses.iter().flat_map(|it| start(&it[0])).collect();
                let next = self.choose(piece, keywords, after)?;
                for clause in clauses {
                    self.clause(clause, next.clone())?;
                }
                Ok(next)
            }
            _ => {
                let reading = Reading::of(piece);
                self.reject(piece, reading.continues_on, &after)?;
                // The anchor of a group that was entered is there.
                if reading.may_be_empty && !piece.is_anchor {
                    return self.choose(piece, start(piece), after);
                }
                Ok(start(piece))
            }
        }
    }

    /// A flag as an anchor prints nothing, unless the parser enters the group by it.
    fn branch(&self, pieces: &'a [Piece<'a>], after: Next<'a>, is_first: bool) -> Result<Next<'a>> {
        let entry = pieces.iter().position(|piece| !piece.is_whitespace()).filter(|_| is_first);
        pieces.iter().enumerate().rev().try_fold(after, |after, (at, piece)| {
            let is_silent = piece.is_anchor && is_flag(piece) && Some(at) != entry;
            if is_silent { Ok(after) } else { self.piece(piece, after) }
        })
    }

    /// A flag that is alone in its clause prints nothing.
    fn clause(&self, pieces: &'a [Piece<'a>], after: Next<'a>) -> Result<()> {
        match pieces {
            [_, only] if is_flag(only) => Ok(()),
            _ => self.sequence(pieces, after).map(drop),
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
        let Some(victim) = victim else {
            let message = "ambiguous format: this would take the `}` that ends the region; start it with a keyword";
            return Err(self.source.error(&piece.range, message));
        };
        let mend = match (&piece.kind, token) {
            (PieceKind::AttrDict { keyword: false }, _) => "use `attr-dict-with-keyword`",
            (_, Token::Literal(",")) => "put the list in brackets, or separate with a keyword",
            (_, Token::Literal(":")) => {
                "put a keyword between them, or narrow the attribute's kind"
            }
            _ => "put a keyword between them",
        };
        Err(self.source.ambiguity(&piece.range, &token.to_string(), &victim.range, mend))
    }
}

fn start<'a>(piece: &'a Piece<'a>) -> Next<'a> {
    Reading::of(piece).first.into_iter().map(|token| (token, Some(piece))).collect()
}

fn is_flag(piece: &Piece) -> bool {
    !piece.is_qualified && matches!(piece.kind, PieceKind::Fields(Fields::One(it)) if it.is_unit())
}
