//! Loads and stores of vectors: plain, masked, compressed and indexed.

use ir_core::eval::Indices;
use ir_core::prelude::*;

use crate::tile::{defined, select, vector};
use crate::{Fixed, Lanes, Maskable, Step, VectorDialect};

/// The place in a buffer from which an op reads.
#[family(dialect = VectorDialect, format = "$base `[` $indices `]`", canonicalize(Source::bypass_cast))]
pub struct Source {
    #[operand(read)]
    base: MemRef,
    #[operand(indices_of = base)]
    indices: Vec<Index>,
}

/// The place in a buffer to which an op writes.
#[family(dialect = VectorDialect, format = "$base `[` $indices `]`", canonicalize(Target::bypass_cast))]
pub struct Target {
    #[operand(write)]
    base: MemRef,
    #[operand(indices_of = base)]
    indices: Vec<Index>,
}

impl Source {
    fn bypass_cast(self, rw: &mut Rewriter) -> Option<()> {
        self.base(rw).more_static(rw).map(|base| self.set_base(rw, base))
    }
}

impl Target {
    fn bypass_cast(self, rw: &mut Rewriter) -> Option<()> {
        self.base(rw).more_static(rw).map(|base| self.set_base(rw, base))
    }
}

/// What a code generator may assume about a load or store.
#[family]
pub struct Hints {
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

/// The index in `base` that is `steps` from `start` in the last dimensions. As in compiled code, the
/// end of a row of contiguous elements is followed by the next row.
fn address(base: &Elements, start: &[i64], steps: &[i64]) -> Result<Indices> {
    let (outer, inner) = steps.split_at(steps.len().saturating_sub(start.len()));
    ensure!(outer.iter().all(|&step| step == 0), "is out of bounds: `base` has too few dimensions");
    let mut index = Indices::from_slice(start);
    index
        .iter_mut()
        .rev()
        .zip(inner.iter().rev())
        .for_each(|(at, &by)| *at = at.saturating_add(by));
    if base.is_contiguous() {
        for dim in (1..index.len()).rev() {
            let size = base.sizes()[dim].max(1);
            index[dim - 1] = index[dim - 1].saturating_add(index[dim].div_euclid(size));
            index[dim] = index[dim].rem_euclid(size);
        }
    }
    Ok(index)
}

/// Reads consecutive elements.
#[op(
    family = Source,
    format = "$source attr-dict `:` type($base) `,` type($result)",
    verify = |op, ir| check_plain(op.base_type(ir), op.result_type(ir)),
    evaluate = load(base, indices, result),
)]
pub struct Load {
    #[family]
    hints: Hints,
    #[result]
    result: Vector,
}

fn load(base: Elements, start: Vec<i64>, ty: VectorType) -> Result<Datum> {
    if base.element().is_vector() {
        return base.get(&start);
    }
    vector(ty, |lane| base.get(&address(&base, &start, lane)?)).map(Datum::Shaped)
}

/// Writes consecutive elements.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $target attr-dict `:` type($base) `,` type($value_to_store)",
    verify = |op, ir| check_plain(op.base_type(ir), op.value_to_store_type(ir)),
    evaluate = store(value_to_store, base, indices),
)]
pub struct Store {
    #[operand]
    value_to_store: Vector,
    #[family]
    target: Target,
    #[family]
    hints: Hints,
}

fn store(value: Elements, base: Elements, start: Vec<i64>) -> Result {
    if base.element().is_vector() {
        return base.set(&start, Datum::Shaped(value));
    }
    value
        .indices()
        .try_for_each(|lane| base.set(&address(&base, &start, &lane)?, value.get(&lane)?))
}

/// Which element of a buffer a lane goes with, counted from the op's indices.
enum Layout {
    /// That at the lane's own index.
    Block,
    /// The one after that of the previous lane that is set.
    Packed,
    /// That at the offset which these give for the lane.
    Indexed(Elements),
}

impl Layout {
    /// Calls `visit` with the index of each lane that is set, and with that of its element.
    fn for_each(
        self,
        base: &Elements,
        start: &[i64],
        mask: &Elements,
        mut visit: impl FnMut(&[i64], &[i64]) -> Result,
    ) -> Result {
        let mut count = 0;
        for lane in mask.indices() {
            if defined(mask, &lane)? {
                let steps = match &self {
                    Self::Block => &lane[..],
                    Self::Packed => &[count],
                    Self::Indexed(offsets) => &[defined(offsets, &lane)?],
                };
                visit(&lane, &address(base, start, steps)?)?;
                count += 1;
            }
        }
        Ok(())
    }

    fn read(
        self,
        base: Elements,
        start: &[i64],
        mask: Elements,
        rest: Elements,
    ) -> Result<Elements> {
        let lanes = rest.copy()?;
        self.for_each(&base, start, &mask, |lane, at| lanes.set(lane, base.get(at)?))?;
        Ok(lanes)
    }

    fn write(self, base: Elements, start: &[i64], mask: Elements, lanes: Elements) -> Result {
        self.for_each(&base, start, &mask, |lane, at| base.set(at, lanes.get(lane)?))
    }
}

