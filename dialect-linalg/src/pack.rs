//! Ops that bring a tensor into a tiled layout and back.

use ir_core::eval::Indices;
use ir_core::prelude::*;

use crate::Linalg;
use crate::canonicalize::reshaped_splat;
use crate::shape::{verify_compatible_shape, verify_distinct_dims};

#[family(dialect = Linalg, traits(NoMemoryEffect))]
struct Relayout {
    #[operand(read)]
    source: RankedTensor,
    #[operand(overwrite)]
    dest: RankedTensor,
    #[result(in_place_of = dest)]
    result: RankedTensor,
}

#[family(
    format = "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos
              `inner_tiles` `=` ` ` `[` $inner_tiles `]`",
    verify = |op, ir| op.tiling(ir).verify(ir),
    canonicalize(Tiles::sharpen_types),
)]
pub(crate) struct Tiles {
    #[attr(default = &[])]
    outer_dims_perm: Option<Vec<i64>>,
    #[attr]
    inner_dims_pos: Vec<i64>,
    #[operand]
    inner_tiles: Vec<Mixed>,
}

/// Cuts the dimensions `inner_dims_pos` of `source` into tiles, which become the last dimensions
/// of `dest`. The outer dimensions count tiles, in the order `outer_dims_perm`.
#[op(
    family = Relayout,
    format = "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? $tiles
              `into` $dest attr-dict `:` type($source) `->` type($dest)",
    verify = Pack::verify_padding,
    evaluate = pack(op, ir, source, dest, padding_value, inner_tiles),
    fold = |op, ir| reshaped_splat(op.source(ir), op.padding_value(ir), op.dest_type(ir), ir),
    names = |op, ir, names| names.set(op.result(ir), "pack"),
)]
pub struct Pack {
    /// Fills the tiles that reach past the end of `source`.
    #[operand(element_of = source)]
    padding_value: Option<AnyType>,
    #[family]
    tiles: Tiles,
}

/// The inverse of [`Pack`]. It drops the padding.
#[op(
    family = Relayout,
    name = "unpack",
    format = "$source $tiles `into` $dest attr-dict `:` type($source) `->` type($dest)",
    evaluate = unpack(op, ir, source, dest, inner_tiles),
    fold = |op, ir| reshaped_splat(op.source(ir), None, op.dest_type(ir), ir),
    names = |op, ir, names| names.set(op.result(ir), "unpack"),
)]
pub struct UnPack {
    #[family]
    tiles: Tiles,
}

/// How a plain tensor and a packed one correspond.
#[derive(Clone, Copy)]
pub(crate) struct Tiling<'a> {
    pub plain: RankedTensorType,
    pub packed: RankedTensorType,
    pub packed_name: &'static str,
    /// Empty for the identity.
    pub outer_order: &'static [i64],
    pub tiled_dims: &'static [i64],
    pub static_tiles: &'a [i64],
    pub dynamic_tiles: &'a [Value],
}

impl Tiles {
    pub(crate) fn tiling(self, ir: &Ir) -> Tiling<'_> {
        let (source, dest) = (Relayout(*self).source_type(ir), Relayout(*self).dest_type(ir));
        let (plain, packed, packed_name) =
            if self.is::<Pack>(ir) { (source, dest, "dest") } else { (dest, source, "source") };
        Tiling {
            plain,
            packed,
            packed_name,
            outer_order: self.outer_dims_perm(ir),
            tiled_dims: self.inner_dims_pos(ir),
            static_tiles: self.static_inner_tiles(ir),
            dynamic_tiles: self.dynamic_inner_tiles(ir),
        }
    }
}

/// Sizes that are unknown may not fit each other.
#[model]
impl Speculation for Relayout {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        self.source_type(ir).has_static_shape() && self.dest_type(ir).has_static_shape()
    }
}

impl Pack {
    fn verify_padding(self, ir: &Ir) -> Result {
        if let (None, Some(dim)) = (self.padding_value(ir), self.tiles().tiling(ir).ragged_dim(ir))
        {
            bail!("needs a `padding_value`: the tiles do not divide dimension {dim} of `source`");
        }
        Ok(())
    }
}

fn pack(
    op: Pack,
    ir: &Ir,
    source: Elements,
    dest: Elements,
    padding: Option<Datum>,
    tiles: Vec<i64>,
) -> Result {
    let tiling = op.tiles().tiling(ir);
    tiling.check_sizes(source.sizes(), dest.sizes(), &tiles)?;
    match padding {
        Some(padding) => dest.fill(padding)?,
        None => {
            let is_whole = |(&dim, tile): (&i64, &i64)| source.sizes()[dim as usize] % tile == 0;
            let is_exact = tiling.tiled_dims.iter().zip(&tiles).all(is_whole);
            ensure!(
                is_exact,
                "needs a `padding_value`: the tiles {tiles:?} do not divide {:?}",
                source.sizes()
            );
        }
    }
    source
        .indices()
        .try_for_each(|index| dest.set(&tiling.packed_index(&index, &tiles), source.get(&index)?))
}

