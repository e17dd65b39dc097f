//! The types and attributes of dialects: `!dialect.name<..>`, or in full `!dialect<name ..>`.

use super::definitions::Aliasable;
use super::lexer::{keyword_length, run_length};
use super::{Parser, Printer};
use crate::hooks::{UnknownAttributes, UnknownTypes};
use crate::param::{Def, Parametric};
use crate::{Attr, AttrDef, OpaqueAttr, OpaqueType, Result, StringAttr, Type};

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
        let context = self.context();
        let def = context.type_def(symbol.dialect, symbol.name);
        if let Some(def) = self.looked_up(symbol.dialect, def)? {
            return self.known_symbol(&symbol, def);
        }
        if let Some(hook) = context.dialect_interface::<dyn UnknownTypes>(symbol.dialect)
            && let Some(ty) = self.body(&symbol, |p| hook.parse(symbol.name, p))?
        {
            return Ok(ty);
        }
        Ok(OpaqueType::new(symbol.dialect, self.skip_symbol(&symbol)?).into())
    }

    /// Takes an attribute that starts with `#`. If `known` is given, no type is written after it.
    pub(super) fn hash_attr(&mut self, known: Option<Type>) -> Result<Attr> {
        let symbol = match self.alias_or_symbol::<Attr>()? {
            Ok(aliased) => return Ok(aliased),
            Err(symbol) => symbol,
        };
        self.nested(|p| {
            let context = p.context();
            match p.looked_up(symbol.dialect, context.attr_def(symbol.dialect, symbol.name))? {
                Some(def) if def.type_param.is_some() => {
                    return p.typed_symbol(&symbol, def, known);
                }
                Some(def) => return p.known_symbol(&symbol, def),
                None => {}
            }
            if let Some(hook) = context.dialect_interface::<dyn UnknownAttributes>(symbol.dialect)
                && let Some(attr) = p.body(&symbol, |p| hook.parse(symbol.name, p))?
            {
                return Ok(attr);
            }
            let data = p.skip_symbol(&symbol)?;
            Ok(OpaqueAttr::new(
                symbol.dialect,
                data,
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
        if keyword_length(symbol.dialect.as_bytes()) != symbol.dialect.len().max(1) {
            return Err(
                self.error(format_args!("`{}` cannot be the name of a dialect", symbol.dialect))
            );
        }
        Ok(Err(symbol))
    }

    /// Reads what follows the symbol's name with `parse`, and the end of the full form.
    fn body<T>(
        &mut self,
        symbol: &Symbol<'_>,
        parse: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.position = symbol.body;
        self.advance(0);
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
        let parsed = if def.is_builtin() {
            None
        } else {
            self.body(symbol, |p| def.parse_body(p).map(Some))?
        };
        parsed.ok_or_else(|| {
            self.error(format_args!("a builtin {} is not written as `{def}`", H::NOUN))
        })
    }

    /// The type comes last, but the body's parser may need it, so it is read first.
    fn typed_symbol(
        &mut self,
        symbol: &Symbol<'_>,
        def: &'static AttrDef,
        known: Option<Type>,
    ) -> Result<Attr> {
        self.skip_symbol(symbol)?;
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

    /// Moves past the symbol, and gives its text after the dialect's name.
    fn skip_symbol(&mut self, symbol: &Symbol<'_>) -> Result<&'s str> {
        let has_body = self.source[symbol.token_end..].starts_with('<');
        let end = if has_body { self.balanced_end(symbol.token_end)? } else { symbol.token_end };
        self.position = end;
        self.advance(0);
        Ok(&self.source[symbol.data..end - usize::from(symbol.is_full)])
    }

    /// Where the text that the bracket at `start` opens ends, after its partner.
    fn balanced_end(&self, start: usize) -> Result<usize> {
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
            name.as_str().split('.').next().and_then(|namespace| self.context().dialect(namespace));
        dialect.map_or(Ok(()), |dialect| self.context().load_def(dialect))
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
        let start = self.piece.text.len();
        data(self);
        let text = &self.piece.text.as_bytes()[start..];
        let name =
            run_length(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'));
        let ends_in_mention =
            self.piece.mentions.last().is_some_and(|last| last.0 == self.piece.text.len());
        let is_short = text.first().is_some_and(u8::is_ascii_alphabetic)
            && (text.len() == name || is_one_group(&text[name..]));
        if !is_short || ends_in_mention {
            self.piece.text.replace_range(start - 1..start, "<");
            self.text(">");
        }
    }
}

/// Whether `text` starts with a `<` that is closed by its last byte.
fn is_one_group(text: &[u8]) -> bool {
    let (mut at, mut open, mut is_quoted) = (0, 0, false);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => at += 1,
            _ if is_quoted => {}
            b'-' if text.get(at + 1) == Some(&b'>') => at += 1,
            b'<' => open += 1,
            b'>' => open -= 1,
            _ => {}
        }
        at += 1;
        if open <= 0 {
            return text[0] == b'<' && at == text.len();
        }
    }
    false
}
