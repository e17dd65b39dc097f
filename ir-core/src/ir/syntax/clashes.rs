//! Finds out whether the parser can take a token of one element of a format for another's.
//!
//! The parser never backtracks: an element takes every token that could start or continue it. In
//! ``($way^)? `to` `` an absent `way` takes the `to`, if its enum has such a case. So this walks the
//! format from its end, keeps the set of tokens that can come next, and compares it with what each
//! element would take. The macros reject the plain cases by the same method, but see only the names
//! of kinds; here the kinds are the real ones.
//!
//! The answer errs on one side only. A clash costs each op of the kind a rehearsal, while a missed
//! one would change IR, so what is not known clashes with everything.

use super::parse_format::may_be_empty;
use super::plan::{is_whitespace, silent_in_branch, silent_in_clause};
use crate::data::text::Edges;
use crate::data::text::Token::{self, Literal};
use crate::ir::op::TypeField;
use crate::ir::op::def::{Arity, OpDecl};
use crate::ir::op::format::FormatElement as Element;
use crate::ir::op::layout::Property;

/// What an op or a block can start with, besides a name.
const NEXT_LINE: [Token; 3] = [Literal("%"), Literal("\""), Literal("^")];

/// What the end of a format would take from the text after the op; `None` if it has a clash.
pub(super) fn taken_at_end(
    elements: &[Element],
    decl: &OpDecl,
    properties: &[Property],
) -> Option<Vec<Token>> {
    let mut finder = Finder { decl, properties, has_clash: false, taken_at_end: Vec::new() };
    finder.sequence(elements, None, Next { tokens: vec![Literal("}")], may_end: true });
    (!finder.has_clash).then_some(finder.taken_at_end)
}

/// What can come next.
#[derive(Clone, Default)]
struct Next {
    tokens: Vec<Token>,
    /// Whether the op can end here.
    may_end: bool,
}

impl Next {
    fn one_of(tokens: &[Token]) -> Self {
        Self { tokens: tokens.into(), may_end: false }
    }
}

struct Finder<'a> {
    decl: &'a OpDecl,
    properties: &'a [Property],
    has_clash: bool,
    taken_at_end: Vec<Token>,
}

