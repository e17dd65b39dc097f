//! Finds the formats of types and attributes whose output the parser would misread.
//!
//! Unlike an op's, a list of parameters leaves a comma alone unless an element follows it.

use std::ops::Range;

use darling::Result;

use super::format::{Piece, PieceKind};
use super::model::Param;
use crate::docs::source_text;
use crate::format::Source;
use crate::format::tokens::{self, Token};
use crate::wrapper;

const COMMA: Token = Token::Literal(",");

pub(super) fn check(source: &Source, pieces: &[Piece]) -> Result<()> {
    Checker { source }.sequence(pieces, Vec::new(), false).map(drop)
}

/// A token that can come next.
#[derive(Clone)]
struct Start<'a> {
    token: Token<'a>,
    /// Where it stands in the format.
    range: &'a Range<usize>,
    /// For a comma, what can follow it.
    then: Vec<Token<'a>>,
}

type Next<'a> = Vec<Start<'a>>;

struct Checker<'a> {
    source: &'a Source,
}

impl<'a> Checker<'a> {
    /// Checks `pieces` against what follows them, and returns what can start them. `is_entry` says
    /// that the first of them decides whether a group is there.
    fn sequence(&self, pieces: &'a [Piece], after: Next<'a>, is_entry: bool) -> Result<Next<'a>> {
        let first = pieces.iter().position(|it| !matches!(it.kind, PieceKind::Whitespace(_)));
        pieces.iter().enumerate().rev().try_fold(after, |after, (at, piece)| {
            self.piece(piece, after, piece.is_anchor && !(is_entry && Some(at) == first))
        })
    }

    /// `is_there` says that the parser knows an optional parameter to be present.
    fn piece(&self, piece: &'a Piece, after: Next<'a>, is_there: bool) -> Result<Next<'a>> {
        let range = &piece.range;
        match &piece.kind {
            PieceKind::Whitespace(_) => Ok(after),
            PieceKind::Literal(text) => Ok(vec![before(Token::Literal(text), range, &after)]),
            PieceKind::Custom(..) => Ok(Vec::new()),
            PieceKind::Param(param) => self.param(piece, param, after, is_there),
            PieceKind::Qualified(param) => {
                self.reject(piece, tokens::continuation(&param.ty, true).as_slice(), &after)?;
                let first = starts(tokens::first(&param.ty), range);
                if param.may_be_absent() && !piece.is_anchor {
                    self.choose(piece, first, after)
                } else {
                    Ok(first)
                }
            }
            PieceKind::List(params) => self.list(piece, params, after),
            PieceKind::Struct(members) => {
                self.reject(piece, &[COMMA], &after)?;
                for member in members {
                    self.piece(member, after.clone(), true)?;
                }
                let params = piece.params();
                let keys =
                    starts(params.iter().map(|it| Token::Literal(&it.name)).collect(), range);
                let may_be_empty = !piece.is_anchor && params.iter().all(|it| it.may_be_absent());
                if may_be_empty { self.choose(piece, keys, after) } else { Ok(keys) }
            }
            PieceKind::Group(then, otherwise) => {
                let taken = self.sequence(then, after.clone(), true)?;
                self.choose(piece, taken, self.sequence(otherwise, after, false)?)
            }
        }
    }

    fn param(
        &self,
        piece: &'a Piece,
        param: &'a Param,
        after: Next<'a>,
        is_there: bool,
    ) -> Result<Next<'a>> {
        let element = ["Vec", "Array"].iter().find_map(|list| wrapper::inside(&param.ty, list));
        let kind = element.unwrap_or(&param.ty);
        let first = tokens::first(kind);
        self.reject(piece, tokens::continuation(kind, false).as_slice(), &after)?;
        if param.is_list() {
            let is_empty_by_default =
                param.args.default.as_ref().is_some_and(|it| source_text(it) == "&[]");
            if param.may_be_absent() && !is_there && !is_empty_by_default {
                let message = format!(
                    "an empty `{0}` cannot be told from an absent one; write (`keyword` ${0}^)?",
                    param.ident
                );
                return Err(self.source.error(&piece.range, message));
            }
            let continues =
                |it: &&Start| it.token == COMMA && it.then.iter().any(|it| first.contains(it));
            self.reject(piece, &[COMMA], &after.iter().filter(continues).cloned().collect())?;
        }
        let first = starts(first, &piece.range);
        let may_be_empty = if param.is_list() {
            is_there || !piece.is_anchor
        } else {
            param.may_be_absent() && !is_there && !piece.is_anchor
        };
        if may_be_empty { self.choose(piece, first, after) } else { Ok(first) }
    }

    /// In `params` an absent member has no comma, and one with a default is written if a later one is.
    fn list(&self, piece: &'a Piece, params: &[&'a Param], after: Next<'a>) -> Result<Next<'a>> {
        if params.iter().any(|param| param.may_be_absent()) {
            self.reject(piece, &[COMMA], &after)?;
        }
        let (mut members, mut may_end): (Next, _) = (Vec::new(), true);
        for (at, param) in params.iter().enumerate().rev() {
            let mut follows = if may_end { after.clone() } else { Vec::new() };
            if at + 1 < params.len() {
                follows.push(before(COMMA, &piece.range, &members));
            }
            if param.is_list() && param.may_be_absent() && at + 1 < params.len() {
                let message = format!(
                    "`{}` may be absent, so needs its name; use `struct(params)`",
                    param.ident
                );
                return Err(self.source.error(&piece.range, message));
            }
            let own = self.param(piece, param, follows, !param.is_list())?;
            members = if param.is_optional { self.choose(piece, own, members)? } else { own };
            may_end &= param.may_be_absent();
        }
        if !may_end || piece.is_anchor {
            return Ok(members);
        }
        // A list that may be empty has already been checked against what follows.
        members.retain(|it| it.range == &piece.range);
        self.choose(piece, members, after)
    }

    /// Joins the starts of an optional piece with those of what comes when it is absent.
    fn choose(&self, piece: &Piece, taken: Next<'a>, skipped: Next<'a>) -> Result<Next<'a>> {
        self.reject(piece, &taken.iter().map(|it| it.token).collect::<Vec<_>>(), &skipped)?;
        Ok([taken, skipped].concat())
    }

    fn reject(&self, piece: &Piece, taken: &[Token], after: &Next) -> Result<()> {
        let Some(victim) = after.iter().find(|it| taken.contains(&it.token)) else { return Ok(()) };
        let mend = match piece.kind {
            PieceKind::List(_) => "use `struct(params)`, or spell the parameters out with brackets",
            _ => "separate them with a keyword or brackets",
        };
        Err(self.source.ambiguity(&piece.range, &victim.token.to_string(), victim.range, mend))
    }
}

fn starts<'a>(tokens: Vec<Token<'a>>, range: &'a Range<usize>) -> Next<'a> {
    tokens.into_iter().map(|token| Start { token, range, then: Vec::new() }).collect()
}

fn before<'a>(token: Token<'a>, range: &'a Range<usize>, after: &Next<'a>) -> Start<'a> {
    Start { token, range, then: after.iter().map(|it| it.token).collect() }
}
