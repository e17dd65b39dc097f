//! The property, for the seeded test and for the fuzzer.

use ir_core::descriptor::{FormatElement, OpDecl, OpForm, RegionDef};
use ir_core::prelude::*;
use ir_core::{DialectRegistry, DynamicDialect};

use super::dice::Dice;
use super::op::RandomOp;
use super::{format, instance, table};

/// What became of the instances of one declaration.
#[derive(Default)]
pub struct Tally {
    pub in_custom_form: usize,
    pub in_generic_form: usize,
    /// How many of the custom ones the printer took to be safe for all it knew of their kind.
    pub unrehearsed: usize,
}

/// Draws an op with its format, and reads some instances back. None is tallied if the macro rejects
/// the declaration.
pub fn of_op(dice: &mut Dice) -> Result<Tally, String> {
    let op = RandomOp::new(dice);
    let format = (!dice.one_in(8)).then(|| format::draw(&op, dice));
    let case =
        format!("{} equal_segments = {}\nformat = {format:?}", op.source(), op.equal_segments);
    let mut tally = Tally::default();
    let elements = match table::compile(&op, format.as_deref()) {
        Ok(elements) => elements,
        Err(error) if format.is_none() && error.contains("format") => {
            return Err(format!("{case}\nthe default format is rejected: {error}"));
        }
        Err(_) => return Ok(tally),
    };
    let context =
        context_with(|dialect| dialect.declared_op("op", op.declaration(elements)).map(drop));
    for _ in 0..6 {
        // Not all lengths and types that are drawn agree with each other.
        let Ok(ir) = parse(&context, &instance::draw(&op, dice)) else { continue };
        let text = check(&ir, dice).map_err(|problem| format!("{case}\n{problem}"))?;
        if text.contains("\"r.op\"") {
            tally.in_generic_form += 1;
        } else {
            tally.in_custom_form += 1;
            tally.unrehearsed +=
                usize::from(!context.op_def("r.op").unwrap().is_always_read_back());
        }
    }
    Ok(tally)
}

/// A context with the dialect `r`: what `fill` defines, the neighbours, and `r.body` to hold them.
pub fn context_with(fill: impl FnOnce(&mut DynamicDialect) -> Result) -> Context {
    const BODY: &[RegionDef] = &[RegionDef { no_terminator: true, ..RegionDef::new("body") }];
    const FORMAT: &[FormatElement] = &[FormatElement::AttrDictWithKeyword, FormatElement::Regions];
    let mut registry = DialectRegistry::linked().unwrap();
    let inserted = registry.insert_dynamic("r", |dialect| {
        let plain = |elements| OpDecl { syntax: OpForm::Format(elements), ..OpDecl::EMPTY };
        for name in instance::NEIGHBOURS {
            dialect.declared_op(name, plain(&FORMAT[..1]))?;
        }
        let default_dialect = Some(dialect.def());
        dialect.declared_op("body", OpDecl { regions: BODY, default_dialect, ..plain(FORMAT) })?;
        fill(dialect)
    });
    inserted.unwrap();
    let context = Context::with_registry(&registry).unwrap();
    context.set_allow_unregistered_dialects(true);
    context
}

pub fn parse(context: &Context, text: &str) -> Result<Ir> {
    Ir::parse(context, text, "", ParseOptions::default())
}

/// Prints `ir` with some options, and gives the text if that is read back as the same IR.
pub fn check(ir: &Ir, dice: &mut Dice) -> Result<String, String> {
    let mut options = PrintOptions::default();
    (options.debug_info, options.local_scope) = (dice.one_in(4), dice.one_in(4));
    let (text, wanted) = (print(ir, options), contents(ir));
    match parse(ir.context(), &text).map(|again| contents(&again)) {
        Ok(found) if found == wanted => Ok(text),
        Ok(found) => Err(format!("{text}\nis read as\n{found}\nand not as\n{wanted}")),
        Err(error) => Err(format!("{text}\nis not read: {error}\n{wanted}")),
    }
}

fn print(ir: &Ir, options: PrintOptions) -> String {
    let mut text = Vec::new();
    ir.root().print(ir, &options, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The generic form, where an optional attribute that has its default counts as absent.
fn contents(ir: &Ir) -> String {
    let mut options = PrintOptions::local();
    options.generic = true;
    let mut copy = parse(ir.context(), &print(ir, options)).unwrap();
    for op in copy.root().walk(&copy).collect::<Vec<_>>() {
        for field in op.def(&copy).decl().attrs.iter().filter(|field| field.is_optional) {
            if op.attr(&copy, field.name) == field.default.map(|default| default()) {
                op.remove_attr(&mut copy, field.name);
            }
        }
    }
    print(&copy, options)
}
