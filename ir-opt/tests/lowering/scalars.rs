//! Runs each op of arith, math and index on numbers at the edges, before and after it is lowered.

use std::fmt::Write;

use super::{STEP_BY_STEP, opt, run_with_c};

/// A type, and the numbers that each operand takes.
type Inputs = (&'static str, &'static str);

const BYTES: Inputs = ("i8", "0, 1, -1, 2, -2, 7, -7, 127, -128");
const WORDS: Inputs = ("index", "0, 1, -1, 3, -3, 64, 9223372036854775807, -9223372036854775807");
const FLOATS: Inputs = ("f32", "0.0, -0.0, 0.5, -2.5, 1.0e-40, 0x7F800000, 0xFF800000, 0x7FC00000");
const FRACTIONS: Inputs = ("f32", "0.3, 0.71, 1.3");
const DOUBLES: Inputs = ("f64", "0.1, -0.1, 1.5, 1.0e300, -1.0e300, 1.0e-300, -1.0e-300");

/// Code that computes `%r` from `%a` and `%b`, the elements of `%r`, and the operands. In the code,
/// `<i8>` is that type or a vector of it, and `$` is the type of the operands.
fn cases() -> Vec<(String, &'static str, Inputs)> {
    let mut cases = Vec::new();
    let mut add = |names: &str, code: &str, result: &'static str, inputs: &[Inputs]| {
        for (name, &inputs) in
            names.split(' ').flat_map(|name| inputs.iter().map(move |it| (name, it)))
        {
            cases.push((
                code.replace("OP", name),
                if result == "$" { inputs.0 } else { result },
                inputs,
            ));
        }
    };
    let (integers, binary, unary) = (&[BYTES, WORDS], "%r = OP %a, %b : $", "%r = OP %a : $");
    let arith = "%r = arith.OP %a, %b : $";
    add("addi subi muli andi ori xori maxsi maxui minsi minui", arith, "$", integers);
    let divisors = &[("i8", "1, -1, 2, -2, 7, -7, 127, -127"), ("index", "1, -1, 3, -3, 7, -7")];
    add("divsi divui remsi remui ceildivsi ceildivui floordivsi", arith, "$", divisors);
    add("math.ipowi", binary, "$", divisors);
    add(
        "shli shrsi shrui",
        "%c = arith.constant #7 : $\n%d = arith.andi %b, %c : $\n%r = arith.OP %a, %d : $",
        "$",
        integers,
    );
    add("eq ne slt sle sgt sge ult ule ugt uge", "%r = arith.cmpi OP, %a, %b : $", "i1", &[BYTES]);
    add("mulsi mului", "%low, %r = arith.OP_extended %a, %b : $", "$", integers);
    add("addui_extended", "%sum, %r = arith.OP %a, %b : $, <i1>", "i1", &[BYTES]);
    add("math.absi math.ctlz math.cttz math.ctpop", unary, "$", integers);
    add("index_cast index_castui", "%r = arith.OP %a : $ to <index>", "index", &[BYTES]);
    add("index_cast", "%r = arith.OP %a : $ to <i8>", "i8", &[WORDS]);
    add("extsi extui", "%r = arith.OP %a : $ to <i19>", "i19", &[BYTES]);
    add("trunci", "%r = arith.OP %a : $ to <i3>", "i3", &[BYTES]);
    add("sitofp uitofp", "%r = arith.OP %a : $ to <f32>", "f32", &[BYTES]);
    add("fptosi fptoui", "%r = arith.OP %a : $ to <i8>", "i8", &[FRACTIONS]);
    add(
        "select",
        "%c = arith.cmpi ult, %a, %b : $\n%r = arith.OP %c, %a, %b : <i1>, $",
        "$",
        integers,
    );

    add("addf subf mulf divf remf maximumf minimumf", arith, "$", &[FLOATS]);
    add(
        "maximumf minimumf",
        "%c = arith.constant #0.0 : $\n%r = arith.OP %a, %c : $",
        "$",
        &[FLOATS],
    );
    add(
        "maximumf minimumf",
        "%c = arith.constant #-0.0 : $\n%r = arith.OP %a, %c : $",
        "$",
        &[FLOATS],
    );
    add("maxnumf minnumf", arith, "$", &[("f32", "0.0, 0.5, -2.5, 0x7F800000, 0x7FC00000")]);
    let predicates = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";
    add(predicates, "%r = arith.cmpf OP, %a, %b : $", "i1", &[FLOATS]);
    add(
        "to_nearest_even downward upward toward_zero",
        "%r = arith.truncf %a OP : $ to <f32>",
        "f32",
        &[DOUBLES],
    );
    add(
        "bf16",
        "%c = arith.truncf %a : $ to <OP>\n%r = arith.extf %c : <OP> to $",
        "$",
        &[FLOATS, FRACTIONS],
    );
    add("absf ceil floor round roundeven trunc sqrt rsqrt", "%r = math.OP %a : $", "$", &[FLOATS]);
    add("arith.negf", unary, "$", &[FLOATS]);
    add("math.copysign", binary, "$", &[FLOATS]);
    add("isnan isinf isfinite isnormal", "%r = math.OP %a : $", "i1", &[FLOATS]);
    add("fma", "%r = math.OP %a, %b, %a : $", "$", &[FRACTIONS]);
    add(
        "i8 i32 i64",
        "%n = arith.fptosi %b : $ to <OP>\n%r = math.fpowi %a, %n : $, <OP>",
        "$",
        &[("f32", "2.0, -4.0, -1.0, 0.5")],
    );
    // The last bits depend on the C library.
    let rough = |code: &str| {
        format!(
            "{code}\n%c = arith.constant #1000.0 : $\n%e = arith.mulf %d, %c : $\n%r = math.round %e : $"
        )
    };
    let functions = "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 sin sinh tan tanh";
    add(functions, &rough("%d = math.OP %a : $"), "$", &[FRACTIONS]);
    add("atan2 powf", &rough("%d = math.OP %a, %b : $"), "$", &[FRACTIONS]);
    add("sincos", &rough("%sin, %d = math.OP %a : $"), "$", &[FRACTIONS]);

    let index = "%r = index.OP %a, %b";
    add("add sub mul and or xor maxs maxu mins minu", index, "$", &[WORDS]);
    add("divs divu rems remu ceildivs ceildivu floordivs", index, "$", &divisors[1..]);
    add("shl shrs shru", index, "$", &[("index", "0, 1, 63")]);
    add("slt uge", "%r = index.cmp OP(%a, %b)", "i1", &[WORDS]);
    add("casts castu", "%r = index.OP %a : $ to index", "index", &[BYTES]);
    cases
}

