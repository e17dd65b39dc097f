//! `--interpret`: runs a function of the result, in place of printing it.

use std::io::Write;

use ir_core::eval::{Datum, Each, Interpreter, Limits};
use ir_core::{Ir, Result};

/// The value of the flag.
#[derive(Clone)]
pub(crate) struct Interpret {
    entry: String,
    limits: Limits,
}

impl Interpret {
    pub fn parse(options: &str) -> Result<Self, String> {
        let (mut entry, mut limits) = ("main", Limits::default());
        for option in options.split([' ', ',']).filter(|option| !option.is_empty()) {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            let wrong = |_| format!("`{key}` takes a number, found `{value}`");
            match key {
                "entry" => entry = value,
                "max-steps" => limits.max_steps = value.parse().map_err(wrong)?,
                "max-depth" => limits.max_depth = value.parse().map_err(wrong)?,
                "max-memory" => limits.max_memory = value.parse().map_err(wrong)?,
                _ => {
                    return Err("expected `entry`, `max-steps`, `max-depth` or `max-memory`".into());
                }
            }
        }
        Ok(Self { entry: entry.into(), limits })
    }

    /// Writes what the program prints, and then each result on a line of its own.
    pub fn run(&self, ir: &Ir, out: &mut dyn Write) -> Result {
        let mut interpreter = Interpreter::new(ir);
        interpreter.limits = self.limits;
        interpreter.set_output(&mut *out);
        interpreter.define_runner_library();
        let Each::<Datum>(results) = interpreter.call(&self.entry, ())?;
        interpreter.leaks().into_iter().for_each(|leak| ir.context().emit(leak));
        drop(interpreter);
        Ok(results.iter().try_for_each(|result| writeln!(out, "{result:?}"))?)
    }
}
