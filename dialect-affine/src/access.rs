//! Loads, stores and prefetches whose indices are the results of a map.

use dialect_memref::GetGlobal;
use ir_core::PartialSyntax;
use ir_core::prelude::*;

use crate::identifier::{Scope, verify_input_count};
use crate::meaning::point;
use crate::syntax::{Subscripts, can_be_written};
use crate::value_map::MapFields;
use crate::{Affine, AffineValueMap};

/// `[%i + 1, symbol(%n)]`: the indices of an element in the memref that is the operand before them.
#[family(
    format = "`` custom<Subscripts>($indices, $map)",
    verify = Subscripted::verify_map,
    canonicalize(Subscripted::simplify_map),
)]
pub struct Subscripted {
    /// The operands of the map.
    #[operand]
    indices: Vec<Index>,
    #[attr]
    map: AffineMap,
}

/// Reads one element of a memref.
#[op(
    dialect = Affine,
    format = "$memref $subscripts attr-dict `:` type($memref)",
    evaluate = |memref: Elements, map, indices: Vec<i64>| memref.get(&point(map, &indices)?),
    fold = |op, ir| op.bypass_casts(ir, Load::MEMREF).or_else(|| op.constant_element(ir).map(Folded::from)),
)]
pub struct Load {
    #[operand(read)]
    memref: MemRef,
    #[family]
    subscripts: Subscripted,
    #[result(element_of = memref)]
    result: AnyType,
}

/// Writes one element of a memref.
#[op(
    dialect = Affine,
    format = "$value `,` $memref $subscripts attr-dict `:` type($memref)",
    evaluate = |value: Datum, memref: Elements, map, indices: Vec<i64>| {
        memref.set(&point(map, &indices)?, value)
    },
    fold = |op, ir| op.bypass_casts(ir, Store::MEMREF),
)]
pub struct Store {
    #[operand(element_of = memref, shape_only)]
    value: AnyType,
    #[operand(write)]
    memref: MemRef,
    #[family]
    subscripts: Subscripted,
}

/// Reads the part of a memref that starts at one element and has the shape of a vector.
#[op(
    dialect = Affine,
    format = "$memref $subscripts attr-dict `:` type($memref) `,` type($result)",
    evaluate = |memref: Elements, map, indices: Vec<i64>, result: VectorType| {
        window(&memref, &point(map, &indices)?, result.shape())?.copy()
    },
    fold = |op, ir| op.bypass_casts(ir, VectorLoad::MEMREF),
)]
pub struct VectorLoad {
    #[operand(read)]
    memref: MemRef,
    #[family]
    subscripts: Subscripted,
    #[result(same_element = memref)]
    result: And<Vector, Not<Rank<Vector, 0>>>,
}

/// Writes a vector into the part of a memref that starts at one element.
#[op(
    dialect = Affine,
    format = "$value `,` $memref $subscripts attr-dict `:` type($memref) `,` type($value)",
    evaluate = |value: Elements, memref: Elements, map, indices: Vec<i64>| {
        window(&memref, &point(map, &indices)?, value.sizes())?.copy_from(&value)
    },
    fold = |op, ir| op.bypass_casts(ir, VectorStore::MEMREF),
)]
pub struct VectorStore {
    #[operand(same_element = memref)]
    value: And<Vector, Not<Rank<Vector, 0>>>,
    #[operand(write)]
    memref: MemRef,
    #[family]
    subscripts: Subscripted,
}

/// Hints that an element will soon be read or written.
#[op(
    dialect = Affine,
    format = "$memref $subscripts `,` custom<Either>($is_write, \"ACCESS\") `,`
              `locality` `<` $locality_hint `>` `,` custom<Either>($is_data_cache, \"CACHE\")
              attr-dict `:` type($memref)",
    verify = |op, ir| {
        let hint = op.locality_hint(ir);
        ensure!((0..=3).contains(&hint), "`localityHint` must be from 0 to 3, found {hint}");
        Ok(())
    },
    evaluate = || (),
    fold = |op, ir| op.bypass_casts(ir, Prefetch::MEMREF),
)]
pub struct Prefetch {
    #[operand]
    memref: MemRef,
    #[attr(name = "isWrite")]
    is_write: bool,
    /// How long the element should stay in the cache, from 0 to 3.
    #[attr(name = "localityHint")]
    locality_hint: i32,
    /// Whether it is meant for the cache of data, rather than that of instructions.
    #[attr(name = "isDataCache")]
    is_data_cache: bool,
    #[family]
    subscripts: Subscripted,
}

impl Subscripted {
    /// The map with its operands.
    pub fn value_map(self, ir: &Ir) -> AffineValueMap {
        AffineValueMap::new(self.map(ir), self.indices(ir))
    }

    fn verify_map(self, ir: &Ir) -> Result {
        let (op, map, indices) = (self.op(), self.map(ir), self.indices(ir));
        let memref =
            op.operands(ir).iter().nth_back(indices.len()).map_or(Type::none(), |it| it.ty(ir));
        let (rank, found) = (memref.rank().unwrap_or(0), map.result_count());
        ensure!(found == rank, "needs {rank} indices for {memref}, found {found}");
        verify_input_count("its map", map, indices.len())?;
        // A prefetch may have a loop variable as a symbol, as in MLIR.
        let dim_count = if op.is::<Prefetch>(ir) { indices.len() } else { map.dim_count() };
        Scope::verify(op, indices, dim_count, ir)
    }

    fn simplify_map(self, rw: &mut Rewriter) -> Option<()> {
        MapFields(self.key(rw, Self::MAP), self.key(rw, Self::INDICES)).simplify(self.op(), rw)
    }
}

#[model]
impl PartialSyntax for Subscripted {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        can_be_written(self.map(ir), self.indices(ir))
    }
}

/// The elements of `memref` from `start` on that a vector of this shape covers, in the last dimensions.
fn window(memref: &Elements, start: &[i64], shape: &[i64]) -> Result<Elements> {
    let Some(outer) = start.len().checked_sub(shape.len()) else {
        return window(memref, start, &shape[shape.len() - start.len()..])?.reshape(shape);
    };
    memref.with_layout(offset_of(memref, start)?, shape, &memref.strides()[outer..])
}

/// How many elements lie before the one at `index`.
pub(crate) fn offset_of(memref: &Elements, index: &[i64]) -> Result<i64> {
    let (rank, ones) = (memref.sizes().len(), vec![1; index.len()]);
    ensure!(index.len() == rank, "needs {rank} indices, found {}", index.len());
    Ok(memref.slice(index, &ones, &ones)?.offset())
}

impl Load {
    fn constant_element(self, ir: &Ir) -> Option<Attr> {
        let global = self.memref(ir).defined_by::<GetGlobal>(ir)?.global(ir)?;
        let elements = global.constant_value(ir)?.cast::<DenseElementsAttr>()?;
        elements.splat_value().or_else(|| elements.at(&self.map(ir).evaluate(&[])?))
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
