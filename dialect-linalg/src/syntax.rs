//! The text that structured ops share: `ins(%a : f32) outs(%b : tensor<4xf32>) -> tensor<4xf32>`.

use ir_core::prelude::*;
use ir_core::{ValueName, descriptor, directives::ResultTypes};
use smallvec::SmallVec;

use crate::Structured;
use crate::structured::Types;

/// Values with their types.
#[derive(Default)]
struct Operands {
    names: SmallVec<[ValueName; 4]>,
    types: Types,
}

pub(crate) fn colon_types(p: &mut OpParser) -> Result<Types> {
    let mut types = Types::new();
    p.expect(":")?;
    p.each_separated(|p| p.ty().map(|ty| types.push(ty)))?;
    Ok(types)
}

fn optional_operands(p: &mut OpParser, keyword: &str) -> Result<Operands> {
    let (start, mut names) = (p.position(), SmallVec::new());
    if !p.eat(keyword) {
        return Ok(Operands::default());
    }
    p.expect("(")?;
    p.each_separated(|p| p.operand().map(|name| names.push(name)))?;
    let types = colon_types(p)?;
    p.expect(")")?;
    if names.len() != types.len() {
        let message = format!("`{keyword}` has {} values, but {} types", names.len(), types.len());
        return Err(p.error_at(start, message));
    }
    Ok(Operands { names, types })
}

/// Takes a dictionary, or an alias of one, as attributes of the op.
pub(crate) fn parse_dictionary(p: &mut OpParser) -> Result {
    if p.peek("{") {
        return p.attr_dict();
    }
    p.attr_of::<DictionaryAttr>()?.iter().for_each(|it| p.set_named_attr(it.name, it.value));
    Ok(())
}

/// Takes `<{properties}> {attributes} ins(..) outs(..)`, each part if it is there, into the op's
/// first two operand fields.
pub(crate) fn parse_operands(p: &mut OpParser) -> Result {
    if p.eat("<") {
        parse_dictionary(p)?;
        p.expect(">")?;
    }
    p.attr_dict()?;
    for (field, keyword) in [(OperandField(0), "ins"), (OperandField(1), "outs")] {
        let (start, Operands { names, types }) = (p.position(), optional_operands(p, keyword)?);
        let is_single =
            p.def().decl().operands[usize::from(field.0)].arity == descriptor::Arity::Single;
        if is_single && names.len() != 1 {
            return Err(p.error_at(start, format_args!("expected `{keyword}` with one value")));
        }
        p.set_operands(field, &names);
        p.set_types(field, &types);
    }
    Ok(())
}

pub(crate) fn print_operands(nest: &dyn Structured, p: &mut OpPrinter) {
    for (opening, values) in [(" ins(", nest.inputs(p.ir())), (" outs(", nest.outputs(p.ir()))] {
        if !values.is_empty() {
            p.text(opening);
            p.values(values);
            p.text(" : ");
            p.types_of(values);
            p.text(")");
        }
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

/// Takes `name = [0, 1] {attributes}`.
pub(crate) fn parse_dims(p: &mut OpParser, name: &str, field: AttrField<Vec<i64>>) -> Result {
    let mut dims = SmallVec::<[i64; 8]>::new();
    p.expect(name)?;
    p.expect("=")?;
    p.each_in("[", "]", |p| p.integer().map(|dim| dims.push(dim)))?;
    p.set_attr(field, &dims);
    p.attr_dict()
}

/// MLIR leaves a space after the list, even at the end of the line.
pub(crate) fn print_dims(p: &mut OpPrinter, name: &str, dims: &[i64]) {
    p.text(" ");
    p.text(name);
    p.text(" = [");
    p.commas(dims, |p, &dim| p.integer(dim));
    p.text("] ");
    p.attr_dict(&[name]);
}

/// Names the body's arguments: `%in` for the inputs, and `output` for the rest.
pub(crate) fn name_elements(nest: &dyn Structured, ir: &Ir, names: &mut Names, output: &str) {
    let input_count = nest.input_count(ir);
    for (index, &argument) in nest.body(ir).arguments(ir).iter().enumerate() {
        names.set(argument, if index < input_count { "in" } else { output });
    }
}
