//! Random programs print the same as machine code and in the interpreter.

use fastrand::Rng;
use ir_core::eval::Interpreter;
use ir_run::Compiler;

use crate::{parse, printed};

const WIDTHS: [u32; 13] = [1, 3, 8, 8, 13, 16, 24, 32, 32, 47, 64, 65, 128];
const FLOATS: [(&str, u32); 4] = [("f16", 16), ("bf16", 16), ("f32", 32), ("f64", 64)];

#[derive(Clone, Copy, PartialEq)]
struct Number {
    float: Option<&'static str>,
    width: u32,
}

const fn int(width: u32) -> Number {
    Number { float: None, width }
}

/// Writes a function in which all values have the same number of lanes, or are scalars.
struct Writer {
    rng: Rng,
    lanes: Option<usize>,
    text: String,
    count: usize,
    values: Vec<(String, Number)>,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn element(number: Number) -> String {
        number.float.map_or_else(|| format!("i{}", number.width), str::to_owned)
    }

    fn ty(&self, number: Number) -> String {
        let element = Self::element(number);
        self.lanes.map_or(element.clone(), |lanes| format!("vector<{lanes}x{element}>"))
    }

    fn line(&mut self, text: &str) -> String {
        self.count += 1;
        self.text += &format!("%v{} = {text}\n", self.count);
        format!("%v{}", self.count)
    }

    fn op(&mut self, name: &str, operands: &[&str], number: Number) -> String {
        self.line(&format!("{name} {} : {}", operands.join(", "), self.ty(number)))
    }

    fn cast(&mut self, name: &str, value: &str, from: Number, to: Number) -> String {
        self.line(&format!("arith.{name} {value} : {} to {}", self.ty(from), self.ty(to)))
    }

    fn constant(&mut self, number: Number, mut each: impl FnMut(&mut Self) -> String) -> String {
        let lanes: Vec<_> = (0..self.lanes.unwrap_or(1)).map(|_| each(self)).collect();
        let value = if self.lanes.is_some() {
            format!("dense<[{}]>", lanes.join(", "))
        } else {
            lanes.concat()
        };
        self.op("arith.constant", &[&value], number)
    }

    fn bits(&mut self, number: Number, bits: u128) -> String {
        self.constant(number, |_| format!("{:#x}", bits & u128::MAX >> (128 - number.width)))
    }

    fn any_number(&mut self, is_float: bool) -> Number {
        let (name, width) = self.pick(&FLOATS);
        if is_float { Number { float: Some(name), width } } else { int(self.pick(&WIDTHS)) }
    }

    /// An earlier value, or a new one that has been through memory, where the lowering cannot see it.
    fn value(&mut self, number: Number) -> String {
        let known: Vec<_> =
            self.values.iter().filter(|it| it.1 == number).map(|it| it.0.clone()).collect();
        if !known.is_empty() && self.rng.bool() {
            return known[self.rng.usize(..known.len())].clone();
        }
        let constant = self.constant(number, |this| {
            let (any, width) = (this.rng.u128(..), number.width);
            let near_one =
                (1u128 << width.saturating_sub(2)) ^ (any >> (128 - width)) >> 5.min(width);
            let bits =
                this.pick(&[any, any, near_one, near_one, any % 8, 0, u128::MAX, 1 << (width - 1)]);
            format!("{:#x}", bits & u128::MAX >> (128 - width))
        });
        if self.rng.u8(..4) == 0 {
            return constant;
        }
        let cell = format!("memref<{}>", self.ty(number));
        let buffer = self.line(&format!("memref.alloca() : {cell}"));
        self.text += &format!("memref.store {constant}, {buffer}[] : {cell}\n");
        self.line(&format!("memref.load {buffer}[] : {cell}"))
    }

