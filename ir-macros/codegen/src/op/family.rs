//! How the fields and the format of a family reach its ops.
//!
//! No state lives between two calls of a macro, and a family may be in another crate. So `#[family]`
//! defines a `macro_rules!` under the family's own name. An `#[op]` that names a family expands to a
//! call of that macro, which writes the op again with the family's tokens attached, spans and all.
//! Functions and traits do not travel: they are compiled once, where the family stands.

use std::hash::{DefaultHasher, Hash, Hasher};

use darling::error::Accumulator;
use darling::util::Flag;
use darling::{FromMeta, Result};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{GenericArgument, ItemStruct, Path, PathArguments, Token, Type, Visibility};

use super::model::{Op, OpArgs, Sort};
use crate::args::{self, List, Text, Tokens, error_on};
use crate::{case, wrapper};

/// The attribute in which a family's macro hands over its tokens.
const ATTACHED: &str = "__family";

/// The arguments of a family that its ops must see as tokens.
#[derive(Default, FromMeta)]
pub(super) struct Inherited {
    pub dialect: Option<Path>,
    pub format: Option<Text>,
    pub custom_syntax: Flag,
    pub traits: List<Type>,
    pub hook: Option<Tokens>,
    /// The family has reported a mistake, so its ops keep quiet.
    pub is_wrong: Flag,
}

/// A family, as an op names it.
pub(super) struct Family {
    /// Its path, without generic arguments.
    pub path: Path,
    /// The field that it stands in; `None` for `family = ..`.
    pub field: Option<Ident>,
    pub args: Inherited,
    /// Its fields, with the op's generic arguments filled in.
    pub fields: Vec<syn::Field>,
}

impl Family {
    /// What `$name` calls its format.
    pub fn variable(&self) -> String {
        let last = self.path.segments.last().map(|segment| case::snake(&segment.ident));
        self.field.as_ref().map(case::plain).or(last).unwrap_or_default()
    }
}

/// Takes `family = Type` out of the arguments, which darling would read as an expression.
pub(super) fn split_base(args: TokenStream) -> (Option<Type>, TokenStream) {
    let split = |input: ParseStream| {
        let (mut base, mut rest, mut is_at_start) = (None, TokenStream::new(), true);
        while !input.is_empty() {
            let is_key = input.cursor().ident().is_some_and(|(word, _)| word == "family");
            if is_at_start && is_key && base.is_none() && input.peek2(Token![=]) {
                input.parse::<Ident>().and_then(|_| input.parse::<Token![=]>())?;
                base = Some(input.parse()?);
                input.parse::<Option<Token![,]>>()?;
            } else {
                let token: TokenTree = input.parse()?;
                is_at_start = matches!(&token, TokenTree::Punct(it) if it.as_char() == ',');
                rest.extend([token]);
            }
        }
        Ok((base, rest))
    };
    split.parse2(args.clone()).unwrap_or((None, args))
}

pub(super) fn is_group(field: &syn::Field) -> bool {
    field.attrs.iter().any(|attr| attr.path().is_ident("family"))
}

/// The families that an op names, each with the field that it stands in.
fn named<'a>(
    base: Option<&'a Type>,
    item: &'a ItemStruct,
) -> impl Iterator<Item = (Option<&'a Ident>, &'a Type)> {
    let groups = item.fields.iter().filter(|field| is_group(field));
    base.map(|ty| (None, ty)).into_iter().chain(groups.map(|it| (it.ident.as_ref(), &it.ty)))
}

/// The path of a family, and its generic arguments.
fn path_of(ty: &Type) -> Result<(Path, Vec<Type>)> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = wrapper::ungroup(ty) else {
        return Err(error_on(ty, "expected the name of a struct with `#[family]`"));
    };
    let mut path = path.clone();
    let last = path.segments.last_mut().map(|last| std::mem::take(&mut last.arguments));
    let Some(PathArguments::AngleBracketed(generics)) = last else { return Ok((path, Vec::new())) };
    let argument = |argument| match argument {
        GenericArgument::Type(ty) => Ok(ty),
        other => Err(error_on(other, "a family's generic arguments are types")),
    };
    Ok((path, generics.args.into_iter().map(argument).collect::<Result<_>>()?))
}

