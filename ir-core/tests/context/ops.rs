use super::*;
use ir_core::{FloatFormat, Signedness};

fn two_ops(name: &str) -> (Ir, Op, Op) {
    let context = context_of(&[Blue::DEF]);
    context.set_allow_unregistered_dialects(true);
    let line = |coats| format!("\"{name}\"() <{{coats = {coats}}}> {{note}} : () -> ()\n");
    let ir = parse(&context, &(line(1) + &line(2))).unwrap();
    let (a, b) = (first_op(&ir), first_op(&ir).next(&ir).unwrap());
    (ir, a, b)
}

#[test]
fn inherent_attributes_and_properties_work_registered_or_not() {
    for name in ["blue.paint", "other.paint"] {
        let (mut ir, a, b) = two_ops(name);
        assert_eq!(a.inherent_attr(&ir, "coats"), Some(Attr::of::<i64>(1)));
        assert!(a.inherent_attr(&ir, "note").is_none() && a.attr(&ir, "note").is_some());
        assert!(!a.has_same_properties(&ir, b));
        assert_ne!(a.properties_hash(&ir), b.properties_hash(&ir));

        assert!(a.set_inherent_attr(&mut ir, "coats", Some(Attr::of::<i64>(2))));
        assert!(a.has_same_properties(&ir, b));
        assert_eq!(a.properties_hash(&ir), b.properties_hash(&ir));

        let properties = Attr::parse(ir.context(), "{coats = 5, glossy}").unwrap();
        a.set_properties(&mut ir, properties).unwrap();
        assert_eq!(a.properties(&ir), Some(properties));
        assert!(a.remove_attr(&mut ir, "glossy").is_some());
        assert_eq!(a.properties(&ir).unwrap().to_string(), "{coats = 5 : i64}");
    }
}

#[test]
fn a_registered_op_refuses_properties_that_it_does_not_declare() {
    let (mut ir, op, _) = two_ops("blue.paint");
    assert!(!op.set_inherent_attr(&mut ir, "other", Some(Attr::of::<i64>(2))));
    let wrong = Attr::parse(ir.context(), "{coats = \"many\"}").unwrap();
    assert_fails(op.set_properties(&mut ir, wrong), &["`coats` must be"]);
    assert_eq!(op.cast::<Paint>(&ir).unwrap().coats(&ir), 1);
}

#[test]
fn scalar_types_have_checked_constructors() {
    assert_eq!(IntegerType::try_new(77, Signedness::Unsigned).unwrap().to_string(), "ui77");
    assert!(IntegerType::try_new(1 << 24, Signedness::Signless).is_err());
    assert_eq!([Type::index(), Type::none()].map(|ty| ty.to_string()), ["index", "none"]);
    assert_eq!(FloatFormat::ALL.len(), 18);
    for &format in FloatFormat::ALL {
        let ty = FloatType::new(format);
        assert_eq!(Type::parse(&context_of(&[]), &ty.to_string()).unwrap(), *ty);
    }
}
