//! What `#[dialect]` declares.

use std::fmt;

use linkme::distributed_slice;

/// Every linked dialect, in no particular order.
#[distributed_slice]
pub static IR_CORE_DIALECTS: [&'static DialectDef];

/// A type that stands for a dialect. `#[dialect]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a dialect",
    note = "declare it with `#[dialect]`"
)]
pub trait Dialect: Default + 'static {
    /// The dialect's description.
    const DEF: &'static DialectDef;
}

/// The description of a dialect. Its address is its identity.
///
/// It does not list the dialect's ops, types and attributes: each of those names its dialect. What
/// a dialect does at run time is in its models of the [`hooks`](crate::hooks).
pub struct DialectDef {
    name: &'static str,
    origin: &'static str,
    requires: &'static [fn() -> &'static DialectDef],
    dynamic: bool,
    pub(crate) has_trusted_syntax: bool,
}

impl DialectDef {
    /// Describes the dialect with the namespace `name`, declared by the Rust item `origin`.
    ///
    /// Required dialects are functions, such as `DialectDef::of::<Arith>`, so that they may form a
    /// cycle.
    pub const fn new(
        name: &'static str,
        origin: &'static str,
        requires: &'static [fn() -> &'static DialectDef],
    ) -> Self {
        Self { name, origin, requires, dynamic: false, has_trusted_syntax: false }
    }

    /// Says that the hand-written syntax and the custom directives of the dialect's ops always read
    /// back what they write, so that the printer need not check them.
    #[must_use]
    pub const fn with_trusted_syntax(self) -> Self {
        Self { has_trusted_syntax: true, ..self }
    }

    /// A description made at run time by the call at `origin`. It lives until the process ends.
    pub(super) fn dynamic(name: &str, origin: String) -> &'static Self {
        let def = Self::new(name.to_owned().leak(), origin.leak(), &[]);
        Box::leak(Box::new(Self { dynamic: true, ..def }))
    }

    /// Whether the dialect was [made at run time](crate::DialectRegistry::insert_dynamic).
    pub fn is_dynamic(&self) -> bool {
        self.dynamic
    }

    /// The description of `D`.
    pub fn of<D: Dialect>() -> &'static Self {
        D::DEF
    }

    /// The namespace: `arith` for `arith.addi`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The path of the Rust item that declares the dialect.
    pub fn origin(&self) -> &'static str {
        self.origin
    }

    /// The dialects that are registered and loaded along with this one.
    pub fn requires(&self) -> impl Iterator<Item = &'static DialectDef> + use<> {
        self.requires.iter().map(|dialect| dialect())
    }
}

impl PartialEq for DialectDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for DialectDef {}

impl fmt::Debug for DialectDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
