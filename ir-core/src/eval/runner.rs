//! The print functions of MLIR's runner libraries, which programs declare and call.

use std::fmt::{self, Display};

use super::Interpreter;

/// `value` as C's `%g` writes it, which is how compiled programs print floats.
pub fn general_float(value: f64) -> impl Display {
    const DIGITS: i32 = 6;
    fmt::from_fn(move |f| {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        if !value.is_finite() {
            return write!(f, "{sign}{}", if value.is_nan() { "nan" } else { "inf" });
        }
        let trim = |text: &str| match text.contains('.') {
            true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => text.to_owned(),
        };
        let scientific = format!("{value:.*e}", DIGITS as usize - 1);
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        match exponent.parse::<i32>().unwrap_or_default() {
            exponent @ -4..DIGITS => {
                f.write_str(&trim(&format!("{value:.*}", (DIGITS - 1 - exponent) as usize)))
            }
            exponent => write!(f, "{}e{exponent:+03}", trim(digits)),
        }
    })
}

impl Interpreter<'_> {
    /// Defines `printI64`, `printF32`, `printNewline` and the other functions of MLIR's runner libraries.
    pub fn define_runner_library(&mut self) {
        self.define("printI64", |machine, value: i64| machine.print(value));
        self.define("printU64", |machine, value: u64| machine.print(value));
        for name in ["printF16", "printBF16", "printF32", "printF64"] {
            self.define(name, |machine, value: f64| machine.print(general_float(value)));
        }
        let marks = [
            ("printOpen", "( "),
            ("printClose", " )"),
            ("printComma", ", "),
            ("printNewline", "\n"),
        ];
        for (name, text) in marks {
            self.define(name, move |machine, (): ()| machine.print(text));
        }
    }
}

#[test]
fn floats_are_written_as_c_writes_them() {
    let cases = [
        (0.0, "0"),
        (-0.0, "-0"),
        (100000.0, "100000"),
        (999999.5, "1e+06"),
        (0.0001234567, "0.000123457"),
        (1.5e-5, "1.5e-05"),
    ];
    for (value, text) in cases {
        assert_eq!(general_float(value).to_string(), text);
    }
}
