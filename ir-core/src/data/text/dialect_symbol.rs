//! The types and attributes of dialects: `!dialect.name<..>`, or in full `!dialect<name ..>`.

use std::borrow::Cow;

use super::definitions::Aliasable;
use super::lexer::{is_keyword, keyword_length, run_length};
use super::verbatim::FullSymbol;
use super::{Parser, Printer};
use crate::data::attrs::{Attr, OpaqueAttr, StringAttr};
use crate::data::diagnostic::Result;
use crate::data::param::{AttrDef, Def, Element, Parametric, Syntax};
use crate::data::types::{OpaqueType, Type};
use crate::ir::context::hooks::{UnknownAttributes, UnknownTypes};

/// The start of a dialect's type or attribute in the source.
struct Symbol<'s> {
    dialect: &'s str,
    /// The name of the kind; empty if the full form does not start with a keyword.
    name: &'s str,
    /// Where the text after `dialect.` or `dialect<` starts.
    data: usize,
    /// Where the name of the kind ends.
    body: usize,
    /// Where the `<` that follows the first token with no space between is, or else that token's end.
    token_end: usize,
    is_full: bool,
}

impl<'s> Parser<'s> {
    /// Takes a type that starts with `!`.
    pub(super) fn bang_type(&mut self) -> Result<Type> {
        let symbol = match self.alias_or_symbol::<Type>()? {
            Ok(aliased) => return Ok(aliased),
            Err(symbol) => symbol,
        };
        if let Some(def) = self.quoted_name(&symbol)? {
            return self.generic_symbol(def);
        }
        if let Some(def) = self.look_up(symbol.dialect, symbol.name)? {
            return self.known_symbol(&symbol, def);
        }
        if let Some(hook) = self.context.dialect_interface::<dyn UnknownTypes>(symbol.dialect)
            && let Some(ty) = self.body(&symbol, |p| hook.parse(symbol.name, p))?
        {
            return Ok(ty);
        }
        Ok(OpaqueType::new(symbol.dialect, &self.skip_symbol(&symbol)?).into())
    }

