//! Changes programs word by word and line by line, so that many stay valid and reach the passes.

use fastrand::Rng;

const NUMBERS: &[&str] =
    &["0", "1", "2", "3", "-1", "?", "64", "4294967296", "9223372036854775807"];
const TYPES: &[&str] = &[
    "i0",
    "i1",
    "i8",
    "i32",
    "i129",
    "ui8",
    "index",
    "f16",
    "f32",
    "f80",
    "complex<f32>",
    "vector<2xf32>",
    "memref<2xf32>",
];

/// A libFuzzer mutator: changes the first `size` bytes of `data`, and returns their new number.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| rng.u8(..5) > 0);
    let changed = text.and_then(|text| match rng.u8(..4) {
        0 => change_lines(text, &mut rng),
        _ => change_word(text, &mut rng),
    });
    match changed.filter(|it| it.len() <= max_size) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn change_lines(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let (from, to) = (rng.choice(0..lines.len())?, rng.choice(0..lines.len())?);
    let line = match rng.bool() {
        true => lines.remove(from),
        false => lines[from].replacen('%', &format!("%n{}", rng.u8(..)), 1),
    };
    if rng.u8(..4) > 0 {
        lines.insert(to.min(lines.len()), line);
    }
    Some(lines.join("\n"))
}

/// Replaces a word with another of its kind: once, or wherever it stands.
fn change_word(text: &str, rng: &mut Rng) -> Option<String> {
    let mut words = words(text);
    let at =
        rng.choice((0..words.len()).filter(|&at| kind(words[at]) != ' ').collect::<Vec<_>>())?;
    let old = words[at];
    let new = match kind(old) {
        '0' => rng.choice(NUMBERS).copied(),
        _ if TYPES.contains(&old) => rng.choice(TYPES).copied(),
        own => rng.choice(words.iter().copied().filter(|it| kind(it) == own).collect::<Vec<_>>()),
    }?;
    words[at] = new;
    if !old.starts_with(['%', '^']) && rng.bool() {
        words.iter_mut().filter(|it| **it == old).for_each(|it| *it = new);
    }
    Some(words.concat())
}

/// Splits `4x?xf32` into its sizes, its `x` and its element type too.
fn words(mut text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = Vec::new();
    while let Some(first) = text.chars().next() {
        let is_between_sizes = first == 'x' && words.last().is_some_and(|it| kind(it) == '0');
        let goes_on = |c: char| match first {
            '0'..='9' => c.is_ascii_digit(),
            '?' => false,
            _ => {
                kind(text) != ' ' && !is_between_sizes && (c.is_alphanumeric() || "._".contains(c))
            }
        };
        let rest = text[first.len_utf8()..].trim_start_matches(goes_on);
        words.push(&text[..text.len() - rest.len()]);
        text = rest;
    }
    words
}

fn kind(word: &str) -> char {
    match word.chars().next() {
        Some('0'..='9' | '?') => '0',
        Some(sigil @ ('%' | '^' | '@' | '#' | '!')) => sigil,
        Some('a'..='z') => 'a',
        _ => ' ',
    }
}
