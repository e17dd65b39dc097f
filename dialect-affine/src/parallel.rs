//! `affine.parallel`.

use dialect_arith::AtomicRmwKind;
use ir_core::prelude::*;
use ir_core::{ValueName, check_types};

use crate::identifier::{Scope, verify_input_count};
use crate::syntax::{ExprReader, write_exprs};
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
}

/// The lower or the upper bounds: the word before a group of several, the map and the groups.
#[derive(Clone, Copy)]
struct Bounds(&'static str, AttrField<AffineMap>, AttrField<DenseElementsAttr>);

const LOWER: Bounds = Bounds("max", Parallel::LOWER_BOUNDS_MAP, Parallel::LOWER_BOUNDS_GROUPS);
const UPPER: Bounds = Bounds("min", Parallel::UPPER_BOUNDS_MAP, Parallel::UPPER_BOUNDS_GROUPS);

impl Parallel {
    /// The body's arguments.
    pub fn induction_vars(self, ir: &Ir) -> &[Value] {
        self.region(ir).arguments(ir)
    }

    /// The maps of the lower and of the upper bounds, with their operands.
    pub fn value_maps(self, ir: &Ir) -> [AffineValueMap; 2] {
        let (lower, upper) = (self.lower_bounds_map(ir), self.upper_bounds_map(ir));
        let operands = self.map_operands(ir).split_at(lower.input_count());
        [AffineValueMap::new(lower, operands.0), AffineValueMap::new(upper, operands.1)]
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
        let scope = Scope::around(self.op(), ir);
        self.value_maps(ir)
            .iter()
            .try_for_each(|it| scope.verify(it.operands(), it.map().dim_count(), ir))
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
            let group = if p.eat(self.0) {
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
        let mut rest = bounds.map().results();
        p.text("(");
        p.commas(self.2.value(p.op(), p.ir()).to_i64s().unwrap_or_default(), |p, size| {
            let group = rest.split_off(..size as usize).unwrap_or_default();
            if size == 1 {
                return write_exprs(p, group, inputs);
            }
            write!(p, "{}(", self.0);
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

impl OpSyntax for Parallel {
    fn parse(p: &mut OpParser) -> Result {
        let variables = p.induction_variables()?;
        p.expect("=")?;
        let mut operands = LOWER.parse(p)?;
        p.expect("to")?;
        operands.extend(UPPER.parse(p)?);
        p.set_operands(Self::MAP_OPERANDS, &operands);
        let steps =
            if p.eat("step") { p.list("(", ")", parse_step)? } else { vec![1; variables.len()] };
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
        p.set_entry_arguments(variables);
        p.region(Self::REGION)?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        let [lower, upper] = self.value_maps(ir);
        p.text(" ");
        p.paren_values(self.induction_vars(ir));
        p.text(" = ");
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
        p.omit_entry_arguments();
        p.region(self.region(ir));
        let bounds = ["lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups"];
        p.attr_dict(&[&bounds[..], &["reductions", "steps"]].concat());
    }
}

#[model]
impl LoopLike for Parallel {
    fn is_parallel(&self, _: &Ir) -> bool {
        true
    }
}
