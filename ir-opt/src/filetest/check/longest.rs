//! The longest match of a pattern that greedy matching gets wrong or cannot express.
//!
//! On `i16`, greedy matching ends `[[T:i1|i16]]` after `i1`, and no regular expression can say
//! `[[T:.*]] to [[T]]`. So this tries each end of each part, and asks `regex-lite` only whether the
//! part matches exactly that stretch. The best way to go on from a place is remembered, so the work
//! is polynomial in the length of a line, with a degree that only repeated variables raise.

use std::collections::HashMap;

use ir_core::stack;
use regex_lite::Regex;

use super::search::{Part, compile};

/// Bounds the work on one line, so that a hopeless search ends with an error.
const MAX_STEPS: usize = 100_000_000;
/// Leaves room for some passes over a line of any length.
const MAX_STEPS_PER_BYTE: usize = 10 * REGEX_COST;
/// The steps that `regex-lite` takes for a byte, where a plain loop takes one.
const REGEX_COST: usize = 20;

pub(super) struct Longest<'a> {
    parts: &'a [Part],
    /// For each `Part::Regex`, what accepts a match of it with one character on either side, which
    /// `^` and `$` need to see.
    exact: HashMap<usize, Regex>,
    /// For each part that a `Part::Again` repeats, the index of the last that does.
    last_repeat: Vec<Option<usize>>,
}

/// The bounds of the parts from some part on, last first.
type Tail = Vec<usize>;

struct Search<'a> {
    pattern: &'a Longest<'a>,
    text: &'a str,
    /// Where each part so far starts. The last of them is to be matched next.
    starts: Vec<usize>,
    /// The best tail for a part, its start, and the values that are yet to be repeated.
    known: HashMap<(usize, usize, Vec<&'a str>), Option<Tail>>,
    steps: usize,
}

impl<'a> Longest<'a> {
    pub fn new(parts: &'a [Part], flags: &str) -> Result<Self, String> {
        let (mut exact, mut last_repeat) = (HashMap::new(), vec![None; parts.len()]);
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Text(_) => {}
                Part::Regex(expression) => {
                    let source = format!(r"{flags}\A(?s:.)(?:{})(?s:.)\z", expression.source);
                    exact.insert(index, compile(&source)?);
                }
                Part::Again(earlier) => last_repeat[*earlier] = Some(index),
            }
        }
        Ok(Self { parts, exact, last_repeat })
    }

    /// The bounds of the parts in the first match. `proposer` matches wherever the pattern does.
    pub fn find(&self, text: &str, proposer: &Regex) -> Result<Option<Vec<usize>>, String> {
        let known = HashMap::new();
        let mut search = Search { pattern: self, text, starts: Vec::new(), known, steps: 0 };
        let mut from = Some(0);
        while let Some(proposal) = from.and_then(|from| proposer.find_at(text, from)) {
            let start = proposal.start();
            search.spend(REGEX_COST * proposal.len())?;
            if let Some(tail) = search.tail(start)? {
                return Ok(Some(tail.into_iter().rev().collect()));
            }
            from = text[start..].chars().next().map(|first| start + first.len_utf8());
        }
        Ok(None)
    }
}

impl<'a> Search<'a> {
    /// The best match of the next part and those after it, from `start`.
    fn tail(&mut self, start: usize) -> Result<Option<Tail>, String> {
        self.spend(REGEX_COST + self.pattern.parts.len())?;
        let index = self.starts.len();
        self.starts.push(start);
        let tail = match self.pattern.parts.get(index) {
            None => Some(Tail::new()),
            Some(Part::Text(text)) => self.after(text, start)?,
            Some(Part::Again(earlier)) => self.after(self.value(*earlier), start)?,
            Some(Part::Regex(expression)) => {
                let pending = (0..index).filter(|it| self.pattern.last_repeat[*it] > Some(index));
                let key = (index, start, pending.map(|it| self.value(it)).collect());
                if let Some(tail) = self.known.get(&key) {
                    tail.clone()
                } else {
                    let bytes = self.text[start..].bytes();
                    let reach = bytes.take_while(|byte| expression.may_contain(*byte)).count();
                    let tail = stack::grow(|| self.after_regex(index, start, start + reach))?;
                    self.known.insert(key, tail.clone());
                    tail
                }
            }
        };
        self.starts.pop();
        Ok(tail.map(|tail| [tail, vec![start]].concat()))
    }

    fn after(&mut self, text: &str, start: usize) -> Result<Option<Tail>, String> {
        if !self.text[start..].starts_with(text) {
            return Ok(None);
        }
        stack::grow(|| self.tail(start + text.len()))
    }

    fn after_regex(
        &mut self,
        index: usize,
        start: usize,
        limit: usize,
    ) -> Result<Option<Tail>, String> {
        let text = self.text;
        let next_text = self.pattern.parts.get(index + 1).and_then(Part::text).unwrap_or_default();
        let is_repeated = self.pattern.last_repeat[index].is_some();
        let mut best: Option<Tail> = None;
        self.spend(limit - start)?;
        for end in (start..=limit).rev().filter(|end| text.is_char_boundary(*end)) {
            let (value, rest) = (&text[start..end], &text[end..]);
            if !rest.starts_with(next_text) {
                continue;
            }
            if is_repeated && !rest.contains(value) {
                self.spend(value.len())?;
                continue;
            }
            // The regular expression is the costly test, so it comes last.
            let Some(tail) = self.tail(end)? else { continue };
            if best.as_ref().is_some_and(|best| best[0] >= tail[0]) {
                continue;
            }
            let before = text[..start].chars().next_back().unwrap_or('\n');
            let after = rest.chars().next().unwrap_or('\n');
            self.spend(REGEX_COST * value.len())?;
            if self.pattern.exact[&index].is_match(&format!("{before}{value}{after}")) {
                best = Some(tail);
            }
        }
        Ok(best)
    }

    fn spend(&mut self, steps: usize) -> Result<(), String> {
        self.steps += steps;
        if self.steps > MAX_STEPS + MAX_STEPS_PER_BYTE * self.text.len() {
            return Err("the pattern can match in too many ways; narrow its `.*`".to_owned());
        }
        Ok(())
    }

    fn value(&self, index: usize) -> &'a str {
        &self.text[self.starts[index]..self.starts[index + 1]]
    }
}