/// A read of the lanes that a mask selects.
#[family(
    family = Source,
    format = "$source `,` $mask `,` $pass_thru attr-dict
              `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
)]
pub struct MaskedRead<M> {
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
#[op(
    family = MaskedRead<Lanes<I1>>,
    name = "maskedload",
    evaluate = |base: Elements, indices: Vec<i64>, mask: Elements, pass_thru: Elements| {
        Layout::Block.read(base, &indices, mask, pass_thru)
    },
)]
pub struct MaskedLoad;

/// Reads consecutive elements into the places where `mask` is set; the others are `pass_thru`'s.
#[op(
    family = MaskedRead<Fixed<Lanes<I1>>>,
    name = "expandload",
    evaluate = |base: Elements, indices: Vec<i64>, mask: Elements, pass_thru: Elements| {
        Layout::Packed.read(base, &indices, mask, pass_thru)
    },
)]
pub struct ExpandLoad;

/// A write of the lanes that a mask selects.
#[family(
    family = Target,
    format = "$target `,` $mask `,` $value_to_store attr-dict
              `:` type($base) `,` type($mask) `,` type($value_to_store)",
)]
pub struct MaskedWrite<M> {
    #[operand(same_shape = value_to_store)]
    mask: M,
    #[operand(same_element = base)]
    value_to_store: Lanes,
    #[attr]
    alignment: Option<PowerOfTwo>,
}

/// Writes the elements where `mask` is set.
#[op(
    family = MaskedWrite<Lanes<I1>>,
    name = "maskedstore",
    evaluate = |base: Elements, indices: Vec<i64>, mask: Elements, value_to_store: Elements| {
        Layout::Block.write(base, &indices, mask, value_to_store)
    },
)]
pub struct MaskedStore;

/// Writes the elements where `mask` is set, with no gaps between them.
#[op(
    family = MaskedWrite<Fixed<Lanes<I1>>>,
    name = "compressstore",
    evaluate = |base: Elements, indices: Vec<i64>, mask: Elements, value_to_store: Elements| {
        Layout::Packed.write(base, &indices, mask, value_to_store)
    },
)]
pub struct CompressStore;

/// Whether `offsets` are 0, 1, 2 and so on, in a buffer whose rows have no gaps.
fn is_run(base: Value, offsets: Value, ir: &Ir) -> bool {
    let counts = |offsets: DenseElementsAttr| {
        offsets
            .iter()
            .zip(0..)
            .all(|(it, at)| Int::from_attr(it).and_then(|it| it.to_i64()) == Some(at))
    };
    let is_row =
        offsets.ty(ir).cast::<VectorType>().is_some_and(|it| it.rank() == 1 && !it.is_scalable());
    base.ty(ir).cast::<MemRefType>().is_some_and(|it| it.rank() > 0 && it.has_unit_last_stride())
        && (offsets.defined_by::<Step>(ir).is_some()
            || (is_row && offsets.constant_of::<DenseElementsAttr>(ir).is_some_and(counts)))
}

rules! {
    canonicalize = VectorDialect;

    load_none: MaskedRead(_, _, false, pass_thru) => pass_thru;
    load_all: op @ MaskedRead(base, indices, true, _) { base_type, result_type }
        if base_type.has_unit_last_stride() && (result_type.rank() == 1 || op.is::<MaskedLoad>(ir))
        => Load(base, &indices, _);
    store_none: MaskedWrite(_, _, false, _) => [];
    store_all: op @ MaskedWrite(base, indices, true, x) { base_type, mask_type }
        if base_type.has_unit_last_stride() && (mask_type.rank() == Some(1) || op.is::<MaskedStore>(ir))
        => Store(x, base, &indices);

    gather_none: Gather(_, _, _, false, pass_thru) => pass_thru;
    gather_run: op @ Gather(base, start, offsets, mask, pass_thru)
        if is_run(base, offsets, ir) && !op.is_bound_to_parent(ir)
        => MaskedLoad(base, &start, mask, pass_thru);
    scatter_none: Scatter(base, _, _, false, _) { result } => Vec::from_iter(result.map(|_| base));
    scatter_run: Scatter(base, start, offsets, mask, x) if is_run(base, offsets, ir)
        => MaskedStore(base, &start, mask, x);
}

/// Reads the element at each of `indices`, counted from `offsets`, where `mask` is set.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
              `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
    evaluate = |op, ir, base: Elements, offsets: Vec<i64>, indices: Elements, mask: Elements, pass_thru: Elements| {
        Layout::Indexed(indices).read(in_rows(base, op.base_type(ir))?, &offsets, mask, pass_thru)
    },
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

/// `base`, laid out row after row if it is a tensor.
fn in_rows(base: Elements, ty: Type) -> Result<Elements> {
    if ty.is_tensor() && !base.is_contiguous() { base.copy() } else { Ok(base) }
}

#[model]
impl Maskable for Gather {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        Some(self.mask(ir).ty(ir))
    }

    fn takes_passthru(&self, _: &Ir) -> bool {
        true
    }

    fn execute_masked(
        &self,
        machine: &mut Machine<'_>,
        mask: &Elements,
        passthru: Option<Elements>,
    ) -> Result {
        let ir = machine.ir();
        let (own, rest): (Elements, Elements) =
            (machine.get(self.mask(ir))?, machine.get(self.pass_thru(ir))?);
        let both = select(mask, &own, mask)?;
        let rest = select(mask, &rest, passthru.as_ref().unwrap_or(&rest))?;
        let base = in_rows(machine.get(self.base(ir))?, self.base_type(ir))?;
        let (layout, start) =
            (Layout::Indexed(machine.get(self.indices(ir))?), machine.get_all(self.offsets(ir))?);
        machine.set(self.result(ir), layout.read(base, &start, both, rest)?)
    }
}

/// Writes an element to each of `indices`, counted from `offsets`, where `mask` is set.
#[op(
    dialect = VectorDialect,
    format = "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict
              `:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) (`->` type($result)^)?",
    evaluate = |base: Elements, offsets: Vec<i64>, indices: Elements, mask: Elements, value_to_store: Elements| {
        Layout::Indexed(indices).write(base, &offsets, mask, value_to_store)
    },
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
