//! What the standard types become in the llvm dialect.

use std::cell::RefCell;
use std::sync::LazyLock;

use dialect_llvm::{ArrayType, LlvmFloat, LlvmType, PointerType, StructType};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

/// The most innermost vectors that a vector may have, since each takes ops of its own.
const MAX_ROWS: i64 = 1 << 16;

/// The converter of all lowerings to the llvm dialect. It agrees with [`llvm_type`], except that a
/// memref becomes several values; see [`Descriptor`](crate::Descriptor).
pub fn type_converter() -> &'static TypeConverter {
    static CONVERTER: LazyLock<TypeConverter> = LazyLock::new(|| {
        let mut types = TypeConverter::new();
        types.expand::<AnyType>(|ty, _| match ty.cast::<MemRefType>() {
            Some(ranked) => {
                let pointer = Layout::of(ranked)?.pointer;
                let unstated = stated_words(ranked).filter(|&word| word == DYNAMIC);
                Some([pointer; 2].into_iter().chain(unstated.map(|_| Type::i64())).collect())
            }
            None if ty.is_memref() => Some(vec![Type::i64(), pointer_to(ty).map(|_| pointer())?]),
            None => changed(ty).filter(|&new| new != ty).map(|new| vec![new]),
        });
        types
    });
    &CONVERTER
}

/// The one llvm type that holds a `ty` in memory: `i64` for `index`, a struct for a memref, a vector of
/// one element for one of rank 0, and arrays of vectors for higher ranks. A type that has none stays.
pub fn llvm_type(ty: Type) -> Type {
    changed(ty).unwrap_or(ty)
}

fn changed(ty: Type) -> Option<Type> {
    if ty.is_index() {
        Some(Type::i64())
    } else if ty.is_signless_integer() || ty.is::<LlvmFloat>() {
        None
    } else if ty.is_integer() || ty.is_float() && ty.bit_width() <= Some(8) {
        ty.bit_width().map(Type::integer)
    } else if let Some(vector) = ty.cast::<VectorType>() {
        rows_of(vector)
    } else if let Some(ranked) = ty.cast::<MemRefType>() {
        Some(Layout::of(ranked)?.descriptor)
    } else if ty.is_memref() {
        pointer_to(ty).map(|_| *StructType::literal(&[Type::i64(), pointer()]))
    } else if let Some(complex) = ty.cast::<ComplexType>() {
        Some(*StructType::literal(&[checked_llvm_type(complex.element())?; 2]))
    } else {
        ty.is::<FunctionType>().then(pointer)
    }
}

/// [`llvm_type`], if `ty` has one.
pub(crate) fn checked_llvm_type(ty: Type) -> Option<Type> {
    Some(ir_core::stack::grow(|| llvm_type(ty))).filter(|it| it.is::<LlvmType>())
}

fn rows_of(vector: VectorType) -> Option<Type> {
    let mut dims = vector.dims();
    let (lanes, is_scalable) = dims.next_back().unwrap_or((1, false));
    let element = checked_llvm_type(vector.element())?;
    let row = VectorType::from_parts(&[lanes], element, &[is_scalable]).ok()?;
    let mut rows: i64 = 1;
    dims.rev().try_fold(*row, |inner, (count, is_scalable)| {
        rows = rows.saturating_mul(count);
        (!is_scalable && rows <= MAX_ROWS).then(|| *ArrayType::new(inner, count.cast_unsigned()))
    })
}

/// `!llvm.ptr`.
pub(crate) fn pointer() -> Type {
    dialect_llvm::ptr()
}

/// The type of the pointers of a memref, ranked or not, which has its memory space. That must be a number.
pub(crate) fn pointer_to(memref: Type) -> Option<Type> {
    let space = match memref.cast::<MemRefType>() {
        Some(ranked) => ranked.memory_space(),
        None => memref.cast::<UnrankedMemRefType>()?.memory_space(),
    };
    let Some(space) = space else { return Some(pointer()) };
    Some(*PointerType::new(space.cast::<IntegerAttr>()?.to_u64()?.try_into().ok()?))
}

/// What a ranked memref type says about its descriptor.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub descriptor: Type,
    pub pointer: Type,
    offset: i64,
    strides: &'static [i64],
}

impl Layout {
    /// `None` unless `ty` is strided, and holds a type that llvm has.
    pub fn of(ty: MemRefType) -> Option<Self> {
        // Each access asks several times.
        thread_local!(static KNOWN: RefCell<FxHashMap<MemRefType, Option<Layout>>> = RefCell::default());
        KNOWN.with_borrow(|known| known.get(&ty).copied()).unwrap_or_else(|| {
            let layout = Self::compute(ty);
            KNOWN.with_borrow_mut(|known| known.insert(ty, layout));
            layout
        })
    }

    fn compute(ty: MemRefType) -> Option<Self> {
        let (strides, offset) = ty.strides_and_offset()?;
        let pointer = checked_llvm_type(ty.element()).and(pointer_to(*ty))?;
        let list = *ArrayType::new(Type::i64(), ty.rank() as u64);
        let fields = [pointer, pointer, Type::i64(), list, list];
        let descriptor = *StructType::literal(&fields[..if ty.rank() == 0 { 3 } else { 5 }]);
        Some(Self { descriptor, pointer, offset, strides })
    }
}

/// The offset, the sizes and the strides that `ty` states, with `DYNAMIC` for the others.
pub(crate) fn stated_words(ty: MemRefType) -> impl Iterator<Item = i64> {
    let Layout { offset, strides, .. } = Layout::of(ty).expect("the memref has a descriptor");
    [offset].into_iter().chain(ty.shape().iter().chain(strides).copied())
}
