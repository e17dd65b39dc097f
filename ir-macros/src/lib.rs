//! The attribute macros of `ir-core`. Use them through `ir_core::prelude`.
//!
//! Each is a thin entry point into `ir-macros-codegen`.

use proc_macro::TokenStream;

macro_rules! entry_points {
    ($($name:ident),*) => {$(
        #[doc = include_str!(concat!("../docs/", stringify!($name), ".md"))]
        #[proc_macro_attribute]
        pub fn $name(args: TokenStream, item: TokenStream) -> TokenStream {
            ir_macros_codegen::$name(args.into(), item.into()).into()
        }
    )*};
}

entry_points!(dialect, op, family, ty, attribute, interface, model, extension, pattern, pass);

#[doc = include_str!("../docs/rules.md")]
#[proc_macro]
pub fn rules(input: TokenStream) -> TokenStream {
    ir_macros_codegen::rules(input.into()).into()
}