impl Finder<'_> {
    /// Checks `elements` against what follows them, and returns what can start them.
    fn sequence(&mut self, elements: &[Element], silent: Option<usize>, mut next: Next) -> Next {
        for (index, element) in elements.iter().enumerate().rev() {
            // The parser leaves the next line alone only where all the rest may be empty.
            if next.may_end && !may_be_empty(element, self.decl) {
                next.tokens.extend(NEXT_LINE);
            }
            if Some(index) != silent {
                next = self.element(element, next);
            }
        }
        next
    }

    fn element(&mut self, element: &Element, next: Next) -> Next {
        match *element {
            Element::Space | Element::NoSpace => next,
            // What starts a line of this op can look like the next op.
            Element::Newline => {
                self.takes(&NEXT_LINE, &Next { may_end: false, ..next.clone() });
                next
            }
            Element::Group(then, otherwise) => {
                let silent = |branch, is_first| silent_in_branch(branch, is_first, self.properties);
                let silent = (silent(then, true), silent(otherwise, false));
                let taken = self.sequence(then, silent.0, next.clone());
                let skipped = self.sequence(otherwise, silent.1, next);
                if let Some(Element::Anchor(first)) = then.iter().find(|it| !is_whitespace(it)) {
                    self.tries(first, &skipped);
                }
                self.either(&taken.tokens, skipped)
            }
            Element::Oilist(clauses) => {
                let keywords: Vec<_> =
                    clauses.iter().flat_map(|it| self.edges(&it[0]).first).collect();
                let next = self.either(&keywords, next);
                for clause in clauses {
                    match (clause, silent_in_clause(clause, self.properties)) {
                        // The one field of a clause that is printed is there.
                        ([_, only @ Element::Attr(_)], None) => self.present(only, &next),
                        (_, silent) => self.sequence(clause, silent, next.clone()),
                    };
                }
                next
            }
            // The anchor of a branch that is printed is there.
            Element::Anchor(inner) => self.present(inner, &next),
            _ if self.may_print_nothing(element) => {
                self.tries(element, &next);
                let first = self.present(element, &next);
                self.either(&first.tokens, next)
            }
            _ => self.present(element, &next),
        }
    }

    fn present(&mut self, element: &Element, next: &Next) -> Next {
        let edges = self.edges(element);
        self.takes(&edges.takes, next);
        Next::one_of(&edges.first)
    }

    /// To learn that an attribute is absent, the parser may try whatever attribute is next.
    fn tries(&mut self, absent: &Element, next: &Next) {
        if let Element::Attr(_) | Element::QualifiedAttr(_) = absent {
            self.takes(&[Token::Attribute], next);
        }
    }

    /// Joins the starts of an optional part with what comes when it is absent.
    fn either(&mut self, first: &[Token], mut skipped: Next) -> Next {
        self.takes(first, &skipped);
        skipped.tokens.extend(first);
        skipped
    }

    fn takes(&mut self, taken: &[Token], next: &Next) {
        self.has_clash |= taken.iter().any(|a| next.tokens.iter().any(|b| a.overlaps(*b)));
        if next.may_end {
            self.taken_at_end.extend(taken);
        }
    }

    fn may_print_nothing(&self, element: &Element) -> bool {
        match *element {
            // One that is required prints its default.
            Element::Attr(slot) | Element::QualifiedAttr(slot) => {
                self.decl.attrs[usize::from(slot)].is_optional
            }
            _ => may_be_empty(element, self.decl),
        }
    }

    /// Of an element without parts, when it prints something.
    fn edges(&self, element: &Element) -> Edges {
        let decl = self.decl;
        let list = |first, arity| match arity {
            Arity::Single | Arity::Optional => Edges::new(&[first], &[]),
            Arity::Variadic => Edges::new(&[first], &[Literal(",")]),
            Arity::Nested(_) => Edges::new(&[Literal("(")], &[Literal(",")]),
        };
        let arity = |field: TypeField| field.in_decl(decl).map_or(Arity::Variadic, |it| it.arity);
        match *element {
            // Two of these continue a symbol's name.
            Element::Literal(":") => Edges::new(&[Literal(":")], &[Literal(":")]),
            Element::Literal(text) => list(Literal(text), Arity::Single),
            Element::Operand(field) | Element::TypedOperand(field) | Element::Assign(_, field) => {
                list(Literal("%"), arity(field.into()))
            }
            Element::Mixed(_) => Edges::new(&[Literal("%"), Token::Attribute], &[Literal(",")]),
            Element::Argument(field) | Element::TypedArgument(field) => {
                let mut edges = list(Literal("%"), field.def(decl).value.arity);
                edges.takes.push(Literal("loc"));
                edges
            }
            Element::Operands => list(Literal("%"), Arity::Variadic),
            Element::Attr(slot) => (decl.attrs[usize::from(slot)].edges)(),
            Element::QualifiedAttr(_) => Edges::any_attribute(),
            Element::Region(field) => list(Literal("{"), decl.regions[usize::from(field.0)].arity),
            Element::Regions => list(Literal("{"), Arity::Variadic),
            Element::Successor(field) => {
                list(Literal("^"), decl.successors[usize::from(field.0)].arity)
            }
            Element::Successors => list(Literal("^"), Arity::Variadic),
            Element::Type(field)
                if let Some(kind) = field.in_decl(decl).and_then(|it| it.kind)
                    && arity(field) == Arity::Single =>
            {
                Edges::stripped(kind, Token::Type)
            }
            Element::Type(field) | Element::QualifiedType(field) => list(Token::Type, arity(field)),
            Element::FunctionalType(..) => list(Literal("("), Arity::Single),
            Element::AttrDict => list(Literal("{"), Arity::Single),
            Element::AttrDictWithKeyword => list(Literal("attributes"), Arity::Single),
            Element::PropDict => list(Literal("<"), Arity::Single),
            Element::Custom(..) if decl.has_trusted_syntax() => Edges::new(&[], &[]),
            _ => Edges::unknown(),
        }
    }
}
