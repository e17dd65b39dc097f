//! The attribute macros of `ir-core`. Use them through `ir_core::prelude`.
//!
//! Each is a thin entry point into `ir-macros-codegen`.

use proc_macro::TokenStream;

macro_rules! entry_points {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[proc_macro_attribute]
        pub fn $name(args: TokenStream, item: TokenStream) -> TokenStream {
            ir_macros_codegen::$name(args.into(), item.into()).into()
        }
    )*};
}

entry_points! {
    /// Declares a dialect on a unit struct, and registers it.
    dialect,
    /// Declares an op on a struct whose fields are its operands, results, attributes, regions and
    /// successors. The struct becomes a `Copy` handle with accessors and a builder.
    op,
    #[doc = include_str!("../docs/family.md")]
    family,
    /// Declares a type on a struct whose fields are its parameters.
    ty,
    /// Declares an attribute on a struct whose fields are its parameters, or on an enum.
    attribute,
    /// Makes a trait an interface of ops, types, attributes or dialects.
    interface,
    /// Registers an impl of an interface, or declares the newtype that carries an external one.
    model,
    /// Registers a function that runs once the dialects it requires are loaded.
    extension,
    /// Declares a rewrite or conversion pattern on a function, whose name then stands for it.
    pattern,
    /// Declares a pass on a struct whose fields are its options, and registers it.
    pass,
}

#[doc = include_str!("../docs/rules.md")]
#[proc_macro]
pub fn rules(input: TokenStream) -> TokenStream {
    ir_macros_codegen::rules(input.into()).into()
}
