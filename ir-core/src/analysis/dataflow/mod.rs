//! A dataflow solver: finds the least fixed point of an analysis over a [`Lattice`] of your own,
//! through branches, regions and calls.
//!
//! An analysis says what one ordinary op does to facts. The solver does the rest, from the successors
//! that ops declare and from `RegionBranch`, `CallLike` and [`Conditional`](crate::Conditional).
//! [`Forward`] and [`Backward`] are sparse: they keep a fact for each value. [`Dense`] keeps a state
//! for each point in the program.
//!
//! The solver is optimistic. A value starts with no fact, and facts only ever rise, so a loop's value
//! keeps the fact that it enters with unless an iteration gives it another. Where control comes from
//! or goes to code that the solver cannot see, such as the callers of a public function or a region
//! of an op with no `RegionBranch`, the analysis's `unknown` applies. A function has one set of facts
//! for all its callers.

mod backward;
mod dense;
mod flow;
mod forward;
mod lattice;

pub use self::backward::Backward;
pub use self::dense::{Dense, States};
pub use self::forward::Forward;
pub use self::lattice::{Facts, Flat, Lattice};
