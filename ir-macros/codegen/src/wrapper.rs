//! Recognises `Option<T>` and `Vec<T>` among a field's tokens.

use syn::{GenericArgument, PathArguments, Type};

/// Looks through parentheses and the invisible groups that `macro_rules!` puts around a type.
pub(crate) fn ungroup(mut ty: &Type) -> &Type {
    loop {
        match ty {
            Type::Group(group) => ty = &group.elem,
            Type::Paren(paren) => ty = &paren.elem,
            _ => return ty,
        }
    }
}

/// Whether `ty` is a path that ends in `name`.
pub(crate) fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ungroup(ty), Type::Path(ty) if ty.path.segments.last().is_some_and(|s| s.ident == name))
}

/// The `T` of `wrapper<T>`.
pub(crate) fn inside<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let Type::Path(ty) = ungroup(ty) else { return None };
    let last = ty.path.segments.last().filter(|last| last.ident == wrapper)?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else { return None };
    match generics.args.first() {
        Some(GenericArgument::Type(inner)) if generics.args.len() == 1 => Some(ungroup(inner)),
        _ => None,
    }
}
