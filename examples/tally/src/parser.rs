//! Reads source text by recursive descent, and builds ops as it goes. Every value has the type `none`.
//!
//! ```text
//! program = { "fn" name "(" names ")" "=" sum ";" | "print" sum ";" }
//! sum     = product { ("+" | "-") product }
//! product = atom { ("*" | "/") atom }
//! atom    = number | name | name "(" sums ")" | "(" sum ")" | "repeat" number "with" name "=" sum "{" sum "}"
//! ```

use dialect_func::{Call, Function, Return};
use ir_core::prelude::*;

use crate::dialect::{Add, Convert, Div, Literal, Mul, Print, Repeat, Sub, Yield};

/// How deep expressions may nest.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy)]
struct Token<'s> {
    text: &'s str,
    location: Location,
}

/// Words, numbers and single signs, and an empty token at the end. A comment starts with `#`.
fn tokens<'s>(file: &str, text: &'s str) -> Vec<Token<'s>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let (mut tokens, mut location) = (Vec::new(), Location::file(file, 1, 1));
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let code = line.split('#').next().unwrap_or_default();
        let mut rest = code.trim_start();
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
            let (text, after) = rest.split_at(word.max(first.len_utf8()));
            location = Location::file(file, number, (code.len() - rest.len() + 1) as u32);
            tokens.push(Token { text, location });
            rest = after.trim_start();
        }
    }
    tokens.push(Token { text: "", location });
    tokens
}

struct Reader<'s> {
    /// In reverse, so that the next one is the last.
    tokens: Vec<Token<'s>>,
    /// The names in scope, from the outermost.
    variables: Vec<(&'s str, Value)>,
    depth: usize,
}

/// A module with the program's functions, and a `@main` that does its printing.
pub fn parse(context: &Context, file: &str, text: &str) -> Result<Ir> {
    let mut reader = Reader { tokens: tokens(file, text), variables: Vec::new(), depth: 0 };
    reader.tokens.reverse();
    let mut ir = Ir::new(context);
    let module = ir.root().cast::<Module>(&ir).expect("the root is a module").body(&ir);
    let rw = &mut Rewriter::at_end(&mut ir, module);
    let main = rw.create(Function::build("main".into(), FunctionType::new(&[], &[])));
    rw.build_block(main.body(rw), &[], |rw, _| {
        while !reader.peek().text.is_empty() {
            if reader.eat("fn") {
                reader.function(&mut rw.at(InsertPoint::Before(*main)))?;
            } else {
                reader.expect("print")?;
                let value = reader.sum(rw)?;
                rw.create(Print::build(value));
            }
            reader.expect(";")?;
        }
        rw.create(Return::build(&[]));
        Ok::<(), Error>(())
    })?;
    ir.root().verify(&ir)?;
    Ok(ir)
}

