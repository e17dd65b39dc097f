use ir_core::*;

use super::{attr, lenient};

#[track_caller]
fn check<K: AttrKind>(value: K::Value<'static>, text: &str)
where
    K::Value<'static>: PartialEq + std::fmt::Debug,
{
    assert_eq!(Attr::of::<K>(value), attr(text));
    assert_eq!(attr(text).cast::<K>(), Some(value));
}

#[test]
fn each_kind_has_one_attribute() {
    check::<bool>(true, "true");
    check::<i8>(-128, "128 : i8");
    check::<i64>(i64::MIN, "-9223372036854775808");
    check::<u32>(u32::MAX, "4294967295 : ui32");
    check::<u64>(u64::MAX, "18446744073709551615 : ui64");
    check::<Index>(-1, "-1 : index");
    check::<f32>(0.1, "0.1 : f32");
    check::<String>("größe", r#""gr\C3\B6\C3\9Fe""#);
    check::<Vec<i32>>(&[1, -2], "array<i32: 1, -2>");
    check::<FlatSymbolRef>("f".into(), "@f");
    check::<TypeOf<AnyInteger>>(IntegerType::signless(3), "i3");
    check::<Array<i64>>([1, 2].into(), "[1, 2]");
}

#[test]
fn kinds_refuse_their_neighbours() {
    assert!(
        !attr("1 : i32").is::<i64>() && !attr("1 : ui1").is::<bool>() && !attr("1.0").is::<f32>()
    );
    assert!(
        !attr("-1 : index").is::<usize>()
            && !attr("0").is::<Positive>()
            && attr("0").is::<NonNegative>()
    );
    assert!(!attr("@a::@b").is::<FlatSymbolRef>() && !attr("[1, 2.0]").is::<Array<i64>>());
    assert!(!attr("[1]").is::<Vec<i64>>() && !attr("unit").is::<TypedAttr>());
}

#[test]
fn integers_are_read_by_their_signedness() {
    let read = |text| attr(text).cast::<IntegerAttr>().unwrap().to_i64();
    let texts = [
        "255 : i8",
        "255 : ui8",
        "18446744073709551615 : ui64",
        "-5 : i200",
        "0x10000000000000000 : i200",
    ];
    assert_eq!(texts.map(read), [Some(-1), Some(255), None, Some(-5), None]);
}

#[test]
fn dictionaries_are_sorted_and_the_last_entry_counts() {
    let entries = [("b", 1), ("a", 2), ("b", 3)]
        .map(|(name, value)| NamedAttr::new(name, Attr::of::<i64>(value)));
    let dictionary = DictionaryAttr::new(&entries);
    assert_eq!(*dictionary, attr("{a = 2, b = 3}"));
    assert_eq!(*dictionary.without("a").with("c", UnitAttr::new()), attr("{c, b = 3}"));
    assert_eq!([dictionary.get("b"), dictionary.get("c")], [Some(attr("3")), None]);
}

#[test]
fn distinct_attributes_of_two_files_differ() {
    let both = attr("[distinct[0]<1>, distinct[0]<1>]").cast::<Vec<Attr>>().unwrap();
    assert_eq!(both[0], both[1]);
    assert_ne!(both[0], attr("distinct[0]<1>"));
}

#[test]
fn an_absent_optional_attribute_takes_no_text() {
    let context = lenient();
    for text in ["%x", "[%i]", "{ ^bb0: }", "(%a)", "keyword", "\"text\"", ": i32", "-> i32", ""] {
        let mut p = Parser::new(&context, text, "");
        assert_eq!(
            (<Vec<i64>>::parse_optional(&mut p).unwrap(), p.position()),
            (None, 0),
            "{text}"
        );
    }
    let mut p = Parser::new(&context, "affine_map<(i) -> (j)>", "");
    assert!(AffineMap::parse_optional(&mut p).unwrap_err().message.contains("`j`"));
}
