//! Logs the steps of passes, and skips some of them to find the one that breaks a program.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::Args;
use ir_core::{Action, Context, Threading};

#[derive(Args)]
#[command(next_help_heading = "Actions (these work on one thread)")]
pub(crate) struct ActionFlags {
    /// Write a line for each pass that runs and each pattern that is tried to FILE, or to
    /// standard error for `-`
    #[arg(long, value_name = "FILE")]
    log_actions_to: Option<PathBuf>,
    /// Run only some actions: `TAG-skip=N` skips the first N, `TAG-count=N` all but the next N.
    /// The tags are `apply-pattern` and `pass-execution`
    #[arg(long, value_name = "LIMIT,...", value_delimiter = ',', value_parser = Limit::parse)]
    mlir_debug_counter: Vec<Limit>,
    /// Print how many actions of each tag there were, and the last that ran
    #[arg(long)]
    mlir_print_debug_counter: bool,
}

#[derive(Clone)]
struct Limit {
    tag: String,
    is_skip: bool,
    number: u64,
}

impl Limit {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let limit = text.split_once('=').and_then(|(key, number)| {
            let (tag, kind) = key.rsplit_once('-').filter(|it| matches!(it.1, "skip" | "count"))?;
            Some(Self { tag: tag.into(), is_skip: kind == "skip", number: number.parse().ok()? })
        });
        limit.ok_or("expected `TAG-skip=N` or `TAG-count=N`")
    }
}

struct Counter {
    tag: &'static str,
    seen: u64,
    last_run: String,
}

#[derive(Default)]
struct Seen {
    limits: Vec<Limit>,
    counters: Vec<Counter>,
    log: Option<String>,
}

impl Seen {
    /// Counts and logs `action`, and tells whether it is to run.
    fn admit(&mut self, Action { tag, description, .. }: Action<'_>) -> bool {
        let limit = |is_skip| {
            let limit = self.limits.iter().rfind(|it| it.tag == tag && it.is_skip == is_skip);
            limit.map(|limit| limit.number)
        };
        let (skip, count) = (limit(true).unwrap_or(0), limit(false).unwrap_or(u64::MAX));
        let at = self.counters.iter().position(|it| it.tag == tag).unwrap_or_else(|| {
            self.counters.push(Counter { tag, seen: 0, last_run: "none".into() });
            self.counters.len() - 1
        });
        let counter = &mut self.counters[at];
        let runs = counter.seen.checked_sub(skip).is_some_and(|after| after < count);
        counter.seen += 1;
        if runs {
            counter.last_run = description.to_string();
        }
        if let Some(log) = &mut self.log {
            let skipped = if runs { "" } else { " (skipped)" };
            let _ = writeln!(log, "{tag} #{}: {description}{skipped}", counter.seen);
        }
        runs
    }
}

/// Watches the actions of all the contexts of one run.
pub(crate) struct Actions<'a> {
    flags: &'a ActionFlags,
    seen: Arc<Mutex<Seen>>,
}

fn lock(seen: &Mutex<Seen>) -> MutexGuard<'_, Seen> {
    seen.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Actions<'a> {
    pub fn new(flags: &'a ActionFlags) -> Self {
        let log = flags.log_actions_to.as_ref().map(|_| String::new());
        let seen = Seen { limits: flags.mlir_debug_counter.clone(), log, ..Seen::default() };
        Self { flags, seen: Arc::new(Mutex::new(seen)) }
    }

    pub fn watch(&self, context: &Context) {
        let flags = self.flags;
        let is_counting = flags.mlir_print_debug_counter || !flags.mlir_debug_counter.is_empty();
        if !is_counting && flags.log_actions_to.is_none() {
            return;
        }
        // The number of an action must be the same in each run.
        context.set_threading(Threading::Off);
        let seen = self.seen.clone();
        context.set_action_handler(move |action, step| {
            let runs = lock(&seen).admit(action);
            if runs {
                step();
            }
        });
    }

    /// Writes the log, whose path is relative to `directory`, and the counts.
    pub fn report(&self, directory: &Path, stderr: &mut dyn Write) -> io::Result<()> {
        let seen = lock(&self.seen);
        match self.flags.log_actions_to.as_ref().zip(seen.log.as_ref()) {
            Some((path, log)) if path == Path::new("-") => stderr.write_all(log.as_bytes())?,
            Some((path, log)) => std::fs::write(directory.join(path), log)?,
            None => {}
        }
        if self.flags.mlir_print_debug_counter {
            for Counter { tag, seen, last_run } in &seen.counters {
                writeln!(stderr, "{tag}: {seen} in all; the last that ran: {last_run}")?;
            }
        }
        Ok(())
    }
}
