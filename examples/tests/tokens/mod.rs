//! While a token that is a view of a tensor lives, nothing writes to that tensor's buffer.

use ir_core::prelude::*;

#[dialect]
struct Net;

#[ty(dialect = Net)]
struct Token;

#[op(dialect = Net, format = "$input (`after` $after^)? attr-dict `:` type($input)", traits(SideEffects))]
struct Send {
    #[operand(read)]
    input: Shaped,
    #[operand]
    after: Option<Token>,
    #[result(view_of = input)]
    done: Token,
}

#[op(dialect = Net, format = "$done attr-dict", traits(SideEffects))]
struct Wait {
    #[operand]
    done: Token,
}

fn copies(body: &str) -> usize {
    let program = format!(
        "!t = tensor<8xf32>
         func.func @f(%a: !t, %b: !t, %m: memref<8xf32>, %idle: !net.token, %x: f32, %n: index) {{
           {body}
           return
         }}"
    );
    let flags = ["--one-shot-bufferize=bufferize-function-boundaries check-plans"];
    let outcome = ir_opt::Tool::new().run(flags, program);
    assert!(outcome.success, "{}", outcome.stderr);
    outcome.stdout.matches("memref.copy").count()
}

const UPDATE: &str = "%u = tensor.insert %x into %a[%n] : !t  %v = tensor.extract %u[%n] : !t";

#[test]
fn the_loan_ends_with_the_last_token_of_a_chain() {
    let sends = "%s = net.send %a : !t  %t = net.send %b after %s : !t";
    assert_eq!(copies(&format!("{sends} {UPDATE} net.wait %t")), 1);
    assert_eq!(copies(&format!("{sends} net.wait %t {UPDATE}")), 0);
}

#[test]
fn a_loop_carries_the_loan() {
    let body = format!(
        "%last = scf.for %i = %n to %n step %n iter_args(%s = %idle) -> !net.token {{
           %t = net.send %a after %s : !t
           scf.yield %t : !net.token
         }}
         {UPDATE} net.wait %last"
    );
    assert_eq!(copies(&body), 1);
}

#[test]
fn the_next_iteration_does_not_write_what_is_in_flight() {
    let body = |wait: &str, token: &str| {
        format!(
            "%r:2 = scf.for %i = %n to %n step %n iter_args(%t = %a, %s = %idle) -> (!t, !net.token) {{
               %u = tensor.insert %x into %t[%i] : !t
               net.wait %s
               %sent = net.send %u : !t
               {wait}
               scf.yield %u, {token} : !t, !net.token
             }}"
        )
    };
    assert_eq!(copies(&body("", "%sent")), 1);
    assert_eq!(copies(&body("net.wait %sent", "%idle")), 0);
}

#[test]
fn a_store_to_the_memref_does_not_reach_the_transfer() {
    let send =
        "%t = bufferization.to_tensor %m restrict : memref<8xf32> to !t  %s = net.send %t : !t";
    let store = "memref.store %x, %m[%n] : memref<8xf32>";
    assert_eq!(copies(&format!("{send} {store} net.wait %s")), 1);
    assert_eq!(copies(&format!("{send} net.wait %s {store}")), 0);
}
