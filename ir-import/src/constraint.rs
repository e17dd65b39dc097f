//! Constraints on types.
//!
//! The classes of a constraint are gone from the dump, but its predicate is there, and ODS builds
//! that from a small set of C++ tests. Any other test is taken to hold, which can only widen the
//! constraint; under a negation, it is the whole negation that is taken to hold.

use std::rc::Rc;

use crate::importer::{Importer, Sort};
use crate::ods::{Predicate, Record, cpp};
use crate::rust::{Todo, docs, names};
use crate::type_set::{TypeSet, VALUE_CONTAINER};

/// A constraint that is longer than this gets a name: if it has one in ODS, and if not.
const LONGEST_INLINE: (usize, usize) = (24, 56);

/// The C++ tests that were taken to hold, and that no comment tells of yet.
pub(crate) type Unknown = Vec<String>;

/// MLIR's own classes of types.
pub(crate) fn builtin_type(class: &str) -> Option<TypeSet> {
    let exact = |name: &str| TypeSet::Exact(name.into());
    let marker = |name: &str| TypeSet::Marker(name.into());
    Some(match cpp::unqualified(class) {
        "Type" => TypeSet::Any,
        "IndexType" => exact("Index"),
        "NoneType" => exact("NoneType"),
        "BFloat16Type" => exact("BF16"),
        "FloatTF32Type" => exact("TF32"),
        "IntegerType" => marker("AnyInteger"),
        "FloatType" => marker("AnyFloat"),
        name @ ("FunctionType" | "TupleType" | "UnrankedTensorType" | "UnrankedMemRefType") => {
            marker(name)
        }
        "ComplexType" => TypeSet::container("ComplexOf"),
        "ShapedType" => TypeSet::container("Shaped"),
        "TensorType" => TypeSet::container("Tensor"),
        "RankedTensorType" => TypeSet::container("RankedTensor"),
        "BaseMemRefType" => TypeSet::container("AnyMemRef"),
        "MemRefType" => TypeSet::container("MemRef"),
        "VectorType" => TypeSet::container("Vector"),
        "FixedVectorType" => TypeSet::container("FixedVector"),
        "ScalableVectorType" => TypeSet::container("ScalableVector"),
        name => float(cpp::between(name, "Float", "Type")?)?,
    })
}

fn float(format: &str) -> Option<TypeSet> {
    const FORMATS: &str = "16 32 64 80 128 4E2M1FN 6E2M3FN 6E3M2FN 8E3M4 8E4M3 8E4M3B11FNUZ 8E4M3FN \
        8E4M3FNUZ 8E5M2 8E5M2FNUZ 8E8M0FNU";
    names::has(FORMATS, format).then(|| TypeSet::Exact(format!("F{format}")))
}

/// What a method of MLIR's types says, such as `isSignlessInteger(32)`.
fn method(call: &str) -> Option<TypeSet> {
    let marker = |name: &str| TypeSet::Marker(name.into());
    let either = |all: &[&str]| TypeSet::or(all.iter().filter_map(|call| method(call)).collect());
    let width = |name| cpp::between(call, name, ")")?.parse::<u16>().ok();
    let number = |start| call.strip_prefix(start)?.parse::<u16>().ok().map(u32::from);
    Some(match call {
        "isIndex()" => TypeSet::Exact("Index".into()),
        "isBF16()" => TypeSet::Exact("BF16".into()),
        "isTF32()" => TypeSet::Exact("TF32".into()),
        "isFloat()" => marker("AnyFloat"),
        "isInteger()" => marker("AnyInteger"),
        "isSignlessInteger()" => marker("SignlessInteger"),
        "isSignedInteger()" => marker("SignedInteger"),
        "isUnsignedInteger()" => marker("UnsignedInteger"),
        "isSignlessIntOrIndex()" => either(&["isSignlessInteger()", "isIndex()"]),
        "isSignlessIntOrFloat()" => either(&["isSignlessInteger()", "isFloat()"]),
        "isSignlessIntOrIndexOrFloat()" => either(&["isSignlessIntOrIndex()", "isFloat()"]),
        "isIntOrIndex()" => either(&["isInteger()", "isIndex()"]),
        "isIntOrFloat()" => either(&["isInteger()", "isFloat()"]),
        "isIntOrIndexOrFloat()" => either(&["isIntOrIndex()", "isFloat()"]),
        "hasTrait<mlir::ValueSemantics>()" => TypeSet::container(VALUE_CONTAINER),
        "isStrided()" => TypeSet::container("StridedMemRef"),
        "isScalable()" => TypeSet::container("ScalableVector"),
        "hasRank()" => TypeSet::shape("MinRank", Some(0)),
        "hasStaticShape()" => TypeSet::shape("StaticShape", None),
        _ if let Some(n @ (1 | 8 | 16 | 32 | 64)) = width("isSignlessInteger(") => {
            TypeSet::Exact(format!("I{n}"))
        }
        _ if let Some(n) = width("isSignlessInteger(") => TypeSet::Exact(format!("I<{n}>")),
        _ if let Some(n) = width("isSignedInteger(") => TypeSet::Exact(format!("SI<{n}>")),
        _ if let Some(n) = width("isUnsignedInteger(") => TypeSet::Exact(format!("UI<{n}>")),
        _ if let Some(n) = width("isInteger(") => marker(&format!("AnyI<{n}>")),
        _ if let Some(n) = number("getRank()==") => TypeSet::shape("Rank", Some(n)),
        _ if let Some(n) = number("getRank()>=") => TypeSet::shape("MinRank", Some(n)),
        _ if let Some(n) = number("getRank()>") => TypeSet::shape("MinRank", Some(n + 1)),
        _ if let Some(n) = number("getNumElements()==") => TypeSet::shape("ElementCount", Some(n)),
        _ => float(cpp::between(call, "isF", "()")?)?,
    })
}

