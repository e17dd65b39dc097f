//! Generates the code of a type or attribute. Nothing here fails: by now all is checked.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Type};

use super::check;
use super::format::{Argument, ParamFormat, Piece, PieceKind};
use super::model::{Definition, Param};
use crate::case;
use crate::crate_path::CratePath;
use crate::docs::doc;
use crate::spans::{local, near};

pub(super) fn definition(definition: &Definition, format: Option<&ParamFormat>) -> TokenStream {
    let generator = Generator::new(definition);
    let syntax = format.map_or_else(|| generator.custom_syntax(), |it| generator.format(it));
    generator.handle(format, &generator.descriptor(&syntax))
}

/// Enough of a wrong definition that the code which uses it compiles.
pub(super) fn fallback(definition: &Definition) -> TokenStream {
    let generator = Generator::new(definition);
    generator.handle(None, &generator.empty_descriptor())
}

pub(super) struct Generator<'a> {
    definition: &'a Definition,
    core: &'a CratePath,
    /// `Type` or `Attr`.
    base: Ident,
}

fn index(param: &Param) -> Literal {
    Literal::usize_unsuffixed(param.index)
}

impl<'a> Generator<'a> {
    pub fn new(definition: &'a Definition) -> Self {
        let base = format_ident!("{}", definition.sort.pick("Type", "Attr"));
        Self { definition, core: &definition.args.core, base }
    }

