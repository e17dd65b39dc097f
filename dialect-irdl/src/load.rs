//! Makes dynamic dialects out of definitions in IRDL.

use std::collections::{HashMap, HashSet};

use ir_core::descriptor::Syntax;
use ir_core::prelude::*;
use ir_core::{DialectRegistry, DynamicDialect, FloatFormat};

use crate::constraint::definition;
use crate::rule::{Bindings, Rule};
use crate::{
    AllOf, Any, AnyOf, AttributeDefinition, Attributes, Base, CPred, DialectDefinition, Is,
};
use crate::{Operands, OperationDefinition, Parameters, RegionConstraint, Regions, Results};
use crate::{TypeDefinition, Variadicity};

/// Adds each dialect that `ir` defines to `registry`.
pub fn load(ir: &Ir, registry: &mut DialectRegistry) -> Result {
    let kinds = known_kinds(ir)?;
    for dialect in ir.root().walk(ir).filter_map(|op| op.cast::<DialectDefinition>(ir)) {
        let fill = |new: &mut DynamicDialect| {
            dialect.body(ir).ops(ir).try_for_each(|member| define(member, ir, &kinds, new))
        };
        let inserted = registry.insert_dynamic(dialect.sym_name(ir).as_str(), fill);
        inserted.map_err(|error| error.or_at(dialect.location(ir)))?;
    }
    Ok(())
}

/// The names that `irdl.base` may give.
fn known_kinds(ir: &Ir) -> Result<HashSet<String>> {
    let context = ir.context();
    context.load_all()?;
    let types = context.registered_types().into_iter().map(ToString::to_string);
    let attrs = context.registered_attrs().into_iter().map(ToString::to_string);
    let floats = FloatFormat::ALL.iter().map(|&it| format!("!builtin.{}", FloatType::new(it)));
    let defined = ir.root().walk(ir).filter_map(|op| defined_name(op, ir));
    let dense = "#builtin.dense_int_or_fp_elements".to_owned();
    Ok(types.chain(attrs).chain(floats).chain(defined).chain([dense]).collect())
}

fn bare_name(member: Op, ir: &Ir) -> &'static str {
    member.symbol_name(ir).map_or("", |name| name.as_str().trim_start_matches(['!', '#']))
}

fn defined_name(member: Op, ir: &Ir) -> Option<String> {
    let is_type = member.is::<TypeDefinition>(ir);
    let sigil = (is_type || member.is::<AttributeDefinition>(ir)).then_some(if is_type {
        '!'
    } else {
        '#'
    })?;
    Some(format!("{sigil}{}.{}", bare_name(member.parent_op(ir)?, ir), bare_name(member, ir)))
}

fn define(member: Op, ir: &Ir, kinds: &HashSet<String>, dialect: &mut DynamicDialect) -> Result {
    let Some(&body) = member.regions(ir).first() else { return Ok(()) };
    let mut shape = Shape::default();
    let mut variables = HashMap::new();
    for op in body.ops(ir) {
        shape.add(op, ir, kinds, &mut variables).map_err(|error| op.blame(ir, error))?;
    }
    let name = bare_name(member, ir);
    if member.is::<OperationDefinition>(ir) {
        dialect.op(name, move |op, ir| shape.check_op(op, ir))?;
    } else if member.is::<TypeDefinition>(ir) {
        dialect.ty(name, Syntax::AttrList, move |attrs| shape.check_parameters(attrs))?;
    } else if member.is::<AttributeDefinition>(ir) {
        dialect.attr(name, Syntax::AttrList, move |attrs| shape.check_parameters(attrs))?;
    }
    Ok(())
}

struct Field {
    name: StringAttr,
    variable: usize,
    variadicity: Variadicity,
}

struct RegionShape {
    arguments: Option<Vec<usize>>,
    block_count: Option<i32>,
}

/// What one definition demands.
#[derive(Default)]
struct Shape {
    rules: Vec<Rule>,
    parameters: Vec<usize>,
    operands: Vec<Field>,
    results: Vec<Field>,
    attrs: Vec<(StringAttr, usize)>,
    regions: Vec<RegionShape>,
}

impl Shape {
    fn add(
        &mut self,
        op: Op,
        ir: &Ir,
        kinds: &HashSet<String>,
        variables: &mut HashMap<Value, usize>,
    ) -> Result {
        let inputs = |op: Op| -> Result<Vec<usize>> {
            let variable = |value| {
                variables.get(value).copied().ok_or_else(|| Error::new("uses no constraint"))
            };
            op.operands(ir).iter().map(variable).collect()
        };
        let fields =
            |names: List<StringAttr>, kinds: crate::VariadicityArray| -> Result<Vec<Field>> {
                let all = names.iter().zip(inputs(op)?).zip(kinds.items().iter());
                Ok(all
                    .map(|((name, variable), variadicity)| Field { name, variable, variadicity })
                    .collect())
            };
        if op.is::<Parameters>(ir) {
            self.parameters = inputs(op)?;
        } else if let Some(list) = op.cast::<Operands>(ir) {
            self.operands = fields(list.names(ir), list.variadicity(ir))?;
        } else if let Some(list) = op.cast::<Results>(ir) {
            self.results = fields(list.names(ir), list.variadicity(ir))?;
        } else if let Some(list) = op.cast::<Attributes>(ir) {
            self.attrs = list.keys(ir).iter().zip(inputs(op)?).collect();
        } else if op.is::<Regions>(ir) {
            for region in
                op.operands(ir).iter().filter_map(|it| it.defined_by::<RegionConstraint>(ir))
            {
                let arguments = region.has_arguments(ir).then(|| inputs(*region)).transpose()?;
                self.regions.push(RegionShape { arguments, block_count: region.block_count(ir) });
            }
        } else if let Some(rule) = rule(op, ir, kinds, || inputs(op))? {
            variables.insert(op.results(ir)[0], self.rules.len());
            self.rules.push(rule);
        }
        Ok(())
    }

