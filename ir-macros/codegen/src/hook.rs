//! What a dialect's hook receives for each of the dialect's ops.
//!
//! The input is plain tokens, so that a `macro_rules!` can match it:
//!
//! ```text
//! op = Scale,
//! args = [the tokens in `hook(..)`],
//! name = "scale",
//! dialect = Img,
//! core = ::ir_core,
//! traits = [Pure],
//! fields = [operand(read) single input: Shaped<AnyFloat>, attr() optional factor: f64],
//! ```
//!
//! A procedural macro parses it into an [`OpDescription`].

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Meta, Path, Token, Type, bracketed, parenthesized};

pub use crate::op::{Arity, Role};

/// An op, as its dialect's hook sees it.
///
/// ```
/// use ir_macros_codegen::hook::{OpDescription, Role};
///
/// let op: OpDescription = syn::parse_quote! {
///     op = Neg, args = [], name = "neg", dialect = Demo, core = ::ir_core, traits = [Pure],
///     fields = [operand(read) single input: AnyType],
/// };
/// assert_eq!(op.fields[0].role, Role::Operand);
/// ```
#[non_exhaustive]
pub struct OpDescription {
    /// The op's handle.
    pub ident: Ident,
    /// The tokens in the op's `hook(..)`.
    pub args: TokenStream,
    /// The op's name, without the dialect's prefix.
    pub name: LitStr,
    /// The dialect, as the op names it.
    pub dialect: Path,
    /// The path of `ir-core` where the op stands.
    pub core: Path,
    /// The op's `traits(..)`.
    pub traits: Vec<Type>,
    /// The op's fields, in order.
    pub fields: Vec<FieldDescription>,
}

/// One field of an [`OpDescription`].
#[non_exhaustive]
pub struct FieldDescription {
    /// Whether it is an operand, a result, ..
    pub role: Role,
    /// The arguments of its attribute, such as `read` and `same_type = lhs`.
    pub args: Vec<Meta>,
    /// How many members it has.
    pub arity: Arity,
    /// Its name, which is also its accessor's.
    pub ident: Ident,
    /// Its type, without the `Option` or `Vec` that gave the arity.
    pub ty: Type,
}

impl ToTokens for OpDescription {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { ident, args, name, dialect, core, traits, fields } = self;
        tokens.extend(quote! {
            op = #ident,
            args = [#args],
            name = #name,
            dialect = #dialect,
            core = #core,
            traits = [#(#traits),*],
            fields = [#(#fields),*],
        });
    }
}

impl ToTokens for FieldDescription {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { role, args, arity, ident, ty } = self;
        let [role, arity] = [role.word(), arity.word()].map(|word| Ident::new(word, ident.span()));
        tokens.extend(quote!(#role(#(#args),*) #arity #ident: #ty));
    }
}

impl Parse for OpDescription {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self {
            ident: entry(input, "op", Parse::parse)?,
            args: entry(input, "args", |input| in_brackets(input, Parse::parse))?,
            name: entry(input, "name", Parse::parse)?,
            dialect: entry(input, "dialect", Parse::parse)?,
            core: entry(input, "core", Parse::parse)?,
            traits: entry(input, "traits", |input| in_brackets(input, list))?,
            fields: entry(input, "fields", |input| in_brackets(input, list))?,
        })
    }
}

impl Parse for FieldDescription {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let role = one_of(input, &Role::ALL, Role::word)?;
        let args;
        parenthesized!(args in input);
        let arity = one_of(input, &Arity::ALL, Arity::word)?;
        let ident = input.parse()?;
        input.parse::<Token![:]>()?;
        Ok(Self { role, args: list(&args)?, arity, ident, ty: input.parse()? })
    }
}

type Parser<T> = fn(ParseStream) -> syn::Result<T>;

fn entry<T>(input: ParseStream, key: &'static str, value: Parser<T>) -> syn::Result<T> {
    one_of(input, &[key], |key| key)?;
    input.parse::<Token![=]>()?;
    let value = value(input)?;
    input.parse::<Token![,]>()?;
    Ok(value)
}

fn in_brackets<T>(input: ParseStream, value: Parser<T>) -> syn::Result<T> {
    let content;
    bracketed!(content in input);
    value(&content)
}

fn list<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    Ok(Punctuated::<T, Token![,]>::parse_terminated(input)?.into_iter().collect())
}

fn one_of<T: Copy>(input: ParseStream, all: &[T], word: fn(T) -> &'static str) -> syn::Result<T> {
    let found: Ident = input.parse()?;
    all.iter().copied().find(|it| found == word(*it)).ok_or_else(|| {
        let words: Vec<_> = all.iter().copied().map(word).collect();
        syn::Error::new(found.span(), format!("expected `{}`", words.join("` or `")))
    })
}
