//! `#[attribute]` on an enum: one of its cases, or a set of bit flags.

use darling::error::Accumulator;
use darling::util::Flag;
use darling::{Error, FromMeta, Result};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Fields, Ident, ItemEnum, Path, Variant, parse_quote};

use super::expand::Generator;
use super::model::Definition;
use super::{Sort, checked};
use crate::args::{self, Text, error_at, error_on};
use crate::case;
use crate::checks::{at_most_one, place};
use crate::crate_path::CratePath;
use crate::docs::{Docs, doc};
use crate::format::is_keyword;
use crate::spans::near;
use crate::suggest::suggest;

#[derive(Default, FromMeta)]
struct Args {
    dialect: Option<Path>,
    name: Option<Text>,
    format: Option<Text>,
    integer: Option<Ident>,
    keyword: Flag,
    flags: Flag,
    separator: Option<Text>,
    quoted: Flag,
    #[darling(rename = "crate")]
    core: CratePath,
}

/// The arguments of `#[case(..)]`.
#[derive(Default, FromMeta)]
struct CaseArgs {
    name: Option<Text>,
}

struct Enum {
    /// The item without its `#[case(..)]` attributes.
    item: ItemEnum,
    keywords: Vec<Text>,
    args: Args,
}

pub(super) fn expand(args: TokenStream, item: ItemEnum) -> TokenStream {
    let mut errors = Error::accumulator();
    let it = Enum::parse(args, item, &mut errors);
    let storage = errors.finish().and_then(|()| it.check()).and_then(|()| it.storage());
    let (storage, errors) = match storage {
        Ok(storage) => (storage, None),
        Err(errors) => (it.stored_as(&quote!(Keyword<Self>)), Some(errors.write_errors())),
    };
    let (ident, core) = (&it.item.ident, &it.args.core);
    let definition = if it.args.flags.is_present() { it.flags() } else { it.cases() };
    quote! {
        #definition
        #core::__enum_conversions!(#ident);
        #storage
        #errors
    }
}

impl Enum {
    fn parse(args: TokenStream, mut item: ItemEnum, errors: &mut Accumulator) -> Self {
        let args = args::parse_leniently(args, errors);
        if !item.generics.params.is_empty() {
            errors.push(error_on(
                &item.generics,
                "an attribute cannot be generic; remove the parameters",
            ));
            item.generics = syn::Generics::default();
        }
        let keyword = |variant: &mut Variant| {
            if !matches!(variant.fields, Fields::Unit) {
                let message =
                    "a case has no fields; for parameters, put `#[attribute]` on a struct";
                errors.push(error_on(&variant.fields, message));
                variant.fields = Fields::Unit;
            }
            let own: Vec<_> =
                variant.attrs.extract_if(.., |attr| attr.path().is_ident("case")).collect();
            let CaseArgs { name } = args::parse_member("case", &own, errors);
            name.unwrap_or_else(|| Text {
                value: case::snake(&variant.ident),
                span: variant.ident.span(),
            })
        };
        let keywords = item.variants.iter_mut().map(keyword).collect();
        Self { item, keywords, args }
    }

    fn check(&self) -> Result<()> {
        let mut errors = Error::accumulator();
        for rule in [
            Self::has_one_storage,
            Self::separator_suits,
            Self::keywords_are_distinct,
            Self::numbers_fit,
        ] {
            errors.handle(rule(self));
        }
        errors.finish()
    }

    fn has_one_storage(&self) -> Result<()> {
        let args = &self.args;
        let ways = [
            ("dialect", args.dialect.as_ref().map(Spanned::span)),
            ("integer", args.integer.as_ref().map(Ident::span)),
            ("keyword", place(args.keyword)),
        ];
        if ways.iter().all(|(_, span)| span.is_none()) {
            let message = "say how the enum is stored: `dialect = MyDialect` for an attribute of its own, \
                           `integer = I64` for a number, or `keyword` for a string";
            return Err(error_at(Span::call_site(), message));
        }
        match args.name.as_ref().or(args.format.as_ref()) {
            Some(text) if args.dialect.is_none() => Err(error_at(
                text.span,
                "only an enum with a `dialect` has a name and a format; remove this",
            )),
            _ => at_most_one(&ways),
        }
    }

    fn separator_suits(&self) -> Result<()> {
        if let Some(span) = place(self.args.quoted).filter(|_| !self.args.flags.is_present()) {
            return Err(error_at(span, "only `flags` are `quoted`; add `flags`, or remove this"));
        }
        match &self.args.separator {
            Some(it) if !self.args.flags.is_present() => {
                Err(error_at(it.span, "only `flags` have a separator; add `flags`, or remove this"))
            }
            Some(it) if !matches!(it.value.trim(), "," | "|") => {
                Err(error_at(it.span, "a separator is `,` or `|`, with any spaces around it"))
            }
            _ => Ok(()),
        }
    }

    fn keywords_are_distinct(&self) -> Result<()> {
        if self.keywords.is_empty() {
            return Err(error_on(&self.item.ident, "an enum needs at least one case; add one"));
        }
        for (i, Text { value, span }) in self.keywords.iter().enumerate() {
            if self.keywords[..i].iter().any(|earlier| earlier.value == *value) {
                let message = format!(
                    "another case is spelled `{value}`; rename one with `#[case(name = \"..\")]`"
                );
                return Err(error_at(*span, message));
            }
            if self.args.flags.is_present() && !is_keyword(value) {
                return Err(error_at(
                    *span,
                    "a flag is spelled as a keyword; use letters, digits and `_`",
                ));
            }
        }
        Ok(())
    }

