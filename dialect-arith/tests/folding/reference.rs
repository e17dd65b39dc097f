//! What integer ops mean, in terms of unbounded integers.

use ir_core::Int;
use num_bigint::BigInt;

/// An integer of some width, as its unsigned value.
#[derive(Clone, Debug, PartialEq)]
pub struct Bits {
    pub width: u32,
    pub unsigned: BigInt,
}

impl Bits {
    pub fn wrap(width: u32, value: impl Into<BigInt>) -> Self {
        Self { width, unsigned: value.into() & ((BigInt::from(1) << width) - 1) }
    }

    pub fn of(int: &Int) -> Self {
        Self::wrap(int.width(), int.to_string().parse::<BigInt>().unwrap())
    }

    pub fn signed(&self) -> BigInt {
        &self.unsigned - (&self.unsigned >> (self.width - 1) << self.width)
    }
}

pub const BINARY: [&str; 20] = [
    "addi",
    "subi",
    "muli",
    "divui",
    "divsi",
    "ceildivui",
    "ceildivsi",
    "floordivsi",
    "remui",
    "remsi",
    "andi",
    "ori",
    "xori",
    "shli",
    "shrui",
    "shrsi",
    "maxsi",
    "maxui",
    "minsi",
    "minui",
];

pub const PREDICATES: [&str; 10] =
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

fn floor_quotient(a: &BigInt, b: &BigInt) -> BigInt {
    (a - (a % b + b) % b) / b
}

/// The results of a binary op or a comparison; `None` where they are poison or undefined.
pub fn binary(name: &str, lhs: &Bits, rhs: &Bits) -> Option<Vec<Bits>> {
    let width = lhs.width;
    let is_signed = name.contains("si") || (name.starts_with('s') && PREDICATES.contains(&name));
    let [a, b] = [lhs, rhs].map(|it| if is_signed { it.signed() } else { it.unsigned.clone() });
    if (name.contains("div") || name.starts_with("rem")) && b == BigInt::ZERO {
        return None;
    }
    let amount = || u32::try_from(&rhs.unsigned).ok().filter(|&amount| amount < width);
    let truth = |holds: bool| Some(vec![Bits::wrap(1, holds)]);
    let halves = |all: BigInt, high| {
        Some(vec![Bits::wrap(width, all.clone()), Bits::wrap(high, all >> width)])
    };
    let exact = match name {
        "addi" => a + b,
        "subi" => a - b,
        "muli" => a * b,
        "divui" | "divsi" => a / b,
        "ceildivui" | "ceildivsi" => -floor_quotient(&-a, &b),
        "floordivsi" => floor_quotient(&a, &b),
        "remui" | "remsi" => a % b,
        "andi" => a & b,
        "ori" => a | b,
        "xori" => a ^ b,
        "shli" => a << amount()?,
        "shrui" | "shrsi" => a >> amount()?,
        "maxsi" | "maxui" => a.max(b),
        "minsi" | "minui" => a.min(b),
        "addui_extended" => return halves(a + b, 1),
        "mulsi_extended" | "mului_extended" => return halves(a * b, width),
        "eq" => return truth(a == b),
        "ne" => return truth(a != b),
        "slt" | "ult" => return truth(a < b),
        "sle" | "ule" => return truth(a <= b),
        "sgt" | "ugt" => return truth(a > b),
        "sge" | "uge" => return truth(a >= b),
        _ => panic!("`{name}` has no reference"),
    };
    let result = Bits::wrap(width, exact.clone());
    let overflows = is_signed && name.contains("div") && result.signed() != exact;
    (!overflows).then(|| vec![result])
}

pub fn cast(name: &str, value: &Bits, width: u32) -> Bits {
    let is_signed = matches!(name, "extsi" | "index_cast");
    Bits::wrap(width, if is_signed { value.signed() } else { value.unsigned.clone() })
}
