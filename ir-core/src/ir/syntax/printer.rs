//! Writes ops: their results, name, generic form and attributes.

use std::ops::{Deref, DerefMut};
use std::{fmt, io};

use smallvec::SmallVec;

use super::naming::Naming;
use super::parser::custom_syntax_hook;
use super::read_back::{Form, Omissions};
use crate::data::attrs::{Attr, NamedAttr};
use crate::data::text::{PrintCommas, PrintOptions, Printer};
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::op::def::OpForm;
use crate::ir::op::field::Parts;
use crate::ir::op::layout::Property;
use crate::ir::storage::{Block, Ir, Op, Value};

/// Writes ops. It derefs to the [`Printer`] of tokens, types and attributes.
pub struct OpPrinter<'a> {
    pub(super) text: Printer,
    pub(super) naming: &'a Naming,
    pub(super) ir: &'a Ir,
    pub(super) op: Op,
    /// Those of `op`.
    pub(super) parts: Parts<'a>,
    /// The dialect whose ops are written without their prefix.
    pub(super) default_dialect: &'static str,
    pub(super) omits_entry_arguments: bool,
    /// Whether this is one of several printers that share a block.
    pub(super) is_fork: bool,
    pub(super) form: Form,
    /// Present in a rehearsal.
    pub(super) omissions: Option<Omissions>,
}

impl Deref for OpPrinter<'_> {
    type Target = Printer;

    #[inline]
    fn deref(&self) -> &Printer {
        &self.text
    }
}

impl DerefMut for OpPrinter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Printer {
        &mut self.text
    }
}

impl Op {
    /// Writes the op, which must be valid unless `options` ask for the generic form. The root comes
    /// with its aliases and resources; any other op as under `local_scope`.
    pub fn print(self, ir: &Ir, options: &PrintOptions, out: &mut dyn io::Write) -> io::Result<()> {
        self.printed(ir, *options).finish(out)
    }

    /// The op's text, for messages and debugging. An op that is not valid is shown in generic form.
    pub fn display(self, ir: &Ir) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let generic = ir.context().capture(|| self.verify(ir)).0.is_err();
            let options = PrintOptions { generic, ..PrintOptions::local() };
            f.write_str(&self.printed(ir, options).into_string())
        })
    }

    /// The op in generic form, whatever its state.
    pub(crate) fn generic_text(self, ir: &Ir) -> String {
        self.printed(ir, PrintOptions { generic: true, ..PrintOptions::local() }).into_string()
    }

    pub(crate) fn printed(self, ir: &Ir, mut options: PrintOptions) -> Printer {
        options.local_scope |= self != ir.root();
        let naming = Naming::around(self, ir, &options);
        let mut printer = OpPrinter {
            text: Printer::new(ir.context(), options),
            naming: &naming,
            ir,
            op: self,
            parts: self.parts(ir),
            default_dialect: "builtin",
            omits_entry_arguments: false,
            is_fork: false,
            form: Form::Declared,
            omissions: None,
        };
        printer.whole_op(self);
        if !options.local_scope {
            printer.text("\n");
        }
        printer.text
    }
}

impl Value {
    /// Its name and type, as in `%0 : i32`, for messages and debugging.
    pub fn display(self, ir: &Ir) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let owner = self.defining_op(ir).or_else(|| self.parent_block(ir)?.parent_op(ir));
            let owner = owner.unwrap_or(ir.root());
            let generic = ir.context().capture(|| owner.verify(ir)).0.is_err();
            let naming =
                Naming::around(owner, ir, &PrintOptions { generic, ..PrintOptions::local() });
            Printer::display(f, |p| naming.print_value(p, self))?;
            write!(f, " : {}", self.ty(ir))
        })
    }
}

/// The root as `mlir-opt` prints it, or in generic form if it is not valid.
impl fmt::Display for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generic = self.context().capture(|| self.root().verify(self)).0.is_err();
        let options = PrintOptions { generic, ..PrintOptions::default() };
        f.write_str(&self.root().printed(self, options).into_string())
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) type Entries = SmallVec<[NamedAttr; 4]>;

