//! `evaluate = ..`: which field each parameter of the function stands for.

use darling::Result;
use syn::{Expr, Ident, Pat, Type};

use super::model::{Arity, Field, Op, Role};
use crate::args::{error_on, ungroup};
use crate::case;

pub(super) struct Evaluator<'a> {
    pub function: Function<'a>,
    pub parameters: Vec<Parameter<'a>>,
}

pub(super) enum Function<'a> {
    Closure(&'a syn::ExprClosure),
    /// A path that is called with the parameters.
    Named(&'a Expr),
}

pub(super) struct Parameter<'a> {
    pub source: Source<'a>,
    /// A closure's pattern, and its type if it has one.
    pub written: Option<(&'a Pat, Option<&'a Type>)>,
}

pub(super) enum Source<'a> {
    /// The run-time values of an operand, or the value of an attribute.
    Field(&'a Field),
    Type(&'a Field),
    Op,
    Ir,
}

impl<'a> Evaluator<'a> {
    pub fn of(op: &'a Op, code: &'a Expr) -> Result<Self> {
        let unwritten = |source| Parameter { source, written: None };
        let (function, parameters) = match code {
            Expr::Closure(closure) => (
                Function::Closure(closure),
                closure.inputs.iter().map(|it| parameter(op, it)).collect(),
            ),
            Expr::Call(call) => {
                let argument = |argument| match ungroup(argument) {
                    Expr::Path(it) if let Some(name) = it.path.get_ident() => {
                        source(op, name).map(unwritten)
                    }
                    other => Err(error_on(
                        other,
                        "expected the name of a field; to compute, write a closure",
                    )),
                };
                (Function::Named(&call.func), call.args.iter().map(argument).collect())
            }
            Expr::Path(_) => {
                let operands =
                    op.with_role(Role::Operand).map(|field| Ok(unwritten(Source::Field(field))));
                (Function::Named(code), operands.collect::<Result<Vec<_>>>())
            }
            _ => {
                let message = "`evaluate` takes a closure whose parameters are named after fields, \
                               a call such as `f(lhs, rhs)`, or a function of the operands";
                return Err(error_on(code, message));
            }
        };
        Ok(Self { function, parameters: parameters? })
    }
}

fn parameter<'a>(op: &'a Op, input: &'a Pat) -> Result<Parameter<'a>> {
    let (pattern, ty) = match input {
        Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
        plain => (plain, None),
    };
    let Pat::Ident(syn::PatIdent { ident, .. }) = pattern else {
        return Err(error_on(pattern, "name this parameter after a field of the op"));
    };
    let source = source(op, ident)?;
    if ty.is_none()
        && matches!(source, Source::Field(it) if it.role == Role::Operand && !it.is_mixed())
    {
        return Err(error_on(ident, format!("say how `{ident}` is taken, as in `{ident}: i64`")));
    }
    Ok(Parameter { source, written: Some((pattern, ty)) })
}

fn source<'a>(op: &'a Op, ident: &Ident) -> Result<Source<'a>> {
    let name = case::plain(ident);
    let name = if op.find(&name).is_some() { &name } else { name.trim_start_matches('_') };
    let typed = name.strip_suffix("_type").and_then(|name| op.find(name));
    let has_one_type = |field: &Field| field.is_value() && field.arity == Arity::Single;
    match (op.find(name), typed) {
        (Some(field), _) if matches!(field.role, Role::Operand | Role::Attr) => {
            Ok(Source::Field(field))
        }
        (Some(field), _) | (None, Some(field)) if has_one_type(field) => Ok(Source::Type(field)),
        (Some(field), _) | (None, Some(field)) => Err(error_on(
            ident,
            match field.is_value() {
                true => format!(
                    "`{}` has no single type; take `op` and `ir`, and ask them",
                    field.ident
                ),
                false => {
                    format!("`evaluate` cannot take {}; implement `Execute`", field.role.noun())
                }
            },
        )),
        (None, None) if name == "op" => Ok(Source::Op),
        (None, None) if name == "ir" => Ok(Source::Ir),
        (None, None) => Err(error_on(ident, op.no_such_field(name))),
    }
}
