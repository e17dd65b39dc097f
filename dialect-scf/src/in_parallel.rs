//! `scf.forall.in_parallel`, and the ops that may stand in it.

use dialect_tensor::ParallelInsertSlice;
use ir_core::eval::unsupported;
use ir_core::prelude::*;
use ir_core::{dropped_dims, traits::CombinesInParallel};

use crate::{Forall, Scf, block_of};

/// Ends the body of an `scf.forall`, and holds the ops that put its work into the shared tensors.
#[op(
    dialect = Scf,
    name = "forall.in_parallel",
    format = "$region attr-dict",
    traits(Pure, Terminator, CombinesInParallel, HasParent<Forall>),
    verify = InParallel::verify_updates,
)]
pub struct InParallel {
    #[region(single_block, no_terminator, no_arguments, graph)]
    region: Region,
}

impl InParallel {
    /// The block that holds its ops.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(self.region(ir), ir)
    }

    fn verify_updates(self, ir: &Ir) -> Result {
        let Some(forall) = self.parent_op(ir).and_then(|op| op.cast::<Forall>(ir)) else {
            return Ok(());
        };
        for op in self.body(ir).ops(ir) {
            let Some(update) = op.interface::<dyn ParallelCombining>(ir) else {
                bail!("holds only ops that update a shared tensor, found `{}`", op.name(ir));
            };
            if update.destinations(ir).iter().any(|&it| forall.shared_position(ir, it).is_none()) {
                return Err(op.error(ir, "may update only the `shared_outs` of its `scf.forall`"));
            }
        }
        Ok(())
    }
}

/// An op that may stand in `scf.forall.in_parallel`, where it updates shared tensors.
#[interface]
pub trait ParallelCombining {
    /// The operands that are the tensors which it updates.
    fn destinations(&self, ir: &Ir) -> Vec<Value>;

    /// Writes one iteration's share into `results`, the loop's result so far for each destination.
    ///
    /// It gets its other operands from `machine`; no update changes those. An update that iterations may
    /// make in any order, such as adding to an element, does not race if it is made
    /// [atomically](Machine::atomically).
    fn combine(&self, _: &mut Machine<'_>, _results: &[Elements]) -> Result {
        Err(unsupported("its model of `ParallelCombining` has no `combine`"))
    }
}

#[model]
struct Insertion(ParallelInsertSlice);

#[model]
impl ParallelCombining for Insertion {
    fn destinations(&self, ir: &Ir) -> Vec<Value> {
        vec![self.0.dest(ir)]
    }

    fn combine(&self, machine: &mut Machine<'_>, results: &[Elements]) -> Result {
        let ir = machine.ir();
        let (source, slice) = (machine.get::<Elements>(self.0.source(ir))?, self.0.slice(ir));
        let [offsets, sizes, strides] =
            [slice.offsets, slice.sizes, slice.strides].map(|it| machine.get_mixed(&it));
        let part = results[0].slice(&offsets?, &sizes?, &strides?)?;
        let (sizes, found) = (part.sizes(), source.sizes());
        ensure!(
            dropped_dims(sizes, found).is_some(),
            "puts the sizes {found:?} into a slice of {sizes:?}"
        );
        part.copy_from(&source.reshape(sizes)?)
    }
}

/// Whether each use of a shared tensor is as a destination, so that nothing reads it.
pub(crate) fn is_only_updated(shared: Value, ir: &Ir) -> bool {
    let count = |values: &[Value]| values.iter().filter(|&&it| it == shared).count();
    shared.users(ir).all(|user| {
        let update = user.interface::<dyn ParallelCombining>(ir);
        update.is_some_and(|it| count(&it.destinations(ir)) == count(user.operands(ir)))
    })
}

/// A loop that is running, with its results so far.
pub(crate) struct Results(pub Forall, pub Vec<Elements>);

impl Results {
    fn of(&self, shared: Value, ir: &Ir) -> Option<Elements> {
        self.1.get(self.0.shared_position(ir, shared)?).cloned()
    }
}

#[model]
impl Execute for InParallel {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        for update in
            self.body(ir).ops(ir).filter_map(|op| op.interface::<dyn ParallelCombining>(ir))
        {
            let result = |shared| machine.enclosing::<Results>()?.of(shared, ir);
            let results: Option<Vec<_>> = update.destinations(ir).into_iter().map(result).collect();
            let Some(results) = results else { bail!("runs outside of its `scf.forall`") };
            update.combine(machine, &results).map_err(|error| update.op().blame(ir, error))?;
        }
        Ok(())
    }
}
