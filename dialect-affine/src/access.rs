//! Loads, stores and prefetches whose indices are the results of a map.

use dialect_memref::GetGlobal;
use ir_core::prelude::*;

use crate::Affine;
use crate::identifier::{Scope, verify_input_count, verify_inputs};
use crate::syntax::Subscripts;
use crate::value_map::{HasMap, MapFields, simplify_map};

/// Reads one element of a memref.
#[op(
    dialect = Affine,
    format = "$memref `` custom<Subscripts>($indices, $map) attr-dict `:` type($memref)",
    verify = |op, ir| verify_access(op, ir, op.memref_type(ir)),
    fold = |op, ir| op.bypass_casts(ir, Load::MEMREF).or_else(|| op.constant_element(ir).map(Folded::from)),
    canonicalize(simplify_map::<Load>),
)]
pub struct Load {
    #[operand(read)]
    memref: MemRef,
    #[operand]
    indices: Vec<Index>,
    #[attr]
    map: AffineMap,
    #[result(element_of = memref)]
    result: AnyType,
}

/// Writes one element of a memref.
#[op(
    dialect = Affine,
    format = "$value `,` $memref `` custom<Subscripts>($indices, $map) attr-dict `:` type($memref)",
    verify = |op, ir| verify_access(op, ir, op.memref_type(ir)),
    fold = |op, ir| op.bypass_casts(ir, Store::MEMREF),
    canonicalize(simplify_map::<Store>),
)]
pub struct Store {
    #[operand(element_of = memref, shape_only)]
    value: AnyType,
    #[operand(write)]
    memref: MemRef,
    #[operand]
    indices: Vec<Index>,
    #[attr]
    map: AffineMap,
}

/// Reads the part of a memref that starts at one element and has the shape of a vector.
#[op(
    dialect = Affine,
    format = "$memref `` custom<Subscripts>($indices, $map) attr-dict `:` type($memref) `,` type($result)",
    verify = |op, ir| verify_access(op, ir, op.memref_type(ir)),
    fold = |op, ir| op.bypass_casts(ir, VectorLoad::MEMREF),
    canonicalize(simplify_map::<VectorLoad>),
)]
pub struct VectorLoad {
    #[operand(read)]
    memref: MemRef,
    #[operand]
    indices: Vec<Index>,
    #[attr]
    map: AffineMap,
    #[result(same_element = memref)]
    result: And<Vector, Not<Rank<Vector, 0>>>,
}

/// Writes a vector into the part of a memref that starts at one element.
#[op(
    dialect = Affine,
    format = "$value `,` $memref `` custom<Subscripts>($indices, $map) attr-dict \
              `:` type($memref) `,` type($value)",
    verify = |op, ir| verify_access(op, ir, op.memref_type(ir)),
    fold = |op, ir| op.bypass_casts(ir, VectorStore::MEMREF),
    canonicalize(simplify_map::<VectorStore>),
)]
pub struct VectorStore {
    #[operand(same_element = memref)]
    value: And<Vector, Not<Rank<Vector, 0>>>,
    #[operand(write)]
    memref: MemRef,
    #[operand]
    indices: Vec<Index>,
    #[attr]
    map: AffineMap,
}

/// Hints that an element will soon be read or written.
#[op(
    dialect = Affine,
    format = "$memref `` custom<Subscripts>($indices, $map) `,` \
              custom<Either>($is_write, \"ACCESS\") `,` \
              `locality` `<` $locality_hint `>` `,` \
              custom<Either>($is_data_cache, \"CACHE\") attr-dict `:` type($memref)",
    verify = Prefetch::verify_hint,
    fold = |op, ir| op.bypass_casts(ir, Prefetch::MEMREF),
    canonicalize(simplify_map::<Prefetch>),
)]
pub struct Prefetch {
    #[operand]
    memref: MemRef,
    #[operand]
    indices: Vec<Index>,
    #[attr(name = "isWrite")]
    is_write: bool,
    /// How long the element should stay in the cache, from 0 to 3.
    #[attr(name = "localityHint")]
    locality_hint: i32,
    /// Whether it is meant for the cache of data, rather than that of instructions.
    #[attr(name = "isDataCache")]
    is_data_cache: bool,
    #[attr]
    map: AffineMap,
}

macro_rules! have_maps {
    ($($name:ident),*) => {$(
        impl HasMap for $name {
            const FIELDS: MapFields = MapFields(Self::MAP, Self::INDICES);
        }
    )*};
}

have_maps!(Load, Store, VectorLoad, VectorStore, Prefetch);

fn verify_access<T: HasMap>(op: T, ir: &Ir, memref: MemRefType) -> Result {
    let (op, MapFields(map, indices)) = (op.op(), T::FIELDS);
    verify_rank(map.value(op, ir), memref)?;
    verify_inputs(op, ir, "its map", map.value(op, ir), indices.values(op, ir))
}

fn verify_rank(map: AffineMap, memref: MemRefType) -> Result {
    let (rank, found) = (memref.rank(), map.result_count());
    ensure!(found == rank, "needs {rank} indices for {memref}, found {found}");
    Ok(())
}

impl Load {
    fn constant_element(self, ir: &Ir) -> Option<Attr> {
        let global = self.memref(ir).defined_by::<GetGlobal>(ir)?.global(ir)?;
        let elements = global.constant_value(ir)?.cast::<DenseElementsAttr>()?;
        elements.splat_value().or_else(|| elements.at(&self.map(ir).evaluate(&[])?))
    }
}

impl Prefetch {
    fn verify_hint(self, ir: &Ir) -> Result {
        let (locality, indices) = (self.locality_hint(ir), self.indices(ir));
        ensure!(
            (0..=3).contains(&locality),
            "`localityHint` must be from 0 to 3, found {locality}"
        );
        verify_rank(self.map(ir), self.memref_type(ir))?;
        verify_input_count("its map", self.map(ir), indices.len())?;
        Scope::around(self.op(), ir).verify(indices, indices.len(), ir)
    }
}

const ACCESS: [&str; 2] = ["read", "write"];
const CACHE: [&str; 2] = ["instr", "data"];

/// One word for `false` and another for `true`.
struct Either;

impl Either {
    fn parse(p: &mut OpParser, field: AttrField<bool>, words: [&str; 2]) -> Result {
        let found = words.iter().position(|word| p.eat(word));
        let found =
            found.ok_or_else(|| p.expected(format_args!("`{}` or `{}`", words[0], words[1])))?;
        p.set_attr(field, found == 1);
        Ok(())
    }

    fn print(p: &mut OpPrinter, field: AttrField<bool>, words: [&str; 2]) {
        let value = field.value(p.op(), p.ir());
        p.text(words[usize::from(value)]);
    }
}
