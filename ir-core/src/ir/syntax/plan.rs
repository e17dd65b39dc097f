//! Works out where a format prints spaces.
//!
//! As in MLIR, that depends on the element written before it in the format, whether or not that
//! one is printed; so it is settled once for each kind of op.

use crate::data::text::Spacing;
use crate::ir::op::def::OpForm;
use crate::ir::op::format::FormatElement as Element;
use crate::ir::op::layout::Property;

/// An element of a format, ready to print.
pub(crate) struct Step {
    pub(super) element: &'static Element,
    pub(super) space_before: bool,
    /// Whether it may start with a token that needs a space, where the format gives none.
    pub(super) may_fuse: bool,
    /// The two branches of a group, or the clauses of an `oilist`.
    pub(super) branches: Vec<Vec<Step>>,
}

struct Planner<'a> {
    properties: &'a [Property],
    spacing: Spacing,
}

impl Step {
    pub(crate) fn plan(form: OpForm, properties: &[Property]) -> Vec<Self> {
        let OpForm::Format(elements) = form else { return Vec::new() };
        Planner { properties, spacing: Spacing::START }.steps(elements, None)
    }
}

pub(super) fn is_whitespace(element: &Element) -> bool {
    matches!(element, Element::Space | Element::NoSpace | Element::Newline)
}

/// The slot of the unit attribute that `element` is. Such an anchor or clause prints nothing: the
/// keyword before it says all.
pub(super) fn flag_slot(element: &Element, properties: &[Property]) -> Option<usize> {
    match *element {
        Element::Anchor(inner) => flag_slot(inner, properties),
        Element::Attr(slot) => Some(slot.into()).filter(|&slot: &usize| properties[slot].is_unit),
        _ => None,
    }
}

/// Which element of a group's branch prints nothing. The parser enters the `first` branch by its
/// first element, so that one is never silent.
pub(super) fn silent_in_branch(
    branch: &[Element],
    is_first: bool,
    properties: &[Property],
) -> Option<usize> {
    let is_flag =
        |it: &Element| matches!(it, Element::Anchor(_)) && flag_slot(it, properties).is_some();
    let index = branch.iter().position(is_flag)?;
    (!is_first || !branch[..index].iter().all(is_whitespace)).then_some(index)
}

/// Which element of an `oilist`'s clause prints nothing.
pub(super) fn silent_in_clause(clause: &[Element], properties: &[Property]) -> Option<usize> {
    matches!(clause, [_, only] if flag_slot(only, properties).is_some()).then_some(1)
}

impl Planner<'_> {
    fn steps(&mut self, elements: &'static [Element], silent: Option<usize>) -> Vec<Step> {
        let spoken = elements.iter().enumerate().filter(|&(index, _)| Some(index) != silent);
        spoken.map(|(_, element)| self.step(element)).collect()
    }

    fn step(&mut self, element: &'static Element) -> Step {
        let properties = self.properties;
        let (mut space_before, mut branches) = (false, Vec::new());
        match *element {
            Element::Anchor(inner) => return self.step(inner),
            Element::Literal(text) => space_before = self.spacing.literal(text),
            Element::Newline => {}
            Element::Space => {
                self.spacing = Spacing { wants_space: false, after_punctuation: false }
            }
            Element::NoSpace => self.spacing = Spacing::SETTLED,
            Element::AttrDict | Element::AttrDictWithKeyword | Element::PropDict => {
                self.spacing.after_punctuation = false;
            }
            Element::Group(then, otherwise) => {
                branches.push(self.steps(then, silent_in_branch(then, true, properties)));
                branches
                    .push(self.steps(otherwise, silent_in_branch(otherwise, false, properties)));
            }
            Element::Oilist(clauses) => {
                branches.extend(
                    clauses.iter().map(|it| self.steps(it, silent_in_clause(it, properties))),
                );
            }
            _ => space_before = self.spacing.value(),
        }
        let may_fuse = !space_before
            && match *element {
                Element::Literal(text) => !matches!(text, "," | "(" | ")" | "[" | "]"),
                Element::Attr(_) | Element::QualifiedAttr(_) | Element::Mixed(_) => true,
                _ => matches!(element, Element::Type(_) | Element::QualifiedType(_)),
            };
        Step { element, space_before, may_fuse, branches }
    }
}
