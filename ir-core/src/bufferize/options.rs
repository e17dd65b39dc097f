//! How to bufferize, and the functions that build what bufferization adds to a program.

use std::sync::{Arc, LazyLock};

use ir_macros::attribute;
use linkme::distributed_slice;

use super::fields::FromFields;
use super::{BufferRewriter, Bufferizable, OpFilter, State};
use crate::bail;
use crate::data::attrs::Attr;
use crate::data::diagnostic::{Error, Result};
use crate::data::types::{MemRefType, RankedTensorType, Type, UnrankedMemRefType};
use crate::ir::context::{Context, DialectDef};
use crate::ir::op::Mixed;
use crate::ir::storage::{Definition, Ir, Op, Rewriter, Value};

/// Where a change to the options was declared, and the change.
pub type Setup = ((&'static str, u32), fn(&mut Options));

/// Every linked change to the options, in no particular order.
#[distributed_slice]
pub static IR_CORE_SETUPS: [Setup];

/// Declares a change that is made to the [linked options](Options::linked), such as supplying one
/// of the [`Builders`]. Changes are made in the order of their modules' paths.
///
/// ```
/// use ir_core::bufferize::OpMatch;
///
/// ir_core::bufferization_options!(|options| {
///     options.filter.deny(OpMatch::namespace("sparse"));
/// });
/// ```
#[macro_export]
macro_rules! bufferization_options {
    ($change:expr) => {
        const _: () = {
            #[$crate::__private::linkme::distributed_slice($crate::__private::IR_CORE_SETUPS)]
            #[linkme(crate = $crate::__private::linkme)]
            static SETUP: $crate::__private::Setup =
                ((::core::module_path!(), ::core::line!()), $change);
        };
    };
}

/// One linker rejects an empty slice.
#[distributed_slice(IR_CORE_SETUPS)]
static NO_SETUP: Setup = (("", 0), |_| {});

/// The layout of buffers that come from, or go to, code that is out of sight.
#[attribute(keyword)]
#[non_exhaustive]
pub enum Layout {
    /// As precise as can be worked out, which for an argument is fully dynamic.
    #[case(name = "infer-layout-map")]
    Inferred,
    /// Row-major from offset zero. Other buffers are copied to fit.
    #[case(name = "identity-layout-map")]
    Identity,
    /// Any strides and offset.
    #[case(name = "fully-dynamic-layout-map")]
    Dynamic,
}

impl Layout {
    /// The buffer with this layout, and the shape and elements of `shaped`.
    pub fn buffer_type(self, shaped: Type, memory_space: Option<Attr>) -> Result<Type> {
        let element = shaped.element_or_self();
        let Some(shape) = shaped.shape() else {
            return UnrankedMemRefType::try_new(element, memory_space).map(Type::from);
        };
        let plain = MemRefType::from_parts(shape, element, None, memory_space)?;
        Ok(if self == Self::Identity { plain } else { plain.with_dynamic_layout() }.into())
    }
}

/// The memory space of a buffer that nothing else decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemorySpace {
    /// This one; `None` is the default space.
    Fixed(Option<Attr>),
    /// The tensor's encoding.
    Encoding,
    /// There is none, so such a buffer is an error.
    MustInfer,
}

/// The functions that linked crates supply to build the ops that join the others. Each is an error
/// that names the crate to link until it is set.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Builders {
    /// Casts a buffer to another type that it is known to have.
    pub cast: fn(&mut Rewriter<'_>, Value, Type) -> Result<Value>,
    /// The size of a dimension of a tensor or a buffer.
    pub size: fn(&mut Rewriter<'_>, Value, usize) -> Result<Value>,
    /// Allocates a buffer of the given type, which has no rank, in the shape of another.
    pub allocate_unranked: fn(&mut BufferRewriter<'_>, Type, Value) -> Result<Value>,
    /// A tensor of the given type with a buffer's contents.
    pub to_tensor: fn(&mut Rewriter<'_>, Value, Type) -> Result<Value>,
    /// A read-only buffer of the given type with a tensor's contents.
    pub to_buffer: fn(&mut Rewriter<'_>, Value, Type) -> Result<Value>,
    /// Sets every element of a buffer to a scalar. Without it such buffers are copied.
    pub fill: Option<fn(&mut Rewriter<'_>, Value, Mixed) -> Result>,
    /// Replaces an [`Elementwise`](crate::traits::Elementwise) op on tensors by bufferizable ones.
    pub elementwise: fn(&mut Rewriter<'_>, Op, &Options) -> Result,
}

fn missing(what: &str, provider: &str) -> Error {
    let module = provider.replace('-', "_");
    Error::new(format!(
        "bufferization cannot build {what}: link the crate `{provider}` by writing `use {module} as _;`"
    ))
}

fn no_builder<T>(what: &str) -> Result<T> {
    Err(missing(what, "dialect-bufferization"))
}

type Allocate =
    dyn Fn(&mut Rewriter<'_>, MemRefType, &[Value], Option<u64>) -> Result<Value> + Send + Sync;
type Deallocate = dyn Fn(&mut Rewriter<'_>, Value) -> Result + Send + Sync;
type CopyBuffer = dyn Fn(&mut Rewriter<'_>, Value, Value) -> Result + Send + Sync;
type Initializer = dyn Fn(&mut State) -> Result + Send + Sync;

/// How to bufferize. Start from [`Options::linked`].
#[derive(Clone)]
pub struct Options {
    /// Whether signatures, calls and returns are bufferized.
    pub function_boundaries: bool,
    /// The layout of the arguments and results of functions.
    pub boundary_layout: Layout,
    /// The layout of buffers that are made from the results of ops that stay on tensors.
    pub unknown_layout: Layout,
    /// Whether an op with no model stays on tensors. Otherwise it is an error.
    pub allow_unknown_ops: bool,
    /// Whether every write goes to a copy, with no analysis.
    pub copy_before_write: bool,
    /// The functions in which every write goes to a copy.
    pub unanalyzed_functions: Vec<String>,
    /// Whether writes that would race in a parallel region go to a buffer of their own.
    pub check_parallel_regions: bool,
    /// Whether each use of an empty tensor gets its own buffer. That makes more allocations, which
    /// live for less time.
    pub short_lifetimes: bool,
    /// Whether a whole-program bufferization lets a function return an argument that is marked writable,
    /// and not a copy of it.
    pub donate_writable_arguments: bool,
    /// Whether memory planning makes the arena of a public function an argument.
    pub arena_argument: bool,
    /// Whether each plan is replayed by an independent checker before it is carried out. A debug build
    /// starts with this set.
    pub check_plans: bool,
    /// The alignment of new buffers, in bytes.
    pub alignment: Option<u64>,
    /// The memory space of new buffers.
    pub memory_space: MemorySpace,
    /// The ops to bufferize. The others stay on tensors.
    pub filter: OpFilter,
    /// What builds casts, sizes and the ops between tensors and buffers.
    pub builders: Builders,
    /// The dialects whose ops bufferization creates. They are loaded before it starts.
    pub creates: Vec<&'static DialectDef>,
    allocate: Arc<Allocate>,
    deallocate: Arc<Deallocate>,
    copy: Arc<CopyBuffer>,
    pub(super) initializers: Vec<Arc<Initializer>>,
}

impl Options {
    /// The options that the linked crates declare.
    pub fn linked() -> Self {
        static LINKED: LazyLock<Options> = LazyLock::new(|| {
            let (mut options, mut setups) = (Options::bare(), IR_CORE_SETUPS.to_vec());
            setups.sort_by_key(|&(place, _)| place);
            setups.into_iter().for_each(|(_, change)| change(&mut options));
            options
        });
        LINKED.clone()
    }

    /// Options to be put together by hand: they can build nothing, and have no state initializer.
    pub fn bare() -> Self {
        Self {
            function_boundaries: false,
            boundary_layout: Layout::Inferred,
            unknown_layout: Layout::Dynamic,
            allow_unknown_ops: false,
            copy_before_write: false,
            unanalyzed_functions: Vec::new(),
            check_parallel_regions: true,
            short_lifetimes: false,
            donate_writable_arguments: false,
            arena_argument: false,
            check_plans: cfg!(debug_assertions),
            alignment: Some(64),
            memory_space: MemorySpace::Fixed(None),
            filter: OpFilter::default(),
            builders: Builders {
                cast: |_, _, _| no_builder("a cast"),
                size: |_, _, _| no_builder("a size"),
                allocate_unranked: |_, _, _| no_builder("an allocation"),
                to_tensor: |_, _, _| no_builder("a tensor from a buffer"),
                to_buffer: |_, _, _| no_builder("a buffer from a tensor"),
                fill: None,
                elementwise: |_, _, _| Err(missing("an elementwise loop", "dialect-linalg")),
            },
            creates: Vec::new(),
            allocate: Arc::new(|_, _, _, _| no_builder("an allocation")),
            deallocate: Arc::new(|_, _| no_builder("a deallocation")),
            copy: Arc::new(|_, _, _| no_builder("a copy")),
            initializers: Vec::new(),
        }
    }

    /// Sets what builds an allocation, from its type, its dynamic sizes and the alignment.
    pub fn set_allocate(
        &mut self,
        build: impl Fn(&mut Rewriter<'_>, MemRefType, &[Value], Option<u64>) -> Result<Value>
        + Send
        + Sync
        + 'static,
    ) {
        self.allocate = Arc::new(build);
    }

    /// Sets what builds the op that frees a buffer.
    pub fn set_deallocate(
        &mut self,
        build: impl Fn(&mut Rewriter<'_>, Value) -> Result + Send + Sync + 'static,
    ) {
        self.deallocate = Arc::new(build);
    }

    /// Sets what builds a copy from the first buffer to the second.
    pub fn set_copy(
        &mut self,
        build: impl Fn(&mut Rewriter<'_>, Value, Value) -> Result + Send + Sync + 'static,
    ) {
        self.copy = Arc::new(build);
    }

    /// Queues a function that runs whenever a [`State`] is made from these options.
    pub fn add_state_initializer(
        &mut self,
        initialize: impl Fn(&mut State) -> Result + Send + Sync + 'static,
    ) {
        self.initializers.push(Arc::new(initialize));
    }

    /// Loads the dialects that it [`creates`](Self::creates), which threads at work cannot do.
    pub fn load_dialects(&self, context: &Context) -> Result {
        self.creates.iter().try_for_each(|&dialect| context.load_def(dialect))
    }

    /// Builds an allocation.
    pub fn allocate(
        &self,
        rw: &mut Rewriter<'_>,
        ty: MemRefType,
        sizes: &[Value],
    ) -> Result<Value> {
        (self.allocate)(rw, ty, sizes, self.alignment)
    }

    /// Builds the op that frees `buffer`.
    pub fn deallocate(&self, rw: &mut Rewriter<'_>, buffer: Value) -> Result {
        (self.deallocate)(rw, buffer)
    }

    /// Builds a copy.
    pub fn copy(&self, rw: &mut Rewriter<'_>, from: Value, to: Value) -> Result {
        (self.copy)(rw, from, to)
    }

    /// The memory space for a buffer of `tensor` that nothing else decides.
    pub fn default_memory_space(&self, tensor: Type) -> Result<Option<Attr>> {
        match self.memory_space {
            MemorySpace::Fixed(space) => Ok(space),
            MemorySpace::Encoding => {
                Ok(tensor.cast::<RankedTensorType>().and_then(|it| it.encoding()))
            }
            MemorySpace::MustInfer => bail!("nothing says which memory space holds this {tensor}"),
        }
    }

    /// The model of `op`, unless the filter excludes it: its own, or else the one that its field
    /// annotations give.
    pub fn model(&self, op: Op, ir: &Ir) -> Result<Option<Box<dyn Bufferizable>>> {
        if self.filter.allows(op, ir) { <dyn Bufferizable>::of(op, ir) } else { Ok(None) }
    }

    /// The [`model`](Self::model) of the op that defines `value`, or that has it as an argument.
    pub fn model_of_value(&self, value: Value, ir: &Ir) -> Result<Option<Box<dyn Bufferizable>>> {
        let owner = value.defining_op(ir).or_else(|| value.parent_block(ir)?.parent_op(ir));
        owner.map_or(Ok(None), |op| self.model(op, ir))
    }

    /// The size of a dimension of a ranked tensor, for [`Bufferizable::decompose`]. It is taken from
    /// the tensor's earliest version, so that it is known before the tensor is computed.
    pub fn tensor_size(
        &self,
        rw: &mut Rewriter<'_>,
        mut tensor: Value,
        dim: usize,
    ) -> Result<Mixed> {
        const LONGEST_CHAIN: usize = 32;
        if let Some(size) =
            tensor.ty(rw).cast::<RankedTensorType>().and_then(|it| it.static_size(dim))
        {
            return Ok(Mixed::index(size));
        }
        for _ in 0..LONGEST_CHAIN {
            let Definition::Result(op, index) = tensor.definition(rw) else { break };
            match self.model(op, rw)?.map(|model| model.origin(rw, index)) {
                Some(super::Origin::InPlace(dest)) => tensor = op.operands(rw)[dest],
                _ => break,
            }
        }
        (self.builders.size)(rw, tensor, dim).map(Mixed::Value)
    }
}

impl dyn Bufferizable {
    /// The model of `op`, whatever any filter says: its own, or else the one that its field
    /// annotations give.
    pub fn of(op: Op, ir: &Ir) -> Result<Option<Box<Self>>> {
        let declared = || FromFields::of(op, ir).map(|model| Box::new(model) as Box<Self>);
        Ok(op.try_interface::<Self>(ir)?.or_else(declared))
    }
}
