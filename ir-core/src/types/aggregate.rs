//! Types that are made of lists of types.

use crate::param::{Param, ParamSyntax, Verify, builtin};
use crate::text::{CommaList, Parser, Printer};
use crate::{Result, Type};

builtin! {
    /// `(i32, f32) -> i1`
    type FunctionType, FUNCTION, "function", "a function type"
}

builtin! {
    /// `tuple<i32, f32>`
    type TupleType, TUPLE, "tuple", "a tuple"
}

impl FunctionType {
    /// The type of functions from `inputs` to `results`.
    pub fn new(inputs: &[Type], results: &[Type]) -> Self {
        Self(FUNCTION.unchecked(&[Param::Types(inputs), Param::Types(results)]))
    }

    /// The types of the arguments.
    #[inline]
    pub fn inputs(self) -> &'static [Type] {
        self.params()[0].value::<Vec<Type>>()
    }

    /// The types of the results.
    #[inline]
    pub fn results(self) -> &'static [Type] {
        self.params()[1].value::<Vec<Type>>()
    }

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

impl Verify for FunctionType {}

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

impl TupleType {
    /// The tuple of `types`.
    pub fn new(types: &[Type]) -> Self {
        Self(TUPLE.unchecked(&[Param::Types(types)]))
    }

    /// The types of its members.
    pub fn types(self) -> &'static [Type] {
        self.params()[0].value::<Vec<Type>>()
    }
}

impl Verify for TupleType {}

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
