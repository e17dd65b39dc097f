//! `scf.forall` and its terminator.

use dialect_tensor::ParallelInsertSlice;
use ir_core::prelude::*;
use ir_core::{
    LoopBounds, MixedField, RegionStyle, check_types, directives::ParenIndexList,
    traits::CombinesInParallel,
};

use crate::canonicalize::forall;
use crate::parallel::edges_without_values;
use crate::range::grid;
use crate::{Scf, block_of, terminator_of, types_of};

/// Runs its body for each point of a grid, in any order or at once.
///
/// The body's arguments are the induction variables and the shared tensors, which start as `outputs`
/// and end up as the results. Iterations change them only in `scf.forall.in_parallel`.
#[op(
    dialect = Scf,
    custom_syntax,
    traits(RecursiveMemoryEffects, AutomaticAllocationScope),
    verify = Forall::verify_loop,
    canonicalize(
        forall::inline_constant_range,
        forall::drop_idle_outputs,
        forall::drop_trivial_dims,
        forall::absorb_casts,
    ),
)]
pub struct Forall {
    #[operand(name = "dynamicLowerBound")]
    dynamic_lower_bound: Vec<Index>,
    #[operand(name = "dynamicUpperBound")]
    dynamic_upper_bound: Vec<Index>,
    #[operand(name = "dynamicStep")]
    dynamic_step: Vec<Index>,
    #[attr(name = "staticLowerBound")]
    static_lower_bound: Vec<i64>,
    #[attr(name = "staticUpperBound")]
    static_upper_bound: Vec<i64>,
    #[attr(name = "staticStep")]
    static_step: Vec<i64>,
    #[operand]
    outputs: Vec<RankedTensor>,
    /// For each induction variable, the part of a device that it is spread over.
    #[attr]
    mapping: Option<ArrayAttr>,
    #[result]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = InParallel)]
    region: Region,
}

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

/// An op that may stand in `scf.forall.in_parallel`, where it updates shared tensors.
#[interface]
pub trait ParallelCombining {
    /// The tensors that it updates.
    fn destinations(&self, ir: &Ir) -> Vec<Value>;
}

#[model]
struct Insertion(ParallelInsertSlice);

#[model]
impl ParallelCombining for Insertion {
    fn destinations(&self, ir: &Ir) -> Vec<Value> {
        vec![self.0.dest(ir)]
    }
}

/// The keyword before each list of the range, and the two fields that hold it.
const RANGE: [(&str, OperandField, AttrField<Vec<i64>>); 3] = [
    ("=", Forall::DYNAMIC_LOWER_BOUND, Forall::STATIC_LOWER_BOUND),
    ("to", Forall::DYNAMIC_UPPER_BOUND, Forall::STATIC_UPPER_BOUND),
    ("step", Forall::DYNAMIC_STEP, Forall::STATIC_STEP),
];

impl Forall {
    /// Describes a loop over `[lower, upper, step]`, with an empty region.
    pub fn build_mixed(ir: &Ir, range: [&[Mixed]; 3], outputs: &[Value]) -> ForallBuilder {
        let [lower, upper, step] = range.map(Mixed::split);
        let types = types_of(outputs, ir);
        Self::build(&lower.1, &upper.1, &step.1, &lower.0, &upper.0, &step.0, outputs, &types)
    }

    /// Creates a loop over `[lower, upper, step]`. `body` gets the induction variables, the shared
    /// tensors, and the place for the ops that update them.
    pub fn create(
        rw: &mut Rewriter,
        range: [&[Mixed]; 3],
        outputs: &[Value],
        body: impl FnOnce(&mut Rewriter, &[Value], &[Value], InsertPoint),
    ) -> Self {
        let (op, rank) = (rw.create(Self::build_mixed(rw, range, outputs)), range[0].len());
        let types = [vec![Type::index(); rank], types_of(outputs, rw)].concat();
        rw.build_block(op.region(rw), &types, |rw, arguments| {
            let end = rw.create(InParallel::build());
            let updates = rw.add_block(end.region(rw), &[]);
            rw.set_point(InsertPoint::Before(end.op()));
            body(rw, &arguments[..rank], &arguments[rank..], InsertPoint::End(updates));
        });
        op
    }

    /// The number of induction variables.
    pub fn rank(self, ir: &Ir) -> usize {
        self.static_lower_bound(ir).len()
    }

    /// The lower bounds, the upper bounds and the steps.
    pub fn range(self, ir: &Ir) -> [Vec<Mixed>; 3] {
        let op = self.op();
        RANGE.map(|(_, values, statics)| Mixed::join(statics.value(op, ir), values.values(op, ir)))
    }

