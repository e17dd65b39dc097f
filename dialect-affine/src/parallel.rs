//! `affine.parallel`.

use dialect_arith::AtomicRmwKind;
use ir_core::eval::grid_points;
use ir_core::prelude::*;
use ir_core::{LoopBounds, PartialSyntax, ValueName, check_types};

use crate::identifier::{Scope, verify_input_count};
use crate::min_max::Pick;
use crate::syntax::{ExprReader, can_be_written, write_exprs};
use crate::{Affine, AffineValueMap, Yield};

/// Runs its body for each point of a grid, in any order or at once. Each result combines what all
/// iterations yield, as its entry of `reductions` says.
///
/// The results of each map form one group for each variable, which goes from the greatest of its
/// lower group up to the least of its upper group.
#[op(
    dialect = Affine,
    custom_syntax,
    traits(RecursiveMemoryEffects, AutomaticAllocationScope),
    verify = Parallel::verify_loop,
    canonicalize(Parallel::simplify_bounds),
)]
pub struct Parallel {
    #[attr]
    reductions: Array<AtomicRmwKind>,
    #[attr(name = "lowerBoundsMap")]
    lower_bounds_map: AffineMap,
    /// The size of each group of lower bounds.
    #[attr(name = "lowerBoundsGroups")]
    lower_bounds_groups: DenseElementsAttr,
    #[attr(name = "upperBoundsMap")]
    upper_bounds_map: AffineMap,
    /// The size of each group of upper bounds.
    #[attr(name = "upperBoundsGroups")]
    upper_bounds_groups: DenseElementsAttr,
    #[attr]
    steps: Array<i64>,
    /// The operands of the lower map, followed by those of the upper one.
    #[operand(name = "mapOperands")]
    map_operands: Vec<Index>,
    #[result]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = Yield)]
    region: Region,
    #[argument]
    induction_vars: Vec<Index>,
}

/// The lower or the upper bounds: which of a group counts, the map and the groups.
#[derive(Clone, Copy)]
struct Bounds(Pick, AttrField<AffineMap>, AttrField<DenseElementsAttr>);

const LOWER: Bounds = Bounds(Pick::Max, Parallel::LOWER_BOUNDS_MAP, Parallel::LOWER_BOUNDS_GROUPS);
const UPPER: Bounds = Bounds(Pick::Min, Parallel::UPPER_BOUNDS_MAP, Parallel::UPPER_BOUNDS_GROUPS);

impl Parallel {
    /// The maps of the lower and of the upper bounds, with their operands.
    pub fn value_maps(self, ir: &Ir) -> [AffineValueMap; 2] {
        let (lower, upper) = (self.lower_bounds_map(ir), self.upper_bounds_map(ir));
        let operands = self.map_operands(ir).split_at(lower.input_count());
        [AffineValueMap::new(lower, operands.0), AffineValueMap::new(upper, operands.1)]
    }

    /// For each variable, the maps of its lower and of its upper bounds.
    pub fn ranges(self, ir: &Ir) -> Vec<[AffineValueMap; 2]> {
        let [lower, upper] = self.value_maps(ir);
        let groups = |bounds: Bounds, all: AffineValueMap| {
            let groups = bounds.groups(self.op(), ir, all.map().results());
            groups.map(move |group| all.clone().with_results(group.iter().copied()))
        };
        groups(LOWER, lower).zip(groups(UPPER, upper)).map(Into::into).collect()
    }

    fn verify_loop(self, ir: &Ir) -> Result {
        let (rank, variables) = (self.steps(ir).len(), self.induction_vars(ir));
        let indices = std::iter::repeat_n(Type::index(), rank);
        check_types("the body's arguments", variables.iter().map(|it| it.ty(ir)), indices)?;
        LOWER.verify(self, ir, "lower")?;
        UPPER.verify(self, ir, "upper")?;
        let (kinds, results) = (self.reductions(ir), self.results(ir).len());
        ensure!(kinds.len() == results, "has {results} results, but {} reductions", kinds.len());
        for (kind, ty) in kinds.iter().zip(self.result_types(ir)) {
            ensure!(can_reduce(kind, ty), "cannot reduce {ty} by \"{kind}\"");
        }
        let inputs =
            self.lower_bounds_map(ir).input_count() + self.upper_bounds_map(ir).input_count();
        verify_input_count(
            "its bounds",
            AffineMap::new(inputs, 0, &[]),
            self.map_operands(ir).len(),
        )?;
        let verify =
            |it: &AffineValueMap| Scope::verify(self.op(), it.operands(), it.map().dim_count(), ir);
        self.value_maps(ir).iter().try_for_each(verify)
    }

