//! Folders and patterns of `pack` and `unpack`.

use dialect_tensor::ExtractSlice;
use ir_core::prelude::*;

use super::{behind_cast, retype};
use crate::pack::{Tiles, Tiling};
use crate::{Linalg, Pack, UnPack};

/// A constant with one value throughout looks the same in any layout.
pub(crate) fn reshaped_splat(
    source: Value,
    padding: Option<Value>,
    ty: RankedTensorType,
    ir: &Ir,
) -> Option<DenseElementsAttr> {
    let element = source.constant_of::<DenseElementsAttr>(ir)?.splat_value()?;
    let fits = ty.has_static_shape()
        && element.ty() == Some(ty.element())
        && padding.is_none_or(|padding| padding.constant(ir) == Some(element));
    fits.then(|| DenseElementsAttr::splat(ty, element))
}

impl Tiling<'_> {
    fn is_same(&self, other: &Self, ir: &Ir) -> bool {
        self.tiled_dims == other.tiled_dims
            && self.outer_dims().eq(other.outer_dims())
            && self.tiles().into_iter().zip(other.tiles()).all(|(a, b)| a.is_same(ir, b))
    }

    /// Whether every dimension that is cut is known to end with a whole tile.
    fn is_exact(&self) -> bool {
        self.tiled_dims.iter().zip(self.static_tiles).all(|(&dim, &tile)| {
            let size = self.plain.static_size(dim as usize).filter(|_| tile != DYNAMIC);
            size.and_then(|size| size.checked_rem(tile)) == Some(0)
        })
    }

    /// The types and tiles with all that each side, and each constant tile, tells of the other.
    fn sharpened(mut self, ir: &Ir) -> Option<([RankedTensorType; 2], Vec<Mixed>)> {
        let (mut plain, mut packed) = (self.plain.shape().to_vec(), self.packed.shape().to_vec());
        let uncut = self.outer_dims().enumerate().filter(|&(_, dim)| self.tile_of(dim).is_none());
        for (outer, dim) in uncut {
            match (plain[dim], packed[outer]) {
                (DYNAMIC, size) => plain[dim] = size,
                (size, DYNAMIC) => packed[outer] = size,
                _ => {}
            }
        }
        let mut tiles = self.tiles();
        for (tile, size) in tiles.iter_mut().zip(&mut packed[plain.len()..]) {
            if *size == DYNAMIC {
                *size = tile.constant_int(ir).filter(|&size| size > 0).unwrap_or(DYNAMIC);
            }
            if *size != DYNAMIC {
                *tile = Mixed::index(*size);
            }
        }
        (self.plain, self.packed) =
            (self.plain.with_shape(&plain), self.packed.with_shape(&packed));
        let (static_tiles, dynamic_tiles) = &Mixed::split(&tiles);
        Tiling { static_tiles, dynamic_tiles, ..self }.verify(ir).ok()?;
        Some(([self.plain, self.packed], tiles))
    }
}

impl Tiles {
    pub(crate) fn sharpen_types(self, rw: &mut Rewriter) -> Option<()> {
        let values = [0, 1].map(|index| behind_cast(self.operands(rw)[index], rw));
        let pack = self.cast::<Pack>(rw);
        let plain_first = |[source, dest]: [RankedTensorType; 2]| {
            if pack.is_some() { [source, dest] } else { [dest, source] }
        };
        let [source, dest] = values.map(|value| value.ty(rw).cast::<RankedTensorType>());
        let [plain, packed] = plain_first([source?, dest?]);
        let tiling = Tiling { plain, packed, ..self.tiling(rw) };
        if pack.is_some_and(|it| it.padding_value(rw).is_none()) && tiling.ragged_dim(rw).is_some()
        {
            return None;
        }
        let (types, tiles) = tiling.sharpened(rw)?;
        retype(*self, rw, &values, &plain_first(types).map(Type::from))?;
        self.set_inner_tiles(rw, &tiles);
        Some(())
    }
}

#[pattern(canonicalize = Linalg)]
fn undo_unpack(op: Pack, rw: &mut Rewriter) -> Option<()> {
    let (unpack, tiling) = (op.source(rw).defined_by::<UnPack>(rw)?, op.tiles().tiling(rw));
    let is_inverse = unpack.source_type(rw) == op.dest_type(rw)
        && (op.padding_value(rw).is_none() || tiling.is_exact())
        && tiling.is_same(&unpack.tiles().tiling(rw), rw);
    is_inverse.then(|| rw.replace(op, [unpack.source(rw)]))
}

#[pattern(canonicalize = Linalg)]
fn drop_padding(op: Pack, rw: &mut Rewriter) -> Option<()> {
    op.padding_value(rw)?;
    op.tiles().tiling(rw).is_exact().then(|| op.set_padding_value(rw, None))
}

#[pattern(canonicalize = Linalg)]
fn undo_pack(op: UnPack, rw: &mut Rewriter) -> Option<()> {
    let pack = op.source(rw).defined_by::<Pack>(rw)?;
    let (source, dest, tiling) = (pack.source(rw), op.dest(rw), op.tiles().tiling(rw));
    // The destination may end anywhere in the last tile, whatever the types say.
    let ends_alike = |&dim: &i64| {
        let size = dest.known_size(rw, dim as usize);
        source == dest || size.is_some_and(|size| source.has_size(rw, dim as usize, size))
    };
    let is_inverse = source.ty(rw) == dest.ty(rw)
        && tiling.tiled_dims.iter().all(ends_alike)
        && tiling.is_same(&pack.tiles().tiling(rw), rw);
    is_inverse.then(|| rw.replace(op, [source]))
}

/// Only the destination's shape counts, which its own destination has too.
#[pattern(canonicalize = Linalg)]
fn unpack_into_earlier_dest(op: UnPack, rw: &mut Rewriter) -> Option<()> {
    op.dest(rw).destination(rw).map(|earlier| op.set_dest(rw, earlier))
}

/// A slice that only cuts into the last tiles is what a smaller destination gives.
#[pattern(canonicalize = Linalg)]
fn unpack_into_slice(op: UnPack, rw: &mut Rewriter) -> Option<()> {
    let user = op.result(rw).single_use(rw)?.op.cast::<ExtractSlice>(rw)?;
    let (plain, tiling) = (user.result_type(rw), op.tiles().tiling(rw));
    let is_static = plain.has_static_shape() && tiling.packed.has_static_shape();
    if !is_static || plain.rank() != tiling.plain.rank() || !user.slice(rw).is_leading(rw) {
        return None;
    }
    Tiling { plain, ..tiling }.verify(rw).ok()?;
    let slice = Slice::leading(plain.sizes_with(&[]));
    let (dest, result) =
        (ExtractSlice::of_slice(op.dest(rw), &slice, plain).value(rw), op.result(rw));
    op.set_dest(rw, dest);
    result.set_type(rw, plain);
    rw.replace(user, [result]);
    Some(())
}
