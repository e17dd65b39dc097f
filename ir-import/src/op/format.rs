//! Assembly formats. The macros take ODS's language, so a format only gets its fields' new names.

use ir_macros_codegen::hook::Role;

use super::{Arity, Op};
use crate::rust::{docs, names};

/// `text` on one line, with each variable renamed.
pub(crate) fn rewritten<'n>(text: &'n str, rename: &dyn Fn(&'n str) -> &'n str) -> String {
    let mut format = String::new();
    for (index, piece) in text.trim().split('`').enumerate() {
        format += if index > 0 { "`" } else { "" };
        if index % 2 == 1 {
            format += piece;
            continue;
        }
        let mut rest = piece;
        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            if first.is_whitespace() {
                format.push(' ');
                rest = rest.trim_start();
            } else if first == '$' {
                let end =
                    rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
                format.extend(["$", rename(&rest[..end])]);
                rest = &rest[end..];
            } else {
                format.push(first);
            }
        }
    }
    format
}

/// The name of each `custom` directive, and the text after it up to the next literal.
pub(crate) fn directives(text: &str) -> Vec<(&str, &str)> {
    fn directive(rest: &str) -> Option<(&str, &str)> {
        rest.trim_start().strip_prefix('<')?.split_once('>')
    }
    text.split('`')
        .step_by(2)
        .flat_map(|it| it.split("custom").skip(1))
        .filter_map(directive)
        .collect()
}

/// The first clause of a macro's message.
pub(crate) fn reason(message: &str) -> String {
    docs::prose(message.split(['\n', ';']).next().unwrap_or_default())
}

/// Why a format cannot be used, if a macro says `message` about it.
pub(crate) fn refusal(message: &str) -> String {
    match message.split_once(" can be neither parsed nor inferred") {
        Some((types, _)) => format!("C++ gives {}", docs::prose(types)),
        None => format!("the macro refuses its format ({})", reason(message)),
    }
}

impl Op<'_> {
    /// What a format calls the field that ODS calls `name`.
    pub(super) fn rename<'n>(&'n self, name: &'n str) -> &'n str {
        self.position(name).map_or(name, |at| names::plain(&self.fields[at].ident))
    }
}

/// The format of `op`.
///
/// # Errors
/// Why it must keep the generic form; nothing if it has no other in MLIR either.
pub(super) fn of(op: &Op<'_>) -> Result<String, String> {
    let text = op.record.text("assemblyFormat");
    if text.is_empty() {
        let is_custom = op.record.flag("hasCustomAssemblyFormat");
        return Err(if is_custom { "its syntax is C++" } else { "" }.into());
    }
    let field = |variable: &str| Some(&op.fields[op.position(variable.trim().strip_prefix('$')?)?]);
    for (name, rest) in directives(text) {
        let arguments = rest
            .trim_start()
            .strip_prefix('(')
            .and_then(|it| it.split(')').next()?.split_once(','));
        let is_index_list =
            arguments.and_then(|(a, b)| field(a).zip(field(b))).is_some_and(|(values, statics)| {
                (values.role, values.arity) == (Role::Operand, Arity::Variadic)
                    && statics.ty == "Vec<i64>"
            });
        if name != "DynamicIndexList" || !is_index_list {
            return Err(format!("its directive {} is C++", docs::code(name)));
        }
    }
    let variables = text
        .split('$')
        .skip(1)
        .filter_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    match variables.filter_map(|name| op.position(name)).find(|&at| !op.fields[at].has_known_syntax)
    {
        Some(at) => Err(format!("the syntax of `{}` is C++", op.fields[at].ident)),
        None => Ok(rewritten(text, &|name| op.rename(name))),
    }
}
