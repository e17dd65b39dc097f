//! Writes what a dialect declares as IRDL.

use std::collections::HashMap;

use ir_core::descriptor::{Arity, OpDecl, ParamDef, Relation, ValueDef};
use ir_core::prelude::*;
use ir_core::{FloatFormat, OpDef};

use crate::{Any, AnyOf, AttributeDefinition, Attributes, Base, DialectDefinition, Irdl, Is};
use crate::{Operands, OperationDefinition, Parameters, RegionConstraint, Regions, Results};
use crate::{TypeDefinition, Variadicity, VariadicityArray};

/// The definition in IRDL of the dialect `namespace`, for programs that are printed with
/// [`PrintOptions::irdl_dialect`].
///
/// It checks the number of operands, results, regions and parameters, required attributes, fields of
/// one type or one kind of type, and `same_type`. Other constraints and hand-written verifiers have
/// no counterpart. Each op that IRDL cannot express is [warned](Context::emit) about.
pub fn emit(context: &Context, namespace: &str) -> Result<Ir> {
    context.load::<Irdl>()?;
    context.load_dialect(namespace)?;
    let mut ir = Ir::new(context);
    let top = Module::from_op(ir.root()).body(&ir);
    let rw = &mut Rewriter::at_end(&mut ir, top);
    let dialect = rw.create(DialectDefinition::build(namespace.into()));
    let body = rw.add_block(dialect.body(rw), &[]);
    rw.set_point(InsertPoint::End(body));

    for def in context.registered_types().into_iter().filter(|def| def.dialect == namespace) {
        let definition = rw.create(TypeDefinition::build(def.name.into()));
        rw.build_block(definition.body(rw), &[], |rw, _| parameters(rw, def.params));
    }
    for def in context.registered_attrs().into_iter().filter(|def| def.dialect == namespace) {
        if is_taken(*dialect, rw, def.name, def) {
            continue;
        }
        let definition = rw.create(AttributeDefinition::build(def.name.into()));
        rw.build_block(definition.body(rw), &[], |rw, _| parameters(rw, def.params));
    }
    for def in context.registered_ops().into_iter().filter(|def| def.namespace() == namespace) {
        if let Some(reason) = shortfall(def) {
            context.emit(Diagnostic::warning(format!(
                "IRDL cannot express `{}`: {reason}",
                def.name()
            )));
        }
        if !def.may_be_terminator() && !is_taken(*dialect, rw, def.decl().name, def.name()) {
            let definition = rw.create(OperationDefinition::build(def.decl().name.into()));
            rw.build_block(definition.body(rw), &[], |rw, _| fields(rw, def.decl(), namespace));
        }
    }
    ir.root().verify(&ir).map(|()| ir)
}

/// In IRDL, a dialect's types, attributes and ops share one table of names.
fn is_taken(dialect: Op, ir: &Ir, name: &str, member: impl std::fmt::Display) -> bool {
    let warn = |_: &Op| {
        let reason = "a type or an attribute has its name, so it is left out";
        ir.context().emit(Diagnostic::warning(format!("IRDL cannot express `{member}`: {reason}")));
    };
    dialect.symbol(ir, name).inspect(warn).is_some()
}

fn shortfall(def: &OpDef) -> Option<&'static str> {
    let decl = def.decl();
    let is_mixed =
        |it: &ValueDef| !matches!(it.arity, Arity::Single | Arity::Optional) && it.exact.is_none();
    if def.may_be_terminator() {
        Some("it is a terminator, so it is left out")
    } else if decl.regions.iter().any(|it| it.arity == Arity::Variadic) {
        Some("its number of regions varies")
    } else if decl.regions.iter().any(|it| it.no_terminator || it.graph) {
        Some("MLIR will demand a terminator in its region, and definitions before uses")
    } else if decl.operands.iter().chain(decl.results).any(is_mixed) {
        Some("MLIR will demand one type for all values of a variadic field")
    } else {
        None
    }
}

fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> List<StringAttr> {
    List::new(names.into_iter().map(StringAttr::new))
}

fn parameters(rw: &mut Rewriter<'_>, params: &[ParamDef]) {
    let args: Vec<Value> = params.iter().map(|_| rw.value(Any::build())).collect();
    rw.create(Parameters::build(&args, names(params.iter().map(|it| it.name))));
}

fn fields(rw: &mut Rewriter<'_>, decl: &OpDecl, namespace: &str) {
    let operands = (0..).zip(decl.operands).map(|(at, it)| (OperandField(at).into(), it));
    let results = (0..).zip(decl.results).map(|(at, it)| (ResultField(at).into(), it));
    let all: Vec<(TypeField, &ValueDef)> = operands.chain(results).collect();

    // Fields of one type share a variable, which has the constraint of the first of them.
    let mut leaders: HashMap<TypeField, TypeField> = all.iter().map(|it| (it.0, it.0)).collect();
    for relation in decl.relations {
        if let Relation::SameType(a, b) = relation {
            let (old, new) = (leaders[a], leaders[b]);
            leaders.values_mut().filter(|it| **it == old).for_each(|it| *it = new);
        }
    }
    let mut variables = HashMap::new();
    let mut variable = |&(field, def): &(TypeField, &ValueDef)| {
        *variables.entry(leaders[&field]).or_insert_with(|| constraint(rw, def, namespace))
    };
    let args: Vec<Value> = all.iter().map(&mut variable).collect();
    let (operands, results) = args.split_at(decl.operands.len());
    let field_names = |fields: &[ValueDef]| names(fields.iter().map(|it| it.name));
    rw.create(Operands::build(operands, field_names(decl.operands), variadicities(decl.operands)));
    rw.create(Results::build(results, field_names(decl.results), variadicities(decl.results)));

    let required = || decl.attrs.iter().filter(|it| !it.is_optional && it.default.is_none());
    let args: Vec<Value> = required().map(|_| rw.value(Any::build())).collect();
    if !args.is_empty() {
        rw.create(Attributes::build(&args, names(required().map(|it| it.name))));
    }
    let args: Vec<Value> =
        decl.regions.iter().map(|_| rw.value(RegionConstraint::build(&[]))).collect();
    if !args.is_empty() {
        rw.create(Regions::build(&args, names(decl.regions.iter().map(|it| it.name))));
    }
}

fn variadicities(fields: &[ValueDef]) -> VariadicityArray {
    VariadicityArray::new(List::new(fields.iter().map(|field| match field.arity {
        Arity::Single => Variadicity::Single,
        Arity::Optional => Variadicity::Optional,
        _ => Variadicity::Variadic,
    })))
}

fn constraint(rw: &mut Rewriter<'_>, field: &ValueDef, namespace: &str) -> Value {
    match (field.exact, field.kind) {
        (_, Some(kind)) if kind.dialect == namespace => {
            rw.value(Base::build().base_ref(SymbolRefAttr::nested(namespace, [kind.name.into()])))
        }
        (Some(exact), _) => rw.value(Is::build(exact().into())),
        (None, kind) if kind == <FloatType as TypeConstraint>::KIND => {
            let is = |&format| rw.value(Is::build(Type::from(FloatType::new(format)).into()));
            let choices: Vec<Value> = FloatFormat::ALL.iter().map(is).collect();
            rw.value(AnyOf::build(&choices))
        }
        (None, Some(kind)) if kind.dialect == "builtin" => {
            rw.value(Base::build().base_name(StringAttr::new(kind.to_string())))
        }
        (None, _) => rw.value(Any::build()),
    }
}
