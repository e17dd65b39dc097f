//! Runs a pipeline: nested ones on several threads, with the output and errors of one.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::dump::{Entry, Log, Moment, fingerprint};
use super::pipeline::{Step, find_pass, write_steps};
use super::statistics::Totals;
use super::{Pass, PassState, Pipeline, Timing};
use crate::bail;
use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::data::text::PrintOptions;
use crate::ir::storage::{Ir, Op};

/// Which passes the IR is printed around.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassFilter {
    /// None.
    #[default]
    None,
    /// Those with these names.
    Named(Vec<String>),
    /// All.
    All,
}

impl PassFilter {
    fn has(&self, pass: &dyn Pass) -> bool {
        match self {
            Self::None => false,
            Self::Named(names) => names.iter().any(|name| name == pass.def().name),
            Self::All => true,
        }
    }

    fn check(&self) -> Result {
        let Self::Named(names) = self else { return Ok(()) };
        names.iter().try_for_each(|name| find_pass(name).map(drop))
    }
}

/// A pipeline, and what is done around each of its passes.
///
/// ```
/// # use ir_core::{Context, Ir, PassManager, Pipeline};
/// # let mut ir = Ir::new(&Context::new()?);
/// PassManager::new(Pipeline::parse("builtin.module(canonicalize,cse)")?).run(&mut ir)?;
/// # Ok::<(), ir_core::Error>(())
/// ```
pub struct PassManager {
    pipeline: Pipeline,
    /// Whether the IR is verified after each pass that may have changed it, as it is at first.
    pub verify_each: bool,
    /// The passes before which their op is logged.
    pub print_before: PassFilter,
    /// The passes after which their op is logged.
    pub print_after: PassFilter,
    /// Whether an op is logged after a pass only if that has changed it.
    pub print_only_changes: bool,
    /// Whether an op is logged after a pass only if that has failed.
    pub print_only_failures: bool,
    /// Whether the root is logged in place of the op. Nested pipelines then run on one thread.
    pub print_whole_ir: bool,
    /// The folder that gets those ops in place of the log, a file for each time.
    pub print_folder: Option<PathBuf>,
    /// How those ops are printed.
    pub print_options: PrintOptions,
    /// Whether the steps are timed.
    pub timed: bool,
    timings: Vec<Timing>,
}

/// What running steps on one op gave, besides IR.
#[derive(Default)]
struct Record {
    log: Vec<Entry>,
    timings: Vec<Timing>,
    changed: bool,
}

/// A builder does not load its op's dialect, but passes take their patterns from those that are loaded.
fn load_dialects_in(root: Op, ir: &Ir) -> Result {
    let (mut kinds, mut scopes) = (FxHashSet::from_iter([root.def(ir)]), vec![root]);
    while let Some(scope) = scopes.pop() {
        scope.kinds_in_scope(ir).for_each(|kind| _ = kinds.insert(kind));
        scopes.extend(scope.inner_scopes(ir));
    }
    let is_used = |dialect| kinds.iter().any(|kind| kind.dialect() == Some(dialect));
    let mut dialects = ir.context().available_dialects().into_iter().filter(|&it| is_used(it));
    dialects.try_for_each(|dialect| ir.context().load_def(dialect))
}

impl PassManager {
    /// A manager that verifies after each pass, and logs and times nothing.
    pub fn new(pipeline: Pipeline) -> Self {
        Self {
            pipeline,
            verify_each: true,
            print_before: PassFilter::None,
            print_after: PassFilter::None,
            print_only_changes: false,
            print_only_failures: false,
            print_whole_ir: false,
            print_folder: None,
            print_options: PrintOptions::default(),
            timed: false,
            timings: Vec::new(),
        }
    }

    /// Runs the pipeline on the root of `ir`, and logs to standard error.
    pub fn run(&mut self, ir: &mut Ir) -> Result {
        self.run_on(ir.root(), ir, &mut io::stderr())
    }

    /// Runs the pipeline on `op`. `log` gets the IR that is printed and what the passes log.
    pub fn run_on(&mut self, op: Op, ir: &mut Ir, log: &mut dyn Write) -> Result {
        self.run_watched(op, ir, log, &mut |_, _| {})
    }

    /// Like [`run_on`](Self::run_on), and before each step of the pipeline gives `watch` the IR
    /// and the text of a pipeline that has that step alone.
    pub fn run_watched(
        &mut self,
        op: Op,
        ir: &mut Ir,
        log: &mut dyn Write,
        watch: &mut dyn FnMut(&Ir, &dyn fmt::Display),
    ) -> Result {
        self.print_before.check()?;
        self.print_after.check()?;
        if !self.pipeline.is_empty() {
            load_dialects_in(op, ir)?;
        }
        self.pipeline.prepare(ir.context())?;
        if let Some(anchor) = self.pipeline.anchor.as_ref().filter(|&it| it != op.name(ir)) {
            bail!("the pipeline is for `{anchor}`, but the top op is `{}`", op.name(ir));
        }
        let (mut record, mut state) = (Record::default(), PassState::default());
        let (context, anchor) = (ir.context().clone(), Some(op.name(ir)));
        let mut log = Log::new(log, self.print_folder.as_deref());
        let result = self.pipeline.steps.iter().try_for_each(|step| {
            watch(ir, &fmt::from_fn(|f| write_steps(f, anchor, std::slice::from_ref(step), 0)));
            let result = context.owning(|| self.run_step(step, op, ir, &mut state, &mut record));
            record.log.drain(..).try_for_each(|entry| log.write(entry))?;
            result
        });
        self.timings = record.timings;
        result
    }

