//! Ops that are functions.

use ir_macros::interface;

use super::edge::{check_compatible, check_types};
use crate::data::attrs::{ArrayAttr, Attr, DictionaryAttr, NamedAttr, TypeAttr};
use crate::data::diagnostic::Result;
use crate::data::types::{FunctionType, Type};
use crate::ir::context::hooks::VerifyAttributes;
use crate::ir::storage::{Ir, Op, Region};
use crate::ir::traits::ReturnLike;
use crate::{bail, ensure};

const ARGUMENTS: &str = "arg_attrs";
const RESULTS: &str = "res_attrs";

/// An op whose first region is a function's body, or is empty for a declaration.
///
/// An op with the attributes `function_type`, `arg_attrs` and `res_attrs` needs no method of its
/// own. The verifier checks the body's arguments, its returns and the attribute lists against the
/// signature.
#[interface]
pub trait FunctionLike {
    /// The types of its arguments and results.
    fn signature(&self, ir: &Ir) -> FunctionType {
        let ty = self.op().attr(ir, "function_type").and_then(Attr::cast::<Type>);
        let signature = ty.and_then(Type::cast::<FunctionType>);
        signature.expect("a function with no `function_type` overrides `signature`")
    }

    /// Changes the signature, and nothing else.
    fn set_signature(&self, ir: &mut Ir, signature: FunctionType) {
        self.op().set_attr(ir, "function_type", TypeAttr::new(*signature));
    }

    /// Whether it may return a value of type `from` where its signature has another type, `to`: never,
    /// unless this is overridden.
    fn are_compatible(&self, _from: Type, _to: Type) -> bool {
        false
    }

    /// Whether it may be a public symbol while it has no body: not unless this is overridden.
    fn may_declare_public(&self) -> bool {
        false
    }

    /// Its body.
    fn body_region(&self, ir: &Ir) -> Region {
        self.op().regions(ir)[0]
    }

    /// Whether it has no body.
    fn is_declaration(&self, ir: &Ir) -> bool {
        self.body_region(ir).is_empty(ir)
    }

    /// The attributes of the argument at `index`.
    fn argument_attrs(&self, ir: &Ir, index: usize) -> &'static [NamedAttr] {
        entries_at(self.op().attr(ir, ARGUMENTS), index)
    }

    /// The attributes of the result at `index`.
    fn result_attrs(&self, ir: &Ir, index: usize) -> &'static [NamedAttr] {
        entries_at(self.op().attr(ir, RESULTS), index)
    }

    /// Replaces the attributes of all arguments.
    fn set_argument_attrs(&self, ir: &mut Ir, attrs: &[&[NamedAttr]]) {
        set_lists(self.op(), ir, ARGUMENTS, attrs);
    }

    /// Replaces the attributes of all results.
    fn set_result_attrs(&self, ir: &mut Ir, attrs: &[&[NamedAttr]]) {
        set_lists(self.op(), ir, RESULTS, attrs);
    }
}

/// The entries of the dictionary at `index` in an array of them.
pub(crate) fn entries_at(lists: Option<Attr>, index: usize) -> &'static [NamedAttr] {
    let dictionary = || lists?.cast::<ArrayAttr>()?.elements().get(index)?.cast::<DictionaryAttr>();
    dictionary().map_or(&[], |dictionary| dictionary.entries())
}

/// An array with a dictionary for each list, unless all are empty.
pub(crate) fn array_of_lists(lists: &[&[NamedAttr]]) -> Option<Attr> {
    let dictionary = |list: &&[NamedAttr]| DictionaryAttr::from_iter(list.iter().copied()).into();
    let array = || ArrayAttr::new(&lists.iter().map(dictionary).collect::<Vec<Attr>>()).into();
    lists.iter().any(|list| !list.is_empty()).then(array)
}

fn set_lists(op: Op, ir: &mut Ir, name: &str, lists: &[&[NamedAttr]]) {
    match array_of_lists(lists) {
        Some(array) => op.set_attr(ir, name, array),
        None => drop(op.remove_attr(ir, name)),
    }
}

pub(crate) fn verify(function: &dyn FunctionLike, ir: &Ir) -> Result {
    let (op, signature) = (function.op(), function.signature(ir));
    verify_lists(op, ir, ARGUMENTS, signature.inputs().len(), <dyn VerifyAttributes>::on_argument)?;
    verify_lists(op, ir, RESULTS, signature.results().len(), <dyn VerifyAttributes>::on_result)?;
    match function.body_region(ir).entry(ir) {
        Some(entry) => {
            let expected = signature.inputs().iter().copied();
            check_types("the body's arguments", entry.argument_types(ir), expected)
        }
        None if op.symbol_name(ir).is_some()
            && op.is_public(ir)
            && !function.may_declare_public() =>
        {
            bail!("has no body, so it cannot be public; write `private` before its name")
        }
        None => Ok(()),
    }
}

pub(crate) fn verify_returns(function: &dyn FunctionLike, ir: &Ir) -> Result {
    let results = function.signature(ir).results();
    let exits = function.body_region(ir).exits(ir);
    exits.filter(|exit| exit.has_trait::<ReturnLike>(ir)).try_for_each(|exit| {
        let compatible = |from, to| function.are_compatible(from, to);
        check_compatible(
            "the function's results",
            exit.operand_types(ir),
            results.iter().copied(),
            compatible,
        )
        .map_err(|error| exit.blame(ir, error))
    })
}

type Check = fn(&(dyn VerifyAttributes + 'static), Op, &Ir, usize, NamedAttr) -> Result;

fn verify_lists(op: Op, ir: &Ir, name: &str, count: usize, check: Check) -> Result {
    let Some(lists) = op.attr(ir, name) else { return Ok(()) };
    let items = lists.cast::<ArrayAttr>().map_or(&[][..], |array| array.elements());
    ensure!(
        items.len() == count && items.iter().all(|item| item.is::<DictionaryAttr>()),
        "`{name}` must be an array of {count} dictionaries, found {lists}"
    );
    for index in 0..count {
        for &entry in entries_at(Some(lists), index) {
            let Some(namespace) = crate::ir::verify::namespace_of(entry) else {
                bail!("`{name}` takes only names with a dialect's prefix, found {}", entry.name);
            };
            if let Some(dialect) = crate::ir::verify::attribute_verifier(ir, namespace) {
                check(&*dialect, op, ir, index, entry)?;
            }
        }
    }
    Ok(())
}
