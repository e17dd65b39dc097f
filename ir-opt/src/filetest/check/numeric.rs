//! Numeric blocks: `[[#X:]]`, `[[#X+1]]` and, in full, `[[#%.8x, Y: == add(X, 16)]]`.

use super::posix::Expression;
use super::variables::split_name;
use crate::filetest::eat;

const MAX_DEPTH: usize = 64;

/// How a number is written, as in `printf`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Format {
    /// One of `u`, `d`, `x` and `X`.
    conversion: char,
    precision: u8,
    /// `0x` or nothing.
    prefix: &'static str,
}

impl Format {
    pub const UNSIGNED: Self = Self { conversion: 'u', precision: 0, prefix: "" };

    /// What matches any number in this format.
    pub fn wildcard(self) -> Result<Expression, String> {
        let Self { conversion, precision, prefix } = self;
        let (sign, letters) = match conversion {
            'd' => ("-?", ""),
            'x' => ("", "a-f"),
            'X' => ("", "A-F"),
            _ => ("", ""),
        };
        let digits = match precision {
            0 => format!("[0-9{letters}]+"),
            _ => format!("([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{precision}}}"),
        };
        Expression::parse(&format!("{sign}{prefix}{digits}"))
    }

    /// The value of `text`, which matched the wildcard.
    pub fn read(self, text: &str) -> Result<Number, String> {
        let radix = if matches!(self.conversion, 'x' | 'X') { 16 } else { 10 };
        match i128::from_str_radix(&text[self.prefix.len()..], radix) {
            Ok(value) => Ok(Number { value, format: self }),
            Err(_) => Err(format!("{text} does not fit in 128 bits")),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub value: i128,
    pub format: Format,
}

impl Number {
    pub fn write(self) -> Result<String, String> {
        let Self { value, format: Format { conversion, precision, prefix } } = self;
        let (size, width) = (value.unsigned_abs(), usize::from(precision));
        Ok(match conversion {
            'd' if value < 0 => format!("-{size:0width$}"),
            _ if value < 0 => return Err(format!("{value} is negative, which needs `%d`")),
            'x' => format!("{prefix}{size:0width$x}"),
            'X' => format!("{prefix}{size:0width$X}"),
            _ => format!("{size:0width$}"),
        })
    }
}

/// What stands between `[[#` and `]]`.
pub(super) struct Block<'a> {
    /// The variable that it defines.
    pub name: Option<&'a str>,
    /// The number that it matches, unless any will do.
    pub value: Option<i128>,
    pub format: Format,
}

/// Gives the value of a variable.
pub(super) type Lookup<'a> = &'a mut dyn FnMut(&str) -> Result<Number, String>;

impl<'a> Block<'a> {
    pub fn evaluate(mut text: &'a str, lookup: Lookup<'_>) -> Result<Self, String> {
        let (mut explicit, mut default) = (None, Format::UNSIGNED);
        if let Some((specifier, rest)) = text.split_once(',').filter(|it| !it.0.contains('(')) {
            let specifier = specifier.trim();
            default = format(specifier).ok_or(format!("`{specifier}` is no format like `%.8x`"))?;
            explicit = specifier.ends_with(char::is_alphabetic).then_some(default);
            text = rest;
        }
        let mut name = None;
        if let Some((defined, rest)) = text.split_once(':') {
            match split_name(defined.trim()) {
                Some((defined, "")) if !defined.starts_with('@') => name = Some(defined),
                _ => return Err(format!("`{}` cannot name a variable", defined.trim())),
            }
            text = rest;
        }
        if text.trim().is_empty() {
            return Ok(Self { name, value: None, format: default });
        }

        let mut evaluator = Evaluator { rest: text, lookup, formats: Vec::new() };
        evaluator.eat("==");
        let value = evaluator.sum(0)?;
        if !evaluator.rest.is_empty() {
            return Err(evaluator.expected("`+` or `-`"));
        }
        evaluator.formats.dedup();
        let format = match (explicit, &evaluator.formats[..]) {
            (Some(format), _) | (None, &[format]) => format,
            (None, []) => default,
            (None, _) => return Err("the variables differ in format; give one, as `%u,`".into()),
        };
        Ok(Self { name, value: Some(value), format })
    }
}

fn format(specifier: &str) -> Option<Format> {
    let mut rest = specifier.strip_prefix('%')?;
    let prefix = if eat(&mut rest, "#") { "0x" } else { "" };
    let conversion = rest.chars().last().filter(|it| "udxX".contains(*it));
    let precision = match &rest[..rest.len() - usize::from(conversion.is_some())] {
        "" => 0,
        precision => precision.strip_prefix('.')?.parse().ok()?,
    };
    let conversion = conversion.unwrap_or('u');
    let is_valid = prefix.is_empty() || matches!(conversion, 'x' | 'X');
    is_valid.then_some(Format { conversion, precision, prefix })
}

struct Evaluator<'a, 'b> {
    rest: &'a str,
    lookup: Lookup<'b>,
    /// The formats of the variables that were read.
    formats: Vec<Format>,
}

impl Evaluator<'_, '_> {
    fn sum(&mut self, depth: usize) -> Result<i128, String> {
        let mut value = self.operand(depth)?;
        loop {
            let operators = [("+", "add"), ("-", "sub")];
            let Some((_, function)) = operators.into_iter().find(|it| self.eat(it.0)) else {
                return Ok(value);
            };
            value = apply(function, value, self.operand(depth)?)?;
        }
    }

