//! The text of ops: the generic form, assembly formats, and what hand-written syntax is made with.

mod arguments;
mod clashes;
pub mod directives;
mod doubts;
mod naming;
mod parse_fields;
mod parse_finish;
mod parse_format;
mod parse_region;
mod parser;
mod plan;
mod print_format;
mod print_region;
mod print_users;
mod printer;
mod read_ahead;
mod read_back;
mod scopes;

use ir_macros::interface;

pub(crate) use self::doubts::Doubts;
pub use self::naming::Names;
pub use self::parse_region::Argument;
pub use self::parser::{OpParser, ParseOptions};
pub(crate) use self::plan::Step;
pub use self::print_region::RegionStyle;
pub use self::printer::OpPrinter;
pub use self::scopes::ValueName;
use crate::data::diagnostic::Result;
use crate::ir::storage::Ir;

/// The hand-written syntax of an op that is declared with `custom_syntax`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is declared with `custom_syntax`, but has none",
    note = "write `impl OpSyntax for {Self}`, or give the op a `format`"
)]
pub trait OpSyntax {
    /// Reads what follows the op's name into its fields. Types that are not set are inferred.
    fn parse(p: &mut OpParser) -> Result;

    /// Writes what follows the op's name, starting with a space if it wants one.
    fn print(self, p: &mut OpPrinter);
}

/// For hand-written syntax, or a format with a `custom` directive, that cannot spell every valid op.
#[interface]
pub trait PartialSyntax {
    /// Whether the custom form says all about this op. If not, it is printed in generic form.
    fn has_custom_form(&self, ir: &Ir) -> bool;
}
