//! What makes a struct a family, and an op a member of one.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::{Generator, local, near};
use crate::docs::doc;
use crate::op::constant::Constant;
use crate::op::family::Family;
use crate::op::model::Membership;

impl Generator<'_> {
    /// The descriptor of a family. It is also a trait of its members, which implies its own traits
    /// and runs its verifiers.
    pub(super) fn family(&self, declaration: &TokenStream) -> TokenStream {
        let (core, ident, imports) = (self.core, &self.op.ident, self.imports());
        let (name, families, traits) = (ident.to_string(), self.memberships(), self.traits());
        let (op, ir, tuples) = (local("op"), local("ir"), self.tuples());
        let run = |verify| {
            let verify = self.verifier(verify);
            quote!({ const VERIFY: __d::OpCheck = #verify; VERIFY(#op, #ir) })
        };
        let verify_signature =
            self.op.args.verify_signature.as_ref().map_or(quote!(#core::Result::Ok(())), run);
        let verify =
            self.op.args.verify.as_ref().map(run).map(
                |body| quote!(fn verify(#op: #core::Op, #ir: &#core::Ir) -> #core::Result #body),
            );
        quote! {
            const _: () = {
                #imports

                static DEF: #core::FamilyDef = #core::FamilyDef::new(#name, &[#(#families),*]);

                impl #core::Family for #ident {
                    const DEF: &'static #core::FamilyDef = &DEF;
                    const DEFAULTS: __d::OpDecl = #declaration;
                }

                impl #core::OpTrait for #ident {
                    const IMPLIES: &'static [__d::TraitDef] = &[#(#traits),*];

                    fn verify_signature(#op: #core::Op, #ir: &#core::Ir) -> #core::Result {
                        <Self as #core::Family>::member(#op, #ir)?;
                        #verify_signature
                    }

                    #verify
                }

                impl #core::__private::Matchable for #ident {
                    #tuples
                }

                #core::__family_handle!(#ident);
            };
        }
    }

    pub(super) fn memberships(&self) -> Vec<TokenStream> {
        let row = |Membership { family, first }: &Membership| {
            let (family, first) = (self.as_family(family), first.map(Literal::usize_unsuffixed));
            quote!(__d::Membership(#family::DEF, [#(#first),*]))
        };
        self.op.families.iter().map(row).collect()
    }

    /// `<Binary as Family>`
    pub(super) fn as_family(&self, family: &Family) -> TokenStream {
        let (path, core) = (&family.path, self.core.at(near(&family.path)));
        quote_spanned!(near(path)=> <#path as #core::Family>)
    }

    pub(super) fn constant_row(Constant { ident, ty, value, .. }: &Constant) -> TokenStream {
        let name = ident.to_string();
        quote!((#name, { static __VALUE: #ty = #value; &__VALUE }))
    }

    pub(super) fn constant_getter(&self, constant: &Constant) -> TokenStream {
        let (core, ir, Constant { docs, ident, ty, .. }) = (self.core, local("ir"), constant);
        let (docs, name) = (docs.or("What this op has for the constant."), ident.to_string());
        quote! {
            #docs
            #[inline]
            pub fn #ident(self, #ir: &#core::Ir) -> &'static #ty {
                self.0.def(#ir).constant(#name).expect("each member has the family's constants")
            }
        }
    }

    /// The getter of a `#[family]` field.
    pub(super) fn group_getter(&self, family: &Family) -> Option<TokenStream> {
        let (core, ident, path) = (self.core, family.field.as_ref()?, &family.path);
        let docs = doc("The op as a member of this family.");
        Some(quote! {
            #docs
            #[inline]
            #[allow(private_interfaces)]
            pub fn #ident(self) -> #path {
                #core::OpClass::wrap(self.0)
            }
        })
    }
}
