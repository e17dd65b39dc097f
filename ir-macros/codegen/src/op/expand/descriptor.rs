//! The `OpDecl` that the library's loops read.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::{Generator, near};
use crate::args::Code;
use crate::op::model::{Arity, Field, Promise, Role, Sort};

/// `name: &[..],`, unless the list is empty as in `OpDecl::EMPTY`.
fn table(name: &str, rows: impl IntoIterator<Item = TokenStream>) -> Option<TokenStream> {
    let (name, rows) = (format_ident!("{name}"), rows.into_iter().collect::<Vec<_>>());
    (!rows.is_empty()).then(|| quote!(#name: &[#(#rows),*],))
}

/// `name: Some(..),`, if there is a value.
fn optional(name: &str, value: Option<TokenStream>) -> Option<TokenStream> {
    let name = format_ident!("{name}");
    value.map(|value| quote!(#name: ::core::option::Option::Some(#value),))
}

impl Generator<'_> {
    pub(super) fn declaration(&self) -> TokenStream {
        let Self { op, core, .. } = self;
        let (ident, name, args) = (&op.ident, &op.name, &op.args);
        let rows = |role, row: fn(&Self, &Field) -> TokenStream| {
            op.with_role(role).map(move |field| row(self, field))
        };
        let segments = op.fields.iter().filter_map(|field| field.args.segments.as_ref());
        let segments =
            segments.map(|name| quote!(__d::PropertyDef::of::<::std::vec::Vec<i32>>(#name)));
        let own = (op.sort == Sort::Op).then(|| {
            let dialect = optional("dialect", Some(core.dialect_def(&self.dialect_alias().into())));
            let source = quote_spanned!(near(ident)=> (::core::file!(), ::core::line!()));
            let (families, traits) = (table("families", self.memberships()), table("traits", self.traits()));
            let verifiers = [("verify_signature", &args.verify_signature), ("verify", &args.verify)];
            let verifiers = verifiers.map(|(name, code)| optional(name, code.as_ref().map(|it| self.verifier(it))));
            let constants = table("constants", op.constants.iter().map(Self::constant_row));
            quote!(#dialect name: #name, source: #source, #families #constants #traits #(#verifiers)* hook_traits: #ident::__HOOK_TRAITS,)
        });
        // A family's tables are never read. They are here so that rustc checks them once, where they
        // stand, which it cannot do before generic parameters are filled in.
        let fields = op.generics.params.is_empty().then(|| {
            let tables = [
                table("operands", rows(Role::Operand, Self::value)),
                table("results", rows(Role::Result, Self::value)),
                table("attrs", rows(Role::Attr, Self::property).chain(segments)),
                table("regions", rows(Role::Region, Self::region)),
                table("successors", rows(Role::Successor, Self::successor)),
                table("arguments", rows(Role::Argument, Self::argument_field)),
                table("relations", op.values().flat_map(|field| self.relations(field))),
            ];
            quote!(#(#tables)*)
        });
        let entries = [
            args.equal_segments.is_present().then(|| quote!(equal_segments: true,)),
            optional(
                "default_dialect",
                args.default_dialect.as_ref().map(|it| core.dialect_def(it)),
            ),
            optional("verify_regions", args.verify_regions.as_ref().map(|it| self.verifier(it))),
            optional("on_build", args.on_build.as_ref().map(|it| self.completer(it))),
            optional("fold", args.fold.as_ref().map(|it| self.folder(it))),
            optional("names", args.names.as_ref().map(|it| self.namer(it))),
            self.syntax().map(|syntax| quote!(syntax: #syntax,)),
        ];
        let base = op.base().map(|base| self.as_family(base));
        let rest = base.map_or(quote!(__d::OpDecl::EMPTY), |base| quote!(#base::DEFAULTS));
        quote!(__d::OpDecl { #own #fields #(#entries)* ..#rest })
    }

    /// The rows for its families and its own traits.
    pub(super) fn traits(&self) -> Vec<TokenStream> {
        let families = self.op.families.iter().map(|it| it.family.path.to_token_stream());
        let all = families.chain(self.op.args.traits.0.iter().map(ToTokens::to_token_stream));
        all.map(|it| quote!(__d::TraitDef::of::<#it>())).collect()
    }

    /// The entries that register the op's `promises`.
    pub(super) fn promises(&self) -> TokenStream {
        let (core, op, register) =
            (self.core, &self.op.ident, self.core.register_in("IR_CORE_MODELS"));
        let entry = |Promise { interface, provider }: &_| {
            let interface = quote_spanned!(near(interface)=> dyn #interface);
            quote! {
                const _: () = {
                    #register
                    static PROMISE: #core::Model = #core::Model::promise::<#interface, #op>(#provider);
                };
            }
        };
        self.op.args.promises.0.iter().map(entry).collect()
    }

    fn arity(&self, field: &Field) -> TokenStream {
        match field.arity {
            Arity::Single => quote!(__d::Arity::Single),
            Arity::Optional => quote!(__d::Arity::Optional),
            Arity::Variadic => quote!(__d::Arity::Variadic),
            Arity::Nested => {
                // The attributes that hold inner lengths follow the declared ones.
                let earlier = self.op.fields.iter().take_while(|other| *other != field);
                let earlier = earlier.filter(|other| other.arity == Arity::Nested).count();
                let slot =
                    Literal::usize_unsuffixed(self.op.with_role(Role::Attr).count() + earlier);
                quote!(__d::Arity::Nested(#slot))
            }
        }
    }

    pub(super) fn value(&self, field: &Field) -> TokenStream {
        let Field { name, ty, args, .. } = field;
        let arity = (field.arity != Arity::Single).then(|| self.arity(field)).into_iter();
        let accesses = [
            (args.read, "READ"),
            (args.write, "WRITE"),
            (args.overwrite, "OVERWRITE"),
            (args.free, "FREE"),
            (args.elementwise, "ELEMENTWISE"),
            (args.shape_only, "SHAPE_ONLY"),
        ];
        let accesses = accesses.iter().filter(|(flag, _)| flag.is_present());
        let accesses = accesses.map(|(_, access)| format_ident!("{access}"));
        let storage = [
            self.key_of(args.in_place_of.as_ref()).map(|key| quote!(InPlaceOf(#key))),
            self.key_of(args.view_of.as_ref()).map(|key| quote!(ViewOf(#key))),
            args.alloc.is_present().then(|| quote!(Alloc)),
        ];
        let (storage, print_as) = (storage.iter().flatten(), args.print_as.iter());
        let statics = self.op.statics_of(field).map(super::index).into_iter();
        quote! {
            __d::ValueDef::of::<#ty>(#name)
                #(.arity(#arity))*
                #(.access(__d::Access::#accesses))*
                #(.storage(__d::Storage::#storage))*
                #(.print_as(#print_as))*
                #(.statics(#statics))*
        }
    }

    fn property(&self, field: &Field) -> TokenStream {
        let (core, name, ty) = (self.core, &field.name, &field.ty);
        let is_optional = field.arity == Arity::Optional || field.is_unit();
        let optional = is_optional.then(|| quote!(.optional()));
        let native = field.args.native.is_present().then(|| quote!(.native()));
        let default = field.args.default.iter();
        quote! {
            __d::PropertyDef::of::<#ty>(#name) #optional #native
                #(.default(|| #core::Attr::of::<#ty>(#default)))*
        }
    }

    fn region(&self, field: &Field) -> TokenStream {
        let (name, args) = (&field.name, &field.args);
        let arity = (field.arity != Arity::Single).then(|| self.arity(field)).into_iter();
        let terminator = args.terminator.as_ref().or(args.implicit_terminator.as_ref());
        let core = self.core;
        let terminator =
            optional("terminator", terminator.map(|op| quote!(#core::OpDef::of::<#op>)));
        let is_implicit = args.implicit_terminator.is_some();
        let flags = [
            (args.single_block.is_present() || is_implicit, "single_block"),
            (is_implicit, "implicit_terminator"),
            (args.no_terminator.is_present(), "no_terminator"),
            (args.no_arguments.is_present(), "no_arguments"),
            (args.graph.is_present(), "graph"),
        ];
        let flags = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, it)| format_ident!("{it}"));
        let print_as = optional("print_as", args.print_as.as_ref().map(ToTokens::to_token_stream));
        quote! {
            __d::RegionDef { #(arity: #arity,)* #terminator #print_as #(#flags: true,)* ..__d::RegionDef::new(#name) }
        }
    }

    fn successor(&self, field: &Field) -> TokenStream {
        let (name, arity) = (&field.name, self.arity(field));
        let operands = optional("operands", self.key_of(field.args.operands.as_ref()));
        let operands = operands.unwrap_or_else(|| quote!(operands: ::core::option::Option::None));
        quote!(__d::SuccessorDef { name: #name, arity: #arity, #operands })
    }

    fn key_of(&self, ident: Option<&syn::Ident>) -> Option<TokenStream> {
        self.op.field(ident?).map(|field| self.key(field))
    }

    // The typed `let` in these closures gives a user's closure its parameter types, and a wrong
    // function one error that shows the right signature.

    pub(super) fn verifier(&self, verify: &Code) -> TokenStream {
        let (core, op) = (self.core, &self.op.ident);
        quote_spanned!(Span::mixed_site()=> &|op, ir| {
            let verify: fn(#op, &#core::Ir) -> #core::Result = #verify;
            verify(#op(op), ir)
        })
    }

    fn completer(&self, on_build: &Code) -> TokenStream {
        let (core, op) = (self.core, &self.op.ident);
        quote_spanned!(Span::mixed_site()=> |op, ir| {
            let on_build: fn(#op, &mut #core::Ir) -> #core::Result = #on_build;
            on_build(#op(op), ir)
        })
    }

    fn folder(&self, fold: &Code) -> TokenStream {
        let (core, op) = (self.core, &self.op.ident);
        let convert = quote_spanned!(near(fold)=> .map(::core::convert::Into::into));
        quote_spanned!(Span::mixed_site()=> |op, ir| {
            let fold: fn(#op, &mut #core::Ir) -> ::core::option::Option<_> = #fold;
            fold(#op(op), ir) #convert
        })
    }

    fn namer(&self, name: &Code) -> TokenStream {
        let (core, op) = (self.core, &self.op.ident);
        quote_spanned!(Span::mixed_site()=> |op, ir, names| {
            let name: fn(#op, &#core::Ir, &mut #core::Names) = #name;
            name(#op(op), ir, names);
        })
    }

    /// The model of `Speculation` that `speculatable = ..` stands for.
    pub(super) fn speculation(&self) -> Option<TokenStream> {
        let (core, op, test) = (self.core, &self.op.ident, self.op.args.speculatable.as_ref()?);
        let (register, reminder) =
            (core.register_in("IR_CORE_MODELS"), crate::interface::reminder());
        let (ir, function) = (super::local("ir"), super::local("function"));
        Some(quote! {
            const _: () = {
                impl #core::Speculation for #op {
                    fn is_speculatable(&self, #ir: &#core::Ir) -> ::core::primitive::bool {
                        let #function: fn(#op, &#core::Ir) -> ::core::primitive::bool = #test;
                        #function(*self, #ir)
                    }

                    #reminder {}
                }

                #register
                static MODEL: #core::Model = #core::Model::of::<dyn #core::Speculation, #op>();
            };
        })
    }

    /// The entry that registers the op's `canonicalize`.
    pub(super) fn canonicalizer(&self) -> Option<TokenStream> {
        let (core, op, patterns) = (self.core, &self.op.ident, &self.op.args.canonicalize.0);
        let (set, register) = (super::local("set"), core.register_in("IR_CORE_CANONICALIZERS"));
        (!patterns.is_empty()).then(|| {
            quote! {
                const _: () = {
                    #register
                    static PATTERNS: #core::__private::Canonicalizer =
                        (<#op as #core::OpClass>::CLASS, |#set| { #(#set.add(#patterns);)* });
                };
            }
        })
    }
}
