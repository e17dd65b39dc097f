//! Draws the IR for Graphviz.

use std::fmt::{self, Display, Write};

use ir_macros::pass;
use rustc_hash::FxHashMap;

use crate::data::diagnostic::{Error, Result};
use crate::ir::storage::{Block, Definition, Ir, Op, Value};
use crate::pass::{Pass, PassState};
use crate::stack;

/// Logs a Graphviz picture of the ops: a box around each region, and an arrow for each use.
#[pass]
#[non_exhaustive]
pub struct ViewOpGraph {
    /// The most characters of a type or attribute.
    #[option(default = 20)]
    pub max_label_len: usize,
    /// Show attributes.
    #[option(default = true)]
    pub print_attrs: bool,
    /// Show the types of results.
    #[option(default = true)]
    pub print_result_types: bool,
    /// Draw an arrow from each value to its uses.
    #[option(default = true)]
    pub print_data_flow_edges: bool,
    /// Draw a dashed arrow from each op to those that may run next.
    pub print_control_flow_edges: bool,
}

impl Pass for ViewOpGraph {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let mut graph =
            Graph { options: self, ir, nodes: FxHashMap::default(), text: String::new() };
        graph.draw(op).map_err(|_| Error::new("a type or attribute cannot be printed"))?;
        state.log(graph.text);
        state.preserve_all();
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Op(Op),
    Argument(Value),
}

struct Graph<'a> {
    options: &'a ViewOpGraph,
    ir: &'a Ir,
    nodes: FxHashMap<Node, usize>,
    text: String,
}

/// Text in a quoted label, where Graphviz reads backslashes and HTML entities.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            _ if c.is_control() => f.write_char(' '),
            _ => f.write_char(c),
        })
    })
}

/// Takes characters until it is full, so that a large constant is never printed whole.
struct Shortened {
    text: String,
    room: usize,
}

impl Write for Shortened {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        more.chars().try_for_each(|c| {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.write_char(c)
        })
    }
}

impl Graph<'_> {
    fn draw(&mut self, root: Op) -> fmt::Result {
        writeln!(self.text, "digraph ops {{\nnode [shape = box];")?;
        self.op(root)?;
        root.walk(self.ir).try_for_each(|op| self.edges_to(op))?;
        writeln!(self.text, "}}")
    }

    fn short(&self, item: impl Display) -> String {
        let mut short = Shortened { text: String::new(), room: self.options.max_label_len };
        let is_cut = write!(short, "{item}").is_err();
        short.text + if is_cut { "..." } else { "" }
    }

    fn node(&mut self, node: Node, lines: &[String], style: &str) -> fmt::Result {
        let number = self.nodes.len();
        self.nodes.insert(node, number);
        let label: Vec<String> = lines.iter().map(|line| escaped(line).to_string()).collect();
        writeln!(self.text, "n{number} [label = \"{}\"{style}];", label.join("\\n"))
    }

    fn op(&mut self, op: Op) -> fmt::Result {
        let ir = self.ir;
        let mut lines = vec![op.name(ir).to_owned()];
        if self.options.print_attrs {
            lines.extend(
                op.attrs(ir).map(|it| format!("{} = {}", it.name.as_str(), self.short(it.value))),
            );
        }
        if self.options.print_result_types {
            lines.extend(op.result_types(ir).map(|ty| format!(": {}", self.short(ty))));
        }
        if op.regions(ir).is_empty() {
            return self.node(Node::Op(op), &lines, "");
        }
        writeln!(self.text, "subgraph cluster_op{} {{", self.nodes.len())?;
        self.node(Node::Op(op), &lines, ", style = bold")?;
        for block in op.regions(ir).iter().flat_map(|region| region.blocks(ir)) {
            stack::grow(|| self.block(block))?;
        }
        writeln!(self.text, "}}")
    }

    fn block(&mut self, block: Block) -> fmt::Result {
        writeln!(self.text, "subgraph cluster_block{} {{\nstyle = dotted;", self.nodes.len())?;
        for (index, &argument) in block.arguments(self.ir).iter().enumerate() {
            let label = format!("arg{index}: {}", self.short(argument.ty(self.ir)));
            self.node(Node::Argument(argument), &[label], ", shape = ellipse")?;
        }
        block.ops(self.ir).try_for_each(|op| self.op(op))?;
        writeln!(self.text, "}}")
    }

    fn edges_to(&mut self, op: Op) -> fmt::Result {
        let ir = self.ir;
        for (index, &operand) in op.operands(ir).iter().enumerate() {
            let from = match operand.definition(ir) {
                Definition::Result(op, _) => Node::Op(op),
                Definition::Argument(..) => Node::Argument(operand),
            };
            if self.options.print_data_flow_edges {
                self.edge(from, op, format_args!("label = \"{index}\""))?;
            }
        }
        if self.options.print_control_flow_edges {
            let branch_targets = op.successors(ir).iter().filter_map(|block| block.first_op(ir));
            for next in op.next(ir).into_iter().chain(branch_targets) {
                self.edge(Node::Op(op), next, format_args!("style = dashed"))?;
            }
        }
        Ok(())
    }

    /// Leaves out an edge whose other end is outside the picture.
    fn edge(&mut self, from: Node, to: Op, style: fmt::Arguments<'_>) -> fmt::Result {
        match (self.nodes.get(&from), self.nodes.get(&Node::Op(to))) {
            (Some(from), Some(to)) => writeln!(self.text, "n{from} -> n{to} [{style}];"),
            _ => Ok(()),
        }
    }
}
