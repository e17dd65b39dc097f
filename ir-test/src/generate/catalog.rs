//! The ops, types and attributes that programs are made of.

use fastrand::Rng;
use ir_core::descriptor::{Def, Parametric};
use ir_core::prelude::*;
use ir_core::{AffineMapAttr, DenseArrayAttr, DialectDef, OpDef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Recipe;
use crate::inputs::{CustomInputs, Sampler};

const SHAPES: [&[i64]; 8] = [&[4], &[2, 3], &[3, 2], &[2, 2], &[1], &[], &[DYNAMIC], &[DYNAMIC, 3]];

pub(crate) struct Catalog<'a> {
    pub(super) context: &'a Context,
    /// All ops of the dialect, by name.
    pub kinds: Vec<&'static OpDef>,
    /// The name of each canonicalization pattern, with each of those kinds that it is tried on.
    pub patterns: Vec<(&'static str, &'static OpDef)>,
    pub(super) types: Vec<Type>,
    pub(super) attrs: Vec<Attr>,
    pub(super) constant_makers: Vec<&'static DialectDef>,
    /// The ops of the examples that can stand in another function.
    pub(super) examples: FxHashMap<&'static OpDef, Vec<(Op, &'a Ir)>>,
    pub(super) recipes: &'a [Box<Recipe>],
    inputs: CustomInputs<'a>,
}

impl<'a> Catalog<'a> {
    pub fn new(
        context: &'a Context,
        dialect: &'static DialectDef,
        programs: &'a [Ir],
        recipes: &'a [Box<Recipe>],
        inputs: CustomInputs<'a>,
    ) -> Self {
        let constant_makers =
            [dialect].into_iter().chain(context.load_dialect("arith").ok()).collect();
        let mut kinds = context.registered_ops();
        kinds.retain(|kind| kind.dialect() == Some(dialect));
        kinds.sort_by_key(|kind| kind.name());

        let mut patterns = Vec::new();
        PatternSet::canonical(context).retain(|pattern| {
            let is_root = |kind: &&&OpDef| pattern.kinds().is_some_and(|all| all.contains(kind));
            patterns.extend(kinds.iter().filter(is_root).map(|&kind| (pattern.name(), kind)));
            false
        });

        let mut examples: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let (mut types, mut attrs) = (builtin_types(), builtin_attrs());
        for ir in programs {
            for op in ir.root().walk(ir).filter(|&op| is_movable(op, ir)) {
                examples.entry(op.def(ir)).or_default().push((op, ir));
                types.extend(op.result_types(ir).filter(|ty| !ty.def().is_builtin()));
            }
        }
        // A second round makes those whose parameters are of the dialect's own kinds.
        let mut rng = Rng::with_seed(0);
        for _ in 0..2 {
            let new = instances(context.registered_types(), &attrs, &mut rng);
            attrs.extend(instances(context.registered_attrs(), &attrs, &mut rng));
            attrs.extend(new.iter().map(|&ty| Attr::from(TypeAttr::new(ty))));
            types.extend(new);
        }
        let (types, attrs) = (distinct(types), distinct(attrs));
        Self { context, kinds, patterns, types, attrs, constant_makers, examples, recipes, inputs }
    }

    /// Whether a function that takes a `ty` can be run.
    pub(super) fn has_inputs(&self, ty: Type) -> bool {
        Sampler::new(0, true).datum(ty.element_or_self(), self.inputs).is_some()
    }

    /// A few kinds of op for one program. The first is the more likely the more patterns it has, and the
    /// others are often from its file, since those have patterns in common.
    pub(super) fn choose_kinds(&self, rng: &mut Rng) -> Vec<&'static OpDef> {
        let all: Vec<_> = self.kinds.iter().copied().filter(|kind| can_stand_alone(kind)).collect();
        let roots = self.patterns.iter().map(|it| it.1).filter(|it| all.contains(it));
        let Some(first) = rng.choice(Vec::from_iter(roots.chain(all.clone()))) else {
            return Vec::new();
        };
        let is_kin = |it: &&&OpDef| it.decl().source.0 == first.decl().source.0;
        let kin: Vec<_> = all.iter().filter(is_kin).copied().collect();
        let others = (0..rng.usize(1..4)).map(|_| {
            let among = if rng.bool() { &kin } else { &all };
            among[rng.usize(..among.len())]
        });
        [first].into_iter().chain(others).collect()
    }
}