impl<'a> Importer<'a> {
    /// The constraint of an operand or result.
    pub fn constraint(&mut self, record: Record<'a>) -> TypeSet {
        let set = match record.record("predicate") {
            Some(predicate) => self.aliased(predicate, record),
            None => TypeSet::Any,
        };
        // It is the C++ class of a constraint that has MLIR leave a type's name out of a format.
        let class = self.resolve(&cpp::normal(record.text("cppType")));
        match (class.and_then(|it| self.type_definition(it)), set.leader()) {
            (Some(handle @ TypeSet::Handle(_)), leader) if handle != *leader => {
                TypeSet::and(vec![handle, set])
            }
            (None, TypeSet::Handle(_)) => TypeSet::And(vec![TypeSet::Any, set]),
            _ => set,
        }
    }

    /// The predicate of `constraint`, under a name if it is long or widened.
    fn aliased(&mut self, predicate: Record<'a>, constraint: Record<'a>) -> TypeSet {
        if let Some(known) = self.aliases.get(predicate.name()) {
            return known.clone();
        }
        let constraint = match self.constraints.get(predicate.name()) {
            Some(&named) if constraint.is_anonymous() => named,
            _ => constraint,
        };
        let mut unknown = Unknown::new();
        let mut set = self.type_set(Predicate::Record(predicate).open(), &mut unknown);
        let (text, is_anonymous) = (set.to_string(), constraint.is_anonymous());
        let longest = if is_anonymous { LONGEST_INLINE.1 } else { LONGEST_INLINE.0 };
        if !unknown.is_empty() || (text.len() > longest && text.contains('<')) {
            let name = self.alias(
                constraint,
                if is_anonymous { set.first_name() } else { "" },
                &text,
                &unknown,
            );
            let is_widened = !unknown.is_empty() || set.is_widened();
            set = TypeSet::Alias { name, meaning: Rc::new(set), is_widened };
        }
        self.aliases.insert(predicate.name(), set.clone());
        set
    }

    /// Declares a name for the constraint `rust`, which is what became of `record`.
    pub fn alias(
        &mut self,
        record: Record<'a>,
        suffix: &str,
        rust: &str,
        unknown: &[String],
    ) -> String {
        let name = |title: &str| {
            names::camel(&format!("{title} {}", if title.contains(suffix) { "" } else { suffix }))
        };
        let short = names::without_prefix(record.title());
        let is_usable = short.starts_with(char::is_alphabetic) && self.names.is_free(&name(short));
        let name = self.names.claim(&name(if is_usable { short } else { record.title() }), "");
        let todo = unknown.first().map(|first| {
            let more = if unknown.iter().any(|it| it != first) { " and more" } else { "" };
            Todo::new(
                record,
                format!("This is widened: it does not check {}{more}.", docs::code(first)),
            )
        });
        let code = format!(
            "{}pub type {name} = {rust};\n",
            docs::summary(record, &docs::code(record.title()))
        );
        self.add("constraints", Some(&name), todo.into_iter().collect(), &code);
        name
    }

