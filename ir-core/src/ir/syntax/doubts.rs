//! Tells the ops whose custom form is sure to be read back from those that need a
//! [rehearsal](super::read_back).
//!
//! Text can fail in two ways. Its tokens may be misread, which depends on the format alone and is
//! the subject of [`clashes`](super::clashes). Or it may not say everything: a group is left out
//! though a field beside its anchor is set. That depends on the op, so each kind has a list of the
//! questions to ask of its ops. For most kinds the list is empty.

use super::plan::is_whitespace;
use super::{OpPrinter, PartialSyntax, clashes};
use crate::data::attrs::{Attr, UnitAttr};
use crate::data::text::{Token, is_keyword};
use crate::ir::op::def::{ArgumentType, Arity, OpDecl, OpForm, Relation};
use crate::ir::op::format::FormatElement as Element;
use crate::ir::op::infer::{ComputedTypes, FieldTypes};
use crate::ir::op::layout::Property;
use crate::ir::op::{ResultField, TypeField};

/// What may go wrong with the custom form of one kind of op.
#[derive(Default)]
pub(crate) struct Doubts {
    /// Whether every op is in doubt.
    pub are_constant: bool,
    /// Whether code of the author's prints some of it, which may be a [`PartialSyntax`].
    is_hand_written: bool,
    questions: Vec<Question>,
}

enum Question {
    /// Is this attribute one that its kind does not spell in full?
    Attr(usize, fn(Attr) -> bool),
    /// Is a field set in the branch of this group that is not printed?
    Group(&'static [Element], &'static [Element]),
    /// Is a region without a block written as `{}`, which would give it one?
    Regions,
    /// Is the number of these results left to a type function that does not give it?
    Count { field: ResultField, spelled_by: Option<TypeField> },
    /// Does the end of the op take the location or the name that follows it?
    End(Vec<Token>),
}

impl Doubts {
    pub(crate) fn of(decl: &OpDecl, properties: &[Property]) -> Self {
        let constant = Self { are_constant: true, is_hand_written: true, questions: Vec::new() };
        let elements = match decl.syntax {
            OpForm::Generic => return Self::default(),
            // The name of an op that is made at run time can be any text.
            _ if !is_keyword(format!("_{}", decl.name)) || decl.is_open => return constant,
            OpForm::Custom(..) if decl.has_trusted_syntax() => {
                return Self { are_constant: false, ..constant };
            }
            OpForm::Custom(..) => return constant,
            OpForm::Format(elements) => elements,
        };
        let Some(mut at_end) = clashes::taken_at_end(elements, decl, properties) else {
            return constant;
        };
        let mut all = Vec::new();
        elements.iter().for_each(|element| element.walk(&mut |it| all.push(it)));
        let is_hand_written = all.iter().any(|it| matches!(it, Element::Custom(..)));
        if is_hand_written && !decl.has_trusted_syntax() {
            return constant;
        }
        // A type function may need what stands only after the region whose arguments it types.
        let names_arguments =
            |it: &&Element| matches!(it, Element::Argument(_) | Element::Assign(..));
        let is_computed =
            decl.arguments.iter().any(|it| matches!(it.ty, ArgumentType::Computed(..)))
                || decl.relations.iter().any(|it| matches!(it, Relation::Computed(..)));
        if is_computed && all.iter().any(names_arguments) {
            return constant;
        }
        let mut questions: Vec<_> =
            all.iter().filter_map(|it| Question::about(it, decl, properties)).collect();
        for (field, def) in (0..).map(ResultField).zip(decl.results) {
            let is_related = |relation: &Relation| {
                matches!(relation, Relation::Computed(to, inputs, _)
                    if *to == field.into() || inputs.contains(&field.into()))
            };
            if def.arity != Arity::Single && decl.relations.iter().any(is_related) {
                let is_spelled = |&types: &TypeField| all.iter().any(|it| it.has_types_of(types));
                let spelled_by = [field.into(), TypeField::Results].into_iter().find(is_spelled);
                questions.push(Question::Count { field, spelled_by });
            }
        }
        at_end.retain(|token| !matches!(token, Token::Literal(text) if !is_keyword(text)));
        questions.extend((!at_end.is_empty()).then_some(Question::End(at_end)));
        Self { are_constant: false, is_hand_written, questions }
    }
}

impl Question {
    fn about(element: &Element, decl: &OpDecl, properties: &[Property]) -> Option<Self> {
        match *element {
            // A keyword that stands for a flag is read as `unit`, whatever else the kind admits.
            Element::Attr(slot)
                if let Property { is_unit: true, is_movable: true, .. } =
                    properties[usize::from(slot)] =>
            {
                Some(Self::Attr(slot.into(), Attr::is::<UnitAttr>))
            }
            Element::Attr(slot) => {
                Some(Self::Attr(slot.into(), (decl.attrs[usize::from(slot)].edges)().is_whole?))
            }
            Element::Group(then, otherwise) => {
                let is_plain = |it: &Element| {
                    matches!(it, Element::Literal(_) | Element::Anchor(_)) || is_whitespace(it)
                };
                (!then.iter().chain(otherwise).all(is_plain))
                    .then_some(Self::Group(then, otherwise))
            }
            Element::Regions if decl.regions.iter().any(|it| it.single_block) => {
                Some(Self::Regions)
            }
            _ => None,
        }
    }
}

impl OpPrinter<'_> {
    /// Whether the op says itself that its custom form would not do.
    #[inline]
    pub(super) fn lacks_custom_form(&self) -> bool {
        let (op, ir) = (self.op(), self.ir());
        self.parts.layout.doubts.is_hand_written
            && op.interface::<dyn PartialSyntax>(ir).is_some_and(|it| !it.has_custom_form(ir))
    }

    /// Whether the custom form of the op might be read as something else.
    #[inline]
    pub(super) fn is_in_doubt(&self) -> bool {
        let doubts = &self.parts.layout.doubts;
        doubts.are_constant || doubts.questions.iter().any(|question| self.ask(question))
    }

    fn ask(&self, question: &Question) -> bool {
        let (op, ir) = (self.op(), self.ir());
        match *question {
            Question::Attr(slot, is_whole) => op.slots(ir)[slot].is_some_and(|it| !is_whole(it)),
            Question::Group(then, otherwise) => {
                let skipped = if self.takes_first(then, otherwise) { otherwise } else { then };
                skipped.iter().any(|element| self.is_present(element))
            }
            Question::Regions => op.regions(ir).iter().any(|region| region.is_empty(ir)),
            // A list of types that is empty may not be read at all.
            Question::Count { spelled_by: Some(types), .. } => types.values(op, ir).is_empty(),
            // One type for all values is read as one value.
            Question::Count { field, .. } if field.values(op, ir).len() == 1 => false,
            Question::Count { field, .. } => self.parts.def.decl.relations.iter().any(|relation| {
                matches!(*relation, Relation::Computed(to, _, compute) if to == field.into()
                    && !matches!(compute(&FieldTypes::of(&op.parts(ir), ir)), Ok(ComputedTypes::List(_))))
            }),
            Question::End(ref taken) => {
                self.next_word().is_some_and(|word| taken.iter().any(|token| token.admits(word)))
            }
        }
    }

    /// The keyword that may follow the op: that of its location, or the name of the next op.
    pub(super) fn next_word(&self) -> Option<&'static str> {
        if self.options().debug_info {
            return Some("loc");
        }
        let next = self.op().next(self.ir()).filter(|next| next.results(self.ir()).is_empty())?;
        Some(self.name_of(next.def(self.ir())))
    }
}
