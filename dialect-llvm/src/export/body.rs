//! The blocks of a function, and the branches between them.
//!
//! A block's arguments become phi nodes. A phi node has one value for each block that leads to it, so
//! where one terminator goes to a block twice, the later edge passes through a block of its own.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};

use ir_core::prelude::*;

use super::text::{around, commas};
use super::types::Ty;
use super::{Exporter, constant, refusal};
use crate::{
    BlockTag, BlockTagAttr, Br, CallSite, CondBr, Function, IndirectBr, Invoke, LandingPad, Switch,
};

/// A longer constant with several uses gets an instruction, so that its text is not repeated.
const MAX_REPEATED_BYTES: usize = 256;

/// How an operand is written.
#[derive(Clone)]
pub(super) enum Name {
    Local(u32),
    Constant(Box<str>),
}

impl Default for Name {
    fn default() -> Self {
        Self::Local(0)
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(number) => write!(f, "%v{number}"),
            Self::Constant(text) => f.write_str(text),
        }
    }
}

/// `i32 %v1`
pub(super) fn typed(names: &SideTable<Value, Name>, ir: &Ir, value: Value) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{} {}", Ty(value.ty(ir)), names[value]))
}

/// How a block is named. One whose address is taken goes by its tag, which other functions know.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlockName {
    Number(usize),
    Tag(BlockTagAttr),
}

impl Display for BlockName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "b{number}"),
            Self::Tag(tag) => write!(f, "t{}", tag.id()),
        }
    }
}

/// A block, or the block on the edge to one of its successors.
#[derive(Clone, Copy)]
struct Label {
    block: BlockName,
    edge: Option<usize>,
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.block, around(".", self.edge, ""))
    }
}

struct Node<'a> {
    name: BlockName,
    /// Where control comes from, and the values that it brings.
    incoming: Vec<(Label, &'a [Value])>,
    /// For each edge, the label that the terminator names and the block that it ends in.
    outgoing: Vec<(Label, BlockName)>,
}

/// The edges that `op` can take, in the order in which its instruction names them.
fn edges(op: Op, ir: &Ir) -> Vec<(Block, &[Value])> {
    let blocks = op.successors(ir);
    if let Some(switch) = op.cast::<Switch>(ir) {
        let operands = switch.case_operands(ir);
        let cases =
            switch.distinct_cases(ir).map(|(_, index)| (blocks[index], operands[index - 1]));
        return [(blocks[0], switch.default_operands(ir))].into_iter().chain(cases).collect();
    }
    if let Some(branch) = op.cast::<IndirectBr>(ir) {
        return blocks.iter().copied().zip(branch.dest_operands(ir)).collect();
    }
    let edge = |index| Some((blocks[index], &op.operands(ir)[op.successor_operands(ir, index)?]));
    (0..blocks.len()).filter_map(edge).collect()
}

fn graph(body: Region, ir: &Ir) -> Result<Vec<Node<'_>>> {
    let numbers: HashMap<Block, usize> = body.blocks(ir).zip(0..).collect();
    let (mut nodes, mut taken) = (Vec::new(), HashSet::new());
    for (number, block) in body.blocks(ir).enumerate() {
        let name = match BlockTag::of(block, ir).collect::<Vec<_>>()[..] {
            [] => BlockName::Number(number),
            [tag] if number > 0 && taken.insert(tag) => BlockName::Tag(tag),
            _ => bail!("needs at most one tag in each block, none in the first, and no two alike"),
        };
        nodes.push(Node { name, incoming: Vec::new(), outgoing: Vec::new() });
    }
    for (from, block) in body.blocks(ir).enumerate() {
        let (name, edges) = (nodes[from].name, block.last_op(ir).map(|op| edges(op, ir)));
        for (index, (dest, operands)) in edges.into_iter().flatten().enumerate() {
            let to = &mut nodes[numbers[&dest]];
            let is_again = to.incoming.last().is_some_and(|it| it.0.block == name);
            let edge = (is_again && !operands.is_empty()).then_some(index);
            to.incoming.push((Label { block: name, edge }, operands));
            let (target, to) =
                (Label { block: if edge.is_some() { name } else { to.name }, edge }, to.name);
            nodes[from].outgoing.push((target, to));
        }
    }
    Ok(nodes)
}

