//! The kinds of attributes and properties. Like those on types, they are read off predicates.

use crate::constraint::{Unknown, builtin_type};
use crate::importer::{Importer, Sort};
use crate::literal::Literal;
use crate::ods::{Predicate, Record, cpp};
use crate::rust::names;
use crate::type_set::{TypeSet, any_of};

/// A kind of attribute in Rust.
#[derive(Clone)]
pub(crate) struct Kind<'a> {
    pub rust: String,
    pub literal: Literal<'a>,
}

impl Kind<'_> {
    pub fn new(rust: impl Into<String>) -> Self {
        let rust = rust.into();
        Self { literal: Literal::of(&rust), rust }
    }
}

/// MLIR's own classes of attributes, as the format of an op spells them.
pub(crate) fn builtin_attr(class: &str) -> Option<&str> {
    Some(match cpp::unqualified(class) {
        "Attribute" => "Attr",
        "BoolAttr" => "bool",
        "UnitAttr" => "Unit",
        "StringAttr" => "String",
        "TypeAttr" => "Type",
        "AffineMapAttr" => "AffineMap",
        "IntegerSetAttr" => "IntegerSet",
        "LocationAttr" => "Location",
        "FlatSymbolRefAttr" => "FlatSymbolRef",
        "DenseBoolArrayAttr" => "Vec<bool>",
        "DenseI8ArrayAttr" => "DenseArray<I8>",
        "DenseI16ArrayAttr" => "DenseArray<I16>",
        "DenseI32ArrayAttr" => "Vec<i32>",
        "DenseI64ArrayAttr" => "Vec<i64>",
        "DenseF32ArrayAttr" => "DenseArray<F32>",
        "DenseF64ArrayAttr" => "DenseArray<F64>",
        "DenseResourceElementsAttr" => "DenseResourceAttr",
        "DenseIntOrFPElementsAttr" => "DenseElementsAttr",
        "DenseIntElementsAttr" => "OfType<DenseElementsAttr, Shaped<Or<AnyInteger, Index>>>",
        "DenseFPElementsAttr" => "OfType<DenseElementsAttr, Shaped<AnyFloat>>",
        "ElementsAttr" => "OfType<TypedAttr, Shaped>",
        same @ ("ArrayAttr" | "DenseArrayAttr" | "DenseElementsAttr" | "DictionaryAttr"
        | "DistinctAttr" | "FloatAttr" | "IntegerAttr" | "SparseElementsAttr"
        | "StridedLayoutAttr" | "SymbolRefAttr" | "TypedAttr") => same,
        _ => return None,
    })
}

/// What the parts of a conjunction say about an attribute.
#[derive(Default)]
struct Facts<'a> {
    class: Option<Kind<'a>>,
    /// About its type.
    typed: Vec<TypeSet>,
    /// About the type that a `TypeAttr` holds.
    held: Vec<TypeSet>,
    element: Option<Kind<'a>>,
    /// Kinds to wrap it in, such as `AtLeast`, each with its number.
    bounds: Vec<(&'static str, i64)>,
}

impl<'a> Facts<'a> {
    fn kind(self) -> Kind<'a> {
        let class = self.class.unwrap_or_else(|| Kind::new("Attr"));
        let mut kind = match (class.rust.as_str(), TypeSet::and(self.typed), self.element) {
            ("ArrayAttr", _, Some(element)) if element.rust != "Attr" => Kind {
                rust: format!("Array<{}>", element.rust),
                literal: Literal::List(element.literal.into()),
            },
            ("Type", ..) => match TypeSet::and(self.held) {
                TypeSet::Any => class,
                held => Kind::new(format!("TypeOf<{held}>")),
            },
            (_, TypeSet::Any, _) => class,
            (rust, typed, _) => Kind::new(of_type(rust, &typed)),
        };
        let is_small = ["i8", "i16", "i32", "i64", "Index"].contains(&kind.rust.as_str());
        for bound in self.bounds {
            let inner = &kind.rust;
            kind.rust = match bound {
                ("AtLeast", 0) if is_small => format!("NonNegative<{inner}>"),
                ("AtLeast", 1) if is_small => format!("Positive<{inner}>"),
                ("PowerOfTwo", _) => format!("PowerOfTwo<{inner}>"),
                (name, number) => format!("{name}<{inner}, {number}>"),
            };
        }
        kind
    }
}

