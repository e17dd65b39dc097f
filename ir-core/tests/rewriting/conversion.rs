use expect_test::expect;

use super::*;
use ir_core::{ConversionPattern, structural};

fn flatten_tuples() -> TypeConverter {
    let mut types = TypeConverter::new();
    types.expand::<TupleType>(|tuple, types| Some(types.convert_all(tuple.types())));
    types
}

#[pattern]
fn lower_pack(op: Pack, rw: &mut Converter<'_>, parts: Vec<Value>) -> Option<()> {
    rw.replace_groups(op, &[parts]);
    Some(())
}

#[pattern]
fn lower_unpack(op: Unpack, rw: &mut Converter<'_>, tuple: Vec<Value>) -> Option<()> {
    rw.replace(op, tuple);
    Some(())
}

fn boundaries(types: &TypeConverter) -> ConversionTarget<'_> {
    let mut target = ConversionTarget::new();
    target.dialect_legal_if::<Calc>(|op, ir| types.has_legal_boundary(op, ir));
    target
}

const TUPLES: &str = "!pair = tuple<i64, f32>
calc.def @swap(%p: !pair {calc.hot}, %none: tuple<>) -> tuple<f32, i64> {
  jump ^next(%p : !pair)
^next(%q: !pair):
  %a, %b = unpack %q : (!pair) -> (i64, f32)
  %r = pack %b, %a : (f32, i64) -> tuple<f32, i64>
  give %r : tuple<f32, i64>
}
calc.def @main(%p: !pair, %none: tuple<>) -> i64 {
  %r = apply @swap(%p, %none) : (!pair, tuple<>) -> tuple<f32, i64>
  %b, %a = unpack %r : (tuple<f32, i64>) -> (f32, i64)
  give %a : i64
}";

