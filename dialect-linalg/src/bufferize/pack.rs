//! `pack` and `unpack` take no buffers, so each becomes a nest that gathers its elements.

use dialect_arith::{AddI, AndI, CmpI, CmpIPredicate, Constant, DivUI, MulI, RemUI};
use dialect_scf::If;
use dialect_tensor::{Dim, Extract};
use ir_core::bufferize::{Bufferizable, Options};
use ir_core::prelude::*;

use crate::{Generic, Pack, UnPack};

/// Replaces `op` by a nest that sets each element of `dest` to what `element` makes of its position
/// and its old value.
pub(crate) fn gather(
    op: Op,
    rw: &mut Rewriter,
    dest: Value,
    element: impl FnOnce(&mut Rewriter, Vec<Value>, Value) -> Value,
) -> Result {
    let rank = dest.ty(rw).rank().unwrap_or(0) as i64;
    let nest = Generic::pointwise(rw, &[], &[dest], |rw, old| {
        let position = (0..rank).map(|depth| rw.value(crate::Index::build(depth))).collect();
        vec![element(rw, position, old[0])]
    })?;
    rw.replace(op, [nest.results(rw)[0]]);
    Ok(())
}

fn materialize(rw: &mut Rewriter, sizes: Vec<Mixed>) -> Vec<Value> {
    sizes.into_iter().map(|size| Constant::materialize(rw, size)).collect()
}

#[model]
impl Bufferizable for Pack {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let (source, padding, tiling) =
            (self.source(rw), self.padding_value(rw), self.tiles().tiling(rw));
        let (outer_dims, tiled_dims, rank) =
            (tiling.outer_dims(), tiling.tiled_dims, tiling.plain.rank());
        let tiles = materialize(rw, self.inner_tiles(rw));
        let padded_dims = tiled_dims.iter().filter(|_| padding.is_some());
        let ends = padded_dims.map(|&dim| Dim::size(rw, source, dim as usize)).collect();
        let ends = materialize(rw, ends);
        gather(**self, rw, self.dest(rw), |rw, position, _| {
            let (outer, inner) = position.split_at(rank);
            let mut indices = outer.to_vec();
            outer_dims.zip(outer).for_each(|(dim, &index)| indices[dim] = index);
            for ((&dim, tile), &offset) in tiled_dims.iter().zip(tiles).zip(inner) {
                let index = &mut indices[dim as usize];
                *index = AddI::build(MulI::build(*index, tile).value(rw), offset).value(rw);
            }
            let inside = tiled_dims.iter().zip(ends).fold(None, |all, (&dim, end)| {
                let inside = rw.value(CmpI::build(CmpIPredicate::Ult, indices[dim as usize], end));
                Some(all.map_or(inside, |all| rw.value(AndI::build(all, inside))))
            });
            let read = |rw: &mut Rewriter| rw.value(Extract::build(source, &indices));
            let Some((inside, padding)) = inside.zip(padding) else { return read(rw) };
            let types = [padding.ty(rw)];
            If::create(rw, inside, &types, |rw| vec![read(rw)], |_| vec![padding]).results(rw)[0]
        })
    }
}

#[model]
impl Bufferizable for UnPack {
    fn decompose(&self, rw: &mut Rewriter<'_>, _: &Options) -> Result {
        let (source, tiling) = (self.source(rw), self.tiles().tiling(rw));
        let (outer_dims, tiled_dims) = (tiling.outer_dims(), tiling.tiled_dims);
        let tiles = materialize(rw, self.inner_tiles(rw));
        gather(**self, rw, self.dest(rw), |rw, mut position, _| {
            let mut inner = Vec::new();
            for (&dim, tile) in tiled_dims.iter().zip(tiles) {
                let index = &mut position[dim as usize];
                inner.push(rw.value(RemUI::build(*index, tile)));
                *index = rw.value(DivUI::build(*index, tile));
            }
            let indices: Vec<Value> = outer_dims.map(|dim| position[dim]).chain(inner).collect();
            rw.value(Extract::build(source, &indices))
        })
    }
}
