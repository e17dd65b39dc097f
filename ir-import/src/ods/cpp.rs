//! Recognises the C++ that ODS's own classes write, and literals.
//!
//! Nothing here parses C++. Code is put in a normal form, and then either is one of a few known
//! spellings in full, or is not understood.

/// `code` with blanks only between words, and with the usual namespaces spelled in one way: `mlir::` stays before a
/// class, so that a dialect's class of the same name is not taken for it.
pub(crate) fn normal(code: &str) -> String {
    let code = code.split_whitespace().fold(String::new(), |code, word| {
        let would_join = code.ends_with(is_word) && word.starts_with(is_word);
        code + if would_join { " " } else { "" } + word
    });
    let (mut text, mut rest) = (String::new(), code.as_str());
    while let Some(first) = rest.chars().next() {
        let is_start = !text.ends_with(|c: char| is_word(c) || c == ':' || c == '>');
        let is_function = |name: &&str| {
            ["isa<", "cast<", "getElementTypeOrSelf(", "ArrayRef<"]
                .iter()
                .any(|it| name.starts_with(it))
        };
        let shorter = ["::", "llvm::", "std::"].iter().find_map(|prefix| rest.strip_prefix(prefix));
        match shorter.or_else(|| rest.strip_prefix("mlir::").filter(is_function)) {
            Some(shorter) if is_start => rest = shorter,
            _ => {
                text.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    text
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether `text` is a name, with or without namespaces.
pub(crate) fn is_path(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| is_word(c) || c == ':')
}

/// What stands between `start` and `end`, if `text` has them at its ends.
pub(crate) fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    text.strip_prefix(start)?.strip_suffix(end)
}

/// The classes in `isa<A, B>($_self)`.
pub(crate) fn isa(code: &str) -> Option<Vec<&str>> {
    let classes =
        between(code, "isa<", ">($_self)").or_else(|| between(code, "$_self.isa<", ">()"))?;
    classes.split(',').map(|class| is_path(class).then_some(class)).collect()
}

/// The class and the rest of `cast<Class>($_self).rest`. The class is empty for `$_self.rest`.
pub(crate) fn member(code: &str) -> Option<(&str, &str)> {
    let cast = |start, end| code.strip_prefix(start)?.split_once(end).filter(|it| is_path(it.0));
    cast("cast<", ">($_self).")
        .or_else(|| cast("$_self.cast<", ">()."))
        .or_else(|| Some(("", code.strip_prefix("$_self.")?)))
}

/// The name of a class that may be one of MLIR's own, without `mlir::`.
pub(crate) fn unqualified(class: &str) -> &str {
    class.strip_prefix("mlir::").unwrap_or(class)
}

/// The parts of `code` between the `separator`s that are in no brackets.
pub(crate) fn split<'a>(code: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in code.char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ if depth == 0 && at >= start && code[at..].starts_with(separator) => {
                parts.push(&code[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    parts.push(&code[start..]);
    parts
}

/// What is in the parentheses that enclose all of `code`.
pub(crate) fn parenthesized(code: &str) -> Option<&str> {
    let inner = between(code, "(", ")")?;
    let step = |depth: usize, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    inner.chars().try_fold(0, step).map(|_| inner)
}

/// A decimal or hexadecimal literal. One that is negative and unsigned depends on its width.
pub(crate) fn integer(code: &str) -> Option<i128> {
    let (sign, digits) = match code.strip_prefix('-') {
        Some(digits) => (-1, digits.trim_end_matches(['l', 'L'])),
        None => (1, code.trim_end_matches(['u', 'U', 'l', 'L'])),
    };
    let value: u64 = match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok()?,
        None if digits.len() > 1 && digits.starts_with('0') => return None,
        None => digits.parse().ok()?,
    };
    Some(sign * i128::from(value))
}

/// A finite float literal. With the suffix `f` it has only the precision of an `f32`.
pub(crate) fn float(code: &str) -> Option<f64> {
    let value = match code.strip_suffix(['f', 'F']) {
        _ if !code.contains(['.', 'e', 'E']) || code.contains('x') => integer(code)? as f64,
        Some(digits) => digits.parse::<f32>().ok()?.into(),
        None => code.parse().ok()?,
    };
    value.is_finite().then_some(value)
}

/// A string literal with the usual escapes. `code` is not in normal form.
pub(crate) fn string(code: &str) -> Option<String> {
    let (mut text, mut rest) = (String::new(), between(code.trim(), "\"", "\"")?.chars());
    while let Some(c) = rest.next() {
        text.push(match c {
            '"' => return None,
            '\\' => match rest.next()? {
                'n' => '\n',
                't' => '\t',
                same @ ('\\' | '"' | '\'') => same,
                _ => return None,
            },
            _ => c,
        });
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namespaces_are_spelled_one_way() {
        assert_eq!(
            normal("::mlir::isa< ::mlir::IndexType >( $_self )"),
            "isa<mlir::IndexType>($_self)"
        );
        assert_eq!(normal("::mlir::my_llvm::std::X"), "mlir::my_llvm::std::X");
    }

    #[test]
    fn only_whole_literals_are_understood() {
        assert_eq!(
            ["-3", "0xFFu", "010", "-1u", "1+1"].map(integer),
            [Some(-3), Some(255), None, None, None]
        );
        assert_eq!(
            ["2", "0.1f", "1e400", "inf"].map(float),
            [Some(2.0), Some(0.1f32.into()), None, None]
        );
        assert_eq!(string(r#""a \"b\"""#).as_deref(), Some("a \"b\""));
        assert_eq!(string(r#""a" + "b""#), None);
        assert_eq!(parenthesized("(a)||(b)"), None);
    }
}