    /// Takes an attribute that starts with `#`. If `known` is given, no type is written after it.
    pub(super) fn hash_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        let symbol = match self.alias_or_symbol::<Attr>()? {
            Ok(aliased) => return Ok(aliased),
            Err(symbol) => symbol,
        };
        self.nested(|p| {
            if let Some(def) = p.quoted_name(&symbol)? {
                return p.generic_symbol(def);
            }
            match p.look_up(symbol.dialect, symbol.name)? {
                Some(def) if def.type_param.is_some() => {
                    return p.typed_symbol(&symbol, def, known);
                }
                Some(def) => return p.known_symbol(&symbol, def),
                None => {}
            }
            if let Some(hook) = p.context.dialect_interface::<dyn UnknownAttributes>(symbol.dialect)
                && let Some(attr) = p.body(&symbol, |p| hook.parse(symbol.name, p))?
            {
                return Ok(attr);
            }
            let data = p.skip_symbol(&symbol)?;
            Ok(OpaqueAttr::new(
                symbol.dialect,
                &data,
                p.type_suffix(known)?.unwrap_or_else(Type::none),
            )
            .into())
        })
    }

    /// Takes an alias, or else looks at the symbol that is next.
    fn alias_or_symbol<H: Aliasable>(&mut self) -> Result<Result<H, Symbol<'s>>> {
        let start = self.position + 1;
        let token = self.peek_sigil_name(self.peek_byte());
        let token = token
            .ok_or_else(|| self.error(format_args!("expected a name after `{}`", H::SIGIL)))?;
        let token_end = start + token.len();
        let symbol = match token.split_once('.') {
            Some((dialect, name)) => Symbol {
                dialect,
                name,
                data: token_end - name.len(),
                body: token_end,
                token_end,
                is_full: false,
            },
            None if self.source[token_end..].starts_with('<') => {
                let data = token_end + 1;
                let first = data
                    + run_length(&self.source.as_bytes()[data..], |byte| {
                        byte.is_ascii_whitespace()
                    });
                let body = first + keyword_length(&self.source.as_bytes()[first..]);
                Symbol {
                    dialect: token,
                    name: &self.source[first..body],
                    data,
                    body,
                    token_end,
                    is_full: true,
                }
            }
            None => return self.use_alias(token).map(Ok),
        };
        if !is_keyword(symbol.dialect) {
            return Err(
                self.error(format_args!("`{}` cannot be the name of a dialect", symbol.dialect))
            );
        }
        Ok(Err(symbol))
    }

    /// Takes the start of the generic form, if the symbol is in that form and its kind is known.
    fn quoted_name<H: Aliasable>(
        &mut self,
        symbol: &Symbol<'_>,
    ) -> Result<Option<&'static Def<H>>> {
        let start = self.position;
        if !(symbol.is_full && symbol.name.is_empty()) {
            return Ok(None);
        }
        self.position = symbol.body;
        let name = self.optional_string()?;
        let parameters = std::mem::replace(&mut self.position, start);
        let Some(name) = name else { return Ok(None) };
        let def = self.look_up::<H>(symbol.dialect, name.as_str())?.filter(|it| !it.is_builtin());
        Ok(def.inspect(|_| self.position = parameters))
    }

    /// Reads what follows the symbol's name with `parse`, and the end of the full form.
    fn body<T>(
        &mut self,
        symbol: &Symbol<'_>,
        parse: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.position = symbol.body;
        self.advance(0);
        if symbol.is_full {
            self.full_symbol = Some(FullSymbol { bracket: symbol.token_end, body: self.position });
        }
        let parsed = parse(self)?;
        if symbol.is_full && parsed.is_some() {
            self.expect(">")?;
        }
        Ok(parsed)
    }

    fn known_symbol<H: Parametric>(
        &mut self,
        symbol: &Symbol<'_>,
        def: &'static Def<H>,
    ) -> Result<H> {
        if def.is_builtin() {
            return Err(self.error(format_args!("a builtin {} is not written as `{def}`", H::NOUN)));
        }
        let parse = |p: &mut Self| {
            let parsed = p.body(symbol, |p| def.parse_body(p).map(Some));
            parsed.map(|it| it.expect("a known kind is never left opaque"))
        };
        // What is optional at the end of a syntax must not take the text after the symbol.
        let is_closed = matches!(def.syntax, Syntax::Format([] | [.., Element::Literal(_)]));
        let end = if symbol.is_full || is_closed { None } else { self.symbol_end(symbol) };
        let Some(end) = end else { return parse(self) };
        match self.up_to(end, parse) {
            // A body that must be there may stand apart from the name.
            Err(_) if end == symbol.token_end => parse(self),
            parsed => parsed,
        }
    }

    /// Where the symbol of a known kind ends. Its other brackets need not pair up.
    fn symbol_end(&self, symbol: &Symbol<'_>) -> Option<usize> {
        match &self.source.as_bytes()[symbol.token_end..] {
            body @ [b'<', ..] => Some(symbol.token_end + group_length(body)?),
            _ => Some(symbol.token_end),
        }
    }

    /// The type comes last, but the body's parser may need it, so it is read first.
    fn typed_symbol(
        &mut self,
        symbol: &Symbol<'_>,
        def: &'static AttrDef,
        known: Option<Type>,
    ) -> Result<Attr> {
        let end = self.symbol_end(symbol);
        self.position =
            end.ok_or_else(|| self.error_at(symbol.token_end, "this `<` is never closed"))?;
        self.advance(0);
        let ty = self.type_suffix(known)?;
        let (end, outer) = (self.last_end, std::mem::replace(&mut self.attr_type, ty));
        let attr = self.known_symbol(symbol, def);
        self.attr_type = outer;
        self.position = end.max(self.last_end);
        self.advance(0);
        attr
    }

    /// The type that follows the typed attribute whose body is being read; `none` if it has none.
    pub fn attr_type(&self) -> Type {
        self.attr_type.unwrap_or_else(Type::none)
    }

    /// Moves past the symbol, and gives its text after the dialect's name. As in MLIR, that of an
    /// unknown dialect stays as it is, even if it names an alias.
    fn skip_symbol(&mut self, symbol: &Symbol<'_>) -> Result<Cow<'s, str>> {
        let has_body = self.source[symbol.token_end..].starts_with('<');
        let end = if has_body { self.balanced_end(symbol.token_end)? } else { symbol.token_end };
        self.position = end;
        self.advance(0);
        let data = symbol.data..end - usize::from(symbol.is_full);
        if self.context.dialect(symbol.dialect).is_none() {
            return Ok(self.source[data].into());
        }
        self.self_contained(data).map(Cow::from)
    }

    /// Where the text that the bracket at `start` opens ends, after its partner.
    pub(super) fn balanced_end(&self, start: usize) -> Result<usize> {
        let (bytes, mut at, mut open) = (self.source.as_bytes(), start, Vec::new());
        loop {
            match bytes[at..] {
                [] | [0, ..] => return Err(self.error_at(start, "this `<` is never closed")),
                [b'"', ..] => at = self.string_end(at)? - 1,
                [b'-', b'>', ..] => at += 1,
                [b'(', ..] => open.push(b')'),
                [bracket @ (b'<' | b'[' | b'{'), ..] => open.push(bracket + 2),
                [bracket @ (b'>' | b')' | b']' | b'}'), ..] => match open.pop() {
                    Some(wanted) if wanted != bracket => {
                        let (wanted, found) = (char::from(wanted), char::from(bracket));
                        return Err(self.error_at(
                            at,
                            format_args!("expected `{wanted}`, but found `{found}`"),
                        ));
                    }
                    _ if open.is_empty() => return Ok(at + 1),
                    _ => {}
                },
                _ => {}
            }
            at += 1;
        }
    }

    /// Takes the body of an instance of `def`, whose `!dialect.name` or `#dialect.name` is left out.
    pub(super) fn stripped<H: Parametric>(&mut self, def: &'static Def<H>) -> Result<H> {
        self.nested(|p| def.parse_body(p))
    }

    /// Takes any attribute, or one of the given kind whose `#dialect.name` is left out.
    pub fn stripped_attr(&mut self, def: &'static AttrDef) -> Result<Attr> {
        if def.is_builtin() || self.peek(Attr::SIGIL) {
            return self.attr();
        }
        let outer = self.attr_type.take();
        let attr = self.stripped(def);
        self.attr_type = outer;
        attr
    }

    /// Loads the dialect whose namespace an attribute's name starts with, if there is one.
    pub(super) fn load_dialect_of(&self, name: StringAttr) -> Result {
        if !name.as_bytes().contains(&b'.') {
            return Ok(());
        }
        let dialect =
            name.as_str().split('.').next().and_then(|namespace| self.context.dialect(namespace));
        dialect.map_or(Ok(()), |dialect| self.context.load_def(dialect))
    }
}

