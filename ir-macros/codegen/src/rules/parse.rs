//! Reads the statements of `rules!`. Each ends in `;`, so a wrong one is left out alone.

use darling::FromMeta;
use darling::error::Accumulator;
use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Ident, Result, Token, Visibility};

use super::{Rule, Rules, Set};
use crate::crate_path::CratePath;
use crate::suggest::suggest;

pub(super) fn rules(input: TokenStream, errors: &mut Accumulator) -> Rules {
    let (tokens, mut rules) = (Vec::from_iter(input), Rules::default());
    let is_end = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ';');
    for tokens in tokens.split_inclusive(is_end) {
        let parser = |input: ParseStream| statement(input, &mut rules);
        errors.handle(parser.parse2(tokens.iter().cloned().collect()).map_err(Into::into));
    }
    if let Some(dialect) = &rules.canonicalize
        && rules.is_conversion()
    {
        errors.push(
            Error::new_spanned(dialect, "the rules of a conversion cannot canonicalize").into(),
        );
        rules.canonicalize = None;
    }
    rules
}

fn statement(input: ParseStream, rules: &mut Rules) -> Result<()> {
    let attrs = input.call(Attribute::parse_outer)?;
    if input.peek(Ident::peek_any) && input.peek2(Token![=]) {
        setting(input, attrs, rules)?;
    } else if input.peek2(Token![;]) && input.fork().parse::<Ident>().is_ok_and(|it| it == "lower")
    {
        input.parse::<Ident>()?;
        rules.lower = true;
    } else {
        rules.rules.push(rule(input, attrs)?);
    }
    input.parse::<Token![;]>().map(drop)
}

fn setting(input: ParseStream, attrs: Vec<Attribute>, rules: &mut Rules) -> Result<()> {
    let key = input.call(Ident::parse_any)?;
    input.parse::<Token![=]>()?;
    let is_repeated = match key.to_string().as_str() {
        "canonicalize" => rules.canonicalize.replace(input.parse()?).is_some(),
        word @ ("set" | "conversion") => {
            let (vis, name) = (input.parse()?, input.parse()?);
            rules
                .set
                .replace(Set { attrs, vis, name, is_conversion: word == "conversion" })
                .is_some()
        }
        "crate" => {
            rules.core = CratePath::from_expr(&input.parse()?)?;
            false
        }
        word => {
            let hint = suggest(word, ["canonicalize", "set", "conversion", "crate"]);
            return Err(Error::new(key.span(), format!("unknown setting `{word}`; {hint}")));
        }
    };
    if is_repeated {
        return Err(Error::new(key.span(), "this is said already; start another `rules!`"));
    }
    Ok(())
}

fn rule(input: ParseStream, mut attrs: Vec<Attribute>) -> Result<Rule> {
    let benefit = attrs.extract_if(.., |attr| attr.path().is_ident("benefit")).last();
    let benefit = benefit.map(|attr| attr.parse_args()).transpose()?;
    let (vis, name): (Visibility, Ident) = (input.parse()?, input.parse()?);
    if !input.peek(Token![:]) || input.peek(Token![::]) {
        return Err(Error::new(name.span(), "a rule starts with its name: `name: MyOp(x) => x;`"));
    }
    input.parse::<Token![:]>()?;
    let binding = input.peek2(Token![@]).then(|| input.parse()).transpose()?;
    input.parse::<Option<Token![@]>>()?;
    let root = input.parse()?;
    let is_arrow = |input: ParseStream| input.peek(Token![=>]) || input.peek(Token![;]);
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| until(input, is_arrow)).transpose()?;
    input.parse::<Token![=>]>()?;
    let right = until(input, |input| input.peek(Token![;]))?;
    Ok(Rule { attrs, benefit, vis, name, binding, root, guard, right })
}

/// The tokens up to where `is_end` holds, of which there must be some.
fn until(input: ParseStream, is_end: impl Fn(ParseStream) -> bool) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !is_end(input) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    if tokens.is_empty() { Err(input.error("expected an expression")) } else { Ok(tokens) }
}
