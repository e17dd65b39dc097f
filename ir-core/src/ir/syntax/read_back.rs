//! Chooses a form for an op that is [in doubt](super::doubts), by reading its text back.
//!
//! The op is printed apart from the output, with the start of whatever will follow it, and the real
//! parser reads that into an IR of its own. A form passes if the parser stops at the end of the op
//! and has made the same op. The generic form is left when none does.
//!
//! The ops in its regions choose their own forms, and to print them here too would take time
//! exponential in the depth. So a region is a stub, `{//0` and `}` on the next line. The comment
//! tells the parser which region it is, and to any other element of the format it looks like `{}`,
//! which is the easiest region to mistake.

use super::parse_region::Argument;
use super::print_region::{has_implicit_terminator, is_implied};
use super::{OpParser, OpPrinter, RegionStyle};
use crate::data::attrs::NamedAttr;
use crate::data::location::Location;
use crate::data::text::{PrintOptions, Printer};
use crate::ir::context::Context;
use crate::ir::op::def::OpForm;
use crate::ir::storage::{Ir, Op, Region, Value};

/// The ways to write an op, from the shortest to the longest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Declared,
    /// Types and attributes keep their names.
    Qualified,
    /// Also, the attributes that may be absent go into `attr-dict`.
    Dictionary,
    Generic,
}

/// What a rehearsal left out of the text.
#[derive(Default)]
pub(super) struct Omissions {
    regions: Vec<(Region, RegionStyle)>,
    /// Whether hand-written syntax printed an op of a region by itself, which cannot be checked.
    pub has_inline_op: bool,
}

impl Omissions {
    /// The text that stands for `region`.
    pub(super) fn stub(&mut self, region: Region, style: RegionStyle) -> String {
        self.regions.push((region, style));
        format!("{{//{}\n}}", self.regions.len() - 1)
    }
}

/// A region that was read from a stub.
pub(super) struct Stub {
    /// Its index among the omitted regions.
    index: usize,
    arguments: Vec<Argument>,
}

impl OpParser<'_> {
    /// Notes `region`, whose text is at `start`, if that is a stub, and tells whether it is.
    pub(super) fn note_stub(
        &mut self,
        start: usize,
        region: Region,
        arguments: &[Argument],
    ) -> bool {
        let comment = self.source[start..].strip_prefix("{//").and_then(|it| it.lines().next());
        let Some(index) = comment.and_then(|it| it.parse().ok()) else { return false };
        self.ir.create_block(region, None);
        self.stubs.insert(region, Stub { index, arguments: arguments.to_vec() });
        true
    }
}

