//! Whatever format the macros accept must round-trip. Fields and formats are drawn at random; the
//! table in an accepted expansion is loaded at run time, so that no case needs the compiler.
//! `SEEDS=100000` tries more, and the fuzz target `formats` makes the same choices from its input.

mod custom;
mod dice;
mod format;
mod instance;
mod kinds;
mod op;
mod params;
mod round_trip;
mod table;

pub use self::dice::Dice;
pub use self::params::of_symbol;
pub use self::round_trip::of_op;

#[cfg(test)]
mod seeded;
