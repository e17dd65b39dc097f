use std::sync::{Arc, Barrier};

use super::*;
use ir_core::{DistinctAttr, ThreadPoolBuilder, Threading};

#[test]
fn eight_threads_intern_the_same_objects() {
    let (context, start) = (context_of(&[Blue::DEF]), Barrier::new(8));
    let intern = |n: i64| {
        let text =
            format!("[tensor<{n}x9xi13>, #blue.hue<{n}>, affine_set<(d0) : (d0 - {n} >= 0)>]");
        let expr = AffineExpr::dim(0) * n + 91;
        (Attr::parse(&context, &text).unwrap(), expr, AffineMap::new(1, 0, &[expr]))
    };
    let work = || {
        start.wait();
        let distinct = DistinctAttr::new(UnitAttr::new());
        ((1..300).map(intern).collect::<Vec<_>>(), distinct)
    };
    let results = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(work)).map(|it| it.join().unwrap())
    });
    for (uniqued, distinct) in &results[1..] {
        assert!(*uniqued == results[0].0);
        assert_ne!(*distinct, results[0].1);
    }
}

#[test]
fn threading_can_be_off_or_on_the_callers_pool() {
    let context = context_of(&[]);
    let thread_names =
        || context.parallel_map(vec![(); 64], |()| std::thread::current().name().map(String::from));
    context.set_threading(Threading::Off);
    assert_eq!(context.thread_count(), 1);
    assert!(thread_names().iter().all(|name| name.as_deref() == std::thread::current().name()));

    let pool = ThreadPoolBuilder::new().num_threads(3).thread_name(|_| "ours".into()).build();
    context.set_threading(Threading::Pool(Arc::new(pool.unwrap())));
    assert_eq!(context.thread_count(), 3);
    assert!(thread_names().iter().all(|name| name.as_deref() == Some("ours")));
}

#[test]
fn diagnostics_come_in_one_order_on_any_number_of_threads() {
    for threads in [1, 2, 7] {
        let context = context_of(&[]);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        context.set_threading(Threading::Pool(Arc::new(pool)));
        let emit = |item: usize| context.emit(Diagnostic::remark(item.to_string()));
        let (_, emitted) = context.capture(|| context.parallel_map((0..500).collect(), emit));
        assert!(emitted.iter().map(|it| it.message.parse::<usize>().unwrap()).eq(0..500));
    }
}
