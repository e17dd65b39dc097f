//! Reads types, and the lists that they and shapes are written in.

use super::lexer::{in_name, run_length};
use super::{CommaList, Parser};
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::Result;
use crate::data::param::{ParamSyntax, Parametric, TypeDef};
use crate::data::types::{
    ComplexType, DYNAMIC, FunctionType, TupleType, Type, VectorType, parse_memref, parse_scalar,
    parse_tensor,
};

fn parse_as<T: ParamSyntax + Into<Type>>(p: &mut Parser<'_>) -> Result<Type> {
    T::parse(p).map(Into::into)
}

impl Parser<'_> {
    /// Takes a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        self.optional_ty()?.ok_or_else(|| self.expected("a type"))
    }

    /// Takes a type if one is next.
    pub fn optional_ty(&mut self) -> Result<Option<Type>> {
        let rest = self.rest();
        // A dialect's type without a bracket must not be filed under that of a later one.
        let has_bracket = || match rest {
            [b'!', name @ ..] => name.get(run_length(name, in_name)) == Some(&b'<'),
            _ => [b"tensor<", b"memref<", b"vector<"].iter().any(|it| rest.starts_with(*it)),
        };
        match rest {
            [b't' | b'm' | b'v' | b'!', ..] if has_bracket() => {
                let parse = |p: &mut Self| p.new_ty()?.ok_or_else(|| p.expected("a type"));
                self.memoized(|p| &mut p.seen.types, b'>', parse, |&ty| Some(ty))
            }
            [b'i' | b'f', ..] => parse_scalar(self),
            _ => self.new_ty(),
        }
    }

    #[inline(never)]
    fn new_ty(&mut self) -> Result<Option<Type>> {
        let start = self.position;
        let parse: fn(&mut Parser<'_>) -> Result<Type> =
            match (self.peek_byte(), self.peek_keyword()) {
                (_, Some("tensor")) => parse_tensor,
                (_, Some("memref")) => parse_memref,
                (_, Some("vector")) => parse_as::<VectorType>,
                (_, Some("complex")) => parse_as::<ComplexType>,
                (_, Some("tuple")) => parse_as::<TupleType>,
                (_, Some(_)) => return parse_scalar(self),
                (b'(', _) => parse_as::<FunctionType>,
                (b'!', _) => |p| p.bang_type(),
                _ => return Ok(None),
            };
        let parsed = self.nested(parse);
        self.locate(start, parsed).map(Some)
    }

    /// Takes `(inputs) -> results` without making a type of it, or else a function type's alias.
    pub(crate) fn signature(&mut self, inputs: &mut Vec<Type>, results: &mut Vec<Type>) -> Result {
        inputs.clear();
        results.clear();
        if !self.peek("(") {
            let signature = self.ty_of::<FunctionType>()?;
            inputs.extend(signature.inputs());
            results.extend(signature.results());
            return Ok(());
        }
        self.each_in("(", ")", |p| p.ty().map(|ty| inputs.push(ty)))?;
        self.expect("->")?;
        let mut result = |p: &mut Self| p.ty().map(|ty| results.push(ty));
        if self.peek("(") { self.each_in("(", ")", result) } else { result(self) }
    }

    /// Takes a type that meets `C`. If `C` is one kind of type, its `!dialect.name` may be left out.
    pub fn ty_of<C: TypeConstraint + ?Sized>(&mut self) -> Result<C::Handle> {
        let start = self.position;
        let ty = self.stripped_ty(C::KIND)?;
        C::check(ty).ok_or_else(|| {
            self.error_at(start, format_args!("expected {}, but found `{ty}`", C::describe()))
        })
    }

    /// Takes any type, or one of the given kind whose `!dialect.name` is left out.
    #[inline]
    pub fn stripped_ty(&mut self, kind: Option<&'static TypeDef>) -> Result<Type> {
        match kind {
            Some(def) if !def.is_builtin() && !self.peek(Type::SIGIL) => self.stripped(def),
            _ => self.ty(),
        }
    }

    /// Takes `: type`.
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// Takes one or more types, separated by commas.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.separated(Self::ty)
    }

    /// Takes what follows an arrow: one type, or a list in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.peek("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// Takes `-> type` or `-> (types)` if an arrow is next.
    pub fn optional_arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.eat("->") { self.result_types() } else { Ok(Vec::new()) }
    }

    /// Takes a size or `?` if one is next. Unlike in an integer, `0x1` is a zero and then an `x`.
    pub fn optional_dimension(&mut self) -> Result<Option<i64>> {
        let start = self.position;
        match run_length(self.rest(), |byte| byte.is_ascii_digit()) {
            0 => Ok(self.eat("?").then_some(DYNAMIC)),
            digits => match self.take(digits).parse() {
                Ok(size) => Ok(Some(size)),
                Err(_) => Err(self.error_at(start, "a dimension must be less than 2^63")),
            },
        }
    }

    /// Takes the `x` after a dimension, which need not be a token of its own.
    pub fn expect_x(&mut self) -> Result {
        if self.peek_byte() != b'x' {
            return Err(self.expected("`x` after the dimension"));
        }
        self.advance(1);
        Ok(())
    }

    /// Takes any number of dimensions, each followed by `x`: the `4x?x` of `tensor<4x?xf32>`.
    pub fn dimensions_with_x(&mut self) -> Result<Vec<i64>> {
        let mut shape = Vec::new();
        while let Some(size) = self.optional_dimension()? {
            shape.push(size);
            self.expect_x()?;
        }
        Ok(shape)
    }

    /// Takes any number of dimensions with `x` between them: `4x?`.
    pub fn dimensions(&mut self) -> Result<Vec<i64>> {
        let mut shape = Vec::from_iter(self.optional_dimension()?);
        while !shape.is_empty() && self.peek_byte() == b'x' {
            self.advance(1);
            shape.push(self.optional_dimension()?.ok_or_else(|| self.expected("a dimension"))?);
        }
        Ok(shape)
    }
}