#[test]
fn one_type_becomes_many_or_none() {
    let types = flatten_tuples();
    let mut target = boundaries(&types);
    target.illegal::<Pack>().illegal::<Unpack>();
    let mut conversion = Conversion::new(&types, &target);
    conversion.add_function_patterns().add(lower_pack).add(lower_unpack);
    check(
        TUPLES,
        |op, ir| conversion.apply_full(op, ir),
        expect![[r#"
        module {
          calc.def @swap(%arg0: i64 {calc.hot}, %arg1: f32 {calc.hot}) -> (f32, i64) {
            jump ^bb1(%arg0, %arg1 : i64, f32)
          ^bb1(%0: i64, %1: f32):  // pred: ^bb0
            give %1, %0 : f32, i64
          }
          calc.def @main(%arg0: i64, %arg1: f32) -> i64 {
            %0:2 = apply @swap(%arg0, %arg1) : (i64, f32) -> (f32, i64)
            give %0#1 : i64
          }
        }
    "#]],
    );
}

#[test]
fn materializations_serve_the_ops_that_stay() {
    let mut types = flatten_tuples();
    types.materialize_source(|rw, parts, ty| Some(rw.value(Pack::build(parts, ty))));
    types.materialize_target(|rw, tuple, types| {
        Some(rw.create(Unpack::build(tuple, types)).parts(rw).to_vec())
    });
    let target = boundaries(&types);
    let convert = |op, ir: &mut Ir| {
        Conversion::new(&types, &target).add_function_patterns().apply_full(op, ir)
    };
    check(
        TUPLES,
        convert,
        expect![[r#"
        module {
          calc.def @swap(%arg0: i64 {calc.hot}, %arg1: f32 {calc.hot}) -> (f32, i64) {
            jump ^bb1(%arg0, %arg1 : i64, f32)
          ^bb1(%0: i64, %1: f32):  // pred: ^bb0
            %2 = pack %0, %1 : (i64, f32) -> tuple<i64, f32>
            %3:2 = unpack %2 : (tuple<i64, f32>) -> (i64, f32)
            %4 = pack %3#1, %3#0 : (f32, i64) -> tuple<f32, i64>
            %5:2 = unpack %4 : (tuple<f32, i64>) -> (f32, i64)
            give %5#0, %5#1 : f32, i64
          }
          calc.def @main(%arg0: i64, %arg1: f32) -> i64 {
            %0:2 = apply @swap(%arg0, %arg1) : (i64, f32) -> (f32, i64)
            %1 = pack %0#0, %0#1 : (f32, i64) -> tuple<f32, i64>
            %2:2 = unpack %1 : (tuple<f32, i64>) -> (f32, i64)
            give %2#1 : i64
          }
        }
    "#]],
    );
}

#[test]
fn without_materializations_only_a_partial_conversion_leaves_casts() {
    let text = "calc.def @f(%p: tuple<i64>) -> i64 {
      %0 = unpack %p : (tuple<i64>) -> i64
      give %0 : i64
    }";
    let types = flatten_tuples();
    let target = boundaries(&types);
    let mut conversion = Conversion::new(&types, &target);
    conversion.add_function_patterns();
    check(
        text,
        |op, ir| conversion.apply_partial(op, ir),
        expect![[r#"
        module {
          calc.def @f(%arg0: i64) -> i64 {
            %0 = builtin.unrealized_conversion_cast %arg0 : i64 to tuple<i64>
            %1 = unpack %0 : (tuple<i64>) -> i64
            give %1 : i64
          }
        }
    "#]],
    );
    check(
        text,
        |op, ir| conversion.apply_full(op, ir),
        expect![[r#"
        in:1:13: error: the type converter has no materialization from (i64) to (tuple<i64>)
        in:2:12: note: `calc.unpack` needs it
    "#]],
    );
}

const NEGATED: &str = "calc.def @f(%x: i64) -> i64 {
  %0 = negate %x
  %1 = twice %0
  give %1 : i64
}";

#[test]
fn a_failure_names_the_op_and_the_patterns() {
    let (types, mut target) = (TypeConverter::new(), ConversionTarget::new());
    target.legal_dialect::<Calc>().illegal::<Negate>();
    let mut conversion = Conversion::new(&types, &target);
    conversion
        .add(ConversionPattern::new("never", |_: Negate, _| None))
        .add(structural::convert_call);
    check(
        NEGATED,
        |op, ir| conversion.apply_partial(op, ir),
        expect![[r#"
            in:2:8: error: `calc.negate` is not legal, and no pattern converts it
            note: `never` does not apply
            note: `convert_call` does not apply: it is no call
        "#]],
    );
}

#[test]
fn unknown_ops_pass_only_a_partial_conversion() {
    let (types, mut target) = (TypeConverter::new(), ConversionTarget::new());
    target.legal::<Def>().legal::<Give>().legal::<Plus>();
    let mut conversion = Conversion::new(&types, &target);
    conversion.add(twice_is_plus);
    check(
        NEGATED,
        |op, ir| conversion.apply_partial(op, ir),
        expect![[r#"
        module {
          calc.def @f(%arg0: i64) -> i64 {
            %0 = negate %arg0
            %1 = plus %0, %0
            give %1 : i64
          }
        }
    "#]],
    );
    check(
        NEGATED,
        |op, ir| conversion.apply_full(op, ir),
        expect![[r#"
        in:2:8: error: `calc.negate` is not legal, and no pattern converts it
        note: there is no pattern for this kind of op
    "#]],
    );
}

#[test]
fn patterns_that_go_in_a_circle_are_an_error() {
    let (types, mut target) = (TypeConverter::new(), ConversionTarget::new());
    target.illegal::<Twice>().illegal::<Plus>();
    let mut conversion = Conversion::new(&types, &target);
    conversion.add(twice_is_plus).add(plus_is_twice);
    check(
        NEGATED,
        |op, ir| conversion.apply_partial(op, ir),
        expect![[r#"
            in:3:8: error: `calc.plus` is made again and again: the patterns go in a circle
            note: the last one is `twice_is_plus`
        "#]],
    );
}

#[op(dialect = Calc, equal_segments)]
struct Zip {
    #[operand(segments = "lengths")]
    left: Vec<Vec<AnyType>>,
    #[operand]
    right: Vec<AnyType>,
    #[result]
    first: Vec<AnyType>,
    #[result]
    second: Vec<AnyType>,
}

#[pattern]
fn retype(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    rw.convert_op(op).map(drop)
}

#[test]
fn fields_of_equal_length_grow_together_or_not_at_all() {
    let lengths = |[left, right, first, second]: [&str; 4]| {
        let text = format!(
            r#"%l, %r = "u.make"() : () -> ({left}, {right})
            %z:2 = "calc.zip"(%l, %r) <{{lengths = array<i32: 0, 1>}}>
                : ({left}, {right}) -> ({first}, {second})"#
        );
        let (mut ir, types) = (crate::language::parse(&text).unwrap(), flatten_tuples());
        let mut target = ConversionTarget::new();
        target.dialect_legal_if::<Calc>(|op, ir| types.is_legal_op(op, ir));
        Conversion::new(&types, &target).add(retype).apply_partial(ir.root(), &mut ir).ok()?;
        ir.root().verify(&ir).unwrap();
        let zip = ir.root().walk(&ir).find_map(|op| op.cast::<Zip>(&ir)).unwrap();
        Some([zip.left(&ir)[1], zip.right(&ir), zip.first(&ir), zip.second(&ir)].map(<[_]>::len))
    };
    let three = "tuple<i8, i8, i8>";
    assert_eq!(lengths([three; 4]), Some([3; 4]));
    assert_eq!(lengths([three, "i8", "i8", "i8"]), None);
    assert_eq!(lengths(["i8", "i8", three, "i8"]), None);
}
