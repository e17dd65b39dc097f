//! Ops.

use ir_core::confined::{
    AtLeast, AtMost, DenseArray, ElementCount, MinLength, MinRank, OfType, SI,
};
use ir_core::prelude::*;
use ir_core::{Effect, EffectKind, Effects};

use super::{
    Access, BoxType, Cheap, FloatTile, Handle, Kinds, KindsFunctionType, KindsPair, Odd, Side,
    Small, Tidy, TokenType, WrapAttr,
};

/// Takes \[Vec\<T\>\] of \<b\>types\</b\>, see https\://example.com */.
///
/// Text that must stay text:
///
/// ```text
/// panic!("this is no test");
/// ```
///
/// ```text
/// panic!("nor is this");
/// ```
///
/// \> \`\`\` \> panic!("or this");
/// - A \`span\`, \[a link\] and a lone \` tick.
#[op(dialect = Kinds, generic_syntax)]
pub struct Types {
    #[operand]
    r#in: Small,
    #[operand]
    self_: MinRank<ElementCount<Vector<F32>, 4>, 1>,
    #[operand]
    build_: Odd,
    #[operand]
    foo_bar: Handle,
    #[operand]
    set_gen_field: FunctionType,
    #[operand]
    r#gen: KindsFunctionType,
}

// TODO(Kinds.td:123): `computed` is optional, where its default was `computeIt()`.
/// `kinds.attrs`.
#[op(
    dialect = Kinds,
    format = "$signed $shorts $access $side (`wrap` `` $wrap^)? (`seed` $seed^)? attr-dict",
)]
pub struct Attrs {
    #[attr]
    signed: OfType<IntegerAttr, SI<32>>,
    #[attr]
    shorts: DenseArray<I16>,
    #[attr]
    access: Access,
    #[attr]
    side: Side,
    #[attr(default = WrapAttr::with_body("<none>"))]
    wrap: WrapAttr,
    #[attr]
    level: Option<AtMost<AtLeast<i64, 2>, 5>>,
    #[attr]
    names: Option<MinLength<Array<String>, 1>>,
    #[attr(default = "\"); panic!(\"")]
    label: String,
    #[attr(default = 0.5)]
    scale: f32,
    #[attr]
    computed: Option<i32>,
    #[attr(native, default = 7)]
    seed: i64,
}

/// `kinds.pack`.
#[op(dialect = Kinds, format = "$value attr-dict `:` type($value)", traits(Pure))]
pub struct Pack {
    #[operand]
    value: AnyType,
    #[result(ty = BoxType::new(value))]
    r#box: BoxType,
    #[result(exact)]
    result: TokenType,
}

#[model]
impl Cheap for Pack {}

// TODO(Kinds.td:146): Implement `Costly`.
/// `kinds.unpack`.
#[op(dialect = Kinds, format = "$box attr-dict `:` type($box)")]
pub struct Unpack {
    /// What is opened.
    #[operand]
    r#box: BoxType,
    #[result(ty = r#box.value_type())]
    value: AnyType,
}

#[model]
impl MemoryEffects for Unpack {
    fn effects(&self, _: &Ir) -> Option<Effects> {
        Some(Effects::from_slice(&[Effect { kind: EffectKind::Read, on: None }]))
    }
}

#[model]
impl Cheap for Unpack {}

/// `kinds.fill`.
#[op(dialect = Kinds, generic_syntax)]
pub struct Fill {
    #[operand]
    r#box: BoxType,
    #[operand]
    source: MemRef,
    #[result]
    done: I1,
}

#[model]
impl MemoryEffects for Fill {
    fn effects(&self, ir: &Ir) -> Option<Effects> {
        Some(Effects::from_slice(&[
            Effect { kind: EffectKind::Read, on: Some(self.source(ir)) },
            Effect { kind: EffectKind::Write, on: None },
        ]))
    }
}

/// `kinds.copy`.
#[op(dialect = Kinds, name = "copy", format = "$from `,` $to attr-dict `:` type(operands)")]
pub struct CopyOp {
    #[operand(read)]
    from: MemRef,
    #[operand(write, same_shape = from)]
    to: MemRef,
}

// TODO(Kinds.td:163): It keeps the generic form, since C++ gives the types of `output`. Its
// format was: $input attr-dict `:` type($input)
// TODO(Kinds.td:163): Relate its types: as C++ says, by `flagsFor($_self)`.
/// `kinds.guess`.
#[op(dialect = Kinds, generic_syntax)]
pub struct Guess {
    #[operand]
    input: AnyType,
    #[result]
    output: AnyType,
}

/// `kinds.pair`.
#[op(dialect = Kinds, format = "attr-dict")]
pub struct Pair {
    #[result(ty = VectorType::new(&[2], Type::f16()))]
    pair: KindsPair,
}

// TODO(Kinds.td:183): Relate its types: all of {tile, row} have same element type.
/// `kinds.load`.
#[op(dialect = Kinds, generic_syntax)]
pub struct Load {
    #[operand]
    tile: And<AnyType, FloatTile>,
    #[result]
    row: Vector,
}

/// `kinds.lists`.
#[op(
    dialect = Kinds,
    format = "$groups `at` custom<DynamicIndexList>($offsets, $const_offsets) attr-dict",
)]
pub struct Lists {
    #[operand(segments = "sizes")]
    groups: Vec<Vec<Index>>,
    #[operand]
    offsets: Vec<Index>,
    #[attr(name = "constOffsets")]
    const_offsets: Vec<i64>,
}

/// `kinds.module`.
#[op(
    dialect = Kinds,
    name = "module",
    format = "$sym_name $body attr-dict",
    traits(Symbol, IsolatedFromAbove, Tidy),
)]
pub struct ModuleOp {
    #[attr]
    sym_name: SymbolName,
    #[region(implicit_terminator = End)]
    body: Region,
}

// TODO(Kinds.td:201): Write what was C++: its extra methods.
/// `kinds.net`.
#[op(dialect = Kinds, format = "$wires attr-dict")]
pub struct Net {
    #[region(single_block, graph, no_terminator)]
    wires: Region,
}

/// `kinds.end`.
#[op(dialect = Kinds, format = "attr-dict", traits(Terminator, HasParent<ModuleOp>))]
pub struct End;

/// `kinds.abs`.
#[op(dialect = Kinds, format = "$input attr-dict `:` functional-type(operands, results)")]
pub struct Abs {
    #[operand]
    input: Tensor,
    #[result(same_shape = input, same_element = input)]
    output: Tensor,
}

/// `kinds.turn`.
#[op(
    dialect = Kinds,
    format = "$input $side $times attr-dict `:` functional-type(operands, results)",
    traits(Pure),
)]
pub struct Turn {
    #[operand]
    input: AnyType,
    #[attr]
    side: Side,
    #[attr(default = 1)]
    times: i32,
    #[result]
    output: AnyType,
}
