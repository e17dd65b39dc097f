//! Types and attributes that hold themselves, such as a record with a pointer to its own kind.
//!
//! A uniqued value cannot hold itself, so it is stored as its text is written: `record<"list",
//! (ptr<record<"list">>)>`. The inner one has no body, and refers to the nearest one around it whose
//! other parameters are the same. Unfolding a body puts the whole in the place of each reference.
//!
//! With two records that point to each other, the whole may land inside a record that it also holds.
//! That inner copy becomes a reference in turn, which gives just the value that the text of the
//! other record would be read as. So equal types stay equal, by whichever path they are reached.

use super::{Param, Parametric, Replacer, SubElement};
use crate::intern::Interner;

/// A type or attribute whose kind has a `#[param(recursive)]`.
#[derive(Clone, Copy)]
struct Named {
    whole: SubElement,
    /// The address of its kind.
    kind: usize,
    params: &'static [Param<'static>],
    body_index: usize,
}

impl Named {
    fn of(whole: SubElement) -> Option<Self> {
        fn parts<H: Parametric>(it: H) -> Option<Named> {
            let (def, params) = (it.node().def, &*it.node().params);
            let kind = std::ptr::from_ref(def).addr();
            Some(Named { whole: it.into(), kind, params, body_index: def.recursive_param? })
        }
        match whole {
            SubElement::Type(ty) => parts(ty),
            SubElement::Attr(attr) => parts(attr),
            SubElement::Location(_) => None,
        }
    }

    fn body(self) -> Param<'static> {
        self.params[self.body_index]
    }

    fn with_body(self, body: Param<'static>) -> SubElement {
        let mut params = self.params.to_vec();
        params[self.body_index] = body;
        match self.whole {
            SubElement::Type(ty) => ty.def().unchecked(&params).into(),
            SubElement::Attr(attr) => attr.def().unchecked(&params).into(),
            SubElement::Location(_) => self.whole,
        }
    }

    fn has_name_of(self, other: Self) -> bool {
        let mut pairs = self.params.iter().zip(other.params).enumerate();
        self.kind == other.kind && pairs.all(|(index, (a, b))| index == self.body_index || a == b)
    }

    /// It, with a reference in the place of each definition of `outer` in it.
    fn inside(self, outer: Self) -> Self {
        let body = replace(self.body(), &mut |inner| {
            inner.has_name_of(outer).then(|| inner.with_body(Param::Absent))
        });
        Self::of(self.with_body(body)).unwrap_or(self)
    }

    /// `param`, with it in the place of each reference to it.
    fn put_into(self, param: Param<'static>) -> Param<'static> {
        replace(param, &mut |inner| match (inner.has_name_of(self), inner.body()) {
            (true, Param::Absent) => Some(self.whole),
            (true, _) | (_, Param::Absent) => Some(inner.whole),
            (false, body) => Some(inner.with_body(self.inside(inner).put_into(body))),
        })
    }
}

fn replace(
    param: Param<'static>,
    new: &mut dyn FnMut(Named) -> Option<SubElement>,
) -> Param<'static> {
    // A verifier may well ask for the body, so none is run here.
    let mut replacer = Replacer::unchecked(|element| new(Named::of(element)?));
    replacer.param(param).unwrap_or(param)
}

/// The recursive parameter of `it`, with `it` in the place of each reference to it.
pub fn unfolded(it: impl Into<SubElement>) -> Param<'static> {
    static BODIES: Interner<(SubElement, Param<'static>)> = Interner::new();
    let unfold = |whole| Named::of(whole).map_or(Param::Absent, |it| it.put_into(it.body()));
    let make = |whole| &*Box::leak(Box::new((whole, unfold(whole))));
    BODIES.intern_by(it.into(), |whole, known| *whole == known.0, make).get().1
}