impl<'a> OpPrinter<'a> {
    /// The IR that is being written.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// The op that is being written.
    #[inline]
    pub fn op(&self) -> Op {
        self.op
    }

    /// Writes `%name`.
    #[inline]
    pub fn value(&mut self, value: Value) {
        self.naming.print_value(&mut self.text, value);
    }

    /// Writes values with commas between them.
    #[inline]
    pub fn values(&mut self, values: &[Value]) {
        self.commas(values.iter().copied(), Self::value);
    }

    /// Writes the types of values with commas between them.
    pub fn types_of(&mut self, values: &[Value]) {
        let ir = self.ir;
        self.types(values.iter().map(|value| value.ty(ir)));
    }

    /// Writes `^name`.
    pub fn successor(&mut self, block: Block) {
        self.naming.print_block(&mut self.text, block);
    }

    /// Writes ` {name = value, ..}` if the op has attributes other than segment sizes and `spelled`.
    pub fn attr_dict(&mut self, spelled: &[&str]) {
        self.hand_written_attr_dict(" ", spelled);
    }

    /// Like [`attr_dict`](Self::attr_dict), with `attributes` in front.
    pub fn attr_dict_with_keyword(&mut self, spelled: &[&str]) {
        self.hand_written_attr_dict(" attributes ", spelled);
    }

    fn hand_written_attr_dict(&mut self, before: &str, spelled: &[&str]) {
        let shown =
            self.properties_where(|it, _| !it.is_derived && !spelled.contains(&it.def.name));
        self.with_discardable(before, shown.into_iter(), spelled);
    }

    #[inline]
    pub(super) fn properties_where(&self, show: impl Fn(&Property, Attr) -> bool) -> Entries {
        let Parts { layout, slots, .. } = self.parts;
        let mut entries = Entries::new();
        for &slot in &layout.sorted {
            let property = &layout.properties[slot];
            if let Some(value) = slots[slot].filter(|&value| show(property, value)) {
                entries.push(NamedAttr { name: property.name, value });
            }
        }
        entries
    }

    #[inline]
    pub(super) fn with_discardable(
        &mut self,
        before: &str,
        properties: impl Iterator<Item = NamedAttr>,
        spelled: &[&str],
    ) {
        let discardable = self.op.discardable_attrs(self.ir);
        if discardable.is_empty() {
            self.entries_after(before, properties);
            return;
        }
        let is_shown =
            |it: &NamedAttr| spelled.iter().all(|name| name.as_bytes() != it.name.as_bytes());
        let mut all: Entries =
            properties.chain(discardable.iter().copied().filter(is_shown)).collect();
        all.sort_by_key(|entry| entry.name);
        self.entries_after(before, all.into_iter());
    }

    /// Writes `before` and the entries in braces, if there are any, and tells whether there were.
    #[inline]
    pub(super) fn entries_after(
        &mut self,
        before: &str,
        mut entries: impl Iterator<Item = NamedAttr>,
    ) -> bool {
        let Some(first) = entries.next() else { return false };
        self.text(before);
        self.attr_entries(std::iter::once(first).chain(entries));
        true
    }

    pub(super) fn fork(&self) -> Self {
        Self { text: self.text.fork(), is_fork: true, omissions: None, ..*self }
    }

    pub(super) fn whole_op_named(&mut self, op: Op, naming: &Naming) {
        let text =
            std::mem::replace(&mut self.text, Printer::without_context(PrintOptions::local()));
        let mut inner = OpPrinter { text, naming, omissions: None, ..*self };
        inner.whole_op(op);
        self.text = inner.text;
    }

    pub(super) fn whole_op(&mut self, op: Op) {
        self.naming.print_results(&mut self.text, op.results(self.ir));
        self.inline_op(op);
        self.text.trailing_location(op.location(self.ir));
        if self.options().value_users {
            self.users_of_results(op);
        }
    }

