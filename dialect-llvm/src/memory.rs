//! Addresses, loads and stores.

use ir_core::prelude::*;

use crate::AtomicOrdering::{AcqRel, Acquire, NotAtomic, Release};
use crate::atomic::{check_atomic_type, check_ordering};
use crate::{
    AliasHints, ArrayType, AtomicOrdering, IntegerLike, Llvm, LlvmType, PointerLike, PointerType,
    Storable, StructType, check_same_lanes,
};

/// Reserves `count` elements on the stack, until the function returns.
#[op(
    dialect = Llvm,
    format = "(`inalloca` $inalloca^)? $count `x` $elem_type attr-dict `:` functional-type(operands, results)",
    verify = |op, ir| check_alignment(op.alignment(ir)),
)]
pub struct Alloca {
    #[operand]
    count: SignlessInteger,
    #[attr]
    elem_type: TypeOf<Storable>,
    #[attr]
    alignment: Option<i64>,
    /// Whether the memory holds the arguments of a call.
    #[attr]
    inalloca: Unit,
    #[result]
    result: PointerType,
}

/// Zero stands for the alignment of the type.
pub(crate) fn check_alignment(alignment: Option<i64>) -> Result {
    let bytes = alignment.unwrap_or(0);
    let is_valid = (0..=1 << 32).contains(&bytes) && bytes.count_ones() <= 1;
    ensure!(is_valid, "`alignment` must be a power of two up to 2^32, found {bytes}");
    Ok(())
}

/// What all accesses to memory can say.
#[family(dialect = crate::Llvm, verify = |op, ir| check_alignment(op.alignment(ir)))]
pub struct Access {
    /// What the address is a multiple of, if not of the alignment of the type.
    #[attr]
    alignment: Option<i64>,
    #[attr(name = "volatile_")]
    is_volatile: Unit,
    /// The threads that an atomic access is ordered with, if not all.
    #[attr]
    syncscope: Option<StringAttr>,
    #[family]
    hints: AliasHints,
}

/// A load or a store.
#[family(family = Access)]
pub struct Transfer {
    #[attr(default = crate::AtomicOrdering::NotAtomic)]
    ordering: crate::AtomicOrdering,
    /// Whether the data is not worth keeping in the cache.
    #[attr]
    nontemporal: Unit,
    #[attr(name = "invariantGroup")]
    invariant_group: Unit,
}

impl Transfer {
    fn check(op: Op, ir: &Ir, ty: Type, refused: &[AtomicOrdering]) -> Result {
        let Some(op) = op.cast::<Self>(ir) else { return Ok(()) };
        if op.ordering(ir) == NotAtomic {
            ensure!(op.syncscope(ir).is_none(), "has a `syncscope`, but is not atomic");
            return Ok(());
        }
        ensure!(op.alignment(ir).is_some_and(|it| it > 0), "is atomic, so needs an `alignment`");
        check_atomic_type(ty)?;
        check_ordering(op.ordering(ir), refused)
    }
}

/// Says that `bytes` bytes can be read at an address.
#[attribute(dialect = Llvm, format = "`<` struct(params) `>`")]
pub struct Dereferenceable {
    bytes: u64,
    #[param(name = "mayBeNull", default = false)]
    may_be_null: bool,
}

/// Reads a value from memory.
#[op(
    family = Transfer,
    format = "(`volatile` $is_volatile^)? $address (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)? \
              (`invariant` $invariant^)? (`invariant_group` $invariant_group^)? \
              (`dereferenceable` `` $dereferenceable^)? attr-dict `:` qualified(type($address)) `->` type($result)",
    verify = |op, ir| Transfer::check(*op, ir, op.result_type(ir), &[Release, AcqRel]),
)]
pub struct Load {
    #[operand]
    address: PointerType,
    /// Whether the memory never changes.
    #[attr]
    invariant: Unit,
    #[attr]
    dereferenceable: Option<Dereferenceable>,
    #[result]
    result: Storable,
}

/// Writes a value to memory.
#[op(
    family = Transfer,
    format = "(`volatile` $is_volatile^)? $value `,` $address \
              (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)? (`invariant_group` $invariant_group^)? \
              attr-dict `:` type($value) `,` qualified(type($address))",
    verify = |op, ir| Transfer::check(*op, ir, op.value_type(ir), &[Acquire, AcqRel]),
)]
pub struct Store {
    #[operand]
    value: Storable,
    #[operand]
    address: PointerType,
}

/// What makes a [`GetElementPtr`] give poison.
#[attribute(integer = I32, flags, separator = "|")]
pub enum GepFlags {
    /// Nothing: the address wraps.
    None = 0,
    /// The bit that `inbounds` adds to `nusw`.
    InboundsFlag = 1,
    /// Overflow, with the offsets taken as signed.
    Nusw = 2,
    /// Overflow, with the offsets taken as unsigned.
    Nuw = 4,
    /// An address outside the allocation.
    Inbounds = 3,
}

