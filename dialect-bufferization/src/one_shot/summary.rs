//! What a caller needs to know of a function.

use std::collections::BTreeSet;

use ir_core::bufferize::Options;
use ir_core::prelude::*;

use crate::attributes::{ACCESS, BUFFER_LAYOUT, WRITABLE, find};

/// What a function does to the buffer of a tensor argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentSummary {
    /// The buffer's type.
    pub ty: Type,
    /// Whether the contents that the caller put there may be read, or returned.
    pub is_read: bool,
    /// Whether it may be written.
    pub is_written: bool,
    /// Whether it may be used after the call, other than through a tensor result.
    pub escapes: bool,
}

/// A buffer that a result may be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResultSource {
    /// That of the argument at this index.
    Argument(usize),
    /// A new one. The index is that of the first result that may be in it.
    New(usize),
    /// One that never changes.
    Constant,
    /// One of the program's own memrefs, which the caller must not write through the tensor.
    Memory,
    /// One that the caller must not write, and knows nothing else of.
    Unknown,
}

/// Where a tensor result is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ResultSummary {
    /// The buffer's type.
    pub ty: Type,
    /// The argument whose whole buffer it always is, if there is one.
    pub same_as: Option<usize>,
    /// The buffers that it may be in.
    pub sources: BTreeSet<ResultSource>,
}

/// What a function reads, writes and returns. An entry is `None` where there is no tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// One entry for each argument.
    pub arguments: Vec<Option<ArgumentSummary>>,
    /// One entry for each result.
    pub results: Vec<Option<ResultSummary>>,
}

/// The summary of each function whose signature is bufferized: a part of the
/// [state](ir_core::bufferize::State), which models can read.
#[derive(Default)]
pub struct Summaries(pub(super) rustc_hash::FxHashMap<Op, Summary>);

impl Summaries {
    /// The summary of `function`.
    pub fn get(&self, function: Op) -> Option<&Summary> {
        self.0.get(&function)
    }
}

/// Whether the attributes of the argument at `index` let it be read, and written.
pub(super) fn permissions(function: &dyn FunctionLike, ir: &Ir, index: usize) -> (bool, bool) {
    let attr = |name| find(function.argument_attrs(ir, index), name);
    let access = attr(ACCESS).and_then(Attr::cast::<StringAttr>).map(StringAttr::as_bytes);
    let is_writable = attr(WRITABLE).and_then(Attr::cast::<bool>).unwrap_or(true);
    (
        !matches!(access, Some(b"none" | b"write")),
        is_writable && !matches!(access, Some(b"none" | b"read")),
    )
}

impl Summary {
    /// The summary of a function with this signature that does nothing at all.
    pub(super) fn least(function: &dyn FunctionLike, ir: &Ir, options: &Options) -> Result<Self> {
        let buffer = |tensor: Type| -> Result<Type> {
            options.boundary_layout.buffer_type(tensor, options.default_memory_space(tensor)?)
        };
        let argument = |(index, &tensor): (usize, &Type)| {
            if !tensor.is_tensor() {
                return Ok(None);
            }
            let mut ty = buffer(tensor)?;
            if let Some(shape) = ty.shape()
                && let layout @ Some(_) = find(function.argument_attrs(ir, index), BUFFER_LAYOUT)
            {
                ty =
                    MemRefType::from_parts(shape, ty.element_or_self(), layout, ty.memory_space())?
                        .into();
            }
            Ok(Some(ArgumentSummary { ty, is_read: false, is_written: false, escapes: false }))
        };
        let result = |&tensor: &Type| {
            let summary = |ty| ResultSummary { ty, same_as: None, sources: BTreeSet::new() };
            tensor.is_tensor().then(|| buffer(tensor).map(summary)).transpose()
        };
        let signature = function.signature(ir);
        Ok(Self {
            arguments: signature
                .inputs()
                .iter()
                .enumerate()
                .map(argument)
                .collect::<Result<_>>()?,
            results: signature.results().iter().map(result).collect::<Result<_>>()?,
        })
    }

    /// That of a function in destination-passing style: it reads its arguments, and each result is
    /// the next argument of its type, updated in place, or else a new buffer.
    pub(super) fn usual(function: &dyn FunctionLike, ir: &Ir, options: &Options) -> Result<Self> {
        let (mut summary, signature) =
            (Self::least(function, ir, options)?, function.signature(ir));
        summary.arguments.iter_mut().flatten().for_each(|argument| argument.is_read = true);
        let mut inputs = signature.inputs().iter().zip(&mut summary.arguments).enumerate();
        for (index, (ty, result)) in
            signature.results().iter().zip(&mut summary.results).enumerate()
        {
            let Some(result) = result else { continue };
            let Some((at, (_, Some(argument)))) = inputs.find(|(_, input)| input.0 == ty) else {
                result.sources.insert(ResultSource::New(index));
                continue;
            };
            (argument.is_written, result.same_as) = (true, Some(at));
            result.sources.insert(ResultSource::Argument(at));
        }
        Ok(summary)
    }

    /// Takes the function to do all that its attributes allow, and to return any argument.
    pub(super) fn assume_worst(&mut self, function: &dyn FunctionLike, ir: &Ir) {
        let has_body = !function.is_declaration(ir);
        let mut sources = BTreeSet::from([ResultSource::New(0)]);
        if has_body {
            sources.extend([ResultSource::Memory, ResultSource::Unknown]);
        }
        for (index, argument) in self.arguments.iter_mut().enumerate() {
            let Some(argument) = argument else { continue };
            let (is_read, is_written) = permissions(function, ir, index);
            *argument = ArgumentSummary {
                is_read: is_read || has_body,
                is_written,
                escapes: has_body,
                ..*argument
            };
            sources.insert(ResultSource::Argument(index));
        }
        self.results.iter_mut().flatten().for_each(|result| result.sources.clone_from(&sources));
    }

    /// Adds what `other` does, and tells whether that is anything new.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        let before = self.clone();
        for (this, that) in
            self.arguments.iter_mut().flatten().zip(other.arguments.iter().flatten())
        {
            this.is_read |= that.is_read;
            this.is_written |= that.is_written;
            this.escapes |= that.escapes;
        }
        for (this, that) in self.results.iter_mut().flatten().zip(other.results.iter().flatten()) {
            this.sources.extend(&that.sources);
        }
        *self != before
    }

    /// Gives `function` the signature with buffers, without the attributes that have done their job.
    pub(super) fn apply(&self, function: &dyn FunctionLike, ir: &mut Ir) {
        let old = function.signature(ir);
        let inputs =
            old.inputs().iter().zip(&self.arguments).map(|(&ty, new)| new.map_or(ty, |it| it.ty));
        let results = old.results().iter().zip(&self.results);
        let results: Vec<Type> =
            results.map(|(&ty, new)| new.as_ref().map_or(ty, |it| it.ty)).collect();
        function.set_signature(ir, FunctionType::new(&inputs.collect::<Vec<_>>(), &results));

        let is_spent = |attr: &NamedAttr| {
            [WRITABLE, BUFFER_LAYOUT].iter().any(|it| it.as_bytes() == attr.name.as_bytes())
        };
        let lists = (0..self.arguments.len()).map(|index| function.argument_attrs(ir, index));
        if lists.clone().flatten().any(is_spent) {
            let kept: Vec<Vec<NamedAttr>> = lists
                .map(|list| list.iter().filter(|it| !is_spent(it)).copied().collect())
                .collect();
            function.set_argument_attrs(ir, &kept.iter().map(Vec::as_slice).collect::<Vec<_>>());
        }
    }
}
