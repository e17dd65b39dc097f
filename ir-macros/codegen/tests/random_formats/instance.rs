//! Draws a valid instance of an op, in generic form, with something after it that it might take
//! for its own.

use fastrand::Rng;
use ir_macros_codegen::hook::{Arity, Role};

use super::op::{Field, RandomOp};

const VALUES: [(&str, &str); 4] =
    [("%a", "i32"), ("%b", "f32"), ("%c", "!fixed.cell<1>"), ("%d", "() -> i32")];

pub fn draw(op: &RandomOp, rng: &mut Rng) -> String {
    let mut properties: Vec<_> =
        op.with_role(Role::Attr).filter_map(|field| attribute(field, rng)).collect();
    let inputs = types(op, Role::Operand, rng, &mut properties);
    let outputs = types(op, Role::Result, rng, &mut properties);
    let operands: Vec<_> =
        inputs.iter().map(|ty| VALUES.iter().find(|it| it.1 == *ty).unwrap().0).collect();
    let successors: Vec<_> =
        op.with_role(Role::Successor).flat_map(|it| vec!["^next"; count(it, rng)]).collect();
    let regions: Vec<_> =
        op.with_role(Role::Region).flat_map(|field| regions(field, rng)).collect();

    let within = |open, items: &[&str], close| {
        if items.is_empty() { String::new() } else { format!("{open}{}{close}", items.join(", ")) }
    };
    let properties: Vec<_> = properties.iter().map(String::as_str).collect();
    let next = match rng.u8(..3) {
        _ if op.with_role(Role::Successor).count() > 0 => "",
        0 => r#""t.end"() : () -> ()"#,
        1 => r#"%z = "t.end"() : () -> i1"#,
        _ => "",
    };
    format!(
        "\"t.body\"() ({{\n^entry({}):\n\"r.op\"({}){} {} {} {} : ({}) -> ({})\n{next}\n{}}}) : () -> ()\n",
        VALUES.map(|(name, ty)| format!("{name}: {ty}")).join(", "),
        operands.join(", "),
        within("[", &successors, "]"),
        within("<{", &properties, "}>"),
        within("(", &regions, ")"),
        if rng.u8(..3) == 0 { "{t.note}" } else { "" },
        inputs.join(", "),
        outputs.join(", "),
        if op.with_role(Role::Successor).count() > 0 {
            "^next: \"t.end\"() : () -> ()\n"
        } else {
            ""
        },
    )
}

fn count(field: &Field, rng: &mut Rng) -> usize {
    match field.arity {
        Arity::Single => 1,
        Arity::Optional => rng.usize(..2),
        _ => rng.usize(..3),
    }
}

fn attribute(field: &Field, rng: &mut Rng) -> Option<String> {
    let instance = *rng.choice(field.kind.instances)?;
    let is_absent = field.may_be_absent() && rng.bool();
    (!is_absent).then(|| format!("{} = {instance}", field.name))
}

fn types(
    op: &RandomOp,
    role: Role,
    rng: &mut Rng,
    properties: &mut Vec<String>,
) -> Vec<&'static str> {
    let (mut types, mut sizes) = (Vec::new(), Vec::new());
    for field in op.with_role(role) {
        let mut length = count(field, rng);
        if field.arity == Arity::Nested {
            let inner: Vec<_> = (0..length).map(|_| rng.usize(..3)).collect();
            properties.push(array(&format!("{}_sizes", field.name), &inner));
            length = inner.iter().sum();
        }
        types.extend((0..length).filter_map(|_| rng.choice(field.constraint.instances)));
        sizes.push(length);
    }
    if op.with_role(role).filter(|field| field.arity != Arity::Single).count() > 1 {
        properties.push(array(&format!("{}SegmentSizes", role.word()), &sizes));
    }
    types
}

fn array(name: &str, sizes: &[usize]) -> String {
    let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
    format!("{name} = array<i32{}{}>", if sizes.is_empty() { "" } else { ": " }, sizes.join(", "))
}

fn regions(field: &Field, rng: &mut Rng) -> Vec<&'static str> {
    match count(field, rng) {
        0 if field.arity == Arity::Optional => vec!["{}"],
        count => vec![r#"{ "t.end"() : () -> () }"#; count],
    }
}