fn can_stand_alone(kind: &OpDef) -> bool {
    !kind.may_be_terminator() && !kind.has_trait::<Symbol>()
}

/// Whether `op` means something in another function.
pub(super) fn is_movable(op: Op, ir: &Ir) -> bool {
    let names_symbol =
        |op: Op| op.attrs(ir).any(|it| it.value.symbol_references().next().is_some());
    can_stand_alone(op.def(ir))
        && !op.is_bound_to_parent(ir)
        && op.ancestors(ir).any(|it| it.implements::<dyn FunctionLike>(ir))
        && !op.walk(ir).any(names_symbol)
}

fn distinct<T: Copy + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.retain(|&item| seen.insert(item));
    items
}

fn scalar_types() -> Vec<Type> {
    let ints = [1, 8, 16, 32, 64].map(Type::integer);
    ints.into_iter().chain([Type::index(), Type::f16(), Type::f32(), Type::f64()]).collect()
}

fn builtin_types() -> Vec<Type> {
    let mut types = scalar_types();
    for element in scalar_types() {
        for shape in SHAPES {
            types.push(RankedTensorType::new(shape, element).into());
            types.push(MemRefType::new(shape, element).into());
            types.extend(VectorType::try_new(shape, element).map(Type::from));
        }
    }
    types.extend([Type::signed(32), Type::unsigned(8)]);
    types
}

fn builtin_attrs() -> Vec<Attr> {
    let mut attrs: Vec<Attr> = vec![UnitAttr::new().into()];
    let (signs, i64) =
        ([Type::signed(32), Type::signed(64), Type::unsigned(32), Type::unsigned(64)], Type::i64());
    for ty in scalar_types().into_iter().chain(signs) {
        attrs.push(TypeAttr::new(ty).into());
        attrs.extend([0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, -1].map(|it| {
            match ty.cast::<FloatType>() {
                Some(ty) => Attr::from(FloatAttr::from_f64(ty, f64::from(it) / 2.0)),
                None => IntegerAttr::new(ty, it.into()).into(),
            }
        }));
    }
    attrs.extend(["", "a", "two words", "\"\n"].map(|it| Attr::from(StringAttr::from(it))));
    let lists: [&[i64]; 12] = [
        &[],
        &[0],
        &[1],
        &[2],
        &[0, 0],
        &[0, 1],
        &[1, 0],
        &[1, 1],
        &[2, 3],
        &[1, 2],
        &[0, 0, 0],
        &[3, -1, 2],
    ];
    let array =
        |list: &[i64]| ArrayAttr::from_iter(list.iter().map(|&it| IntegerAttr::new(i64, it)));
    for list in lists {
        let narrow: Vec<i32> = list.iter().map(|&it| it as i32).collect();
        attrs.extend(
            [DenseArrayAttr::from_i64s(list), DenseArrayAttr::from_i32s(&narrow)].map(Attr::from),
        );
        attrs.extend([array(list), ArrayAttr::from_iter([array(list)])].map(Attr::from));
    }
    attrs.extend((0..3).map(|rank| Attr::from(AffineMapAttr::new(AffineMap::identity(rank)))));
    attrs
}

/// Some valid instances of each kind that is not builtin, with parameters from `attrs`.
fn instances<H: Parametric>(
    mut kinds: Vec<&'static Def<H>>,
    attrs: &[Attr],
    rng: &mut Rng,
) -> Vec<H> {
    kinds.retain(|kind| !kind.is_builtin());
    kinds.sort_by_key(|kind| (kind.dialect, kind.name));
    let mut made = Vec::new();
    for kind in kinds {
        let fitting = kind.params.iter().map(|param| {
            attrs.iter().copied().filter(|&it| param.convert(it).is_ok()).collect::<Vec<_>>()
        });
        let fitting: Vec<_> = fitting.collect();
        for _ in 0..16 {
            let params: Option<Vec<Attr>> =
                fitting.iter().map(|it| rng.choice(it).copied()).collect();
            made.extend(params.and_then(|params| kind.instantiate(&params).ok()));
        }
    }
    made
}
