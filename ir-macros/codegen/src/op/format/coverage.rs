//! Checks that a format gives every part of its op, and none twice.

use darling::Result;

use super::{Fields, Piece, PieceKind};
use crate::args::error_at;
use crate::case;
use crate::format::Source;
use crate::op::infer::Known;
use crate::op::model::{Field, Op, Role};

/// What the format gives, in order.
pub(super) fn parts_in<'a>(
    op: &'a Op,
    source: &Source,
    all: &[Piece<'a>],
) -> Result<Vec<Part<'a>>> {
    let mut given = Vec::new();
    for piece in all {
        piece.walk(&mut |piece| record(op, source, piece, &mut given))?;
    }
    Ok(given)
}

/// Returns the fields whose type can only come from their constraint.
pub(super) fn check<'a>(op: &'a Op, source: &Source, given: &[Part<'a>]) -> Result<Vec<&'a Field>> {
    let fail = |message: String| Err(error_at(source.span(), message));
    let is_needed =
        |field: &&Field| !matches!(field.role, Role::Result | Role::Attr | Role::Argument);
    if let Some(field) =
        op.fields.iter().filter(is_needed).find(|it| !given.contains(&Part::Field(it)))
    {
        let (word, name) = (field.role.word(), case::plain(&field.ident));
        return fail(format!("the format leaves out the {word} `{name}`; add `${name}`"));
    }
    if !given.contains(&Part::AttrDict) {
        return fail("the format has no place for other attributes; add `attr-dict`".to_owned());
    }
    let mut known = Known::new(op, op.values().filter(|field| given.contains(&Part::Type(field))));
    for field in known.missing() {
        known.assume_exact(field);
    }
    match known.missing().first().map(|field| case::plain(&field.ident)) {
        Some(name) => fail(format!(
            "the types of `{name}` can be neither parsed nor inferred; add `type(${name})`, \
             or compute them with `ty = function(..)`"
        )),
        None => Ok(known.exact),
    }
}

#[derive(PartialEq)]
pub(super) enum Part<'a> {
    Field(&'a Field),
    Type(&'a Field),
    AttrDict,
    PropDict,
}

impl Part<'_> {
    fn describe(&self) -> String {
        match self {
            Self::Field(field) => format!("`{}`", case::plain(&field.ident)),
            Self::Type(field) => format!("the type of `{}`", case::plain(&field.ident)),
            Self::AttrDict => "`attr-dict`".to_owned(),
            Self::PropDict => "`prop-dict`".to_owned(),
        }
    }
}

fn parts<'a>(op: &'a Op, piece: &Piece<'a>) -> Vec<Part<'a>> {
    let types = |fields: Fields<'a>| fields.members(op).into_iter().map(Part::Type);
    match piece.kind {
        PieceKind::Fields(Fields::One(field)) if let Some(statics) = op.statics_of(field) => {
            vec![Part::Field(field), Part::Field(statics)]
        }
        PieceKind::Typed(field) => vec![Part::Field(field), Part::Type(field)],
        PieceKind::Assign(arguments, operands) => {
            vec![Part::Field(arguments), Part::Field(operands)]
        }
        PieceKind::Fields(fields) => fields.members(op).into_iter().map(Part::Field).collect(),
        PieceKind::Types(fields) => types(fields).collect(),
        PieceKind::FunctionalType(inputs, results) => types(inputs).chain(types(results)).collect(),
        PieceKind::AttrDict { .. } => vec![Part::AttrDict],
        PieceKind::PropDict => vec![Part::PropDict],
        _ => Vec::new(),
    }
}

fn record<'a>(
    op: &'a Op,
    source: &Source,
    piece: &Piece<'a>,
    given: &mut Vec<Part<'a>>,
) -> Result<()> {
    let fail = |message: String| Err(source.error(&piece.range, message));
    if let PieceKind::Ref(inner) = &piece.kind
        && let Some(part) = parts(op, inner).into_iter().find(|part| !given.contains(part))
    {
        return fail(format!(
            "{} has not been parsed yet; move it before this `ref`",
            part.describe()
        ));
    }
    for part in parts(op, piece) {
        if given.contains(&part) {
            return fail(format!("the format gives {} twice; remove one", part.describe()));
        }
        given.push(part);
    }
    Ok(())
}
