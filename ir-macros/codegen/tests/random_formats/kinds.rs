//! The kinds that random fields have: each of `ir-core`, and some that are hard to tell apart.

use ir_core::Param;
use ir_core::descriptor::{ParamDef, PropertyDef, ValueDef};
use ir_core::prelude::*;

#[dialect]
struct Fixed;

#[ty(dialect = Fixed, alias = |it| (it.size() == 9).then(|| "nine".into()))]
struct Cell {
    size: u32,
}

#[ty(dialect = Fixed, format = "$sizes")]
struct Shape {
    sizes: Vec<i64>,
}

#[ty(dialect = Fixed, format = "(`<` $tag^ `>`)? (`to` $limit^)?")]
struct Open {
    tag: Option<i64>,
    limit: Option<i64>,
}

#[attribute(dialect = Fixed)]
struct Rows {
    count: i64,
}

#[attribute(dialect = Fixed, format = "`{` $ids `}`")]
struct Members {
    ids: Vec<i64>,
}

#[attribute(dialect = Fixed, format = "$steps")]
struct Path {
    steps: Vec<i64>,
}

#[attribute(dialect = Fixed, format = "`<` `[` $low `)` `>`")]
struct Within {
    low: i64,
    #[param(self_type)]
    ty: Type,
}

#[attribute(dialect = Fixed)]
enum Order {
    Weak,
    Strong,
}

#[attribute(dialect = Fixed, format = "$value")]
enum Way {
    To,
    Index,
}

#[attribute(keyword)]
enum Side {
    By,
    Loc,
    B,
    #[case(name = " a\"\\")]
    Escaped,
}

#[attribute(integer = I8, flags, separator = ", ")]
enum Traps {
    With,
    Overflow,
}

#[attribute(keyword, flags)]
enum Access {
    Edit = 3,
    Share = 5,
}

/// A kind of a user's, of which nothing is known.
struct Even;

impl AttrKind for Even {
    type Value<'a> = i64;

    fn wrap(value: i64) -> Attr {
        i64::wrap(value)
    }

    fn unwrap(attr: Attr) -> Option<i64> {
        i64::unwrap(attr).filter(|value| value % 2 == 0)
    }

    fn describe() -> String {
        "even".into()
    }
}

// The macros know kinds by their names, and do not see through these.
type Flag = Unit;
type Sizes = Vec<i64>;
type Anything = Attr;

