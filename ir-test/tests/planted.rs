//! A dialect in which one mistake at a time is switched on. The self-test must find each.

use std::cell::Cell;

use dialect_arith::{self as arith, Arith};
use ir_core::prelude::*;
use {dialect_bufferization as _, dialect_memref as _, dialect_tensor as _};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    FolderTakesOneForZero,
    FolderForgetsNegativeZero,
    FolderGivesOtherOperand,
    RuleSwapsOperands,
    RuleMergesConstantsWrongly,
    RuleIgnoresOverflow,
    RuleDropsDivisionGuard,
    PatternPanics,
    NotCommutative,
    NotIdempotent,
    NoInvolution,
    PureOpTraps,
    PureOpPrints,
    OverwriteReads,
    OverwriteLeavesElement,
    ElementwiseLooksAhead,
    ShapeOnlyReads,
    LoweringIsUnsigned,
    LoweringSwapsOperands,
    LoweringMissesCase,
}
use Mistake::*;

thread_local! {
    static PLANTED: Cell<Option<Mistake>> = const { Cell::new(None) };
}

fn on(mistake: Mistake) -> bool {
    PLANTED.get() == Some(mistake)
}

#[dialect(requires(Arith))]
struct Toy;

#[model]
impl MaterializeConstant for Toy {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        Arith.materialize(rw, value, ty)
    }
}

#[family(dialect = Toy)]
struct Binary {
    #[operand]
    lhs: I8,
    #[operand]
    rhs: I8,
    #[result]
    result: I8,
}

#[family(dialect = Toy, traits(Pure))]
struct Unary {
    #[operand]
    input: I8,
    #[result]
    result: I8,
}

#[op(
    family = Binary,
    traits(Pure, Commutative),
    evaluate = |lhs: i8, rhs: i8| lhs.wrapping_add(rhs),
    fold = |op, ir| (op.rhs(ir).constant_int(ir)? == on(FolderTakesOneForZero).into()).then(|| op.lhs(ir)),
)]
struct Add;

#[op(
    family = Binary,
    traits(Pure),
    evaluate = |lhs: i8, rhs: i8| lhs.wrapping_sub(rhs),
    fold = |op, ir| {
        let kept = if on(FolderGivesOtherOperand) { op.rhs(ir) } else { op.lhs(ir) };
        (op.rhs(ir).constant_int(ir)? == 0).then_some(kept)
    },
)]
struct Sub;

#[op(family = Binary, traits(Pure, Commutative), evaluate = |lhs: i8, rhs: i8| {
    if on(NotCommutative) && lhs < 0 { lhs } else { lhs.max(rhs) }
})]
struct Max;

/// The quotient, which is 0 for a divisor of 0.
#[op(family = Binary, traits(Pure), evaluate = |lhs: i8, rhs: i8| {
    ensure!(rhs != 0 || !on(PureOpTraps), "divides by zero");
    Ok(lhs.checked_div(rhs).unwrap_or(0))
})]
struct Div;

#[op(family = Unary, traits(Involution), evaluate = |input: i8| {
    if on(NoInvolution) { input.saturating_neg() } else { input.wrapping_neg() }
})]
struct Neg;

#[op(family = Unary, traits(Idempotent), evaluate = |input: i8| {
    if on(NotIdempotent) { input / 2 } else { input & !1 }
})]
struct Even;

#[op(family = Unary)]
struct Probe;

#[model]
impl Execute for Probe {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let input: Datum = machine.get(self.input(machine.ir()))?;
        if on(PureOpPrints) {
            machine.print("probed\n")?;
        }
        machine.set_results(vec![input])
    }
}

#[op(dialect = Toy, traits(Pure), evaluate = |lhs: f32, rhs: f32| lhs + rhs, fold = |op, ir| {
    let zero = op.rhs(ir).constant_as::<Float>(ir).filter(|it| it.is_zero())?;
    (zero.is_negative() || on(FolderForgetsNegativeZero)).then(|| op.lhs(ir))
})]
struct Plus {
    #[operand]
    lhs: F32,
    #[operand]
    rhs: F32,
    #[result]
    result: F32,
}

fn merged(a: i8, b: i8) -> i8 {
    assert!(a != b || !on(PatternPanics), "the constants are the same");
    if on(RuleMergesConstantsWrongly) { a | b } else { a.wrapping_add(b) }
}

rules! {
    canonicalize = Toy;

    merge: Add(Add(x, const(a: i8)), const(b: i8)) => Add(x, const(merged(a, b)));
    negate: Neg(Sub(x, y)) if !on(RuleSwapsOperands) => Sub(y, x);
    negate_wrongly: Neg(Sub(x, y)) if on(RuleSwapsOperands) => Sub(x, y);
    grow: Max(x, sum @ Add(x, const(step: i8))) if step > 0 && on(RuleIgnoresOverflow) => sum;
    cancel: Div(x, x) if on(RuleDropsDivisionGuard) => const(1);
}

type Row = Rank<Shaped<I8>, 1>;

