//! Runs the property on seeded choices.

use super::round_trip::Tally;
use super::{Dice, of_op, of_symbol};

#[test]
fn of_ops() {
    let tally = check(of_op);
    assert!(tally.unrehearsed > tally.in_custom_form / 3, "few ops took the fast path");
}

#[test]
fn of_types_and_attributes() {
    check(of_symbol);
}

fn check(try_choices: fn(&mut Dice) -> Result<Tally, String>) -> Tally {
    let seeds = std::env::var("SEEDS").map_or(600, |count| count.parse().unwrap());
    let (mut sum, mut failures) = (Tally::default(), Vec::new());
    for seed in 0..seeds {
        let mut bytes = [0; 512];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        match try_choices(&mut Dice(&bytes)) {
            Ok(tally) => {
                sum.in_custom_form += tally.in_custom_form;
                sum.in_generic_form += tally.in_generic_form;
                sum.unrehearsed += tally.unrehearsed;
            }
            Err(problem) => failures.push(format!("seed {seed}: {problem}")),
        }
    }
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} fail:\n\n{}",
        failures.len(),
        failures[..failures.len().min(5)].join("\n\n")
    );
    // A printer that always took the generic form would round-trip too.
    let Tally { in_custom_form: custom, in_generic_form: generic, .. } = sum;
    println!(
        "{custom} in custom form, {} of them unrehearsed; {generic} in generic form",
        sum.unrehearsed
    );
    assert!(custom > seeds as usize && (1..custom / 3).contains(&generic));
    sum
}
