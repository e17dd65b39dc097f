//! A scope for buffers on the stack.

use ir_core::prelude::*;

/// Runs its body once, and then frees what that allocated on the stack.
#[op(
    dialect = crate::MemRefDialect,
    custom_syntax,
    traits(AutomaticAllocationScope, RecursiveMemoryEffects),
)]
pub struct AllocaScope {
    #[result(name = "results")]
    outputs: Vec<AnyType>,
    #[region(name = "bodyRegion", implicit_terminator = AllocaScopeReturn, no_arguments)]
    body_region: Region,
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
