//! What types become, and how values cross between the old types and the new.

use crate::data::attrs::Attr;
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::Result;
use crate::data::param::SubElement;
use crate::data::types::{FunctionType, Type};
use crate::ir::storage::{Block, Ir, Op, Rewriter, Value};

type TypeRule = dyn Fn(Type, &TypeConverter) -> Option<Vec<Type>> + Send + Sync;
type Materialization =
    dyn Fn(&mut Rewriter<'_>, &[Value], &[Type]) -> Option<Vec<Value>> + Send + Sync;

/// Rules that say what types become. Later rules go first, and a type that none takes stays.
///
/// ```
/// # use ir_core::{TupleType, TypeConverter};
/// let mut types = TypeConverter::new();
/// types.expand::<TupleType>(|tuple, types| Some(types.convert_all(tuple.types())));
/// ```
#[derive(Default)]
pub struct TypeConverter {
    rules: Vec<Box<TypeRule>>,
    pub(super) sources: Vec<Box<Materialization>>,
    pub(super) targets: Vec<Box<Materialization>>,
}

impl TypeConverter {
    /// A converter that leaves every type as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a rule that turns a type that meets `C` into one other.
    pub fn map<C: TypeConstraint + ?Sized>(
        &mut self,
        rule: impl Fn(C::Handle) -> Option<Type> + Send + Sync + 'static,
    ) -> &mut Self {
        self.expand::<C>(move |ty, _| Some(vec![rule(ty)?]))
    }

    /// Adds a rule that turns a type that meets `C` into any number of others. It gets this
    /// converter for the types inside that one.
    pub fn expand<C: TypeConstraint + ?Sized>(
        &mut self,
        rule: impl Fn(C::Handle, &Self) -> Option<Vec<Type>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.rules.push(Box::new(move |ty, types| rule(C::check(ty)?, types)));
        self
    }

    /// Adds a way to make a value of an old type from the converted values, for uses that stay.
    pub fn materialize_source(
        &mut self,
        build: impl Fn(&mut Rewriter<'_>, &[Value], Type) -> Option<Value> + Send + Sync + 'static,
    ) -> &mut Self {
        self.sources
            .push(Box::new(move |rw, values, types| Some(vec![build(rw, values, types[0])?])));
        self
    }

    /// Adds a way to make values of the converted types from a value whose definition stays.
    pub fn materialize_target(
        &mut self,
        build: impl Fn(&mut Rewriter<'_>, Value, &[Type]) -> Option<Vec<Value>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.targets.push(Box::new(move |rw, values, types| build(rw, values[0], types)));
        self
    }

    /// What `ty` becomes, unless it stays.
    pub(super) fn change(&self, ty: Type) -> Option<Vec<Type>> {
        let converted =
            self.rules.iter().rev().find_map(|rule| crate::stack::grow(|| rule(ty, self)));
        converted.filter(|types| *types != [ty])
    }

    /// What `ty` becomes.
    pub fn convert(&self, ty: Type) -> Vec<Type> {
        self.change(ty).unwrap_or_else(|| vec![ty])
    }

    /// What `ty` becomes, if that is one type.
    pub fn convert_one(&self, ty: Type) -> Option<Type> {
        <[Type; 1]>::try_from(self.convert(ty)).ok().map(|[ty]| ty)
    }

    /// What all of `types` become, in one list.
    pub fn convert_all(&self, types: &[Type]) -> Vec<Type> {
        types.iter().flat_map(|&ty| self.convert(ty)).collect()
    }

    /// `attr` with the types that it names converted: those in type attributes, function types and
    /// the parameters of dialects' attributes. A builtin constant keeps its type, which says how its
    /// bits are read. It fails if an attribute's verifier rejects its new types.
    pub fn convert_attr(&self, attr: Attr) -> Result<Attr> {
        attr.replace(|element| match element {
            SubElement::Type(ty) => Some(self.convert_named(ty).into()),
            SubElement::Attr(attr) if attr.def().is_builtin() && attr.ty().is_some() => {
                Some(element)
            }
            SubElement::Location(_) => Some(element),
            _ => None,
        })
    }

    fn convert_named(&self, ty: Type) -> Type {
        match (self.change(ty).as_deref(), ty.cast::<FunctionType>()) {
            (Some(&[converted]), _) => converted,
            (_, Some(it)) => {
                *FunctionType::new(&self.convert_all(it.inputs()), &self.convert_all(it.results()))
            }
            _ => ty,
        }
    }

    /// Whether the types that the attributes of `op` [name](Self::convert_attr) stay as they are.
    pub fn has_legal_attrs(&self, op: Op, ir: &Ir) -> bool {
        op.attrs(ir).all(|entry| self.convert_attr(entry.value).is_ok_and(|it| it == entry.value))
    }

    /// Whether all of `types` stay as they are.
    pub fn are_legal(&self, types: impl IntoIterator<Item = Type>) -> bool {
        types.into_iter().all(|ty| self.change(ty).is_none())
    }

    /// Whether the types of the arguments and results of `signature` stay as they are.
    pub fn is_legal_signature(&self, signature: FunctionType) -> bool {
        self.are_legal(signature.inputs().iter().chain(signature.results()).copied())
    }

    /// Whether the types of the operands and results of `op` stay as they are.
    pub fn is_legal_op(&self, op: Op, ir: &Ir) -> bool {
        self.are_legal(op.operand_types(ir).chain(op.result_types(ir)))
    }

    /// Whether the types of the arguments of all blocks directly in `op` stay as they are.
    pub fn has_legal_blocks(&self, op: Op, ir: &Ir) -> bool {
        let mut blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        blocks.all(|block: Block| self.are_legal(block.argument_types(ir)))
    }
}
