//! The format of a type or attribute, with its names resolved and its meaning checked.

use std::ops::Range;

use darling::Result;
use syn::{Expr, Type};

use super::ambiguity;
use super::model::{Definition, Param};
use crate::args::{Text, error_at};
use crate::case;
use crate::format::{Element, Format, Kind, Source, Whitespace};

const DIRECTIVES: [&str; 4] = ["params", "qualified", "ref", "struct"];

/// A format that can be printed and parsed back.
pub(super) struct ParamFormat<'a> {
    pub source: Source,
    pub pieces: Vec<Piece<'a>>,
}

pub(super) struct Piece<'a> {
    pub kind: PieceKind<'a>,
    pub is_anchor: bool,
    pub range: Range<usize>,
}

pub(super) enum PieceKind<'a> {
    Literal(String),
    Whitespace(Whitespace),
    Param(&'a Param),
    Qualified(&'a Param),
    /// `params`
    List(Vec<&'a Param>),
    /// Each member gives one parameter.
    Struct(Vec<Piece<'a>>),
    Custom(Box<Type>, Vec<Argument<'a>>),
    Group(Vec<Piece<'a>>, Vec<Piece<'a>>),
}

/// An argument of `custom`.
pub(super) enum Argument<'a> {
    /// A parameter that the directive parses.
    Bound(&'a Param),
    /// A parameter that the format parsed earlier.
    Ref(&'a Param),
    Code(Box<Expr>),
}

impl<'a> Argument<'a> {
    /// The parameter that the directive parses for this argument.
    pub fn bound(&self) -> Option<&'a Param> {
        if let Self::Bound(param) = self { Some(param) } else { None }
    }
}

impl<'a> ParamFormat<'a> {
    /// The format of a checked definition, or the default one if it declares none.
    pub fn of(definition: &'a Definition) -> Result<Self> {
        let default = || Text { value: default(definition), span: definition.ident.span() };
        let text = definition.args.format.clone().unwrap_or_else(default);
        let Format { source, elements } = Format::parse(&text, &DIRECTIVES)?;
        let mut resolver = Resolver { definition, source: &source, given: Vec::new() };
        let pieces = resolver.sequence(&elements)?;
        if let Some(param) = definition.written().find(|param| !resolver.given.contains(param)) {
            let name = case::plain(&param.ident);
            let message = format!("the format leaves out the parameter `{name}`; add `${name}`");
            return Err(error_at(source.span(), message));
        }
        ambiguity::check(&source, &pieces)?;
        Ok(Self { source, pieces })
    }
}

/// Position tells the parameters apart only if all are there, and a list among others has brackets.
fn default(definition: &Definition) -> String {
    let params: Vec<_> = definition.written().collect();
    let positional = |param: &&Param| match case::plain(&param.ident) {
        name if param.is_list() && params.len() > 1 => format!("`[` ${name} `]`"),
        name => format!("${name}"),
    };
    match params.iter().filter(|param| param.may_be_absent()).count() {
        _ if params.is_empty() => String::new(),
        0 => format!("`<` {} `>`", params.iter().map(positional).collect::<Vec<_>>().join(" `,` ")),
        count if count == params.len() => "(`<` struct(params)^ `>`)?".to_owned(),
        _ => "`<` struct(params) `>`".to_owned(),
    }
}

impl<'a> Piece<'a> {
    /// The parameters that this piece parses.
    pub fn params(&self) -> Vec<&'a Param> {
        match &self.kind {
            PieceKind::Literal(_) | PieceKind::Whitespace(_) => Vec::new(),
            PieceKind::Param(param) | PieceKind::Qualified(param) => vec![param],
            PieceKind::List(params) => params.clone(),
            PieceKind::Struct(members) => members.iter().flat_map(Self::params).collect(),
            PieceKind::Custom(_, args) => args.iter().filter_map(Argument::bound).collect(),
            PieceKind::Group(then, otherwise) => {
                then.iter().chain(otherwise).flat_map(Self::params).collect()
            }
        }
    }
}

struct Resolver<'a, 's> {
    definition: &'a Definition,
    source: &'s Source,
    given: Vec<&'a Param>,
}

impl<'a> Resolver<'a, '_> {
    fn fail<T>(&self, element: &Element, message: impl std::fmt::Display) -> Result<T> {
        Err(self.source.error(&element.range, message))
    }

    fn sequence(&mut self, elements: &[Element]) -> Result<Vec<Piece<'a>>> {
        elements.iter().map(|element| self.piece(element)).collect()
    }

    fn piece(&mut self, element: &Element) -> Result<Piece<'a>> {
        let kind = match &element.kind {
            Kind::Literal(text) => PieceKind::Literal(text.clone()),
            Kind::Whitespace(space) => PieceKind::Whitespace(space.clone()),
            Kind::Variable(_) => PieceKind::Param(self.bind(element)?),
            Kind::Directive { name, args } => self.directive(element, name, args)?,
            Kind::Custom { path, args } => {
                let args = args.iter().map(|arg| self.argument(arg)).collect::<Result<_>>()?;
                PieceKind::Custom(self.source.ty(path)?, args)
            }
            Kind::Group { then, otherwise } => self.group(element, then, otherwise)?,
            Kind::Code(_) | Kind::Oilist(_) => return Err(self.source.stray_code(element)),
        };
        Ok(Piece { kind, is_anchor: element.is_anchor, range: element.range.clone() })
    }

    fn directive(
        &mut self,
        element: &Element,
        name: &str,
        args: &[Element],
    ) -> Result<PieceKind<'a>> {
        let is_all =
            |arg: &Element| matches!(&arg.kind, Kind::Directive { name, .. } if name == "params");
        Ok(match (name, args) {
            ("params", _) => PieceKind::List(self.bind_all(element)?),
            ("qualified", [inner]) => PieceKind::Qualified(self.bind(inner)?),
            ("qualified", _) => {
                return self.fail(element, "`qualified` takes one parameter: `qualified($a)`");
            }
            ("struct", []) => {
                return self
                    .fail(element, "`struct` takes `params`, or parameters: `struct($a, $b)`");
            }
            ("struct", [all]) if is_all(all) => {
                let member = |it| Piece {
                    kind: PieceKind::Param(it),
                    is_anchor: false,
                    range: all.range.clone(),
                };
                PieceKind::Struct(self.bind_all(all)?.into_iter().map(member).collect())
            }
            ("struct", _) => {
                PieceKind::Struct(args.iter().map(|arg| self.member(arg)).collect::<Result<_>>()?)
            }
            _ => return self.fail(element, "`ref` belongs among the arguments of `custom`"),
        })
    }

    fn member(&mut self, element: &Element) -> Result<Piece<'a>> {
        let piece = self.piece(element)?;
        match piece.kind {
            PieceKind::Param(_) | PieceKind::Qualified(_) | PieceKind::Custom(..)
                if piece.params().len() == 1 =>
            {
                Ok(piece)
            }
            _ => self
                .fail(element, "a member of `struct` is `$a`, `qualified($a)` or `custom<T>($a)`"),
        }
    }

    fn argument(&mut self, element: &Element) -> Result<Argument<'a>> {
        match &element.kind {
            Kind::Code(code) => self.source.code(code, element).map(Argument::Code),
            Kind::Directive { name, args } if name == "ref" && args.len() == 1 => {
                let param = self.named(&args[0])?;
                if !self.given.contains(&param) {
                    let message = format!(
                        "`{}` has not been parsed yet; move it before this `ref`",
                        param.ident
                    );
                    return self.fail(element, message);
                }
                Ok(Argument::Ref(param))
            }
            _ => self.bind(element).map(Argument::Bound),
        }
    }

    fn group(
        &mut self,
        group: &Element,
        then: &[Element],
        otherwise: &[Element],
    ) -> Result<PieceKind<'a>> {
        let (then, otherwise) = (self.sequence(then)?, self.sequence(otherwise)?);
        for piece in then.iter().chain(&otherwise) {
            let params = piece.params();
            let message = match params.iter().find(|param| !param.may_be_absent()) {
                Some(param) => format!(
                    "this part may be left out, but `{}` is always present; \
                     make it an `Option` or give it a `default`",
                    param.ident
                ),
                None if piece.is_anchor
                    && (params.is_empty() || matches!(piece.kind, PieceKind::Group(..))) =>
                {
                    "an anchor is an optional parameter, or a directive that takes one".to_owned()
                }
                None => continue,
            };
            return Err(self.source.error(&piece.range, message));
        }
        match then.iter().find(|piece| !matches!(piece.kind, PieceKind::Whitespace(_))) {
            Some(Piece { kind: PieceKind::Literal(_), .. } | Piece { is_anchor: true, .. }) => {
                Ok(PieceKind::Group(then, otherwise))
            }
            first => Err(self.source.unrecognisable(first.map_or(&group.range, |it| &it.range))),
        }
    }

    fn named(&self, element: &Element) -> Result<&'a Param> {
        let Kind::Variable(name) = &element.kind else {
            return self.fail(element, "expected a parameter, such as `$width`");
        };
        self.definition.find(name).or_else(|message| self.fail(element, message))
    }

    fn bind(&mut self, element: &Element) -> Result<&'a Param> {
        let param = self.named(element)?;
        if param.args.self_type.is_present() {
            let message = "the type follows the attribute as `: type` by itself; remove it here";
            return self.fail(element, message);
        }
        self.give(element, param)
    }

    fn bind_all(&mut self, element: &Element) -> Result<Vec<&'a Param>> {
        self.definition.written().map(|param| self.give(element, param)).collect()
    }

    fn give(&mut self, element: &Element, param: &'a Param) -> Result<&'a Param> {
        if self.given.contains(&param) {
            return self
                .fail(element, format!("the format gives `{}` twice; remove one", param.ident));
        }
        self.given.push(param);
        Ok(param)
    }
}