/// One index of a [`GetElementPtr`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GepIndex {
    /// A constant, which is what the index of a struct's field must be. It cannot be `i32::MIN`.
    Constant(i32),
    /// A signed integer, or a vector of them.
    Value(Value),
}

impl From<i32> for GepIndex {
    fn from(index: i32) -> Self {
        Self::Constant(index)
    }
}

impl From<Value> for GepIndex {
    fn from(index: Value) -> Self {
        Self::Value(index)
    }
}

/// What stands in `raw_indices` for the next of `dynamic_indices`.
const IS_DYNAMIC: i32 = i32::MIN;

/// The address of an element. The first index counts values of `elem_type` from `base`, and each
/// further one selects within the last.
#[op(
    dialect = Llvm,
    name = "getelementptr",
    format = "($flags^)? $base `[` custom<GepIndices>($dynamic_indices, $raw_indices) `]` attr-dict \
              `:` functional-type(operands, results) `,` $elem_type",
    traits(Pure),
    verify = GetElementPtr::check,
)]
pub struct GetElementPtr {
    #[operand]
    base: PointerLike,
    #[operand]
    dynamic_indices: Vec<IntegerLike>,
    #[attr(name = "rawConstantIndices")]
    raw_indices: Vec<i32>,
    #[attr]
    elem_type: TypeOf<Storable>,
    #[attr(name = "noWrapFlags", native, default = GepFlags::NONE)]
    flags: GepFlags,
    #[result(ty = address_type(base, dynamic_indices))]
    result: PointerLike,
}

/// A vector of addresses if any operand is a vector.
fn address_type(base: Type, indices: &[Type]) -> Type {
    let vector = indices.iter().find(|it| it.is_vector());
    vector.map_or(base, |it| it.with_element(base.element_or_self()))
}

impl GetElementPtr {
    /// Describes the address at `indices` from `base`, which points to values of type `element`.
    pub fn at(
        base: Value,
        element: impl Into<Type>,
        indices: impl IntoIterator<Item = impl Into<GepIndex>>,
    ) -> GetElementPtrBuilder {
        let mut values = Vec::new();
        let raw = |index| match Into::into(index) {
            GepIndex::Constant(index) => index,
            GepIndex::Value(value) => {
                values.push(value);
                IS_DYNAMIC
            }
        };
        let raw: Vec<i32> = indices.into_iter().map(raw).collect();
        Self::build(base, &values, &raw, element.into())
    }

    /// Its indices.
    pub fn indices(self, ir: &Ir) -> impl Iterator<Item = GepIndex> {
        let mut values = self.dynamic_indices(ir).iter();
        self.raw_indices(ir).iter().filter_map(move |&raw| match raw {
            IS_DYNAMIC => values.next().copied().map(GepIndex::Value),
            index => Some(GepIndex::Constant(index)),
        })
    }

    fn check(self, ir: &Ir) -> Result {
        let wanted = self.raw_indices(ir).iter().filter(|&&raw| raw == IS_DYNAMIC).count();
        let found = self.dynamic_indices(ir).len();
        ensure!(wanted == found, "needs {wanted} dynamic indices, found {found}");
        for ty in self.operand_types(ir).filter(|ty| ty.is_vector()) {
            check_same_lanes(ty, self.result_type(ir))?;
        }
        let mut ty = self.elem_type(ir);
        for index in self.indices(ir).skip(1) {
            ty = match (ty.cast::<StructType>(), ty.cast::<ArrayType>(), index) {
                (Some(_), _, GepIndex::Constant(field)) => crate::member_type(ty, &[field.into()])?,
                (Some(_), ..) => bail!("needs a constant to select a field of {ty}"),
                (_, Some(array), _) => array.element(),
                _ if ty.is_vector() => ty.element_or_self(),
                _ => bail!("has an index into {ty}, which has no parts"),
            };
        }
        Ok(())
    }
}

/// `%i, 1, 0`
struct GepIndices;

impl GepIndices {
    fn parse(p: &mut OpParser, dynamic: OperandField, raw: AttrField<Vec<i32>>) -> Result {
        let (mut values, mut indices) = (Vec::new(), Vec::new());
        if !p.peek("]") {
            indices = p.separated(|p| {
                if !p.peek("%") {
                    return p.integer::<i32>();
                }
                values.push(p.operand()?);
                Ok(IS_DYNAMIC)
            })?;
        }
        p.set_operands(dynamic, &values);
        p.set_attr(raw, &indices);
        Ok(())
    }

    fn print(p: &mut OpPrinter, _: OperandField, _: AttrField<Vec<i32>>) {
        let ir = p.ir();
        let indices = p.op().cast::<GetElementPtr>(ir).into_iter().flat_map(|op| op.indices(ir));
        p.commas(indices, |p, index| match index {
            GepIndex::Constant(index) => p.integer(index),
            GepIndex::Value(value) => p.value(value),
        });
    }
}

/// The next of a function's further arguments, from a `va_list`.
#[op(dialect = Llvm, format = "$list attr-dict `:` functional-type($list, $result)")]
pub struct VaArg {
    #[operand]
    list: PointerType,
    #[result]
    result: LlvmType,
}
