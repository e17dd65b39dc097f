//! Pieces of syntax that several ops share.

use ir_core::Enum;
use ir_core::prelude::*;

/// The keyword of a case, or of a set of flags.
pub(crate) fn keyword<E: Enum>(case: E) -> String {
    E::DEF.spell(case.to_bits())
}

/// Reads a case of `E` if one is next, and else takes the one with the number zero.
pub(crate) fn parse_keyword<E: Enum + AttrKind<Value<'static> = E>>(
    p: &mut OpParser,
    field: AttrField<E>,
) {
    let bits = E::DEF.cases().iter().find(|case| p.eat(case.0)).map_or(0, |case| case.1);
    E::from_bits(bits).into_iter().for_each(|case| p.set_attr(field, case));
}

/// Writes a space and the keyword of `case`, unless its number is zero.
pub(crate) fn print_keyword<E: Enum>(p: &mut OpPrinter, case: impl Into<Option<E>>) {
    if let Some(case) = case.into().filter(|case| case.to_bits() != 0) {
        write!(p, " {}", keyword(case));
    }
}

/// A case of an enum as a string: `"slt"`.
pub(crate) struct Quoted;

impl Quoted {
    pub(crate) fn parse<E: Enum + AttrKind<Value<'static> = E>>(
        p: &mut OpParser,
        field: AttrField<E>,
    ) -> Result {
        let case = p.attr_of::<E>()?;
        p.set_attr(field, case);
        Ok(())
    }

    pub(crate) fn print<E: Enum + AttrKind<Value<'static> = E>>(
        p: &mut OpPrinter,
        field: AttrField<E>,
    ) {
        let case = field.value(p.op(), p.ir());
        p.string(keyword(case));
    }
}

/// Reads `(a, b)` or `(a, b, ...)`, and tells which.
pub(crate) fn variadic_list<'s, P: CommaList<'s>, T>(
    p: &mut P,
    mut item: impl FnMut(&mut P) -> Result<T>,
) -> Result<(Vec<T>, bool)> {
    let mut is_variadic = false;
    let items = p.list("(", ")", |p| {
        if is_variadic {
            return Err(p.as_parser().error("nothing can follow `...`"));
        }
        is_variadic = p.as_parser().eat("...");
        if is_variadic { Ok(None) } else { item(p).map(Some) }
    })?;
    Ok((items.into_iter().flatten().collect(), is_variadic))
}

/// The type of an argument or a result, with its attributes.
pub(crate) type Parameter = (Type, Vec<NamedAttr>);

/// Reads `i32` or `i32 {llvm.noundef}`.
pub(crate) fn parse_parameter(p: &mut OpParser) -> Result<Parameter> {
    Ok((p.ty()?, if p.peek("{") { p.attr_entries()? } else { Vec::new() }))
}

/// Reads what follows `->`: no type or one, in parentheses if it has attributes.
pub(crate) fn parse_result(p: &mut OpParser) -> Result<Option<Type>> {
    let start = p.position();
    let results =
        if p.peek("(") { p.list("(", ")", parse_parameter)? } else { vec![(p.ty()?, Vec::new())] };
    match set_parameter_attrs(p, "res_attrs", &results)[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ => Err(p.error_at(start, "a function of LLVM has at most one result; return a struct")),
    }
}

/// Stores the attributes of `parameters` under `name` if there are any, and gives their types.
pub(crate) fn set_parameter_attrs(
    p: &mut OpParser,
    name: &str,
    parameters: &[Parameter],
) -> Vec<Type> {
    if parameters.iter().any(|it| !it.1.is_empty()) {
        p.set_named_attr(
            name,
            parameters.iter().map(|it| DictionaryAttr::new(&it.1)).collect::<ArrayAttr>(),
        );
    }
    parameters.iter().map(|it| it.0).collect()
}

/// The attributes of the parameter at `index`, from the list that `op` has under `name`.
pub(crate) fn parameter_attrs(op: Op, ir: &Ir, name: &str, index: usize) -> &'static [NamedAttr] {
    let entry = op
        .attr(ir, name)
        .and_then(|it| it.cast::<ArrayAttr>()?.get(index)?.cast::<DictionaryAttr>());
    entry.map_or(&[], DictionaryAttr::entries)
}

pub(crate) fn print_parameter(p: &mut OpPrinter, ty: Type, attrs: &[NamedAttr]) {
    p.ty(ty);
    if !attrs.is_empty() {
        p.text(" ");
        p.attr(DictionaryAttr::new(attrs));
    }
}

/// Writes ` -> i32`, with the attributes that the op gives its result.
pub(crate) fn print_result(p: &mut OpPrinter, ty: Type) {
    let attrs = parameter_attrs(p.op(), p.ir(), "res_attrs", 0);
    p.text(if attrs.is_empty() { " -> " } else { " -> (" });
    print_parameter(p, ty, attrs);
    p.text(if attrs.is_empty() { "" } else { ")" });
}

/// Reads `%a, %b : i32, f32`, appends the types, and returns the values.
pub(crate) fn parse_typed_values(
    p: &mut OpParser,
    types: &mut Vec<Type>,
) -> Result<Vec<ir_core::ValueName>> {
    let values = p.operand_list()?;
    if values.is_empty() {
        return Ok(values);
    }
    p.expect(":")?;
    let start = p.position();
    let own = p.types()?;
    if own.len() != values.len() {
        return Err(p.error_at(
            start,
            format_args!("expected {} types, found {}", values.len(), own.len()),
        ));
    }
    types.extend(own);
    Ok(values)
}

/// Writes `(%a, %b : i32, f32)`.
pub(crate) fn print_typed_values(p: &mut OpPrinter, values: &[Value]) {
    p.text("(");
    if !values.is_empty() {
        p.values(values);
        p.text(" : ");
        p.types_of(values);
    }
    p.text(")");
}

/// Reads `^block` or `^block(%a : i32)`, appends the types, and returns the operands.
pub(crate) fn parse_target(
    p: &mut OpParser,
    field: SuccessorField,
    types: &mut Vec<Type>,
) -> Result<Vec<ir_core::ValueName>> {
    p.successor(field)?;
    if !p.eat("(") {
        return Ok(Vec::new());
    }
    let values = parse_typed_values(p, types)?;
    p.expect(")").map(|()| values)
}

/// As [`parse_target`], for the only successor of its field.
pub(crate) fn parse_only_target(
    p: &mut OpParser,
    block: SuccessorField,
    operands: OperandField,
) -> Result {
    let mut types = Vec::new();
    let values = parse_target(p, block, &mut types)?;
    p.set_operands(operands, &values);
    p.set_types(operands, &types);
    Ok(())
}

pub(crate) fn print_target(p: &mut OpPrinter, block: Block, operands: &[Value]) {
    p.successor(block);
    if !operands.is_empty() {
        print_typed_values(p, operands);
    }
}
