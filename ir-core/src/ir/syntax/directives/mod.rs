//! Custom directives for syntax that many dialects share. A format names one as in
//! `custom<DynamicIndexList>($sizes, $static_sizes)`; hand-written syntax calls its `parse` and `print`.

mod function;
mod index_list;
mod result_types;

pub use self::function::FunctionHeader;
pub use self::index_list::DynamicIndexList;
pub use self::result_types::{ParenTypes, ResultTypes};
