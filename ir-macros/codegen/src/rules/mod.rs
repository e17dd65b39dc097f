//! `rules!`: patterns that are written as a tree of ops and what replaces it.

mod left;
mod parse;
mod right;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Expr, Ident, Path, Visibility};

use self::left::{Matcher, OpPattern};
use crate::args::error_on;
use crate::crate_path::CratePath;
use crate::spans::{local, near};

#[derive(Default)]
struct Rules {
    core: CratePath,
    canonicalize: Option<Path>,
    /// Whether the rules join `--lower-to-llvm`.
    lower: bool,
    set: Option<Set>,
    rules: Vec<Rule>,
}

/// The function that gives all the rules.
struct Set {
    attrs: Vec<Attribute>,
    vis: Visibility,
    name: Ident,
    is_conversion: bool,
}

struct Rule {
    attrs: Vec<Attribute>,
    benefit: Option<Expr>,
    vis: Visibility,
    name: Ident,
    /// The name for the root's handle.
    binding: Option<Ident>,
    root: OpPattern,
    guard: Option<TokenStream>,
    right: TokenStream,
}

/// Expands `rules! { input }`.
pub fn rules(input: TokenStream) -> TokenStream {
    let mut errors = darling::Error::accumulator();
    let rules = parse::rules(input, &mut errors);
    let patterns: Vec<_> =
        rules.rules.iter().map(|rule| rules.pattern(rule, &mut errors)).collect();
    let (set, errors) = (rules.set(), errors.finish().err().map(darling::Error::write_errors));
    quote!(#(#patterns)* #set #errors)
}

impl Rules {
    fn is_conversion(&self) -> bool {
        self.lower || self.set.as_ref().is_some_and(|set| set.is_conversion)
    }

    fn pattern(&self, rule: &Rule, errors: &mut darling::error::Accumulator) -> TokenStream {
        let Rule { attrs, vis, name, root, .. } = rule;
        let (core, op, rw) = (&self.core, local("op"), Ident::new("rw", Span::call_site()));
        let (benefit, dialect) = (rule.benefit.iter(), self.canonicalize.iter());
        let rewriter = if self.is_conversion() { quote!(Converter) } else { quote!(Rewriter) };
        let (kind, body) = (&root.path, errors.handle(self.body(rule, &op)));
        let lower = self.lower.then(|| quote!(lower,));
        let arguments =
            quote!(#(benefit = #benefit,)* #(canonicalize = #dialect,)* #lower crate = #core);
        crate::pattern(
            arguments,
            quote! {
                #(#attrs)*
                #[allow(unused_imports, unreachable_code, clippy::never_loop, clippy::collapsible_if)]
                #vis fn #name(#op: #kind, #rw: &mut #core::#rewriter<'_>) -> ::core::option::Option<()> {
                    use #core::__private::{Unconverted as _, rule as __rule};
                    #body
                    ::core::option::Option::None
                }
            },
        )
    }

    fn body(&self, rule: &Rule, op: &Ident) -> darling::Result<TokenStream> {
        let mut matcher = Matcher::new(&self.core);
        if let Some(binding) = &rule.binding {
            matcher.bind(binding, op.to_token_stream());
        }
        if let Some(result) = &rule.root.result {
            return Err(error_on(result, "a rule replaces all results of its op; remove this"));
        }
        matcher.op(&rule.root, op)?;
        if let Some(guard) = &rule.guard {
            matcher.guard(guard);
        }
        let (core, name) = (&self.core, rule.name.to_string());
        let used =
            matcher.bound.iter().filter(|name| self.is_conversion() && mentions(&rule.right, name));
        let used: Vec<_> = used.cloned().collect();
        let right = right::Builder { core, op, is_conversion: self.is_conversion() }
            .replacement(&rule.right)?;
        let new = Ident::new("new", Span::mixed_site().located_at(near(&rule.right)));
        let replace = quote_spanned!(near(&rule.right)=> __rule::replace(rw, #name, #op, #new));
        Ok(matcher.around(quote! {
            #(let #used = #core::__private::Bound(#used).converted(rw)?;)*
            let #new = #right;
            return #replace;
        }))
    }

    fn set(&self) -> Option<TokenStream> {
        let Set { attrs, vis, name, .. } = self.set.as_ref()?;
        let (core, rules) = (&self.core, self.rules.iter().map(|rule| &rule.name));
        Some(match self.is_conversion() {
            true => quote! {
                #(#attrs)*
                #vis fn #name() -> ::std::vec::Vec<#core::ConversionPattern> {
                    ::std::vec![#(#rules()),*]
                }
            },
            false => quote! {
                #(#attrs)*
                #vis fn #name() -> #core::PatternSet {
                    let mut set = #core::PatternSet::new();
                    #(set.add(#rules);)*
                    set
                }
            },
        })
    }
}

fn mentions(tokens: &TokenStream, name: &Ident) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        proc_macro2::TokenTree::Ident(ident) => ident == *name,
        proc_macro2::TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => false,
    })
}

/// Whether `path` names an op, and not a variable or a function.
fn is_capitalized(path: &Path) -> bool {
    let last = path.segments.last().map(|segment| segment.ident.to_string());
    last.is_some_and(|name| {
        name.starts_with(char::is_uppercase) && name != "Some" && name != "None"
    })
}
