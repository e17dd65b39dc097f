//! Catches a Rust value where a constraint belongs, and the reverse.
//!
//! rustc would find these too, but once for each use in the expansion, and without the right name.
//! Each is replaced by what was meant, so that no error follows from it.

use darling::error::Accumulator;
use quote::{ToTokens, quote};
use syn::{GenericArgument, Ident, PathArguments, Type, parse_quote};

use crate::args::error_on;
use crate::crate_path::CratePath;
use crate::docs::source_text;
use crate::wrapper;

/// Each constraint, with the names that are mistaken for it.
const CONSTRAINTS: [(&str, &str); 11] = [
    ("I1", "bool"),
    ("I8", "i8"),
    ("I16", "i16"),
    ("I32", "i32"),
    ("I64", "i64"),
    ("F32", "f32"),
    ("F64", "f64"),
    ("Index", "usize isize"),
    ("AnyInteger", "u8 u16 u32 u64 Int"),
    ("AnyFloat", "Float"),
    ("AnyType", "Value String char"),
];

/// The constraints of `ir-core` whose arguments are constraints.
const COMBINATORS: &str =
    "Shaped Tensor RankedTensor MemRef AnyMemRef Vector Like Rank StaticShape Or And Not";

/// Mends the type of an operand or result.
pub(crate) fn constraint(ty: &mut Type, core: &CratePath, errors: &mut Accumulator) {
    let found =
        CONSTRAINTS.iter().find(|(_, wrong)| wrong.split(' ').any(|name| is_plain(ty, name)));
    if let Some((meant, _)) = found {
        let message =
            format!("`{}` is not a type constraint; did you mean `{meant}`?", source_text(ty));
        errors.push(error_on(&ty, message));
        let meant = Ident::new(meant, proc_macro2::Span::call_site());
        *ty = parse_quote!(#core::#meant);
    } else if let Type::Path(path) = ty
        && let Some(last) = path.path.segments.last_mut()
        && COMBINATORS.split(' ').any(|name| last.ident == name)
        && let PathArguments::AngleBracketed(generics) = &mut last.arguments
    {
        for argument in &mut generics.args {
            if let GenericArgument::Type(inner) = argument {
                constraint(inner, core, errors);
            }
        }
    }
}

/// Mends the type of an attribute field or a parameter.
pub(crate) fn kind(ty: &mut Type, core: &CratePath, errors: &mut Accumulator) {
    let is_dense = |element| {
        ["i64", "i32", "bool", "Type", "Attr"].iter().any(|it| wrapper::is_named(element, it))
    };
    let number = CONSTRAINTS[..7].iter().find(|(constraint, _)| is_plain(ty, constraint));
    let (name, meant) = match (wrapper::inside(ty, "Vec"), number) {
        (Some(element), _) if !is_dense(element) => {
            (format!("Array<{}>", source_text(element)), quote!(#core::Array<#core::Attr>))
        }
        (_, Some((_, rust))) => (
            (*rust).to_owned(),
            Ident::new(rust, proc_macro2::Span::call_site()).into_token_stream(),
        ),
        _ if is_plain(ty, "AnyType") => ("Type".to_owned(), quote!(#core::Type)),
        _ if matches!(&*ty, Type::Reference(it) if is_plain(&it.elem, "str"))
            || is_plain(ty, "char") =>
        {
            ("String".to_owned(), quote!(::std::string::String))
        }
        _ => return,
    };
    let message =
        format!("`{}` is not a kind of attribute; did you mean `{name}`?", source_text(ty));
    errors.push(error_on(&ty, message));
    *ty = parse_quote!(#meant);
}

/// The interfaces of `ir-core`.
const INTERFACES: &str = "Bufferizable CallLike DimLike Execute FunctionLike LoopLike MemoryEffects \
    RegionBranch ResultSizes SliceLike Speculation";

/// Takes the interfaces out of an op's `traits(..)`.
pub(crate) fn traits(traits: &mut Vec<Type>, errors: &mut Accumulator) {
    let is_interface = |ty: &mut Type| INTERFACES.split(' ').any(|name| is_plain(ty, name));
    for interface in traits.extract_if(.., is_interface) {
        let name = source_text(&interface);
        let message = format!(
            "`{name}` is an interface; remove it here, and write `#[model] impl {name} for MyOp {{ .. }}`"
        );
        errors.push(error_on(interface, message));
    }
}

/// A type of the user's that has one of these names can be written with its path.
fn is_plain(ty: &Type, name: &str) -> bool {
    matches!(wrapper::ungroup(ty), Type::Path(it) if it.path.is_ident(name))
}
