//! What a folder answers, and values that may be constants.

use smallvec::SmallVec;

use crate::data::attrs::{Attr, AttrKind, DenseElementsAttr, IntegerAttr, SparseElementsAttr};
use crate::data::types::DYNAMIC;
use crate::ir::storage::{Ir, Op, Value};
use crate::ir::traits::ConstantLike;

/// A value, or a constant that stands where a value could: MLIR's `OpFoldResult`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mixed {
    /// A value of the program.
    Value(Value),
    /// A constant.
    Attr(Attr),
}

impl Mixed {
    /// The constant `index` value.
    pub fn index(value: i64) -> Self {
        Self::Attr(IntegerAttr::index(value).into())
    }

    /// The value, unless this is a constant.
    pub fn as_value(self) -> Option<Value> {
        match self {
            Self::Value(value) => Some(value),
            Self::Attr(_) => None,
        }
    }

    /// The constant, also where a constant op defines the value.
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        match self {
            Self::Value(value) => value.constant(ir),
            Self::Attr(attr) => Some(attr),
        }
    }

    /// The [`constant`](Self::constant), if it is an integer that fits 64 bits.
    pub fn constant_int(self, ir: &Ir) -> Option<i64> {
        self.constant(ir)?.cast::<IntegerAttr>()?.to_i64()
    }

    /// Joins a list whose [`DYNAMIC`] entries stand for `values`, in order.
    pub fn join(statics: &[i64], values: &[Value]) -> Vec<Self> {
        let mut values = values.iter();
        let entry = |&size| match size {
            DYNAMIC => values.next().map(|&value| Self::Value(value)),
            size => Some(Self::index(size)),
        };
        let mut list = Vec::with_capacity(statics.len());
        list.extend(statics.iter().filter_map(entry));
        list
    }

    /// The inverse of [`join`](Self::join).
    pub fn split(list: &[Self]) -> (Vec<i64>, Vec<Value>) {
        let statics = list.iter().map(|entry| entry.to_static()).collect();
        (statics, list.iter().filter_map(|entry| entry.as_value()).collect())
    }
}

impl From<Value> for Mixed {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl<T: Into<Attr>> From<T> for Mixed {
    fn from(attr: T) -> Self {
        Self::Attr(attr.into())
    }
}

/// What folding an op gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    /// The op was changed, and stays.
    InPlace,
    /// One replacement for each result.
    Results(SmallVec<[Mixed; 1]>),
}

impl<T: Into<Mixed>> From<T> for Folded {
    fn from(result: T) -> Self {
        Self::Results(SmallVec::from_buf([result.into()]))
    }
}

impl<T: Into<Mixed>> From<Vec<T>> for Folded {
    fn from(results: Vec<T>) -> Self {
        Self::Results(results.into_iter().map(Into::into).collect())
    }
}

impl Op {
    /// Runs the op's folder. It creates no op, but may change this one.
    pub fn fold(self, ir: &mut Ir) -> Option<Folded> {
        self.def(ir).decl.fold?(self, ir)
    }

    /// The attribute that a [`ConstantLike`] op stands for.
    #[inline]
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        let op = self.view(ir);
        op.layout().has_trait::<ConstantLike>().then(|| *op.slots().first()?)?
    }
}

impl Value {
    /// The attribute that this value stands for, if a [`ConstantLike`] op defines it.
    #[inline]
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        self.defining_op(ir)?.constant(ir)
    }

    /// The [`constant`](Self::constant), if it is of kind `K`.
    pub fn constant_of<K: AttrKind + ?Sized>(self, ir: &Ir) -> Option<K::Value<'static>> {
        self.constant(ir)?.cast::<K>()
    }

    /// The [`constant`](Self::constant), if it is an integer that fits 64 bits.
    pub fn constant_int(self, ir: &Ir) -> Option<i64> {
        Mixed::Value(self).constant_int(ir)
    }
}

impl Attr {
    /// The element of dense or sparse elements at `indices`, if they are constants or all elements
    /// are the same.
    pub fn element_at(self, ir: &Ir, indices: &[Value]) -> Option<Self> {
        let constants =
            || indices.iter().map(|index| index.constant_int(ir)).collect::<Option<Vec<_>>>();
        match self.cast::<DenseElementsAttr>() {
            Some(dense) => dense.splat_value().or_else(|| dense.at(&constants()?)),
            None => self.cast::<SparseElementsAttr>()?.at(&constants()?),
        }
    }
}
