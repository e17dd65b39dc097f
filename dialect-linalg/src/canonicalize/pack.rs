//! Folders and patterns of `pack` and `unpack`.

use dialect_tensor::ExtractSlice;
use ir_core::MixedField;
use ir_core::prelude::*;

use super::{behind_cast, retype};
use crate::pack::Tiling;
use crate::{Pack, UnPack};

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

/// The source and the destination without the casts that forget, and their types.
fn behind_casts(op: Op, ir: &Ir) -> Option<([Value; 2], [RankedTensorType; 2])> {
    let values = [0, 1].map(|index| behind_cast(op.operands(ir)[index], ir));
    let [source, dest] = values.map(|value| value.ty(ir).cast::<RankedTensorType>());
    Some((values, [source?, dest?]))
}

impl Pack {
    pub(crate) fn undo_unpack(self, rw: &mut Rewriter) -> Option<()> {
        let unpack = self.source(rw).defined_by::<UnPack>(rw)?;
        let is_inverse = unpack.source_type(rw) == self.dest_type(rw)
            && (self.padding_value(rw).is_none() || self.tiling(rw).is_exact())
            && self.tiling(rw).is_same(&unpack.tiling(rw), rw);
        is_inverse.then(|| rw.replace(self, [unpack.source(rw)]))
    }

    pub(crate) fn drop_padding(self, rw: &mut Rewriter) -> Option<()> {
        self.padding_value(rw)?;
        self.tiling(rw).is_exact().then(|| self.set_padding_value(rw, None))
    }

    pub(crate) fn sharpen_types(self, rw: &mut Rewriter) -> Option<()> {
        let (values, [plain, packed]) = behind_casts(*self, rw)?;
        let tiling = Tiling { plain, packed, ..self.tiling(rw) };
        (self.padding_value(rw).is_some() || tiling.ragged_dim(rw).is_none()).then_some(())?;
        let ([plain, packed], tiles) = tiling.sharpened(rw)?;
        retype(*self, rw, &values, &[*plain, *packed])?;
        MixedField::new(Self::INNER_TILES, Self::STATIC_INNER_TILES).set(*self, rw, &tiles);
        Some(())
    }
}

impl UnPack {
    pub(crate) fn undo_pack(self, rw: &mut Rewriter) -> Option<()> {
        let pack = self.source(rw).defined_by::<Pack>(rw)?;
        let (source, dest, tiling) = (pack.source(rw), self.dest(rw), self.tiling(rw));
        // The destination may end anywhere in the last tile, whatever the types say.
        let ends_alike = |&dim: &i64| {
            let size = dest.known_size(rw, dim as usize);
            source == dest || size.is_some_and(|size| source.has_size(rw, dim as usize, size))
        };
        let is_inverse = source.ty(rw) == dest.ty(rw)
            && tiling.tiled_dims.iter().all(ends_alike)
            && tiling.is_same(&pack.tiling(rw), rw);
        is_inverse.then(|| rw.replace(self, [source]))
    }

    /// Only the destination's shape counts, which its own destination has too.
    pub(crate) fn skip_dest(self, rw: &mut Rewriter) -> Option<()> {
        let earlier = self.dest(rw).destination(rw)?;
        self.set_dest(rw, earlier);
        Some(())
    }

    /// A slice that only cuts into the last tiles is what a smaller destination gives.
    pub(crate) fn absorb_slice(self, rw: &mut Rewriter) -> Option<()> {
        let user = self.result(rw).single_use(rw)?.op.cast::<ExtractSlice>(rw)?;
        let (slice, plain, tiling) = (user.slice(rw), user.result_type(rw), self.tiling(rw));
        let is_static = plain.has_static_shape()
            && tiling.packed.has_static_shape()
            && plain.rank() == tiling.plain.rank();
        (is_static && slice.is_leading(rw)).then_some(())?;
        Tiling { plain, ..tiling }.verify(rw).ok()?;
        let slice = Slice::leading(plain.sizes_with(&[]));
        let dest = rw.value(ExtractSlice::of_slice(self.dest(rw), &slice, plain));
        self.set_dest(rw, dest);
        let result = self.result(rw);
        result.set_type(rw, plain);
        rw.replace(user, [result]);
        Some(())
    }

    pub(crate) fn sharpen_types(self, rw: &mut Rewriter) -> Option<()> {
        let (values, [packed, plain]) = behind_casts(*self, rw)?;
        let ([plain, packed], tiles) = Tiling { plain, packed, ..self.tiling(rw) }.sharpened(rw)?;
        retype(*self, rw, &values, &[*packed, *plain])?;
        MixedField::new(Self::INNER_TILES, Self::STATIC_INNER_TILES).set(*self, rw, &tiles);
        Some(())
    }
}
