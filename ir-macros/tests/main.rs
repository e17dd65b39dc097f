//! What the macros declare, used at run time; and, in `ui/`, the errors for what they reject.

mod arguments;
mod builders;
mod enums;
mod evaluate;
mod families;
mod fields;
pub mod hygiene;
mod interfaces;
mod longer_forms;
mod op_formats;
mod params;
mod relations;
mod rules;
mod signatures;
mod text;

/// `TRYBUILD=overwrite` rewrites the `.stderr` files.
#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
