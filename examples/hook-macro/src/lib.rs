//! The hook of the example dialect `logic`.

use ir_macros_codegen::hook::{Arity, OpDescription, Role};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Expr, Result};

/// Gives a gate the functions `compute` and `evaluate`, and the trait `Pure`. The op's `hook(..)`
/// holds a formula whose variables are its operands.
#[proc_macro]
pub fn gate(description: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(description).and_then(expand).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(op: OpDescription) -> Result<TokenStream> {
    let OpDescription { ident, core, args, fields, .. } = op;
    if args.is_empty() {
        return Err(Error::new(ident.span(), "give the gate its formula: `hook(a && b)`"));
    }
    let formula: Expr = syn::parse2(args)?;
    let operands = fields.iter().filter(|field| field.role == Role::Operand);
    if let Some(field) = operands.clone().find(|field| field.arity != Arity::Single) {
        return Err(Error::new(field.ident.span(), "each input of a gate is one bit"));
    }
    let inputs: Vec<_> = operands.map(|field| &field.ident).collect();
    Ok(quote! {
        impl #ident {
            /// The gate's output for these inputs.
            pub fn compute(#(#inputs: bool),*) -> bool {
                #formula
            }

            /// The gate's output, if all its inputs are constants.
            pub fn evaluate(self, ir: &#core::Ir) -> Option<bool> {
                Some(Self::compute(#(self.#inputs(ir).constant_of::<bool>(ir)?),*))
            }
        }

        #core::add_traits!(#ident: #core::traits::Pure);
    })
}