    /// Writes an op of one of the regions as part of this op's line, without its results' names.
    pub fn inline_op(&mut self, op: Op) {
        if let Some(omissions) = &mut self.omissions {
            omissions.has_inline_op = true;
            return;
        }
        let (ir, outer) = (self.ir, (self.op, self.parts, self.form, self.is_careful));
        (self.op, self.parts, self.omits_entry_arguments) = (op, op.parts(ir), false);
        self.visit_op_location(op.location(ir));
        let form = match self.parts.def.decl.syntax {
            _ if self.options().generic || self.is_irdl() => Form::Generic,
            _ if self.lacks_custom_form() => Form::Generic,
            _ if self.is_in_doubt() => self.rehearse(),
            _ => Form::Declared,
        };
        self.op_in(form);
        (self.op, self.parts, self.form, self.text.is_careful) = outer;
        self.omits_entry_arguments = false;
    }

    /// Writes the op from its name on.
    pub(super) fn op_in(&mut self, form: Form) {
        let (op, def) = (self.op, self.parts.def);
        (self.form, self.text.is_careful) =
            (form, matches!(form, Form::Qualified | Form::Dictionary));
        let name = self.name_of(def);
        match def.decl.syntax {
            _ if form == Form::Generic => self.generic_op(),
            OpForm::Format(_) => {
                self.text(name);
                self.steps(&def.layout().steps);
            }
            OpForm::Custom(_, print) => {
                self.text(name);
                print(op, self);
            }
            OpForm::Generic => match custom_syntax_hook(self.ir.context(), def) {
                Some(hook) => {
                    self.text(name);
                    hook.print(op, self);
                }
                None => self.op_in(Form::Generic),
            },
        }
    }

    #[inline]
    fn is_irdl(&self) -> bool {
        self.options().irdl_dialect.is_some() && self.options().is_irdl(self.parts.def.namespace())
    }

    /// What an op of kind `def` is called in custom form, where the current op stands.
    #[inline]
    pub(super) fn name_of(&self, def: &'static OpDef) -> &'static str {
        let is_short = !self.default_dialect.is_empty()
            && def.layout().has_short_name
            && def.namespace() == self.default_dialect;
        if is_short { def.decl.name } else { def.name() }
    }

    /// Aliases are numbered as if the attributes came last, and as if an unregistered op had no
    /// properties.
    fn generic_op(&mut self) {
        let (op, ir, def) = (self.op, self.ir, self.parts.def);
        self.string(def.name());
        self.text("(");
        self.values(op.operands(ir));
        self.text(")");
        if let blocks @ [_, ..] = op.successors(ir) {
            self.text("[");
            self.commas(blocks.iter().copied(), Self::successor);
            self.text("]");
        }
        let mark = self.visit_mark();
        if let Some(properties) = op.open_properties(ir) {
            self.text(" <");
            self.attr(properties);
            self.text(">");
        } else if !self.is_irdl() && self.entries_after(" <", op.inherent_attrs(ir)) {
            self.text(">");
        }
        let mut has_aliases = self.forget_visits(mark);
        if let regions @ [_, ..] = op.regions(ir) {
            self.text(" (");
            self.commas(regions, |p, &region| p.region_with(region, super::RegionStyle::FULL));
            self.text(")");
        }
        let mark = self.visit_mark();
        let is_irdl = self.is_irdl();
        self.with_discardable(" ", op.inherent_attrs(ir).take_while(|_| is_irdl), &[]);
        has_aliases |= self.forget_visits(mark);
        self.text(" : ");
        let ty = |value: &Value| if value.is_erased(ir) { Type::none() } else { value.ty(ir) };
        self.functional_type(op.operands(ir).iter().map(ty), op.result_types(ir));
        if has_aliases {
            op.attrs(ir).for_each(|entry| self.visit(entry.value));
        }
    }
}
