//! `scf.while` and `scf.condition`.

use ir_core::Conditional;
use ir_core::prelude::*;

use crate::canonicalize::while_loop;
use crate::{Scf, Yield, block_of, terminator_of};

/// Runs `before`, and then `after` and `before` again for as long as the condition of `before` holds.
///
/// `before` gets `inits` at first, and later what `after` yields. The values of the condition go to
/// `after` or, in the end, become the results.
#[op(
    dialect = Scf,
    format = "(` ` `(` assign($before_arguments, $inits)^ `)`)? `:` functional-type($inits, $results)
              $before `do` $after attr-dict-with-keyword",
    traits(RecursiveMemoryEffects),
    canonicalize(
        while_loop::inline_if_never_repeated,
        while_loop::use_known_condition,
        while_loop::drop_idle_arguments,
        while_loop::drop_idle_results,
        while_loop::move_if_into_body,
    ),
)]
pub struct While {
    #[operand]
    inits: Vec<AnyType>,
    #[result]
    results: Vec<AnyType>,
    #[region(single_block, terminator = Condition)]
    before: Region,
    #[region(single_block, terminator = Yield)]
    after: Region,
    #[argument(of = before, same_type = inits)]
    before_arguments: Vec<AnyType>,
    #[argument(of = after, same_type = results)]
    after_arguments: Vec<AnyType>,
}

/// Ends the first region of an `scf.while`, and says whether the loop goes on.
#[op(
    dialect = Scf,
    format = "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
    traits(Pure, Terminator, HasParent<While>),
)]
pub struct Condition {
    #[operand]
    condition: I1,
    #[operand]
    args: Vec<AnyType>,
}

impl While {
    /// Creates a loop with results of these types. `before` returns the condition and its values.
    pub fn create(
        rw: &mut Rewriter,
        inits: &[Value],
        types: &[Type],
        before: impl FnOnce(&mut Rewriter, &[Value]) -> (Value, Vec<Value>),
        after: impl FnOnce(&mut Rewriter, &[Value]) -> Vec<Value>,
    ) -> Self {
        let op = rw.create(Self::build(inits, types));
        rw.build_body(op.before(rw), |rw, arguments| {
            let (condition, values) = before(rw, arguments);
            rw.create(Condition::build(condition, &values));
        });
        Yield::fill(rw, op.after(rw), after);
        op
    }

    /// The block of `before`.
    pub fn before_block(self, ir: &Ir) -> Block {
        block_of(self.before(ir), ir)
    }

    /// The block of `after`.
    pub fn after_block(self, ir: &Ir) -> Block {
        block_of(self.after(ir), ir)
    }

    /// The op that ends `before`.
    pub fn condition_op(self, ir: &Ir) -> Condition {
        terminator_of(self.before(ir), ir)
    }

    /// The op that ends `after`.
    pub fn yield_op(self, ir: &Ir) -> Yield {
        terminator_of(self.after(ir), ir)
    }
}

#[model]
impl RegionBranch for While {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        if !from.is::<Condition>(ir) {
            return vec![RegionEdge::enter(self.before(ir))];
        }
        [RegionEdge::enter(self.after(ir)), RegionEdge::exit()].map(|it| it.skip_operands(1)).into()
    }
}

#[model]
impl LoopLike for While {}

#[model]
impl Conditional for Condition {}

#[model]
impl Execute for While {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let (end, mut carried) = (self.condition_op(ir), machine.take(self.inits(ir)));
        let (before, after, condition) = (self.before(ir), self.after(ir), end.condition(ir));
        loop {
            carried = machine.run(before, carried)?.into_iter().skip(1).collect();
            if !machine.get::<bool>(condition).map_err(|error| end.blame(ir, error))? {
                return machine.set_results(carried);
            }
            carried = machine.run(after, carried)?;
        }
    }
}