    pub fn type_set(&mut self, predicate: Predicate<'a>, unknown: &mut Unknown) -> TypeSet {
        let code = match predicate {
            Predicate::True => return TypeSet::Any,
            Predicate::And(parts) => return self.conjunction(parts, unknown),
            Predicate::Or(parts) => {
                return TypeSet::or(
                    parts.into_iter().map(|it| self.type_set(it, unknown)).collect(),
                );
            }
            Predicate::Record(record) => {
                return match self.constraints.get(record.name()) {
                    Some(&constraint) => self.aliased(record, constraint),
                    None => self.type_set(predicate.open(), unknown),
                };
            }
            Predicate::Not(inner) => {
                let mut inside = Unknown::new();
                let set = self.type_set(*inner, &mut inside);
                if inside.is_empty() && !set.is_widened() {
                    return TypeSet::Not(set.into());
                }
                format!("!({})", inside.pop().unwrap_or_else(|| set.to_string()))
            }
            Predicate::About(part, inner) => match self.element_of(&part) {
                Some(container) => {
                    return TypeSet::Container(container, self.type_set(*inner, unknown).into());
                }
                None => part,
            },
            Predicate::Each(_) => "all_of(..)".into(),
            Predicate::Code(code) => match self.type_test(&code) {
                Some(set) => return set,
                None => code,
            },
        };
        unknown.push(code);
        TypeSet::Any
    }

    /// Only C++ knows the shape and the element of a type that is not builtin. So tests of those are
    /// dropped beside one that such a type may pass.
    fn conjunction(&mut self, parts: Vec<Predicate<'a>>, unknown: &mut Unknown) -> TypeSet {
        let (mut sets, mut is_foreign) = (Vec::new(), false);
        for part in parts {
            let known = unknown.len();
            let set = self.type_set(part, unknown);
            let says_nothing =
                matches!(set, TypeSet::Any | TypeSet::Not(_)) && unknown.len() == known;
            is_foreign |= !says_nothing && !set.is_always("Shaped");
            sets.push(set);
        }
        if is_foreign && !sets.iter().any(TypeSet::is_builtin_container) {
            let dropped = sets.extract_if(.., |set| set.is_always("Shaped"));
            unknown.extend(dropped.map(|set| set.to_string()));
        }
        TypeSet::and(sets)
    }

    /// The class and the rest of `cast<Class>($_self).rest`, if the class is one of MLIR's own.
    fn builtin_member<'c>(&self, code: &'c str) -> Option<(&'c str, &'c str)> {
        let is_builtin = |class| {
            self.resolve(class).is_none_or(|it| it.is("Interface")) && builtin_type(class).is_some()
        };
        cpp::member(code).filter(|&(class, _)| class.is_empty() || is_builtin(class))
    }

    /// The container whose element `code` is.
    pub fn element_of(&self, code: &str) -> Option<&'static str> {
        match self.builtin_member(code)? {
            (class, "getElementType()") if class.ends_with("ComplexType") => Some("ComplexOf"),
            (_, "getElementType()") => Some("Shaped"),
            _ => None,
        }
    }

    fn type_test(&mut self, code: &str) -> Option<TypeSet> {
        if let Some(classes) = cpp::isa(code) {
            let sets: Vec<_> = classes.iter().map(|class| self.type_class(class)).collect();
            return sets.into_iter().collect::<Option<_>>().map(TypeSet::or);
        }
        let (_, call) = self.builtin_member(code)?;
        match call.strip_prefix("getElementType().") {
            Some(rest) => {
                let container = self.element_of(&code[..code.len() - rest.len() - 1])?;
                Some(TypeSet::Container(container, method(rest)?.into()))
            }
            None => method(call),
        }
    }

    /// The instances of a C++ class.
    pub fn type_class(&mut self, class: &str) -> Option<TypeSet> {
        match self.resolve(class) {
            _ if cpp::unqualified(class) == "ShapedType" && !self.shaped_types.is_empty() => None,
            Some(definition) if definition.is("TypeDef") => self.type_definition(definition),
            Some(_) => builtin_type(class).filter(|_| {
                cpp::unqualified(class) == "ShapedType" || cpp::unqualified(class) == "FloatType"
            }),
            None => {
                if self.is_in_namespace(class) {
                    self.undeclared.insert(Sort::Type);
                }
                builtin_type(class)
            }
        }
    }
}