impl OpPrinter<'_> {
    #[cold]
    pub(super) fn rehearse(&self) -> Form {
        let followers = self.followers();
        let mut forms = [Form::Declared, Form::Qualified, Form::Dictionary].into_iter();
        let passes = |&form: &Form| followers.iter().all(|after| self.reads_back(form, after));
        forms.find(passes).unwrap_or(Form::Generic)
    }

    /// How the next line may start. Whether the next op will be in generic form is not known yet.
    fn followers(&self) -> Vec<String> {
        let (op, ir) = (self.op(), self.ir());
        let only = |text: &str| vec![text.to_owned()];
        match op.next(ir) {
            _ if self.options().debug_info => only("}"),
            Some(next) if !next.results(ir).is_empty() => only("%0 = next.op"),
            Some(next) => {
                let (name, generic) = (self.name_of(next.def(ir)), r#""next.op"()"#);
                match next.def(ir).decl.syntax {
                    OpForm::Generic if next.def(ir).is_registered() => only(generic),
                    _ => vec![name.to_owned(), generic.to_owned()],
                }
            }
            None if op.parent_block(ir).is_some_and(|it| it.next(ir).is_some()) => only("^bb1:"),
            None => only("}"),
        }
    }

    fn reads_back(&self, form: Form, follower: &str) -> bool {
        let omissions = Some(Omissions::default());
        let mut printer = OpPrinter { text: self.understudy(), omissions, ..*self };
        printer.op_in(form);
        printer.text(if self.options().debug_info { " loc(#defined_later)\n" } else { "\n" });
        printer.text(follower);
        let omitted = printer.omissions.unwrap_or_default();
        if omitted.has_inline_op {
            return true;
        }
        let (op, ir) = (self.op(), self.ir());
        let names: Vec<_> = op.operands(ir).iter().map(|&value| self.spell(value)).collect();
        let rehearsal = printer.text.into_rehearsal();
        let context = &Context::empty();
        rehearsal.passes(context, |text| {
            let mut p = OpParser::new(text, Ir::new(context));
            let operands = names.iter().zip(op.operand_types(ir));
            let operands: Vec<_> =
                operands.map(|(name, ty)| p.declare((&name.0, name.1), ty)).collect();
            if p.optional_keyword() != Some(self.name_of(self.parts.def))
                || p.custom_fields(self.parts.def, Location::UNKNOWN).is_err()
            {
                return false;
            }
            // It would need the real regions, so what it may build is taken on trust.
            let is_completed = p.fields.completion.take().is_some();
            let Ok(copy) = p.finish_op() else { return false };
            p.position() + follower.len() == rehearsal.text.len()
                && copy.operands(&p.ir) == operands
                && copy.result_types(&p.ir).eq(op.result_types(ir))
                && self.has_same_attrs(copy, &p.ir, is_completed)
                && self.has_same_successors(copy, &p)
                && copy.regions(&p.ir).len() == op.regions(ir).len()
                && (is_completed || self.has_same_regions(copy, &p, &omitted))
        })
    }

    /// The name of `value` without its `%`, and its number among the results of that name.
    fn spell(&self, value: Value) -> (String, u32) {
        let text = printed(|p| self.naming.print_value(p, value));
        let (name, number) = text[1..].split_once('#').unwrap_or((&text[1..], "0"));
        (name.to_owned(), number.parse().unwrap_or(0))
    }

    /// An attribute that is absent is the same as one that has its default.
    fn has_same_attrs(&self, copy: Op, its_ir: &Ir, is_completed: bool) -> bool {
        let (op, ir) = (self.op(), self.ir());
        let mut slots = op.slots(ir).iter().zip(copy.slots(its_ir)).enumerate();
        let (own, read) = (op.discardable_attrs(ir), copy.discardable_attrs(its_ir));
        let is_own = |entry: &NamedAttr| {
            own.binary_search_by_key(&entry.name, |it| it.name).is_ok_and(|at| own[at] == *entry)
        };
        (own == read || (is_completed && read.iter().all(is_own)))
            && slots.all(|(slot, (own, read))| {
                let default = self.parts.layout.properties.get(slot).and_then(|it| it.default);
                own.or(default) == read.or(default) || (is_completed && read.is_none())
            })
    }

    fn has_same_successors(&self, copy: Op, p: &OpParser) -> bool {
        let named = |&block| p.block_named(&printed(|p| self.naming.print_block(p, block))[1..]);
        let own = self.op().successors(self.ir()).iter().map(named);
        own.eq(copy.successors(&p.ir).iter().copied().map(Some))
    }

    fn has_same_regions(&self, copy: Op, p: &OpParser, omitted: &Omissions) -> bool {
        let (op, ir) = (self.op(), self.ir());
        op.regions(ir).iter().zip(copy.regions(&p.ir)).all(|(&own, &read)| {
            let Some(stub) = p.stubs.get(&read) else {
                return if read.is_empty(&p.ir) { own.is_empty(ir) } else { is_implied(own, ir) };
            };
            let Some(&(printed, style)) = omitted.regions.get(stub.index) else { return false };
            let unnamed = if style.entry_arguments { &[] } else { own.arguments(ir) };
            let named = stub.arguments.iter().map(|it| (p.value_key(it.name).0.to_owned(), it.ty));
            printed == own
                && named.eq(unnamed.iter().map(|&it| (self.spell(it).0, it.ty(ir))))
                && (style.hidden_op(own, ir).is_none() || has_implicit_terminator(own, ir))
        })
    }
}

fn printed(print: impl FnOnce(&mut Printer)) -> String {
    let mut printer = Printer::without_context(PrintOptions::local());
    print(&mut printer);
    printer.into_string()
}