pub struct Constraint {
    pub name: &'static str,
    pub def: fn(&'static str) -> ValueDef,
    /// Indices into [`TYPES`].
    pub instances: &'static [usize],
}

pub const TYPES: [&str; 9] = [
    "i32",
    "f32",
    "() -> i32",
    "!fixed.cell<1>",
    "!fixed.cell<9>",
    "!fixed<shape 1, 2>",
    "!fixed.shape",
    "!fixed.open",
    "!fixed.open<1>",
];

macro_rules! constraints {
    ($($ty:ty: $instances:expr;)*) => {
        &[$(Constraint { name: stringify!($ty), def: ValueDef::of::<$ty>, instances: &$instances }),*]
    };
}

pub const CONSTRAINTS: &[Constraint] = constraints! {
    AnyType: [0, 1, 2, 3, 4, 5, 6, 7, 8];
    I32: [0];
    Cell: [3, 4];
    Shape: [5, 6];
    Open: [7, 8];
};

pub struct Kind {
    pub name: &'static str,
    pub property: fn(&'static str) -> PropertyDef,
    pub param: fn(&'static str) -> ParamDef,
    /// A value in Rust's syntax, which a field may have as its default.
    pub default: &'static str,
    pub default_attr: fn() -> Attr,
    pub default_param: fn() -> Param<'static>,
    pub instances: &'static [&'static str],
}

macro_rules! kinds {
    ($($ty:ty = $default:expr, $($instance:literal)*;)*) => {&[$(Kind {
        name: stringify!($ty),
        property: PropertyDef::of::<$ty>,
        param: ParamDef::of::<$ty>,
        default: stringify!($default),
        default_attr: || <$ty>::wrap($default),
        default_param: || <$ty>::to_param($default).to_static(),
        instances: &[$($instance),*],
    }),*]};
}

pub const KINDS: &[Kind] = kinds! {
    i64 = 3, "3" "-4" "0";
    Unit = true, "unit";
    Flag = true, "unit";
    bool = true, "true" "false";
    u8 = 1, "1 : ui8" "255 : ui8";
    usize = 1, "1 : index" "18446744073709551615 : ui64";
    Positive<i32> = 1, "1 : i32" "7 : i32";
    f32 = 1.0, "1.0 : f32" "-0.0 : f32" "0x7FC00001 : f32";
    String = "a", r#""a""# r#""""# r#""a" : i32"# r#""\FF>""#;
    SymbolName = "a".into(), r#""a""# r#""b c""# r#""a" : i32"#;
    FlatSymbolRef = "a".into(), "@a" r#"@"b c""#;
    SymbolRefAttr = "a".into(), "@a" "@a::@b";
    StringAttr = "a".into(), r#""a""# r#""a" : i32"#;
    IntegerAttr = IntegerAttr::index(1), "1 : index" "true" "2";
    TypedAttr = i64::wrap(1), "1" r#""a""# "dense<[1, 2]> : tensor<2xi8>" "#fixed.within<[1)>";
    DictionaryAttr = DictionaryAttr::empty(), "{}" "{a}";
    Type = Type::i1(), "i1" "() -> ()" "tensor<2xf32>" "!fixed.open" "!fixed.cell<9>";
    IntegerType = Type::i1().cast::<IntegerType>().unwrap(), "i1" "si8";
    Shape = Shape::new(&[]), "!fixed.shape" "!fixed<shape 1, 2>";
    Open = Open::new(None, None), "!fixed.open" "!fixed.open<1>" "!fixed<open to 2>";
    AffineMap = AffineMap::identity(1), "affine_map<(i) -> (i)>" "affine_map<() -> ()>";
    Location = Location::UNKNOWN, "loc(unknown)" r#"loc("a":1:2)"#;
    Vec<i64> = &[], "array<i64>" "array<i64: 1, 2>";
    Vec<i64> = &[1], "array<i64>" "array<i64: 1>" "array<i64: 1, 2>";
    Sizes = &[], "array<i64>" "array<i64: 1, 2>";
    Vec<bool> = &[], "array<i1>" "array<i1: true, false>";
    Vec<Type> = &[], "[]" "[i1, !fixed.open]";
    Vec<Attr> = &[], "[]" r#"[1, "a", [], unit]"#;
    Array<Vec<i64>> = List::default(), "[]" "[array<i64>]" "[array<i64: 1, 2>, array<i64: 3>]";
    Array<Side> = List::default(), "[]" r#"["by", "b"]"#;
    Array<Path> = List::default(), "[#fixed.path]" "[#fixed<path 1>, #fixed<path 2>]";
    Array<Unit> = List::default(), "[]" "[unit, false]";
    Rows = Rows::new(1), "#fixed.rows<1>" "#fixed.rows<2>";
    Members = Members::new(&[]), "#fixed<members{}>" "#fixed<members{1, 2}>";
    Path = Path::new(&[]), "#fixed.path" "#fixed<path 1, 2>";
    Within = Within::new(1, Type::none()), "#fixed.within<[1)>" "#fixed.within<[1)> : i8";
    Order = Order::Weak, "#fixed.order<weak>" "#fixed.order<strong>";
    Way = Way::To, "#fixed<way to>" "#fixed<way index>";
    Side = Side::By, r#""by""# r#""loc""# r#"" by""# r#""b""# r#"" a\"\\""#;
    Traps = Traps::WITH, "0 : i8" "1 : i8" "3 : i8";
    Access = Access::EDIT, r#""""# r#""edit""# r#""edit|share""# r#""2""#;
    Even = 2, "2" "-4";
    Attr = i64::wrap(1), "1" r#""a""# "[1]" "{a}" "i32" "unit" "@a" "true" "loc(unknown)"
        "affine_set<(i) : (i >= 0)>" "distinct[0]<1>" "#u.opaque" "#fixed.rows<1>";
    Anything = i64::wrap(1), "1 : i8" r#""a""# "[1]" "{}" "() -> ()" "@a" "affine_map<() -> ()>";
};