fn of_type(class: &str, typed: &TypeSet) -> String {
    let ty = typed.to_string();
    match (class, ty.as_str()) {
        ("IntegerAttr", "I1") => "bool".into(),
        ("IntegerAttr", "Index") => ty,
        ("IntegerAttr", "I8" | "I16" | "I32" | "I64") | ("FloatAttr", "F32" | "F64") => {
            ty.to_lowercase()
        }
        ("IntegerAttr", "UI<8>" | "UI<16>" | "UI<32>" | "UI<64>") => {
            format!("u{}", &ty[3..ty.len() - 1])
        }
        // The class of integer or float elements says less than a constraint on those elements.
        _ if class.starts_with("OfType<DenseElementsAttr")
            && matches!(typed, TypeSet::Container(_, it) if it.is_exact()) =>
        {
            format!("OfType<DenseElementsAttr, {ty}>")
        }
        _ => format!("OfType<{class}, {ty}>"),
    }
}

/// The bound that a method of an integer or array attribute states.
fn bound(call: &str) -> Option<(&'static str, i64)> {
    let number = |start| i64::try_from(cpp::integer(call.strip_prefix(start)?)?).ok();
    let length = |start| number(start).filter(|&it| it >= 0);
    Some(match call {
        "getValue().isStrictlyPositive()" => ("AtLeast", 1),
        _ if let Some(n) = number("getInt()>=") => ("AtLeast", n),
        _ if let Some(n) = number("getInt()<=") => ("AtMost", n),
        _ if let Some(n) = length("size()==") => ("Length", n),
        _ if let Some(n) = length("size()>=") => ("MinLength", n),
        _ => ("MaxLength", length("size()<=")?),
    })
}

impl<'a> Importer<'a> {
    /// The kind of an op's attribute, whether or not that is optional.
    pub fn kind(&mut self, record: Record<'a>) -> Kind<'a> {
        let is_wrapper = |it: &Record<'_>| {
            it.is_anonymous() && !it.is("ConfinedAttr") && it.record("baseAttr").is_some()
        };
        let record = record.chain("baseAttr").find(|it| !is_wrapper(it)).unwrap_or(record);
        let base = record.chain("baseAttr").last().unwrap_or(record);
        let (mut facts, mut unknown) = (Facts::default(), Unknown::new());
        if let Some(kind) = self.integer_enum(base) {
            facts.class = Some(kind);
            unknown.extend(
                (record.record("predicate") != base.record("predicate"))
                    .then(|| record.text("summary").into()),
            );
        } else {
            facts.class = self
                .attr_class(&cpp::normal(record.text("storageType")))
                .filter(|it| it.rust != "Attr");
            self.learn(Predicate::of(record), &mut facts, &mut unknown);
        }
        if base.name() == "SymbolNameAttr" {
            facts.class = Some(Kind::new("SymbolName"));
        }
        // A format leaves out the type of a number, if ODS can build it.
        let is_number = facts
            .class
            .as_ref()
            .is_some_and(|it| ["IntegerAttr", "FloatAttr"].contains(&it.rust.as_str()));
        if let Some(ty) = record.record("valueType").filter(|_| is_number && facts.typed.is_empty())
        {
            facts.typed.push(self.constraint(ty));
        }
        let mut kind = facts.kind();
        if !unknown.is_empty() && kind.rust != "Unit" {
            if !self.widened_kinds.contains_key(record.name()) {
                let suffix =
                    if record.is_anonymous() { names::without_prefix(base.title()) } else { "" };
                let name = self.alias(record, suffix, &kind.rust, &unknown);
                self.widened_kinds.insert(record.name(), name);
            }
            kind.rust = self.widened_kinds[record.name()].clone();
        }
        kind
    }

    fn learn(&mut self, predicate: Predicate<'a>, facts: &mut Facts<'a>, unknown: &mut Unknown) {
        let mut alone = |importer: &mut Self, predicate| {
            let mut facts = Facts::default();
            importer.learn(predicate, &mut facts, unknown);
            facts.kind()
        };
        let code = match predicate.open() {
            Predicate::True | Predicate::Record(_) => return,
            Predicate::And(parts) => {
                return parts.into_iter().for_each(|it| self.learn(it, facts, unknown));
            }
            Predicate::Each(inner) => return facts.element = Some(alone(self, *inner)),
            Predicate::Or(parts) if facts.class.is_none() && !parts.is_empty() => {
                let kinds: Vec<_> = parts.into_iter().map(|part| alone(self, part).rust).collect();
                return facts.class =
                    (!kinds.iter().any(|it| it == "Attr")).then(|| Kind::new(any_of(&kinds)));
            }
            Predicate::Or(_) => "a || b".into(),
            Predicate::Not(inner) => match inner.open() {
                Predicate::Code(code)
                    if matches!(cpp::member(&code), Some((_, "getValue().isNegative()"))) =>
                {
                    return facts.bounds.push(("AtLeast", 0));
                }
                Predicate::Code(code) => format!("!{code}"),
                _ => "!(..)".into(),
            },
            Predicate::About(part, inner) => match cpp::member(&part) {
                Some((_, "getType()")) => return facts.typed.push(self.type_set(*inner, unknown)),
                Some((class, "getValue()")) if cpp::unqualified(class) == "TypeAttr" => {
                    return facts.held.push(self.type_set(*inner, unknown));
                }
                _ => part,
            },
            Predicate::Code(code) if self.learn_from(&code, facts, unknown).is_some() => return,
            Predicate::Code(code) => code,
        };
        unknown.push(code);
    }

