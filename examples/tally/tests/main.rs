//! Tally's programs, its self-test, and its tutorial.

use std::process::Command;

use ir_core::eval::Interpreter;

#[test]
fn tally_is_sound() {
    let report = ir_test::dialect::<tally::Tally>().lowered_by("--apply-lowerings").check();
    assert!(report.ops_not_run.is_empty(), "{report}");
}

#[test]
fn machine_code_prints_what_the_interpreter_does() {
    let expected = "1.41421\n1099511627776\n";
    let output = Command::new(env!("CARGO_BIN_EXE_tally")).arg("roots.tally").output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);

    let (ir, mut printed) =
        (tally::compile("", include_str!("../roots.tally")).unwrap(), Vec::new());
    let mut interpreter = Interpreter::new(&ir);
    interpreter.set_output(&mut printed);
    interpreter.call::<()>("main", ()).unwrap();
    drop(interpreter);
    assert_eq!(printed, expected.as_bytes());
}

#[test]
fn a_parameter_is_real_if_any_caller_makes_it_so() {
    let signature = |calls: &str| {
        let ir =
            tally::compile("", &format!("fn f(a, b) = a * a; fn idle(x) = x; {calls}")).unwrap();
        ir.to_string().lines().nth(1).unwrap().trim().to_owned()
    };
    assert_eq!(
        signature("print f(1, 2.5);"),
        "func.func private @f(%arg0: i64, %arg1: f64) -> i64 {"
    );
    assert_eq!(
        signature("print f(1, 2); print f(1 / 2, 2);"),
        "func.func private @f(%arg0: f64, %arg1: i64) -> f64 {"
    );
}

#[test]
fn a_mistake_is_an_error_at_its_place() {
    let deep = format!("print {}1;", "(".repeat(10_000));
    let cases = [
        ("print 1 +;", "t:1:10", "expected a number or a name, found `;`"),
        ("print\r\n\tx;", "t:2:2", "`x` is not defined"),
        ("fn f(x) = f(x);", "t:1:11", "no function `f` is defined above"),
        ("fn f(x) = x; print f(1, 2);", "t:1:20", "arguments"),
        ("print 1", "t:1:7", "expected `;`, found the end"),
        (&deep, "t:1:108", "nested too deeply"),
    ];
    for (text, place, message) in cases {
        let error = tally::compile("t", text).err().unwrap().to_string();
        assert!(error.contains(place) && error.contains(message), "{error}");
    }
}

#[test]
fn the_tutorial_quotes_the_code_as_it_is() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let files = [
        "src/dialect",
        "src/infer",
        "src/lib",
        "src/lower",
        "src/main",
        "src/parser",
        "tests/main",
    ];
    let mut all: String =
        files.map(|it| std::fs::read_to_string(format!("{it}.rs")).unwrap()).concat();
    all += include_str!("../roots.tally");
    all += &tally::compile("", include_str!("../roots.tally")).unwrap().to_string();
    let page = std::fs::read_to_string("../../docs/language.md").unwrap();
    let blocks = page.split("```").skip(1).step_by(2).filter(|block| !block.starts_with("sh"));
    for (_, code) in blocks.filter_map(|block| block.split_once('\n')) {
        assert!(squeezed(&all).contains(&squeezed(code)), "{code}");
    }
}
