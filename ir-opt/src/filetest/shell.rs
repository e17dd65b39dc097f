//! Parses the command of a `RUN` line: words, quotes, pipes, redirections, `&&`, `||` and `;`.
//!
//! As in `lit`'s own shell, parentheses, braces, `*` and `$NAME` within a word are plain text.

use super::eat;

/// When a pipeline runs, given how the one before it ended.
#[derive(Clone, Copy)]
pub(super) enum When {
    Always,
    AfterSuccess,
    AfterFailure,
}

pub(super) struct Pipeline {
    pub when: When,
    pub stages: Vec<Stage>,
}

/// One command of a pipeline. It has at least one word.
#[derive(Default)]
pub(super) struct Stage {
    pub words: Vec<String>,
    pub redirections: Vec<Redirection>,
}

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Stdout,
    Stderr,
}

pub(super) enum Redirection {
    Input(String),
    Output {
        stream: Stream,
        path: String,
        appends: bool,
    },
    /// Sends `stream` where `to` goes at this point.
    Merge {
        stream: Stream,
        to: Stream,
    },
}

const STDERR_TO_STDOUT: Redirection =
    Redirection::Merge { stream: Stream::Stderr, to: Stream::Stdout };

pub(super) fn parse(mut rest: &str) -> Result<Vec<Pipeline>, String> {
    let rest = &mut rest;
    let mut pipelines = Vec::new();
    let mut pipeline = Pipeline { when: When::Always, stages: Vec::new() };
    loop {
        let mut stage = stage(rest)?;
        let separators =
            [("&&", When::AfterSuccess), ("||", When::AfterFailure), (";", When::Always)];
        let next = separators.into_iter().find(|it| eat(rest, it.0));
        let is_piped = next.is_none() && eat(rest, "|");
        if is_piped && eat(rest, "&") {
            stage.redirections.push(STDERR_TO_STDOUT);
        }
        pipeline.stages.push(stage);
        match next {
            Some((_, when)) => {
                let next = Pipeline { when, stages: Vec::new() };
                pipelines.push(std::mem::replace(&mut pipeline, next));
            }
            None if is_piped => {}
            None if rest.is_empty() => break,
            None => return Err("a command cannot run in the background".to_owned()),
        }
    }
    pipelines.push(pipeline);
    Ok(pipelines)
}

fn stage(rest: &mut &str) -> Result<Stage, String> {
    let mut stage = Stage::default();
    loop {
        *rest = rest.trim_start();
        if redirection(rest, &mut stage.redirections)? {
            continue;
        }
        match word(rest)? {
            Some(word) => stage.words.push(word),
            None if stage.words.is_empty() => return Err("a command is missing".to_owned()),
            None => return Ok(stage),
        }
    }
}

/// Reads a redirection, and tells whether there was one.
fn redirection(rest: &mut &str, redirections: &mut Vec<Redirection>) -> Result<bool, String> {
    let path = |rest: &mut &str| {
        *rest = rest.trim_start();
        word(rest)?.ok_or_else(|| "a redirection needs a file".to_owned())
    };
    if eat(rest, "<") {
        redirections.push(Redirection::Input(path(rest)?));
        return Ok(true);
    }
    let Some(operator) = [">", "1>", "2>", "&>"].into_iter().find(|it| eat(rest, it)) else {
        return Ok(false);
    };
    let stream = if operator == "2>" { Stream::Stderr } else { Stream::Stdout };
    let targets = [("&1", Stream::Stdout), ("&2", Stream::Stderr)];
    redirections.push(match targets.into_iter().find(|it| eat(rest, it.0)) {
        Some((_, to)) => Redirection::Merge { stream, to },
        None => Redirection::Output { stream, appends: eat(rest, ">"), path: path(rest)? },
    });
    if operator == "&>" {
        redirections.push(STDERR_TO_STDOUT);
    }
    Ok(true)
}

/// Reads a word, without its quotes. `shlex` would not tell `|` from `"|"`.
fn word(rest: &mut &str) -> Result<Option<String>, String> {
    let text = *rest;
    let (mut word, mut quote) = (String::new(), None);
    let mut characters = text.chars();
    loop {
        *rest = characters.as_str();
        let Some(character) = characters.next() else { break };
        match (quote, character) {
            (None, _) if character.is_whitespace() || "|&;<>".contains(character) => break,
            (None, _) if rest.starts_with("$(") || character == '`' || text.starts_with('(') => {
                return Err(format!("`{rest}` needs a shell, and file tests start none"));
            }
            (None, '"' | '\'') => quote = Some(character),
            (None, '\\') => word.extend(characters.next()),
            (Some('"'), '\\') if rest[1..].starts_with(['"', '\\']) => {
                word.extend(characters.next())
            }
            _ if quote == Some(character) => quote = None,
            _ => word.push(character),
        }
    }
    match quote {
        Some(quote) => Err(format!("a {quote} is not closed")),
        None => Ok((rest.len() < text.len()).then_some(word)),
    }
}
