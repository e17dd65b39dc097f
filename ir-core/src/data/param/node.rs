//! The uniqued storage behind a [`Type`] or an [`Attr`].

use std::fmt::Display;
use std::hash::Hash;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Def, Param, SubElement};
use crate::data::attrs::Attr;
use crate::data::attrs::elements::payload::Payload;
use crate::data::diagnostic::Result;
use crate::data::text::Spelling;
use crate::data::types::Type;
use crate::intern::{Interned, Interner};

/// A definition with its parameters.
pub struct Node<H: 'static> {
    pub(crate) def: &'static Def<H>,
    pub(crate) params: Box<[Param<'static>]>,
    /// How many levels of types, attributes and locations this is, itself included.
    pub(crate) depth: u32,
    /// Whether it is an attribute with a [`Payload`] in it, which its users must keep alive.
    pub(crate) has_payload: bool,
    /// Whether the verifier has passed, so that it runs once for each unique value.
    verified: AtomicBool,
    /// The printed text, once it is known to depend on no option and no alias.
    pub(crate) text: OnceLock<Box<str>>,
    /// For a dialect's kind, how it is written with aliases and without.
    pub(crate) spellings: [OnceLock<Spelling>; 2],
}

/// [`Type`] or [`Attr`], for code that treats both alike.
pub trait Parametric:
    Copy + Eq + Hash + Display + Into<SubElement> + Send + Sync + 'static
{
    /// `"type"` or `"attribute"`.
    const NOUN: &'static str;
    /// What its aliases and dialect-defined spellings start with.
    const SIGIL: &'static str;

    #[doc(hidden)]
    fn node(self) -> &'static Node<Self>;
    #[doc(hidden)]
    fn intern(def: &'static Def<Self>, params: &[Param<'_>]) -> Self;
}

impl<H: Parametric> Node<H> {
    fn intern(
        table: &Interner<Self>,
        def: &'static Def<H>,
        params: &[Param<'_>],
    ) -> Interned<Self> {
        table.intern_by(
            (def, params),
            |_, node| node.def == def && *node.params == *params,
            |_| Box::leak(Box::new(Self::new(def, params))),
        )
    }

    fn new(def: &'static Def<H>, params: &[Param<'_>]) -> Self {
        let (mut deepest, mut has_payload) = (0, false);
        for param in params {
            has_payload |= matches!(param, Param::Data(data) if data.get().is::<Payload>());
            param.for_each_child(|child| {
                deepest = deepest.max(child.depth());
                match child {
                    // Nothing tracks where a type is used.
                    SubElement::Attr(attr) if H::SIGIL == Type::SIGIL => _ = attr.persist(),
                    SubElement::Attr(attr) => has_payload |= attr.node().has_payload,
                    _ => {}
                }
            });
        }
        // The text shows no level for an attribute that only wraps a type or a location.
        let is_wrapper = def.is_builtin() && matches!(def.name, "type" | "location");
        Self {
            def,
            params: params.iter().map(|param| param.to_static()).collect(),
            depth: deepest + u32::from(!is_wrapper),
            has_payload,
            verified: AtomicBool::new(false),
            text: OnceLock::new(),
            spellings: Default::default(),
        }
    }

    pub(super) fn verify_once(&self, verify: impl FnOnce() -> Result) -> Result {
        if !self.verified.load(Ordering::Relaxed) {
            verify()?;
            self.verified.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}

macro_rules! parametric {
    ($handle:ident, $noun:literal, $sigil:literal) => {
        impl Parametric for $handle {
            const NOUN: &'static str = $noun;
            const SIGIL: &'static str = $sigil;

            #[inline]
            fn node(self) -> &'static Node<Self> {
                self.0.get()
            }

            fn intern(def: &'static Def<Self>, params: &[Param<'_>]) -> Self {
                static TABLE: Interner<Node<$handle>> = Interner::new();
                Self(Node::intern(&TABLE, def, params))
            }
        }

        impl $handle {
            /// The kind that this is an instance of.
            #[inline]
            pub fn def(self) -> &'static Def<Self> {
                self.node().def
            }

            /// The stored parameters, in the order of their declaration.
            #[inline]
            pub fn params(self) -> &'static [Param<'static>] {
                &self.node().params
            }

            /// The parameters as attributes, which is how run-time dialects see them.
            /// One that was left out is `unit`.
            pub fn param_attrs(self) -> Vec<Attr> {
                self.def().param_attrs(self.params())
            }
        }

        impl std::fmt::Debug for $handle {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                Display::fmt(self, f)
            }
        }
    };
}

parametric!(Type, "type", "!");
parametric!(Attr, "attribute", "#");
