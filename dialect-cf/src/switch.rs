//! `cf.switch`.

use std::collections::HashSet;

use ir_core::Conditional;
use ir_core::ValueName;
use ir_core::prelude::*;

use crate::Cf;
use crate::edge::{Edge, only_entrance};

/// Goes on in the block of the first case that equals `flag`, or else in the default block.
#[op(
    dialect = Cf,
    custom_syntax,
    traits(Pure),
    verify = Switch::verify_cases,
    canonicalize(take_known_case, simplify_cases),
)]
pub struct Switch {
    #[operand]
    flag: AnyInteger,
    #[operand(name = "defaultOperands")]
    default_operands: Vec<AnyType>,
    #[operand(name = "caseOperands", segments = "case_operand_segments")]
    case_operands: Vec<Vec<AnyType>>,
    #[attr]
    case_values: Option<DenseElementsAttr>,
    #[successor(name = "defaultDestination", operands = default_operands)]
    default_destination: Block,
    #[successor(name = "caseDestinations", operands = case_operands)]
    case_destinations: Vec<Block>,
}

impl Switch {
    /// The value of each case.
    pub fn values(self, ir: &Ir) -> impl Iterator<Item = Int> + use<> {
        self.case_values(ir).and_then(DenseElementsAttr::scalars::<Int>).into_iter().flatten()
    }

    fn verify_cases(self, ir: &Ir) -> Result {
        let (ty, blocks) = (*self.flag_type(ir), self.case_destinations(ir).len());
        let values = self.case_values(ir);
        if let Some(found) = values.map(DenseElementsAttr::element_type) {
            ensure!(found == ty, "`case_values` must hold {ty}, as `flag` does, found {found}");
        }
        let count = values.map_or(0, DenseElementsAttr::len);
        ensure!(count == blocks, "needs a value for each of its {blocks} cases, found {count}");
        Ok(())
    }

    /// The index of the successor that is taken for `flag`.
    fn successor_for(self, ir: &Ir, flag: &Int) -> usize {
        self.values(ir).position(|value| value == *flag).map_or(0, |case| case + 1)
    }

    /// The value and the edge of each case.
    fn cases(self, ir: &Ir) -> impl Iterator<Item = (Int, Edge)> {
        let targets = self.case_destinations(ir).iter().zip(self.case_operands(ir));
        self.values(ir)
            .zip(targets.map(|(&block, operands)| Edge { block, operands: operands.to_vec() }))
    }

    /// The switch on the same flag that alone leads to this one.
    fn earlier(self, ir: &Ir) -> Option<Self> {
        let earlier = only_entrance(ir, self.parent_block(ir)?)?.cast::<Self>(ir)?;
        (earlier.flag(ir) == self.flag(ir)).then_some(earlier)
    }

    /// The value that the flag must have here.
    fn known_flag(self, ir: &Ir) -> Option<Int> {
        self.flag(ir).constant_of::<IntegerAttr>(ir).map(IntegerAttr::value).or_else(|| {
            let earlier = self.earlier(ir)?;
            let mut cases = earlier.values(ir).zip(earlier.case_destinations(ir));
            cases.find(|&(_, &block)| Some(block) == self.parent_block(ir)).map(|(value, _)| value)
        })
    }
}

#[model]
impl Conditional for Switch {
    fn choose(&self, ir: &Ir, flag: &Int) -> usize {
        self.successor_for(ir, flag)
    }
}

#[model]
impl Execute for Switch {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        machine.branch(self.successor_for(ir, &machine.get(self.flag(ir))?))
    }
}

/// Takes the one edge that the flag can choose.
#[pattern]
fn take_known_case(op: Switch, rw: &mut Rewriter) -> Option<()> {
    let has_cases = !op.case_destinations(rw).is_empty();
    let taken = if has_cases { op.successor_for(rw, &op.known_flag(rw)?) } else { 0 };
    Edge::of(rw, *op, taken).take(rw, op)
}

