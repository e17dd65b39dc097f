//! Writes the text of a `.td` file into comments, where it must stay text: rustdoc is to find no
//! test, link or HTML in it, and rustc no character that it refuses.

use crate::ods::Record;

const WIDTH: usize = 96;

/// `text` with a space for each character that could end a comment or reorder its line.
pub(crate) fn harmless(text: &str) -> String {
    let is_harmful =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_harmful, " ")
}

/// One line of Markdown that shows `text`. Only its `code spans` keep their meaning.
pub(crate) fn prose(text: &str) -> String {
    let text = harmless(text);
    let pieces: Vec<_> = text.split('`').collect();
    let has_spans = pieces.len() % 2 == 1 && !text.contains("``");
    let mut line = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        if index > 0 {
            line += if has_spans { "`" } else { "\\`" };
        }
        if has_spans && index % 2 == 1 {
            line += piece;
            continue;
        }
        for (at, c) in piece.char_indices() {
            if "\\[]<>~".contains(c) || piece[at..].starts_with("://") {
                line.push('\\');
            }
            line.push(c);
        }
    }
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` as a code span, cut short if it is long.
pub(crate) fn code(text: &str) -> String {
    const LONGEST: usize = 120;
    let text = harmless(text).replace('`', "'").split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}..`", &text[..end]),
        None if text.is_empty() => "\"\"".into(),
        None => format!("`{text}`"),
    }
}

/// Breaks `text` into lines that start with `first`, and then with `rest`.
pub(crate) fn wrap(text: &str, first: &str, rest: &str) -> String {
    let (mut lines, mut start, mut in_span) = (first.to_owned(), 0, false);
    for (index, word) in text.split_whitespace().enumerate() {
        // At the start of a line, other words could begin a list or a heading.
        let may_lead =
            !in_span && word.starts_with(|c: char| c.is_alphabetic() || "`(\\\"$".contains(c));
        if index > 0 && may_lead && lines.len() - start + word.len() >= WIDTH {
            start = lines.len() + 1;
            lines.extend(["\n", rest]);
        }
        lines.extend([" ", word]);
        in_span ^= (word.matches('`').count() - word.matches("\\`").count()) % 2 == 1;
    }
    lines + "\n"
}

/// A doc comment of one sentence, or nothing.
pub(crate) fn sentence(text: &str) -> String {
    let mut line = prose(text);
    if line.is_empty() {
        return line;
    }
    if line.split(' ').next().is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase())) {
        line[..1].make_ascii_uppercase();
    }
    if !line.ends_with(['.', '!', '?']) {
        line.push('.');
    }
    wrap(&line, "///", "///")
}

/// The doc comment for a record's summary, or else for `fallback`.
pub(crate) fn summary(record: Record<'_>, fallback: &str) -> String {
    Some(sentence(record.text("summary")))
        .filter(|it| !it.is_empty() && !record.is("Interface"))
        .unwrap_or_else(|| sentence(fallback))
}

/// The same, followed by its description.
pub(crate) fn of(record: Record<'_>, fallback: &str) -> String {
    let mut blocks = vec![summary(record, fallback)];
    blocks.extend(description(record.optional_text("description").unwrap_or_default()));
    blocks.join("///\n")
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("~~~")
        || line.strip_prefix("```").is_some_and(|rest| !rest.trim_start_matches('`').contains('`'))
}

/// The length of the `-` or `1.` that makes `line` an item of a list.
fn marker(line: &str) -> Option<usize> {
    let word = line.split_whitespace().next()?;
    let is_number = word.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u16>().is_ok());
    (is_number || matches!(word, "-" | "*" | "+")).then_some(word.len())
}

/// The paragraphs, lists and examples of a description, each as lines of a doc comment.
fn description(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().map(|it| harmless(&it.replace('\t', "    "))).collect();
    let is_blank = |line: &String| line.trim().is_empty();
    // The first line may stand right after the `[{`.
    let margin = lines.iter().skip(1).filter(|it| !is_blank(it)).map(|it| indentation(it)).min();
    let (mut blocks, mut rest) = (Vec::new(), &lines[..]);
    while let [first, others @ ..] = rest {
        let until =
            |ends: &dyn Fn(&String) -> bool| others.iter().position(ends).unwrap_or(others.len());
        let length = if is_blank(first) {
            0
        } else if is_fence(first) {
            let length = until(&|line| is_fence(line));
            blocks.push(example(&others[..length]));
            others.len().min(length + 1)
        } else {
            let length = until(&|line| is_blank(line) || is_fence(line));
            let is_laid_out =
                indentation(first) >= margin.unwrap_or(0) + 4 || first.trim().starts_with('|');
            blocks.push(if is_laid_out {
                example(&rest[..=length])
            } else {
                paragraph(&rest[..=length])
            });
            length
        };
        rest = &others[length..];
    }
    blocks
}

fn example(lines: &[String]) -> String {
    let filled = || lines.iter().filter(|line| !line.trim().is_empty());
    let margin = filled().map(|line| indentation(line)).min().unwrap_or(0);
    let longest_run = filled().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
    let fence = "`".repeat(3.max(longest_run.unwrap_or(0) + 1));
    let line = |line: &String| {
        format!("/// {}", line.get(margin..).unwrap_or_default()).trim_end().to_owned() + "\n"
    };
    format!("/// {fence}text\n{}/// {fence}\n", lines.iter().map(line).collect::<String>())
}

fn paragraph(lines: &[String]) -> String {
    let item = |lines: &[String]| {
        let hanging = marker(&lines[0]).map_or(0, |length| length + 1);
        wrap(&prose(&lines.join(" ")), "///", &format!("///{}", " ".repeat(hanging)))
    };
    lines.chunk_by(|_, next| marker(next).is_none()).map(item).collect()
}
