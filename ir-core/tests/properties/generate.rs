//! Random types, attributes, locations and IR, made without the parser.

use ir_core::*;

use crate::random::Random;

fn name(random: &mut Random) -> StringAttr {
    match random.below(3) {
        0 => StringAttr::new([random.list(4, |random| random.next() as u8), vec![b'"']].concat()),
        _ => random.pick(&["a", "b.c", "_x$", "9", "two words", "loc", "\\"]).into(),
    }
}

fn scalar(random: &mut Random) -> Type {
    let signedness = random.pick(&[Signedness::Signless, Signedness::Signed, Signedness::Unsigned]);
    match random.below(5) {
        0 => Type::index(),
        1 | 2 => *FloatType::new(random.pick(FloatFormat::ALL)),
        _ => *IntegerType::new(random.pick(&[1, 3, 8, 32, 64, 65, 128]), signedness),
    }
}

fn number(random: &mut Random, ty: Type) -> Attr {
    let bits = random.next() >> random.below(128);
    match ty.cast::<FloatType>() {
        Some(float) => *FloatAttr::new(Float::from_int_bits(
            float.format(),
            &Int::from_u128(float.width(), bits),
        )),
        None => *IntegerAttr::from_int(ty, Int::from_u128(ty.int_width().unwrap(), bits)),
    }
}

fn affine_map(random: &mut Random, dims: usize) -> AffineMap {
    let term = |random: &mut Random| match random.below(3) {
        0 if dims > 0 => AffineExpr::dim(random.below(dims)) * random.pick(&[1i64, -1, 4]),
        1 => AffineExpr::symbol(0).floor_div(random.pick(&[2i64, 3])),
        _ => AffineExpr::constant(random.pick(&[-7, 5])),
    };
    AffineMap::new(dims, 1, &[term(random) + term(random)])
}

pub fn ty(random: &mut Random, depth: usize) -> Type {
    let (element, shape) =
        (scalar(random), random.list(4, |random| random.pick(&[0, 1, 7, DYNAMIC])));
    let types = |random: &mut Random| random.list(3, |random| ty(random, depth - 1));
    match random.below(if depth == 0 { 1 } else { 10 }) {
        1 => *TupleType::new(&types(random)),
        2 => *FunctionType::new(&types(random), &types(random)),
        3 => *RankedTensorType::new(&shape, element)
            .with_encoding(random.list(2, |it| attr(it, depth - 1)).pop()),
        4 => *MemRefType::new(&shape, element)
            .with_layout(Some(affine_map(random, shape.len()).into())),
        5 => *MemRefType::new(&shape, element).with_strides(&shape, random.pick(&[0, -2, DYNAMIC])),
        6 => *UnrankedMemRefType::new(element, Some(number(random, Type::i32()))),
        7 => *VectorType::new(&[], element).with_dims(random.list(3, |it| (4, it.below(2) == 0))),
        8 => *OpaqueType::new("t", random.pick(&["a", "a<[b]>", "a b", "\">\""])),
        _ => element,
    }
}

fn location(random: &mut Random, depth: usize) -> Location {
    let inner = |random: &mut Random| location(random, depth - 1);
    let (line, column) = (random.pick(&[0, 3, u32::MAX]), random.pick(&[0, 9, 1 << 20]));
    match random.below(if depth == 0 { 3 } else { 6 }) {
        0 => Location::UNKNOWN,
        1 => Location::file(name(random), line, column),
        2 => Location::range(FileRange {
            file: name(random),
            line,
            column,
            end_line: 3,
            end_column: 9,
        }),
        3 => Location::name(name(random), inner(random)),
        4 => Location::call_site(inner(random), inner(random)),
        _ => Location::fused(random.list(4, inner), random.list(2, |it| attr(it, depth - 1)).pop()),
    }
}

pub fn attr(random: &mut Random, depth: usize) -> Attr {
    let (element, inner) = (scalar(random), |random: &mut Random| attr(random, depth - 1));
    match random.below(if depth == 0 { 7 } else { 11 }) {
        0 => *name(random),
        1 => *SymbolRefAttr::nested(name(random), random.list(3, name)),
        2 => affine_map(random, 2).into(),
        3 => Attr::of::<Vec<i64>>(&random.list(4, |random| random.next() as i64)),
        4 => {
            let tensor =
                RankedTensorType::new(random.pick(&[&[][..], &[0], &[2, 3], &[101]]), element);
            let elements: Vec<_> =
                (0..tensor.element_count().unwrap()).map(|_| number(random, element)).collect();
            *DenseElementsAttr::new(tensor, &elements)
        }
        5 | 6 => number(random, element),
        7 => *ArrayAttr::new(&random.list(4, inner)),
        8 => *DictionaryAttr::new(
            &random.list(4, |random| NamedAttr::new(name(random), inner(random))),
        ),
        9 => location(random, depth - 1).into(),
        _ => ty(random, depth - 1).into(),
    }
}

/// Creates an op that uses some of `visible`, and adds its results to them.
pub fn op(
    random: &mut Random,
    rw: &mut Rewriter<'_>,
    visible: &mut Vec<Value>,
    depth: usize,
) -> Op {
    let def = rw.context().op_def(random.pick(&["t.a", "t.b c"])).unwrap();
    let operands = random.list(visible.len().min(3) + 1, |random| random.pick(visible));
    let state =
        OpState::new(def).operands(operands).results(random.list(4, |random| ty(random, 2)));
    let state = state.regions(random.below(depth + 1)).attr(name(random), attr(random, 2));
    rw.set_location(location(random, 2));
    let op = rw.create(state);
    for region in op.regions(rw).to_vec() {
        fill(random, rw, region, visible, depth - 1);
    }
    visible.extend(op.results(rw));
    op
}

/// Adds blocks that branch to one another. The values of the first are visible in the others.
fn fill(random: &mut Random, rw: &mut Rewriter<'_>, region: Region, outer: &[Value], depth: usize) {
    let blocks =
        random.list(4, |random| rw.add_block(region, &random.list(3, |random| ty(random, 1))));
    let mut from_entry = outer.to_vec();
    for &block in &blocks {
        let mut visible = [&from_entry, block.arguments(rw)].concat();
        let mut rw = rw.at(InsertPoint::End(block));
        random.list(4, |random| op(random, &mut rw, &mut visible, depth));
        let targets = random.list(blocks.len(), |random| random.pick(&blocks[1..]));
        let def = rw.context().op_def("t.branch").unwrap();
        rw.create(OpState::new(def).successors(targets));
        if block == blocks[0] {
            from_entry = visible;
        }
    }
}

/// A valid module.
pub fn module(random: &mut Random) -> Ir {
    let mut ir = Ir::new(&crate::language::lenient());
    let (body, mut visible) = (Module::from_op(ir.root()).body(&ir), Vec::new());
    for _ in 0..5 {
        op(random, &mut Rewriter::at_end(&mut ir, body), &mut visible, 2);
    }
    ir
}
