//! What holds for any IR, tried on seeded random IR.

mod generate;
mod rewrites;
mod round_trip;