/// A function that prints a line with the bits of all results, computed on vectors if it has a `shape`.
fn function(
    name: &str,
    (code, result, (ty, inputs)): &(String, &str, Inputs),
    shape: &str,
) -> String {
    let wrap =
        |ty: &str| if shape.is_empty() { ty.into() } else { format!("vector<{shape}x{ty}>") };
    let literal =
        |number: &str| if shape.is_empty() { number.into() } else { format!("dense<{number}>") };
    let code = regex_lite::Regex::new(r"<(\w+)>|#(\S+)|\$").unwrap().replace_all(
        code,
        |it: &regex_lite::Captures| {
            it.get(2).map_or_else(
                || wrap(it.get(1).map_or(ty, |it| it.as_str())),
                |it| literal(it.as_str()),
            )
        },
    );
    let (count, lanes, results) = (inputs.split(',').count(), wrap(ty), wrap(result));
    let table = format!("memref<{count}x{ty}>");
    let (spread, pick) = match shape {
        "" => (
            format!("arith.select %true, %X, %X : {ty}"),
            format!("arith.select %true, %r, %r : {result}"),
        ),
        _ => (
            format!("vector.broadcast %X : {ty} to {lanes}"),
            format!("vector.extract %r[1, 1] : {result} from {results}"),
        ),
    };
    let bits = match *result {
        "index" => "%bits = arith.index_cast %one : index to i64".into(),
        "f32" => "%nan = arith.cmpf uno, %one, %one : f32\n%raw = arith.bitcast %one : f32 to i32
            %same = arith.constant -1 : i32\n%word = arith.select %nan, %same, %raw : i32
            %bits = arith.extui %word : i32 to i64"
            .into(),
        _ => format!("%bits = arith.extui %one : {result} to i64"),
    };
    let (a, b) = (spread.replace("%X", "%x"), spread.replace("%X", "%y"));
    format!(
        "memref.global constant @{name}_inputs : {table} = dense<[{inputs}]>
        func.func @{name}() {{
          %true = arith.constant true
          %table = memref.get_global @{name}_inputs : {table}
          affine.for %i = 0 to {count} {{ affine.for %j = 0 to {count} {{
            %x = affine.load %table[%i] : {table}
            %y = affine.load %table[%j] : {table}
            %a = {a}\n%b = {b}\n{code}\n%one = {pick}\n{bits}
            func.call @printI64(%bits) : (i64) -> ()
            func.call @printComma() : () -> ()
          }} }}
          call @printNewline() : () -> ()
          return
        }}\n"
    )
}

/// Checks that `run` prints what the interpreter does for each case that has none of the words `unless`.
fn check(shape: &str, unless: &[&str], run: impl Fn(&str) -> String) {
    let mut cases = cases();
    cases.retain(|(code, ..)| !unless.iter().any(|word| code.contains(word)));
    let mut program = "func.func private @printI64(i64)
        func.func private @printComma()
        func.func private @printNewline()\n"
        .to_owned();
    let mut calls = String::new();
    for (number, case) in cases.iter().enumerate() {
        program += &function(&format!("case{number}"), case, shape);
        writeln!(calls, "call @case{number}() : () -> ()").unwrap();
    }
    writeln!(program, "func.func @main() {{\n{calls}return\n}}").unwrap();
    let (expected, found) = (opt("--interpret", &program), run(&program));
    assert_eq!([&expected, &found].map(|it| it.lines().count()), [cases.len(); 2]);
    for (case, (expected, found)) in cases.iter().zip(expected.lines().zip(found.lines())) {
        assert_eq!(found, expected, "{case:?}");
    }
}

fn compiled(flags: &str, program: &str) -> String {
    let runtime = r#"#include <stdio.h>
        void printI64(long number) { printf("%ld", number); }
        void printComma(void) { printf(", "); }
        void printNewline(void) { puts(""); }
        void program(void);
        int main(void) { program(); }"#;
    String::from_utf8(run_with_c(flags, &program.replace("@main", "@program"), runtime).stdout)
        .unwrap()
}

#[test]
fn expanded_ops_give_the_same_bits() {
    let flag = "--arith-expand=include-bf16";
    check("", &["math.", "index.", "cmp"], |program| {
        let expanded = opt(flag, program);
        assert!(
            ["ceildiv", "floordiv", "arith.max", "arith.min", "extf"]
                .iter()
                .all(|it| !expanded.contains(it))
        );
        opt("--interpret", &expanded)
    });
}

#[test]
#[ignore = "needs clang"]
fn lowered_ops_give_the_same_bits() {
    // Older C runtimes cannot round to bf16.
    check("", &["bf16"], |program| compiled("--lower-to-llvm", program));
    check("2x2", &["bf16", "index."], |program| compiled("--lower-to-llvm", program));
    check("2x2", &["bf16", "index.", "powi"], |program| compiled(STEP_BY_STEP, program));
}
