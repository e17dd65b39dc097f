//! A scope for buffers on the stack.

use ir_core::directives::ParenTypes;
use ir_core::prelude::*;

/// Runs its body once, and then frees what that allocated on the stack.
#[op(
    dialect = crate::MemRefDialect,
    format = "` ` ` ` (`->` custom<ParenTypes>(type($outputs))^ ` `)? `` $body_region attr-dict",
    traits(AutomaticAllocationScope, RecursiveMemoryEffects),
    canonicalize(AllocaScope::inline),
)]
pub struct AllocaScope {
    #[result(name = "results")]
    outputs: Vec<AnyType>,
    #[region(name = "bodyRegion", implicit_terminator = AllocaScopeReturn, no_arguments)]
    body_region: Region,
}

impl AllocaScope {
    /// The scope is not needed if it frees nothing, or if the scope around it ends right after it.
    fn inline(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let ends_with_parent = self.parent_op(rw)?.restores_stack(rw)
            && self.next(rw).is_some_and(|next| next.has_trait::<ReturnLike>(rw));
        let is_needed = !ends_with_parent && self.body_grows_stack(rw);
        (!is_needed).then(|| rw.replace_with_region(self, self.body_region(rw), &[]))
    }
}

#[model]
impl RegionBranch for AllocaScope {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        vec![if from == self.op() {
            RegionEdge::enter(self.body_region(ir))
        } else {
            RegionEdge::exit()
        }]
    }
}

#[model]
impl Execute for AllocaScope {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let results = machine.run(self.body_region(machine.ir()), Vec::new())?;
        machine.set_results(results)
    }
}

/// Gives the results of an [`AllocaScope`].
#[op(
    dialect = crate::MemRefDialect,
    name = "alloca_scope.return",
    format = "attr-dict ($values^ `:` type($values))?",
    traits(Pure, ReturnLike, HasParent<AllocaScope>),
)]
pub struct AllocaScopeReturn {
    #[operand(name = "results")]
    values: Vec<AnyType>,
}