/// Writes the complement of each element of `input`.
#[op(dialect = Toy, evaluate = |input: Elements<i8>, dest: Elements<i8>| {
    ensure!(input.sizes() == dest.sizes(), "has operands of two sizes");
    let length = dest.sizes()[0];
    for at in i64::from(on(OverwriteLeavesElement))..length {
        let old = if on(OverwriteReads) { dest.get(&[at])? } else { 0 };
        let from = if on(ElementwiseLooksAhead) { length - 1 - at } else { at };
        dest.set(&[at], !input.get(&[from])? ^ old)?;
    }
    Ok(())
})]
struct Invert {
    #[operand(read, elementwise)]
    input: Row,
    #[operand(overwrite, elementwise, same_shape = input)]
    dest: Row,
    #[result(in_place_of = dest)]
    result: Option<Tensor<I8>>,
}

#[op(dialect = Toy, evaluate = |input: Elements<i8>| {
    Ok(if on(ShapeOnlyReads) { input.get(&[0])? } else { input.sizes()[0] as i8 })
})]
struct Length {
    #[operand(shape_only)]
    input: Row,
    #[result]
    result: I8,
}

rules! {
    set = to_arith;

    lower_max_unsigned: Max(x, y) if on(LoweringIsUnsigned) => arith::MaxUI(x, y);
    lower_max: Max(x, y) if !on(LoweringIsUnsigned) => arith::MaxSI(x, y);
    lower_sub_swapped: Sub(x, y) if on(LoweringSwapsOperands) => arith::SubI(y, x);
    lower_sub: Sub(x, y) if !on(LoweringSwapsOperands) && (x != y || !on(LoweringMissesCase))
        => arith::SubI(x, y);
}

/// Lowers `toy.max` and `toy.sub`.
#[pass]
struct ToyToArith;

impl Pass for ToyToArith {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        Greedy::new(to_arith()).run(op, ir)?;
        let left = op.walk(ir).find(|it| it.is::<Max>(ir) || it.is::<Sub>(ir));
        left.map_or(Ok(()), |it| Err(it.error(ir, "was not lowered")))
    }
}

fn self_test() -> ir_test::SelfTest {
    ir_test::dialect::<Toy>().lowered_by("--toy-to-arith")
}

#[test]
fn without_a_mistake_it_passes_and_says_what_it_has_not_reached() {
    let report = self_test().check();
    assert!(report.ops_not_run.is_empty(), "{report}");
    assert_eq!(Vec::from_iter(report.patterns_not_applied), ["cancel", "grow", "negate_wrongly"]);
}

#[test]
fn a_lowering_that_changes_nothing_has_not_been_tested() {
    let failure = self_test().lowered_by("--strip-debuginfo").seeds(0..20).run().unwrap_err();
    assert!(failure.message.contains("`--strip-debuginfo` changed it"), "{failure}");
}

#[test]
fn skipped_programs_are_counted_apart() {
    let report = self_test().skipping(|op, ir| op.is::<Sub>(ir)).seeds(0..50).check();
    assert!(report.programs_skipped > 0, "{report}");
    assert_eq!(report.programs + report.programs_skipped, 50);
}

#[test]
fn each_mistake_is_found_named_and_shrunk() {
    let mistakes = [
        (FolderTakesOneForZero, "`fold` on `toy.add`"),
        (FolderForgetsNegativeZero, "`fold` on `toy.plus`"),
        (FolderGivesOtherOperand, "`fold` on `toy.sub`"),
        (RuleSwapsOperands, "`negate_wrongly` on `toy.neg`"),
        (RuleMergesConstantsWrongly, "`merge` on `toy.add`"),
        (RuleDropsDivisionGuard, "`cancel` on `toy.div`"),
        (PatternPanics, "it panics: the constants are the same"),
        (NotCommutative, "`Commutative`"),
        (NotIdempotent, "`fold` on `toy.even`"),
        (NoInvolution, "toy.neg"),
        (PureOpTraps, "`toy.div` divides by zero"),
        (PureOpPrints, "declares no effect"),
        (OverwriteReads, "`overwrite`"),
        (OverwriteLeavesElement, "`overwrite`"),
        (ElementwiseLooksAhead, "bufferize"),
        (ShapeOnlyReads, "`shape_only`"),
        (LoweringIsUnsigned, "`lower_max_unsigned` on `toy.max`"),
        (LoweringSwapsOperands, "`lower_sub_swapped` on `toy.sub`"),
        (LoweringMissesCase, "`toy.sub` was not lowered"),
    ];
    for (mistake, expected) in mistakes {
        PLANTED.set(Some(mistake));
        let failure =
            self_test().seeds(0..500).run().expect_err(&format!("{mistake:?} is not found"));
        assert!(failure.message.contains(expected), "{mistake:?}: {failure}");
        assert!(failure.program.matches("toy.").count() <= 4, "{mistake:?}: {failure}");
        let seed = failure.seed.unwrap();
        println!("{mistake:?} is found at seed {seed}");
        assert_eq!(self_test().seeds(seed..seed + 1).run().unwrap_err().program, failure.program);
    }
}

#[test]
fn a_generator_reaches_what_guesses_do_not() {
    PLANTED.set(Some(RuleIgnoresOverflow));
    let test = self_test().seeds(0..20).generator(|it| {
        let x = it.value(Type::i8());
        let rw = &mut it.rewriter();
        let step = arith::Constant::int(Type::i8(), 127).value(rw);
        Max::build(x, Add::build(x, step).value(rw)).create(rw);
        Some(())
    });
    assert!(test.run().unwrap_err().message.contains("`grow`"));
}
