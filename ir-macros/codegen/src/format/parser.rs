//! Builds a format's elements from its tokens.

use std::ops::Range;

use darling::{Error, Result};

use super::lexer::{Token, stray, tokens};
use super::{Element, Kind, Source, Whitespace, is_keyword};
use crate::suggest::suggest;

const PUNCTUATION: [&str; 17] =
    ["->", ":", ",", "=", "<", ">", "(", ")", "{", "}", "[", "]", "?", "+", "*", "-", "..."];

pub(super) fn parse(source: &Source, directives: &[&str]) -> Result<Vec<Element>> {
    let mut parser = Parser { source, directives, tokens: tokens(source)?, next: 0 };
    let elements = parser.sequence()?;
    if let Token::Punct(punctuation) = parser.peek() {
        return Err(parser.error(stray(punctuation)));
    }
    parser.reject_anchors(&elements)?;
    Ok(elements)
}

struct Parser<'a> {
    source: &'a Source,
    directives: &'a [&'a str],
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn range(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    /// The bytes from `start` to the end of the last token taken.
    fn since(&self, start: &Range<usize>) -> Range<usize> {
        start.start..self.tokens[self.next - 1].1.end
    }

    fn error(&self, message: impl std::fmt::Display) -> Error {
        self.source.error(&self.range(), message)
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let found = self.peek() == Token::Punct(punctuation);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, punctuation: char, purpose: &str) -> Result<()> {
        if self.eat(punctuation) {
            return Ok(());
        }
        Err(self.error(format!("expected '{punctuation}' {purpose}")))
    }

    fn sequence(&mut self) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !matches!(self.peek(), Token::End | Token::Punct(')' | '|')) {
            elements.push(self.element()?);
        }
        Ok(elements)
    }

    fn element(&mut self) -> Result<Element> {
        let (token, start) = (self.peek(), self.range());
        match token {
            Token::End => return Err(self.error("the format ends too early")),
            Token::Punct(other) if other != '(' => return Err(self.error(stray(other))),
            _ => self.next += 1,
        }
        let kind = match token {
            Token::Literal(text) => self.literal(text, &start)?,
            Token::Quoted(code) => Kind::Code(code.to_owned()),
            Token::Variable(name) => Kind::Variable(name.to_owned()),
            Token::Word("custom") => self.custom()?,
            Token::Word(name) => self.directive(name, &start)?,
            Token::Punct(_) | Token::End => self.group(&start)?,
        };
        Ok(Element { kind, range: self.since(&start), is_anchor: self.eat('^') })
    }

    fn literal(&self, text: &str, range: &Range<usize>) -> Result<Kind> {
        Ok(match text {
            "" => Kind::Whitespace(Whitespace::Nothing),
            " " => Kind::Whitespace(Whitespace::Space),
            "\n" | "\\n" => Kind::Whitespace(Whitespace::Newline),
            _ if is_keyword(text) || PUNCTUATION.contains(&text) || text == "|" => {
                Kind::Literal(text.to_owned())
            }
            _ => {
                let all = PUNCTUATION.join(" ");
                let message = format!("a literal is one keyword, or one of {all} |");
                return Err(self.source.error(range, message));
            }
        })
    }

    fn directive(&mut self, name: &str, range: &Range<usize>) -> Result<Kind> {
        if !self.directives.contains(&name) {
            let hint = suggest(name, self.directives.iter().chain(&["custom"]));
            let message = format!(
                "unknown directive `{name}`; {hint}\n\
                 (a keyword goes in backticks, and a field's name starts with `$`)"
            );
            return Err(self.source.error(range, message));
        }
        let args = match name {
            "oilist" => return self.oilist(),
            "assign" | "functional-type" | "qualified" | "ref" | "struct" | "type" | "typed" => {
                self.arguments()?
            }
            _ => Vec::new(),
        };
        Ok(Kind::Directive { name: name.to_owned(), args })
    }

    fn arguments(&mut self) -> Result<Vec<Element>> {
        self.expect('(', "and the directive's arguments")?;
        let mut args = Vec::new();
        while !self.eat(')') {
            if !args.is_empty() {
                self.expect(',', "or ')' after an argument")?;
            }
            args.push(self.element()?);
        }
        self.reject_anchors(&args)?;
        Ok(args)
    }

    fn custom(&mut self) -> Result<Kind> {
        self.expect('<', "and a type, as in `custom<List>($field)`")?;
        let start = self.range();
        let mut depth = 1;
        while depth > 0 {
            match self.peek() {
                Token::End => return Err(self.error("expected '>' after the type")),
                Token::Punct('<') => depth += 1,
                Token::Punct('>') => depth -= 1,
                _ => {}
            }
            self.next += 1;
        }
        let range = start.start..self.since(&start).end - 1;
        let path = self.source.text()[range.clone()].to_owned();
        if syn::parse_str::<syn::Type>(&path).is_err() {
            return Err(self.source.error(&range, "expected a Rust type with `parse` and `print`"));
        }
        Ok(Kind::Custom { path, args: self.arguments()? })
    }

    fn group(&mut self, start: &Range<usize>) -> Result<Kind> {
        let then = self.branch()?;
        let mut otherwise = Vec::new();
        if self.eat(':') {
            self.expect('(', "and the group's other branch")?;
            otherwise = self.branch()?;
        }
        self.expect('?', "after an optional group; parentheses to print go in backticks")?;
        let mut anchors = then.iter().chain(&otherwise).filter(|element| element.is_anchor);
        match (anchors.next(), anchors.next()) {
            (Some(_), None) => Ok(Kind::Group { then, otherwise }),
            (_, Some(second)) => Err(self
                .source
                .error(&second.range, "a group has only one anchor; remove this `^`")),
            (None, None) => Err(self.source.error(
                &self.since(start),
                "this group has no anchor; put `^` after the field whose presence decides it",
            )),
        }
    }

    fn branch(&mut self) -> Result<Vec<Element>> {
        let elements = self.sequence()?;
        if elements.is_empty() {
            return Err(self.error("a group cannot be empty"));
        }
        self.expect(')', "to close the group")?;
        Ok(elements)
    }

    fn oilist(&mut self) -> Result<Kind> {
        self.expect('(', "and clauses separated by '|'")?;
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat('|') {
            if !matches!(self.peek(), Token::Literal(text) if is_keyword(text)) {
                return Err(self.error("a clause of `oilist` starts with a keyword in backticks"));
            }
            let clause = self.sequence()?;
            self.reject_anchors(&clause)?;
            clauses.push(clause);
        }
        self.expect(')', "to close `oilist`")?;
        Ok(Kind::Oilist(clauses))
    }

    fn reject_anchors(&self, elements: &[Element]) -> Result<()> {
        match elements.iter().find(|element| element.is_anchor) {
            Some(anchor) => Err(self
                .source
                .error(&anchor.range, "`^` belongs directly in an optional group, as in `($a^)?`")),
            None => Ok(()),
        }
    }
}
