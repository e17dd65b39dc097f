//! Gives a format's variables their fields, and its directives their meaning.

use darling::Result;

use super::{Fields, Piece, PieceKind};
use crate::format::{Element, Kind, Source};
use crate::op::model::{Arity, Field, Op, Role};

pub(super) const DIRECTIVES: [&str; 14] = [
    "assign",
    "attr-dict",
    "attr-dict-with-keyword",
    "functional-type",
    "oilist",
    "operands",
    "prop-dict",
    "qualified",
    "ref",
    "regions",
    "results",
    "successors",
    "type",
    "typed",
];

pub(super) fn pieces<'a>(op: &'a Op, source: &Source, all: &[Element]) -> Result<Vec<Piece<'a>>> {
    Resolver { op, source }.sequence(all)
}

struct Resolver<'a, 's> {
    op: &'a Op,
    source: &'s Source,
}

impl<'a> Resolver<'a, '_> {
    fn fail<T>(&self, element: &Element, message: impl std::fmt::Display) -> Result<T> {
        Err(self.source.error(&element.range, message))
    }

    fn sequence(&self, elements: &[Element]) -> Result<Vec<Piece<'a>>> {
        elements.iter().map(|element| self.piece(element)).collect()
    }

    fn piece(&self, element: &Element) -> Result<Piece<'a>> {
        let kind = match &element.kind {
            Kind::Literal(text) => PieceKind::Literal(text.clone()),
            Kind::Whitespace(space) => PieceKind::Whitespace(space.clone()),
            Kind::Code(_) => return Err(self.source.stray_code(element)),
            Kind::Variable(_) => self.values(element)?,
            Kind::Directive { name, args } if name == "qualified" => {
                return self.qualified(element, args);
            }
            Kind::Directive { name, args } => self.directive(element, name, args)?,
            Kind::Custom { path, args } => {
                let ty = self.source.ty(path)?;
                let args = args.iter().map(|arg| self.argument(arg));
                PieceKind::Custom(ty, args.collect::<Result<_>>()?)
            }
            Kind::Group { then, otherwise } => {
                PieceKind::Group(self.sequence(then)?, self.sequence(otherwise)?)
            }
            Kind::Oilist(clauses) => PieceKind::Oilist(
                clauses.iter().map(|clause| self.sequence(clause)).collect::<Result<_>>()?,
            ),
        };
        Ok(placed(element, kind))
    }

    fn directive(&self, element: &Element, name: &str, args: &[Element]) -> Result<PieceKind<'a>> {
        Ok(match (name, args) {
            ("attr-dict", _) => PieceKind::AttrDict { keyword: false },
            ("attr-dict-with-keyword", _) => PieceKind::AttrDict { keyword: true },
            ("prop-dict", _) => PieceKind::PropDict,
            ("type", [of]) => PieceKind::Types(self.typed(of)?),
            ("type", _) => return self.fail(element, "`type` takes one argument: `type($a)`"),
            ("functional-type", [inputs, results]) => {
                PieceKind::FunctionalType(self.typed(inputs)?, self.typed(results)?)
            }
            ("functional-type", _) => {
                return self
                    .fail(element, "expected two arguments: `functional-type($a, results)`");
            }
            ("typed", [of]) => {
                PieceKind::Typed(self.plain_list(of, &[Role::Operand, Role::Argument])?)
            }
            ("typed", _) => return self.fail(element, "`typed` takes one argument: `typed($a)`"),
            ("assign", [arguments, operands]) => self.assign(element, arguments, operands)?,
            ("assign", _) => {
                return self
                    .fail(element, "expected two arguments: `assign($arguments, $operands)`");
            }
            ("ref", _) => {
                return self.fail(element, "`ref` belongs among the arguments of `custom`");
            }
            _ => self.values(element)?,
        })
    }

    fn assign(&self, element: &Element, left: &Element, right: &Element) -> Result<PieceKind<'a>> {
        let arguments = self.plain_list(left, &[Role::Argument])?;
        let operands = self.plain_list(right, &[Role::Operand])?;
        let is_paired = match operands.arity {
            Arity::Single => arguments.arity == Arity::Single,
            _ => arguments.relations().any(|(_, other)| self.op.field(other) == Some(operands)),
        };
        if !is_paired {
            let (left, right) = (&arguments.ident, &operands.ident);
            return self.fail(
                element,
                format!("these may differ in number; put `same_type = {right}` on `{left}`"),
            );
        }
        Ok(PieceKind::Assign(arguments, operands))
    }

    /// One field of one of `roles`, whose members are values and nothing else.
    fn plain_list(&self, element: &Element, roles: &[Role]) -> Result<&'a Field> {
        match self.fields(element)? {
            Fields::One(it)
                if roles.contains(&it.role) && it.arity != Arity::Nested && !it.is_mixed() =>
            {
                Ok(it)
            }
            _ => {
                let nouns: Vec<_> = roles.iter().map(|role| role.noun()).collect();
                self.fail(element, format!("expected {}, or a `Vec` of them", nouns.join(" or ")))
            }
        }
    }

    fn qualified(&self, element: &Element, args: &[Element]) -> Result<Piece<'a>> {
        if let [inner] = args {
            let kind = self.piece(inner)?.kind;
            let is_attr = matches!(kind, PieceKind::Fields(it) if it.role() == Role::Attr);
            if is_attr || matches!(kind, PieceKind::Types(_)) {
                return Ok(Piece { is_qualified: true, ..placed(element, kind) });
            }
        }
        self.fail(element, "`qualified` takes one attribute or one `type(..)`")
    }

    fn argument(&self, element: &Element) -> Result<Piece<'a>> {
        match &element.kind {
            Kind::Code(code) => {
                Ok(placed(element, PieceKind::Code(self.source.code(code, element)?)))
            }
            Kind::Directive { name, args } if name == "ref" => match &args[..] {
                [inner] => Ok(placed(element, PieceKind::Ref(Box::new(self.bindable(inner)?)))),
                _ => self.fail(element, "`ref` takes one argument: `ref($a)`"),
            },
            _ => self.bindable(element),
        }
    }

    fn bindable(&self, element: &Element) -> Result<Piece<'a>> {
        let piece = self.piece(element)?;
        match piece.kind {
            PieceKind::Fields(Fields::One(_))
            | PieceKind::Types(Fields::One(_))
            | PieceKind::AttrDict { .. }
            | PieceKind::PropDict => Ok(piece),
            _ => self.fail(
                element,
                "`custom` takes `$field`, `type($field)`, `attr-dict`, `prop-dict`, \
                 `ref` of one of these, or a Rust expression in double quotes",
            ),
        }
    }

    /// The fields that stand for themselves, not for their types.
    fn values(&self, element: &Element) -> Result<PieceKind<'a>> {
        let fields = self.fields(element)?;
        if fields.role() == Role::Result {
            let text = &self.source.text()[element.range.clone()];
            return self
                .fail(element, format!("a format gives only a result's type: `type({text})`"));
        }
        Ok(PieceKind::Fields(fields))
    }

    fn typed(&self, element: &Element) -> Result<Fields<'a>> {
        let fields = self.fields(element)?;
        match fields.role() {
            Role::Operand | Role::Result => Ok(fields),
            Role::Argument => {
                self.fail(element, "an argument is written with its type by `typed(..)`")
            }
            other => self.fail(
                element,
                format!("this is {}; only operands and results have a `type`", other.noun()),
            ),
        }
    }

    fn fields(&self, element: &Element) -> Result<Fields<'a>> {
        let found = match &element.kind {
            Kind::Variable(name) => match self.op.find(name) {
                Some(field) => Some(Fields::One(field)),
                None => return self.fail(element, self.op.no_such_field(name)),
            },
            Kind::Directive { name, .. } => {
                let is_meant = |role: &Role| name.strip_suffix('s') == Some(role.word());
                Role::ALL.into_iter().find(is_meant).map(Fields::All)
            }
            _ => None,
        };
        found.map_or_else(|| self.fail(element, "expected `$field`, `operands` or `results`"), Ok)
    }
}

fn placed<'a>(element: &Element, kind: PieceKind<'a>) -> Piece<'a> {
    Piece { kind, range: element.range.clone(), is_anchor: element.is_anchor, is_qualified: false }
}
