//! The end of an error message about an unknown name.

/// "did you mean `x`?" if one of `known` is near `name`, or else a list of them.
pub(crate) fn suggest(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    match nearest(name, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("expected one of `{}`", known.join("`, `")),
    }
}

fn nearest<'a>(name: &str, known: &'a [String]) -> Option<&'a String> {
    let name = name.to_lowercase();
    let scored =
        known.iter().map(|it| (strsim::damerau_levenshtein(&name, &it.to_lowercase()), it));
    let (distance, near) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance <= name.len().div_ceil(3)).then_some(near)
}
