//! Runs a program before and after each pass, and finds the rewrite that changes what it does.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::sync::{Arc, Mutex};

use ir_core::prelude::*;
use ir_core::{PassManager, Pipeline, Threading};

use crate::behaviour::{Behaviour, Trials};
use crate::text::{Form, parse, print};

const TRIALS: Trials<'static> =
    Trials { seed: 0, count: 16, steps: 20_000_000, custom: &|_, _| None };

/// Checks that the passes of a pipeline keep what each function gives, writes and prints.
///
/// Hand [`before_pass`](Self::before_pass) to `PassManager::run_watched`, and call
/// [`finish`](Self::finish) on the result.
#[derive(Default)]
pub struct SemanticsCheck {
    /// The program before the pass that is running, and a pipeline of that pass.
    pending: Option<(String, Behaviour, String)>,
    failure: Option<Error>,
    /// For each function, why it could not be compared across some pass.
    outcomes: BTreeMap<(usize, String), Option<String>>,
}

impl SemanticsCheck {
    /// Checks the last pass, which has left `ir`, and notes what `ir` does before `pipeline` runs.
    pub fn before_pass(&mut self, ir: &Ir, pipeline: &dyn Display) {
        self.failure = self.failure.take().or_else(|| self.after_pass(ir).err());
        if self.failure.is_none() {
            let behaviour = Behaviour::of(ir, TRIALS);
            self.pending = Some((print(ir, Form::Whole), behaviour, pipeline.to_string()));
        }
    }

    /// Fails if a pass has changed what a function does. Otherwise it gives a remark that says how many
    /// functions could not be run, and why.
    pub fn finish(mut self, ir: &Ir) -> Result<Diagnostic> {
        self.failure.take().map_or_else(|| self.after_pass(ir), Err)?;
        let skipped =
            self.outcomes.iter().filter_map(|((_, name), why)| Some((name, why.as_ref()?)));
        let (all, count) = (self.outcomes.len(), skipped.clone().count());
        let remark = format!(
            "no pass has changed a result; functions compared: {}; could not be run: {count}",
            all - count
        );
        Ok(skipped.take(10).fold(Diagnostic::remark(remark), |remark, (name, why)| {
            remark.note(Location::UNKNOWN, format!("@{name}: {why}"))
        }))
    }

    fn after_pass(&mut self, ir: &Ir) -> Result {
        let Some((text, behaviour, pipeline)) = self.pending.take() else { return Ok(()) };
        let outcomes = behaviour.compare(ir).map_err(|error| {
            let error = error.prefixed(format_args!("`{pipeline}` changes the program: "));
            blame_rewrite(error, ir.context(), &text, &pipeline, &behaviour)
        })?;
        for ((table, name), why) in outcomes {
            let name = String::from_utf8_lossy(name.as_bytes()).into_owned();
            let known = self.outcomes.entry((table, name)).or_default();
            *known = known.take().or(why);
        }
        Ok(())
    }
}

/// Adds to `error` the first rewrite by `pipeline` after which the program `text` no longer has its
/// `behaviour`. It bisects: each try runs the pipeline anew, and skips all rewrites after so many.
pub(crate) fn blame_rewrite(
    error: Error,
    context: &Context,
    text: &str,
    pipeline: &str,
    behaviour: &Behaviour,
) -> Error {
    context.set_threading(Threading::Off);
    let try_first = |limit: usize| {
        let applied = Arc::new(Mutex::new(Vec::new()));
        let log = applied.clone();
        context.set_action_handler(move |action, step| {
            let is_rewrite = action.tag == "apply-pattern";
            if !is_rewrite || log.lock().is_ok_and(|log| log.len() < limit) {
                step();
            }
            if let (true, Ok(mut log)) = (is_rewrite && action.has_succeeded(), log.lock()) {
                log.push(action.description.to_string());
            }
        });
        let (differs, _) = context.capture(|| {
            let mut ir = parse(context, text).ok()?;
            // A conversion that is cut short fails, but leaves a program that can run.
            let mut passes = PassManager::new(Pipeline::parse(pipeline).ok()?);
            let _ = passes.run_on(ir.root(), &mut ir, &mut io::sink());
            Some(ir.root().verify(&ir).is_ok() && behaviour.compare(&ir).is_err())
        });
        context.clear_action_handler();
        (differs == Some(true), applied.lock().map(|it| it.clone()).unwrap_or_default())
    };
    let (_, rewrites) = try_first(usize::MAX);
    let counts: Vec<usize> = (0..=rewrites.len()).collect();
    let harmless = counts.partition_point(|&count| !try_first(count).0);
    match harmless.checked_sub(1).and_then(|index| rewrites.get(index)) {
        Some(rewrite) => {
            error.note(Location::UNKNOWN, format!("the rewrite at fault is {rewrite}"))
        }
        None => error,
    }
}
