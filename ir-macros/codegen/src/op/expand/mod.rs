//! Generates an op's code. Nothing here fails: by now all is checked.
//!
//! What only rustc can check is generated at the place of the user's tokens, so that its errors
//! point there.

mod accessors;
mod builder;
mod descriptor;
mod docs;
mod evaluate;
mod family;
mod format;
mod relations;

use darling::ast::NestedMeta;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, LitStr, Path, parse_quote};

use super::check;
use super::format::OpFormat;
use super::model::{Arity, Field, Op, Role, Sort};
use crate::case;
use crate::crate_path::CratePath;
use crate::hook::{FieldDescription, OpDescription};
use crate::spans::{local, near};

pub(super) fn op(op: &Op, format: Option<&OpFormat>) -> TokenStream {
    let generator = Generator { op, format, core: &op.args.core };
    let (handle, promises) = (generator.handle(), generator.promises());
    let (declaration, canonicalizer) = (generator.declaration(), generator.canonicalizer());
    let (evaluator, speculation) = (generator.evaluator(), generator.speculation());
    if op.sort == Sort::Family {
        let (family, export) = (generator.family(&declaration), super::family::export(op, false));
        return quote!(#handle #family #export #evaluator #speculation #canonicalizer #promises);
    }
    let (kind, assertions) = (generator.kind(&declaration), generator.assert_exact());
    let claim = op.args.dialect.as_ref().map(|dialect| generator.claim_name(dialect));
    let hook = op.args.dialect.as_ref().map(|dialect| generator.call_hook(dialect));
    quote!(#handle #kind #evaluator #speculation #canonicalizer #promises #assertions #claim #hook)
}

/// Enough of a wrong op that the code which uses it compiles.
pub(super) fn fallback(op: &Op) -> TokenStream {
    let generator = Generator { op, format: None, core: &op.args.core };
    let (handle, declaration) = (generator.handle(), quote!(__d::OpDecl::EMPTY));
    if op.sort == Sort::Family {
        let (family, export) = (generator.family(&declaration), super::family::export(op, true));
        return quote!(#handle #family #export);
    }
    let kind = generator.kind(&declaration);
    // Without one of its fields, or its arguments for the hook, the hook might complain too.
    let is_whole = generator.fields().count() == op.fields.len() && op.args.hook.is_some();
    let hook = op.args.dialect.as_ref().filter(|_| is_whole).map(|it| generator.call_hook(it));
    quote!(#handle #kind #hook)
}

/// The optional and the required fields of the op's builder.
pub(super) fn builder_inputs<'a>(
    op: &'a Op,
    format: Option<&'a OpFormat<'a>>,
) -> (Vec<&'a Field>, Vec<&'a Field>) {
    Generator { op, format, core: &op.args.core }.given()
}

struct Generator<'a> {
    op: &'a Op,
    format: Option<&'a OpFormat<'a>>,
    core: &'a CratePath,
}

fn index(field: &Field) -> proc_macro2::Literal {
    proc_macro2::Literal::usize_unsuffixed(field.index)
}

impl<'a> Generator<'a> {
    /// The fields that can have methods: all, unless the op is wrong.
    fn fields(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        let op = self.op;
        op.fields.iter().filter(move |field| check::unique_name(op, field).is_ok())
    }

    /// `Scale::INPUT`
    fn constant(&self, field: &Field) -> TokenStream {
        let (op, key) = (&self.op.ident, case::screaming(&field.ident));
        quote!(#op::#key)
    }

    /// The same, but for a `Vec<Mixed>` the key of its operands alone.
    fn key(&self, field: &Field) -> TokenStream {
        let (constant, values) = (self.constant(field), field.is_mixed().then(|| quote!(.values)));
        quote!(#constant #values)
    }

    /// The key of an operand or result as a `TypeField`.
    fn type_key(&self, field: &Field) -> TokenStream {
        let key = self.key(field);
        match field.role {
            Role::Result => quote!(__T::Result(#key)),
            _ => quote!(__T::Operand(#key)),
        }
    }

    /// The Rust value of an attribute field.
    fn attr_value(&self, field: &Field, lifetime: &TokenStream) -> TokenStream {
        if field.is_unit() {
            return quote!(::core::primitive::bool);
        }
        self.core.value_of(&field.ty, lifetime)
    }

    /// The `where` clause of a method that takes or gives `fields`.
    fn assumptions(&self, fields: &[&Field]) -> Option<TokenStream> {
        let attrs = fields.iter().filter(|field| field.role == Role::Attr);
        self.core.assume_kinds(attrs.map(|field| &field.ty))
    }

    /// The struct and its methods.
    fn handle(&self) -> TokenStream {
        let Self { op: Op { attrs, vis, ident, sort, .. }, core, .. } = self;
        let docs = self.docs();
        let accessors = self.fields().map(|field| self.accessors(field));
        let groups = self.op.families.iter().filter_map(|it| self.group_getter(&it.family));
        let constants = if *sort == Sort::Family { &self.op.constants[..] } else { &[] };
        let constants = constants.iter().map(|constant| self.constant_getter(constant));
        let (build, builder) = (*sort == Sort::Op).then(|| self.builder()).unzip();
        quote! {
            #docs
            #(#attrs)*
            #vis struct #ident(#core::Op);

            #[allow(dead_code)]
            impl #ident {
                #(#accessors)*
                #(#groups)*
                #(#constants)*
                #build
            }

            #builder

            #core::__op_handle!(#ident);
        }
    }

    /// The short names that a declaration is written with.
    fn imports(&self) -> TokenStream {
        let core = self.core;
        quote!(use #core::__private::short_names::*;)
    }

    /// The op's descriptor and its registration.
    fn kind(&self, declaration: &TokenStream) -> TokenStream {
        let (core, ident, imports) = (self.core, &self.op.ident, self.imports());
        let (register, tuples) = (core.register_in("IR_CORE_OPS"), self.tuples());
        quote! {
            const _: () = {
                #imports

                static DEF: #core::OpDef = #core::OpDef::new(#declaration);

                #register
                static ENTRY: &#core::OpDef = &DEF;

                impl #core::OpHandle for #ident {
                    const DEF: &'static #core::OpDef = &DEF;
                    const WRAP: fn(#core::Op) -> Self = Self;
                    #tuples
                }
            };
        }
    }

    /// What the operand and result fields hold, which the patterns of `rules!` are checked against.
    fn tuples(&self) -> TokenStream {
        let (core, list) = (self.core, quote!(::std::vec::Vec));
        let holds = |field: &Field| match field.arity {
            _ if field.is_mixed() => quote!(#list<#core::Mixed>),
            Arity::Single => quote!(#core::Value),
            Arity::Optional => quote!(::core::option::Option<#core::Value>),
            Arity::Variadic => quote!(#list<#core::Value>),
            Arity::Nested => quote!(#list<#list<#core::Value>>),
        };
        let [operands, results] =
            [Role::Operand, Role::Result].map(|role| self.op.with_role(role).map(holds));
        quote!(type Operands = (#(#operands,)*); type Results = (#(#results,)*);)
    }

    /// A macro cannot see whether a constraint admits just one type, but a constant can.
    fn assert_exact(&self) -> TokenStream {
        let assumed = |field: &Field| self.format.is_some_and(|it| it.exact.contains(&field));
        let assertion = |field: &Field| {
            let (name, ty) = (case::plain(&field.ident), &field.ty);
            let message = if field.args.exact.is_present() {
                format!("the constraint of `{name}` admits several types; remove `exact`")
            } else if assumed(field) && !super::infer::is_declared_exact(field) {
                format!(
                    "the type of `{name}` can be neither parsed nor inferred; add `type(${name})` \
                     to the format, or a relation such as `same_type = ..` to the field"
                )
            } else {
                return None;
            };
            let core = self.core.at(ty.span());
            Some(quote_spanned! {ty.span()=>
                const _: () = ::core::assert!(<#ty as #core::TypeConstraint>::EXACT.is_some(), #message);
            })
        };
        self.op.fields.iter().filter(|field| field.has_constraint()).filter_map(assertion).collect()
    }

    /// An item that clashes with that of another op of the same name in this module. Ops further
    /// apart meet at start-up.
    fn claim_name(&self, dialect: &Path) -> TokenStream {
        let name = self.op.name.value.replace('.', "_dot_").replace('$', "_dollar_");
        let segments = dialect.segments.iter().map(|segment| case::plain(&segment.ident));
        let dialect = segments.collect::<Vec<_>>().join("_").replace('$', "");
        let span = Span::call_site().located_at(self.op.name.span);
        let claim = format_ident!("_op_named_{name}_in_{dialect}", span = span);
        quote_spanned!(span=> const #claim: () = ();)
    }

    fn call_hook(&self, dialect: &Path) -> TokenStream {
        let Self { op, core, .. } = self;
        let describe = |field: &Field| {
            let words = NestedMeta::parse_meta_list(field.words.0.clone()).unwrap_or_default();
            let meta = |word| if let NestedMeta::Meta(meta) = word { Some(meta) } else { None };
            FieldDescription {
                role: field.role,
                args: words.into_iter().filter_map(meta).collect(),
                arity: field.arity,
                ident: field.ident.clone(),
                ty: field.ty.clone(),
            }
        };
        let description = OpDescription {
            ident: op.ident.clone(),
            args: op.args.hook.clone().unwrap_or_default().0,
            name: LitStr::new(&op.name.value, op.name.span),
            dialect: dialect.clone(),
            core: parse_quote!(#core),
            traits: op.all_traits().cloned().collect(),
            fields: op.fields.iter().map(describe).collect(),
        };
        let alias = self.dialect_alias();
        quote! {
            use #dialect as #alias;
            #alias! { #description }
        }
    }

    /// The op names its dialect as a type and as a macro. Both go through one import, so that a
    /// wrong name is one error.
    fn dialect_alias(&self) -> Ident {
        format_ident!("__{}Dialect", self.op.ident, span = near(&self.op.args.dialect))
    }

    /// `ScaleBuilder`
    fn builder_name(&self) -> Ident {
        format_ident!("{}Builder", self.op.ident, span = near(&self.op.ident))
    }
}
