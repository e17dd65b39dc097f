//! One implementation of one interface for one kind, or the promise of one.

use std::any::{Any, TypeId, type_name};
use std::fmt;

use linkme::distributed_slice;

use super::{ImplementedBy, Implementor, Interface};
use crate::ir::context::Kind;
use crate::ir::op::OpDef;

/// Every linked model and promise, in no particular order.
#[distributed_slice]
pub static IR_CORE_MODELS: [Model];

pub(super) type Make<I> = &'static (dyn Fn(<I as Interface>::Subject) -> Box<I> + Send + Sync);

/// How the ops, types or attributes of one kind, or a dialect, implement one interface.
///
/// `#[model]` registers one. To do so by hand, see [`Context::attach`](crate::Context::attach).
#[derive(Clone, Copy)]
pub struct Model {
    pub(super) kind: Kind,
    pub(super) interface: TypeId,
    pub(super) interface_name: &'static str,
    pub(super) body: Body,
    external: bool,
    /// Whether it was made for a family of its kind.
    is_inherited: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    Implemented {
        /// The `Make<I>` of the model's interface `I`.
        make: &'static (dyn Any + Send + Sync),
        implementor: TypeId,
        name: fn() -> &'static str,
    },
    Promised {
        provider: &'static str,
    },
}

impl Model {
    /// The model that `impl I for M` gives: `Model::of::<dyn Cost, Mul>()`.
    pub const fn of<I, M>() -> Self
    where
        I: ImplementedBy<M> + ?Sized,
        M: Implementor<I::Of>,
    {
        let make: &'static Make<I> = const { &(&make::<I, M> as Make<I>) };
        Self::new::<I>(M::KIND, Body::implemented::<M>(make), M::EXTERNAL)
    }

    /// A model for a kind that has no Rust type, such as one of a dynamic dialect. It lives until
    /// the process ends.
    pub fn dynamic<I, F>(kind: Kind, make: F) -> Self
    where
        I: Interface + ?Sized,
        F: Fn(I::Subject) -> Box<I> + Send + Sync + 'static,
    {
        let make: Make<I> = Box::leak(Box::new(make));
        Self::new::<I>(kind, Body::implemented::<F>(Box::leak(Box::new(make))), true)
    }

    /// The promise that the crate `provider` has a model of `I` for `H`. Asking for the interface
    /// while there is none is then an error that says what to link.
    pub const fn promise<I, H>(provider: &'static str) -> Self
    where
        I: Interface + ?Sized,
        H: Implementor<I::Subject>,
    {
        Self::new::<I>(H::KIND, Body::Promised { provider }, false)
    }

    const fn new<I: Interface + ?Sized>(kind: Kind, body: Body, external: bool) -> Self {
        Self {
            kind,
            interface: TypeId::of::<I>(),
            interface_name: I::NAME,
            body,
            external,
            is_inherited: false,
        }
    }

    pub(crate) fn is_external(&self) -> bool {
        self.external
    }

    pub(super) fn inherited_by(self, member: &'static OpDef) -> Self {
        Self { kind: Kind::Op(member), is_inherited: true, ..self }
    }

    /// Of several models of one interface for one kind, the one with the least precedence counts.
    #[inline]
    pub(super) fn precedence(&self) -> u8 {
        match self.body {
            Body::Implemented { .. } => self.is_inherited.into(),
            Body::Promised { .. } => 2,
        }
    }

    /// The one that counts. Of two promises, that is the same whatever the order of linking.
    #[cold]
    #[inline(never)]
    pub(super) fn preferred<'a>(&'a self, other: &'a Self) -> &'a Self {
        std::cmp::min_by_key(self, other, |model| (model.precedence(), model.origin()))
    }

    /// The Rust type that implements the interface, or the crate that is promised to.
    pub(super) fn origin(&self) -> &'static str {
        match self.body {
            Body::Implemented { name, .. } => name(),
            Body::Promised { provider } => provider,
        }
    }
}

fn make<I: ImplementedBy<M> + ?Sized, M: Implementor<I::Subject>>(subject: I::Subject) -> Box<I> {
    I::boxed(M::wrap(subject))
}

impl Body {
    const fn implemented<M: 'static>(make: &'static (dyn Any + Send + Sync)) -> Self {
        Body::Implemented { make, implementor: TypeId::of::<M>(), name: type_name::<M> }
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.interface) == (other.kind, other.interface)
            && match (self.body, other.body) {
                (
                    Body::Implemented { implementor: a, .. },
                    Body::Implemented { implementor: b, .. },
                ) => a == b,
                (Body::Promised { provider: a }, Body::Promised { provider: b }) => a == b,
                _ => false,
            }
    }
}

impl Eq for Model {}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} for {} from {}", self.interface_name, self.kind, self.origin())
    }
}