    fn integer_step(&mut self, number: Number) -> (String, Number) {
        let (x, y, width) = (self.value(number), self.value(number), number.width);
        let value = match self.rng.u8(..10) {
            0 | 1 => {
                let name = self.pick(&[
                    "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui",
                    "maxui",
                ]);
                self.op(&format!("arith.{name}"), &[&x, &y], number)
            }
            2 if width > 2 => {
                // The divisor ends in 01, so it is neither 0 nor -1.
                let (keep, one) = (self.bits(number, !3), self.bits(number, 1));
                let y = self.op("arith.andi", &[&y, &keep], number);
                let y = self.op("arith.ori", &[&y, &one], number);
                let name = self.pick(&["divsi", "divui", "remsi", "remui"]);
                self.op(&format!("arith.{name}"), &[&x, &y], number)
            }
            3 if width > 1 => {
                let limit = self.bits(number, width.into());
                let amount = self.op("arith.remui", &[&y, &limit], number);
                let name = self.pick(&["arith.shli", "arith.shrsi", "arith.shrui"]);
                self.op(name, &[&x, &amount], number)
            }
            4 => {
                let name = self.pick(&["math.ctlz", "math.cttz", "math.ctpop", "math.absi"]);
                self.op(name, &[&x], number)
            }
            5 => {
                let to = self.any_number(false);
                let name = if to.width < width { "trunci" } else { self.pick(&["extsi", "extui"]) };
                return (if to == number { x } else { self.cast(name, &x, number, to) }, to);
            }
            7 => {
                let name = self.pick(&["arith.mulsi_extended", "arith.mului_extended"]);
                let both = self.op(name, &[&x, &y], number);
                self.text = self.text.replace(&format!("{both} ="), &format!("{both}:2 ="));
                format!("{both}#1")
            }
            6 => {
                let (to, name) = (self.any_number(true), self.pick(&["sitofp", "uitofp"]));
                return (self.cast(name, &x, number, to), to);
            }
            _ => {
                let predicate = self
                    .pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
                let condition = self.op("arith.cmpi", &[predicate, &x, &y], number);
                return self.choice(&condition);
            }
        };
        (value, number)
    }

    fn float_step(&mut self, number: Number) -> (String, Number) {
        let (x, y) = (self.value(number), self.value(number));
        let value = match self.rng.u8(..8) {
            0 | 1 => {
                let name =
                    self.pick(&["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf"]);
                self.op(&format!("arith.{name}"), &[&x, &y], number)
            }
            2 => {
                let name = self.pick(&[
                    "arith.negf",
                    "math.absf",
                    "math.sqrt",
                    "math.ceil",
                    "math.floor",
                    "math.trunc",
                    "math.round",
                    "math.roundeven",
                ]);
                self.op(name, &[&x], number)
            }
            3 => {
                let z = self.value(number);
                self.op("math.fma", &[&x, &y, &z], number)
            }
            4 => {
                let to = self.any_number(true);
                let name = if to.width < number.width { "truncf" } else { "extf" };
                return if to.width == number.width {
                    (x, number)
                } else {
                    (self.cast(name, &x, number, to), to)
                };
            }
            5 => {
                // What is out of range, or not a number, becomes zero first.
                let (to, name) =
                    (int(self.pick(&[8, 13, 32, 64, 65, 128])), self.pick(&["fptosi", "fptoui"]));
                let bound = 2f64.powi((to.width as i32 - 1).min(if number.float == Some("f16") {
                    15
                } else {
                    127
                }));
                let (bound, zero) =
                    (self.constant(number, |_| format!("{bound:.1}")), self.bits(number, 0));
                let size = self.op("math.absf", &[&x], number);
                let fits = self.op("arith.cmpf", &["olt", &size, &bound], number);
                let safe =
                    self.select(&fits, if name == "fptosi" { &x } else { &size }, &zero, number);
                return (self.cast(name, &safe, number, to), to);
            }
            _ => {
                let predicate = self.pick(&[
                    "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult",
                    "ule", "une", "uno",
                ]);
                let condition = self.op("arith.cmpf", &[predicate, &x, &y], number);
                return self.choice(&condition);
            }
        };
        (value, number)
    }

    fn select(&mut self, condition: &str, yes: &str, no: &str, number: Number) -> String {
        self.line(&format!(
            "arith.select {condition}, {yes}, {no} : {}, {}",
            self.ty(int(1)),
            self.ty(number)
        ))
    }

    fn choice(&mut self, condition: &str) -> (String, Number) {
        let is_float = self.rng.bool();
        let number = self.any_number(is_float);
        let (yes, no) = (self.value(number), self.value(number));
        (self.select(condition, &yes, &no, number), number)
    }

