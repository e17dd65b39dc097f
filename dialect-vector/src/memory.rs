//! Loads and stores of vectors: plain, masked, compressed and indexed.

use ir_core::check_indices;
use ir_core::prelude::*;

use crate::mask::uniform_mask;
use crate::{Fixed, Lanes, Maskable, VectorDialect};

fn check_plain(base: MemRefType, indices: &[Value], vector: VectorType) -> Result {
    let is_one_element = vector.element_count() == Some(1) && !vector.is_scalable();
    ensure!(is_one_element || base.has_unit_last_stride(), "needs a last stride of 1 in {base}");
    let fits = match base.element().is_vector() {
        true => base.element() == *vector,
        false => base.element() == vector.element(),
    };
    ensure!(fits, "cannot find {vector} in {base}");
    check_indices(*base, indices)
}

/// Reads consecutive elements.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
    verify = |op, ir| check_plain(op.base_type(ir), op.indices(ir), op.result_type(ir)),
)]
pub struct Load {
    #[operand(read)]
    base: MemRef,
    #[operand]
    indices: Vec<Index>,
    #[attr(default = false)]
    nontemporal: Option<bool>,
    #[attr]
    alignment: Option<PowerOfTwo>,
    #[result]
    result: Vector,
}

/// Writes consecutive elements.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value_to_store)",
    verify = |op, ir| check_plain(op.base_type(ir), op.indices(ir), op.value_to_store_type(ir)),
)]
pub struct Store {
    #[operand]
    value_to_store: Vector,
    #[operand(write)]
    base: MemRef,
    #[operand]
    indices: Vec<Index>,
    #[attr(default = false)]
    nontemporal: Option<bool>,
    #[attr]
    alignment: Option<PowerOfTwo>,
}

macro_rules! masked_accesses {
    ($($(#[$load_doc:meta])* $load:ident = $load_name:literal,
       $(#[$store_doc:meta])* $store:ident = $store_name:literal, $mask:ty;)*) => {$(
        $(#[$load_doc])*
        #[op(
            dialect = VectorDialect,
            name = $load_name,
            format = "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
                      `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
            verify = |op, ir| check_indices(*op.base_type(ir), op.indices(ir)),
            fold = |op, ir| (!uniform_mask(op.mask(ir), ir)?).then(|| op.pass_thru(ir)),
            canonicalize($load::load_all),
        )]
        pub struct $load {
            #[operand(read, same_element = result)]
            base: MemRef,
            #[operand]
            indices: Vec<Index>,
            #[operand(same_shape = result)]
            mask: $mask,
            #[operand]
            pass_thru: Lanes,
            #[attr]
            alignment: Option<PowerOfTwo>,
            #[result(same_type = pass_thru)]
            result: Lanes,
        }

        impl $load {
            fn load_all(self, rw: &mut Rewriter<'_>) -> Option<()> {
                let load = Load::build(self.base(rw), self.indices(rw), self.result_type(rw));
                let is_plain = uniform_mask(self.mask(rw), rw)? && self.base_type(rw).has_unit_last_stride();
                is_plain.then(|| _ = rw.replace_with(self, load))
            }
        }

        $(#[$store_doc])*
        #[op(
            dialect = VectorDialect,
            name = $store_name,
            format = "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict
                      `:` type($base) `,` type($mask) `,` type($value_to_store)",
            verify = |op, ir| check_indices(*op.base_type(ir), op.indices(ir)),
            canonicalize($store::store_all_or_none),
        )]
        pub struct $store {
            #[operand(write, same_element = value_to_store)]
            base: MemRef,
            #[operand]
            indices: Vec<Index>,
            #[operand(same_shape = value_to_store)]
            mask: $mask,
            #[operand]
            value_to_store: Lanes,
            #[attr]
            alignment: Option<PowerOfTwo>,
        }

        impl $store {
            fn store_all_or_none(self, rw: &mut Rewriter<'_>) -> Option<()> {
                if uniform_mask(self.mask(rw), rw)? {
                    self.base_type(rw).has_unit_last_stride().then_some(())?;
                    rw.create(Store::build(self.value_to_store(rw), self.base(rw), self.indices(rw)));
                }
                rw.erase(self);
                Some(())
            }
        }
    )*};
}

masked_accesses! {
    /// Reads the elements where `mask` is set, and takes the others from `pass_thru`.
    MaskedLoad = "maskedload",
    /// Writes the elements where `mask` is set.
    MaskedStore = "maskedstore", Lanes<I1>;

    /// Reads consecutive elements into the places where `mask` is set; the others are `pass_thru`'s.
    ExpandLoad = "expandload",
    /// Writes the elements where `mask` is set, with no gaps between them.
    CompressStore = "compressstore", Fixed<Lanes<I1>>;
}

/// Reads the element at each of `indices`, counted from `offsets`, where `mask` is set.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
              `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
    verify = |op, ir| check_indices(op.base_type(ir), op.offsets(ir)),
    fold = |op, ir| (!uniform_mask(op.mask(ir), ir)?).then(|| op.pass_thru(ir)),
)]
pub struct Gather {
    #[operand(read, same_element = result)]
    base: Or<RankedTensor, MemRef>,
    #[operand]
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

    fn takes_passthru(&self) -> bool {
        true
    }
}

/// Writes an element to each of `indices`, counted from `offsets`, where `mask` is set.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict
              `:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) (`->` type($result)^)?",
    verify = |op, ir| check_indices(op.base_type(ir), op.offsets(ir)),
)]
pub struct Scatter {
    #[operand(write, same_element = value_to_store)]
    base: Or<RankedTensor, MemRef>,
    #[operand]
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
