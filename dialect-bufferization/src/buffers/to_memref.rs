//! `--convert-bufferization-to-memref` and `--bufferization-lower-deallocations`.

use std::ops::Range;

use dialect_arith::{AndI, CmpI, CmpIPredicate, Constant, OrI, Select, XOrI};
use dialect_memref::{ExtractAlignedPointerAsIndex, Load, Store};
use dialect_scf::{For, If};
use ir_core::bufferize::Options;
use ir_core::prelude::*;

use super::deallocate::{duplicate, free};
use crate::{CloneBuffer, Dealloc};

/// More addresses than this are compared in loops, so that the code grows only with their number.
const MOST_UNROLLED: usize = 8;

/// Spells out `bufferization.clone` and `bufferization.dealloc` in the memref, arith and scf dialects.
#[pass(creates(dialect_arith::Arith, dialect_memref::MemRefDialect, dialect_scf::Scf))]
pub struct ConvertBufferizationToMemref;

impl Pass for ConvertBufferizationToMemref {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let options = unaligned();
        op.walk_mut(ir, |op, rw| {
            if let Some(clone) = op.cast::<CloneBuffer>(rw) {
                let (input, ty) = (clone.input(rw), clone.output(rw).ty(rw));
                let copy = duplicate(rw, input, ty, &options)?;
                rw.replace(op, copy);
            } else if let Some(dealloc) = op.cast::<Dealloc>(rw) {
                lower_dealloc(dealloc, rw, &options)?;
            }
            Ok(())
        })
    }
}

/// Spells out each `bufferization.dealloc`. Deallocation itself makes no such op.
#[pass(creates(dialect_arith::Arith, dialect_memref::MemRefDialect, dialect_scf::Scf))]
pub struct BufferizationLowerDeallocations;

impl Pass for BufferizationLowerDeallocations {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let options = unaligned();
        op.walk_mut(ir, |op, rw| op.cast(rw).map_or(Ok(()), |op| lower_dealloc(op, rw, &options)))
    }
}

fn unaligned() -> Options {
    let mut options = Options::linked();
    options.alignment = None;
    options
}

fn lower_dealloc(op: Dealloc, rw: &mut Rewriter<'_>, options: &Options) -> Result {
    let [buffers, conditions, retained] =
        [op.memrefs(rw), op.conditions(rw), op.retained(rw)].map(<[Value]>::to_vec);
    let (kept, count) = (retained.len(), retained.len() + buffers.len());
    // A lone buffer is compared with nothing.
    let compared =
        retained.iter().chain(&buffers).take(if count > 1 || kept > 0 { count } else { 0 });
    let addresses: Vec<Value> =
        compared.map(|&it| rw.value(ExtractAlignedPointerAsIndex::build(it))).collect();

    // A buffer whose condition fails must not stand in for a later one that is to be freed.
    let mut entries = addresses.clone();
    if entries.len() > kept {
        let nowhere = rw.value(Constant::index(-1));
        for (entry, &condition) in entries[kept..].iter_mut().zip(&conditions) {
            *entry = rw.value(Select::build(condition, *entry, nowhere));
        }
    }
    let table = Table::new(entries, rw, options)?;
    let flags: Vec<Value> =
        addresses[..kept].iter().map(|&it| table.has(it, kept..count, rw)).collect();
    for (index, (buffer, mut condition)) in (kept..).zip(buffers.into_iter().zip(conditions)) {
        if index > 0 {
            let is_taken = table.has(addresses[index], 0..index, rw);
            let yes = rw.value(Constant::bool(true));
            let is_first = rw.value(XOrI::build(is_taken, yes));
            condition = rw.value(AndI::build(is_first, condition));
        }
        let branch = If::create_then(rw, condition, |_| ());
        let end = InsertPoint::before_terminator(rw, branch.then_block(rw));
        free(&mut rw.at(end), buffer, options)?;
    }
    if let Table::Stored(buffer) = table {
        options.deallocate(rw, buffer)?;
    }
    rw.replace(op, flags);
    Ok(())
}

/// A list of addresses at run time.
enum Table {
    Values(Vec<Value>),
    Stored(Value),
}

impl Table {
    fn new(entries: Vec<Value>, rw: &mut Rewriter<'_>, options: &Options) -> Result<Self> {
        if entries.len() <= MOST_UNROLLED {
            return Ok(Self::Values(entries));
        }
        let buffer =
            options.allocate(rw, MemRefType::new(&[entries.len() as i64], Type::index()), &[])?;
        for (index, entry) in (0..).zip(entries) {
            let index = rw.value(Constant::index(index));
            rw.create(Store::build(entry, buffer, &[index]));
        }
        Ok(Self::Stored(buffer))
    }

    /// Whether `address` is one of the entries in `range`.
    fn has(&self, address: Value, range: Range<usize>, rw: &mut Rewriter<'_>) -> Value {
        let look = |rw: &mut Rewriter<'_>, found: Option<Value>, entry: Value| {
            let is_same = rw.value(CmpI::build(CmpIPredicate::Eq, entry, address));
            found.map_or(is_same, |found| rw.value(OrI::build(found, is_same)))
        };
        match self {
            Self::Values(entries) => {
                let found =
                    entries[range].iter().fold(None, |found, &it| Some(look(rw, found, it)));
                found.unwrap_or_else(|| rw.value(Constant::bool(false)))
            }
            &Self::Stored(buffer) => {
                let bounds =
                    [range.start, range.end, 1].map(|it| rw.value(Constant::index(it as i64)));
                let no = rw.value(Constant::bool(false));
                let search = For::create(rw, bounds, &[no], |rw, index, found| {
                    let entry = rw.value(Load::build(buffer, &[index]));
                    vec![look(rw, Some(found[0]), entry)]
                });
                search.op().results(rw)[0]
            }
        }
    }
}
