use ir_core::Int;
use ir_core::{
    Attr, Context, DenseArrayAttr, DenseElementsAttr, RankedTensorType, SparseElementsAttr, Type,
};

fn parse(text: &str) -> ir_core::Result<Attr> {
    Attr::parse(&Context::new().unwrap(), text)
}

fn dense(text: &str) -> DenseElementsAttr {
    parse(text).unwrap().cast::<DenseElementsAttr>().unwrap()
}

#[test]
fn canonical_text_is_kept() {
    for text in [
        "dense<[[1, 2, 3], [4, 5, -6]]> : tensor<2x3xi4>",
        "dense<[[[255]], [[0]]]> : vector<2x1x1xui8>",
        "dense<[(true,false), (false,false), (false,true)]> : tensor<3xcomplex<i1>>",
        "dense<[1.500000e+00, 0x7FC00001]> : tensor<2xf32>",
        "dense<[-170141183460469231731687303715884105729, 1]> : tensor<2xi200>",
        r#"dense<["a", "\00"]> : tensor<2xvector<2xf32>>"#,
        "dense<7> : tensor<4000000000x4000000000x4000000000xi8>",
        "dense<> : tensor<2x0xi8>",
        "sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi8>",
        "sparse<> : tensor<2xf32>",
        "array<i64: 1, -2>",
        "array<i1: true, false>",
        "array<f16: 1.000000e+00>",
        "array<i32>",
    ] {
        assert_eq!(parse(text).unwrap().to_string(), text);
    }
}

#[test]
fn equal_elements_are_one_attribute() {
    assert_eq!(dense("dense<[3, 3]> : tensor<2xi4>"), dense("dense<3> : tensor<2xi4>"));
    assert_eq!(dense(r#"dense<"0xF303"> : tensor<2xi4>"#), dense("dense<3> : tensor<2xi4>"));
    assert_eq!(
        dense(r#"dense<"0x05"> : tensor<3xi1>"#),
        dense("dense<[1, 0, true]> : tensor<3xi1>")
    );
    assert_eq!(parse("array<i32: 4, 5>").unwrap(), DenseArrayAttr::from_i32s(&[4, 5]).into());
}

#[test]
fn many_elements_print_in_hexadecimal() {
    let bits: Vec<i64> = (0..101).map(|bit| (bit % 8 == 1).into()).collect();
    let attr =
        DenseElementsAttr::from_i64s(RankedTensorType::new(&[101], Type::i1()), &bits).unwrap();
    assert_eq!(attr.to_string(), format!(r#"dense<"0x{}"> : tensor<101xi1>"#, "02".repeat(13)));
    assert_eq!(dense(&attr.to_string()), attr);
}

#[test]
fn bad_elements_are_refused() {
    let many_wide = format!("dense<[{}1]> : tensor<100xi16777215>", "1, ".repeat(99));
    for (text, message) in [
        ("dense<[1]> : tensor<2xi8>", "shape"),
        ("dense<[[1], 2]> : tensor<2x1xi8>", "differs in shape"),
        ("dense<[1, 2]> : tensor<2xcomplex<i8>>", "complex"),
        ("dense<[(1, 2)]> : tensor<1xi8>", "takes 1 elements"),
        ("dense<1> : tensor<?xi8>", "static shape"),
        ("dense<1> : tensor<2xf32>", "decimal point"),
        ("dense<256> : tensor<2xi8>", "out of range"),
        ("dense<-1> : tensor<2xui8>", "negative"),
        (r#"dense<"0x010203"> : tensor<2xi8>"#, "takes 2 elements"),
        (r#"dense<"0x01"> : tensor<4000000000xi1>"#, "one bit"),
        ("sparse<[[2]], [1]> : tensor<2xi8>", "outside"),
        ("array<i4: 1>", "whole bytes"),
        (&many_wide, "limit"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn elements_can_be_read_moved_and_computed() {
    let matrix = dense("dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>");
    assert_eq!([matrix.at(&[1, 0]), matrix.at(&[0, 2])], [Some(Attr::of::<i64>(3)), None]);
    let column = matrix.gather(RankedTensorType::new(&[2], Type::i64()), [1, 3]);
    assert_eq!(column, Some(dense("dense<[2, 4]> : tensor<2xi64>")));
    let twelve = Attr::filled_with_i64(matrix.ty(), 12).unwrap();
    let divide = |divisor| {
        Attr::elementwise(matrix.ty(), [twelve, divisor], |[a, b]: [Int; 2]| a.div_signed(&b))
    };
    assert_eq!(divide(matrix.into()), parse("dense<[[12, 6], [4, 3]]> : tensor<2x2xi64>").ok());
    assert_eq!(divide(dense("dense<[[1, 0], [3, 4]]> : tensor<2x2xi64>").into()), None);
    let sparse =
        parse("sparse<[[1]], [9]> : tensor<2xi64>").unwrap().cast::<SparseElementsAttr>().unwrap();
    assert_eq!(
        [sparse.at(&[0]), sparse.at(&[1])],
        [0, 9].map(|value| Some(Attr::of::<i64>(value)))
    );
}