/// The call that attaches the next family that the op lacks, if there is one.
pub(super) fn fetch(sort: Sort, args: &TokenStream, item: &ItemStruct) -> Option<TokenStream> {
    let (base, rest) = split_base(args.clone());
    let attached = item.attrs.iter().filter(|attr| attr.path().is_ident(ATTACHED)).count();
    let mut paths = named(base.as_ref(), item).filter_map(|(_, ty)| path_of(ty).ok());
    let (path, _) = paths.nth(attached)?;
    let mut ignored = darling::Error::accumulator();
    let OpArgs { core, .. } = args::parse_leniently(rest, &mut ignored);
    drop(ignored.finish());
    let name = format_ident!("{}", sort.macro_name());
    Some(quote!(#path! { [#core::#name(#args)] #item }))
}

/// Takes the tokens of its families off `item`.
pub(super) fn take(
    base: Option<&Type>,
    item: &mut ItemStruct,
    errors: &mut Accumulator,
) -> Vec<Family> {
    let mut attached: Vec<_> =
        item.attrs.extract_if(.., |attr| attr.path().is_ident(ATTACHED)).collect();
    let family = |(field, ty): (Option<&Ident>, &Type)| {
        let (path, arguments) = errors.handle(path_of(ty))?;
        // Each call put its attribute in front of those before it.
        let Attached(args, family) =
            errors.handle(attached.pop()?.parse_args().map_err(Into::into))?;
        let fields = errors.handle(instantiate(family, ty, &arguments))?;
        Some(Family {
            path,
            field: field.cloned(),
            args: args::parse_leniently(args, errors),
            fields,
        })
    };
    named(base, item).filter_map(family).collect()
}

struct Attached(TokenStream, ItemStruct);

impl Parse for Attached {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self(input.parse::<Group>()?.stream(), input.parse()?))
    }
}

fn instantiate(family: ItemStruct, named: &Type, arguments: &[Type]) -> Result<Vec<syn::Field>> {
    let params: Vec<_> = family.generics.type_params().collect();
    let given = params.iter().enumerate().map(|(index, param)| {
        Some((&param.ident, arguments.get(index).or(param.default.as_ref().map(|it| &it.1))?))
    });
    let given: Option<Vec<_>> = given.collect();
    let Some(given) = given.filter(|given| arguments.len() <= given.len()) else {
        let names: Vec<_> = params.iter().map(|param| param.ident.to_string()).collect();
        let message = match names.is_empty() {
            true => format!("`{}` has no generic parameters", family.ident),
            false => format!("expected `{}<{}>`", family.ident, names.join(", ")),
        };
        return Err(error_on(named, message));
    };
    if given.is_empty() {
        return Ok(family.fields.into_iter().collect());
    }
    let argument =
        |name: &Ident| given.iter().find(|it| it.0 == name).map(|it| it.1.to_token_stream());
    let fields: syn::FieldsNamed =
        syn::parse2(substitute(family.fields.to_token_stream(), &argument))?;
    Ok(fields.named.into_iter().collect())
}

/// `tokens`, with each name replaced for which `new` gives something.
pub(super) fn substitute(
    tokens: TokenStream,
    new: &dyn Fn(&Ident) -> Option<TokenStream>,
) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(name) => new(&name).unwrap_or_else(|| name.into_token_stream()),
        TokenTree::Group(old) => {
            let mut group = Group::new(old.delimiter(), substitute(old.stream(), new));
            group.set_span(old.span());
            group.into_token_stream()
        }
        other => other.into(),
    };
    tokens.into_iter().map(replace).collect()
}

/// The macro that attaches `family` to an op.
pub(super) fn export(family: &Op, is_wrong: bool) -> TokenStream {
    let Op { vis, ident, generics, declared, args, .. } = family;
    let (dialect, format) = (args.dialect.iter(), args.format.iter());
    let (hook, traits) = (args.hook.iter().map(|it| &it.0), family.all_traits());
    let flags = [(family.has_custom_syntax(), "custom_syntax"), (is_wrong, "is_wrong")];
    let flags = flags.iter().filter(|it| it.0).map(|it| format_ident!("{}", it.1));
    let tokens = quote! {
        (#(dialect = #dialect,)* #(format = #format,)* #(hook(#hook),)* #(#flags,)* traits(#(#traits),*))
        struct #ident #generics { #(#declared),* }
    };
    let tokens = substitute(tokens, &|name| (name == "crate").then(|| quote!($#name)));

    // An exported macro is named from the crate's root, where two families of one name must not meet.
    let mut hasher = DefaultHasher::new();
    (tokens.to_string(), format!("{:?}", ident.span())).hash(&mut hasher);
    let name = format_ident!("__{ident}_{:x}", hasher.finish(), span = Span::call_site());
    let exported = matches!(vis, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let attached = format_ident!("{ATTACHED}");
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions, unused_macros)]
        #exported
        macro_rules! #name {
            ([$($attribute:tt)*] $($item:tt)*) => {
                #[$($attribute)*]
                #[#attached(#tokens)]
                $($item)*
            };
        }

        #[doc(hidden)]
        #[allow(unused_imports)]
        #vis use #name as #ident;
    }
}

/// `format`, with the format of each family in the place of its `$name`.
pub(super) fn splice_formats(format: &mut Text, families: &[Family]) {
    let mut pieces = format.value.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = &piece[..piece.len() - rest.len()];
        let is_meant = |family: &&Family| {
            let is_field =
                family.fields.iter().any(|it| it.ident.as_ref().is_some_and(|it| it == name));
            family.variable() == name && !is_field
        };
        match families.iter().find(is_meant).and_then(|family| family.args.format.as_ref()) {
            Some(inner) => text.extend([&inner.value, rest]),
            None => text.extend(["$", piece]),
        }
    }
    format.value = text;
}