impl Exporter<'_> {
    /// Names all values first, since a block may stand before the one that defines its operands.
    pub(super) fn name_values(&mut self, body: Region) -> Result {
        let (ir, mut numbers) = (self.ir, 0..);
        let mut local = || Name::Local(numbers.next().unwrap_or_default());
        for block in body.blocks(ir) {
            for &argument in block.arguments(ir) {
                self.names[argument] = local();
            }
            for op in block.ops(ir) {
                if !op.def(ir).is_registered() || !op.def(ir).name().starts_with("llvm.") {
                    return Err(refusal(op, ir));
                }
                let &[result] = op.results(ir) else { continue };
                let text = self.types.declare(result.ty(ir)).and_then(|_| constant::of_op(op, ir));
                let is_short = |text: &String| {
                    text.len() <= MAX_REPEATED_BYTES
                        || result.single_use(ir).is_some()
                        || result.users(ir).any(|user| user.is::<LandingPad>(ir))
                };
                let text = text.map_err(|error| op.blame(ir, error))?.filter(is_short);
                self.names[result] =
                    text.map_or_else(&mut local, |text| Name::Constant(text.into()));
            }
        }
        Ok(())
    }

    pub(super) fn body(&mut self, function: Function) -> Result {
        let (ir, body) = (self.ir, function.body(self.ir));
        if let Some(lines) = &mut self.lines {
            write!(
                self.out,
                " !dbg !{}",
                lines.enter(function.sym_name(ir), function.location(ir))
            );
        }
        self.out.push(" {\n");
        for (number, (block, node)) in body.blocks(ir).zip(graph(body, ir)?).enumerate() {
            writeln!(self.out, "{}:", node.name);
            for (index, &argument) in block.arguments(ir).iter().enumerate().filter(|_| number > 0)
            {
                let (ty, names) = (self.types.declare(argument.ty(ir))?, &self.names);
                let entries = node.incoming.iter().map(|(from, values)| {
                    fmt::from_fn(move |f| write!(f, "[ {}, %{from} ]", names[values[index]]))
                });
                writeln!(self.out, "  {} = phi {ty} {}", names[argument], commas(entries));
            }
            for op in block.ops(ir).filter(|op| !op.is::<BlockTag>(ir)) {
                self.line(op, &node.outgoing).map_err(|error| op.blame(ir, error))?;
            }
            for (label, to) in node.outgoing.iter().filter(|it| it.0.edge.is_some()) {
                writeln!(self.out, "{label}:\n  br label %{to}");
            }
        }
        self.out.push("}\n");
        Ok(())
    }

    fn line(&mut self, op: Op, targets: &[(Label, BlockName)]) -> Result {
        let ir = self.ir;
        match op.results(ir).first().map(|&result| &self.names[result]) {
            Some(Name::Constant(_)) => return Ok(()),
            Some(name) => write!(self.out, "  {name} = "),
            None => self.out.push("  "),
        }
        if op.successors(ir).is_empty() && !op.is::<IndirectBr>(ir) {
            self.instruction(op)?;
        } else {
            self.branch(op, |index| targets[index].0)?;
        }
        if let Some(lines) = &mut self.lines {
            write!(self.out, ", !dbg {}", lines.location(op.location(ir)));
        }
        self.out.push("\n");
        Ok(())
    }

    fn branch(&mut self, op: Op, label: impl Fn(usize) -> Label) -> Result {
        let ir = self.ir;
        if op.is::<Br>(ir) {
            write!(self.out, "br label %{}", label(0));
        } else if let Some(branch) = op.cast::<CondBr>(ir) {
            let condition = &self.names[branch.condition(ir)];
            write!(self.out, "br i1 {condition}, label %{}, label %{}", label(0), label(1));
        } else if let Some(switch) = op.cast::<Switch>(ir) {
            write!(
                self.out,
                "switch {}, label %{} [",
                typed(&self.names, ir, switch.flag(ir)),
                label(0)
            );
            for ((value, _), index) in switch.distinct_cases(ir).zip(1..) {
                write!(self.out, "\n    i{} {value}, label %{}", value.width(), label(index));
            }
            self.out.push("\n  ]");
        } else if let Some(branch) = op.cast::<IndirectBr>(ir) {
            let labels = (0..branch.dests(ir).len()).map(&label);
            let is_direct = labels.clone().all(|label| label.edge.is_none());
            ensure!(is_direct, "names a block with arguments twice, which LLVM IR cannot say");
            let labels = commas(labels.map(|label| format!("label %{label}")));
            write!(
                self.out,
                "indirectbr {}, [{labels}]",
                typed(&self.names, ir, branch.address(ir))
            );
        } else if let Some(site) = op.cast::<CallSite>(ir).filter(|_| op.is::<Invoke>(ir)) {
            self.call(site, "invoke")?;
            write!(self.out, " to label %{} unwind label %{}", label(0), label(1));
        } else {
            return Err(refusal(op, ir));
        }
        Ok(())
    }
}
