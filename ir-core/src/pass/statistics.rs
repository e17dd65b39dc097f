//! What passes count, and the report of it in MLIR's layout.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

use super::Pipeline;
use super::pipeline::Step;
use crate::intern::lock;

/// Counts, by their names and descriptions.
pub(super) type Counts = BTreeMap<(&'static str, &'static str), usize>;

/// What all runs of one step have counted.
#[derive(Default)]
pub(super) struct Totals(Mutex<Counts>);

impl Totals {
    pub fn add(&self, counts: &Counts) {
        if !counts.is_empty() {
            add(&mut lock(&self.0), counts);
        }
    }
}

fn add(sums: &mut Counts, counts: &Counts) {
    counts.iter().for_each(|(&key, count)| *sums.entry(key).or_default() += count);
}

impl Pipeline {
    /// What its passes have [counted](super::PassState::count), in the shape of the pipeline.
    pub fn statistics(&self) -> impl fmt::Display {
        report(|f| self.write_statistics(f, 0))
    }

    /// Like [`statistics`](Self::statistics), with one sum for each kind of pass.
    pub fn statistics_by_pass(&self) -> impl fmt::Display {
        report(|f| {
            let mut sums = BTreeMap::new();
            self.sum_statistics(&mut sums);
            sums.iter().try_for_each(|(title, counts)| write_pass(f, title, counts, 2))
        })
    }

    fn write_statistics(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        self.steps.iter().try_for_each(|step| match step {
            Step::Pass(pass, totals) => write_pass(f, pass.def().title, &lock(&totals.0), indent),
            Step::Nested(inner) => {
                writeln!(
                    f,
                    "{:indent$}'{}' Pipeline",
                    "",
                    inner.anchor.as_deref().unwrap_or("any")
                )?;
                inner.write_statistics(f, indent + 2)
            }
        })
    }

    fn sum_statistics(&self, sums: &mut BTreeMap<&'static str, Counts>) {
        for step in &self.steps {
            match step {
                Step::Pass(pass, totals) => {
                    add(sums.entry(pass.def().title).or_default(), &lock(&totals.0));
                }
                Step::Nested(inner) => inner.sum_statistics(sums),
            }
        }
    }
}

fn report(body: impl Fn(&mut fmt::Formatter<'_>) -> fmt::Result) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let rule = format!("==={:-<73}===", "");
        writeln!(f, "{rule}\n{:25}... Pass statistics report ...\n{rule}", "")?;
        body(f)?;
        writeln!(f)
    })
}

fn write_pass(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    counts: &Counts,
    indent: usize,
) -> fmt::Result {
    writeln!(f, "{:indent$}{title}", "")?;
    let digits = counts.values().map(|count| count.to_string().len()).max().unwrap_or(0);
    let letters = counts.keys().map(|(name, _)| name.len()).max().unwrap_or(0);
    counts.iter().try_for_each(|((name, summary), count)| {
        writeln!(f, "{:indent$}  (S) {count:digits$} {name:letters$} - {summary}", "")
    })
}
