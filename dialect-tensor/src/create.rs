//! Ops that make a tensor from sizes and scalars.

use ir_core::check_types;
use ir_core::prelude::*;

use crate::Cast;

/// Gives a tensor of which only the shape counts. Its elements are unspecified.
#[op(
    dialect = crate::TensorDialect,
    format = "`(` $dynamic_sizes `)` attr-dict `:` type($result)",
    traits(NoMemoryEffect),
    speculatable = |op, ir| op.dynamic_sizes(ir).iter().all(|size| size.is_valid_size(ir)),
    evaluate = |dynamic_sizes: Vec<i64>, result| {
        <Elements>::new(result.element_or_self(), &result.shape_with(&dynamic_sizes))
    },
    canonicalize(Empty::inline_sizes),
)]
pub struct Empty {
    #[operand(name = "dynamicSizes", dynamic_sizes_of = result)]
    dynamic_sizes: Vec<Index>,
    #[result(alloc)]
    result: RankedTensor,
}

impl Empty {
    /// Describes a tensor of these sizes.
    ///
    /// # Panics
    /// If a size is a negative constant, or a tensor cannot hold such elements.
    pub fn with_sizes(sizes: &[Mixed], element: Type) -> EmptyBuilder {
        let (shape, dynamic) = Mixed::split(sizes);
        Self::build(&dynamic, RankedTensorType::new(&shape, element))
    }

    /// Creates the same op for `ty`, which refines its type.
    pub(crate) fn refined(self, rw: &mut Rewriter<'_>, ty: RankedTensorType) -> Value {
        let sizes = self.result_type(rw).dynamic_dims().zip(self.dynamic_sizes(rw));
        let sizes: Vec<_> = sizes.filter(|it| ty.is_dynamic_dim(it.0)).map(|it| *it.1).collect();
        rw.value(Self::build(&sizes, ty))
    }

    fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.inline_constant_sizes(self, Self::DYNAMIC_SIZES, Cast::create)
    }
}

/// Gives the tensor that has these elements, in row-major order.
#[op(
    dialect = crate::TensorDialect,
    format = "$elements attr-dict `:` type($result)",
    traits(Pure),
    verify = |op, ir| {
        let (ty, found) = (op.result_type(ir), op.elements(ir).len() as i64);
        ensure!(ty.element_count() == Some(found), "needs each element of {ty}, found {found}");
        Ok(())
    },
    evaluate = |elements: Vec<Datum>| elements,
)]
pub struct FromElements {
    #[operand(element_of = result)]
    elements: Vec<AnyType>,
    #[result(alloc, print_as = "from_elements")]
    result: StaticShape<RankedTensor>,
}

/// Gives a tensor whose elements all are `input`.
#[op(
    dialect = crate::TensorDialect,
    format = "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($aggregate)",
    traits(NoMemoryEffect),
    speculatable = |op, ir| op.dynamic_sizes(ir).iter().all(|size| size.is_valid_size(ir)),
    evaluate = |input: Datum, dynamic_sizes: Vec<i64>, aggregate| {
        Elements::splat(aggregate.element_or_self(), &aggregate.shape_with(&dynamic_sizes), input)
    },
)]
pub struct Splat {
    #[operand(element_of = aggregate)]
    input: AnyType,
    #[operand(name = "dynamicSizes", dynamic_sizes_of = aggregate)]
    dynamic_sizes: Vec<Index>,
    #[result(alloc, print_as = "splat")]
    aggregate: RankedTensor,
}

/// The constant of the type `ty` that has the one element of the constant `source`, if it has just one.
pub(crate) fn resized_splat(source: Value, ty: Type, ir: &Ir) -> Option<DenseElementsAttr> {
    let splat = source.constant_of::<DenseElementsAttr>(ir).filter(|it| it.is_splat())?;
    splat.reshape(ty)
}

/// Gives a tensor each of whose elements the body computes from its indices, in any order.
#[op(
    dialect = crate::TensorDialect,
    format = "$dynamic_extents $body attr-dict `:` type($result)",
    traits(RecursiveMemoryEffects),
    speculatable = |op, ir| op.dynamic_extents(ir).iter().all(|size| size.is_valid_size(ir)),
    verify_regions = |op, ir| check_element_body(op.body(ir), op.result_type(ir), ir),
    canonicalize(Generate::inline_sizes),
)]
pub struct Generate {
    #[operand(name = "dynamicExtents", dynamic_sizes_of = result)]
    dynamic_extents: Vec<Index>,
    #[result(alloc, print_as = "generated")]
    result: RankedTensor,
    #[region(single_block, terminator = Yield)]
    body: Region,
}

impl Generate {
    fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.inline_constant_sizes(self, Self::DYNAMIC_EXTENTS, Cast::create)
    }
}

#[model]
impl Execute for Generate {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let (ty, body) = (self.result_type(ir), self.body(ir));
        let sizes = ty.shape_with(&machine.get_all(self.dynamic_extents(ir))?);
        let tensor = Elements::from_fn(ty.element(), &sizes, |at| run_at(machine, body, at))?;
        machine.set(self.result(ir), tensor)
    }
}

/// Gives one element of a [`Generate`] or a [`Pad`](crate::Pad).
#[op(
    dialect = crate::TensorDialect,
    format = "$value attr-dict `:` type($value)",
    traits(Pure, ReturnLike, HasParent<(Generate, crate::Pad)>),
)]
pub struct Yield {
    #[operand]
    value: AnyType,
}

/// The element that the body of a [`Generate`] or a [`Pad`](crate::Pad) gives.
pub(crate) fn yielded(body: Region, ir: &Ir) -> Option<Value> {
    Some(body.terminator(ir)?.cast::<Yield>(ir)?.value(ir))
}

/// Runs such a body for the element at `index`.
pub(crate) fn run_at(machine: &mut Machine<'_>, body: Region, index: &[i64]) -> Result<Datum> {
    let arguments = index.iter().map(|&it| Datum::Int(Int::new(64, it))).collect();
    machine.run(body, arguments)?.pop().ok_or_else(|| Error::new("yields no element"))
}

/// Checks that `body` goes from the indices of an element of `ty` to that element.
pub(crate) fn check_element_body(body: Region, ty: RankedTensorType, ir: &Ir) -> Result {
    let arguments = body.arguments(ir).iter().map(|argument| argument.ty(ir));
    check_types(
        "the arguments of its body",
        arguments,
        std::iter::repeat_n(Type::index(), ty.rank()),
    )?;
    let found = yielded(body, ir).map(|value| value.ty(ir));
    check_types("what its body yields", found.into_iter(), std::iter::once(ty.element()))
}
