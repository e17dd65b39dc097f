//! Loads and stores of vectors: plain, masked, compressed and indexed.

use ir_core::prelude::*;

use crate::{Fixed, Lanes, Maskable, VectorDialect};

/// The place in a buffer from which an op reads.
#[family(dialect = VectorDialect, format = "$base `[` $indices `]`")]
struct Source {
    #[operand(read)]
    base: MemRef,
    #[operand(indices_of = base)]
    indices: Vec<Index>,
}

/// The place in a buffer to which an op writes.
#[family(dialect = VectorDialect, format = "$base `[` $indices `]`")]
struct Target {
    #[operand(write)]
    base: MemRef,
    #[operand(indices_of = base)]
    indices: Vec<Index>,
}

#[family]
struct Hints {
    #[attr(default = false)]
    nontemporal: Option<bool>,
    #[attr]
    alignment: Option<PowerOfTwo>,
}

fn check_plain(base: MemRefType, vector: VectorType) -> Result {
    let is_one_element = vector.element_count() == Some(1) && !vector.is_scalable();
    ensure!(is_one_element || base.has_unit_last_stride(), "needs a last stride of 1 in {base}");
    let element = if base.element().is_vector() { *vector } else { vector.element() };
    ensure!(base.element() == element, "cannot find {vector} in {base}");
    Ok(())
}

/// Reads consecutive elements.
#[op(
    family = Source,
    format = "$source attr-dict `:` type($base) `,` type($result)",
    verify = |op, ir| check_plain(op.base_type(ir), op.result_type(ir)),
)]
pub struct Load {
    #[family]
    hints: Hints,
    #[result]
    result: Vector,
}

/// Writes consecutive elements.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $target attr-dict `:` type($base) `,` type($value_to_store)",
    verify = |op, ir| check_plain(op.base_type(ir), op.value_to_store_type(ir)),
)]
pub struct Store {
    #[operand]
    value_to_store: Vector,
    #[family]
    target: Target,
    #[family]
    hints: Hints,
}

#[family(
    family = Source,
    format = "$source `,` $mask `,` $pass_thru attr-dict
              `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
)]
struct MaskedRead<M> {
    #[operand(same_shape = result)]
    mask: M,
    #[operand(same_element = base)]
    pass_thru: Lanes,
    #[attr]
    alignment: Option<PowerOfTwo>,
    #[result(same_type = pass_thru)]
    result: Lanes,
}

/// Reads the elements where `mask` is set, and takes the others from `pass_thru`.
#[op(family = MaskedRead<Lanes<I1>>, name = "maskedload")]
pub struct MaskedLoad;

/// Reads consecutive elements into the places where `mask` is set; the others are `pass_thru`'s.
#[op(family = MaskedRead<Fixed<Lanes<I1>>>, name = "expandload")]
pub struct ExpandLoad;

#[family(
    family = Target,
    format = "$target `,` $mask `,` $value_to_store attr-dict
              `:` type($base) `,` type($mask) `,` type($value_to_store)",
)]
struct MaskedWrite<M> {
    #[operand(same_shape = value_to_store)]
    mask: M,
    #[operand(same_element = base)]
    value_to_store: Lanes,
    #[attr]
    alignment: Option<PowerOfTwo>,
}

/// Writes the elements where `mask` is set.
#[op(family = MaskedWrite<Lanes<I1>>, name = "maskedstore")]
pub struct MaskedStore;

/// Writes the elements where `mask` is set, with no gaps between them.
#[op(family = MaskedWrite<Fixed<Lanes<I1>>>, name = "compressstore")]
pub struct CompressStore;

rules! {
    canonicalize = VectorDialect;

    load_none: MaskedRead(_, _, false, pass_thru) => pass_thru;
    load_all: MaskedRead(base, indices, true, _) { base_type } if base_type.has_unit_last_stride()
        => Load(base, &indices, _);
    store_none: MaskedWrite(_, _, false, _) => [];
    store_all: MaskedWrite(base, indices, true, x) { base_type } if base_type.has_unit_last_stride()
        => Store(x, base, &indices);
    gather_none: Gather(_, _, _, false, pass_thru) => pass_thru;
}

/// Reads the element at each of `indices`, counted from `offsets`, where `mask` is set.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
              `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
)]
pub struct Gather {
    #[operand(read, same_element = result)]
    base: Or<RankedTensor, MemRef>,
    #[operand(indices_of = base)]
    offsets: Vec<Index>,
    #[operand(same_shape = result)]
    indices: Lanes<Or<AnyInteger, Index>>,
    #[operand(same_shape = result)]
    mask: Lanes<I1>,
    #[operand]
    pass_thru: Lanes,
    #[attr]
    alignment: Option<PowerOfTwo>,
    #[result(same_type = pass_thru)]
    result: Lanes,
}

#[model]
impl Maskable for Gather {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.mask(ir).ty(ir))
    }

    fn takes_passthru(&self, _: &Ir) -> bool {
        true
    }
}

/// Writes an element to each of `indices`, counted from `offsets`, where `mask` is set.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict
              `:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) (`->` type($result)^)?",
)]
pub struct Scatter {
    #[operand(write, same_element = value_to_store)]
    base: Or<RankedTensor, MemRef>,
    #[operand(indices_of = base)]
    offsets: Vec<Index>,
    #[operand(same_shape = value_to_store)]
    indices: Lanes<Or<AnyInteger, Index>>,
    #[operand(same_shape = value_to_store)]
    mask: Lanes<I1>,
    #[operand]
    value_to_store: Lanes,
    #[attr]
    alignment: Option<PowerOfTwo>,
    #[result(in_place_of = base)]
    result: Option<RankedTensor>,
}
