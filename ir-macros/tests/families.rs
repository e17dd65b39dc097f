//! Families and field groups.

use ir_core::prelude::*;

use crate::text::{T, find, forms, parse, print, rejects, rewriter, round_trip};

mod elsewhere {
    use ir_core::prelude::*;

    struct NotOnItself;

    impl OpTrait for NotOnItself {}

    pub type Word = I32;

    #[family(
        dialect = crate::text::T,
        format = "$lhs `,` $rhs attr-dict",
        traits(Pure, NotOnItself),
        verify = |op, ir| {
            ensure!(op.lhs(ir) != op.rhs(ir), "needs two values");
            Ok(())
        },
        fold = |op, ir| (op.rhs(ir).defined_by::<Pair>(ir)?.lhs(ir) == op.lhs(ir)).then(|| op.rhs(ir)),
    )]
    pub struct Pair {
        #[operand]
        lhs: crate::families::elsewhere::Word,
        #[operand(same_type = lhs)]
        rhs: AnyType,
        #[result(same_type = lhs)]
        result: AnyType,
    }
}

use elsewhere::Pair;

#[op(family = Pair)]
struct Meet;

#[family(family = Pair, format = "$pair (`weight` $weight^)?", traits(Commutative))]
struct Weighted {
    #[attr]
    weight: Option<i64>,
}

#[op(family = Weighted, fold = |op, ir| op.weight(ir).map(|_| op.lhs(ir)))]
struct Blend;

#[family(format = "`at` $index (`step` $step^)?")]
struct Position {
    #[operand]
    index: I32,
    #[attr(default = 1)]
    step: i64,
}

#[family(dialect = T, format = "$input attr-dict `:` type($input) `to` type($output)")]
struct Cast<From, To = AnyType> {
    #[operand]
    input: From,
    #[result]
    output: To,
}

#[op(family = Cast<AnyFloat, Like<I32>>)]
struct Round;

#[op(family = Cast<I32>, format = "$cast $position")]
struct Pick {
    #[attr]
    label: Option<String>,
    #[family]
    position: Position,
}

#[interface]
trait Named {
    fn word(&self) -> &'static str;
}

#[model]
impl Named for Pair {
    fn word(&self) -> &'static str {
        "pair"
    }
}

#[model]
impl Named for Blend {
    fn word(&self) -> &'static str {
        "blend"
    }
}

#[test]
fn a_member_has_the_fields_format_and_verifier_of_its_families() {
    forms("%0 = t.meet %arg0, %arg1", "%0 = \"t.meet\"(%arg0, %arg1) : (i32, i32) -> i32");
    round_trip("%0 = t.blend %arg0, %arg1 weight 3");
    rejects("%0 = t.blend %arg0, %arg0", "`t.blend` needs two values");
    let ir = parse("%0 = t.blend %arg0, %arg1");
    let blend = find::<Blend>(&ir);
    assert!(blend.has_trait::<Pure>(&ir) && blend.has_trait::<Commutative>(&ir));
    assert!(blend.is::<Pair>(&ir) && blend.is::<Weighted>(&ir) && !blend.is::<Cast>(&ir));
}

#[test]
fn parameters_narrow_the_fields() {
    round_trip("%0 = t.round %arg2 : f32 to i32");
    rejects("%0 = t.round %arg0 : i32 to i32", "`input` must be a float");
    rejects("%0 = t.round %arg2 : f32 to f32", "`output` must be i32");
}

#[test]
fn the_handle_of_a_group_finds_its_fields_behind_others() {
    let mut ir = parse("%0 = t.pick %arg0 {label = \"a\"} : i32 to f32 at %arg1 step 2");
    let (position, (_, [first, second, ..])) = (find::<Pick>(&ir).position(), rewriter(&mut ir));
    assert_eq!((position.index(&ir), position.step(&ir)), (second, 2));
    position.set_index(&mut ir, first);
    position.set_step(&mut ir, 1);
    assert_eq!(print(&ir, false), "%0 = t.pick %arg0 {label = \"a\"} : i32 to f32 at %arg0");
}

#[test]
fn what_an_op_says_itself_goes_before_its_family() {
    let mut ir = parse("%0 = t.meet %arg0, %arg1\n%1 = t.meet %arg0, %0\n%2 = t.blend %arg0, %0");
    let (inner, blend) = (find::<Meet>(&ir), find::<Blend>(&ir));
    let words = [*inner, *blend].map(|op| op.interface::<dyn Named>(&ir).unwrap().word());
    assert_eq!(words, ["pair", "blend"]);
    let outer = inner.next(&ir).unwrap();
    assert_eq!(outer.fold(&mut ir), Some(inner.result(&ir).into()));
    assert_eq!(blend.op().fold(&mut ir), None);
}

#[op(dialect = T, traits(Pair))]
struct Impostor;

#[test]
fn a_family_is_no_trait_to_list() {
    rejects("t.impostor", "write `family = Pair`");
}

#[family(dialect = T, traits(NoMemoryEffect), speculatable = |op, ir| op.divisor(ir) != 0)]
struct Division {
    #[attr]
    divisor: i64,
}

#[op(family = Division)]
struct Halve;

#[test]
fn a_family_names_the_cases_that_may_run_early() {
    for (divisor, is_safe) in [(2, true), (0, false)] {
        let ir = parse(&format!("t.halve {{divisor = {divisor}}}"));
        assert_eq!(find::<Halve>(&ir).op().is_speculatable(&ir), is_safe);
    }
}

#[family(dialect = T)]
struct Timed {
    #[constant]
    unit: &'static str,
    #[constant(default = |size| size)]
    cycles: fn(u32) -> u32,
}

#[family(family = Timed, unit = "alu")]
struct OnAlu;

#[op(family = OnAlu)]
struct Tick;

#[op(family = OnAlu, unit = "fpu", cycles = |size| size * size)]
struct Tock;

#[test]
fn a_constant_is_the_ops_own_or_else_that_of_its_nearest_family() {
    let ir = parse("t.tick\nt.tock");
    let facts = [*find::<Tick>(&ir), *find::<Tock>(&ir)].map(|op| {
        let op = op.cast::<Timed>(&ir).unwrap();
        (*op.unit(&ir), op.cycles(&ir)(3))
    });
    assert_eq!(facts, [("alu", 3), ("fpu", 9)]);
}
