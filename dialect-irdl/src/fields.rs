//! The ops that list the fields of a definition.

use std::collections::HashSet;

use ir_core::prelude::*;

use crate::definition::is_name;
use crate::{
    AttributeDefinition, AttributeType, Irdl, OperationDefinition, RegionType, TypeDefinition,
};

/// How many values a field holds.
#[attribute(dialect = Irdl, format = "$value")]
pub enum Variadicity {
    /// One.
    Single,
    /// At most one.
    Optional,
    /// Any number.
    Variadic,
}

/// A [`Variadicity`] for each field.
#[attribute(dialect = Irdl, custom_syntax)]
pub struct VariadicityArray {
    items: Array<Variadicity>,
}

impl ParamSyntax for VariadicityArray {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        Ok(Self::new(List::new(p.list("[", "]", Parser::attr_of::<Variadicity>)?)))
    }

    fn print(self, p: &mut Printer) {
        p.text("[");
        p.commas(self.items().iter(), |p, item| write!(p, " {item}"));
        p.text("]");
    }
}

type NameList = AttrField<Array<StringAttr>>;

/// An op that lists constraints, each with a name.
#[family(
    dialect = Irdl,
    format = "`` custom<NamedList>($args, $names) attr-dict",
    verify = |op, ir| check_length(*op, ir, op.names(ir).len()),
)]
pub struct FieldList<Constraint> {
    #[operand(exact)]
    args: Vec<Constraint>,
    #[attr]
    names: Array<StringAttr>,
}

/// Lists the parameters of a type or an attribute.
#[op(family = FieldList<AttributeType>, traits(HasParent<(TypeDefinition, AttributeDefinition)>))]
pub struct Parameters;

/// Lists the regions of an op.
#[op(family = FieldList<RegionType>, traits(HasParent<OperationDefinition>))]
pub struct Regions;

/// A list of fields that each hold some number of values.
#[family(
    family = FieldList<AttributeType>,
    format = "`` custom<ValueList>($args, $names, $variadicity) attr-dict",
    traits(HasParent<OperationDefinition>),
    verify = |op, ir| check_length(*op, ir, op.variadicity(ir).items().len()),
)]
pub struct ValueFields {
    #[attr]
    variadicity: VariadicityArray,
}

/// Lists the operands of an op.
#[op(family = ValueFields)]
pub struct Operands;

/// Lists the results of an op.
#[op(family = ValueFields)]
pub struct Results;

/// Lists the attributes that an op must have.
#[op(
    dialect = Irdl,
    format = "custom<AttributeList>($args, $keys) attr-dict",
    traits(HasParent<OperationDefinition>),
    verify = |op, ir| check_length(*op, ir, op.keys(ir).len()),
)]
pub struct Attributes {
    #[operand(exact)]
    args: Vec<AttributeType>,
    #[attr(name = "attributeValueNames")]
    keys: Array<StringAttr>,
}

fn check_length(op: Op, ir: &Ir, length: usize) -> Result {
    let count = op.operands(ir).len();
    ensure!(length == count, "has {count} constraints, but a list of {length}");
    Ok(())
}

pub(crate) fn check_names(names: impl Iterator<Item = StringAttr>) -> Result {
    let mut seen = HashSet::new();
    for name in names {
        ensure!(is_name(name.as_str(), "_"), "{name} cannot be the name of a field");
        ensure!(seen.insert(name), "has two fields called {name}");
    }
    Ok(())
}

/// Reads `key separator %value` items, and lets `between` read what precedes each value.
fn parse_items(
    p: &mut OpParser,
    [open, separator, close]: [&str; 3],
    (args, names): (OperandField, NameList),
    mut between: impl FnMut(&mut OpParser),
) -> Result {
    let items = p.list(open, close, |p| {
        let name = p.keyword_or_string()?;
        p.expect(separator)?;
        between(p);
        Ok((name, p.operand()?))
    })?;
    p.set_attr(names, List::new(items.iter().map(|item| item.0)));
    p.set_operands(args, &items.iter().map(|item| item.1).collect::<Vec<_>>());
    Ok(())
}

fn print_items(
    p: &mut OpPrinter,
    args: OperandField,
    names: NameList,
    kinds: Option<VariadicityArray>,
) {
    let (op, ir) = (p.op(), p.ir());
    p.text("(");
    p.commas(
        names.value(op, ir).iter().zip(args.values(op, ir)).enumerate(),
        |p, (index, (name, &arg))| {
            write!(p, "{}: ", name.as_str());
            if let Some(kind) =
                kinds.and_then(|it| it.items().get(index)).filter(|&it| it != Variadicity::Single)
            {
                write!(p, "{kind} ");
            }
            p.value(arg);
        },
    );
    p.text(")");
}

/// `(name: %0)`
struct NamedList;

impl NamedList {
    fn parse(p: &mut OpParser, args: OperandField, names: NameList) -> Result {
        parse_items(p, ["(", ":", ")"], (args, names), |_| ())
    }

    fn print(p: &mut OpPrinter, args: OperandField, names: NameList) {
        print_items(p, args, names, None);
    }
}

/// `(name: optional %0)`
struct ValueList;

impl ValueList {
    fn parse(
        p: &mut OpParser,
        args: OperandField,
        names: NameList,
        kinds: AttrField<VariadicityArray>,
    ) -> Result {
        let (all, mut found) =
            ([Variadicity::Single, Variadicity::Optional, Variadicity::Variadic], Vec::new());
        parse_items(p, ["(", ":", ")"], (args, names), |p| {
            found.push(
                all.into_iter().find(|it| p.eat(&it.to_string())).unwrap_or(Variadicity::Single),
            );
        })?;
        p.set_attr(kinds, VariadicityArray::new(List::new(found)));
        Ok(())
    }

    fn print(
        p: &mut OpPrinter,
        args: OperandField,
        names: NameList,
        kinds: AttrField<VariadicityArray>,
    ) {
        print_items(p, args, names, Some(kinds.value(p.op(), p.ir())));
    }
}

/// `{"name" = %0}`, or nothing.
struct AttributeList;

impl AttributeList {
    fn parse(p: &mut OpParser, args: OperandField, keys: NameList) -> Result {
        p.set_attr(keys, List::new([]));
        if p.peek("{") { parse_items(p, ["{", "=", "}"], (args, keys), |_| ()) } else { Ok(()) }
    }

    fn print(p: &mut OpPrinter, args: OperandField, keys: NameList) {
        let (keys, args) = (keys.value(p.op(), p.ir()), args.values(p.op(), p.ir()));
        if !args.is_empty() {
            p.text("{");
            p.commas(keys.iter().zip(args), |p, (key, &arg)| {
                write!(p, "{key} = ");
                p.value(arg);
            });
            p.text("}");
        }
    }
}
