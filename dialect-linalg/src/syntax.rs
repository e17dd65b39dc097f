//! The text that structured ops share: `ins(%a : f32) outs(%b : tensor<4xf32>) -> tensor<4xf32>`.

use ir_core::prelude::*;
use ir_core::{descriptor::Arity, directives::ResultTypes};

use crate::structured::Types;

/// Takes a dictionary, or an alias of one, as attributes of the op.
pub(crate) fn parse_dictionary(p: &mut OpParser) -> Result {
    if p.peek("{") {
        return p.attr_dict();
    }
    p.attr_of::<DictionaryAttr>()?.iter().for_each(|it| p.set_named_attr(it.name, it.value));
    Ok(())
}

/// ` : types`, unless `values` is empty.
pub(crate) struct ColonTypes;

impl ColonTypes {
    pub(crate) fn parse(p: &mut OpParser, values: OperandField, field: TypeField) -> Result {
        let mut types = Types::new();
        if !p.operands_of(values).is_empty() {
            p.expect(":")?;
            p.each_separated(|p| p.ty().map(|ty| types.push(ty)))?;
        }
        p.set_types(field, &types);
        Ok(())
    }

    pub(crate) fn print(p: &mut OpPrinter, values: OperandField, _: TypeField) {
        if let values @ [_, ..] = values.values(p.op(), p.ir()) {
            p.text(" : ");
            p.types_of(values);
        }
    }
}

/// Takes `ins(..) outs(..)`, where a list that is empty is left out. As in MLIR, `<{properties}>` and
/// `{attributes}` are read before them too.
pub(crate) fn parse_operands(p: &mut OpParser, ins: OperandField, outs: OperandField) -> Result {
    if p.eat("<") {
        parse_dictionary(p)?;
        p.expect(">")?;
    }
    p.attr_dict()?;
    for (field, keyword) in [(ins, "ins"), (outs, "outs")] {
        let is_single = p.def().decl().operands[usize::from(field.0)].arity == Arity::Single;
        if is_single || p.peek(keyword) {
            p.expect(keyword)?;
            p.expect("(")?;
            p.operands(field)?;
            ensure!(!p.operands_of(field).is_empty(), "`{keyword}` needs a value");
            ColonTypes::parse(p, field, field.into())?;
            p.expect(")")?;
        }
    }
    Ok(())
}

pub(crate) fn print_operands(p: &mut OpPrinter, ins: OperandField, outs: OperandField) {
    for (field, opening) in [(ins, " ins("), (outs, " outs(")] {
        if let values @ [_, ..] = field.values(p.op(), p.ir()) {
            p.text(opening);
            p.values(values);
            p.text(" : ");
            p.types_of(values);
            p.text(")");
        }
    }
}

/// The same in a format.
pub(crate) struct InsOuts;

impl InsOuts {
    pub(crate) fn parse<T>(
        p: &mut OpParser,
        ins: OperandField,
        _: T,
        outs: OperandField,
        _: T,
    ) -> Result {
        parse_operands(p, ins, outs)
    }

    pub(crate) fn print<T>(p: &mut OpPrinter, ins: OperandField, _: T, outs: OperandField, _: T) {
        print_operands(p, ins, outs);
    }
}

/// ` -> types`, or nothing. Without it the op has no result, even on tensors, where an optional
/// group in a format would leave one to be inferred.
pub(crate) struct ArrowResults;

impl ArrowResults {
    pub(crate) fn parse(p: &mut OpParser, field: impl Into<TypeField>) -> Result {
        let types = p.optional_arrow_types()?;
        p.set_types(field, &types);
        Ok(())
    }

    pub(crate) fn print(p: &mut OpPrinter, field: impl Into<TypeField>) {
        let field = field.into();
        if !field.values(p.op(), p.ir()).is_empty() {
            p.text(" -> ");
            ResultTypes::print(p, field);
        }
    }
}

/// Names the body's arguments: `%in` for the inputs, and `output` for the rest.
pub(crate) fn name_elements(op: Op, ir: &Ir, names: &mut Names, output: &str) {
    let mut arguments = op.regions(ir)[0].arguments(ir);
    let inputs = arguments.split_off(..OperandField(0).values(op, ir).len().min(arguments.len()));
    names.set_all(inputs.unwrap_or_default(), "in");
    names.set_all(arguments, output);
}
