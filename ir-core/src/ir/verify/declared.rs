//! Checks an op against what its kind declares about its fields.

use std::fmt;

use super::Precedents;
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::types::DYNAMIC;
use crate::ir::control::check_types;
use crate::ir::op::def::{Arity, OpDecl, RegionDef, ValueDef};
use crate::ir::op::field::Parts;
use crate::ir::op::infer::{check_attrs, check_length, check_type};
use crate::ir::op::layout::{Sizing, sizes, sum};
use crate::ir::op::relations::check_relations;
use crate::ir::op::{RegionField, SuccessorField, check_arguments};
use crate::ir::storage::{Block, Ir, Op, OpView, Region, Value};
use crate::ir::traits;
use crate::{bail, ensure};

/// Without `precedents`, it runs no hand-written verifier.
#[inline(always)]
pub(super) fn check(op: OpView<'_>, ir: &Ir, precedents: Option<&mut Precedents>) -> Result {
    let decl = &op.def().decl;
    match precedents {
        _ if op.is_checked() => {}
        None => check_values(op.op, ir)?,
        Some(precedents) => {
            precedents.check(op.op, ir, check_signature)?;
            op.set_checked();
        }
    }
    debug_assert!(
        !op.is_checked() || check_signature(op.op, ir).is_ok(),
        "`{:?}` was changed unseen, or its `verify_signature` looks at more than its signature",
        op.def()
    );
    if decl.is_open {
        return Ok(());
    }
    if op.regions().len() + decl.regions.len() > 0 {
        check_regions(op.op, ir)?;
    }
    if op.successors().len() + decl.successors.len() > 0 {
        check_successors(op.op, ir)?;
    }
    Ok(())
}

fn check_signature(op: Op, ir: &Ir) -> Result {
    check_values(op, ir)?;
    op.layout(ir).traits.iter().try_for_each(|it| (it.verify_signature)(op, ir))?;
    op.def(ir).decl.verify_signature.map_or(Ok(()), |verify| verify(op, ir))
}

/// Checks the attributes, operands and results.
pub(crate) fn check_values(op: Op, ir: &Ir) -> Result {
    let parts @ Parts { def, layout, operands, results, slots } = op.parts(ir);
    if def.decl.is_open {
        return traits::check_fields(op, layout, ir);
    }
    check_attrs(def, slots, usize::MAX)?;
    check_fields("operand", layout.operands, def.decl.operands, operands, slots, ir)?;
    check_fields("result", layout.results, def.decl.results, results, slots, ir)?;
    if layout.has_relations {
        check_relations(&parts, ir)?;
    }
    traits::check_fields(op, layout, ir)
}

#[inline(always)]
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
        for (field, value) in fields.iter().zip(all) {
            check_type(field, value.ty(ir))?;
        }
        return Ok(());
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
        for value in values {
            check_type(field, value.ty(ir))?;
        }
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

#[inline(never)]
fn check_regions(op: Op, ir: &Ir) -> Result {
    let view = op.view(ir);
    let (&OpDecl { regions: fields, arguments, .. }, regions) = (&view.def().decl, view.regions());
    if fields.len() != regions.len() {
        let arity =
            |it: &RegionDef| if it.arity == Arity::Optional { Arity::Single } else { it.arity };
        check_count("region", fields.iter().map(arity), regions.len())?;
    }
    for (index, field) in (0..).zip(fields) {
        for &region in RegionField(index).among(view) {
            check_region(field, region, ir)?;
            if !arguments.is_empty() && !region.is_empty(ir) {
                check_arguments(op, ir, RegionField(index))?;
            }
        }
    }
    Ok(())
}

fn check_region(field: &RegionDef, region: Region, ir: &Ir) -> Result {
    let name = field.name;
    let Some(entry) = region.entry(ir) else {
        ensure!(field.arity == Arity::Optional, "`{name}` must have a block");
        return Ok(());
    };
    ensure!(
        !(field.single_block || field.graph) || region.last_block(ir) == Some(entry),
        "`{name}` must have one block, found {}",
        region.blocks(ir).count()
    );
    ensure!(!field.no_arguments || entry.arguments(ir).is_empty(), "`{name}` takes no arguments");
    let Some(expected) = field.terminator.map(|terminator| terminator()) else { return Ok(()) };
    for block in region.blocks(ir) {
        match block.last_op(ir).map(|op| op.def(ir)) {
            Some(found) if found == expected || !block.successors(ir).is_empty() => {}
            Some(found) => bail!("`{name}` must end in `{expected:?}`, found `{found:?}`"),
            None => bail!("`{name}` must end in `{expected:?}`, but is empty"),
        }
    }
    Ok(())
}

#[inline(never)]
fn check_successors(op: Op, ir: &Ir) -> Result {
    let view = op.view(ir);
    let (fields, successors) = (view.def().decl.successors, view.successors());
    if fields.len() != successors.len() {
        check_count("successor", fields.iter().map(|field| field.arity), successors.len())?;
    }
    for (index, field) in (0..).zip(fields) {
        let Some(operands) = field.operands else { continue };
        let (name, blocks) = (field.name, SuccessorField(index).among(view));
        let check = |block: &Block, values: &[Value]| {
            let types = |values| <[Value]>::iter(values).map(|&value| view.ty(value));
            let what = fmt::from_fn(|f| write!(f, "the arguments for `{name}`"));
            check_types(what, types(values), types(block.arguments(ir)))
        };
        if field.arity == Arity::Variadic {
            let groups = operands.groups(op, ir);
            let (count, lists) = (blocks.len(), groups.len());
            ensure!(count == lists, "`{name}` has {count} blocks, but {lists} lists of operands");
            blocks.iter().zip(groups).try_for_each(|(block, values)| check(block, values))?;
        } else if let Some(block) = blocks.first() {
            check(block, operands.among(view))?;
        }
    }
    Ok(())
}
