//! `affine.dma_start` and `affine.dma_wait`.
//!
//! Their operands are memrefs, each followed by the operands of its map, and then counts. The maps are
//! discardable attributes in MLIR's generic form, so they cannot be fields.

use ir_core::eval::unsupported;
use ir_core::prelude::*;
use ir_core::{Effect, EffectKind, Effects, PartialSyntax};

use crate::access::offset_of;
use crate::identifier::Scope;
use crate::syntax::{Subscripts, can_be_written};
use crate::{Affine, AffineValueMap};

/// Starts to copy elements from one memref to another, without waiting for the end.
///
/// Its operands are the source, the destination and the tag with their indices, the number of
/// elements, and perhaps a stride and the number of elements for each stride.
#[op(
    dialect = Affine,
    custom_syntax,
    verify = |op, ir| verify(op.op(), ir, START, &[1, 3]),
    fold = |op, ir| op.bypass_casts(ir, DmaStart::OPERANDS),
)]
pub struct DmaStart {
    #[operand]
    operands: Vec<Or<MemRef, Index>>,
}

/// Waits for the end of the copy that has a tag. After the tag comes the number of elements.
#[op(
    dialect = Affine,
    custom_syntax,
    verify = |op, ir| verify(op.op(), ir, WAIT, &[1]),
    evaluate = || (),
    fold = |op, ir| op.bypass_casts(ir, DmaWait::OPERANDS),
)]
pub struct DmaWait {
    #[operand]
    operands: Vec<Or<MemRef, Index>>,
}

const START: &[&str] = &["src_map", "dst_map", "tag_map"];
const WAIT: &[&str] = &["tag_map"];

/// An element of a memref.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DmaPlace {
    /// The memref.
    pub memref: Value,
    /// The map whose results are the element's indices.
    pub indices: AffineValueMap,
}

impl DmaStart {
    /// The number of elements, and perhaps a stride and the number of elements for each stride.
    pub fn counts(self, ir: &Ir) -> &[Value] {
        split(self.op(), ir, START).unwrap_or_default().1
    }

    /// The source, the destination and the tag; `None` if the op is not valid.
    pub fn places(self, ir: &Ir) -> Option<[DmaPlace; 3]> {
        split(self.op(), ir, START).ok()?.0.try_into().ok()
    }
}

impl DmaWait {
    /// The tag; `None` if the op is not valid.
    pub fn tag(self, ir: &Ir) -> Option<DmaPlace> {
        split(self.op(), ir, WAIT).ok()?.0.pop()
    }
}

/// Divides the operands into a place for each of `maps`, and the counts.
fn split<'a>(op: Op, ir: &'a Ir, maps: &[&str]) -> Result<(Vec<DmaPlace>, &'a [Value])> {
    let (mut places, mut rest) = (Vec::new(), op.operands(ir));
    for name in maps {
        let Some(map) = op.attr(ir, name).and_then(Attr::cast::<AffineMap>) else {
            bail!("needs an affine map as `{name}`");
        };
        match rest.split_off(..=map.input_count()) {
            Some([memref, indices @ ..]) if memref.ty(ir).is_memref() => {
                places
                    .push(DmaPlace { memref: *memref, indices: AffineValueMap::new(map, indices) });
            }
            _ => bail!("needs a memref and {} indices for `{name}`", map.input_count()),
        }
    }
    Ok((places, rest))
}

fn verify(op: Op, ir: &Ir, maps: &[&str], allowed: &[usize]) -> Result {
    let (places, counts) = split(op, ir, maps)?;
    let found = counts.len();
    ensure!(allowed.contains(&found), "cannot have {found} operands after its tag");
    ensure!(counts.iter().all(|count| count.ty(ir).is_index()), "needs indices after its tag");
    places.iter().try_for_each(|it| Scope::verify(op, it.indices.operands(), usize::MAX, ir))
}

fn parse(p: &mut OpParser, field: OperandField, maps: &[&str]) -> Result {
    let (mut names, mut memrefs) = (Vec::new(), Vec::new());
    for &name in maps {
        memrefs.push(names.len());
        names.push(p.operand()?);
        let (map, indices) = Subscripts::read(p)?;
        p.set_named_attr(name, Attr::of::<AffineMap>(map));
        names.extend(indices);
        p.expect(",")?;
    }
    names.extend(p.separated(OpParser::operand)?);
    let mut types = vec![Type::index(); names.len()];
    for (index, position) in memrefs.into_iter().enumerate() {
        p.expect(if index == 0 { ":" } else { "," })?;
        types[position] = p.ty()?;
    }
    p.set_operands(field, &names);
    p.set_types(field, &types);
    Ok(())
}

fn print(p: &mut OpPrinter, maps: &[&str]) {
    let (places, counts) = split(p.op(), p.ir(), maps).unwrap_or_default();
    p.text(" ");
    for DmaPlace { memref, indices } in &places {
        p.value(*memref);
        Subscripts::write(p, indices.map(), indices.operands());
        p.text(", ");
    }
    p.values(counts);
    p.text(" : ");
    p.commas(&places, |p, place| p.types_of(&[place.memref]));
}

/// The text has no place for other attributes than the maps.
fn has_custom_form(op: Op, ir: &Ir, maps: &[&str]) -> bool {
    let (places, _) = split(op, ir, maps).unwrap_or_default();
    op.discardable_attrs(ir).len() == maps.len()
        && places.iter().all(|it| can_be_written(it.indices.map(), it.indices.operands()))
}

#[model]
impl PartialSyntax for DmaStart {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        has_custom_form(self.op(), ir, START)
    }
}

#[model]
impl PartialSyntax for DmaWait {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        has_custom_form(self.op(), ir, WAIT)
    }
}

impl OpSyntax for DmaStart {
    fn parse(p: &mut OpParser) -> Result {
        parse(p, Self::OPERANDS, START)
    }

    fn print(self, p: &mut OpPrinter) {
        print(p, START);
    }
}

impl OpSyntax for DmaWait {
    fn parse(p: &mut OpParser) -> Result {
        parse(p, Self::OPERANDS, WAIT)
    }

    fn print(self, p: &mut OpPrinter) {
        print(p, WAIT);
    }
}

#[model]
impl MemoryEffects for DmaStart {
    fn effects(&self, ir: &Ir) -> Option<Effects> {
        let kinds = [EffectKind::Read, EffectKind::Write, EffectKind::Write];
        let effect = |(place, kind): (DmaPlace, _)| Effect { kind, on: Some(place.memref) };
        Some(self.places(ir)?.into_iter().zip(kinds).map(effect).collect())
    }
}

/// The copy is done as soon as it starts.
#[model]
impl Execute for DmaStart {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let (places, &[count]) = split(self.op(), machine.ir(), START)? else {
            return Err(unsupported("the target decides which side a stride is for"));
        };
        let elements = |place: &DmaPlace| {
            let memref: Elements = machine.get(place.memref)?;
            let offset = offset_of(&memref, &place.indices.run(machine)?)?;
            memref.with_layout(offset, &[machine.get(count)?], &[1])
        };
        elements(&places[1])?.copy_from(&elements(&places[0])?)
    }
}
