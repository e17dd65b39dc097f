//! Tests a dialect's claims on random programs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use dialect_func as _;
use fastrand::Rng;
use ir_core::prelude::*;
use ir_core::{DialectDef, PassDef, Sources, Threading};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use crate::behaviour::{Behaviour, Trials};
use crate::claims::{Claim, Subject, read_back};
use crate::generate::{Catalog, Generator, Recipe};
use crate::report::{Failure, Report};
use crate::semantics::blame_rewrite;
use crate::shrink::shrink;
use crate::text::{FILE, Form, parse, print};

type Inputs = dyn Fn(Type, &mut Rng) -> Option<Datum>;

const FEW_INPUTS: u64 = 6;
const MANY_INPUTS: u64 = 40;

/// The self-test of the dialect `D`. Nothing happens until [`check`](SelfTest::check) is called.
pub fn dialect<D: Dialect>() -> SelfTest {
    SelfTest {
        dialect: D::DEF,
        seeds: 0..500,
        lowerings: Vec::new(),
        examples: Vec::new(),
        folders: Vec::new(),
        recipes: Vec::new(),
        inputs: Box::new(|_, _| None),
        is_skipped: |_, _| false,
    }
}

/// A dialect's self-test, with what helps it to reach more.
#[must_use = "call `check`"]
pub struct SelfTest {
    dialect: &'static DialectDef,
    seeds: Range<u64>,
    lowerings: Vec<String>,
    examples: Vec<String>,
    folders: Vec<PathBuf>,
    recipes: Vec<Box<Recipe>>,
    inputs: Box<Inputs>,
    is_skipped: fn(Op, &Ir) -> bool,
}

impl SelfTest {
    /// Sets which programs are tried, one for each seed: at first `0..500`.
    pub fn seeds(self, seeds: Range<u64>) -> Self {
        Self { seeds, ..self }
    }

    /// Also checks that these passes take every program and keep its meaning. They are written as the
    /// flags of `ir-opt`, or as a pipeline.
    pub fn lowered_by(mut self, passes: &str) -> Self {
        self.lowerings.push(passes.into());
        self
    }

    /// Adds a program that is tested as it is, and whose ops are used with other operands in random
    /// ones. That reaches ops whose verifier a guess rarely satisfies.
    pub fn example(mut self, text: &str) -> Self {
        self.examples.push(text.into());
        self
    }

    /// Adds each valid case of the `.mlir` files in `folder` as an [`example`](Self::example).
    pub fn examples_in(mut self, folder: impl AsRef<Path>) -> Self {
        self.folders.push(folder.as_ref().into());
        self
    }