    /// Replaces the [`range`](Self::range), and leaves the body's arguments as they are.
    pub fn set_range(self, ir: &mut Ir, range: &[Vec<Mixed>; 3]) {
        for ((_, values, statics), list) in RANGE.into_iter().zip(range) {
            MixedField::new(values, statics).set(self.op(), ir, list);
        }
    }

    /// Whether all variables start at 0 and go up by 1.
    pub fn is_normalized(self, ir: &Ir) -> bool {
        let all_are =
            |list: &[Mixed], value| list.iter().all(|it| it.constant_int(ir) == Some(value));
        let [lower, _, step] = self.range(ir);
        all_are(&lower, 0) && all_are(&step, 1)
    }

    /// The block that it repeats.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(self.region(ir), ir)
    }

    /// The body's first arguments.
    pub fn induction_vars(self, ir: &Ir) -> &[Value] {
        self.region(ir).arguments(ir).get(..self.rank(ir)).unwrap_or_default()
    }

    /// The arguments of the body that stand for the shared tensors.
    pub fn shared_outs(self, ir: &Ir) -> &[Value] {
        self.region(ir).arguments(ir).get(self.rank(ir)..).unwrap_or_default()
    }

    /// The position of `value` among the [`shared_outs`](Self::shared_outs), outputs and results.
    pub fn shared_position(self, ir: &Ir, value: Value) -> Option<usize> {
        match value.definition(ir) {
            Definition::Argument(block, index) if block == self.body(ir) => {
                index.checked_sub(self.rank(ir))
            }
            _ => None,
        }
    }

    /// The op that ends the body.
    pub fn terminator(self, ir: &Ir) -> InParallel {
        terminator_of(self.region(ir), ir)
    }

    fn verify_loop(self, ir: &Ir) -> Result {
        let (op, rank) = (self.op(), self.rank(ir));
        for (_, values, statics) in RANGE {
            MixedField::new(values, statics).verify(op, ir, rank)?;
        }
        let outputs = types_of(self.outputs(ir), ir);
        check_types("its results", self.result_types(ir), outputs.iter().copied())?;
        let arguments = [vec![Type::index(); rank], outputs].concat();
        check_types(
            "the body's arguments",
            self.body(ir).argument_types(ir),
            arguments.into_iter(),
        )?;
        self.mapping(ir).filter(|it| !it.is_empty()).map_or(Ok(()), |it| verify_mapping(it, rank))
    }
}

/// The attributes belong to a device's dialect, which need not be linked.
fn verify_mapping(mapping: ArrayAttr, rank: usize) -> Result {
    let mut count = 0;
    for entry in mapping.iter() {
        let text = entry.to_string();
        ensure!(
            text.starts_with('#'),
            "`mapping` takes attributes of a device's dialect, found {text}"
        );
        count += usize::from(!text.starts_with("#gpu.mask<"));
    }
    ensure!(count == rank, "has {rank} induction variables, but `mapping` is for {count}");
    Ok(())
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

impl OpSyntax for Forall {
    fn parse(p: &mut OpParser) -> Result {
        let mut arguments = p.induction_variables()?;
        if p.eat("in") {
            ParenIndexList::parse(p, Self::DYNAMIC_UPPER_BOUND, Self::STATIC_UPPER_BOUND)?;
            p.set_attr(Self::STATIC_LOWER_BOUND, &vec![0; arguments.len()]);
            p.set_attr(Self::STATIC_STEP, &vec![1; arguments.len()]);
        } else {
            for (before, values, statics) in RANGE {
                p.expect(before)?;
                ParenIndexList::parse(p, values, statics)?;
            }
        }
        arguments.extend(p.carried_values("shared_outs", Self::OUTPUTS, Self::RESULTS)?);
        p.set_entry_arguments(arguments);
        p.region(Self::REGION)?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.paren_values(self.induction_vars(ir));
        if self.is_normalized(ir) {
            p.text(" in ");
            ParenIndexList::print(p, Self::DYNAMIC_UPPER_BOUND, Self::STATIC_UPPER_BOUND);
        } else {
            for (before, values, statics) in RANGE {
                write!(p, " {before} ");
                ParenIndexList::print(p, values, statics);
            }
        }
        p.carried_values("shared_outs", self.shared_outs(ir), self.outputs(ir));
        p.text(" ");
        let style =
            RegionStyle::FULL.entry_arguments(false).terminator(!self.outputs(ir).is_empty());
        p.region_with(self.region(ir), style);
        p.attr_dict(&["staticLowerBound", "staticUpperBound", "staticStep"]);
    }
}

#[model]
impl RegionBranch for Forall {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        edges_without_values(self.op(), ir, from)
    }
}

#[model]
impl LoopLike for Forall {
    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        grid(self.induction_vars(ir), self.range(ir))
    }

    fn is_parallel(&self, _: &Ir) -> bool {
        true
    }
}