impl<'s> Reader<'s> {
    fn peek(&self) -> Token<'s> {
        self.tokens[self.tokens.len() - 1]
    }

    fn eat(&mut self, text: &str) -> bool {
        self.tokens.pop_if(|token| token.text == text).is_some()
    }

    /// The next token as what `read` makes of it.
    fn take<T>(&mut self, what: &str, read: impl FnOnce(&'s str) -> Option<T>) -> Result<T> {
        let Token { text, location } = self.peek();
        let found = if text.is_empty() { "the end".into() } else { format!("`{text}`") };
        let it = read(text)
            .ok_or_else(|| Error::new(format!("expected {what}, found {found}")).at(location))?;
        self.tokens.pop();
        Ok(it)
    }

    fn expect(&mut self, wanted: &str) -> Result {
        self.take(&format!("`{wanted}`"), |text| (text == wanted).then_some(()))
    }

    fn name(&mut self) -> Result<&'s str> {
        self.take("a name", |text| text.starts_with(char::is_alphabetic).then_some(text))
    }

    /// Items with commas between them, up to a `)`.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn function(&mut self, rw: &mut Rewriter<'_>) -> Result {
        rw.set_location(self.peek().location);
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.list(Self::name)?;
        self.expect("=")?;
        let types = vec![Type::none(); parameters.len()];
        let function = Function::build(name.into(), FunctionType::new(&types, &[Type::none()]));
        let function = rw.create(function.sym_visibility(StringAttr::from("private")));
        rw.build_block(function.body(rw), &types, |rw, arguments| {
            self.variables = parameters.into_iter().zip(arguments.iter().copied()).collect();
            let result = self.sum(rw)?;
            rw.create(Return::build(&[result]));
            self.variables.clear();
            Ok(())
        })
    }

    fn sum(&mut self, rw: &mut Rewriter<'_>) -> Result<Value> {
        let mut sum = self.product(rw)?;
        loop {
            sum = if self.eat("+") {
                Add::build(sum, self.product(rw)?).value(rw)
            } else if self.eat("-") {
                Sub::build(sum, self.product(rw)?).value(rw)
            } else {
                return Ok(sum);
            };
        }
    }

    fn product(&mut self, rw: &mut Rewriter<'_>) -> Result<Value> {
        let mut product = self.atom(rw)?;
        loop {
            product = if self.eat("*") {
                Mul::build(product, self.atom(rw)?).value(rw)
            } else if self.eat("/") {
                Div::build(product, self.atom(rw)?).value(rw)
            } else {
                return Ok(product);
            };
        }
    }

    fn nested(&mut self, rw: &mut Rewriter<'_>) -> Result<Value> {
        if self.depth == MAX_DEPTH {
            return Err(Error::new("this is nested too deeply").at(self.peek().location));
        }
        self.depth += 1;
        let value = self.sum(rw);
        self.depth -= 1;
        value
    }

    fn atom(&mut self, rw: &mut Rewriter<'_>) -> Result<Value> {
        let Token { text, location } = self.peek();
        rw.set_location(location);
        if self.eat("(") {
            let value = self.nested(rw)?;
            return self.expect(")").map(|()| value);
        } else if self.eat("repeat") {
            return self.repeat(rw);
        } else if !text.starts_with(char::is_alphabetic) {
            let number = self.take("a number or a name", |text| match text.contains('.') {
                true => Some(Attr::from(FloatAttr::new(text.parse::<f64>().ok()?.into()))),
                false => Some(IntegerAttr::new(Type::i64(), text.parse().ok()?).into()),
            })?;
            return Ok(Convert::build(Literal::build(number).value(rw), Type::none()).value(rw));
        }
        let name = self.name()?;
        if self.eat("(") {
            // Without a way to choose, a function that calls itself would never end.
            let (callee, block) = (rw.root().symbol(rw, name), rw.block());
            if callee
                .zip(block.parent_op(rw))
                .is_none_or(|(callee, here)| callee.contains(rw, here))
            {
                return Err(
                    Error::new(format!("no function `{name}` is defined above")).at(location)
                );
            }
            let arguments = self.list(|this| this.nested(rw))?;
            rw.set_location(location);
            return Ok(Call::build(name.into(), &arguments, &[Type::none()]).value(rw));
        }
        let variable = self.variables.iter().rfind(|it| it.0 == name).map(|it| it.1);
        variable.ok_or_else(|| Error::new(format!("`{name}` is not defined")).at(location))
    }

    fn repeat(&mut self, rw: &mut Rewriter<'_>) -> Result<Value> {
        let count = self.take("a count", |text| text.parse().ok())?;
        self.expect("with")?;
        let name = self.name()?;
        self.expect("=")?;
        let repeat = Repeat::build(count, self.nested(rw)?).create(rw);
        self.expect("{")?;
        rw.build_block(repeat.body(rw), &[Type::none()], |rw, state| {
            self.variables.push((name, state[0]));
            Yield::build(self.nested(rw)?).create(rw);
            self.variables.pop();
            self.expect("}")
        })?;
        Ok(repeat.last(rw))
    }
}