    fn simplify_bounds(self, rw: &mut Rewriter) -> Option<()> {
        let old = self.value_maps(rw);
        let [lower, upper] =
            Some(old.clone().map(|it| it.simplified(rw))).filter(|new| *new != old)?;
        self.set_lower_bounds_map(rw, lower.map());
        self.set_upper_bounds_map(rw, upper.map());
        self.set_map_operands(rw, &[lower.operands(), upper.operands()].concat());
        Some(())
    }
}

fn can_reduce(kind: AtomicRmwKind, ty: Type) -> bool {
    use AtomicRmwKind::*;
    match kind {
        Assign => true,
        Addf | Mulf | Maximumf | Minimumf => ty.is_float(),
        Addi | Muli | Andi | Ori => ty.is_integer(),
        Maxs | Mins => ty.cast::<IntegerType>().is_some_and(IntegerType::is_signed),
        Maxu | Minu => ty.cast::<IntegerType>().is_some_and(IntegerType::is_unsigned),
        _ => false,
    }
}

impl Bounds {
    /// Divides a list with an entry for each result of the map.
    fn groups<'a, T>(
        self,
        op: Op,
        ir: &Ir,
        mut rest: &'a [T],
    ) -> impl Iterator<Item = &'a [T]> + use<'a, T> {
        let sizes = self.2.value(op, ir).to_i64s().unwrap_or_default();
        sizes.into_iter().map(move |size| rest.split_off(..size as usize).unwrap_or_default())
    }

    /// The bound of each variable, given the results of the map.
    fn pick(self, op: Op, ir: &Ir, results: &[i64]) -> Vec<i64> {
        self.groups(op, ir, results)
            .filter_map(|group| self.0.among(group.iter().copied()))
            .collect()
    }

    fn verify(self, op: Parallel, ir: &Ir, what: &str) -> Result {
        let (groups, rank) = (self.2.value(op.op(), ir), op.steps(ir).len());
        ensure!(
            groups.element_type() == Type::i32(),
            "needs i32 as the sizes of its {what} groups"
        );
        ensure!(
            groups.len() == rank,
            "has {rank} induction variables, but {} {what} bounds",
            groups.len()
        );
        let sizes = groups.to_i64s().unwrap_or_default();
        ensure!(sizes.iter().all(|&size| size > 0), "has an empty group of {what} bounds");
        let (wanted, found) = (sizes.iter().sum::<i64>(), self.1.value(op.op(), ir).result_count());
        ensure!(wanted == found as i64, "needs {wanted} results in its {what} map, found {found}");
        Ok(())
    }

    /// Reads the bounds into their two attributes, and returns their operands.
    fn parse(self, p: &mut OpParser) -> Result<Vec<ValueName>> {
        let (mut reader, mut results) = (ExprReader::default(), Vec::new());
        let sizes = p.list("(", ")", |p| {
            reader.forget_roles();
            let group = if p.eat(self.0.keyword()) {
                p.list("(", ")", |p| reader.expr(p))?
            } else {
                vec![reader.expr(p)?]
            };
            results.extend_from_slice(&group);
            Ok(group.len() as i64)
        })?;
        let (map, operands) = reader.finish(&results);
        let ty = RankedTensorType::new(&[sizes.len() as i64], Type::i32());
        p.set_attr(self.1, map);
        p.set_attr(self.2, DenseElementsAttr::from_i64s(ty, &sizes)?);
        Ok(operands)
    }

    fn print(self, p: &mut OpPrinter, bounds: &AffineValueMap) {
        let inputs = bounds.operands().split_at(bounds.map().dim_count());
        p.text("(");
        p.commas(self.groups(p.op(), p.ir(), bounds.map().results()), |p, group| {
            if group.len() == 1 {
                return write_exprs(p, group, inputs);
            }
            write!(p, "{}(", self.0.keyword());
            write_exprs(p, group, inputs);
            p.text(")");
        });
        p.text(")");
    }
}

