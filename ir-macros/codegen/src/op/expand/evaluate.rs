//! The model of `Evaluate` that `evaluate = ..` stands for.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::{Generator, local, near};
use crate::op::evaluate::{Evaluator, Function, Parameter, Source};
use crate::op::model::{Arity, Field, Role};

impl Generator<'_> {
    pub(super) fn evaluator(&self) -> Option<TokenStream> {
        let code = &self.op.args.evaluate.as_ref()?.0;
        let Evaluator { function, parameters } = Evaluator::of(self.op, code).ok()?;
        let (core, ident, evaluation) = (self.core, &self.op.ident, local("evaluation"));
        let values = parameters.iter().map(|parameter| self.parameter(parameter));
        let outcome = match function {
            Function::Named(function) => quote_spanned!(near(function)=> #function(#(#values),*)),
            Function::Closure(closure) => {
                let declarations = parameters.iter().filter_map(|parameter| {
                    let ((pattern, ty), value) = (parameter.written?, self.parameter(parameter));
                    let default =
                        matches!(parameter.source, Source::Type(_)).then(|| quote!(: #core::Type));
                    let ty = ty.map(|ty| quote!(: #ty)).or(default);
                    Some(quote!(let #pattern #ty = #value;))
                });
                let (output, body) = (&closure.output, &closure.body);
                quote_spanned!(near(body)=> { #(#declarations)* (|| #output #body)() })
            }
        };
        let finish = quote_spanned!(near(code)=> #evaluation.finish(outcome));
        let (entry, reminder) = (core.register_in("IR_CORE_MODELS"), crate::interface::reminder());
        Some(quote! {
            const _: () = {
                impl #core::eval::Evaluate for #ident {
                    #[allow(clippy::redundant_closure_call, clippy::let_unit_value)]
                    fn evaluate(&self, #evaluation: &mut #core::eval::Evaluation<'_>) -> ::core::option::Option<()> {
                        let outcome = #outcome;
                        #finish
                    }

                    #reminder {}
                }

                #entry
                static MODEL: #core::Model = #core::Model::of::<dyn #core::eval::Evaluate, #ident>();
            };
        })
    }

    fn parameter(&self, parameter: &Parameter) -> TokenStream {
        let evaluation = local("evaluation");
        let place = parameter.written.map(|(pattern, ty)| ty.map_or(pattern.span(), Spanned::span));
        let span = Span::call_site().located_at(place.unwrap_or(self.op.args.evaluate.span()));
        let (method, field) = match parameter.source {
            Source::Op => return quote!(*self),
            Source::Ir => return quote!(#evaluation.ir()),
            Source::Field(Field { role: Role::Attr, ident, .. }) => {
                return quote_spanned!(span=> self.#ident(#evaluation.ir()));
            }
            Source::Type(field) => ("type_of", field),
            Source::Field(field) if field.is_mixed() => ("mixed", field),
            Source::Field(field) => (Arity::word(field.arity), field),
        };
        let (method, key) =
            (syn::Ident::new(method, span), self.key_in(field, &quote!(#evaluation.ir())));
        quote_spanned!(span=> #evaluation.#method(#key)?)
    }
}
