//! `scf.for`.

use ir_core::prelude::*;
use ir_core::{LoopBounds, check_types};

use crate::canonicalize::for_loop;
use crate::range::trip_count;
use crate::{Scf, Yield, block_of, terminator_of, types_of};

/// Runs its body for each value from `lower_bound` up to, but not including, `upper_bound`.
///
/// The body's arguments are that value and the carried values, which start as `init_args`, are
/// replaced by what each iteration yields, and end up as the results.
#[op(
    dialect = Scf,
    custom_syntax,
    traits(RecursiveMemoryEffects, AutomaticAllocationScope),
    verify = For::verify_variable,
    canonicalize(for_loop::remove_if_trivial, for_loop::drop_idle_values, for_loop::absorb_casts),
)]
pub struct For {
    #[operand(name = "lowerBound")]
    lower_bound: Or<SignlessInteger, Index>,
    #[operand(name = "upperBound", same_type = lower_bound)]
    upper_bound: Or<SignlessInteger, Index>,
    #[operand(same_type = lower_bound)]
    step: Or<SignlessInteger, Index>,
    #[operand(name = "initArgs")]
    init_args: Vec<AnyType>,
    /// Whether the bounds are compared as unsigned numbers.
    #[attr(name = "unsignedCmp")]
    unsigned_cmp: Unit,
    #[result]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = Yield)]
    region: Region,
}

impl For {
    /// The number of operands before `init_args`.
    pub const CONTROL_OPERANDS: usize = 3;

    /// Creates a loop over `[lower, upper, step]`. `body` gets the induction variable and the carried
    /// values, and returns those of the next iteration.
    pub fn create(
        rw: &mut Rewriter,
        [lower, upper, step]: [Value; 3],
        inits: &[Value],
        body: impl FnOnce(&mut Rewriter, Value, &[Value]) -> Vec<Value>,
    ) -> Self {
        let mut types = types_of(inits, rw);
        let op = rw.create(Self::build(lower, upper, step, inits, &types));
        types.insert(0, lower.ty(rw));
        Yield::fill(rw, op.region(rw), &types, |rw, all| body(rw, all[0], &all[1..]));
        op
    }

    /// The block that it repeats.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(self.region(ir), ir)
    }

    /// The body's first argument.
    pub fn induction_var(self, ir: &Ir) -> Value {
        self.body(ir).arguments(ir)[0]
    }

    /// The arguments of the body that stand for the carried values.
    pub fn iter_args(self, ir: &Ir) -> &[Value] {
        self.region(ir).arguments(ir).get(1..).unwrap_or_default()
    }

    /// The op that ends the body.
    pub fn terminator(self, ir: &Ir) -> Yield {
        terminator_of(self.region(ir), ir)
    }

    /// The carried values of the next iteration.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        self.terminator(ir).operands(ir)
    }

    /// How often the body runs, if that is known.
    pub fn trip_count(self, ir: &Ir) -> Option<u128> {
        let range = [self.lower_bound(ir), self.upper_bound(ir), self.step(ir)];
        trip_count(ir, range.map(Mixed::from), self.unsigned_cmp(ir))
    }

    fn verify_variable(self, ir: &Ir) -> Result {
        let found = self.body(ir).argument_types(ir).take(1);
        check_types("the induction variable", found, [self.lower_bound_type(ir)].into_iter())
    }
}

impl OpSyntax for For {
    fn parse(p: &mut OpParser) -> Result {
        if p.eat("unsigned") {
            p.set_attr(Self::UNSIGNED_CMP, true);
        }
        let mut variable = p.argument_name(Type::index())?;
        for (before, field) in
            [("=", Self::LOWER_BOUND), ("to", Self::UPPER_BOUND), ("step", Self::STEP)]
        {
            p.expect(before)?;
            p.operands(field)?;
        }
        let mut arguments = p.carried_values("iter_args", Self::INIT_ARGS, Self::RESULTS)?;
        if p.eat(":") {
            variable.ty = p.ty()?;
        }
        p.set_type(Self::LOWER_BOUND, variable.ty);
        arguments.insert(0, variable);
        p.set_entry_arguments(arguments);
        p.region(Self::REGION)?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(if self.unsigned_cmp(ir) { " unsigned " } else { " " });
        p.value(self.induction_var(ir));
        for (before, &value) in [" = ", " to ", " step "].into_iter().zip(self.operands(ir)) {
            p.text(before);
            p.value(value);
        }
        p.carried_values("iter_args", self.iter_args(ir), self.init_args(ir));
        let ty = self.lower_bound_type(ir);
        if !ty.is_index() {
            p.text("  : ");
            p.ty(ty);
        }
        p.text(" ");
        p.omit_entry_arguments();
        p.region(self.region(ir));
        p.attr_dict(&["unsignedCmp"]);
    }
}

#[model]
impl RegionBranch for For {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        let skipped = if from == self.op() { Self::CONTROL_OPERANDS } else { 0 };
        let edges = [RegionEdge::enter(self.region(ir)).skip_inputs(1), RegionEdge::exit()];
        edges.map(|edge| edge.skip_operands(skipped)).into()
    }
}

#[model]
impl LoopLike for For {
    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        vec![LoopBounds {
            variable: self.induction_var(ir),
            lower: self.lower_bound(ir).into(),
            upper: self.upper_bound(ir).into(),
            step: self.step(ir).into(),
        }]
    }
}