    /// Adds a function that builds some ops, which is called as often as an op is guessed. What it
    /// builds is dropped if it returns `None` or does not verify.
    pub fn generator(
        mut self,
        recipe: impl Fn(&mut Generator<'_>) -> Option<()> + 'static,
    ) -> Self {
        self.recipes.push(Box::new(recipe));
        self
    }

    /// Says how to make a run-time value of a type of your own, so that functions can take those.
    /// Without it, such values come from the dialect's ops alone.
    pub fn inputs(self, inputs: impl Fn(Type, &mut Rng) -> Option<Datum> + 'static) -> Self {
        Self { inputs: Box::new(inputs), ..self }
    }

    /// Leaves out the programs with certain ops: those that promise what the interpreter cannot check,
    /// or that leave a result open, as a fast-math flag does.
    pub fn skipping(self, is_skipped: fn(Op, &Ir) -> bool) -> Self {
        Self { is_skipped, ..self }
    }

    /// Runs the test, and prints what it has reached.
    ///
    /// # Panics
    /// With a small program, if the test fails.
    #[track_caller]
    pub fn check(self) -> Report {
        match self.run() {
            Ok(report) => {
                println!("{report}");
                report
            }
            Err(failure) => panic!("{failure}"),
        }
    }

    /// Runs the test up to its first failure.
    pub fn run(self) -> Result<Report, Failure> {
        let unready = |error: Error| Failure::unready(&error.message);
        let context = Context::new().map_err(unready)?;
        context.set_threading(Threading::Off);
        context.set_allow_unregistered_dialects(true);
        context.load_def(self.dialect).map_err(unready)?;
        let examples = self.read_examples(&context)?;
        let catalog = Catalog::new(&context, self.dialect, &examples, &self.recipes, &*self.inputs);
        let (claims, applied) = (self.claims(), watch_patterns(&context));
        let mut report = Report::expecting(&catalog);
        let (mut compared, mut counts) = (vec![false; claims.len()], FxHashMap::default());
        for seed in self.seeds.clone() {
            let generated;
            let ir = match examples.get(seed as usize / 2).filter(|_| seed % 2 == 0) {
                Some(example) => example,
                None => {
                    generated = catalog.program(seed);
                    &generated
                }
            };
            ir.root().walk(ir).for_each(|op| drop(report.ops_not_built.take(op.name(ir))));
            if self.skips(ir) {
                report.programs_skipped += 1;
                continue;
            }
            let mut test = |trials| {
                let (outcome, _) =
                    context.capture(|| self.test(ir, &claims, trials, &mut compared));
                outcome.map_err(|(claim, _)| self.failure(seed, ir, claim))
            };
            let behaviour = test(self.trials(seed, FEW_INPUTS))?;
            // A rewrite that is rare may also be wrong only for rare inputs.
            let mut is_rare = false;
            for rewrite in applied.lock().map(|mut it| std::mem::take(&mut *it)).unwrap_or_default()
            {
                report.patterns_not_applied.remove(rewrite.split('`').nth(1).unwrap_or_default());
                let count: &mut usize = counts.entry(rewrite).or_default();
                *count += 1;
                is_rare |= count.is_power_of_two();
            }
            if is_rare {
                test(self.trials(seed, MANY_INPUTS))?;
                applied.lock().iter_mut().for_each(|it| it.clear());
            }
            report.ops_not_run.retain(|it| !behaviour.kinds.iter().any(|kind| kind.name() == it));
            report.programs += 1;
            report.programs_run += usize::from(!behaviour.kinds.is_empty());
        }
        let lowerings = claims.iter().zip(compared).skip(claims.len() - self.lowerings.len());
        if let Some((_, flags)) =
            lowerings.zip(&self.lowerings).find(|((_, compared), _)| !compared)
        {
            return Err(Failure::unready(&format!(
                "no program could be run before and after `{flags}` changed it"
            )));
        }

        Ok(report)
    }

    fn read_examples(&self, context: &Context) -> Result<Vec<Ir>, Failure> {
        let mut examples = Vec::new();
        for text in &self.examples {
            examples.push(parse(context, text).map_err(|it| Failure::unready(&render(text, &it)))?);
        }
        for entry in self.folders.iter().flat_map(|it| WalkDir::new(it).sort_by_file_name()) {
            let path = entry.map_err(|error| Failure::unready(&error.to_string()))?.into_path();
            if path.extension().is_some_and(|it| it == "mlir") {
                let unread = |error| Failure::unready(&format!("{}: {error}", path.display()));
                let text = std::fs::read_to_string(&path).map_err(unread)?;
                let valid = |case| context.capture(|| parse(context, case).ok()).0;
                examples.extend(text.split("// -----").filter_map(valid));
            }
        }
        Ok(examples)
    }

    /// The lowerings come last.
    fn claims(&self) -> Vec<Claim> {
        let passes = |written: &str, must_succeed| {
            let flags = written.split("--").skip(1).map(|flag| match flag.trim().split_once('=') {
                Some((name, options)) => format!("{name}{{{}}}", options.trim_matches(['"', '\''])),
                None => flag.trim().to_owned(),
            });
            let pipeline = match written.trim_start().starts_with("--") {
                true => format!("any({})", flags.collect::<Vec<_>>().join(",")),
                false => written.to_owned(),
            };
            Claim::Passes { pipeline, must_succeed }
        };
        let mut claims =
            vec![Claim::Speculation, Claim::Commutative, Claim::NoEffect, Claim::Unread];
        claims.extend(["--canonicalize", "--sccp --cse"].map(|it| passes(it, true)));
        let can_bufferize = PassDef::linked().iter().any(|pass| pass.name == "bufferize");
        claims.extend(can_bufferize.then(|| passes("--bufferize", false)));
        claims.extend(self.lowerings.iter().map(|it| passes(it, true)));
        claims
    }

    fn skips(&self, ir: &Ir) -> bool {
        ir.root().walk(ir).any(|op| (self.is_skipped)(op, ir))
    }

    fn trials(&self, seed: u64, count: u64) -> Trials<'_> {
        Trials { seed, count, steps: 20_000, custom: &*self.inputs }
    }

