//! Interfaces of types and attributes, asked without a context, as constraints and verifiers must.
//!
//! The models that `#[model]` declares are fixed when the program is linked, and a type lives as long
//! as the process. So each answer is kept, and lent out as a `&'static dyn Trait`.

use std::any::{Any, TypeId};

use super::model::{Body, Make};
use super::{IR_CORE_MODELS, Interface};
use crate::data::attrs::Attr;
use crate::data::param::SubElement;
use crate::data::types::Type;
use crate::intern::Interner;
use crate::ir::context::Kind;

/// A subject and an interface `I`, with the `&'static I` if there is a model.
type Answer = ((SubElement, TypeId), Option<Box<dyn Any + Send + Sync>>);

/// `ty` as the interface `I`, if a linked model says so.
pub fn type_as<I: Interface<Subject = Type> + Sync + ?Sized>(ty: Type) -> Option<&'static I> {
    linked(Kind::Type(ty.def()), ty)
}

/// `attr` as the interface `I`, if a linked model says so.
pub fn attr_as<I: Interface<Subject = Attr> + Sync + ?Sized>(attr: Attr) -> Option<&'static I> {
    linked(Kind::Attr(attr.def()), attr)
}

fn linked<I>(kind: Kind, subject: I::Subject) -> Option<&'static I>
where
    I: Interface<Subject: Copy + Into<SubElement>> + Sync + ?Sized,
{
    static ANSWERS: Interner<Answer> = Interner::new();
    let model = || {
        let mut models = IR_CORE_MODELS.iter().filter(|model| model.kind == kind);
        let make = models.find_map(|model| match model.body {
            Body::Implemented { make, .. } => make.downcast_ref::<Make<I>>(),
            Body::Promised { .. } => None,
        })?;
        Some(Box::new(&*Box::leak(make(subject))) as _)
    };
    let answer = ANSWERS.intern_by(
        (subject.into(), TypeId::of::<I>()),
        |key, answer| *key == answer.0,
        |key| Box::leak(Box::new((key, model()))),
    );
    answer.get().1.as_ref()?.downcast_ref().copied()
}

/// Makes an interface of types a constraint.
#[doc(hidden)]
#[macro_export]
macro_rules! __type_interface {
    ($name:ident) => {
        impl $crate::TypeConstraint for dyn $name {
            type Handle = &'static dyn $name;

            fn check(ty: $crate::Type) -> ::core::option::Option<Self::Handle> {
                $crate::__private::type_as(ty)
            }

            fn describe() -> ::std::string::String {
                ::std::format!("a type that is `{}`", ::core::stringify!($name))
            }
        }

        impl ::core::convert::From<&dyn $name> for $crate::Type {
            fn from(model: &dyn $name) -> Self {
                model.as_type()
            }
        }
    };
}

/// Makes an interface of attributes a kind of attribute.
#[doc(hidden)]
#[macro_export]
macro_rules! __attr_interface {
    ($name:ident) => {
        impl $crate::AttrKind for dyn $name {
            type Value<'a> = &'static dyn $name;

            fn wrap(model: Self::Value<'_>) -> $crate::Attr {
                model.as_attr()
            }

            fn unwrap(attr: $crate::Attr) -> ::core::option::Option<Self::Value<'static>> {
                $crate::__private::attr_as(attr)
            }

            fn describe() -> ::std::string::String {
                ::std::format!("an attribute that is `{}`", ::core::stringify!($name))
            }

            fn edges() -> $crate::Edges {
                <$crate::Attr as $crate::AttrKind>::edges()
            }
        }
    };
}
