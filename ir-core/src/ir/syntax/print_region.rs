//! Writes regions, blocks and their arguments.

use super::OpPrinter;
use super::naming::Namer;
use super::read_back::Form;
use crate::data::attrs::NamedAttr;
use crate::data::text::PrintCommas;
use crate::ir::op::def::Arity;
use crate::ir::storage::{Block, BlockOps, Ir, Op, Region, Value};
use crate::stack;

/// What of a region is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegionStyle {
    pub(super) entry_arguments: bool,
    terminators: bool,
}

impl RegionStyle {
    /// All of it.
    pub const FULL: Self = Self { entry_arguments: true, terminators: true };

    /// Sets whether the first block is written with its arguments.
    #[must_use]
    pub fn entry_arguments(self, show: bool) -> Self {
        Self { entry_arguments: show, ..self }
    }

    /// Sets whether the first block's terminator is written.
    #[must_use]
    pub fn terminator(self, show: bool) -> Self {
        Self { terminators: show, ..self }
    }

    /// The op of `region` that is not written.
    pub(super) fn hidden_op(self, region: Region, ir: &Ir) -> Option<Op> {
        let last = if self.terminators { None } else { region.entry(ir)?.last_op(ir) };
        last.filter(|op| op.layout(ir).is_terminator)
    }
}

/// Whether `region` ends in just the op that the parser adds where the text has no terminator.
pub(super) fn has_implicit_terminator(region: Region, ir: &Ir) -> bool {
    region.def(ir).is_some_and(|def| def.implicit_terminator)
        && region.terminator(ir).is_some_and(|op| {
            let is_implied = |&inner: &Region| stack::grow(|| is_implied(inner, ir));
            op.operands(ir).is_empty()
                && op.results(ir).is_empty()
                // The parser might infer one.
                && op.def(ir).decl.results.is_empty()
                && op.successors(ir).is_empty()
                && op.attrs(ir).next().is_none()
                && op.open_properties(ir).is_none()
                && op.regions(ir).iter().all(is_implied)
        })
}

/// Whether `region` has just the block that the parser makes for a region that is not in the text.
pub(super) fn is_implied(region: Region, ir: &Ir) -> bool {
    let Some((def, block)) = region.def(ir).zip(region.single_block(ir)) else { return false };
    def.single_block
        && def.arity != Arity::Variadic
        && block.arguments(ir).is_empty()
        && block
            .first_op(ir)
            .is_none_or(|op| op.next(ir).is_none() && has_implicit_terminator(region, ir))
}

impl<'a> OpPrinter<'a> {
    /// Writes `%name: type {attrs}` for an argument that the op's syntax names. The next region is
    /// written without its first block's arguments.
    pub fn argument(&mut self, argument: Value, attrs: &[NamedAttr]) {
        let ir = self.ir();
        self.value(argument);
        self.text(": ");
        self.ty(argument.ty(ir));
        if !attrs.is_empty() {
            let mark = self.visit_mark();
            self.entries_after(" ", attrs.iter().copied());
            self.forget_visits(mark);
        }
        self.argument_location(argument.location(ir));
        self.omit_entry_arguments();
    }

    /// Has the next region written without its first block's arguments, which the op's syntax names.
    pub fn omit_entry_arguments(&mut self) {
        self.omits_entry_arguments = true;
    }

    /// Writes `{..}`, without an implicit terminator that says nothing.
    pub fn region(&mut self, region: Region) {
        let style = RegionStyle::FULL.entry_arguments(!self.omits_entry_arguments);
        self.region_with(region, style.terminator(!has_implicit_terminator(region, self.ir())));
    }

    /// Writes `{..}` in the given style.
    pub fn region_with(&mut self, region: Region, style: RegionStyle) {
        let ir = self.ir();
        if let Some(omissions) = self.omissions.as_mut().filter(|_| !region.is_empty(ir)) {
            self.text.text(&omissions.stub(region, style));
            self.omits_entry_arguments = false;
            return;
        }
        if self.options().skip_regions {
            self.omits_entry_arguments = false;
            return self.text("{...}");
        }
        // The parser learns the default dialect, and the block that `{}` stands for, only from a
        // custom form.
        let is_custom = self.form != Form::Generic;
        let inner =
            self.parts.def.decl.default_dialect.filter(|_| is_custom).map_or("", |it| it.name());
        let outer = std::mem::replace(&mut self.default_dialect, inner);
        let has_implied_block = || is_custom && region.def(ir).is_some_and(|it| it.single_block);
        self.text("{");
        for (index, block) in region.blocks(ir).enumerate() {
            let needs_label = match block.arguments(ir) {
                _ if index > 0 => true,
                [] => block.first_op(ir).is_none() && !has_implied_block(),
                _ => style.entry_arguments,
            };
            if needs_label {
                self.block_label(block);
            }
            let hidden = if index == 0 { style.hidden_op(region, ir) } else { None };
            self.indent();
            if self.options().value_users {
                self.users_of_arguments(block);
            }
            stack::grow(|| self.block_ops(block, hidden));
            self.dedent();
        }
        self.newline();
        self.text("}");
        (self.default_dialect, self.omits_entry_arguments) = (outer, false);
    }

    fn block_ops(&mut self, block: Block, hidden: Option<Op>) {
        let ir = self.ir();
        let print = |p: &mut Self, namer: &mut Option<Box<Namer<'a>>>, ops: BlockOps<'_>| {
            for op in ops.filter(|&op| Some(op) != hidden) {
                p.newline();
                if p.naming.lacks_inside(op, ir) {
                    let namer = namer.get_or_insert_with(|| Box::new(Namer::new(ir, p.options())));
                    p.whole_op_named(op, namer.inside(op));
                } else {
                    p.whole_op(op);
                }
            }
        };
        let Some(shares) = (!self.is_fork).then(|| block.shares(ir)).flatten() else {
            return print(self, &mut None, block.ops(ir));
        };
        let fork = || (self.fork(), None);
        let forks = ir.context().parallel_map_with(shares, fork, |(fork, namer), ops| {
            print(fork, namer, ops);
            fork.text.take()
        });
        forks.into_iter().for_each(|fork| self.append(fork));
    }

    fn block_label(&mut self, block: Block) {
        let ir = self.ir();
        self.newline();
        self.successor(block);
        if let arguments @ [_, ..] = block.arguments(ir) {
            self.text("(");
            self.commas(arguments, |p, &argument| p.argument(argument, &[]));
            self.text(")");
        }
        self.text(":");
        if block.is_entry(ir) && block.branches(ir).len() == 0 {
            return;
        }
        let mut predecessors: Vec<Block> = block.predecessors(ir).collect();
        predecessors.sort_by_key(|&block| self.naming.block_number(block));
        match predecessors.len() {
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => write!(self, "  // {count} preds: "),
        }
        self.commas(predecessors, Self::successor);
    }
}
