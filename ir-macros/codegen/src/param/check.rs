//! The rules of a type's or attribute's declaration, apart from its format.

use darling::Result;
use darling::error::Accumulator;

use super::Sort;
use super::model::{Definition, Param};
use crate::args::{error_at, error_on};
use crate::checks::{self, at_most_one, place};
use crate::{case, wrapper};

pub(super) fn definition(definition: &Definition, errors: &mut Accumulator) {
    let Definition { sort, args, name, .. } = definition;
    errors.handle(checks::has_dialect(sort.macro_name(), args.dialect.as_ref()));
    errors.handle(checks::valid_mnemonic(name));
    let format = args.format.as_ref().map(|format| format.span);
    errors.handle(at_most_one(&[("format", format), ("custom_syntax", place(args.custom_syntax))]));
    for param in &definition.params {
        let rules = [unique_name, is_optional_once, self_type_is_a_type, recursion_can_end];
        errors.handle(rules.iter().try_for_each(|rule| rule(definition, param)));
    }
}

pub(super) fn unique_name(definition: &Definition, param: &Param) -> Result<()> {
    let rust = case::plain(&param.ident);
    if rust == "new" || rust == "new_unchecked" {
        let message = format!(
            "`{rust}` is a constructor; call the field something else and add `#[param(name = \"{rust}\")]`"
        );
        return Err(error_on(&param.ident, message));
    }
    let mut earlier = definition.params.iter().take_while(|other| *other != param);
    if earlier.any(|other| other.ident == param.ident || other.name == param.name) {
        let message = format!("there is already a parameter `{}`; rename one", param.name);
        return Err(error_on(&param.ident, message));
    }
    Ok(())
}

fn is_optional_once(_: &Definition, param: &Param) -> Result<()> {
    if wrapper::inside(&param.ty, "Option").is_some() {
        return Err(error_on(&param.ty, "a parameter is `T` or `Option<T>`; remove one `Option`"));
    }
    match &param.args.default {
        Some(default) if param.is_optional => Err(error_on(
            default,
            "a parameter with a default is never `None`; remove the `Option`",
        )),
        _ => Ok(()),
    }
}

fn self_type_is_a_type(definition: &Definition, param: &Param) -> Result<()> {
    let Some(span) = place(param.args.self_type) else { return Ok(()) };
    let mut earlier = definition.params.iter().take_while(|other| *other != param);
    let message = if definition.sort == Sort::Type {
        "only an attribute has a type of its own; remove `self_type`"
    } else if earlier.any(|other| other.args.self_type.is_present()) {
        "an attribute has one type; remove one `self_type`"
    } else if param.may_be_absent() || !wrapper::is_named(&param.ty, "Type") {
        "a `self_type` is a plain `Type`, which is `none` where the text leaves it out"
    } else {
        return Ok(());
    };
    Err(error_at(span, message))
}

fn recursion_can_end(definition: &Definition, param: &Param) -> Result<()> {
    let Some(span) = place(param.args.recursive) else { return Ok(()) };
    let mut earlier = definition.params.iter().take_while(|other| *other != param);
    let message = if !param.is_optional {
        "a reference to the enclosing instance leaves this parameter out; make it an `Option`"
    } else if earlier.any(|other| other.args.recursive.is_present()) {
        "only one parameter can be `recursive`; the others name the instance"
    } else {
        return Ok(());
    };
    Err(error_at(span, message))
}
