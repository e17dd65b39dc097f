//! `affine.for`.

use ir_core::eval::grid_points;
use ir_core::prelude::*;
use ir_core::{Coarsened, LoopBounds, PartialSyntax, directives::ParenTypes};

use crate::identifier::verify_inputs;
use crate::meaning::is_total;
use crate::min_max::Pick;
use crate::syntax::MapOperands;
use crate::unroll::Span;
use crate::value_map::MapFields;
use crate::{Affine, AffineValueMap, Apply, Yield};

/// Runs its body for each value from the greatest result of one map up to, but not including, the
/// least result of another.
///
/// The carried values start as `inits`, are replaced by what each iteration yields, and end up as the
/// results. Unless the body never runs, the step must be positive, and adding it must not overflow.
#[op(
    dialect = Affine,
    format = r#"custom<Variable>($induction_var)
                `=` custom<Bound>($lower_bound_map, $lower_bound_operands, "Pick::Max")
                `to` custom<Bound>($upper_bound_map, $upper_bound_operands, "Pick::Min") `` custom<Step>($step)
                (`iter_args` `(` assign($iter_args, $inits)^ `)` `->` custom<ParenTypes>(type($results)))?
                $region attr-dict"#,
    speculatable = For::always_ends,
    traits(RecursiveMemoryEffects, AutomaticAllocationScope),
    verify = For::verify_range,
    canonicalize(For::simplify_bounds, For::erase_if_never_run, For::forward_if_empty),
)]
pub struct For {
    #[operand(name = "lowerBoundOperands")]
    lower_bound_operands: Vec<Index>,
    #[operand(name = "upperBoundOperands")]
    upper_bound_operands: Vec<Index>,
    #[operand]
    inits: Vec<AnyType>,
    #[attr(name = "lowerBoundMap")]
    lower_bound_map: AffineMap,
    #[attr(name = "upperBoundMap")]
    upper_bound_map: AffineMap,
    #[attr]
    step: Index,
    #[result(same_type = inits)]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = Yield)]
    region: Region,
    #[argument]
    induction_var: Index,
    #[argument(same_type = inits)]
    iter_args: Vec<AnyType>,
}

pub(crate) const LOWER: MapFields = MapFields(For::LOWER_BOUND_MAP, For::LOWER_BOUND_OPERANDS);
pub(crate) const UPPER: MapFields = MapFields(For::UPPER_BOUND_MAP, For::UPPER_BOUND_OPERANDS);

impl For {
    /// Creates a loop over `[lower, upper]`. `body` gets the induction variable and the carried
    /// values, and returns those of the next iteration.
    pub fn create(
        rw: &mut Rewriter,
        [lower, upper]: [AffineValueMap; 2],
        step: i64,
        inits: &[Value],
        body: impl FnOnce(&mut Rewriter, Value, &[Value]) -> Vec<Value>,
    ) -> Self {
        let (from, to) = (lower.operands(), upper.operands());
        let op = rw.create(Self::build(from, to, inits, lower.map(), upper.map(), step));
        rw.build_body(op.region(rw), |rw, all| {
            Yield::build(&body(rw, all[0], &all[1..])).create(rw)
        });
        op
    }

    /// The loop whose induction variable is `value`.
    pub fn of_variable(value: Value, ir: &Ir) -> Option<Self> {
        let Definition::Argument(block, 0) = value.definition(ir) else { return None };
        block.parent_op(ir)?.cast(ir)
    }

    /// The block that it repeats.
    pub fn body(self, ir: &Ir) -> Block {
        self.region(ir).entry(ir).expect("a loop has a body")
    }

