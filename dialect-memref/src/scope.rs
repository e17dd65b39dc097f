//! A scope for buffers on the stack.

use ir_core::prelude::*;

/// Runs its body once, and then frees what that allocated on the stack.
#[op(
    dialect = crate::MemRefDialect,
    custom_syntax,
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
        let body = self.body_region(rw).entry(rw)?;
        let ends_with_parent = self.parent_op(rw)?.restores_stack(rw)
            && self.next(rw).is_some_and(|next| next.has_trait::<ReturnLike>(rw));
        if !ends_with_parent && self.body_grows_stack(rw) {
            return None;
        }
        let end = body.terminator(rw)?;
        rw.inline_block(body, InsertPoint::Before(*self), &[]);
        let values = end.operands(rw).to_vec();
        rw.erase(end);
        rw.replace(self, values);
        Some(())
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

impl OpSyntax for AllocaScope {
    fn parse(p: &mut OpParser) -> Result {
        let types = p.optional_arrow_types()?;
        p.set_types(Self::OUTPUTS, &types);
        p.region(Self::BODY_REGION)?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text("  ");
        if !self.outputs(ir).is_empty() {
            p.text("-> (");
            p.types_of(self.outputs(ir));
            p.text(") ");
        }
        p.region(self.body_region(ir));
        p.attr_dict(&[]);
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