fn unpack(op: UnPack, ir: &Ir, source: Elements, dest: Elements, tiles: Vec<i64>) -> Result {
    let tiling = op.tiles().tiling(ir);
    tiling.check_sizes(dest.sizes(), source.sizes(), &tiles)?;
    dest.indices()
        .try_for_each(|index| dest.set(&index, source.get(&tiling.packed_index(&index, &tiles))?))
}

impl Tiling<'_> {
    /// The shape that packing gives with these tiles.
    fn packed_shape(&self, plain: &[i64], tiles: &[i64]) -> Vec<i64> {
        let count = |dim: usize| match (plain[dim], self.tile_of(dim).map_or(1, |it| tiles[it])) {
            (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
            (size, tile) => size / tile + i64::from(size % tile != 0),
        };
        self.outer_dims().map(count).chain(tiles.iter().copied()).collect()
    }

    /// Where packing with these tiles puts the element at `index`.
    fn packed_index(&self, index: &[i64], tiles: &[i64]) -> Indices {
        let outer =
            self.outer_dims().map(|dim| index[dim] / self.tile_of(dim).map_or(1, |it| tiles[it]));
        let inner =
            self.tiled_dims.iter().zip(tiles).map(|(&dim, tile)| index[dim as usize] % tile);
        outer.chain(inner).collect()
    }

    fn check_sizes(&self, plain: &[i64], packed: &[i64], tiles: &[i64]) -> Result {
        ensure!(tiles.iter().all(|&tile| tile > 0), "needs positive tiles, found {tiles:?}");
        let (name, expected) = (self.packed_name, self.packed_shape(plain, tiles));
        ensure!(packed == expected, "`{name}` must have the sizes {expected:?}, found {packed:?}");
        Ok(())
    }

    pub(crate) fn tiles(&self) -> Vec<Mixed> {
        Mixed::join(self.static_tiles, self.dynamic_tiles)
    }

    /// For each outer dimension of the packed tensor, its dimension in the plain one.
    pub(crate) fn outer_dims(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let order = self.outer_order;
        (0..self.plain.rank()).map(move |outer| order.get(outer).map_or(outer, |&dim| dim as usize))
    }

    /// The position of the tile that cuts this dimension of the plain tensor.
    pub(crate) fn tile_of(&self, dim: usize) -> Option<usize> {
        self.tiled_dims.iter().position(|&tiled| tiled == dim as i64)
    }

    /// A dimension of the plain tensor that is known to end within a tile.
    pub(crate) fn ragged_dim(&self, ir: &Ir) -> Option<usize> {
        let tiles = self.tiles();
        self.outer_dims().zip(self.packed.shape()).find_map(|(dim, &count)| {
            let (size, tile) = (self.plain.static_size(dim)?, tiles[self.tile_of(dim)?]);
            let divisor = tile.constant_int(ir).or((count != DYNAMIC).then_some(count))?;
            (size.checked_rem(divisor)? != 0).then_some(dim)
        })
    }

    pub(crate) fn verify(&self, ir: &Ir) -> Result {
        let (rank, count) = (self.plain.rank(), self.tiled_dims.len());
        verify_distinct_dims("inner_dims_pos", self.tiled_dims, rank)?;
        verify_distinct_dims("outer_dims_perm", self.outer_order, rank)?;
        let order = self.outer_order;
        ensure!(
            [0, rank].contains(&order.len()),
            "`outer_dims_perm` must have {rank} entries, found {order:?}"
        );
        let found = self.static_tiles.len();
        ensure!(found == count, "has {count} `inner_dims_pos`, but {found} `inner_tiles`");
        let is_empty = |tile: &Mixed| tile.constant_int(ir) == Some(0);
        ensure!(!self.tiles().iter().any(is_empty), "has a tile of size 0");
        let (name, packed) = (self.packed_name, self.packed);
        ensure!(
            packed.rank() == rank + count,
            "`{name}` must have rank {}, found {packed}",
            rank + count
        );
        ensure!(
            packed.shape()[rank..] == *self.static_tiles,
            "`{name}` must end in the sizes `inner_tiles`, with `?` for each value, found {packed}"
        );
        let expected = self.packed_shape(self.plain.shape(), self.static_tiles);
        verify_compatible_shape(name, *packed, &expected)
    }
}