    /// The carried values of the next iteration.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        self.region(ir).terminator(ir).map_or(&[], |end| end.operands(ir))
    }

    /// The map whose greatest result is the first value.
    pub fn lower_bound(self, ir: &Ir) -> AffineValueMap {
        LOWER.get(self.op(), ir)
    }

    /// The map at whose least result it stops.
    pub fn upper_bound(self, ir: &Ir) -> AffineValueMap {
        UPPER.get(self.op(), ir)
    }

    /// How often the body runs, if the bounds are numbers and the step is positive.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        let (lower, upper) =
            (self.lower_bound_map(ir).as_constant()?, self.upper_bound_map(ir).as_constant()?);
        let step = u64::try_from(self.step(ir)).ok().filter(|&step| step > 0)?;
        Some(upper.max(lower).abs_diff(lower).div_ceil(step))
    }

    fn always_ends(self, ir: &Ir) -> bool {
        let (step, upper) = (self.step(ir), self.upper_bound_map(ir));
        let has_room = upper.as_constant().is_some_and(|end| end.checked_add(step).is_some());
        (step == 1 || (step > 1 && has_room))
            && is_total(self.lower_bound_map(ir))
            && is_total(upper)
    }

    fn verify_range(self, ir: &Ir) -> Result {
        for (MapFields(map, operands), what) in
            [(LOWER, "its lower bound"), (UPPER, "its upper bound")]
        {
            let (op, map) = (self.op(), map.value(self.op(), ir));
            ensure!(map.result_count() > 0, "needs a map with at least one result as {what}");
            verify_inputs(op, ir, what, map, operands.values(op, ir))?;
        }
        Ok(())
    }

    fn simplify_bounds(self, rw: &mut Rewriter) -> Option<()> {
        let [lower, upper] = [(LOWER, Pick::Max), (UPPER, Pick::Min)].map(|(fields, pick)| {
            let simpler = pick.simplify(fields.get(self.op(), rw), rw);
            fields.update(self.op(), rw, &simpler)
        });
        lower.or(upper)
    }

    fn erase_if_never_run(self, rw: &mut Rewriter) -> Option<()> {
        (self.iteration_count(rw)? == 0).then(|| rw.replace(self, Vec::from(self.inits(rw))))
    }

    /// A body that only yields decides the results without running.
    fn forward_if_empty(self, rw: &mut Rewriter) -> Option<()> {
        let body = self.body(rw);
        if body.first_op(rw) != body.last_op(rw) {
            return None;
        }
        let count = self.iteration_count(rw);
        let result = |(position, &value): (usize, &Value)| match value.definition(rw) {
            Definition::Argument(block, index) if block == body => {
                let source = index.checked_sub(1)?;
                (source == position || count == Some(1)).then(|| self.inits(rw)[source])
            }
            _ => (count? > 0).then_some(value),
        };
        let results: Vec<_> =
            self.yielded(rw).iter().enumerate().map(result).collect::<Option<_>>()?;
        rw.replace(self, results);
        Some(())
    }
}

/// The induction variable, with its location if those are printed.
struct Variable;

impl Variable {
    fn parse(p: &mut OpParser, field: ArgumentField) -> Result {
        p.arguments(field)
    }

    fn print(p: &mut OpPrinter, field: ArgumentField) {
        let location = field.single(p.op(), p.ir()).location(p.ir());
        p.arguments(field);
        p.argument_location(location);
    }
}

/// `4`, `%n`, or a map with its operands, after `min` or `max` if it has several results.
struct Bound;

impl Bound {
    fn parse(
        p: &mut OpParser,
        map: AttrField<AffineMap>,
        operands: OperandField,
        pick: Pick,
    ) -> Result {
        let has_keyword = p.eat(pick.keyword());
        let start = p.position();
        if let Some(name) = p.optional_operand()? {
            p.set_attr(map, AffineMap::new(0, 1, &[AffineExpr::symbol(0)]));
            p.set_operands(operands, &[name]);
            return Ok(());
        }
        let attr = p.attr_with_type(Type::index())?;
        if let Some(number) = attr.cast::<IntegerAttr>().and_then(IntegerAttr::to_i64) {
            p.set_attr(map, AffineMap::constant(number));
            return Ok(());
        }
        match attr.cast::<AffineMap>() {
            None => {
                Err(p.error_at(start, "expected a number, a value or a map as the loop's bound"))
            }
            Some(found) if found.result_count() > 1 && !has_keyword => {
                let help = format!("write `{}` before a map with several results", pick.keyword());
                Err(p.error_at(start, help))
            }
            Some(found) => {
                p.set_attr(map, found);
                MapOperands::parse(p, operands, map)
            }
        }
    }

