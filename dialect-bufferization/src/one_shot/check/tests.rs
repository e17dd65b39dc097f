//! Plants mistakes in right plans, and expects the checker to find each.

use ir_core::bufferize::Options;
use ir_core::prelude::*;

use super::replay;
use crate::one_shot::analysis::{Setting, analyse};
use crate::one_shot::plan::{Action, Plan, Substitute, Treatment};
use crate::one_shot::prepare::prepare;
use crate::one_shot::summary::{Summaries, Summary};

/// What the checker says of the plan for `body` once `mistake` has changed it.
fn verdict(body: &str, mistake: impl FnOnce(&mut Plan, &mut Summary)) -> String {
    let text = format!(
        "!t = tensor<8xf32>
         !h = tensor<4xf32>
         func.func @f(%a: !t, %h: !h, %m: memref<8xf32>, %x: f32, %i: index, %j: index, %c: i1) -> f32 {{
           {body}
           %v = tensor.extract %last[%i] : !t
           return %v : f32
         }}"
    );
    let (context, options) = (Context::new().unwrap(), Options::linked());
    options.load_dialects(&context).unwrap();
    let ir = &mut Ir::parse(&context, &text, "f.mlir", ParseOptions::default()).unwrap();
    let function = ir.root().symbol(ir, "f").unwrap();
    let unit = prepare(function, ir, &options).unwrap();
    let least = Summary::least(&*function.interface::<dyn FunctionLike>(ir).unwrap(), ir, &options);
    let mut setting =
        Setting { options: &options, known: &Summaries::default(), assumed: Summaries::default() };
    setting.assumed.0.insert(function, least.unwrap());
    let (mut plan, Some(mut summary)) = analyse(&unit, ir, &setting, false).unwrap() else {
        panic!("no summary")
    };
    replay(&unit, &plan, |_| Some(&summary), &options, ir)
        .expect("the analysis's own plan is right");
    mistake(&mut plan, &mut summary);
    replay(&unit, &plan, |_| Some(&summary), &options, ir).expect_err(body).to_string()
}

fn for_each_substitute(plan: &mut Plan, change: impl Fn(&mut Option<Box<Substitute>>)) {
    for action in &mut plan.actions {
        if let Action::Op { operands, .. } = action {
            operands.iter_mut().for_each(|operand| change(&mut operand.substitute));
        }
    }
}

fn for_each_treatment(plan: &mut Plan, change: impl Fn(&mut Treatment)) {
    for action in &mut plan.actions {
        if let Action::Op { treatment, .. } = action {
            change(treatment);
        }
    }
}

const LOST: &str = "no longer in its buffer";

#[test]
fn a_missing_copy_is_found() {
    let cases = [
        (
            "%b = tensor.insert %x into %a[%j] : !t
             %w = tensor.extract %b[%j] : !t
             %last = tensor.cast %a : !t to !t",
            LOST,
        ),
        (
            "%s = tensor.extract_slice %a[%j] [4] [1] : !t to !h
             %b = tensor.insert %x into %s[%j] : !h
             %last = tensor.insert_slice %b into %a[%i] [4] [1] : !h into !t",
            "overlap",
        ),
        (
            "%last = scf.for %k = %i to %j step %j iter_args(%t = %a) -> !t {
               %w = tensor.extract %a[%k] : !t
               %u = tensor.insert %w into %t[%k] : !t
               scf.yield %u : !t
             }",
            LOST,
        ),
        (
            "%b = tensor.insert %x into %a[%j] : !t
             %last = arith.select %c, %a, %b : !t",
            LOST,
        ),
        (
            "%k = arith.constant dense<[0., 1., 2., 3., 4., 5., 6., 7.]> : !t
             %last = tensor.insert %x into %k[%j] : !t",
            "not writable",
        ),
        (
            "%e = tensor.empty() : !t
             %last = scf.forall (%k) in (2) shared_outs(%o = %e) -> !t {
               %u = tensor.insert %x into %h[%k] : !h
               scf.forall.in_parallel { tensor.parallel_insert_slice %u into %o[%k] [4] [1] : !h into !t }
             }",
            "races",
        ),
    ];
    for (body, message) in cases {
        let found = verdict(body, |plan, summary| {
            for_each_substitute(plan, |substitute| *substitute = None);
            summary.arguments.iter_mut().flatten().for_each(|argument| argument.is_written = true);
        });
        assert!(found.contains(message) && found.contains("plan is wrong"), "{found}");
    }
}

