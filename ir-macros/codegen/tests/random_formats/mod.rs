//! Whatever format `#[op]` or `#[ty]` accepts must round-trip. Fields and formats are drawn at
//! random; the table in an accepted expansion is loaded at run time, so that no case needs the
//! compiler. `SEEDS=10000` tries more.

mod format;
mod instance;
mod op;
mod table;
mod types;

use fastrand::Rng;
use ir_core::{Context, DialectRegistry, Ir, ParseOptions, PrintOptions, Result};

use self::op::RandomOp;

#[test]
fn of_ops() {
    check(try_op);
}

#[test]
fn of_types() {
    check(types::try_type);
}

/// `try_seed` gives `None` if the macro rejects the format.
fn check(try_seed: fn(u64) -> Option<Result<(), String>>) {
    let seeds = std::env::var("SEEDS").map_or(400, |count| count.parse().unwrap());
    let outcomes: Vec<_> = (0..seeds).filter_map(try_seed).collect();
    assert!(outcomes.len() as u64 > seeds / 5, "only {} formats were accepted", outcomes.len());
    let mut failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} fail:\n\n{}",
        failures.len(),
        failures[..failures.len().min(5)].join("\n\n")
    );
}

fn try_op(seed: u64) -> Option<Result<(), String>> {
    let rng = &mut Rng::with_seed(seed);
    let op = RandomOp::new(rng);
    let format = (rng.u8(..6) > 0).then(|| format::draw(&op, rng));
    let case = format!("seed {seed}: {}\nformat = {format:?}", op.source());
    let elements = match table::compile(&op, format.as_deref()) {
        Ok(elements) => elements,
        Err(_) if format.is_some() => return None,
        Err(error) => return Some(Err(format!("{case}\nthe default format is rejected: {error}"))),
    };
    let mut registry = DialectRegistry::linked().unwrap();
    registry
        .insert_dynamic("r", |dialect| {
            dialect.declared_op("op", op.declaration(elements)).map(drop)
        })
        .unwrap();
    let context = Context::with_registry(&registry).unwrap();
    context.set_allow_unregistered_dialects(true);
    let outcome = (0..6).try_for_each(|_| round_trip(&context, &instance::draw(&op, rng)));
    Some(outcome.map_err(|problem| format!("{case}\n{problem}")))
}

fn round_trip(context: &Context, text: &str) -> Result<(), String> {
    let parse = |text: &str| {
        Ir::parse(context, text, "", ParseOptions::default())
            .map_err(|error| format!("{text}{error}"))
    };
    let original = parse(text)?;
    let (custom, generic) = (print(&original, false), print(&original, true));
    let again = print(&parse(&custom)?, true);
    if again == generic {
        Ok(())
    } else {
        Err(format!("{custom}is read as\n{again}and not as\n{generic}"))
    }
}

fn print(ir: &Ir, generic: bool) -> String {
    let (mut options, mut text) = (PrintOptions::default(), Vec::new());
    options.generic = generic;
    ir.root().print(ir, &options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}
