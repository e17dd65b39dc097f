//! Takes one random path through a unit.

use ir_core::prelude::*;
use ir_core::stack;

use super::machine::{Content, Machine, Owner, Tensor};
use crate::one_shot::summary::ResultSource;

/// The last op of a region's run, with what it has for its operands.
type Exit = Option<(Op, Vec<Option<Content>>)>;

impl Machine<'_> {
    pub fn run(&mut self) -> Result {
        let (ir, script) = (self.ir, self.script);
        for &region in script.unit.op.regions(ir) {
            let summaries = script.summary.iter().flat_map(|it| it.arguments.iter().enumerate());
            for (&value, (index, _)) in
                region.arguments(ir).iter().zip(summaries).filter(|it| it.1.1.is_some())
            {
                let tensor =
                    Tensor { argument: Some(index), ..self.new_tensor(Owner::Argument(index)) };
                self.define(value, Content::Tensor(tensor));
            }
            if let Some((op, returned)) = self.region(region)? {
                self.check_returned(op, &returned).map_err(|error| op.blame(ir, error))?;
            }
        }
        Ok(())
    }

    fn check_returned(&self, op: Op, returned: &[Option<Content>]) -> Result {
        let Some(summary) = self.script.summary.filter(|it| it.results.len() == returned.len())
        else {
            return Ok(());
        };
        for (content, result) in returned.iter().zip(&summary.results) {
            let (Some(Content::Tensor(tensor)), Some(result)) = (content, result) else { continue };
            self.read(tensor, op)?;
            let is_listed = |source: &ResultSource| match (
                self.buffers[tensor.address.buffer].owner,
                *source,
            ) {
                (Owner::Argument(index), ResultSource::Argument(listed)) => index == listed,
                (Owner::Program { .. }, source) => source == ResultSource::Memory,
                (Owner::Nobody, source) => {
                    !matches!(source, ResultSource::Argument(_) | ResultSource::New(_))
                }
                (Owner::Unit, source) => {
                    matches!(source, ResultSource::New(_) | ResultSource::Unknown)
                }
                _ => false,
            };
            ensure!(
                result.sources.iter().any(is_listed),
                "returns a buffer that its summary does not list"
            );
        }
        Ok(())
    }

    /// Runs `region`, whose arguments are defined. Gives `None` if the path ends in it.
    fn region(&mut self, region: Region) -> Result<Exit> {
        let (ir, mut next) = (self.ir, region.entry(self.ir));
        while let Some(block) = next.take() {
            for op in block.ops(ir).filter(|&op| !self.script.unit.leaves_out(op, ir)) {
                if self.fuel == 0 {
                    return Ok(None);
                }
                self.fuel -= 1;
                let operands = self.bind(op).map_err(|error| op.blame(ir, error))?;
                if let successors @ [_, ..] = op.successors(ir) {
                    let index = self.random(successors.len());
                    let passed =
                        op.successor_operands(ir, index).map_or(&[][..], |range| &operands[range]);
                    self.define_phis(successors[index].arguments(ir), passed);
                    next = Some(successors[index]);
                } else if op.has_trait::<Terminator>(ir) && op.regions(ir).is_empty() {
                    return Ok(Some((op, operands)));
                } else if !stack::grow(|| self.op(op, operands))? {
                    return Ok(None);
                }
            }
        }
        Ok(region.terminator(ir).or(region.parent_op(ir)).map(|op| (op, Vec::new())))
    }

    /// Gives `phis` their `contents`. Those that get none may be anything.
    fn define_phis(&mut self, phis: &[Value], contents: &[Option<Content>]) {
        for (index, &phi) in phis.iter().enumerate() {
            match contents.get(index) {
                Some(Some(content)) => self.define(phi, content.clone()),
                _ => _ = self.values.remove(&phi),
            }
        }
    }

    /// Runs `op`, and tells whether the path goes on.
    fn op(&mut self, op: Op, operands: Vec<Option<Content>>) -> Result<bool> {
        let ir = self.ir;
        self.define_phis(op.results(ir), &[]);
        if let Some(branch) = self.script.unit.models.region_branch(op, ir) {
            return self.follow_edges(&*branch, operands);
        }
        let results = self.execute(op, &operands).map_err(|error| op.blame(ir, error))?;
        // Any other op may run its regions many times, and at the same time. A terminator ends one run.
        let (outer, model) = (self.iteration, self.script.unit.models.model(op, ir)?);
        let is_unchecked = |it: Box<dyn LoopLike>| it.is_parallel(ir) && !self.script.checks_races;
        let is_end = op.has_trait::<Terminator>(ir);
        let is_parallel = !is_end && !op.interface::<dyn LoopLike>(ir).is_some_and(is_unchecked);
        let runs = if is_end { 1 } else { 1 + self.random(2) };
        for &region in op.regions(ir).iter().cycle().take(runs * op.regions(ir).len()) {
            self.iteration = if is_parallel { self.unique() } else { outer };
            self.define_phis(region.arguments(ir), &[]);
            for (index, operand) in operands.iter().enumerate() {
                if let Some(Content::Tensor(output)) = operand
                    && let Some(shared) =
                        model.as_ref().and_then(|it| it.shared_argument(ir, index))
                {
                    // An iteration has its own part of the output to itself, so that acts as a copy.
                    let address = self.allocate(Owner::Unit);
                    let own = Tensor { damage: Vec::new(), ..self.copied(output, address) };
                    self.define(shared, Content::Tensor(own));
                }
            }
            if self.region(region)?.is_none() && !region.is_empty(ir) {
                return Ok(false);
            }
        }
        self.iteration = outer;
        results.into_iter().for_each(|(value, content)| self.define(value, content));
        Ok(true)
    }

    fn follow_edges(
        &mut self,
        branch: &dyn RegionBranch,
        mut operands: Vec<Option<Content>>,
    ) -> Result<bool> {
        let (ir, op) = (self.ir, branch.op());
        let (mut from, mut entered) = (op, 0);
        loop {
            // A loop is entered more often than not, and left after a few iterations.
            let mut edges = branch.edges(ir, from);
            let wants_exit = entered >= 5 || self.random(4) == 0;
            if edges.iter().any(|edge| edge.target.is_none() == wants_exit) {
                edges.retain(|edge| edge.target.is_none() == wants_exit);
            }
            let Some(&edge) = edges.get(self.random(edges.len().max(1))) else { return Ok(false) };
            edge.target.into_iter().for_each(|region| self.define_phis(region.arguments(ir), &[]));
            self.define_phis(
                edge.inputs(ir, op),
                operands.get(edge.first_operand..).unwrap_or_default(),
            );
            let Some(region) = edge.target else { return Ok(true) };
            let Some(exit) = self.region(region)?.filter(|exit| exit.0 != op) else {
                return Ok(false);
            };
            ((from, operands), entered) = (exit, entered + 1);
        }
    }
}
