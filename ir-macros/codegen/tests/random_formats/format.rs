//! Draws a format that gives each part of an op, in any order and with any punctuation.

use fastrand::Rng;
use ir_macros_codegen::hook::Role;

use super::op::{Field, RandomOp};

const LITERALS: [&str; 22] = [
    "to", "by", "with", "x", ",", ",", ":", ":", "->", "=", "(", ")", "[", "]", "<", ">", "{", "}",
    "*", "-", "?", "|",
];

pub fn draw(op: &RandomOp, rng: &mut Rng) -> String {
    let mut drawing = Drawing { rng, parts: Vec::new(), clauses: Vec::new() };
    drawing.values(op);
    for role in [Role::Attr, Role::Region, Role::Successor] {
        drawing.others(op, role);
    }
    drawing.finish()
}

struct Drawing<'a> {
    rng: &'a mut Rng,
    parts: Vec<String>,
    clauses: Vec<String>,
}

impl Drawing<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn literal(&mut self) -> String {
        format!("`{}`", LITERALS[self.rng.usize(..LITERALS.len())])
    }

    fn qualified(&mut self, element: String) -> String {
        if self.one_in(5) { format!("qualified({element})") } else { element }
    }

    fn values(&mut self, op: &RandomOp) {
        let [all_operands, all_operand_types, all_result_types] = [(); 3].map(|()| self.one_in(4));
        if all_operands {
            self.parts.push("operands".into());
        }
        match (all_operand_types, all_result_types) {
            (true, true) => self.parts.push("functional-type(operands, results)".into()),
            (true, false) => self.parts.push("type(operands)".into()),
            (false, true) => self.parts.push("type(results)".into()),
            (false, false) => {}
        }
        for field in op.with_role(Role::Operand).chain(op.with_role(Role::Result)) {
            let is_operand = field.role == Role::Operand;
            let is_covered = if is_operand { all_operand_types } else { all_result_types };
            let is_inferred = field.constraint.name == "I32" && self.one_in(2);
            let value = (is_operand && !all_operands).then(|| format!("${}", field.name));
            let ty = (!is_covered && !is_inferred)
                .then(|| self.qualified(format!("type(${})", field.name)));
            match (value, ty) {
                (Some(value), Some(ty)) if self.one_in(2) => {
                    self.place(field, &value, &format!("`:` {ty}"))
                }
                (value, ty) => value.iter().chain(&ty).for_each(|it| self.place(field, it, "")),
            }
        }
    }

    fn others(&mut self, op: &RandomOp, role: Role) {
        if role != Role::Attr && op.with_role(role).count() > 0 && self.one_in(3) {
            return self.parts.push(format!("{}s", role.word()));
        }
        for field in op.with_role(role) {
            let variable = format!("${}", field.name);
            if role != Role::Attr {
                self.place(field, &variable, "");
            } else if !self.one_in(5) {
                // Qualified, this enum is a string, and the macro cannot know that.
                let element =
                    if field.kind.name == "Side" { variable } else { self.qualified(variable) };
                self.place(field, &element, "");
            }
        }
    }

    /// Adds `element rest`: as it is, in an optional group, or as a clause of the `oilist`.
    fn place(&mut self, field: &Field, element: &str, rest: &str) {
        let (open, other) = (self.literal(), self.literal());
        let part = match if field.may_be_absent() { self.rng.u8(..8) } else { 0 } {
            0 | 1 => format!("{element} {rest}"),
            2 => format!("({element}^ {rest})?"),
            3 | 4 => format!("({open} {element}^ {rest})?"),
            5 => format!("({open} {element}^ {rest}):({other})?"),
            6 => format!("({open}):({other} {element}^ {rest})?"),
            _ => {
                return self
                    .clauses
                    .push(format!("`clause{}` {element} {rest}", self.clauses.len()));
            }
        };
        self.parts.push(part);
    }

    fn finish(mut self) -> String {
        if !self.clauses.is_empty() {
            self.parts.push(format!("oilist({})", self.clauses.join(" | ")));
        }
        let attrs = if self.one_in(3) { "attr-dict-with-keyword" } else { "attr-dict" };
        self.parts.push(attrs.into());
        if self.one_in(6) {
            self.parts.push("prop-dict".into());
        }
        let mut parts = std::mem::take(&mut self.parts);
        self.rng.shuffle(&mut parts);
        let decorate = |part| match self.rng.u8(..20) {
            0..10 => format!("{} {part}", self.literal()),
            10 => format!("`` {part}"),
            11 => format!("` ` {part}"),
            12 => format!("`\\n` {part}"),
            _ => part,
        };
        parts.into_iter().map(decorate).collect::<Vec<_>>().join(" ")
    }
}
