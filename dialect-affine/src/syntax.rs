//! The two ways in which a map is written with its operands.

use std::collections::HashMap;

use ir_core::ValueName;
use ir_core::prelude::*;

use crate::value_map::Inputs;

/// An attribute with dimensions and symbols.
pub(crate) trait WithInputs: AttrKind {
    fn dims(value: Self::Value<'_>) -> usize;
}

impl WithInputs for AffineMap {
    fn dims(value: Self) -> usize {
        value.dim_count()
    }
}

impl WithInputs for IntegerSet {
    fn dims(value: Self) -> usize {
        value.dim_count()
    }
}

/// `(%i, %j)[%n]` after a map or set. The brackets are left out if there are no symbols.
pub(crate) struct MapOperands;

impl MapOperands {
    pub fn parse<K: WithInputs>(
        p: &mut OpParser,
        operands: OperandField,
        map: AttrField<K>,
    ) -> Result {
        let start = p.position();
        let found = Self::parse_lists(p, operands)?;
        match p.attr_value(map)?.map(K::dims) {
            Some(wanted) if wanted != found => {
                Err(p.error_at(start, format_args!("expected {wanted} dimensions, found {found}")))
            }
            _ => Ok(()),
        }
    }

    /// Returns how many operands are in the parentheses.
    fn parse_lists(p: &mut OpParser, operands: OperandField) -> Result<usize> {
        let mut names = p.list("(", ")", OpParser::operand)?;
        let dim_count = names.len();
        if p.peek("[") {
            names.extend(p.list("[", "]", OpParser::operand)?);
        }
        p.set_operands(operands, &names);
        Ok(dim_count)
    }

    pub fn print<K: WithInputs>(p: &mut OpPrinter, operands: OperandField, map: AttrField<K>) {
        let (op, ir) = (p.op(), p.ir());
        let (dims, symbols) = operands.values(op, ir).split_at(K::dims(map.value(op, ir)));
        p.text("(");
        p.values(dims);
        p.text(")");
        if !symbols.is_empty() {
            p.text("[");
            p.values(symbols);
            p.text("]");
        }
    }
}

/// Like [`MapOperands`], but the map alone decides which operands are dimensions.
pub(crate) struct LooseMapOperands;

impl LooseMapOperands {
    pub fn parse(p: &mut OpParser, operands: OperandField, _: AttrField<AffineMap>) -> Result {
        MapOperands::parse_lists(p, operands).map(drop)
    }

    pub fn print(p: &mut OpPrinter, operands: OperandField, map: AttrField<AffineMap>) {
        MapOperands::print(p, operands, map);
    }
}

/// `[%i + 1, symbol(%n)]`: a map that is written with its operands in it.
pub(crate) struct Subscripts;

impl Subscripts {
    pub fn parse(p: &mut OpParser, operands: OperandField, map: AttrField<AffineMap>) -> Result {
        let (found, names) = Self::read(p)?;
        p.set_attr(map, found);
        p.set_operands(operands, &names);
        Ok(())
    }

    pub fn print(p: &mut OpPrinter, operands: OperandField, map: AttrField<AffineMap>) {
        let (op, ir) = (p.op(), p.ir());
        Self::write(p, map.value(op, ir), operands.values(op, ir));
    }

    pub fn read(p: &mut OpParser) -> Result<(AffineMap, Vec<ValueName>)> {
        let mut reader = ExprReader::default();
        let results = p.list("[", "]", |p| reader.expr(p))?;
        Ok(reader.finish(&results))
    }

    pub fn write(p: &mut OpPrinter, map: AffineMap, operands: &[Value]) {
        p.text("[");
        write_exprs(p, map.results(), operands.split_at(map.dim_count()));
        p.text("]");
    }
}

/// Writes expressions with commas between them, and with values for their dimensions and symbols.
pub(crate) fn write_exprs(
    p: &mut OpPrinter,
    exprs: &[AffineExpr],
    (dims, symbols): (&[Value], &[Value]),
) {
    let symbol = |p: &mut OpPrinter, position: usize| {
        p.text("symbol(");
        p.value(symbols[position]);
        p.text(")");
    };
    p.commas(exprs, |p, expr| expr.print_with(p, |p, position| p.value(dims[position]), symbol));
}

/// Whether the expressions of `map` can be read back once they are written with their operands. A
/// value is read in one role, and as a dimension it cannot multiply or divide another.
pub(crate) fn can_be_written(map: AffineMap, operands: &[Value]) -> bool {
    let (dims, symbols) = operands.split_at(map.dim_count());
    map.results().iter().all(|it| it.is_pure_affine())
        || !dims.iter().any(|it| symbols.contains(it))
}

/// Reads expressions of values, which become the operands of one map.
#[derive(Default)]
pub(crate) struct ExprReader<'s> {
    inputs: Inputs<(&'s str, u32), ValueName>,
    /// A value keeps the role in which it is first met.
    roles: HashMap<(&'s str, u32), bool>,
}

impl<'s> ExprReader<'s> {
    pub fn expr(&mut self, p: &mut OpParser<'s>) -> Result<AffineExpr> {
        AffineExpr::parse_with(p, |p| {
            let is_dim = !p.eat("symbol");
            let name = if is_dim { p.operand()? } else { in_parens(p)? };
            let key = p.value_key(name);
            Ok(self.inputs.add_keyed(key, name, *self.roles.entry(key).or_insert(is_dim)))
        })
    }

    /// Lets the values that were met so far take another role.
    pub fn forget_roles(&mut self) {
        self.roles = HashMap::new();
    }

    pub fn finish(self, results: &[AffineExpr]) -> (AffineMap, Vec<ValueName>) {
        self.inputs.into_parts(results)
    }
}

fn in_parens(p: &mut OpParser) -> Result<ValueName> {
    p.expect("(")?;
    let name = p.operand()?;
    p.expect(")").map(|()| name)
}
