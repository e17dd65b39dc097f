use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use expect_test::expect;

use super::*;
use ir_core::{Analysis, PassFilter, PassManager, Pipeline, ThreadPoolBuilder, Threading};

#[attribute(keyword)]
enum Mood {
    Calm,
    #[case(name = "very-loud")]
    Loud,
}

/// Logs its options.
#[pass(name = "calc-show", on = Def, creates(Calc))]
struct Show {
    #[option(default = 3)]
    step_size: u32,
    #[option(name = "on")]
    enabled: bool,
    words: Vec<String>,
    mood: Option<Mood>,
}

impl Pass for Show {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let (Self { step_size, enabled, words, mood }, name) = (self, op.symbol_name(ir).unwrap());
        state.log(format_args!("{name} {step_size} {enabled} {words:?} {mood:?}\n"));
        state.preserve_all();
        Ok(())
    }
}

/// Erases the terminators.
#[pass(name = "calc-break", on = Def)]
struct Break;

impl Pass for Break {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let exits: Vec<Op> = op.exits(ir).collect();
        exits.into_iter().for_each(|exit| Rewriter::before(ir, exit).erase(exit));
        Ok(())
    }
}

fn functions(count: usize) -> String {
    let function = |n| {
        format!("calc.def @f{n}() -> i64 {{\n%0 = number {n}\n%1 = twice %0\ngive %1 : i64 }}\n")
    };
    (0..count).map(function).collect()
}

/// The log, or the error.
fn run(pipeline: &str) -> String {
    let (mut ir, mut log) = (parse(&functions(2)), Vec::new());
    let result = Pipeline::parse(pipeline)
        .and_then(|it| PassManager::new(it).run_on(ir.root(), &mut ir, &mut log));
    result.map_or_else(|error| format!("{error}\n"), |()| String::from_utf8(log).unwrap())
}

#[test]
fn options_are_typed_and_have_defaults() {
    let pipelines = [
        "builtin.module(calc-show)",
        "any( calc.def ( calc-show{step-size=7 on words=a,\"b, c\",{d e} mood=very-loud} ) )",
        "any(any(calc-show{on=false words={x,y}}))",
    ];
    expect![[r#"
        "f0" 3 false [] None
        "f1" 3 false [] None
        "f0" 7 true ["a", "b, c", "d e"] Some(Loud)
        "f1" 7 true ["a", "b, c", "d e"] Some(Loud)
        "f0" 3 false ["x", "y"] None
        "f1" 3 false ["x", "y"] None
    "#]]
    .assert_eq(&pipelines.map(run).concat());
}

#[test]
fn a_wrong_pipeline_says_what_is_wrong() {
    let pipelines = [
        "cse",
        "any(cse",
        "any(cse))",
        "any(cse{}x)",
        "any((cse))",
        "any(calc-shw)",
        "any(calc-show{stepsize=1})",
        "any(calc-show{step-size=-1})",
        "any(calc-show{mood=sad})",
        "any(calc-show{words='a})",
        "any(cse{a=1})",
        "any(calc.deff(cse))",
        "any(calc.plus(cse))",
        "any(calc.def(symbol-dce))",
        "calc.def(cse)",
        "any(apply-patterns{names=twice_is_pluss})",
        "any(calc-break)",
        &format!("{}cse{}", "any(".repeat(100), ")".repeat(100)),
    ];
    expect![[r#"
        error: a pipeline names the op that it runs on: write `builtin.module(cse)`
        error: a closing `)` is missing after `(cse`
        error: the `)` in `any(cse))` closes nothing
        error: expected `,` before `x` in the pipeline
        error: expected the name of a pass or op before `(cse)`
        error: unknown pass `calc-shw`; did you mean `calc-show`?
        error: the pass `calc-show` has no option `stepsize`; did you mean `step-size`?
        error: option `step-size` of `calc-show`: expected <u32>, found `-1`
        error: option `mood` of `calc-show`: expected calm|very-loud, found `sad`
        error: a closing `'` is missing after `(calc-show{words='a})`
        error: the pass `cse` has no option `a`; it has none
        error: in the pipeline: the dialect `calc` has no op `calc.deff`; did you mean `calc.def`?
        error: a pipeline cannot run on `calc.plus`, which is not isolated from above
        in:1:1: error: `calc.def` is no symbol table
        error: the pipeline is for `calc.def`, but the top op is `builtin.module`
        in:0:0: error: no linked pattern is called `twice_is_pluss`; did you mean `twice_is_plus`?
        in:3:6: error: `calc.twice` ends its block, but is no terminator
        note: the IR is invalid after the pass `calc-break`
        error: a pipeline may be nested at most 64 deep
    "#]]
    .assert_eq(&pipelines.map(run).concat());
}

#[test]
fn threads_change_neither_the_ir_nor_the_log() {
    let outcome = |threading| {
        let (mut ir, mut log) = (parse(&functions(300)), Vec::new());
        ir.context().set_threading(threading);
        let pipeline = "any(calc.def(apply-patterns{names=rewriting::twice_is_plus}, calc-show))";
        let mut manager = PassManager::new(Pipeline::parse(pipeline).unwrap());
        manager.print_after = PassFilter::All;
        manager.run_on(ir.root(), &mut ir, &mut log).unwrap();
        (ir.to_string(), log)
    };
    let pool = ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let alone = outcome(Threading::Off);
    assert!(alone.0.contains("number 598") && !alone.0.contains("twice"));
    assert!(alone == outcome(Threading::Pool(pool.into())));
}

#[test]
fn an_analysis_lasts_until_a_pass_does_not_preserve_it() {
    static COMPUTED: AtomicUsize = AtomicUsize::new(0);

    struct Serial(usize);

    impl Analysis for Serial {
        fn compute(_: Op, _: &Ir) -> Self {
            Self(COMPUTED.fetch_add(1, Relaxed))
        }
    }

    #[pass(name = "calc-ask")]
    struct Ask {
        keep: bool,
    }

    impl Pass for Ask {
        fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
            let serial = state.analysis::<Serial>(op, ir);
            state.log(serial.0);
            if self.keep {
                state.preserve::<Serial>();
            }
            Ok(())
        }
    }

    // `cse` finds nothing to do, and the patterns on the functions do.
    let pipeline = "any(calc-ask{keep}, cse, calc-ask, calc-ask{keep}, calc-show, calc-ask{keep},
                        any(apply-patterns{names=twice_is_plus}), calc-ask)";
    let serials: String =
        run(pipeline).lines().map(|line| line.split('"').next().unwrap()).collect();
    assert_eq!(serials, "00112");
}