#[test]
fn a_copy_without_its_contents_is_found() {
    let body = "%last = tensor.insert %x into %a[%j] : !t
                %w = tensor.extract %a[%j] : !t";
    let found = verdict(body, |plan, _| {
        for_each_substitute(plan, |substitute| {
            if let Some(&Substitute::Copy(ty, _)) = substitute.as_deref() {
                *substitute = Some(Box::new(Substitute::Fresh(ty)));
            }
        })
    });
    assert!(found.contains(LOST), "{found}");
}

#[test]
fn a_missing_snapshot_is_found() {
    let cases = [
        "%last = bufferization.to_tensor %m : memref<8xf32> to !t
         memref.store %x, %m[%j] : memref<8xf32>",
        "%n = memref.alloc() : memref<8xf32>
         %s = arith.select %c, %m, %n : memref<8xf32>
         %last = bufferization.to_tensor %n : memref<8xf32> to !t
         memref.store %x, %s[%j] : memref<8xf32>",
        "%e = tensor.empty() : !t
         %r, %last = scf.forall (%k) in (2) shared_outs(%p = %a, %q = %e) -> (!t, !t) {
           %s = tensor.extract_slice %p[%k] [4] [1] : !t to !h
           scf.forall.in_parallel {
             tensor.parallel_insert_slice %h into %p[%k] [4] [1] : !h into !t
             tensor.parallel_insert_slice %s into %q[%k] [4] [1] : !h into !t
           }
         }",
    ];
    for body in cases {
        let found = verdict(body, |plan, _| {
            plan.actions.retain(|it| !matches!(it, Action::Snapshot { .. }))
        });
        assert!(found.contains(LOST), "{found}");
    }
}

#[test]
fn an_insertion_that_is_left_out_is_found() {
    let body = "%last = tensor.insert_slice %h into %a[%j] [4] [1] : !h into !t";
    let found = verdict(body, |plan, _| {
        for_each_treatment(plan, |treatment| {
            if let Treatment::Insert(_) = treatment {
                *treatment = Treatment::Drop(1);
            }
        })
    });
    assert!(found.contains("its source is elsewhere"), "{found}");
}

#[test]
fn a_wrong_free_is_found() {
    let cases = [
        (
            "%e = bufferization.alloc_tensor() : !t
             %last = tensor.insert %x into %e[%i] : !t
             bufferization.dealloc_tensor %e : !t",
            "uses a buffer that is freed",
        ),
        (
            "bufferization.dealloc_tensor %h : !h
             %last = tensor.cast %a : !t to !t",
            "not its own",
        ),
    ];
    for (body, message) in cases {
        let found = verdict(body, |plan, _| {
            for_each_treatment(plan, |treatment| {
                if let Treatment::Drop(_) = treatment {
                    *treatment = Treatment::Model;
                }
            })
        });
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn a_summary_that_hides_a_read_or_a_write_is_found() {
    let body = "%last = tensor.insert %x into %a[%j] : !t";
    let found = verdict(body, |_, summary| {
        summary.arguments[0].iter_mut().for_each(|it| it.is_written = false)
    });
    assert!(found.contains("as unwritten"), "{found}");
    let found = verdict(body, |_, summary| {
        summary.arguments[0].iter_mut().for_each(|it| it.is_read = false)
    });
    assert!(found.contains("as unread"), "{found}");
}
