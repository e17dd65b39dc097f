//! Names derived from Rust identifiers.

use syn::Ident;
use syn::ext::IdentExt;

/// The identifier without its `r#`.
pub(crate) fn plain(ident: &Ident) -> String {
    ident.unraw().to_string()
}

pub(crate) fn snake(ident: &Ident) -> String {
    snake_case(&plain(ident))
}

/// `ExtractSlice` as `extract_slice`, which is how a name in the IR follows from one in Rust. A run
/// of capitals is one word: `FPToSI` gives `fp_to_si`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut name = String::new();
    for (i, letter) in letters.iter().enumerate() {
        if letter.is_uppercase() && i > 0 && letters[i - 1] != '_' {
            let ends_run = letters.get(i + 1).is_some_and(|next| next.is_lowercase());
            if !letters[i - 1].is_uppercase() || ends_run {
                name.push('_');
            }
        }
        name.extend(letter.to_lowercase());
    }
    name
}

/// The identifier as the name of a constant, at the same span.
pub(crate) fn screaming(ident: &Ident) -> Ident {
    Ident::new(&snake(ident).to_uppercase(), ident.span())
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_split_at_capitals() {
        let snake = |name| super::snake(&syn::parse_str(name).unwrap());
        assert_eq!(snake("ExtractSlice"), "extract_slice");
        assert_eq!(snake("FPToSI"), "fp_to_si");
        assert_eq!(snake("Log2"), "log2");
        assert_eq!(snake("r#in"), "in");
    }
}
