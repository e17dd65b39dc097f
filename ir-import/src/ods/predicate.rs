//! One level of a `Pred`, whether ODS combines its parts or C++ does.

use super::{Record, cpp};

/// Longer C++ is never taken apart, which bounds the work and the recursion.
const LONGEST: usize = 1000;

#[derive(Clone)]
pub(crate) enum Predicate<'a> {
    /// A record that has yet to be [opened](Self::open).
    Record(Record<'a>),
    True,
    And(Vec<Self>),
    Or(Vec<Self>),
    Not(Box<Self>),
    /// The inner predicate is about this C++, in normal form, in place of `$_self`.
    About(String, Box<Self>),
    /// The inner predicate holds for each element of an array attribute.
    Each(Box<Self>),
    /// C++ in normal form, which is no combination.
    Code(String),
}

impl<'a> Predicate<'a> {
    /// That of a constraint.
    pub fn of(constraint: Record<'a>) -> Self {
        constraint.record("predicate").map_or(Self::True, Self::Record)
    }

    /// The same predicate, as anything but a `Record`.
    pub fn open(self) -> Self {
        let Self::Record(record) = self else { return self };
        let children = || record.records("children").map(Self::Record).collect::<Vec<_>>();
        let only = |record: Record<'a>| record.records("children").next();
        let child = || Box::new(only(record).map_or(Self::True, Self::Record));
        let normal = |field| cpp::normal(record.text(field));
        if record.is("CPred") {
            Self::code(&normal("predExpr"))
        } else if record.is("And") {
            Self::And(children())
        } else if record.is("Or") {
            Self::Or(children())
        } else if record.is("Neg") {
            Self::Not(child())
        } else if record.is("SubstLeaves") && record.text("pattern") == "$_self" {
            Self::About(normal("replacement"), child())
        } else if record.name() == "TruePred" {
            Self::True
        } else {
            let inner = only(record).filter(|it| it.text("pattern") == "$_self");
            let inner =
                inner.filter(|it| ["elementType", "attr"].contains(&it.text("replacement")));
            let whole = format!("{}$_self{}", normal("prefix"), normal("suffix"));
            match (whole.as_str(), inner.and_then(only).map(Self::Record)) {
                (
                    "[](mlir::Type elementType){return$_self;}(cast<mlir::ShapedType>($_self).getElementType())",
                    Some(inner),
                ) => Self::About("$_self.getElementType()".into(), inner.into()),
                (
                    "all_of(cast<mlir::ArrayAttr>($_self),[&](mlir::Attribute attr){return attr&&($_self);})",
                    Some(inner),
                ) => Self::Each(inner.into()),
                _ => Self::Code(format!("{}..{}", normal("prefix"), normal("suffix"))),
            }
        }
    }

    pub fn code(code: &str) -> Self {
        // These could hide a bracket, or bind more loosely than `||`.
        if code.len() > LONGEST || code.contains(['"', '\'', '?']) {
            return Self::Code(code.into());
        }
        let parts = |separator| Some(cpp::split(code, separator)).filter(|parts| parts.len() > 1);
        let all = |parts: Vec<&str>| parts.into_iter().map(Self::code).collect();
        if let Some(inner) = cpp::parenthesized(code) {
            Self::code(inner)
        } else if let Some(parts) = parts("||") {
            Self::Or(all(parts))
        } else if let Some(parts) = parts("&&") {
            Self::And(all(parts))
        } else if let Some(inner) =
            code.strip_prefix('!').filter(|it| it.ends_with(')') && !it.contains('='))
        {
            Self::Not(Self::code(inner).into())
        } else if code == "true" {
            Self::True
        } else {
            Self::Code(code.into())
        }
    }
}
