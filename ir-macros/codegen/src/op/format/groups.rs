//! Checks that what stands in an optional group or an `oilist` can be left out.

use darling::Result;

use super::{Fields, Piece, PieceKind};
use crate::case;
use crate::format::Source;
use crate::op::model::{Field, Role};

pub(super) fn check(source: &Source, all: &[Piece]) -> Result<()> {
    let mut rule = |piece: &Piece| match &piece.kind {
        PieceKind::Group(then, otherwise) => {
            starts_recognisably(source, piece, then)?;
            let mut pieces = then.iter().chain(otherwise);
            pieces.try_for_each(|it| {
                anchor_decides(source, it).and_then(|()| may_be_skipped(source, it))
            })
        }
        PieceKind::Oilist(clauses) => clauses_are_distinct(source, clauses),
        _ => Ok(()),
    };
    all.iter().try_for_each(|piece| piece.walk(&mut rule))
}

/// The parser enters a group when it finds its first element.
fn starts_recognisably(source: &Source, group: &Piece, then: &[Piece]) -> Result<()> {
    let first = then.iter().find(|piece| !piece.is_whitespace()).unwrap_or(group);
    match first.kind {
        PieceKind::Literal(_) => Ok(()),
        PieceKind::Fields(Fields::One(_))
        | PieceKind::Types(Fields::One(_))
        | PieceKind::Typed(_)
        | PieceKind::Assign(..)
        | PieceKind::Custom(..)
            if first.is_anchor =>
        {
            Ok(())
        }
        _ => Err(source.unrecognisable(&first.range)),
    }
}

fn anchor_decides(source: &Source, piece: &Piece) -> Result<()> {
    let decides = |piece: &Piece| match piece.kind {
        PieceKind::Fields(fields) | PieceKind::Types(fields) => match fields {
            Fields::One(field) => field.may_be_absent() || field.role == Role::Region,
            Fields::All(_) => true,
        },
        PieceKind::Typed(field) | PieceKind::Assign(_, field) => field.may_be_absent(),
        _ => false,
    };
    let message = match &piece.kind {
        _ if !piece.is_anchor || decides(piece) => return Ok(()),
        PieceKind::Custom(_, args) if args.iter().any(decides) => return Ok(()),
        PieceKind::Fields(Fields::One(field)) | PieceKind::Types(Fields::One(field)) => {
            format!("an anchor must be optional, but {}", always_present(field))
        }
        _ => "an anchor is an optional field, its `type`, or a `custom` that takes one".to_owned(),
    };
    Err(source.error(&piece.range, message))
}

fn may_be_skipped(source: &Source, piece: &Piece) -> Result<()> {
    piece.walk(&mut |piece| {
        let (first, second) = match piece.kind {
            PieceKind::Fields(fields) | PieceKind::Types(fields) => (fields, fields),
            PieceKind::Typed(field) | PieceKind::Assign(_, field) => {
                (Fields::One(field), Fields::One(field))
            }
            PieceKind::FunctionalType(inputs, results) => (inputs, results),
            PieceKind::AttrDict { .. } | PieceKind::PropDict => {
                return Err(source.error(&piece.range, "this is already optional; move it outside"));
            }
            _ => return Ok(()),
        };
        for fields in [first, second] {
            if let Fields::One(field) = fields
                && !field.may_be_absent()
                && field.role != Role::Region
            {
                let message = format!("this part may be left out, but {}", always_present(field));
                return Err(source.error(&piece.range, message));
            }
        }
        Ok(())
    })
}

fn always_present(field: &Field) -> String {
    let or = if field.role == Role::Attr { "give it a `default`" } else { "a `Vec`" };
    format!("`{}` is always present; make it an `Option` or {or}", case::plain(&field.ident))
}

fn clauses_are_distinct(source: &Source, clauses: &[Vec<Piece>]) -> Result<()> {
    let keyword = |clause: &[Piece]| &source.text()[clause[0].range.clone()];
    for (i, clause) in clauses.iter().enumerate() {
        if clauses[..i].iter().any(|earlier| keyword(earlier) == keyword(clause)) {
            let message = "another clause starts with this keyword; give each its own";
            return Err(source.error(&clause[0].range, message));
        }
        clause.iter().try_for_each(|piece| may_be_skipped(source, piece))?;
    }
    Ok(())
}