impl Printer {
    /// Writes `!dialect.data`, or `!dialect<data>` unless the data is a name and maybe one `<..>`.
    pub(crate) fn dialect_symbol(
        &mut self,
        sigil: &str,
        dialect: &str,
        data: impl FnOnce(&mut Self),
    ) {
        self.text(sigil);
        self.text(dialect);
        self.text(".");
        let (start, earlier) = (self.piece.text.len(), self.piece.mentions.len());
        data(self);
        let text = &self.piece.text.as_bytes()[start..];
        let name =
            run_length(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'));
        let mut mentions = self.piece.mentions[earlier..].iter().map(|mention| mention.0 - start);
        let has_mention_outside = mentions.any(|at| at <= name || at == text.len());
        let is_short = text.first().is_some_and(u8::is_ascii_alphabetic)
            && (text.len() == name || group_length(&text[name..]) == Some(text.len() - name));
        if !is_short || has_mention_outside {
            self.piece.text.replace_range(start - 1..start, "<");
            self.text(">");
        }
    }
}

/// The length of the `<..>` that `text` starts with, if it does.
pub(super) fn group_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut open, mut is_quoted) = (1, 1, false);
    if !text.starts_with(b"<") {
        return None;
    }
    while open > 0 {
        match *text.get(at..)? {
            [] => return None,
            [b'"', ..] => is_quoted = !is_quoted,
            [b'\\', ..] if is_quoted => at += 1,
            _ if is_quoted => {}
            // An arrow, and the comparisons of an integer set.
            [b'-', b'>', ..] | [b' ', b'>' | b'<', b'=', b' ', ..] => at += 1,
            [b'/', b'/', ..] => at += memchr::memchr2(b'\n', b'\r', &text[at..])?,
            [b'<', ..] => open += 1,
            [b'>', ..] => open -= 1,
            _ => {}
        }
        at += 1;
    }
    Some(at)
}
