//! How long each step of a pipeline took.

use std::fmt;
use std::time::Duration;

/// A tree of times. Those of a nested pipeline's passes are summed over all ops and threads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Timing {
    /// What was timed.
    pub name: String,
    /// How long it took.
    pub time: Duration,
    /// Its parts, in order.
    pub parts: Vec<Timing>,
}

impl Timing {
    /// A time with no parts.
    pub fn new(name: impl Into<String>, time: Duration) -> Self {
        Self { name: name.into(), time, parts: Vec::new() }
    }

    /// Adds the times of another run of the same steps.
    pub(super) fn merge(all: &mut Vec<Self>, mut more: Vec<Self>) {
        let further = more.split_off(all.len().min(more.len()));
        for (sum, other) in all.iter_mut().zip(more) {
            sum.time += other.time;
            Self::merge(&mut sum.parts, other.parts);
        }
        all.extend(further);
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, total: f64, indent: usize) -> fmt::Result {
        let seconds = self.time.as_secs_f64();
        writeln!(
            f,
            "{seconds:10.4} s {:6.1}%  {:indent$}{}",
            100.0 * seconds / total,
            "",
            self.name
        )?;
        self.parts.iter().try_for_each(|part| part.write(f, total, indent + 2))
    }
}

/// A table, with each time's share of this one.
impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, self.time.as_secs_f64().max(f64::MIN_POSITIVE), 0)
    }
}
