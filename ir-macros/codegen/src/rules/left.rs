//! The left side of a rule, and the code that matches it.
//!
//! Each op in the tree is a loop over the orders of its operands, and each test goes on to the next
//! order when it fails. So a commutative op matches either way round, guards included.

use darling::Result;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{FieldPat, Ident, Lit, Member, Pat, Path, Token, Type, token};

use super::is_capitalized;
use crate::args::error_on;
use crate::crate_path::CratePath;
use crate::spans::{local, near};

/// `Name(operands) { getters }.result`, of which all but the name may be left out.
pub(super) struct OpPattern {
    pub path: Path,
    operands: Option<(token::Paren, Vec<Pattern>)>,
    getters: Vec<FieldPat>,
    pub result: Option<Ident>,
}

/// What an operand field must hold.
enum Pattern {
    /// `_` or `..`
    Any(TokenStream),
    /// `x`, or `x @ pattern`
    Bind(Ident, Option<Box<Pattern>>),
    Op(OpPattern),
    /// `0`, `-1.0` or `true`
    Literal(Option<Token![-]>, Lit),
    /// `const(c)` or `const(c: Int)`
    Constant(Ident, Option<Box<Type>>),
    /// `[a, b]`
    List(token::Bracket, Vec<Pattern>),
    /// `Some(x)` or `None`
    Optional(Ident, Option<Box<Pattern>>),
}

fn list(input: ParseStream) -> syn::Result<Vec<Pattern>> {
    Ok(Punctuated::<Pattern, Token![,]>::parse_terminated(input)?.into_iter().collect())
}

impl Parse for OpPattern {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let path: Path = input.parse()?;
        if !is_capitalized(&path) {
            return Err(syn::Error::new_spanned(
                path,
                "expected an op, whose name has a capital letter",
            ));
        }
        let (mut operands, mut getters) = (None, Vec::new());
        if input.peek(token::Paren) {
            let content;
            operands = Some((syn::parenthesized!(content in input), list(&content)?));
        }
        if input.peek(token::Brace) {
            let braces: proc_macro2::Group = input.parse()?;
            if let Pat::Struct(fields) =
                syn::parse::Parser::parse2(Pat::parse_single, quote!(Op #braces))?
            {
                getters.extend(fields.fields);
            }
        }
        let result = input.parse::<Option<Token![.]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { path, operands, getters, result })
    }
}

impl Parse for Pattern {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let content;
        if input.peek(Token![_]) {
            Ok(Self::Any(input.parse::<Token![_]>()?.to_token_stream()))
        } else if input.peek(Token![..]) {
            Ok(Self::Any(input.parse::<Token![..]>()?.to_token_stream()))
        } else if input.peek(Token![-]) || input.peek(Lit) {
            Ok(Self::Literal(input.parse()?, input.parse()?))
        } else if input.peek(token::Bracket) {
            Ok(Self::List(syn::bracketed!(content in input), list(&content)?))
        } else if input.parse::<Option<Token![const]>>()?.is_some() {
            syn::parenthesized!(content in input);
            let name = content.parse()?;
            Ok(Self::Constant(
                name,
                content.parse::<Option<Token![:]>>()?.map(|_| content.parse()).transpose()?,
            ))
        } else {
            let path: Path = input.fork().parse()?;
            if path.is_ident("None") {
                Ok(Self::Optional(input.parse()?, None))
            } else if path.is_ident("Some") {
                let word = input.parse()?;
                syn::parenthesized!(content in input);
                Ok(Self::Optional(word, Some(content.parse()?)))
            } else if is_capitalized(&path)
                || path.get_ident().is_none()
                || input.peek2(token::Paren)
            {
                input.parse().map(Self::Op)
            } else {
                let name = input.parse()?;
                Ok(Self::Bind(
                    name,
                    input.parse::<Option<Token![@]>>()?.map(|_| input.parse()).transpose()?,
                ))
            }
        }
    }
}

enum Step {
    Statement(TokenStream),
    /// The head of a `for` or an `if`, and what follows its block.
    Block(TokenStream, TokenStream),
}

