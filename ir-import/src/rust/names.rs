//! Turns any name into one that Rust takes, and that nothing else has.

use std::collections::{HashMap, HashSet};

use ir_macros_codegen::snake_case;

/// What generated code takes from `ir_core::prelude`.
pub(super) const PRELUDE: &str = "AffineMap AffineScope And AnyFloat AnyInteger AnyMemRef AnyType Array \
    ArrayAttr Attr AutomaticAllocationScope BF16 Block Commutative ComplexType ConstantLike \
    DenseElementsAttr DictionaryAttr DynamicIndexList Elementwise F16 F32 F64 FlatSymbolRef FloatAttr \
    FloatType FunctionType HasParent I1 I16 I32 I64 I8 Idempotent Index IndexType IntegerAttr \
    IntegerSet IntegerType Involution Ir IsolatedFromAbove Like List Location MemRef MemRefType \
    MemoryEffects Module NoMemoryEffect NonNegative Not Op OpTrait Or Positive PowerOfTwo Pure Rank \
    RankedTensor RankedTensorType RecursiveMemoryEffects Region Result ReturnLike Shaped ShapedType \
    SignlessInteger StaticShape StringAttr Symbol SymbolName SymbolRefAttr SymbolTable Tensor \
    Terminator TupleType Type TypeOf TypedAttr Unit UnrankedMemRefType UnrankedTensorType Value \
    Vector VectorType";

/// What it imports by name, with the module of each.
pub(super) const IMPORTS: [(&str, &str); 4] = [
    (
        "ir_core::confined",
        "AnyI AnyOf AtLeast AtMost ComplexOf DenseArray ElementCount F128 F4E2M1FN F6E2M3FN F6E3M2FN \
         F80 F8E3M4 F8E4M3 F8E4M3B11FNUZ F8E4M3FN F8E4M3FNUZ F8E5M2 F8E5M2FNUZ F8E8M0FNU FixedVector I \
         Length MaxLength MinLength MinRank OfType SI ScalableVector SignedInteger StridedMemRef TF32 \
         UI UnsignedInteger",
    ),
    ("ir_core::hooks", "UnknownAttributes UnknownTypes"),
    ("ir_core::traits", "AllocatesOnStack DependsOnParent"),
    (
        "ir_core",
        "DenseArrayAttr DenseResourceAttr DistinctAttr Effect EffectKind Effects FloatFormat Keyword NoneType \
         SparseElementsAttr StoredAsInteger StridedLayoutAttr Verbatim",
    ),
];

/// What Rust's own prelude has, and generated code or a rule may name.
const STANDARD: &str = "Box Clone Copy Default Err From Into None Ok Option Self Some String Vec";

/// Names that no field can have: a raw identifier cannot spell them, or the macros use them.
const RESERVED_FIELDS: &str = "build crate def ir new new_unchecked op rw self super";

pub(crate) fn has(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|it| it == name)
}

/// The names in one namespace.
#[derive(Default)]
pub(crate) struct Names {
    taken: HashSet<String>,
    /// How far each name has been numbered.
    numbers: HashMap<String, usize>,
}

impl Names {
    pub fn without(reserved: &str) -> Self {
        Self { taken: reserved.split_whitespace().map(String::from).collect(), ..Self::default() }
    }

    /// For types and traits.
    pub fn of_items() -> Self {
        Self::without(&format!("{PRELUDE} {STANDARD} {}", IMPORTS.map(|it| it.1).join(" ")))
    }

    /// For fields, parameters, methods and variables.
    pub fn of_fields() -> Self {
        Self::without(RESERVED_FIELDS)
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(name)
    }

    pub fn reserve(&mut self, name: String) {
        self.taken.insert(name);
    }

    /// Takes `name`, or else `name` with `suffix`, or else that with a number.
    pub fn claim(&mut self, name: &str, suffix: &str) -> String {
        let longer = format!("{name}{suffix}");
        let mut candidate = if self.is_free(name) { name.to_owned() } else { longer.clone() };
        while !self.is_free(&candidate) {
            let number = self.numbers.entry(longer.clone()).or_insert(1);
            *number += 1;
            candidate = format!("{longer}{number}");
        }
        self.reserve(candidate.clone());
        candidate
    }

    /// Takes a name in snake case, and gives it as an identifier.
    pub fn claim_field(&mut self, name: &str) -> String {
        let name = self.claim(&snake(name), "_");
        let is_keyword = name == "gen" || syn::parse_str::<syn::Ident>(&name).is_err();
        if is_keyword { format!("r#{name}") } else { name }
    }
}

/// An identifier without its `r#`.
pub(crate) fn plain(ident: &str) -> &str {
    ident.trim_start_matches("r#")
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn with_initial(name: String, initial: char) -> String {
    if name.starts_with(char::is_alphabetic) { name } else { format!("{initial}{name}") }
}

pub(crate) fn snake(name: &str) -> String {
    with_initial(words(name).map(snake_case).collect::<Vec<_>>().join("_"), 'n')
}

/// `not_atomic` and `NOT_ATOMIC` as `NotAtomic`. A word in mixed case stays as it is.
pub(crate) fn camel(name: &str) -> String {
    let mut text = String::new();
    for word in words(name) {
        let (first, rest) = word.split_at(1);
        let is_capitals = rest.len() > 1 && !rest.contains(char::is_lowercase);
        // Numbers that stood apart must stay apart.
        if text.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            text.push('_');
        }
        text += &first.to_uppercase();
        text += &if is_capitals { rest.to_lowercase() } else { rest.into() };
    }
    with_initial(text, 'N')
}

/// A record's name without its dialect's prefix, as ODS makes a C++ name of it.
pub(crate) fn without_prefix(name: &str) -> &str {
    name.split_once('_').map(|it| it.1).filter(|rest| !rest.is_empty()).unwrap_or(name)
}
