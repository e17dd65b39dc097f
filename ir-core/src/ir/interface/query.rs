//! Asks an op, type, attribute or dialect for an interface.

use std::any::{Any, TypeId};

use super::Interface;
use super::model::{Body, Make, Model};
use crate::data::attrs::Attr;
use crate::data::diagnostic::{Error, Result};
use crate::data::types::Type;
use crate::ir::context::{Context, DialectDef, Kind};
use crate::ir::storage::{Ir, Op};

impl Context {
    /// Most questions are answered by this being false.
    #[inline(always)]
    pub(crate) fn may_have_model<I: Interface + ?Sized>(&self, kind: Kind) -> bool {
        self.has_extensions() || self.models().has(kind, TypeId::of::<I>())
    }

    #[inline]
    fn find_model<I: Interface + ?Sized>(&self, kind: Kind) -> Result<Option<Make<I>>> {
        let make = match self.models().find(kind, TypeId::of::<I>()) {
            Some(&Model { body: Body::Implemented { make, .. }, .. }) => Some(make as &dyn Any),
            None if !self.has_extensions() => None,
            _ => self.find_missing(kind, TypeId::of::<I>())?,
        };
        Ok(make.and_then(|make| make.downcast_ref::<Make<I>>().copied()))
    }

    /// Looks again for a model that an extension may have yet to attach.
    #[cold]
    fn find_missing(&self, kind: Kind, interface: TypeId) -> Result<Option<&'static dyn Any>> {
        self.load_for_extensions(kind)?;
        match self.models().find(kind, interface) {
            None => Ok(None),
            Some(&Model { body: Body::Implemented { make, .. }, .. }) => Ok(Some(make)),
            Some(promise) => Err(unfulfilled(promise)),
        }
    }

    #[inline]
    fn try_interface<I: Interface + ?Sized>(
        &self,
        kind: Kind,
        subject: I::Subject,
    ) -> Result<Option<Box<I>>> {
        Ok(self.find_model::<I>(kind)?.map(|make| make(subject)))
    }

    /// An error is emitted, so that it is not lost on a caller that takes `None` for an answer.
    #[inline]
    fn or_emit<T>(&self, answer: Result<Option<T>>) -> Option<T> {
        answer.unwrap_or_else(|error| {
            self.emit(error);
            None
        })
    }

    /// The interface `I` of the registered dialect with this namespace.
    pub fn dialect_interface<I>(&self, namespace: &str) -> Option<Box<I>>
    where
        I: Interface<Subject = &'static DialectDef> + ?Sized,
    {
        self.dialect(namespace)?.interface(self)
    }

    /// Gathers the interface `I` over the dialects that are loaded now.
    pub fn dialect_interfaces<I>(&self) -> DialectInterfaces<I>
    where
        I: Interface<Subject = &'static DialectDef> + ?Sized,
    {
        let model =
            |dialect| Some((dialect, self.or_emit(self.find_model::<I>(Kind::Dialect(dialect)))?));
        DialectInterfaces(self.loaded_dialects().into_iter().filter_map(model).collect())
    }
}

#[cold]
fn unfulfilled(promise: &Model) -> Error {
    let (kind, interface, provider) = (promise.kind, promise.interface_name, promise.origin());
    Error::new(format!(
        "`{kind}` promises the interface `{interface}`, but its model is missing: link the crate \
         `{provider}` by writing `use {} as _;` in the program",
        provider.replace('-', "_")
    ))
}

impl Op {
    /// This op as `I`, if its kind has a model: `op.interface::<dyn Cost>(ir)`. An unfulfilled
    /// promise is [emitted](Context::emit) as an error.
    #[inline]
    pub fn interface<I: Interface<Subject = Op> + ?Sized>(self, ir: &Ir) -> Option<Box<I>> {
        ir.context().or_emit(self.try_interface(ir))
    }

    /// Like [`interface`](Self::interface), but returns the error for an unfulfilled promise.
    #[inline]
    pub fn try_interface<I: Interface<Subject = Op> + ?Sized>(
        self,
        ir: &Ir,
    ) -> Result<Option<Box<I>>> {
        let answer = ir.context().try_interface(Kind::Op(self.def(ir)), self);
        answer.map_err(|error| error.or_at(self.location(ir)))
    }

    /// Whether [`interface`](Self::interface) would find a model. It allocates nothing.
    #[inline]
    pub fn implements<I: Interface<Subject = Op> + ?Sized>(self, ir: &Ir) -> bool {
        let model = ir.context().find_model::<I>(Kind::Op(self.def(ir)));
        ir.context().or_emit(model.map_err(|error| error.or_at(self.location(ir)))).is_some()
    }
}

macro_rules! queries {
    ($this:ident: $subject:ty => $kind:expr) => {
        /// This as `I`, if it has a model in `context`. An unfulfilled promise is
        /// [emitted](Context::emit) as an error.
        pub fn interface<I>($this: $subject, context: &Context) -> Option<Box<I>>
        where
            I: Interface<Subject = $subject> + ?Sized,
        {
            context.or_emit($this.try_interface(context))
        }

        /// Like [`interface`](Self::interface), but returns the error for an unfulfilled promise.
        pub fn try_interface<I>($this: $subject, context: &Context) -> Result<Option<Box<I>>>
        where
            I: Interface<Subject = $subject> + ?Sized,
        {
            context.try_interface($kind, $this)
        }
    };
}

impl Type {
    queries!(self: Self => Kind::Type(self.def()));
}

impl Attr {
    queries!(self: Self => Kind::Attr(self.def()));
}

impl DialectDef {
    queries!(self: &'static Self => Kind::Dialect(self));
}

/// One dialect interface, gathered over the loaded dialects by
/// [`Context::dialect_interfaces`]. It can be shared between threads.
pub struct DialectInterfaces<I: Interface + ?Sized>(Vec<(&'static DialectDef, Make<I>)>);

impl<I: Interface<Subject = &'static DialectDef> + ?Sized> DialectInterfaces<I> {
    /// The interface of the dialect with this namespace.
    pub fn for_namespace(&self, namespace: &str) -> Option<Box<I>> {
        let (dialect, make) = self.0.iter().find(|(dialect, _)| dialect.name() == namespace)?;
        Some(make(dialect))
    }

    /// The interface of the dialect that `op` belongs to.
    pub fn for_op(&self, op: Op, ir: &Ir) -> Option<Box<I>> {
        self.for_namespace(Kind::Op(op.def(ir)).namespace())
    }

    /// The dialects that have the interface, by name, each with its model.
    pub fn iter(&self) -> impl Iterator<Item = (&'static DialectDef, Box<I>)> {
        self.0.iter().map(|&(dialect, make)| (dialect, make(dialect)))
    }

    /// Whether no dialect has the interface.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
