//! The interface through which an op takes part in bufferization.

use std::ops::Range;

use ir_macros::interface;

use super::{Access, BufferRewriter, Options, fields};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ir::op::{Mixed, OperandField};
use crate::ir::storage::{Ir, Op, Rewriter, Value};
use crate::shape::Slice;

/// How an op on tensors becomes an op on buffers.
///
/// Each method's default follows from the op's field annotations, so most ops need no model, and a
/// model overrides only what annotations cannot say. Functions, calls, branches and ops with
/// [`RegionBranch`](crate::RegionBranch) need none either. Operands and results are given by their
/// index among all those of the op; [`OperandField::index`] gives that of a field. The methods are
/// asked only about tensors.
#[interface]
pub trait Bufferizable {
    /// What the op does to the contents of an operand.
    fn access(&self, ir: &Ir, operand: usize) -> Access {
        fields::access(self.op(), ir, operand)
    }

    /// Where a result is stored.
    fn origin(&self, ir: &Ir, result: usize) -> Origin {
        fields::origin(self.op(), ir, result)
    }

    /// Whether the op can take a buffer of type `buffer` for an operand. If not, it is given a copy
    /// with the identity layout.
    fn accepts(&self, ir: &Ir, operand: usize, buffer: Type) -> bool {
        fields::accepts(self.op(), ir, operand, buffer)
    }

    /// The buffer type of a result that is a [view](Origin::View) of a buffer of type `source`.
    fn view_type(&self, ir: &Ir, result: usize, source: Type) -> Result<Type> {
        fields::view_type(self.op(), ir, result, source)
    }

    /// The memory space that the op asks for a result that it allocates.
    fn memory_space(&self, _ir: &Ir) -> Option<Attr> {
        None
    }

    /// What the op copies where, if that is all that it does.
    fn insertion(&self, _ir: &Ir) -> Option<Insertion> {
        None
    }

    /// For an [insertion](Self::insertion), creates the tensor that is the part of `dest` where the
    /// source goes, so that the source can be computed there. `dest` is the op's destination or an
    /// earlier version of it.
    fn extract_target(&self, _rw: &mut Rewriter<'_>, _dest: Value) -> Option<Value> {
        None
    }

    /// The argument by which the op's region reaches an operand that the op writes in place.
    /// Insertions with no result write to it, perhaps at the same time.
    fn shared_argument(&self, _ir: &Ir, _operand: usize) -> Option<Value> {
        None
    }

    /// Whether the op may go on using an operand's buffer after it ends.
    fn lets_escape(&self, _ir: &Ir, _operand: usize) -> bool {
        false
    }

    /// The scalar that every element of the op's one result is, if there is one.
    fn uniform_element(&self, _ir: &Ir) -> Option<Mixed> {
        None
    }

    /// The operand that the op's one result is, but for more dimensions of size one, if the op does
    /// nothing else. A constant is then viewed and not copied, where the result is only read.
    fn expanded_operand(&self, _ir: &Ir) -> Option<usize> {
        None
    }

    /// Whether running the op again costs no more than copying its result.
    fn is_cheap(&self, ir: &Ir) -> bool {
        fields::reads_no_tensor(self.op(), ir)
    }

    /// Replaces the op by simpler ops on tensors, before the analysis, or leaves it as it is. The
    /// rewriter stands before the op.
    fn decompose(&self, _rw: &mut Rewriter<'_>, _options: &Options) -> Result {
        Ok(())
    }

    /// Creates what the op does on buffers, and returns one value for each result. The op's tensor
    /// operands have been replaced by their buffers, and it may write to those that it declares to.
    /// The caller erases the op.
    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        rw.rebuild(self.op(), |ir, result| self.origin(ir, result))
    }
}

/// Where a tensor result is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// In a new buffer, which the op allocates and fills.
    Alloc,
    /// In a new buffer, whose contents are undefined.
    Uninitialized,
    /// Anywhere: it only stands for a shape.
    Empty,
    /// In the buffer of this operand, which the op writes.
    InPlace(usize),
    /// In all or part of the buffer of this operand.
    View(usize, View),
    /// In the buffer of one of these operands.
    OneOf(Range<usize>),
    /// In a buffer that must never be written.
    Constant,
    /// In a buffer that the op takes as an operand.
    Buffer {
        /// The index of that operand.
        operand: usize,
        /// Whether no other tensor is made from the same memory.
        is_restrict: bool,
        /// Whether the buffer may be written.
        is_writable: bool,
    },
}

/// Which elements of its source a view has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// All, each at the same index.
    Whole,
    /// All, in the same row-major order.
    Reshape,
    /// Those of a slice. Dimensions of size one may be dropped.
    Slice(Slice),
    /// Any of them.
    Unknown,
}

/// A copy of one operand into another. It is left out where the source is already there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Insertion {
    /// The index of the operand that is copied.
    pub source: usize,
    /// The index of the tensor or buffer that it is copied into.
    pub dest: usize,
    /// The part that is replaced; `None` for all.
    pub slice: Option<Slice>,
    /// Whether it must write the destination's own buffer, and never a copy of it.
    pub is_pinned: bool,
}

impl Insertion {
    /// An insertion that replaces `slice` of `dest`, or all of it.
    pub fn new(source: usize, dest: usize, slice: Option<Slice>) -> Self {
        Self { source, dest, slice, is_pinned: false }
    }

    /// An insertion of the field `source` of `op` into all of its field `dest`.
    pub fn of(op: Op, ir: &Ir, source: OperandField, dest: OperandField) -> Self {
        Self::new(source.index(op, ir), dest.index(op, ir), None)
    }

    /// Has it replace only `slice` of the destination.
    #[must_use]
    pub fn at(self, slice: Slice) -> Self {
        Self { slice: Some(slice), ..self }
    }

    /// Sets [`is_pinned`](Self::is_pinned).
    #[must_use]
    pub fn pinned(self) -> Self {
        Self { is_pinned: true, ..self }
    }
}

/// An op whose result may be another index plus a constant. This tells slices at `i` and `i + 4`
/// apart.
#[interface]
pub trait IndexSum {
    /// That index and that constant.
    fn as_sum(&self, ir: &Ir) -> Option<(Value, i64)>;
}
