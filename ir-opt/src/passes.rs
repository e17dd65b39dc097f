//! The flags that name passes.

use std::io::Write;

use clap::{ArgMatches, Command};
use ir_core::{Ir, PrintOptions, Result};

/// The passes that the command line asks for.
pub(crate) struct Passes;

impl Passes {
    pub fn add_flags(command: Command) -> Command {
        command
    }

    pub fn from_matches(_: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self)
    }

    pub fn listing(&self) -> Option<String> {
        None
    }

    pub fn run(&self, _: &mut Ir, _: &PrintOptions, _: &mut (dyn Write + Send)) -> Result {
        Ok(())
    }
}
