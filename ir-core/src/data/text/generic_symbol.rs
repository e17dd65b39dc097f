//! The generic form of a dialect's type or attribute, which needs no format:
//! `!dialect<"name" {size = 4 : i64}>`.
//!
//! The dictionary has each parameter that is not absent. A kind that declares no parameters has an
//! array of attributes there. To a tool that does not know the dialect, it is an opaque symbol.

use super::{Parser, Printer};
use crate::bail;
use crate::data::attrs::{ArrayAttr, DictionaryAttr, NamedAttr};
use crate::data::diagnostic::Result;
use crate::data::param::{Def, Param, Parametric};

impl Printer {
    pub(super) fn generic_symbol<H: Parametric>(&mut self, instance: H) {
        let (def, params) = (instance.node().def, &*instance.node().params);
        write!(self, "{}{}<", H::SIGIL, def.dialect);
        self.string(def.name);
        self.text(" ");
        let attrs = def.param_attrs(params);
        if def.params.is_empty() {
            self.attr(ArrayAttr::new(&attrs));
        } else {
            let all = def.params.iter().zip(attrs).map(|(it, attr)| NamedAttr::new(it.name, attr));
            self.attr_entries(all.zip(params).filter(|it| *it.1 != Param::Absent).map(|it| it.0));
        }
        self.text(">");
    }
}

impl Parser<'_> {
    /// Takes what follows the name.
    pub(super) fn generic_symbol<H: Parametric>(&mut self, def: &'static Def<H>) -> Result<H> {
        let start = self.position;
        let instance = if def.params.is_empty() {
            def.instantiate(self.attr_of::<ArrayAttr>()?.elements())
        } else {
            by_name(def, self.attr_of::<DictionaryAttr>()?)
        };
        let instance = self.locate(start, instance)?;
        self.expect(">").map(|()| instance)
    }
}

fn by_name<H: Parametric>(def: &'static Def<H>, entries: DictionaryAttr) -> Result<H> {
    let is_declared =
        |entry: &NamedAttr| def.params.iter().any(|it| entry.name.as_str() == it.name);
    if let Some(unknown) = entries.iter().find(|entry| !is_declared(entry)) {
        bail!("`{def}` has no parameter {}", unknown.name);
    }
    let params = def.params.iter().map(|param| match (entries.get(param.name), param.default) {
        (Some(attr), _) => param.convert(attr),
        (None, Some(default)) => Ok(default()),
        (None, None) => bail!("the parameter `{}` is missing", param.name),
    });
    def.checked(&params.collect::<Result<Vec<_>>>()?)
}
