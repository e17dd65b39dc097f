//! Interfaces: Rust traits that are looked up on an op, type, attribute or dialect at run time.
//!
//! An interface is `dyn Trait`. A [`Model`] makes a `Box<dyn Trait>` out of a subject of one
//! [`Kind`], and each context has a table of models.

pub(crate) mod linked;
mod model;
mod query;
mod table;

pub use self::model::{IR_CORE_MODELS, Model};
pub use self::query::DialectInterfaces;
pub(crate) use self::table::ModelTable;
use crate::data::attrs::Attr;
use crate::data::types::Type;
use crate::ir::context::{Dialect, DialectDef, Kind};
use crate::ir::op::OpHandle;
use crate::ir::storage::Op;

/// `dyn Trait`, for a trait that is marked `#[interface]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an interface",
    note = "put `#[interface]` on the trait"
)]
pub trait Interface: 'static {
    /// What has the interface: [`Op`], [`Type`], [`Attr`] or `&'static DialectDef`.
    type Subject: 'static;
    /// The trait's name, for messages.
    const NAME: &'static str;
}

/// Says that `M` implements the interface's trait. `#[interface]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{M}` does not implement the interface `{Self}`",
    note = "the trait needs `#[interface]`, and an impl for `{M}`"
)]
pub trait ImplementedBy<M>: Interface<Subject = Self::Of> {
    /// [`Interface::Subject`] again. A bound that names it here fails together with this trait, so
    /// that a trait without `#[interface]` is one error.
    type Of: 'static;

    /// `model` as a trait object.
    fn boxed(model: M) -> Box<Self>;
}

/// What can implement an interface of subjects `S`: a handle, a dialect, or a `#[model]` newtype.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot have an interface of `{S}`",
    note = "`#[interface]` is for ops; the others are `#[interface(ty)]`, `#[interface(attribute)]` \
            and `#[interface(dialect)]`",
    note = "a newtype around a handle needs `#[model]` on the struct too"
)]
pub trait Implementor<S>: Sized + 'static {
    /// The kind that it stands for.
    const KIND: Kind;
    /// Whether it is a newtype, and so counts only in contexts whose registry has it.
    const EXTERNAL: bool = false;
    /// It, for a subject that is known to be of that kind.
    fn wrap(subject: S) -> Self;
}

#[diagnostic::do_not_recommend]
impl<H: OpHandle> Implementor<Op> for H {
    const KIND: Kind = Kind::Op(H::DEF);

    fn wrap(op: Op) -> Self {
        H::from_op(op)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Dialect> Implementor<&'static DialectDef> for D {
    const KIND: Kind = Kind::Dialect(D::DEF);

    fn wrap(_: &'static DialectDef) -> Self {
        D::default()
    }
}

/// The supertrait of every interface of types.
pub trait AsType {
    /// The type that has the interface.
    fn as_type(&self) -> Type;
}

/// The supertrait of every interface of attributes.
pub trait AsAttr {
    /// The attribute that has the interface.
    fn as_attr(&self) -> Attr;
}