/// Collects the steps of a match, from the root down.
pub(super) struct Matcher<'a> {
    core: &'a CratePath,
    steps: Vec<Step>,
    pub bound: Vec<Ident>,
    temporaries: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(core: &'a CratePath) -> Self {
        Self { core, steps: Vec::new(), bound: Vec::new(), temporaries: 0 }
    }

    /// The code that runs `action` for the first match.
    pub fn around(self, action: TokenStream) -> TokenStream {
        self.steps.into_iter().rev().fold(action, |inner, step| match step {
            Step::Statement(statement) => quote!(#statement #inner),
            Step::Block(head, tail) => quote!(#head { #inner } #tail),
        })
    }

    fn temporary(&mut self, place: Span) -> Ident {
        self.temporaries += 1;
        let mut name = local(&format!("value{}", self.temporaries));
        name.set_span(name.span().located_at(place));
        name
    }

    /// Goes on only if `condition` holds, which may be a `let`.
    fn test(&mut self, condition: TokenStream, reason: &str) {
        self.steps
            .push(Step::Block(quote!(if #condition), quote!(else { rw.decline::<()>(#reason); })));
    }

    pub fn guard(&mut self, guard: &TokenStream) {
        let core = self.core;
        self.steps
            .push(Step::Statement(quote!(#[allow(unused_variables)] let ir: &#core::Ir = rw;)));
        self.test(guard.clone(), &format!("`{guard}` does not hold"));
    }

    /// A name that is bound again must be bound to the same thing.
    pub fn bind(&mut self, name: &Ident, value: TokenStream) {
        if self.bound.contains(name) {
            self.test(
                quote_spanned!(near(name)=> #name == #value),
                &format!("the two `{name}` differ"),
            );
        } else {
            self.bound.push(name.clone());
            self.steps.push(Step::Statement(quote!(let #name = #value;)));
        }
    }

    pub fn op(&mut self, pattern: &OpPattern, op: &Ident) -> Result<()> {
        for FieldPat { member, pat, .. } in &pattern.getters {
            let Member::Named(getter) = member else {
                return Err(error_on(member, "expected the name of a field"));
            };
            let value = quote_spanned!(near(getter)=> #op.#getter(rw));
            match &**pat {
                Pat::Ident(it)
                    if it.subpat.is_none()
                        && !it.ident.to_string().starts_with(char::is_uppercase) =>
                {
                    self.bind(&it.ident, value);
                }
                _ => self.test(
                    quote!(let #pat = #value),
                    &format!("`{getter}` is not `{}`", pat.to_token_stream()),
                ),
            }
        }
        let Some((parentheses, operands)) = &pattern.operands else { return Ok(()) };
        let (names, span) =
            (self.names(operands, parentheses.span.join()), near(&parentheses.span.join()));
        let comma = matches!(operands[..], [_]).then(|| quote!(,));
        let head = quote_spanned!(span=> for (#(#names),* #comma) in __rule::operands(#op, rw));
        self.steps.push(Step::Block(head, TokenStream::new()));
        operands.iter().zip(&names).try_for_each(|(operand, name)| self.value(operand, name))
    }

    /// What stands for each of `patterns` where a tuple or slice is taken apart.
    fn names(&mut self, patterns: &[Pattern], place: Span) -> Vec<TokenStream> {
        let name = |pattern: &Pattern| match pattern {
            Pattern::Any(tokens) => tokens.clone(),
            Pattern::Op(op) => self.temporary(op.path.span()).to_token_stream(),
            _ => self.temporary(place).to_token_stream(),
        };
        patterns.iter().map(name).collect()
    }

    fn value(&mut self, pattern: &Pattern, value: &TokenStream) -> Result<()> {
        let some = quote!(::core::option::Option::Some);
        match pattern {
            Pattern::Any(_) => {}
            Pattern::Bind(name, inner) => {
                inner.iter().try_for_each(|inner| self.value(inner, value))?;
                self.bind(name, quote!(::core::clone::Clone::clone(&#value)));
            }
            Pattern::Op(pattern @ OpPattern { path, result, .. }) => {
                let op = self.temporary(path.span());
                let find = match result {
                    None => quote_spanned!(near(path)=> __rule::result_of::<#path>(#value, rw)),
                    Some(result) => {
                        quote_spanned!(near(path)=> __rule::defined_by::<#path>(#value, rw).filter(|it| it.#result(rw) == #value))
                    }
                };
                let name = crate::docs::source_text(path);
                self.test(
                    quote!(let #some(#op) = #find),
                    &format!("an operand is not from `{name}`"),
                );
                self.steps.push(Step::Statement(quote!(let _ = #op;)));
                self.op(pattern, &op)?;
            }
            Pattern::Literal(sign, literal) => {
                let test = match literal {
                    Lit::Int(_) => quote!(is_integer(#value, rw, #sign #literal)),
                    Lit::Float(_) => quote!(is_float(#value, rw, #sign #literal)),
                    Lit::Bool(_) => quote!(is_integer(#value, rw, #sign #literal as i128)),
                    _ => {
                        return Err(error_on(literal, "a constant is a number, `true` or `false`"));
                    }
                };
                let text = quote!(#sign #literal).to_string().replace(' ', "");
                self.test(quote!(__rule::#test), &format!("an operand is not the constant {text}"));
            }
            Pattern::Constant(name, ty) => {
                let constant = self.temporary(name.span());
                let find = match ty {
                    Some(ty) => quote_spanned!(near(ty)=> #value.constant_as::<#ty>(rw)),
                    None => quote_spanned!(near(name)=> #value.constant(rw)),
                };
                self.test(
                    quote!(let #some(#constant) = #find),
                    &format!("`{name}` is no such constant"),
                );
                self.bind(name, constant.to_token_stream());
            }
            Pattern::List(brackets, items) => {
                let names = self.names(items, brackets.span.join());
                let test =
                    quote_spanned!(near(&brackets.span.join())=> let [#(#names),*] = #value[..]);
                self.test(test, "a list of operands has another length");
                items.iter().zip(&names).try_for_each(|(item, name)| self.value(item, name))?;
            }
            Pattern::Optional(word, None) => {
                self.test(
                    quote_spanned!(near(word)=> #value.is_none()),
                    "an optional operand is there",
                );
            }
            Pattern::Optional(word, Some(inner)) => {
                let name = self.names(std::slice::from_ref(inner), word.span()).remove(0);
                self.test(
                    quote_spanned!(near(word)=> let #some(#name) = #value),
                    "an optional operand is absent",
                );
                self.value(inner, &name)?;
            }
        }
        Ok(())
    }
}
