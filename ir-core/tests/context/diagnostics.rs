use std::sync::{Arc, Mutex};

use super::*;
use ir_core::Severity;

#[test]
fn handlers_form_a_scoped_stack() {
    let (context, log) = (context_of(&[]), Arc::new(Mutex::new(Vec::new())));
    let handler = |name: &'static str, least: Severity| {
        let log = log.clone();
        context.on_diagnostic(move |it| {
            (it.severity >= least)
                .then(|| log.lock().unwrap().push(format!("{name} {}", it.message)))
                .is_some()
        })
    };
    let _outer = handler("outer", Severity::Note);
    let inner = handler("inner", Severity::Error);
    context.emit(Error::new("a"));
    context.emit(Diagnostic::warning("b"));
    drop(inner);
    context.emit(Error::new("c"));
    assert_eq!(*log.lock().unwrap(), ["inner a", "outer b", "outer c"]);
}

#[test]
fn shows_severity_place_and_notes() {
    let at = |line| Location::file("a.mlir", line, 2);
    let remark = Diagnostic::remark("copied").at(at(1)).note(at(3), "read here");
    assert_eq!(remark.to_string(), "a.mlir:1:2: remark: copied\na.mlir:3:2: note: read here");
}

#[test]
fn attaches_the_op_when_asked() {
    let context = context_of(&[Blue::DEF]);
    let notes = || parse(&context, r#""blue.paint"() : () -> ()"#).unwrap_err().notes.clone();
    assert!(notes().is_empty());
    context.set_attach_op_to_diagnostics(true);
    assert_eq!(notes()[0].message, r#"the op is: "blue.paint"() : () -> ()"#);
}

#[test]
fn attaches_a_stack_trace_when_asked() {
    let context = context_of(&[]);
    let notes = || context.capture(|| context.emit(Error::new("x"))).1[0].notes.clone();
    assert!(notes().is_empty());
    context.set_attach_stack_trace_to_diagnostics(true);
    assert!(notes()[0].message.contains("attaches_a_stack_trace_when_asked"));
}

#[test]
fn an_action_handler_observes_and_skips() {
    let (context, log) = (context_of(&[]), Arc::new(Mutex::new(Vec::new())));
    assert_eq!(context.run_action("add", &"unseen", || 1), Some(1));
    let seen = log.clone();
    context.set_action_handler(move |action, step| {
        seen.lock().unwrap().push(format!("{} {}", action.tag, action.description));
        if action.tag == "add" {
            step();
        }
    });
    assert_eq!(context.run_action("add", &"one", || 1), Some(1));
    assert_eq!(context.run_action("drop", &"two", || 2), None);
    context.clear_action_handler();
    assert_eq!(context.run_action("drop", &"unseen", || 2), Some(2));
    assert_eq!(*log.lock().unwrap(), ["add one", "drop two"]);
}
