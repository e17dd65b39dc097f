//! A state that flows from op to op.

use super::flow::{Flow, Point};
use super::lattice::Worklist;
use super::{Facts, Lattice};
use crate::ir::storage::{Ir, Op};

/// A dense forward analysis: it knows one state, such as that of memory, between each two ops.
pub trait Dense {
    /// What it knows at a point.
    type State: Lattice;

    /// The state that holds whatever has happened.
    fn unknown(&self) -> Self::State;

    /// Changes the state before `op` to that after it. The ops whose regions or callee the solver
    /// follows do not come here, and after any other op with regions the state is unknown.
    fn transfer(&self, op: Op, ir: &Ir, state: &mut Self::State);

    /// The states in `root`.
    fn solve(&self, root: Op, ir: &Ir) -> States<Self::State> {
        let (flow, mut states, mut pending) = (Flow::of(root, ir), Facts::new(), Worklist::new());
        let entries = root.regions(ir).iter().filter_map(|region| region.entry(ir));
        let mut arrivals: Vec<_> = entries.map(|it| (Point::Start(it), self.unknown())).collect();
        loop {
            for (point, state) in arrivals.drain(..) {
                if states.raise(point, state, true) {
                    pending.extend(match point {
                        Point::Start(block) => block.first_op(ir),
                        Point::After(op) => op.next(ir),
                    });
                }
            }
            let Some(op) = pending.pop() else { return States(states) };
            let before = Point::before(op, ir).and_then(|point| states.get(point));
            let mut state = before.cloned().expect("an op is queued once it has a state");
            arrivals.extend(flow.hidden_entries(op).map(|it| (Point::Start(it), self.unknown())));
            let edges = flow.edges(op);
            if edges.is_none() && !op.regions(ir).is_empty() {
                state = self.unknown();
            } else if edges.is_none() || op.next(ir).is_none() && op.regions(ir).is_empty() {
                self.transfer(op, ir, &mut state);
            }
            match edges {
                Some(edges) => arrivals.extend(edges.iter().map(|edge| (edge.to, state.clone()))),
                None => arrivals.push((Point::After(op), state)),
            }
        }
    }
}

/// What a [`Dense`] analysis has found. There is no state where control never comes.
#[derive(Clone, Debug)]
pub struct States<S>(Facts<S, Point>);

impl<S: Lattice> States<S> {
    /// The state when `op` is about to run.
    pub fn before(&self, op: Op, ir: &Ir) -> Option<&S> {
        self.0.get(Point::before(op, ir)?)
    }

    /// The state when `op`, which is no terminator, has run.
    pub fn after(&self, op: Op) -> Option<&S> {
        self.0.get(Point::After(op))
    }
}
