//! Ops that bring a tensor into a tiled layout and back.

use ir_core::prelude::*;

use crate::Linalg;
use crate::canonicalize::reshaped_splat;
use crate::shape::{verify_compatible_shape, verify_distinct_dims};

/// Cuts the dimensions `inner_dims_pos` of `source` into tiles, which become the last dimensions
/// of `dest`. The outer dimensions count tiles, in the order `outer_dims_perm`.
#[op(
    dialect = Linalg,
    format = "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? \
              (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos \
              `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) \
              `into` $dest attr-dict `:` type($source) `->` type($dest)",
    traits(NoMemoryEffect),
    verify = Pack::verify_padding,
    fold = |op, ir| reshaped_splat(op.source(ir), op.padding_value(ir), op.dest_type(ir), ir),
    canonicalize(Pack::undo_unpack, Pack::drop_padding, Pack::sharpen_types),
)]
pub struct Pack {
    #[operand(read)]
    source: RankedTensor,
    #[operand(overwrite)]
    dest: RankedTensor,
    /// Fills the tiles that reach past the end of `source`.
    #[operand]
    padding_value: Option<AnyType>,
    #[attr(default = &[])]
    outer_dims_perm: Option<Vec<i64>>,
    #[attr]
    inner_dims_pos: Vec<i64>,
    #[operand(exact)]
    inner_tiles: Vec<Index>,
    #[attr]
    static_inner_tiles: Vec<i64>,
    #[result(in_place_of = dest, print_as = "pack")]
    result: RankedTensor,
}

/// The inverse of [`Pack`]. It drops the padding.
#[op(
    dialect = Linalg,
    name = "unpack",
    format = "$source \
              (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos \
              `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) \
              `into` $dest attr-dict `:` type($source) `->` type($dest)",
    traits(NoMemoryEffect),
    verify = |op, ir| op.tiling(ir).verify(ir),
    fold = |op, ir| reshaped_splat(op.source(ir), None, op.dest_type(ir), ir),
    canonicalize(UnPack::undo_pack, UnPack::skip_dest, UnPack::absorb_slice, UnPack::sharpen_types),
)]
pub struct UnPack {
    #[operand(read)]
    source: RankedTensor,
    #[operand(overwrite)]
    dest: RankedTensor,
    #[attr(default = &[])]
    outer_dims_perm: Option<Vec<i64>>,
    #[attr]
    inner_dims_pos: Vec<i64>,
    #[operand(exact)]
    inner_tiles: Vec<Index>,
    #[attr]
    static_inner_tiles: Vec<i64>,
    #[result(in_place_of = dest, print_as = "unpack")]
    result: RankedTensor,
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

macro_rules! tilings {
    ($($op:ident: $plain:ident, $packed:ident $name:literal;)*) => {$(
        impl $op {
            /// The size of each tile.
            pub fn mixed_tiles(self, ir: &Ir) -> Vec<Mixed> {
                self.tiling(ir).tiles()
            }

            pub(crate) fn tiling(self, ir: &Ir) -> Tiling<'_> {
                Tiling {
                    plain: self.$plain(ir),
                    packed: self.$packed(ir),
                    packed_name: $name,
                    outer_order: self.outer_dims_perm(ir),
                    tiled_dims: self.inner_dims_pos(ir),
                    static_tiles: self.static_inner_tiles(ir),
                    dynamic_tiles: self.inner_tiles(ir),
                }
            }
        }
    )*};
}

tilings! {
    Pack: source_type, dest_type "dest";
    UnPack: dest_type, source_type "source";
}

impl Pack {
    fn verify_padding(self, ir: &Ir) -> Result {
        let tiling = self.tiling(ir);
        tiling.verify(ir)?;
        match (self.padding_value(ir).map(|value| value.ty(ir)), tiling.plain.element()) {
            (Some(found), element) if found != element => {
                bail!("`padding_value` must be {element}, found {found}")
            }
            (None, _) if let Some(dim) = tiling.ragged_dim(ir) => {
                bail!(
                    "needs a `padding_value`: the tiles do not divide dimension {dim} of `source`"
                )
            }
            _ => Ok(()),
        }
    }
}

impl Tiling<'_> {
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
        self.verify_tiles(ir)?;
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
        let outer = self.outer_dims().map(|dim| {
            let tile = self.tile_of(dim).map_or(1, |tile| self.static_tiles[tile]);
            match (self.plain.shape()[dim], tile) {
                (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
                (size, tile) => size / tile + i64::from(size % tile != 0),
            }
        });
        let expected: Vec<i64> = outer.chain(self.static_tiles.iter().copied()).collect();
        verify_compatible_shape(name, *packed, &expected)
    }

    fn verify_tiles(&self, ir: &Ir) -> Result {
        let (count, found) = (self.tiled_dims.len(), self.static_tiles.len());
        ensure!(found == count, "has {count} `inner_dims_pos`, but {found} `inner_tiles`");
        let dynamic = self.static_tiles.iter().filter(|&&tile| tile == DYNAMIC).count();
        let found = self.dynamic_tiles.len();
        ensure!(found == dynamic, "has {dynamic} dynamic tiles, but {found} values for them");
        let is_empty = |tile: &Mixed| tile.constant_int(ir) == Some(0);
        ensure!(!self.tiles().iter().any(is_empty), "has a tile of size 0");
        Ok(())
    }
}
