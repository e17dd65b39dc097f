//! The command, on dumps that are written here and so need no `llvm-tblgen`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{files, import};

/// A dialect with one op for each name, whose operand meets the C++ test `test`.
fn dump(dialects: &[&str], test: &str) -> Value {
    let op = |name| format!("{name}_RunOp");
    let mut dump = json!({
        "!instanceof": {"Dialect": dialects, "Op": dialects.iter().map(op).collect::<Vec<_>>()},
        "Test": {"!superclasses": ["Pred", "CPred"], "predExpr": test},
        "Fuel": {"!superclasses": ["TypeConstraint"], "!locs": ["Cars.td:7"], "predicate": {"def": "Test"}},
    });
    for name in dialects {
        dump[name] = json!({"!superclasses": ["Dialect"], "name": name});
        dump[op(name)] = json!({
            "!superclasses": ["Op"],
            "!locs": ["Cars.td:12"],
            "opDialect": {"def": name},
            "opName": "run",
            "arguments": {"args": [[{"def": "Fuel"}, "fuelType"]]},
            "assemblyFormat": "$fuelType attr-dict `:` type($fuelType)",
        });
    }
    dump
}

fn folder_with(input: impl ToString) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.json"), input.to_string()).unwrap();
    folder
}

fn run(folder: &TempDir) -> Result<String, String> {
    import(folder.path(), &["in.json", "-o", "out"])
}

/// The Rust that an import gives, in one string.
fn rust(input: impl ToString) -> String {
    let folder = folder_with(input);
    run(&folder).unwrap();
    files(&folder.path().join("out"))
        .into_iter()
        .filter(|it| it.0.ends_with(".rs"))
        .map(|it| it.1)
        .collect()
}

#[test]
fn known_tests_are_translated_and_others_only_widen() {
    for (test, expected) in [
        ("$_self.isSignlessInteger(32)", "fuel_type: I32,"),
        (
            "::llvm::isa<::mlir::IndexType, ::mlir::FloatType>($_self)",
            "fuel_type: Or<Index, AnyFloat>,",
        ),
        ("!$_self.isF32()", "fuel_type: Not<F32>,"),
        ("$_self.isF32() && isGood($_self)", "type Fuel = F32;"),
        ("$_self.isF32() || isGood($_self)", "type Fuel = AnyType;"),
        ("!($_self.isF32() && isGood($_self))", "type Fuel = AnyType;"),
        ("$_self.isF32() && flag ? a : b", "type Fuel = AnyType;"),
        ("$_self.isF32() == isGood($_self)", "type Fuel = AnyType;"),
        ("::llvm::isa<cars::IndexType>($_self)", "type Fuel = AnyType;"),
    ] {
        let rust = rust(dump(&["car"], test));
        assert!(rust.contains(expected), "{test}: {rust}");
        assert_eq!(
            rust.contains("TODO(Cars.td:7)"),
            expected.starts_with("type"),
            "{test}: {rust}"
        );
    }
}

#[test]
fn the_summary_gives_each_place() {
    let mut input = dump(&["car"], "isGood($_self)");
    input["car_RunOp"]["hasVerifier"] = 1.into();
    let folder = folder_with(input);
    for summary in [run(&folder).unwrap(), files(&folder.path().join("out"))["TODO.md"].clone()] {
        assert!(
            summary.contains("Cars.td:7: `Fuel`, in constraints.rs: This is widened"),
            "{summary}"
        );
        assert!(
            summary
                .contains("Cars.td:12: `car_RunOp`, in ops.rs: Write what was C++: its verifier")
        );
    }
}

#[test]
fn text_stays_in_its_comment() {
    let mut input = dump(&["car"], "x\nfn injected() {}");
    for field in ["summary", "description", "assemblyFormat"] {
        input["car_RunOp"][field] = "a\rfn injected() {}\n\"] fn injected() {} \u{202e}".into();
    }
    let rust = rust(input);
    assert!(
        rust.lines().filter(|it| it.contains("injected")).all(|it| it.starts_with("//")),
        "{rust}"
    );
    assert!(rust.contains("generic_syntax") && !rust.contains(['\r', '\u{202e}']), "{rust}");
}

#[test]
fn only_an_unedited_folder_is_replaced() {
    let folder = folder_with(dump(&["car"], "isGood($_self)"));
    let out = folder.path().join("out");
    run(&folder).unwrap();
    let crlf = files(&out)["ops.rs"].replace('\n', "\r\n");
    fs::write(out.join("ops.rs"), crlf).unwrap();
    fs::write(folder.path().join("in.json"), dump(&["car"], "true").to_string()).unwrap();
    run(&folder).unwrap();
    assert_eq!(Vec::from_iter(files(&out).keys()), [".ir-import", "TODO.md", "mod.rs", "ops.rs"]);

    let refuses = |fault: &str| {
        let before = files(&out);
        let message = run(&folder).unwrap_err();
        assert!(message.contains(fault), "{message}");
        assert_eq!(files(&out), before);
    };
    fs::write(out.join("mine.rs"), "").unwrap();
    refuses("`mine.rs` is not from an import");
    fs::rename(out.join("mine.rs"), out.join("ops.rs")).unwrap();
    refuses("`ops.rs` has been edited");
    fs::remove_file(out.join("ops.rs")).unwrap();
    refuses("`ops.rs` has been removed");
}

#[test]
fn one_of_several_dialects_must_be_chosen() {
    assert!(rust(dump(&["arith", "car"], "true")).contains("pub struct Car;"));
    let folder = folder_with(dump(&["bus", "car"], "true"));
    assert!(run(&folder).unwrap_err().contains("choose one of `bus`, `car` with --dialect"));
    let output = import(folder.path(), &["in.json", "-o", "out", "--dialect", "car"]).unwrap();
    assert!(output.contains("Wrote `car`"), "{output}");
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let input = dump(&["car"], "true");
    assert_eq!(rust(format!("\u{feff}{input:#}").replace('\n', "\r\n")), rust(input));
}

#[test]
fn bad_input_is_refused_and_writes_nothing() {
    let mut cyclic = dump(&["car"], "true");
    cyclic["Test"]["children"] = json!([{"def": "Test"}, {"def": "Test"}]);
    for (input, expected) in [
        ("{\n\"a\": ".to_owned(), "in.json: EOF while parsing a value at line 2"),
        ("{}".to_owned(), "no output of `llvm-tblgen --dump-json`"),
        (dump(&[], "true").to_string(), "defines no dialect"),
        (dump(&["a-b"], "true").to_string(), "`a-b` cannot be a dialect's name"),
        (cyclic.to_string(), "Cars.td:7: `Fuel` contains itself"),
    ] {
        let folder = folder_with(input);
        let message = run(&folder).unwrap_err();
        assert!(message.contains(expected), "{message}");
        assert!(!folder.path().join("out").exists());
    }
    let folder = folder_with("def A;");
    let message =
        import(folder.path(), &["in.json", "-o", "out", "--tblgen", "./absent"]).unwrap_err();
    assert!(message.contains("cannot run ./absent"), "{message}");
}
