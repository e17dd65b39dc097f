//! `affine.for`.

use ir_core::prelude::*;
use ir_core::{LoopBounds, check_types};

use crate::identifier::verify_inputs;
use crate::min_max::Extremum;
use crate::syntax::MapOperands;
use crate::value_map::MapFields;
use crate::{Affine, AffineValueMap, Yield};

/// Runs its body for each value from the greatest result of one map up to, but not including, the
/// least result of another.
///
/// The body's arguments are that value and the carried values, which start as `inits`, are replaced
/// by what each iteration yields, and end up as the results.
#[op(
    dialect = Affine,
    custom_syntax,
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
    #[result]
    results: Vec<AnyType>,
    #[region(single_block, implicit_terminator = Yield)]
    region: Region,
}

/// One end of a loop's range.
#[derive(Clone, Copy)]
struct Bound(MapFields, Extremum);

const LOWER: Bound =
    Bound(MapFields(For::LOWER_BOUND_MAP, For::LOWER_BOUND_OPERANDS), Extremum::Max);
const UPPER: Bound =
    Bound(MapFields(For::UPPER_BOUND_MAP, For::UPPER_BOUND_OPERANDS), Extremum::Min);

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
        let types: Vec<_> =
            std::iter::once(Type::index()).chain(inits.iter().map(|it| it.ty(rw))).collect();
        let (from, to) = (lower.operands(), upper.operands());
        let op =
            rw.create(Self::build(from, to, inits, lower.map(), upper.map(), step, &types[1..]));
        rw.build_block(op.region(rw), &types, |rw, arguments| {
            let values = body(rw, arguments[0], &arguments[1..]);
            rw.create(Yield::build(&values));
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

    /// The body's first argument.
    pub fn induction_var(self, ir: &Ir) -> Value {
        self.region(ir).arguments(ir)[0]
    }

    /// The arguments of the body that stand for the carried values.
    pub fn iter_args(self, ir: &Ir) -> &[Value] {
        &self.region(ir).arguments(ir)[1..]
    }

    /// The carried values of the next iteration.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        self.region(ir).terminator(ir).map_or(&[], |end| end.operands(ir))
    }

    /// The map whose greatest result is the first value.
    pub fn lower_bound(self, ir: &Ir) -> AffineValueMap {
        LOWER.0.get(self.op(), ir)
    }

    /// The map at whose least result it stops.
    pub fn upper_bound(self, ir: &Ir) -> AffineValueMap {
        UPPER.0.get(self.op(), ir)
    }

    /// How often the body runs, if the bounds are numbers and the step is positive.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        let (lower, upper) =
            (self.lower_bound_map(ir).as_constant()?, self.upper_bound_map(ir).as_constant()?);
        let step = u64::try_from(self.step(ir)).ok().filter(|&step| step > 0)?;
        Some(upper.max(lower).abs_diff(lower).div_ceil(step))
    }

    fn verify_range(self, ir: &Ir) -> Result {
        let first = self.body(ir).argument_types(ir).take(1);
        check_types("the induction variable", first, [Type::index()].into_iter())?;
        for (Bound(MapFields(map, operands), _), what) in
            [(LOWER, "its lower bound"), (UPPER, "its upper bound")]
        {
            let (op, map) = (self.op(), map.value(self.op(), ir));
            ensure!(map.result_count() > 0, "needs a map with at least one result as {what}");
            verify_inputs(op, ir, what, map, operands.values(op, ir))?;
        }
        Ok(())
    }

    fn simplify_bounds(self, rw: &mut Rewriter) -> Option<()> {
        let [lower, upper] = [LOWER, UPPER].map(|Bound(fields, extremum)| {
            let simpler = extremum.simplify(fields.get(self.op(), rw), rw);
            fields.update(self.op(), rw, &simpler)
        });
        lower.or(upper)
    }

    fn erase_if_never_run(self, rw: &mut Rewriter) -> Option<()> {
        (self.trip_count(rw)? == 0).then(|| rw.replace(self, Vec::from(self.inits(rw))))
    }

    /// A body that only yields decides the results without running.
    fn forward_if_empty(self, rw: &mut Rewriter) -> Option<()> {
        let (body, count) = (self.body(rw), self.trip_count(rw));
        if body.first_op(rw) != body.last_op(rw) {
            return None;
        }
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

impl Bound {
    fn keyword(self) -> &'static str {
        if self.1 == Extremum::Min { "min" } else { "max" }
    }

    fn parse(self, p: &mut OpParser) -> Result {
        let (MapFields(map, operands), has_keyword) = (self.0, p.eat(self.keyword()));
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
                let keyword = self.keyword();
                Err(p.error_at(
                    start,
                    format_args!("write `{keyword}` before a map with several results"),
                ))
            }
            Some(found) => {
                p.set_attr(map, found);
                MapOperands::parse(p, operands, map)
            }
        }
    }

    fn print(self, p: &mut OpPrinter) {
        let (MapFields(field, operands), op, ir) = (self.0, p.op(), p.ir());
        let map = field.value(op, ir);
        match (map.results(), operands.values(op, ir)) {
            ([result], []) if let Some(number) = result.as_constant() => p.integer(number),
            ([result], &[value]) if result.as_symbol().is_some() => p.value(value),
            (results, _) => {
                if results.len() > 1 {
                    write!(p, "{} ", self.keyword());
                }
                p.attr_of::<AffineMap>(map);
                MapOperands::print(p, operands, field);
            }
        }
    }
}

impl OpSyntax for For {
    fn parse(p: &mut OpParser) -> Result {
        let mut arguments = vec![p.argument_name(Type::index())?];
        p.expect("=")?;
        LOWER.parse(p)?;
        p.expect("to")?;
        UPPER.parse(p)?;
        let (start, step) = (p.position(), if p.eat("step") { p.integer()? } else { 1 });
        if step < 0 {
            return Err(
                p.error_at(start, format_args!("the step cannot be negative, found {step}"))
            );
        }
        p.set_attr(Self::STEP, step);
        arguments.extend(p.carried_values("iter_args", Self::INITS, Self::RESULTS)?);
        p.set_entry_arguments(arguments);
        p.region(Self::REGION)?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.value(self.induction_var(ir));
        p.argument_location(self.induction_var(ir).location(ir));
        p.text(" = ");
        LOWER.print(p);
        p.text(" to ");
        UPPER.print(p);
        if self.step(ir) != 1 {
            write!(p, " step {}", self.step(ir));
        }
        p.carried_values("iter_args", self.iter_args(ir), self.inits(ir));
        p.text(" ");
        p.omit_entry_arguments();
        p.region(self.region(ir));
        p.attr_dict(&["lowerBoundMap", "upperBoundMap", "step"]);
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
}
