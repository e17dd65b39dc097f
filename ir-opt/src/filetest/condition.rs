//! The conditions of `REQUIRES`, `UNSUPPORTED` and `XFAIL`, such as `gpu && !system-windows`.

use super::check::matches_word;

const MAX_DEPTH: usize = 64;

/// Whether `condition` holds where these `features` are present.
pub(super) fn holds(condition: &str, features: &[String]) -> Result<bool, String> {
    let mut parser = Parser { rest: condition, features };
    match parser.any(0) {
        Ok(value) if parser.rest.is_empty() => Ok(value),
        Ok(_) => Err(parser.expected("`&&` or `||`")),
        Err(cause) => Err(cause),
    }
}

struct Parser<'a> {
    rest: &'a str,
    features: &'a [String],
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.all(depth)?;
        while self.eat("||") {
            value |= self.all(depth)?;
        }
        Ok(value)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.operand(depth)?;
        while self.eat("&&") {
            value &= self.operand(depth)?;
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, String> {
        if depth > MAX_DEPTH {
            return Err(format!("a condition may nest at most {MAX_DEPTH} deep"));
        }
        if self.eat("!") {
            return Ok(!self.operand(depth + 1)?);
        }
        if self.eat("(") {
            let value = self.any(depth + 1)?;
            return if self.eat(")") { Ok(value) } else { Err(self.expected("`)`")) };
        }
        let after = skip_name(self.rest);
        let name = &self.rest[..self.rest.len() - after.len()];
        if name.is_empty() {
            return Err(self.expected("a feature"));
        }
        self.rest = after;
        let mut present = self.features.iter();
        present.try_fold(name == "true", |found, it| Ok(found || matches_word(name, it)?))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        super::eat(&mut self.rest, token)
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what} at the end of the condition"),
            rest => format!("expected {what} before `{rest}`"),
        }
    }
}

/// Skips the name of a feature, which may have regular expressions: `target={{.*}}-linux`.
fn skip_name(mut text: &str) -> &str {
    loop {
        text =
            text.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "-+=._".contains(it));
        match text.strip_prefix("{{").and_then(|inside| inside.split_once("}}")) {
            Some((_, after)) => text = after,
            None => return text,
        }
    }
}
