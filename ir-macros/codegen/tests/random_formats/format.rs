//! Draws a format that gives each part of an op, in any order and with any punctuation.

use ir_macros_codegen::hook::Role;

use super::dice::Dice;
use super::op::{Extra, Field, RandomOp};

/// Some keywords are also cases of enums, types, attributes or the names of ops.
const LITERALS: [&str; 30] = [
    "to",
    "by",
    "with",
    "x",
    "xa",
    "index",
    "loc",
    "dense",
    "end",
    "attributes",
    ",",
    ",",
    ":",
    ":",
    "->",
    "=",
    "(",
    ")",
    "[",
    "]",
    "<",
    ">",
    "{",
    "}",
    "*",
    "-",
    "+",
    "?",
    "|",
    "...",
];

pub fn literal(dice: &mut Dice) -> String {
    format!("`{}`", dice.pick(&LITERALS))
}

/// `part`, maybe after a literal or white space.
pub fn decorate(part: &str, dice: &mut Dice) -> String {
    match dice.below(20) {
        0..7 => part.to_owned(),
        7..15 => format!("{} {part}", literal(dice)),
        15 => format!("`` {} `` {part}", literal(dice)),
        16 | 17 => format!("`` {part}"),
        18 => format!("` ` {part}"),
        _ => format!("`\\n` {part}"),
    }
}

pub fn draw(op: &RandomOp, dice: &mut Dice) -> String {
    let mut drawing = Drawing { dice, parts: Vec::new(), clauses: Vec::new(), has_custom: false };
    drawing.values(op);
    for role in [Role::Attr, Role::Region, Role::Successor] {
        drawing.others(op, role);
    }
    drawing.finish()
}

struct Drawing<'a, 'b> {
    dice: &'a mut Dice<'b>,
    /// Each with whether it can go into a later group, beside that group's anchor.
    parts: Vec<(String, bool)>,
    clauses: Vec<String>,
    has_custom: bool,
}

impl Drawing<'_, '_> {
    /// `element`, maybe in a directive. A format has at most one `custom`.
    fn directed(&mut self, element: String, may_qualify: bool) -> String {
        match self.dice.below(12) {
            9 | 10 if may_qualify => format!("qualified({element})"),
            11 if !std::mem::replace(&mut self.has_custom, true) => {
                format!("custom<Plain>({element})")
            }
            _ => element,
        }
    }

    fn values(&mut self, op: &RandomOp) {
        let [all_operands, all_operand_types, all_result_types] =
            [(); 3].map(|()| self.dice.one_in(4));
        if all_operands {
            self.place(true, "operands", "");
        }
        match (all_operand_types, all_result_types) {
            (true, true) => {
                let sides = self.dice.pick(&["operands, results", "results, operands"]);
                self.parts.push((format!("functional-type({sides})"), true));
            }
            (true, false) => self.place(true, "type(operands)", ""),
            (false, true) => self.place(true, "type(results)", ""),
            (false, false) => {}
        }
        for field in op.with_role(Role::Operand).chain(op.with_role(Role::Result)) {
            let is_operand = field.role == Role::Operand;
            let is_covered = if is_operand { all_operand_types } else { all_result_types };
            let may_infer = field.constraint.name == "I32" || field.extra != Extra::Nothing;
            let is_inferred = may_infer && self.dice.one_in(2);
            let value = (is_operand && !all_operands)
                .then(|| self.directed(format!("${}", field.name), false));
            let ty = (!is_covered && !is_inferred)
                .then(|| self.directed(format!("type(${})", field.name), true));
            let is_optional = field.may_be_absent();
            match (value, ty) {
                (Some(value), Some(ty)) if self.dice.one_in(2) => {
                    self.place(is_optional, &value, &format!("`:` {ty}"))
                }
                (value, ty) => {
                    value.iter().chain(&ty).for_each(|it| self.place(is_optional, it, ""))
                }
            }
        }
    }

    fn others(&mut self, op: &RandomOp, role: Role) {
        if role != Role::Attr && op.with_role(role).count() > 0 && self.dice.one_in(3) {
            return self.place(true, &format!("{}s", role.word()), "");
        }
        for field @ Field { name, .. } in op.with_role(role) {
            if role != Role::Attr || !self.dice.one_in(6) {
                let element = self.directed(format!("${name}"), role == Role::Attr);
                self.place(field.may_be_absent() || role == Role::Region, &element, "");
            }
        }
    }

    /// Adds `element rest`: as it is, in an optional group, or as a clause of the `oilist`. An
    /// earlier part may come along.
    fn place(&mut self, is_optional: bool, element: &str, rest: &str) {
        let choice = if is_optional { self.dice.below(10) } else { 0 };
        let [open, other] = [(); 2].map(|()| literal(self.dice));
        let mut guest = || {
            let earlier = self.parts.pop_if(|part| part.1 && choice > 1 && self.dice.one_in(4));
            earlier.map_or(String::new(), |part| decorate(&part.0, self.dice))
        };
        let (beside, opposite) =
            (guest(), if matches!(choice, 6 | 7) { guest() } else { String::new() });
        let part = match choice {
            0 | 1 => format!("{element} {rest}"),
            2 => format!("({element}^ {rest} {beside})?"),
            3 => format!("(` ` {element}^ {rest} {beside})?"),
            4 => format!("({open} {element}^ {rest} {beside})?"),
            5 => format!("({open} {beside} {element}^ {rest})?"),
            6 => format!("({open} {element}^ {rest} {beside}):({other} {opposite})?"),
            7 => format!(
                "({open} {opposite}):({} {element}^ {rest} {beside})?",
                self.dice.pick(&[other, "``".into()])
            ),
            _ => {
                let keyword = ["to", "end", "c2", "c3", "c4", "c5"][self.clauses.len() % 6];
                return self.clauses.push(format!("`{keyword}` {element} {rest} {beside}"));
            }
        };
        self.parts.push((part, is_optional));
    }

    fn finish(self) -> String {
        let mut parts: Vec<_> = self.parts.into_iter().map(|part| part.0).collect();
        if !self.clauses.is_empty() {
            parts.push(format!("oilist({})", self.clauses.join(" | ")));
        }
        parts.push(if self.dice.one_in(3) { "attr-dict-with-keyword" } else { "attr-dict" }.into());
        if self.dice.one_in(6) {
            parts.push("prop-dict".into());
        }
        self.dice.shuffle(&mut parts);
        parts.iter().map(|part| decorate(part, self.dice)).collect::<Vec<_>>().join(" ")
    }
}
