use expect_test::expect;
use ir_core::IntoPattern;

use super::*;

const TWICE: &str = "calc.def @f(%x: i64) -> i64 {
  %0 = twice %x
  give %0 : i64
}";

fn driver<const N: usize>(patterns: [Pattern; N]) -> Greedy {
    let mut set = PatternSet::new();
    patterns.into_iter().for_each(|pattern| _ = set.add(pattern));
    Greedy::new(set)
}

#[test]
fn patterns_folders_and_traits_feed_each_other() {
    let text = "calc.def @f(%x: i64) -> i64 {
      %0 = number 20
      %1 = negate %0
      %2 = negate %1
      %3 = twice %2
      %4 = plus %3, %x
      give %4 : i64
    }";
    check(
        text,
        |op, ir| driver([twice_is_plus()]).run(op, ir),
        expect![[r#"
        module {
          calc.def @f(%arg0: i64) -> i64 {
            %0 = number 40
            %1 = plus %arg0, %0
            give %1 : i64
          }
        }
    "#]],
    );
}

#[test]
fn the_higher_benefit_goes_first() {
    #[pattern(benefit = 2)]
    fn to_negate<T: OpHandle>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.replace_with(op, Negate::build(op.op().operands(rw)[0]));
        Some(())
    }

    check(
        TWICE,
        |op, ir| driver([twice_is_plus(), to_negate::<Twice>()]).run(op, ir),
        expect![[r#"
        module {
          calc.def @f(%arg0: i64) -> i64 {
            %0 = negate %arg0
            give %0 : i64
          }
        }
    "#]],
    );
}

#[test]
fn patterns_that_undo_each_other_are_named() {
    check(
        TWICE,
        |op, ir| driver([twice_is_plus(), plus_is_twice()]).run(op, ir),
        expect![[r#"
        in:0:0: error: the patterns do not settle in `builtin.module` within 10300 rewrites
        in:2:8: note: one of the last rewrites: `twice_is_plus` on `calc.twice`
        in:2:8: note: one of the last rewrites: `plus_is_twice` on `calc.plus`
        in:2:8: note: one of the last rewrites: `twice_is_plus` on `calc.twice`
        in:2:8: note: one of the last rewrites: `plus_is_twice` on `calc.plus`
    "#]],
    );
}

#[test]
fn a_pattern_that_gives_up_late_leaves_nothing() {
    let late = Pattern::new("late", |op: Twice, rw| {
        rw.create(Negate::build(op.input(rw)));
        None
    });
    let mut ir = parse(TWICE);
    let before = ir.to_string();
    assert_eq!(driver([late]).run(ir.root(), &mut ir), Ok(false));
    assert_eq!(ir.to_string(), before);
}

#[test]
fn a_run_touches_nothing_outside_its_op() {
    let text = r#"calc.def @f(%x: i64) -> i64 {
      %0 = twice %x
      "other.box"() ({
        %1 = calc.twice %0
        %2 = calc.number 1
        "other.use"(%2) : (i64) -> ()
      }) : () -> ()
      give %x : i64
    }"#;
    let run = |root: Op, ir: &mut Ir| {
        let scope = root.walk(ir).find(|op| op.name(ir) == "other.box").unwrap();
        driver([twice_is_plus()]).run(scope, ir)
    };
    check(
        text,
        run,
        expect![[r#"
        module {
          calc.def @f(%arg0: i64) -> i64 {
            %0 = twice %arg0
            "other.box"() ({
              %1 = calc.number 1
              "other.use"(%1) : (i64) -> ()
            }) : () -> ()
            give %arg0 : i64
          }
        }
    "#]],
    );
}

#[test]
fn a_folded_value_leaves_no_op() {
    let mut ir = parse("");
    let body = Module::from_op(ir.root()).body(&ir);
    let rw = &mut Rewriter::at_end(&mut ir, body);
    let one = rw.value(Number::build(1));
    let two = rw.folded_value(Plus::build(one, one));
    assert_eq!((two.constant_int(rw), body.ops(rw).count()), (Some(2), 2));
}

#[test]
fn a_function_is_a_pattern_under_its_own_name() {
    fn plain<T>(_: T, _: &mut Rewriter<'_>) -> Option<()> {
        None
    }

    let mut patterns = Vec::new();
    plain::<Twice>.add_to(&mut patterns);
    assert_eq!(patterns[0].name(), "plain");
}
