//! The input chooses a declaration, its format and its values. What is printed is read back the same.
#![no_main]

#[path = "../../ir-macros/codegen/tests/random_formats/mod.rs"]
mod random_formats;

use random_formats::{Dice, of_op, of_symbol};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let dice = &mut Dice(input);
    let outcome = if dice.one_in(3) { of_symbol(dice) } else { of_op(dice) };
    if let Err(problem) = outcome {
        panic!("{problem}");
    }
});
