//! Constraints in the form in which they are checked. Types count as attributes here.

use std::collections::HashMap;

use ir_core::prelude::*;
use ir_core::stack;

/// The constraint on one variable, which may name the variables before it.
pub(crate) enum Rule {
    Any,
    Is(Attr),
    /// An instance of the kind with this [name](kind_name), perhaps with these parameters.
    Instance(String, Option<Vec<usize>>),
    AnyOf(Vec<usize>),
    AllOf(Vec<usize>),
}

/// `!dialect.name` or `#dialect.name`. MLIR counts each float type as a kind of its own.
pub(crate) fn kind_name(attr: Attr) -> String {
    match attr.cast::<Type>() {
        Some(ty) if ty.is_float() => format!("!builtin.{ty}"),
        Some(ty) => ty.def().to_string(),
        None if attr.is::<DenseElementsAttr>() => "#builtin.dense_int_or_fp_elements".into(),
        None => attr.def().to_string(),
    }
}

/// The check of one op, type or attribute. A variable stands for the first thing that it accepts.
pub(crate) struct Bindings<'a> {
    rules: &'a [Rule],
    bound: Vec<Option<Attr>>,
    /// What failed already, so that shared alternatives are not tried exponentially often.
    refused: HashMap<(usize, Attr), Error>,
}

impl<'a> Bindings<'a> {
    pub fn new(rules: &'a [Rule]) -> Self {
        Self { rules, bound: vec![None; rules.len()], refused: HashMap::new() }
    }

    pub fn check(&mut self, variable: usize, attr: Attr) -> Result {
        if let Some(earlier) = self.bound[variable] {
            ensure!(earlier == attr, "must be {earlier}, found {attr}");
            return Ok(());
        }
        if let Some(error) = self.refused.get(&(variable, attr)) {
            return Err(error.clone());
        }
        let verdict = stack::grow(|| self.apply(&self.rules[variable], attr));
        match &verdict {
            Ok(()) => self.bound[variable] = Some(attr),
            Err(error) => _ = self.refused.insert((variable, attr), error.clone()),
        }
        verdict
    }

    pub fn check_all(&mut self, noun: &str, variables: &[usize], attrs: &[Attr]) -> Result {
        let (expected, found) = (variables.len(), attrs.len());
        ensure!(expected == found, "must have {expected} {noun}s, found {found}");
        for (index, (&variable, &attr)) in variables.iter().zip(attrs).enumerate() {
            self.check(variable, attr)
                .map_err(|it| it.prefixed(format_args!("{noun} #{index} ")))?;
        }
        Ok(())
    }

    fn apply(&mut self, rule: &Rule, attr: Attr) -> Result {
        match rule {
            Rule::Any => {}
            Rule::Is(expected) => ensure!(*expected == attr, "must be {expected}, found {attr}"),
            Rule::Instance(kind, parameters) => {
                ensure!(*kind == kind_name(attr), "must be a `{kind}`, found {attr}");
                if let Some(variables) = parameters {
                    let attrs =
                        attr.cast::<Type>().map_or_else(|| attr.param_attrs(), Type::param_attrs);
                    self.check_all("parameter", variables, &attrs)?;
                }
            }
            Rule::AnyOf(choices) => {
                let fits = choices.iter().any(|&choice| self.check(choice, attr).is_ok());
                ensure!(fits, "is {attr}, which none of its alternatives accepts");
            }
            Rule::AllOf(parts) => parts.iter().try_for_each(|&part| self.check(part, attr))?,
        }
        Ok(())
    }
}