    fn handle(&self, format: Option<&ParamFormat>, descriptor: &TokenStream) -> TokenStream {
        let Self { definition: Definition { attrs, vis, ident, sort, params, .. }, core, base } =
            self;
        let (docs, constructors, words) = (self.docs(format), self.constructors(), self.words());
        let getters = self.params().map(|param| self.getter(param));
        let exact = params.is_empty().then(|| quote!(, exact));
        let impls = sort.pick(
            quote!(#core::__type_handle!(#ident, DEF, #words #exact);),
            quote!(#core::__attr_handle!(#ident, DEF, #words);),
        );
        quote! {
            #docs
            #(#attrs)*
            #[derive(Clone, Copy, PartialEq, Eq, Hash)]
            #vis struct #ident(#core::#base);

            const _: () = {
                #descriptor

                #[allow(dead_code)]
                impl #ident {
                    #constructors
                    #(#getters)*
                }

                #impls
            };
        }
    }

    /// The parameters that can have methods: all, unless the definition is wrong.
    fn params(&self) -> impl Iterator<Item = &'a Param> + Clone + use<'a> {
        let definition = self.definition;
        definition.params.iter().filter(move |param| check::unique_name(definition, param).is_ok())
    }

    /// What messages call an instance.
    pub fn words(&self) -> TokenStream {
        match &self.definition.args.summary {
            Some(summary) => quote!(#summary),
            None => quote!(::std::format!("a `{DEF}`")),
        }
    }

    fn docs(&self, format: Option<&ParamFormat>) -> TokenStream {
        let Definition { docs, name, sort, params, .. } = self.definition;
        let own = docs.or(&format!("The {} `{}`.", sort.pick("type", "attribute"), name.value));
        let syntax = format.map(|format| format.source.docs(&name.value));
        let heading = (!params.is_empty()).then(|| doc("\n# Parameters\n"));
        let line =
            |param: &Param| doc(&format!("- `{}` {}", param.declaration(), param.docs.summary()));
        let lines = params.iter().map(line);
        quote!(#own #syntax #heading #(#lines)*)
    }

    fn value(&self, param: &Param, lifetime: &TokenStream) -> TokenStream {
        let value = self.core.value_of(&param.ty, lifetime);
        if param.is_optional { quote!(::core::option::Option<#value>) } else { value }
    }

    /// `<Kind as AttrKind>`
    fn kind(&self, param: &Param) -> TokenStream {
        let (ty, core) = (&param.ty, self.core.at(param.ty.span()));
        quote_spanned!(near(ty)=> <#ty as #core::AttrKind>)
    }

    /// The Rust value of `param`, which is among the stored `params`.
    fn read(&self, param: &Param, params: &TokenStream) -> TokenStream {
        let (ty, kind, index) = (&param.ty, self.kind(param), index(param));
        if param.is_optional {
            quote!(#kind::from_param(#params[#index]))
        } else {
            quote!(#params[#index].value::<#ty>())
        }
    }

    fn getter(&self, param: &Param) -> TokenStream {
        let ident = &param.ident;
        let docs = param.docs.or(&format!("The parameter `{}`.", case::plain(ident)));
        let (returns, value) =
            (self.value(param, &quote!('static)), self.read(param, &quote!(self.0.params())));
        let assumptions = self.core.assume_kinds([&param.ty]);
        if param.args.recursive.is_present() && param.is_optional {
            let (core, kind) = (self.core, self.kind(param));
            let stored = format_ident!("stored_{ident}", span = near(ident));
            let stored_docs = doc(&format!(
                "[`{ident}`](Self::{ident}) as it is written, with references in it."
            ));
            return quote! {
                #docs
                pub fn #ident(self) -> #returns {
                    #kind::from_param(#core::__private::unfolded(self.0))
                }

                #stored_docs
                pub fn #stored(self) -> #returns {
                    #value
                }
            };
        }
        quote! {
            #docs
            #[inline]
            pub fn #ident(self) -> #returns #assumptions {
                #value
            }
        }
    }

    fn constructors(&self) -> TokenStream {
        let core = self.core;
        let inputs = self.params().map(|param| {
            let (ident, value) = (&param.ident, self.value(param, &quote!('_)));
            quote!(#ident: #value)
        });
        let stored = self.params().map(|param @ Param { ident, ty, .. }| {
            let kind = self.kind(param);
            if param.is_optional {
                quote!(#core::Param::optional::<#ty>(#ident))
            } else {
                quote!(#kind::to_param(#ident))
            }
        });
        let assumptions = core.assume_kinds(self.params().map(|param| &param.ty));
        let (inputs, stored) = (quote!(#(#inputs),*), quote!(&[#(#stored),*]));
        let allow =
            (self.params().count() > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]));
        if self.definition.args.verify.is_none() {
            let docs = doc("The unique instance with these parameters.");
            return quote!(#docs #allow pub fn new(#inputs) -> Self #assumptions { Self(DEF.unchecked(#stored)) });
        }
        let checked = doc(
            "The unique instance with these parameters.\n\n# Errors\nIf the verifier rejects them.",
        );
        let unchecked = doc("Like [`Self::new`], for parameters that are known to be valid.");
        quote! {
            #checked
            #allow
            pub fn new(#inputs) -> #core::Result<Self> #assumptions {
                DEF.checked(#stored).map(Self)
            }

            #unchecked
            #allow
            pub fn new_unchecked(#inputs) -> Self #assumptions {
                Self(DEF.unchecked(#stored))
            }
        }
    }

    /// `static DEF` for a wrong definition.
    pub fn empty_descriptor(&self) -> TokenStream {
        let (core, def) = (self.core, format_ident!("{}Def", self.base));
        quote!(static DEF: #core::#def = #core::#def::new("", "", &[], #core::descriptor::Syntax::AttrList);)
    }

    /// `static DEF` and its registration.
    pub fn descriptor(&self, syntax: &TokenStream) -> TokenStream {
        let Self { definition: Definition { ident, name, args, params, sort, .. }, core, base } =
            self;
        let def = format_ident!("{base}Def");
        let dialect = args.dialect.as_ref().map(|dialect| core.dialect_def(dialect));
        let rows = params.iter().map(|param| self.row(param));
        let type_param = params.iter().filter(|param| param.args.self_type.is_present()).map(index);
        let recursive = params.iter().filter(|param| param.args.recursive.is_present()).map(index);
        // The typed `let` gives a closure its parameter type, and a wrong function one clear error.
        let verify = args.verify.as_ref().map(|verify| {
            quote_spanned!(Span::mixed_site()=> .with_verifier(&|it| {
                let verify: fn(#ident) -> #core::Result = #verify;
                verify(#ident(it))
            }))
        });
        let alias = args.alias.as_ref().map(|alias| {
            quote_spanned!(Span::mixed_site()=> .with_alias(|it| {
                let alias: fn(#ident) -> ::core::option::Option<::std::string::String> = #alias;
                alias(#ident(it))
            }))
        });
        let register = core.register_in(sort.pick("IR_CORE_TYPE_DEFS", "IR_CORE_ATTR_DEFS"));
        quote! {
            use #core::descriptor as __d;

            static DEF: #core::#def = #core::#def::new(#dialect.name(), #name, &[#(#rows),*], #syntax)
                #(.with_type_param(#type_param))* #(.with_recursive_param(#recursive))* #verify #alias;

            #register
            static ENTRY: &#core::#def = &DEF;
        }
    }

    fn row(&self, param: &Param) -> TokenStream {
        let (Param { name, ty, .. }, kind) = (param, self.kind(param));
        let optional = param.is_optional.then(|| quote!(.optional()));
        let default = param.args.default.iter();
        quote!(__d::ParamDef::of::<#ty>(#name) #optional #(.with_default(|| #kind::to_param(#default).to_static()))*)
    }

    fn custom_syntax(&self) -> TokenStream {
        let (ident, core) = (&self.definition.ident, self.core);
        let syntax = quote_spanned!(near(ident)=> <#ident as #core::ParamSyntax>);
        quote!(__d::Syntax::Custom {
            parse: &|p, _| #syntax::parse(p).map(|it| it.0),
            print: &|p, it| #syntax::print(#ident(it), p),
        })
    }

    pub fn format(&self, format: &ParamFormat) -> TokenStream {
        let elements = self.elements(&format.pieces);
        quote!(__d::Syntax::Format(#elements))
    }

    fn elements(&self, pieces: &[Piece]) -> TokenStream {
        let elements = pieces.iter().map(|piece| self.element(piece));
        quote!(&[#(#elements),*])
    }

    fn element(&self, piece: &Piece) -> TokenStream {
        let indices = piece.params().into_iter().map(index);
        let variant = match &piece.kind {
            PieceKind::Literal(text) => quote!(Literal(#text)),
            PieceKind::Whitespace(space) => quote!(#space),
            PieceKind::Param(_) => quote!(Param(#(#indices)*)),
            PieceKind::Qualified(_) => quote!(Qualified(#(#indices)*)),
            PieceKind::List(_) => quote!(Params(&[#(__d::Element::Param(#indices)),*])),
            PieceKind::Struct(members) => {
                let members = self.elements(members);
                quote!(Struct(#members))
            }
            PieceKind::Custom(directive, args) => {
                let (parse, print) =
                    (self.custom_parse(directive, args), self.custom_print(directive, args));
                quote!(Custom(&[#(#indices),*], #parse, #print))
            }
            PieceKind::Group(then, otherwise) => {
                let (then, otherwise) = (self.elements(then), self.elements(otherwise));
                quote!(Group(#then, #otherwise))
            }
        };
        let element = quote!(__d::Element::#variant);
        if piece.is_anchor { quote!(__d::Element::Anchor(&#element)) } else { element }
    }

    fn argument(&self, arg: &Argument, params: &Ident) -> TokenStream {
        match arg {
            Argument::Bound(param) | Argument::Ref(param) => self.read(param, &quote!(#params)),
            Argument::Code(code) => quote!(#code),
        }
    }

    /// `parse` takes what is known already, and returns the rest: one value, or a tuple.
    fn custom_parse(&self, directive: &Type, args: &[Argument]) -> TokenStream {
        let (core, p, params) = (self.core, local("p"), local("_params"));
        let known =
            args.iter().filter(|arg| arg.bound().is_none()).map(|arg| self.argument(arg, &params));
        let bound: Vec<_> = args.iter().filter_map(Argument::bound).collect();
        let names: Vec<_> =
            bound.iter().map(|param| local(&format!("value{}", param.index))).collect();
        let stores = bound.iter().zip(&names).map(|(param, name)| {
            let (ty, index) = (&param.ty, index(param));
            let store = quote_spanned!(near(directive)=> #core::Lend::<#ty>::store);
            if param.is_optional {
                quote!(#params[#index] = #name.as_ref().map_or(#core::Param::Absent, #store);)
            } else {
                quote!(#params[#index] = #store(&#name);)
            }
        });
        let pattern = if let [name] = &names[..] { quote!(#name) } else { quote!((#(#names),*)) };
        let parse =
            quote_spanned!(near(directive)=> let #pattern = <#directive>::parse(#p, #(#known),*)?;);
        quote!(|#p, #params| { #parse #(#stores)* #core::Result::Ok(()) })
    }

    fn custom_print(&self, directive: &Type, args: &[Argument]) -> TokenStream {
        let (p, params) = (local("p"), local("_params"));
        let values = args.iter().map(|arg| self.argument(arg, &params));
        quote_spanned!(near(directive)=> |#p, #params| <#directive>::print(#p, #(#values),*))
    }
}
