//! Inputs large enough to take the paths that small ones never do.

use std::sync::Arc;

use dialect_bufferization::bufferize;
use ir_core::bufferize::Options;
use ir_core::{Context, Ir, Module, OpHandle, ParseOptions, Result, ThreadPoolBuilder, Threading};
use ir_opt::Tool;

const FUNCTIONS: usize = 900;

fn parse(text: &str, threads: usize) -> Result<Ir> {
    let context = Context::new()?;
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    context.set_threading(Threading::Pool(Arc::new(pool)));
    Ir::parse(&context, text, "large.mlir", ParseOptions::default())
}

/// One function on each line, but for the lines that `special` gives.
fn lines(special: impl Fn(usize) -> Option<String>) -> Vec<String> {
    let plain = |n| {
        format!(
            "func.func @f{n}(%a: i32) -> i32 {{ %b = arith.addi %a, %a : i32 return %b : i32 }}"
        )
    };
    (0..FUNCTIONS).map(|n| special(n).unwrap_or_else(|| plain(n))).collect()
}

#[test]
fn reading_ahead_gives_what_reading_in_order_does() {
    let lines = lines(|n| {
        let with = |attr: &str| format!("func.func private @f{n}() attributes {{t.a = {attr}}}");
        Some(match n {
            250 => "#late = 7 : i8".into(),
            251 | 880 => with("#late"),
            400 | 700 => with("distinct[9]<unit>"),
            500 => with("distinct[3]<unit>"),
            450 | 820 => with("dense_resource<weights> : tensor<1xi8>"),
            600 => "func.func @new_dialect(%a: f32) { %b = math.exp %a : f32 return }".into(),
            650 => "module @inner {".into(),
            780 => "}".into(),
            890 => "%top = arith.constant 1 : i32".into(),
            _ => return None,
        })
    });
    // Guesses look for a line that starts as an earlier one does, and here there is only one line.
    let expected = parse(&lines.join(" "), 1).unwrap().to_string();
    for threads in [1, 3] {
        assert_eq!(parse(&lines.join("\n"), threads).unwrap().to_string(), expected);
    }
}

#[test]
fn ops_that_are_read_ahead_know_their_places() {
    let mut lines = lines(|n| (n == 800).then(|| "func.func private @far() loc(#far)".into()));
    lines.push("} #far = loc(\"far.py\":801:1)".into());
    let ir = parse(&format!("module {{ {}", lines.join("\n")), 2).unwrap();
    let ops = Module::from_op(ir.root()).body(&ir).ops(&ir);
    assert!(ops.map(|op| op.location(&ir).file_range().unwrap().line).eq(1..=FUNCTIONS as u32));
}

#[test]
fn the_first_error_is_reported_wherever_it_is() {
    let faults = [
        ("func.func @g() { return %missing : i32 }", "`%missing` is not defined"),
        ("func.func @g() { arith.frobnicate }", "has no op"),
        ("func.func private @g() attributes {t.a = #unknown}", "is not defined"),
        ("func.func private @f1()", "again"),
    ];
    for (fault, message) in faults {
        let text = lines(|n| [555, 850].contains(&n).then(|| fault.into())).join("\n");
        let error = parse(&text, 2).unwrap_err();
        assert!(error.message.contains(message), "{error}");
        assert_eq!(error.location.file_range().unwrap().line, 556, "{error}");
    }
}

/// `@f0` calls `@f1` and so on. Each then reads its argument again, or not.
fn chain_of_calls(last: &str, reads_again: impl Fn(usize) -> bool) -> String {
    let header = |n| format!("func.func @f{n}(%t: !t, %x: f32, %i: index) -> !t {{");
    let link = |n: usize| {
        let call = format!("%r = call @f{}(%t, %x, %i) : (!t, f32, index) -> !t", n + 1);
        let rest = match reads_again(n) {
            true => {
                "%y = tensor.extract %t[%i] : !t\n%u = tensor.insert %y into %r[%i] : !t\nreturn %u : !t"
            }
            false => "return %r : !t",
        };
        format!("{}\n{call}\n{rest}\n}}\n", header(n))
    };
    let links: String = (0..130).map(link).collect();
    format!("!t = tensor<4xf32>\n{links}{}\n{last}\n}}", header(130))
}

fn bufferized(text: &str, threads: usize) -> String {
    let mut ir = parse(text, threads).unwrap();
    bufferize(ir.root(), &mut ir, &Options::linked()).unwrap();
    ir.root().verify(&ir).unwrap();
    ir.to_string()
}

const UPDATES: &str = "%u = tensor.insert %x into %t[%i] : !t\nreturn %u : !t";

#[test]
fn guessed_summaries_never_change_a_plan() {
    let recurses = "%u = call @f60(%t, %x, %i) : (!t, f32, index) -> !t\nreturn %u : !t";
    let constant = "%k = arith.constant dense<1.0> : !t\nreturn %k : !t";
    for last in [UPDATES, "return %t : !t", constant, recurses] {
        for every in [7, 50, 1000] {
            let text = chain_of_calls(last, |n| n % every == every - 1);
            assert_eq!(bufferized(&text, 4), bufferized(&text, 1), "{last}, every {every}");
        }
    }
}

#[test]
fn a_chain_of_public_functions_copies_its_argument_once() {
    assert_eq!(
        bufferized(&chain_of_calls(UPDATES, |_| false), 2).matches("memref.copy").count(),
        1
    );
}

fn output(flags: &[&str], text: &str) -> String {
    let outcome = Tool::new().run(flags.iter().copied(), text);
    assert!(outcome.success, "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn each_case_of_a_long_switch_keeps_its_operands() {
    let operands = |n: usize| ["", "(%a : i32)", "(%b, %a : i32, i32)"][n % 3];
    let cases: String = (0..200).map(|n| format!(", {n}: ^b{}{}", n % 3, operands(n))).collect();
    let text = format!(
        "func.func @f(%a: i32, %b: i32) -> i32 {{
           %k = arith.constant 197 : i32
           cf.switch %k : i32, [default: ^b0{cases}]
         ^b0: return %a : i32
         ^b1(%x: i32): return %x : i32
         ^b2(%y: i32, %z: i32): return %y : i32
         }}"
    );
    assert!(output(&["--canonicalize"], &text).contains("{\n    return %arg1 : i32"));
}

#[test]
fn a_long_chain_of_selects_frees_as_it_goes() {
    let link = |n: usize| {
        format!(
            "%n{n} = memref.alloc() : memref<f32>\n%a{} = arith.select %c, %a{n}, %n{n} : memref<f32>\n",
            n + 1
        )
    };
    let links: String = (0..40).map(link).collect();
    let text = format!(
        "func.func @f(%a0: memref<f32>, %c: i1) -> f32 {{\n{links}\
         %r = memref.load %a40[] : memref<f32>\nreturn %r : f32\n}}"
    );
    let freed = output(&["--buffer-deallocation-pipeline"], &text);
    assert!(
        freed.find("memref.dealloc").unwrap() < freed.rfind("memref.alloc").unwrap(),
        "{freed}"
    );
}
