//! MLIR's text below the level of ops: tokens, types, attributes, locations, aliases and file metadata.

mod aliases;
mod definitions;
mod dialect_symbol;
mod edges;
mod external;
#[cfg(feature = "bytecode")]
mod fragments;
mod generic_symbol;
mod lexer;
mod lists;
mod literal;
mod locations;
mod memo;
mod metadata;
mod options;
mod output;
mod parse_attr;
mod parse_type;
mod parser;
mod print_element;
mod printer;
mod rehearsal;
mod spacing;
mod spelling;
mod verbatim;

#[cfg(feature = "bytecode")]
pub(crate) use self::definitions::{EXPANSION_ALLOWANCE, EXPANSION_FACTOR};
pub use self::edges::Edges;
pub(crate) use self::edges::Token;
pub use self::external::External;
#[cfg(feature = "bytecode")]
pub(crate) use self::fragments::Fragments;
pub(crate) use self::lexer::in_name;
pub(crate) use self::lexer::is_keyword;
pub use self::lists::{CommaList, PrintCommas};
pub use self::literal::{Number, NumberKind};
pub(crate) use self::memo::Text;
pub use self::options::PrintOptions;
pub use self::parser::Parser;
pub(crate) use self::parser::Progress;
pub(crate) use self::printer::Offset;
pub use self::printer::Printer;
pub(crate) use self::rehearsal::Rehearsal;
pub(crate) use self::spacing::Spacing;
pub(crate) use self::spelling::Spelling;
pub use self::verbatim::Verbatim;