    fn operand(&mut self, depth: usize) -> Result<i128, String> {
        if depth > MAX_DEPTH {
            return Err(format!("an expression may nest at most {MAX_DEPTH} deep"));
        }
        if self.eat("(") {
            return self.sum_before(")", depth);
        }
        let Some((name, rest)) = split_name(self.rest) else { return self.literal() };
        self.rest = rest;
        if self.eat("(") {
            return apply(name, self.sum_before(",", depth)?, self.sum_before(")", depth)?);
        }
        let number = (self.lookup)(name)?;
        self.formats.push(number.format);
        Ok(number.value)
    }

    fn sum_before(&mut self, end: &str, depth: usize) -> Result<i128, String> {
        let value = self.sum(depth + 1)?;
        if self.eat(end) { Ok(value) } else { Err(self.expected(&format!("`{end}`"))) }
    }

    fn literal(&mut self) -> Result<i128, String> {
        let sign = if eat(&mut self.rest, "-") { -1 } else { 1 };
        let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0B", 2), ("0o", 8)];
        let radix = match prefixes.into_iter().find(|it| eat(&mut self.rest, it.0)) {
            Some((_, radix)) => radix,
            None if self.rest.starts_with('0') => 8,
            None => 10,
        };
        let after = self.rest.trim_start_matches(|it: char| it.is_digit(radix));
        let value = i128::from_str_radix(&self.rest[..self.rest.len() - after.len()], radix);
        let value = value.map_err(|_| self.expected("a variable or a number of up to 128 bits"))?;
        self.rest = after;
        Ok(sign * value)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        eat(&mut self.rest, token)
    }

    fn expected(&self, what: &str) -> String {
        format!("expected {what} before `{}]]`", self.rest)
    }
}

fn apply(function: &str, left: i128, right: i128) -> Result<i128, String> {
    let result = match function {
        "add" => left.checked_add(right),
        "sub" => left.checked_sub(right),
        "mul" => left.checked_mul(right),
        "div" => left.checked_div(right),
        "min" => Some(left.min(right)),
        "max" => Some(left.max(right)),
        _ => return Err(format!("there is no function `{function}`")),
    };
    result.ok_or_else(|| format!("{function}({left}, {right}) has no value in 128 bits"))
}