    /// Learns from one C++ test, if that is understood.
    fn learn_from(
        &mut self,
        code: &str,
        facts: &mut Facts<'a>,
        unknown: &mut Unknown,
    ) -> Option<()> {
        if let Some(classes) = cpp::isa(code) {
            let kinds: Vec<_> = classes.iter().map(|class| self.attr_class(class)).collect();
            let kinds = kinds.into_iter().collect::<Option<Vec<_>>>()?;
            facts.class = Some(match &kinds[..] {
                [only] => only.clone(),
                _ => Kind::new(any_of(&kinds.into_iter().map(|it| it.rust).collect::<Vec<_>>())),
            });
            return Some(());
        }
        // `isa<T>(cast<A>($_self).getType())` and `cast<A>($_self).getType().isF32()` are about a type.
        let (part, test) = match code.strip_prefix("isa<").and_then(|it| it.split_once(">(")) {
            Some((classes, part)) => (part.strip_suffix(')')?, format!("isa<{classes}>($_self)")),
            None if let Some(at) = code.find(".getType().") => {
                let (part, rest) = code.split_at(at + ".getType()".len());
                (part, format!("$_self{rest}"))
            }
            None => {
                let (class, call) = cpp::member(code)?;
                builtin_attr(class).filter(|_| self.resolve(class).is_none())?;
                let is_small = matches!(&facts.typed[..], [TypeSet::Exact(it)] if !it.contains('<') && it != "I1");
                let is_plain = facts.bounds.iter().all(|&it| it == ("AtLeast", 1));
                if call == "getValue().isPowerOf2()"
                    && is_small
                    && is_plain
                    && !facts.bounds.is_empty()
                {
                    facts.bounds = vec![("PowerOfTwo", 0)];
                } else {
                    facts.bounds.push(bound(call)?);
                }
                return Some(());
            }
        };
        self.learn(Predicate::About(part.into(), Predicate::Code(test).into()), facts, unknown);
        Some(())
    }

    /// The instances of a C++ class.
    pub fn attr_class(&mut self, class: &str) -> Option<Kind<'a>> {
        match self.resolve(class) {
            Some(definition) if definition.is("AttrDef") => self.attr_definition(definition),
            Some(other) if !other.is("Interface") => self.integer_enum(other),
            interface => {
                if interface.is_none()
                    && self.is_in_namespace(class)
                    && builtin_type(class).is_none()
                {
                    self.undeclared.insert(Sort::Attr);
                }
                builtin_attr(class).map(Kind::new)
            }
        }
    }

    /// The kind of a property that is stored as one of ODS's own is, and whether a format spells it
    /// as ODS does.
    pub fn property(&mut self, record: Record<'a>) -> Option<(Kind<'a>, bool)> {
        let is_wrapper = |it: &Record<'_>| it.is("DefaultValuedProp") || it.is("ConfinedProp");
        let base = record.chain("baseProperty").find(|it| !is_wrapper(it))?;
        let rust = match cpp::normal(base.text("storageType")).as_str() {
            _ if base.is("EnumProp") && !base.flag("storeInCustomAttribute") => {
                let kind = self.stored_as_integer(base.record("enum")?)?;
                return Some((kind, base.optional_text("mnemonic").is_none()));
            }
            "bool" if base.title().contains("Unit") => "Unit",
            "bool" if base.is("IntProp") => "bool",
            "int32_t" if base.is("IntProp") => "i32",
            "int64_t" if base.is("IntProp") => "i64",
            "string" if base.title().starts_with("StringProp") => "String",
            "SmallVector<int32_t>" if base.is("IntArrayProp") => "Vec<i32>",
            "SmallVector<int64_t>" if base.is("IntArrayProp") => "Vec<i64>",
            _ => return None,
        };
        Some((Kind::new(rust), true))
    }
}