    /// The pipeline, with the statistics of all runs so far.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// The times of the last run's steps, if it was [`timed`](Self::timed).
    pub fn timings(&self) -> &[Timing] {
        &self.timings
    }

    fn run_step(
        &self,
        step: &Step,
        op: Op,
        ir: &mut Ir,
        state: &mut PassState,
        record: &mut Record,
    ) -> Result {
        let start = self.timed.then(Instant::now);
        let outer_timings = std::mem::take(&mut record.timings);
        let (name, result) = match step {
            Step::Pass(pass, totals) => match pass.def().anchor.filter(|&it| it != op.def(ir)) {
                None => (pass.def().name, self.run_pass(&**pass, totals, op, ir, state, record)),
                Some(anchor) => {
                    let steps = std::slice::from_ref(step);
                    (
                        anchor.name(),
                        self.run_nested(Some(anchor.name()), steps, op, ir, state, record),
                    )
                }
            },
            Step::Nested(Pipeline { anchor, steps }) => {
                let anchor = anchor.as_deref();
                (anchor.unwrap_or("any"), self.run_nested(anchor, steps, op, ir, state, record))
            }
        };
        let parts = std::mem::replace(&mut record.timings, outer_timings);
        record.timings.extend(start.map(|it| Timing { parts, ..Timing::new(name, it.elapsed()) }));
        result
    }

    fn run_pass(
        &self,
        pass: &dyn Pass,
        totals: &Totals,
        op: Op,
        ir: &mut Ir,
        state: &mut PassState,
        record: &mut Record,
    ) -> Result {
        let (name, def, location) = (pass.def().name, op.def(ir), op.location(ir));
        if self.print_before.has(pass) {
            record.log.push(self.dump(Moment::Before, pass.def(), op, ir));
        }
        let prints_after = self.print_after.has(pass);
        let before = (prints_after && self.print_only_changes).then(|| fingerprint(op, ir));
        let description = fmt::from_fn(|f| write!(f, "`{name}` on `{}` at {location}", def.name()));
        let run = ir
            .context()
            .clone()
            .run_action("pass-execution", &description, || pass.run(op, ir, state));
        if !state.report.is_empty() {
            record.log.push(std::mem::take(&mut state.report).into());
        }
        totals.add(&std::mem::take(&mut state.counts));
        let Some(result) = run else { return Ok(()) };
        let result = result.map_err(|error| error.or_at(location)).and_then(|()| {
            if !state.finish_run() {
                return Ok(());
            }
            record.changed = true;
            self.verify(op, ir, record, format_args!("the pass `{name}`"))
        });
        if prints_after && result.is_err() {
            record.log.push(self.dump(Moment::Failed, pass.def(), op, ir));
        } else if prints_after
            && !self.print_only_failures
            && before.is_none_or(|before| before != fingerprint(op, ir))
        {
            record.log.push(self.dump(Moment::After, pass.def(), op, ir));
        }
        result
    }

    fn run_nested(
        &self,
        anchor: Option<&str>,
        steps: &[Step],
        outer: Op,
        ir: &mut Ir,
        state: &mut PassState,
        record: &mut Record,
    ) -> Result {
        let ops = outer.regions(ir).iter().flat_map(|region| region.ops(ir));
        let fits = |op: &Op| op.layout(ir).is_isolated && anchor.is_none_or(|it| it == op.name(ir));
        let ops: Vec<Op> = ops.filter(fits).collect();
        let run = |op: Op, ir: &mut Ir| {
            let (mut record, mut state) = (Record::default(), PassState::default());
            let result =
                steps.iter().try_for_each(|it| self.run_step(it, op, ir, &mut state, &mut record));
            (record, result)
        };
        let mut outer_changes = Vec::new();
        let mut changed = false;
        let runs = ir.listen(&mut outer_changes, |ir| {
            if !self.print_whole_ir {
                return ir.for_each_isolated(&ops, run);
            }
            // A worker cannot look into the ops beside its own.
            ops.iter()
                .filter_map(|&op| if op.is_erased(ir) { None } else { Some(run(op, ir)) })
                .collect()
        });
        for (inner, result) in runs {
            record.log.extend(inner.log);
            Timing::merge(&mut record.timings, inner.timings);
            changed |= inner.changed;
            result?;
        }
        if changed {
            record.changed = true;
            state.finish_run();
        }
        // Each op is verified already, but not what depends on its attributes, such as its calls.
        if !outer_changes.is_empty() {
            self.verify(
                outer,
                ir,
                record,
                format_args!("the passes on `{}`", anchor.unwrap_or("any")),
            )?;
        }
        Ok(())
    }

    fn verify(&self, op: Op, ir: &Ir, record: &mut Record, cause: fmt::Arguments<'_>) -> Result {
        if !self.verify_each {
            return Ok(());
        }
        let start = self.timed.then(Instant::now);
        let result = op.verify(ir);
        record.timings.extend(start.map(|start| Timing::new("(verify)", start.elapsed())));
        result.map_err(|error| {
            error.note(Location::UNKNOWN, format!("the IR is invalid after {cause}"))
        })
    }
}
