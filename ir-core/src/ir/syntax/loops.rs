//! What the headers of loops are written with.

use crate::data::diagnostic::Result;
use crate::data::text::{CommaList, PrintCommas};
use crate::data::types::Type;
use crate::ir::op::{OperandField, ResultField, TypeField};
use crate::ir::storage::Value;
use crate::ir::syntax::{Argument, OpParser, OpPrinter};

impl OpParser<'_> {
    /// Takes `(%i, %j)` as arguments of type `index`.
    pub fn induction_variables(&mut self) -> Result<Vec<Argument>> {
        self.list("(", ")", |p| p.argument_name(Type::index()))
    }

    /// Takes `(%a = %x, %b = %y)`. The right sides become `field`, and the left sides are returned
    /// for [`type_assignments`](Self::type_assignments).
    pub fn assignments(&mut self, field: OperandField) -> Result<Vec<Argument>> {
        let mut names = Vec::new();
        let arguments = self.list("(", ")", |p| {
            let argument = p.argument_name(Type::none())?;
            p.expect("=")?;
            names.push(p.operand()?);
            Ok(argument)
        })?;
        self.set_operands(field, &names);
        Ok(arguments)
    }

    /// Gives `types` to both sides of the [`assignments`](Self::assignments) that were read.
    pub fn type_assignments(
        &mut self,
        field: OperandField,
        arguments: &mut [Argument],
        types: &[Type],
    ) -> Result {
        let (count, found) = (arguments.len(), types.len());
        if count != found {
            return Err(
                self.error(format_args!("the loop carries {count} values, but has {found} types"))
            );
        }
        arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
        self.set_types(field, types);
        Ok(())
    }

    /// Takes `keyword(%a = %x) -> (type)` if it is next: the values that a loop starts from, which
    /// have the types of its results. Returns the arguments that stand for them in the body.
    pub fn carried_values(
        &mut self,
        keyword: &str,
        inits: OperandField,
        results: ResultField,
    ) -> Result<Vec<Argument>> {
        if !self.eat(keyword) {
            return Ok(Vec::new());
        }
        let mut arguments = self.assignments(inits)?;
        self.expect("->")?;
        let types = self.result_types()?;
        self.type_assignments(inits, &mut arguments, &types)?;
        self.set_types(TypeField::Result(results), &types);
        Ok(arguments)
    }
}

impl OpPrinter<'_> {
    /// Writes `(%a, %b)`.
    pub fn paren_values(&mut self, values: &[Value]) {
        self.text("(");
        self.values(values);
        self.text(")");
    }

    /// Writes `(%a = %x, %b = %y)`.
    pub fn assignments(&mut self, arguments: &[Value], values: &[Value]) {
        self.text("(");
        self.commas(arguments.iter().zip(values), |p, (&argument, &value)| {
            p.value(argument);
            p.text(" = ");
            p.value(value);
        });
        self.text(")");
    }

    /// Writes ` keyword(%a = %x) -> (type)`, unless there are no `inits`.
    pub fn carried_values(&mut self, keyword: &str, arguments: &[Value], inits: &[Value]) {
        if !inits.is_empty() {
            write!(self, " {keyword}");
            self.assignments(arguments, inits);
            self.text(" -> (");
            self.types_of(inits);
            self.text(")");
        }
    }
}