/// Branches past blocks that only branch on, and drops the cases that cannot be taken or that do
/// what the default does.
#[pattern]
fn simplify_cases(op: Switch, rw: &mut Rewriter) -> Option<()> {
    let earlier =
        op.earlier(rw).filter(|it| Some(it.default_destination(rw)) == op.parent_block(rw));
    let mut taken: HashSet<Int> = earlier.into_iter().flat_map(|it| it.values(rw)).collect();
    let mut cases: Vec<_> = op.cases(rw).filter(|(value, _)| taken.insert(value.clone())).collect();
    let (mut default, mut changed) = (Edge::of(rw, *op, 0), false);
    for edge in cases.iter_mut().map(|(_, edge)| edge).chain([&mut default]) {
        if let Some(shorter) = edge.shortcut(rw) {
            (*edge, changed) = (shorter, true);
        }
    }
    let (values, edges): (Vec<_>, Vec<_>) =
        cases.into_iter().filter(|(_, edge)| *edge != default).unzip();
    if edges.is_empty() {
        return default.take(rw, op);
    }
    if !changed && edges.len() == op.case_destinations(rw).len() {
        return None;
    }
    let (operands, blocks): (Vec<&[Value]>, Vec<Block>) =
        edges.iter().map(|it| (&it.operands[..], it.block)).unzip();
    let values = values_attr(op.flag_type(rw), values).ok()?;
    let switch = Switch::build(op.flag(rw), &default.operands, &operands, default.block, &blocks);
    let attrs = op.discardable_attrs(rw);
    rw.replace_with(op, switch.case_values(values)).set_discardable_attrs(rw, attrs);
    Some(())
}

/// The attribute for the `values` of the cases of a switch on a `ty`.
fn values_attr(ty: IntegerType, values: Vec<Int>) -> Result<DenseElementsAttr> {
    DenseElementsAttr::from_scalars(VectorType::try_new(&[values.len() as i64], ty)?, values)
}

impl OpSyntax for Switch {
    fn parse(p: &mut OpParser) -> Result {
        p.operands(Self::FLAG)?;
        p.expect(":")?;
        let ty = p.ty_of::<AnyInteger>()?;
        p.set_type(Self::FLAG, ty);
        [",", "[", "default"].into_iter().try_for_each(|token| p.expect(token))?;
        let mut types = Vec::new();
        let operands = parse_target(p, Self::DEFAULT_DESTINATION, &mut types)?;
        p.set_operands(Self::DEFAULT_OPERANDS, &operands);
        p.set_types(Self::DEFAULT_OPERANDS, &std::mem::take(&mut types));

        let (mut values, mut operands) = (Vec::new(), Vec::new());
        while p.eat(",") {
            values.push(parse_value(p, ty.width())?);
            operands.push(parse_target(p, Self::CASE_DESTINATIONS, &mut types)?);
        }
        p.set_operand_groups(Self::CASE_OPERANDS, &operands);
        p.set_types(Self::CASE_OPERANDS, &types);
        if !values.is_empty() {
            p.set_attr(Self::CASE_VALUES, values_attr(ty, values)?);
        }
        p.expect("]")?;
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.value(self.flag(ir));
        write!(p, " : {}, [", self.flag_type(ir));
        p.newline();
        p.text("  default");
        print_target(p, self.default_destination(ir), self.default_operands(ir));
        let targets = self.case_destinations(ir).iter().zip(self.case_operands(ir));
        for (value, (&block, operands)) in self.values(ir).zip(targets) {
            p.text(",");
            p.newline();
            write!(p, "  {}", value.display_unsigned());
            print_target(p, block, operands);
        }
        if self.case_values(ir).is_some() {
            p.newline();
        }
        p.text("]");
        p.attr_dict(&["case_values", "case_operand_segments", "operandSegmentSizes"]);
    }
}

/// Reads a case's value, which may be written as signed or as unsigned.
fn parse_value(p: &mut OpParser, width: u32) -> Result<Int> {
    if let Some(bit) = ["false", "true"].iter().position(|word| p.eat(word)) {
        return Ok(Int::new(width, bit as i64));
    }
    let start = p.position();
    let number = p.optional_number().filter(|number| !number.text.contains('.'));
    let number = number.ok_or_else(|| p.error_at(start, "expected the integer of a case"))?;
    Int::from_literal(number.text, number.negative, width, false)
        .map_err(|why| p.error_at(start, why))
}

/// Reads `: ^block(%a, %b : i32, f32)`, appends the types, and returns the operands.
fn parse_target(
    p: &mut OpParser,
    field: SuccessorField,
    types: &mut Vec<Type>,
) -> Result<Vec<ValueName>> {
    p.expect(":")?;
    p.successor(field)?;
    if !p.eat("(") {
        return Ok(Vec::new());
    }
    let operands = p.operand_list()?;
    p.expect(":")?;
    let start = p.position();
    let own = p.types()?;
    if own.len() != operands.len() {
        let (expected, found) = (operands.len(), own.len());
        return Err(p.error_at(start, format_args!("expected {expected} types, found {found}")));
    }
    types.extend(own);
    p.expect(")")?;
    Ok(operands)
}

fn print_target(p: &mut OpPrinter, block: Block, operands: &[Value]) {
    p.text(": ");
    p.successor(block);
    if !operands.is_empty() {
        p.text("(");
        p.values(operands);
        p.text(" : ");
        p.types_of(operands);
        p.text(")");
    }
}