fn parse_step(p: &mut OpParser) -> Result<i64> {
    let start = p.position();
    let step = ExprReader::default().expr(p)?.as_constant();
    step.ok_or_else(|| p.error_at(start, "expected a number as the step"))
}

fn parse_reduction(p: &mut OpParser) -> Result<AtomicRmwKind> {
    let (start, name) = (p.position(), p.string()?);
    let kind =
        (0..).map_while(AtomicRmwKind::from_bits).find(|kind| kind.to_string() == name.as_str());
    kind.ok_or_else(|| p.error_at(start, format_args!("{name} is no kind of reduction")))
}

#[model]
impl PartialSyntax for Parallel {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        self.value_maps(ir).iter().all(|it| can_be_written(it.map(), it.operands()))
    }
}

impl OpSyntax for Parallel {
    fn parse(p: &mut OpParser) -> Result {
        p.expect("(")?;
        p.arguments(Self::INDUCTION_VARS)?;
        let rank = p.arguments_of(Self::INDUCTION_VARS).len();
        p.expect(")")?;
        p.expect("=")?;
        let mut operands = LOWER.parse(p)?;
        p.expect("to")?;
        operands.extend(UPPER.parse(p)?);
        p.set_operands(Self::MAP_OPERANDS, &operands);
        let steps = if p.eat("step") { p.list("(", ")", parse_step)? } else { vec![1; rank] };
        p.set_attr(Self::STEPS, steps.into());
        let mut reductions = Vec::new();
        if p.eat("reduce") {
            p.expect("(")?;
            reductions = p.separated(parse_reduction)?;
            p.expect(")")?;
        }
        p.set_attr(Self::REDUCTIONS, reductions.into());
        let types = p.optional_arrow_types()?;
        p.set_types(Self::RESULTS, &types);
        p.region(Self::REGION)?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        let [lower, upper] = self.value_maps(ir);
        p.text(" (");
        p.arguments(Self::INDUCTION_VARS);
        p.text(") = ");
        LOWER.print(p, &lower);
        p.text(" to ");
        UPPER.print(p, &upper);
        if self.steps(ir).iter().any(|step| step != 1) {
            p.text(" step (");
            p.commas(self.steps(ir).iter(), |p, step| p.integer(step));
            p.text(")");
        }
        if !self.results(ir).is_empty() {
            p.text(" reduce (");
            p.commas(self.reductions(ir).iter(), |p, kind| p.string(kind.to_string()));
            p.text(") -> (");
            p.types_of(self.results(ir));
            p.text(")");
        }
        p.text(" ");
        p.region(self.region(ir));
        let bounds = ["lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups"];
        p.attr_dict(&[&bounds[..], &["reductions", "steps"]].concat());
    }
}

#[model]
impl LoopLike for Parallel {
    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        let rows = self.induction_vars(ir).iter().zip(self.ranges(ir)).zip(self.steps(ir).iter());
        let bounds = rows.map(|((&variable, [lower, upper]), step)| {
            let (lower, upper, step) = (lower.as_mixed()?, upper.as_mixed()?, Mixed::index(step));
            Some(LoopBounds { variable, lower, upper, step })
        });
        bounds.collect::<Option<_>>().unwrap_or_default()
    }

    fn is_parallel(&self, _: &Ir) -> bool {
        true
    }
}

#[model]
impl Execute for Parallel {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let (op, ir) = (self.op(), machine.ir());
        let [lower, upper] = self.value_maps(ir).map(|bounds| bounds.run(machine));
        let (lower, upper) = (LOWER.pick(op, ir, &lower?), UPPER.pick(op, ir, &upper?));
        let points = grid_points(&lower, &upper, &Vec::from_iter(self.steps(ir).iter()))?;
        let start = |(kind, ty): (AtomicRmwKind, Type)| {
            kind.identity(ty).map_or(Ok(Datum::POISON), |it| Datum::of_constant(it, ir.context()))
        };
        let kinds = self.reductions(ir);
        let mut totals: Vec<_> =
            kinds.iter().zip(self.result_types(ir)).map(start).collect::<Result<_>>()?;
        machine.in_parallel(points, |machine, point| {
            let values = machine.run(self.region(ir), point)?;
            for ((total, value), kind) in totals.iter_mut().zip(values).zip(kinds.iter()) {
                *total = kind.combine(total.clone(), value);
            }
            Ok(())
        })?;
        machine.set_results(totals)
    }
}
