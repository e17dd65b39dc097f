//! Types that are made of lists of types.

use ir_macros::ty;

use crate::data::diagnostic::Result;
use crate::data::param::ParamSyntax;
use crate::data::text::{CommaList, Parser, Printer};
use crate::data::types::Type;
use crate::ir::builtin::Builtin;

/// `(i32, f32) -> i1`
#[ty(dialect = Builtin, name = "function", summary = "a function type", custom_syntax)]
pub struct FunctionType {
    /// The types of the arguments.
    inputs: Vec<Type>,
    /// The types of the results.
    results: Vec<Type>,
}

/// `tuple<i32, f32>`
#[ty(dialect = Builtin, name = "tuple", summary = "a tuple", custom_syntax)]
pub struct TupleType {
    /// The types of its members.
    types: Vec<Type>,
}

impl FunctionType {
    /// The same results from other inputs.
    #[must_use]
    pub fn with_inputs(self, inputs: &[Type]) -> Self {
        Self::new(inputs, self.results())
    }

    /// Other results from the same inputs.
    #[must_use]
    pub fn with_results(self, results: &[Type]) -> Self {
        Self::new(self.inputs(), results)
    }
}

impl ParamSyntax for FunctionType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        let inputs = p.list("(", ")", Parser::ty)?;
        p.expect("->")?;
        Ok(Self::new(&inputs, &p.result_types()?))
    }

    fn print(self, p: &mut Printer) {
        p.functional_type(self.inputs().iter().copied(), self.results().iter().copied());
    }
}

impl ParamSyntax for TupleType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("tuple")?;
        Ok(Self::new(&p.list("<", ">", Parser::ty)?))
    }

    fn print(self, p: &mut Printer) {
        p.text("tuple<");
        p.types(self.types().iter().copied());
        p.text(">");
    }
}
