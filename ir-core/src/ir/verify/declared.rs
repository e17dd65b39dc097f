//! Checks an op against what its kind declares about its fields.

use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::types::DYNAMIC;
use crate::ir::control::check_types;
use crate::ir::op::def::{Arity, RegionDef, ValueDef};
use crate::ir::op::field::Parts;
use crate::ir::op::infer::{check_attrs, check_length, check_type};
use crate::ir::op::layout::{Sizing, sizes, sum};
use crate::ir::op::relations::check_relations;
use crate::ir::op::{RegionField, SuccessorField, check_arguments};
use crate::ir::storage::{Ir, Op, Outline, Region, Value};
use crate::{bail, ensure};

#[inline]
pub(super) fn check(&Outline { op, def, regions, successors }: &Outline<'_>, ir: &Ir) -> Result {
    let decl = &def.decl;
    if decl.is_open {
        return Ok(());
    }
    check_values(op, ir)?;
    if regions.len() + decl.regions.len() > 0 {
        check_regions(op, ir)?;
    }
    if successors.len() + decl.successors.len() > 0 {
        check_successors(op, ir)?;
    }
    Ok(())
}

/// Checks the attributes, operands and results.
#[inline]
pub(crate) fn check_values(op: Op, ir: &Ir) -> Result {
    let parts @ Parts { def, layout, operands, results, slots } = op.parts(ir);
    check_attrs(def, slots, usize::MAX)?;
    check_fields("operand", layout.operands, def.decl.operands, operands, slots, ir)?;
    check_fields("result", layout.results, def.decl.results, results, slots, ir)?;
    if layout.has_relations { check_relations(&parts, ir) } else { Ok(()) }
}

#[inline]
fn check_fields(
    noun: &str,
    sizing: Sizing,
    fields: &[ValueDef],
    all: &[Value],
    slots: &[Option<Attr>],
    ir: &Ir,
) -> Result {
    sizing.check(noun, fields, all.len(), slots)?;
    if let Sizing::Fixed = sizing {
        return fields.iter().zip(all).try_for_each(|(field, it)| check_type(field, it.ty(ir)));
    }
    for (index, field) in fields.iter().enumerate() {
        let values = &all[sizing.range(fields, index, all.len(), slots)];
        check_length(field, values.len())?;
        if let Arity::Nested(slot) = field.arity {
            let (inner, count) = (sizes(slots[usize::from(slot)]), values.len());
            let name = field.name;
            ensure!(
                sum(inner) == Some(count),
                "`{name}` has {count} values, but lists of {inner:?}"
            );
        }
        if let Some(statics) = field.statics.and_then(|slot| slots[usize::from(slot)]) {
            let statics = statics.cast::<Vec<i64>>().unwrap_or_default();
            let (dynamic, count) =
                (statics.iter().filter(|&&it| it == DYNAMIC).count(), values.len());
            let name = field.name;
            ensure!(
                dynamic == count,
                "has {dynamic} dynamic entries in `{name}`, but {count} values"
            );
        }
        values.iter().try_for_each(|value| check_type(field, value.ty(ir)))?;
    }
    Ok(())
}

fn check_count(noun: &str, arities: impl Iterator<Item = Arity> + Clone, found: usize) -> Result {
    let least = arities.clone().filter(|&arity| arity == Arity::Single).count();
    let most = match arities.clone().any(|arity| arity == Arity::Variadic) {
        true => usize::MAX,
        false => arities.count(),
    };
    let bound = if least == most {
        ""
    } else if found < least {
        "at least "
    } else {
        "at most "
    };
    let wanted = found.clamp(least, most);
    ensure!(found == wanted, "takes {bound}{wanted} {noun}s, found {found}");
    Ok(())
}

fn check_regions(op: Op, ir: &Ir) -> Result {
    let fields = op.def(ir).decl.regions;
    let arity = |it: &RegionDef| if it.arity == Arity::Optional { Arity::Single } else { it.arity };
    check_count("region", fields.iter().map(arity), op.regions(ir).len())?;
    for (index, field) in (0..).zip(fields) {
        for &region in RegionField(index).regions(op, ir) {
            check_region(field, region, ir)?;
            if !region.is_empty(ir) {
                check_arguments(op, ir, RegionField(index))?;
            }
        }
    }
    Ok(())
}

fn check_region(field: &RegionDef, region: Region, ir: &Ir) -> Result {
    let name = field.name;
    if region.is_empty(ir) {
        ensure!(field.arity == Arity::Optional, "`{name}` must have a block");
        return Ok(());
    }
    ensure!(
        !(field.single_block || field.graph) || region.single_block(ir).is_some(),
        "`{name}` must have one block, found {}",
        region.blocks(ir).count()
    );
    ensure!(!field.no_arguments || region.arguments(ir).is_empty(), "`{name}` takes no arguments");
    let Some(expected) = field.terminator.map(|terminator| terminator()) else { return Ok(()) };
    for block in region.blocks(ir).filter(|block| block.successors(ir).is_empty()) {
        match block.last_op(ir).map(|op| op.def(ir)) {
            Some(found) if found == expected => {}
            Some(found) => bail!("`{name}` must end in `{expected:?}`, found `{found:?}`"),
            None => bail!("`{name}` must end in `{expected:?}`, but is empty"),
        }
    }
    Ok(())
}

fn check_successors(op: Op, ir: &Ir) -> Result {
    let (fields, blocks) = (op.def(ir).decl.successors, op.successors(ir));
    check_count("successor", fields.iter().map(|field| field.arity), blocks.len())?;
    for (index, field) in (0..).zip(fields) {
        let Some(operands) = field.operands else { continue };
        let blocks = SuccessorField(index).blocks(op, ir);
        let groups = match field.arity {
            Arity::Variadic => operands.groups(op, ir),
            _ if blocks.is_empty() => continue,
            _ => vec![operands.values(op, ir)],
        };
        let (name, count, lists) = (field.name, blocks.len(), groups.len());
        ensure!(count == lists, "`{name}` has {count} blocks, but {lists} lists of operands");
        for (block, values) in blocks.iter().zip(groups) {
            let what = format_args!("the arguments for `{name}`");
            check_types(what, values.iter().map(|value| value.ty(ir)), block.argument_types(ir))?;
        }
    }
    Ok(())
}
