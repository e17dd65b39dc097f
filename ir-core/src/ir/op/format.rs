//! An assembly format, as the table that `#[op]` compiles it to.

use super::MixedField;
use super::field::{ArgumentField, OperandField, RegionField, SuccessorField, TypeField};
use crate::data::diagnostic::Result;
use crate::ir::syntax::{OpParser, OpPrinter};

/// One element of an op's format.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum FormatElement {
    /// A keyword or punctuation.
    Literal(&'static str),
    /// `` ` ` ``
    Space,
    /// ``` `` ```
    NoSpace,
    /// `` `\n` ``
    Newline,
    /// `$operand`
    Operand(OperandField),
    /// `typed($operand)`
    TypedOperand(OperandField),
    /// `$list`, for a `Vec<Mixed>`.
    Mixed(MixedField),
    /// `$argument`
    Argument(ArgumentField),
    /// `typed($argument)`
    TypedArgument(ArgumentField),
    /// `assign($argument, $operand)`
    Assign(ArgumentField, OperandField),
    /// `$attr`, by its index among the attributes.
    Attr(u8),
    /// `qualified($attr)`
    QualifiedAttr(u8),
    /// `$region`
    Region(RegionField),
    /// `$successor`
    Successor(SuccessorField),
    /// `operands`
    Operands,
    /// `regions`
    Regions,
    /// `successors`
    Successors,
    /// `type(..)`
    Type(TypeField),
    /// `qualified(type(..))`
    QualifiedType(TypeField),
    /// `functional-type(.., ..)`
    FunctionalType(TypeField, TypeField),
    /// `attr-dict`
    AttrDict,
    /// `attr-dict-with-keyword`
    AttrDictWithKeyword,
    /// `prop-dict`
    PropDict,
    /// The element of a group that carries the `^`.
    Anchor(&'static FormatElement),
    /// `(..) : (..)?`. The anchor may be in either branch.
    Group(&'static [FormatElement], &'static [FormatElement]),
    /// `oilist(..)`. Each clause starts with its literal.
    Oilist(&'static [&'static [FormatElement]]),
    /// `custom<..>(..)`: the arguments that it parses (no `ref`), and its two functions.
    Custom(&'static [FormatElement], fn(&mut OpParser) -> Result, fn(&mut OpPrinter)),
}

impl FormatElement {
    /// Whether it is `type(field)`, or a `functional-type` with `field` on either side.
    pub(crate) fn has_types_of(&self, field: TypeField) -> bool {
        match *self {
            Self::Type(own) | Self::QualifiedType(own) => own == field,
            Self::TypedOperand(own) => TypeField::Operand(own) == field,
            Self::FunctionalType(inputs, results) => inputs == field || results == field,
            _ => false,
        }
    }

    /// Calls `visit` on this element and on those in it.
    pub(crate) fn walk(&'static self, visit: &mut impl FnMut(&'static Self)) {
        visit(self);
        let mut walk_all =
            |list: &'static [Self]| list.iter().for_each(|element| element.walk(visit));
        match *self {
            Self::Anchor(inner) => inner.walk(visit),
            Self::Group(then, otherwise) => [then, otherwise].into_iter().for_each(walk_all),
            Self::Oilist(clauses) => clauses.iter().copied().for_each(walk_all),
            Self::Custom(args, ..) => walk_all(args),
            _ => {}
        }
    }
}
