//! Default values and constants: a C++ literal as a Rust expression.

use std::rc::Rc;

use crate::constraint::builtin_type;
use crate::enums::Enum;
use crate::ods::{Record, cpp};
use crate::rust::names;
use crate::type_set::{EXACT, TypeSet};

/// How the values of a kind are written in Rust.
#[derive(Clone)]
pub(crate) enum Literal<'a> {
    /// They have no literals.
    None,
    Bool,
    Integer {
        bits: u32,
        is_signed: bool,
    },
    Float {
        is_single: bool,
    },
    Str,
    Slice(Box<Self>),
    List(Box<Self>),
    /// An `ArrayAttr`.
    Array,
    Enum(Rc<Enum<'a>>),
    /// Another dialect's attribute for an enum, and its marker.
    External(Record<'a>, String),
}

impl Literal<'_> {
    /// Those of one of `ir-core`'s kinds.
    pub fn of(kind: &str) -> Self {
        match kind {
            "bool" | "Unit" => Self::Bool,
            "Index" => Self::of("i64"),
            "f32" | "f64" => Self::Float { is_single: kind == "f32" },
            "String" => Self::Str,
            "ArrayAttr" => Self::Array,
            _ if let Some(element) = cpp::between(kind, "Vec<", ">") => {
                Self::Slice(Self::of(element).into())
            }
            _ if let Some(Ok(bits)) = kind.strip_prefix(['i', 'u']).map(str::parse) => {
                Self::Integer { bits, is_signed: kind.starts_with('i') }
            }
            _ => Self::None,
        }
    }

    /// Whether its expressions are also patterns.
    pub fn is_pattern(&self) -> bool {
        !matches!(self, Self::List(_) | Self::Array | Self::External(..))
    }

    /// The value that C++ gives to `T()`, unless that is a null handle.
    pub fn zero(&self) -> Option<String> {
        match self {
            Self::Enum(cases) => cases.with_number(0),
            _ => ["0", "\"\"", "{}"].iter().find_map(|code| self.translate(code)),
        }
    }

    pub fn translate(&self, source: &str) -> Option<String> {
        let code = cpp::normal(source);
        let elements = |element: &Self| {
            let inner = cpp::between(source.trim(), "{", "}")?.trim();
            let parts = cpp::split(inner, ",").into_iter().filter(|_| !inner.is_empty());
            Some(parts.map(|part| element.translate(part)).collect::<Option<Vec<_>>>()?.join(", "))
        };
        Some(match self {
            Self::None => return None,
            Self::Bool => match code.as_str() {
                "true" | "1" => "true".into(),
                "false" | "0" => "false".into(),
                _ => return None,
            },
            &Self::Integer { bits, is_signed } => {
                // As in C++, the number is cut to the width.
                let high = cpp::integer(&code)? << (128 - bits);
                if is_signed {
                    (high >> (128 - bits)).to_string()
                } else {
                    (high.cast_unsigned() >> (128 - bits)).to_string()
                }
            }
            Self::Float { is_single: true } => {
                format!("{:?}", Some(cpp::float(&code)? as f32).filter(|it| it.is_finite())?)
            }
            Self::Float { .. } => format!("{:?}", cpp::float(&code)?),
            Self::Str => format!("{:?}", cpp::string(source)?),
            Self::Slice(element) => format!("&[{}]", elements(element)?),
            Self::List(_) if code == "{}" => "List::default()".into(),
            Self::List(element) => format!("List::new([{}])", elements(element)?),
            Self::Array if code == "{}" => "ArrayAttr::new(&[])".into(),
            Self::Array => return None,
            Self::Enum(cases) => cases.translate(&code)?,
            Self::External(wrapper, marker) => {
                let keyword = Enum::case(wrapper.record("enum")?, &code)?.text("str");
                let body = match cpp::normal(wrapper.text("assemblyFormat")).as_str() {
                    "`<`$value`>`" => format!("<{keyword}>"),
                    "$value" => format!(" {keyword}"),
                    _ => return None,
                };
                format!("{marker}::with_body({body:?})")
            }
        })
    }
}

/// The Rust for the `builderCall` of a vector or tensor type of fixed shape.
pub(crate) fn shaped_type(source: &str) -> Option<String> {
    let code = cpp::normal(source.trim_end_matches(';'));
    let (class, arguments) = code.strip_suffix(')')?.split_once("::get({")?;
    let class = class
        .strip_prefix("mlir::")
        .filter(|it| ["VectorType", "RankedTensorType"].contains(it))?;
    let (shape, element) = arguments.split_once("},$_builder.get")?;
    let size = |size: &str| size.parse::<u32>().ok().filter(|&it| it > 0).map(|it| it.to_string());
    let shape = shape.split(',').map(size).collect::<Option<Vec<_>>>()?.join(", ");
    let name = match cpp::between(element, "Type<", ">()") {
        Some(class) => builtin_type(class).filter(TypeSet::is_exact)?.to_string(),
        None if let Some(width) = cpp::between(element, "IntegerType(", ")") => format!("I{width}"),
        None => element.strip_suffix("Type()")?.into(),
    };
    let element = match name.as_str() {
        _ if names::has(EXACT, &name) => format!("Type::{}()", name.to_lowercase()),
        _ if element.starts_with("Type<") && name.contains('F') => {
            format!("FloatType::new(FloatFormat::{name})")
        }
        _ => format!("Type::integer({})", name.strip_prefix('I')?.parse::<u16>().ok()?),
    };
    Some(format!("{class}::new(&[{shape}], {element})"))
}