    fn check_parameters(&self, attrs: &[Attr]) -> Result {
        Bindings::new(&self.rules).check_all("parameter", &self.parameters, attrs)
    }

    fn check_op(&self, op: Op, ir: &Ir) -> Result {
        ensure!(op.properties(ir).is_none(), "takes its attributes in `{{..}}`, and no properties");
        let mut bindings = Bindings::new(&self.rules);
        let named = |name: StringAttr| {
            move |error: Error| error.prefixed(format_args!("`{}` ", name.as_str()))
        };
        for &(name, variable) in &self.attrs {
            let Some(attr) = op.attr(ir, name) else { bail!("needs the attribute {name}") };
            bindings.check(variable, attr).map_err(named(name))?;
        }
        for (noun, fields, mut values) in [
            ("operand", &self.operands, op.operands(ir)),
            ("result", &self.results, op.results(ir)),
        ] {
            let stored = op.attr(ir, format!("{noun}SegmentSizes"));
            for (field, length) in fields.iter().zip(lengths(noun, fields, values.len(), stored)?) {
                for value in values.split_off(..length).unwrap_or_default() {
                    bindings
                        .check(field.variable, value.ty(ir).into())
                        .map_err(named(field.name))?;
                }
            }
        }
        let (expected, found) = (self.regions.len(), op.regions(ir).len());
        ensure!(expected == found, "takes {expected} regions, found {found}");
        for (shape, region) in self.regions.iter().zip(op.regions(ir)) {
            let found = region.blocks(ir).count();
            let expected = shape.block_count.map_or(found, |count| count as usize);
            ensure!(expected == found, "needs {expected} blocks in its region, found {found}");
            if let Some(variables) = &shape.arguments {
                let types: Vec<Attr> =
                    region.arguments(ir).iter().map(|it| it.ty(ir).into()).collect();
                bindings.check_all("region argument", variables, &types)?;
            }
        }
        Ok(())
    }
}

fn rule(
    op: Op,
    ir: &Ir,
    kinds: &HashSet<String>,
    inputs: impl Fn() -> Result<Vec<usize>>,
) -> Result<Option<Rule>> {
    let name_of = |reference| {
        Ok::<_, Error>(defined_name(definition(op, ir, reference)?, ir).unwrap_or_default())
    };
    ensure!(!op.is::<CPred>(ir), "holds C++, which cannot be loaded");
    Ok(Some(if op.is::<Any>(ir) {
        Rule::Any
    } else if let Some(is) = op.cast::<Is>(ir) {
        Rule::Is(is.expected(ir).persist())
    } else if let Some(base) = op.cast::<Base>(ir) {
        let written = base.base_name(ir).map_or("", StringAttr::as_str);
        let name = base.base_ref(ir).map_or(Ok(written.to_owned()), name_of)?;
        ensure!(kinds.contains(&name), "names `{name}`, which is no registered type or attribute");
        Rule::Instance(name, None)
    } else if let Some(parametric) = op.cast::<crate::Parametric>(ir) {
        Rule::Instance(name_of(parametric.base_type(ir))?, Some(inputs()?))
    } else if let Some(any_of) = op.cast::<AnyOf>(ir) {
        check_alternatives(any_of, ir)?;
        Rule::AnyOf(inputs()?)
    } else if op.is::<AllOf>(ir) {
        Rule::AllOf(inputs()?)
    } else {
        return Ok(None);
    }))
}

/// An alternative that fails halfway leaves variables bound, so at most one may get that far.
fn check_alternatives(any_of: AnyOf, ir: &Ir) -> Result {
    let mut kinds = HashSet::new();
    for choice in any_of.args(ir) {
        ensure!(choice.defined_by::<Any>(ir).is_none(), "has an alternative that accepts anything");
        if let Some(kind) = choice.defined_by::<crate::Parametric>(ir).map(|it| it.base_type(ir)) {
            ensure!(kinds.insert(kind), "has two alternatives for {kind}");
        }
    }
    Ok(())
}

/// How many of `count` values each field holds.
fn lengths(noun: &str, fields: &[Field], count: usize, stored: Option<Attr>) -> Result<Vec<usize>> {
    let varies = |field: &&Field| field.variadicity != Variadicity::Single;
    let lengths: Vec<usize> = if fields.iter().filter(varies).count() > 1 {
        let Some(sizes) = stored.and_then(Attr::cast::<Vec<i32>>) else {
            bail!("needs `{noun}SegmentSizes`, an `array<i32>`, to tell its {noun}s apart");
        };
        sizes.iter().map(|&size| size.cast_unsigned() as usize).collect()
    } else {
        let spare = (count + 1).saturating_sub(fields.len());
        fields.iter().map(|field| if varies(&field) { spare } else { 1 }).collect()
    };
    let fits = |(field, &length): (&Field, &usize)| match field.variadicity {
        Variadicity::Single => length == 1,
        Variadicity::Optional => length <= 1,
        Variadicity::Variadic => true,
    };
    let is_whole = lengths.len() == fields.len() && lengths.iter().sum::<usize>() == count;
    ensure!(
        is_whole && fields.iter().zip(&lengths).all(fits),
        "cannot have {count} {noun}s in its {} fields",
        fields.len()
    );
    Ok(lengths)
}
