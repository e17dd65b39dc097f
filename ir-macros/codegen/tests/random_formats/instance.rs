//! Draws an instance of an op, in generic form, with something after it that it might take for its
//! own.

use ir_macros_codegen::hook::{Arity, Role};

use super::dice::Dice;
use super::kinds::TYPES;
use super::op::{Extra, Field, RandomOp};

/// Ops of the dialect `r` that have no fields. Their names are also keywords of formats.
pub const NEIGHBOURS: [&str; 8] =
    ["to", "by", "index", "loc", "dense", "end", "attributes", "unit"];

pub fn draw(op: &RandomOp, dice: &mut Dice) -> String {
    let mut properties: Vec<_> =
        op.with_role(Role::Attr).filter_map(|field| attribute(field, dice)).collect();
    let mut drawing = Drawing { op, dice, properties: &mut properties, first_operand: Vec::new() };
    let (inputs, outputs) = (drawing.types(Role::Operand), drawing.types(Role::Result));
    let successors = op.with_role(Role::Successor);
    let successors: Vec<_> =
        successors.flat_map(|it| vec!["^next".to_owned(); count(it, dice)]).collect();
    let regions: Vec<_> =
        op.with_role(Role::Region).flat_map(|field| regions(field, dice)).collect();

    let within = |open, items: &[String], close| {
        if items.is_empty() { String::new() } else { format!("{open}{}{close}", items.join(", ")) }
    };
    let list = |indices: &[usize], item: fn(usize) -> String| {
        indices.iter().copied().map(item).collect::<Vec<_>>().join(", ")
    };
    let next = match dice.below(6) {
        _ if op.with_role(Role::Successor).count() > 0 => "^next: \"u.end\"() : () -> ()",
        0 => "",
        1 => r#""u.end"() : () -> ()"#,
        2 => r#"%z = "u.end"() : () -> i1"#,
        _ => &format!(r#""r.{}"() : () -> ()"#, dice.pick(&NEIGHBOURS)),
    };
    format!(
        "\"r.body\"() ({{\n^entry({}):\n\"r.op\"({}){} {} {} {} : ({}) -> ({})\n{next}\n}}) : () -> ()\n",
        list(&Vec::from_iter(0..TYPES.len()), |at| format!("%v{at}: {}", TYPES[at])),
        list(&inputs, |at| format!("%v{at}")),
        within("[", &successors, "]"),
        within("<{", &properties, "}>"),
        within("(", &regions, ")"),
        if dice.one_in(3) { "{u.note}" } else { "" },
        list(&inputs, |at| TYPES[at].into()),
        list(&outputs, |at| TYPES[at].into()),
    )
}

fn count(field: &Field, dice: &mut Dice) -> usize {
    match field.arity {
        Arity::Single => 1,
        Arity::Optional => dice.below(2),
        _ => dice.below(3),
    }
}

fn attribute(field: &Field, dice: &mut Dice) -> Option<String> {
    let instance = dice.pick(field.kind.instances);
    let is_absent = (field.may_be_absent() || field.kind.name == "Flag") && dice.one_in(2);
    (!is_absent).then(|| format!("{} = {instance}", field.name))
}

struct Drawing<'a, 'b> {
    op: &'a RandomOp,
    dice: &'a mut Dice<'b>,
    properties: &'a mut Vec<String>,
    first_operand: Vec<usize>,
}

impl Drawing<'_, '_> {
    /// Indices into [`TYPES`].
    fn types(&mut self, role: Role) -> Vec<usize> {
        let (mut all, mut sizes) = (Vec::new(), Vec::new());
        for field in self.op.with_role(role) {
            let mut length = count(field, self.dice);
            if field.arity == Arity::Nested {
                let inner: Vec<_> = (0..length).map(|_| self.dice.below(3)).collect();
                self.properties.push(array(&format!("{}_sizes", field.name), &inner));
                length = inner.iter().sum();
            }
            let types = match (field.extra, self.op.with_role(Role::Operand).next()) {
                (Extra::ComputedType, _) => vec![0; length],
                (Extra::SameType, Some(it)) if it.arity == Arity::Single => {
                    self.first_operand.repeat(length)
                }
                (Extra::SameType, _) => self.first_operand.clone(),
                _ => (0..length).map(|_| *self.dice.pick(field.constraint.instances)).collect(),
            };
            if field.name == "operand0" {
                self.first_operand.clone_from(&types);
            }
            sizes.push(types.len());
            all.extend(types);
        }
        let varying = self.op.with_role(role).filter(|field| field.arity != Arity::Single);
        if varying.count() > 1 && !self.op.equal_segments {
            self.properties.push(array(&format!("{}SegmentSizes", role.word()), &sizes));
        }
        all
    }
}

fn array(name: &str, sizes: &[usize]) -> String {
    let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
    format!("{name} = array<i32{}{}>", if sizes.is_empty() { "" } else { ": " }, sizes.join(", "))
}

fn regions(field: &Field, dice: &mut Dice) -> Vec<String> {
    const BODIES: [&str; 8] = [
        r#"{ "flow.end"() ({ ^bb0: }) : () -> () }"#,
        r#"{ "flow.end"() ({}) : () -> () }"#,
        r#"{ ^bb0(%x: i1): "flow.end"() ({ ^bb0: }) : () -> () }"#,
        r#"{ "r.to"() : () -> () "flow.end"() <{note = 1}> ({ ^bb0: }) : () -> () }"#,
        r#"{ "flow.end"() ({ "u.end"() : () -> () }) : () -> () }"#,
        "{ ^bb0: }",
        "{ ^bb0(%x: i1): }",
        r#"{ "r.to"() : () -> () }"#,
    ];
    let may_fall_off = matches!(field.extra, Extra::SingleBlock | Extra::NoTerminator);
    match count(field, dice) {
        0 if field.arity == Arity::Optional => vec!["{}".into()],
        count => (0..count)
            .map(|_| BODIES[dice.below(if may_fall_off { 8 } else { 5 })].into())
            .collect(),
    }
}
