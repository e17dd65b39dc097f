//! What a model uses to build its op on buffers.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Options, State};
use crate::bail;
use crate::data::diagnostic::Result;
use crate::data::types::{MemRefType, Type};
use crate::ir::storage::{Ir, Rewriter, SideTable, Value};

/// An edit of the module or the state, made once all functions are bufferized.
pub type Deferred = Box<dyn FnOnce(&mut Ir, &mut State) -> Result + Send>;

/// A [`Rewriter`], to which it derefs, that also allocates, copies and casts as the options say.
pub struct BufferRewriter<'a> {
    rw: Rewriter<'a>,
    options: &'a Options,
    state: &'a State,
    types: &'a SideTable<Value, Option<Type>>,
    /// The dynamic sizes that each new buffer was allocated with.
    sizes: FxHashMap<Value, SmallVec<[Value; 2]>>,
    deferred: Vec<Deferred>,
}

impl<'a> Deref for BufferRewriter<'a> {
    type Target = Rewriter<'a>;

    fn deref(&self) -> &Rewriter<'a> {
        &self.rw
    }
}

impl DerefMut for BufferRewriter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.rw
    }
}

impl<'a> BufferRewriter<'a> {
    /// A rewriter for one function, whose tensors get the buffer types in `types`.
    pub fn new(
        rw: Rewriter<'a>,
        options: &'a Options,
        state: &'a State,
        types: &'a SideTable<Value, Option<Type>>,
    ) -> Self {
        Self { rw, options, state, types, sizes: FxHashMap::default(), deferred: Vec::new() }
    }

    /// The edits that were [deferred](Self::defer), in order.
    pub fn finish(self) -> Vec<Deferred> {
        self.deferred
    }

    /// The options.
    pub fn options(&self) -> &'a Options {
        self.options
    }

    /// The state.
    pub fn state(&self) -> &'a State {
        self.state
    }

    /// Runs `edit` once all functions are bufferized, in the order of the program. It may change
    /// the module and the state.
    pub fn defer(&mut self, edit: impl FnOnce(&mut Ir, &mut State) -> Result + Send + 'static) {
        self.deferred.push(Box::new(edit));
    }

    /// The type that the analysis chose for the buffer of a tensor; for any other value, its type.
    pub fn buffer_type(&self, value: Value) -> Type {
        self.types[value].unwrap_or_else(|| value.ty(self))
    }

    /// Allocates a buffer, given its dynamic sizes.
    pub fn allocate(&mut self, ty: Type, sizes: &[Value]) -> Result<Value> {
        let Some(ranked) = ty.cast::<MemRefType>() else {
            bail!("cannot allocate {ty}, which has no rank")
        };
        let buffer = self.options.allocate(&mut self.rw, ranked, sizes)?;
        let buffer = self.cast(buffer, ty)?;
        self.set_sizes(buffer, sizes);
        Ok(buffer)
    }

    /// Allocates a buffer with the shape that `other` has.
    pub fn allocate_like(&mut self, ty: Type, other: Value) -> Result<Value> {
        if ty.rank().is_none() {
            return (self.options.builders.allocate_unranked)(self, ty, other);
        }
        let sizes = ty.dynamic_dims().map(|dim| self.size(other, dim));
        let sizes = sizes.collect::<Result<SmallVec<[Value; 4]>>>()?;
        self.allocate(ty, &sizes)
    }

    /// Frees a buffer.
    pub fn deallocate(&mut self, buffer: Value) -> Result {
        self.options.deallocate(&mut self.rw, buffer)
    }

    /// Copies one buffer into another.
    pub fn copy(&mut self, from: Value, to: Value) -> Result {
        if from == to { Ok(()) } else { self.options.copy(&mut self.rw, from, to) }
    }

    /// `buffer` as a `ty`, which it must be at run time.
    pub fn cast(&mut self, buffer: Value, ty: Type) -> Result<Value> {
        if buffer.ty(self) == ty {
            Ok(buffer)
        } else {
            (self.options.builders.cast)(&mut self.rw, buffer, ty)
        }
    }

    /// Notes the dynamic sizes of a buffer, so that asking for them does not keep it in use.
    pub fn set_sizes(&mut self, buffer: Value, sizes: &[Value]) {
        if !sizes.is_empty() && sizes.len() == buffer.ty(self).dynamic_dim_count() {
            self.sizes.insert(buffer, sizes.into());
        }
    }

    /// The size of a dynamic dimension, if the buffer was allocated here or its sizes were
    /// [noted](Self::set_sizes).
    pub fn known_size(&self, buffer: Value, dim: usize) -> Option<Value> {
        let ty = buffer.ty(self).cast::<MemRefType>().filter(|ty| ty.is_dynamic_dim(dim))?;
        self.sizes.get(&buffer)?.get(ty.dynamic_dim_index(dim)).copied()
    }

    /// The size of a dimension.
    pub fn size(&mut self, buffer: Value, dim: usize) -> Result<Value> {
        self.known_size(buffer, dim)
            .map_or_else(|| (self.options.builders.size)(&mut self.rw, buffer, dim), Ok)
    }
}
