//! The right side of a rule: Rust, in which `MyOp(..)` builds an op.

use darling::Result;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Path, Token, token};

use super::is_capitalized;
use crate::crate_path::CratePath;
use crate::spans::{local, near};

pub(super) struct Builder<'a> {
    pub core: &'a CratePath,
    /// The op that is replaced.
    pub op: &'a Ident,
    pub is_conversion: bool,
}

enum Term {
    /// What an op's `build` gives.
    Op(TokenStream),
    Other(TokenStream),
}

impl Builder<'_> {
    pub fn replacement(&self, right: &TokenStream) -> Result<TokenStream> {
        let parser = |input: ParseStream| self.term(input, true);
        let (Term::Op(code) | Term::Other(code)) = parser.parse2(right.clone())?;
        Ok(code)
    }

    /// The type of the replaced op's result.
    fn result_type(&self) -> TokenStream {
        let op = self.op;
        let ty = quote!(__rule::result_type(#op, rw));
        if self.is_conversion { quote!(rw.converted_type(#ty)?) } else { ty }
    }

    fn arguments(&self, input: ParseStream) -> syn::Result<Vec<TokenStream>> {
        let (core, mut all) = (self.core, Vec::new());
        while !input.is_empty() {
            all.push(match self.term(input, false)? {
                Term::Op(op) => quote_spanned!(near(&op)=> #core::BuildOp::value(#op, rw)),
                Term::Other(code) => code,
            });
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(all)
    }

    fn term(&self, input: ParseStream, is_whole: bool) -> syn::Result<Term> {
        let content;
        let ahead = input.fork();
        let is_op = ahead.call(Path::parse_mod_style).is_ok_and(|it| is_capitalized(&it))
            && ahead.peek(token::Paren);
        Ok(Term::Other(if is_op {
            return self.op(input);
        } else if input.parse::<Option<Token![_]>>()?.is_some() {
            self.result_type()
        } else if input.peek(Token![const]) && input.peek2(token::Paren) {
            let word: Token![const] = input.parse()?;
            syn::parenthesized!(content in input);
            let parts = Punctuated::<Expr, Token![,]>::parse_terminated(&content)?;
            let (value, ty) = match Vec::from_iter(&parts)[..] {
                [value] => (value, self.result_type()),
                [value, ty] => (value, ty.to_token_stream()),
                _ => {
                    return Err(syn::Error::new(
                        word.span,
                        "expected `const(value)` or `const(value, type)`",
                    ));
                }
            };
            let (op, parts) = (self.op, local("parts"));
            quote_spanned!(near(value)=> { let #parts = (#value, #ty); __rule::constant(rw, #op, #parts.0, #parts.1.into())? })
        } else if input.peek(token::Bracket) {
            let brackets = syn::bracketed!(content in input);
            let (items, borrow) = (self.arguments(&content)?, (!is_whole).then(|| quote!(&)));
            quote_spanned!(near(&brackets.span.join())=> #borrow [#(#items),*])
        } else {
            input.parse::<Expr>()?.to_token_stream()
        }))
    }

    /// `Name(arguments)`, with calls of its builder's methods, and then perhaps `.result`.
    fn op(&self, input: ParseStream) -> syn::Result<Term> {
        let (core, path) = (self.core, input.call(Path::parse_mod_style)?);
        let call = |input: ParseStream| {
            let content;
            syn::parenthesized!(content in input);
            self.arguments(&content)
        };
        let arguments = call(input)?;
        let mut op = quote_spanned!(near(&path)=> #path::build(#(#arguments),*));
        while input.parse::<Option<Token![.]>>()?.is_some() {
            let name: Ident = input.parse()?;
            if !input.peek(token::Paren) {
                return Ok(Term::Other(
                    quote_spanned!(near(&name)=> #core::BuildOp::create(#op, rw).#name(rw)),
                ));
            }
            let arguments = call(input)?;
            op = quote!(#op.#name(#(#arguments),*));
        }
        Ok(Term::Op(op))
    }
}