    /// Passes values through a loop, a call or a shuffle.
    fn moving_step(&mut self, number: Number, functions: &mut String) -> (String, Number) {
        let (x, y, ty) = (self.value(number), self.value(number), self.ty(number));
        let value = match (self.rng.u8(..3), self.lanes) {
            (0, Some(lanes)) => {
                let mask: Vec<_> = (0..lanes).map(|_| self.rng.usize(..2 * lanes)).collect();
                self.line(&format!("vector.shuffle {x}, {y} {mask:?} : {ty}, {ty}"))
            }
            (1, _) => {
                let (name, both) = (format!("@swap{}", self.count), format!("({ty}, {ty})"));
                *functions += &format!(
                    "func.func private {name}(%a: {ty}, %b: {ty}) -> {both} {{ return %b, %a : {ty}, {ty} }}\n"
                );
                self.count += 1;
                self.text += &format!(
                    "%v{}:2 = func.call {name}({x}, {y}) : {both} -> {both}\n",
                    self.count
                );
                format!("%v{}#{}", self.count, self.rng.u8(..2))
            }
            _ => {
                self.count += 1;
                let (n, add) = (self.count, if number.float.is_some() { "addf" } else { "addi" });
                self.text += &format!(
                    "%v{n}:2 = scf.for %i{n} = %zero to %three step %one iter_args(%a{n} = {x}, %b{n} = {y}) -> ({ty}, {ty}) {{
                       %s{n} = arith.{add} %a{n}, %b{n} : {ty}
                       scf.yield %b{n}, %s{n} : {ty}, {ty}
                     }}\n"
                );
                format!("%v{n}#1")
            }
        };
        (value, number)
    }

    /// Prints the bits of a value, with one pattern for all NaNs.
    fn print(&mut self, value: &str, number: Number) {
        let (mut value, whole) = (value.to_owned(), int(number.width));
        if number.float.is_some() {
            let (is_nan, mark) = (
                self.op("arith.cmpf", &["uno", &value, &value], number),
                self.bits(whole, u128::MAX),
            );
            let bits = self.cast("bitcast", &value, number, whole);
            value = self.select(&is_nan, &mark, &bits, whole);
        }
        for start in (0..number.width).step_by(64) {
            let amount = self.bits(whole, start.into());
            let shifted = self.op("arith.shrui", &[&value, &amount], whole);
            let word = match number.width {
                ..64 => self.cast("extui", &shifted, whole, int(64)),
                64 => shifted,
                _ => self.cast("trunci", &shifted, whole, int(64)),
            };
            self.text += &format!("vector.print {word} : {}\n", self.ty(int(64)));
        }
    }
}

fn program(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        lanes: None,
        text: String::new(),
        count: 0,
        values: Vec::new(),
    };
    writer.lanes =
        writer.pick(&[None, None, None, Some(1), Some(2), Some(3), Some(4), Some(8), Some(16)]);
    let mut functions = String::new();
    for _ in 0..40 / writer.lanes.unwrap_or(1).isqrt() {
        let is_float = writer.rng.bool();
        let number = writer.any_number(is_float);
        let (value, number) = match writer.rng.u8(..6) {
            0 => writer.moving_step(number, &mut functions),
            _ if is_float => writer.float_step(number),
            _ => writer.integer_step(number),
        };
        writer.print(&value, number);
        writer.values.push((value, number));
    }
    let indices = [("zero", 0), ("one", 1), ("three", 3)]
        .map(|(name, it)| format!("%{name} = arith.constant {it} : index\n"));
    format!("{functions}func.func @main() {{\n{}{}return\n}}", indices.concat(), writer.text)
}

/// `SEEDS=16:1000` runs others.
#[test]
fn machine_code_agrees_with_the_interpreter() {
    let seeds = std::env::var("SEEDS").unwrap_or("0:16".into());
    let seeds = seeds.split_once(':').unwrap();
    for seed in seeds.0.parse().unwrap()..seeds.1.parse().unwrap() {
        let (text, mut expected) = (program(seed), Vec::new());
        let ir = parse(&text);
        let mut interpreter = Interpreter::new(&ir);
        interpreter.set_output(&mut expected);
        interpreter
            .call::<()>("main", ())
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        drop(interpreter);
        let found = printed(&text, Compiler::new().optimize(seed % 4 > 0));
        let found = found.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let expected = String::from_utf8(expected).unwrap();
        assert_eq!(found.lines().count(), expected.lines().count(), "seed {seed}");
        for (index, (found, expected)) in found.lines().zip(expected.lines()).enumerate() {
            let before = text.split_inclusive("vector.print").take(index + 1).collect::<String>();
            assert_eq!(found, expected, "seed {seed}, at the end of:\n{before}");
        }
    }
}