    fn numbers_fit(&self) -> Result<()> {
        let mut numbers =
            self.item.variants.iter().filter_map(|it| Some(&it.discriminant.as_ref()?.1));
        match numbers.find(|it| matches!(it, Expr::Unary(it) if matches!(it.op, syn::UnOp::Neg(_))))
        {
            Some(negative) => Err(error_on(negative, "the number of a case cannot be negative")),
            None => Ok(()),
        }
    }

    /// The impl of `AttrKind`.
    fn storage(&self) -> Result<TokenStream> {
        const INTEGERS: [(&str, u32); 4] = [("I8", 8), ("I16", 16), ("I32", 32), ("I64", 64)];
        match (&self.args.dialect, &self.args.integer) {
            (Some(dialect), _) => self.own_attribute(dialect),
            (_, Some(integer)) => match INTEGERS.iter().find(|(name, _)| integer == name) {
                Some(&(_, width)) => {
                    let storage = self.stored_as(&quote!(StoredAsInteger<Self, #width>));
                    let check = self.cases_fit(width);
                    Ok(quote!(#storage #check))
                }
                None => {
                    let hint = suggest(&integer.to_string(), INTEGERS.map(|(name, _)| name));
                    Err(error_on(
                        integer,
                        format!("an enum cannot be stored as `{integer}`; {hint}"),
                    ))
                }
            },
            _ => Ok(self.stored_as(&quote!(Keyword<Self>))),
        }
    }

    /// Has the compiler check that each number fits in `width` bits. It may be any expression.
    fn cases_fit(&self, width: u32) -> Option<TokenStream> {
        let (ident, core) = (&self.item.ident, &self.args.core);
        let checks = self.item.variants.iter().enumerate().map(|(index, variant)| {
            let (span, core) = (near(&variant.ident), core.at(variant.ident.span()));
            let fits = quote!(<#ident as #core::Enum>::DEF.cases()[#index].1 >> #width == 0);
            quote_spanned!(span=> #core::__private::case_fits::<{ #fits }>();)
        });
        (width < 64).then(|| quote!(const _: () = { #(#checks)* };))
    }

    fn stored_as(&self, kind: &TokenStream) -> TokenStream {
        let (ident, core) = (&self.item.ident, &self.args.core);
        quote!(#core::__attr_kind_as!(#ident, #core::#kind);)
    }

    /// An attribute whose one parameter, `value`, is the enum.
    fn own_attribute(&self, dialect: &Path) -> Result<TokenStream> {
        let (ident, Args { name, format, core, .. }) = (&self.item.ident, &self.args);
        let (name, format) = (name.iter(), format.iter());
        let args =
            quote!(dialect = #dialect, crate = #core, #(name = #name,)* #(format = #format,)*);
        let item = parse_quote!(struct #ident { value: #core::Keyword<#ident> });
        let mut errors = Error::accumulator();
        let definition = Definition::parse(Sort::Attr, args, item, &mut errors);
        let format = errors.finish().and_then(|()| checked(&definition))?;
        let generator = Generator::new(&definition);
        let descriptor = format.map(|format| generator.descriptor(&generator.format(&format)));
        let words = generator.words();
        Ok(quote! {
            const _: () = {
                #descriptor
                #core::__enum_attr!(#ident, DEF, #words);
            };
        })
    }

    fn cases(&self) -> TokenStream {
        let Self { item, keywords, args: Args { core, .. } } = self;
        let ident = &item.ident;
        let cases: Vec<_> = item.variants.iter().map(|variant| &variant.ident).collect();
        let mut item = item.clone();
        for (variant, keyword) in item.variants.iter_mut().zip(keywords) {
            if Docs::others(&variant.attrs).count() == variant.attrs.len() {
                let text = format!(" `{}`", keyword.value);
                variant.attrs.push(parse_quote!(#[doc = #text]));
            }
        }
        quote! {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #item

            impl #core::Enum for #ident {
                const DEF: &'static #core::EnumDef = &#core::EnumDef::new(&[#((#keywords, #ident::#cases as u64)),*]);

                #[inline]
                fn to_bits(self) -> u64 {
                    self as u64
                }

                #[inline]
                fn from_bits(bits: u64) -> ::core::option::Option<Self> {
                    #(if bits == #ident::#cases as u64 { return ::core::option::Option::Some(#ident::#cases); })*
                    ::core::option::Option::None
                }
            }
        }
    }

    fn flags(&self) -> TokenStream {
        let Self { item: ItemEnum { attrs, vis, ident, variants, .. }, keywords, args } = self;
        let (core, separator) = (&args.core, args.separator.as_ref().map_or(" | ", |it| &it.value));
        let names: Vec<_> =
            variants.iter().map(|variant| case::screaming(&variant.ident)).collect();
        let constants = variants.iter().zip(keywords).enumerate().map(|(i, (variant, keyword))| {
            let bits = match (&variant.discriminant, names[..i].last()) {
                (Some((_, bits)), _) => quote!(#bits),
                (None, Some(previous)) => quote!((Self::#previous.0 + 1).next_power_of_two()),
                (None, None) => quote!(1),
            };
            let (docs, name) =
                (Docs::of(&variant.attrs).or(&format!("`{}`", keyword.value)), &names[i]);
            quote!(#docs pub const #name: Self = Self(#bits);)
        });
        let quoted = args.quoted.is_present().then(|| quote!(, true));
        let note = doc("\nA set of flags: combine them with `|` and `&`.");
        quote! {
            #(#attrs)*
            #note
            #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
            #vis struct #ident(u64);

            #[allow(dead_code)]
            impl #ident {
                #(#constants)*
            }

            #core::__flags!(#ident, &[#((#keywords, #ident::#names.0)),*], #separator #quoted);
        }
    }
}