    fn print(p: &mut OpPrinter, field: AttrField<AffineMap>, operands: OperandField, pick: Pick) {
        let (op, ir) = (p.op(), p.ir());
        let map = field.value(op, ir);
        match (map.results(), operands.values(op, ir)) {
            ([result], []) if let Some(number) = result.as_constant() => p.integer(number),
            ([result], &[value]) if result.as_symbol().is_some() => p.value(value),
            (results, _) => {
                if results.len() > 1 {
                    write!(p, "{} ", pick.keyword());
                }
                p.attr_of::<AffineMap>(map);
                MapOperands::print(p, operands, field);
            }
        }
    }
}

/// ` step 2`, or nothing for 1.
struct Step;

impl Step {
    fn parse(p: &mut OpParser, field: AttrField<Index>) -> Result {
        let (start, step) = (p.position(), if p.eat("step") { p.integer()? } else { 1 });
        if step < 0 {
            return Err(p.error_at(start, format!("the step cannot be negative, found {step}")));
        }
        p.set_attr(field, step);
        Ok(())
    }

    fn print(p: &mut OpPrinter, field: AttrField<Index>) {
        match field.value(p.op(), p.ir()) {
            1 => {}
            step => write!(p, " step {step}"),
        }
    }
}

#[model]
impl PartialSyntax for For {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        self.step(ir) >= 0
    }
}

#[model]
impl RegionBranch for For {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        let bounds = if from == self.op() { Self::INITS.range(from, ir).start } else { 0 };
        let enter = RegionEdge::enter(self.region(ir)).skip_inputs(1);
        vec![enter.skip_operands(bounds), RegionEdge::exit().skip_operands(bounds)]
    }
}

#[model]
impl LoopLike for For {
    fn bounds(&self, ir: &Ir) -> Vec<LoopBounds> {
        let (variable, step) = (self.induction_var(ir), Mixed::index(self.step(ir)));
        let ends = self.lower_bound(ir).as_mixed().zip(self.upper_bound(ir).as_mixed());
        ends.map(|(lower, upper)| LoopBounds { variable, lower, upper, step }).into_iter().collect()
    }

    fn iteration_count(&self, ir: &Ir) -> Option<u64> {
        self.trip_count(ir).or_else(|| Span::of(*self, ir)?.trip_count())
    }

    fn variables_at(&self, rw: &mut Rewriter<'_>, iteration: u64) -> Option<Vec<Mixed>> {
        let offset = i64::try_from(iteration).ok()?.checked_mul(self.step(rw))?;
        let lower = self.lower_bound(rw);
        let &[first] = lower.map().results() else { return None };
        Some(vec![Apply::create(rw, &lower.with_results([first + offset]))])
    }

    fn coarsen(&self, rw: &mut Rewriter<'_>, factor: u64) -> Option<Coarsened> {
        Span::of(*self, rw)?.coarsen(rw, factor.try_into().ok()?)
    }
}

#[model]
impl Execute for For {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let lower = Pick::Max.among(self.lower_bound(ir).run(machine)?);
        let upper = Pick::Min.among(self.upper_bound(ir).run(machine)?);
        let mut carried = machine.take(self.inits(ir));
        for mut arguments in grid_points(lower.as_slice(), upper.as_slice(), &[self.step(ir)])? {
            arguments.append(&mut carried);
            carried = machine.run(self.region(ir), arguments)?;
        }
        machine.set_results(carried)
    }
}