    /// Tests the claims on one program, and marks those for which it was run after a change.
    fn test<'c>(
        &self,
        ir: &Ir,
        claims: &'c [Claim],
        trials: Trials<'_>,
        compared: &mut [bool],
    ) -> Result<Behaviour, (&'c Claim, Error)> {
        // The ops of a generated program have no locations until it is read from text.
        let (text, located) = guarded(|| read_back(ir)).map_err(|error| (&Claim::Text, error))?;
        let behaviour = guarded(|| Ok(Behaviour::of(&located, trials)));
        let behaviour = behaviour.map_err(|error| (&Claim::Speculation, error))?;
        let has_tensors = text.contains("tensor<");
        for (claim, compared) in claims.iter().zip(compared) {
            if has_tensors || !matches!(claim, Claim::Passes { must_succeed: false, .. }) {
                let subject = Subject { ir: &located, text: &text, behaviour: &behaviour, trials };
                *compared |= guarded(|| claim.test(&subject)).map_err(|error| (claim, error))?;
            }
        }
        Ok(behaviour)
    }

    fn failure(&self, seed: u64, ir: &Ir, claim: &Claim) -> Failure {
        let (context, claims) = (ir.context(), std::slice::from_ref(claim));
        let trials = self.trials(seed, MANY_INPUTS);
        let fault = |ir: &Ir| {
            if self.skips(ir) {
                return None;
            }
            let (outcome, _) = context.capture(|| self.test(ir, claims, trials, &mut [false]));
            outcome.err().filter(|(failed, _)| *failed == claim).map(|(_, error)| error)
        };
        let small = parse(context, &print(ir, Form::Generic))
            .map(|it| shrink(it, |it| fault(it).is_some()));
        let small = small.as_ref().ok().filter(|it| fault(it).is_some()).unwrap_or(ir);
        let program =
            print(small, if *claim == Claim::Text { Form::Generic } else { Form::Custom });
        let mut error = fault(small).unwrap_or_else(|| Error::new("it did not fail a second time"));
        if let (Claim::Passes { pipeline, .. }, Ok(ir)) = (claim, parse(context, &program)) {
            let blame = || {
                let (behaviour, error) = (Behaviour::of(&ir, trials), Diagnostic::clone(&error));
                Ok(blame_rewrite(error.into(), context, &program, pipeline, &behaviour))
            };
            error = guarded(blame).unwrap_or(error);
        }
        let message = format!("{}\n{}", claim.fault(), render(&program, &error).trim_end());
        Failure { seed: Some(seed), message, program }
    }
}

/// Turns a panic into an error, so that the program which causes it is shrunk too.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        bail!(
            "it panics: {}",
            message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default()
        )
    })
}

fn render(text: &str, error: &Error) -> String {
    Sources::new().with_file(FILE, text).render(error)
}

/// Collects the patterns that apply, each with the kind of op that it has rewritten.
fn watch_patterns(context: &Context) -> Arc<Mutex<BTreeSet<String>>> {
    let applied = Arc::new(Mutex::new(BTreeSet::new()));
    let names = applied.clone();
    context.set_action_handler(move |action, step| {
        step();
        if let (true, Ok(mut names)) =
            (action.tag == "apply-pattern" && action.has_succeeded(), names.lock())
        {
            names.extend(action.description.to_string().split(" at ").next().map(String::from));
        }
    });
    applied
}
