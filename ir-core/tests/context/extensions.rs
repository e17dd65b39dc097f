use std::sync::{Arc, Mutex};

use super::*;
use ir_core::{Extension, Model};

type Log = Arc<Mutex<Vec<&'static str>>>;

fn logging(log: &Log, name: &'static str, requires: &[&'static DialectDef]) -> DialectRegistry {
    let (log, mut registry) = (log.clone(), DialectRegistry::new());
    registry.insert_extension(Extension::new(name, requires, move |_| {
        log.lock().unwrap().push(name);
        Ok(())
    }));
    registry
}

#[test]
fn runs_once_when_the_last_dialect_loads_in_every_order() {
    let steps = [Some(Blue::DEF), Some(Gray::DEF), Some(Red::DEF), None];
    for code in 0..256 {
        let order: Vec<usize> = (0..4).map(|place| code >> (2 * place) & 3).collect();
        if (0..4).any(|step| !order.contains(&step)) {
            continue;
        }
        let (log, context) = (Log::default(), context_of(&[]));
        let registry = logging(&log, "all", &[Blue::DEF, Gray::DEF, Green::DEF]);
        for &step in &order {
            assert!(log.lock().unwrap().is_empty(), "too early in {order:?}");
            steps[step]
                .map_or_else(|| context.append(&registry), |it| context.load_def(it))
                .unwrap();
        }
        context.append(&registry).unwrap();
        context.load_all().unwrap();
        assert_eq!(*log.lock().unwrap(), ["all"], "in {order:?}");
    }
}

#[test]
fn runs_once_in_each_context() {
    let log = Log::default();
    let registry = logging(&log, "blue", &[Blue::DEF]);
    (0..2).for_each(|_| Context::with_registry(&registry).unwrap().load::<Blue>().unwrap());
    assert_eq!(*log.lock().unwrap(), ["blue", "blue"]);
}

#[test]
fn one_that_requires_nothing_runs_for_each_dialect() {
    let (log, mut registry) = (Log::default(), DialectRegistry::new());
    let seen = log.clone();
    registry.insert_extension(Extension::for_each_dialect("each", move |_, dialect| {
        seen.lock().unwrap().push(dialect.name());
        Ok(())
    }));
    let context = context_of(&[]);
    context.load::<Gray>().unwrap();
    context.append(&registry).unwrap();
    context.load::<Blue>().unwrap();
    assert_eq!(*log.lock().unwrap(), ["builtin", "gray", "blue"]);
}

#[test]
fn may_load_dialects_and_add_extensions() {
    let (log, mut registry) = (Log::default(), DialectRegistry::new());
    let inner = logging(&log, "inner", &[Gray::DEF]);
    registry.insert_extension(Extension::new("outer", &[Blue::DEF], move |context| {
        context.append(&inner)?;
        context.load::<Gray>()
    }));
    Context::with_registry(&registry).unwrap().load::<Blue>().unwrap();
    assert_eq!(*log.lock().unwrap(), ["inner"]);
}

#[test]
fn its_failure_is_that_of_the_load() {
    let mut registry = DialectRegistry::new();
    registry.insert_extension(Extension::new("picky", &[Blue::DEF], |_| bail!("no")));
    assert_fails(Context::with_registry(&registry).unwrap().load::<Blue>(), &["`picky`: no"]);
}

struct Fixed<const PRICE: u32>(Op);

impl<const PRICE: u32> AsOp for Fixed<PRICE> {
    fn op(&self) -> Op {
        self.0
    }
}

#[model(unregistered)]
impl<const PRICE: u32> Price for Fixed<PRICE> {
    fn price(&self) -> u32 {
        PRICE
    }
}

fn fixed<const PRICE: u32>(op: Op) -> Box<dyn Price> {
    Box::new(Fixed::<PRICE>(op))
}

#[extension(requires(Blue, Gray))]
fn price_paint(context: &Context) -> Result {
    context.attach(Model::dynamic(Kind::Op(Paint::DEF), fixed::<7>))
}

#[test]
fn a_declared_extension_keeps_a_promise() {
    let context = Context::new().unwrap();
    context.attach(Model::promise::<dyn Price, Paint>("price-list")).unwrap();
    let ir = parse(&context, r#""blue.paint"() <{coats = 1}> : () -> ()"#).unwrap();
    let price = || first_op(&ir).try_interface::<dyn Price>(&ir).map(|it| it.unwrap().price());
    assert_fails(price(), &["test.mlir:1:1", "`blue.paint`", "`Price`", "use price_list as _;"]);
    context.load::<Gray>().unwrap();
    assert_eq!(price().unwrap(), 7);
}

#[interface(ty)]
trait OfType {}

#[interface(attribute)]
trait OfAttr {}

#[interface(dialect)]
trait OfDialect {}

#[test]
fn types_attributes_and_dialects_can_promise_too() {
    let context = context_of(&[Blue::DEF]);
    context.attach(Model::promise::<dyn OfType, ShadeType>("a")).unwrap();
    context.attach(Model::promise::<dyn OfAttr, Hue>("b")).unwrap();
    context.attach(Model::promise::<dyn OfDialect, Blue>("c")).unwrap();
    assert_fails(ShadeType::new().try_interface::<dyn OfType>(&context), &["!blue.shade", "`a`"]);
    assert_fails(Hue::new(1).try_interface::<dyn OfAttr>(&context), &["#blue.hue", "`b`"]);
    let (found, emitted) = context.capture(|| Blue::DEF.interface::<dyn OfDialect>(&context));
    assert!(found.is_none() && emitted[0].message.contains("`c`"));
}

#[test]
fn two_models_are_an_error_that_names_both_in_either_order() {
    let kind = Kind::Op(Paint::DEF);
    let models = [Model::dynamic(kind, fixed::<1>), Model::dynamic(kind, fixed::<2>)];
    let errors = [0, 1].map(|first| {
        let context = context_of(&[]);
        context.attach(models[first]).unwrap();
        context.attach(models[1 - first]).unwrap_err()
    });
    assert_eq!(errors[0].message, errors[1].message);
    assert_fails::<()>(
        Err(errors[0].clone()),
        &["`Price` for `blue.paint`", "fixed<1>", "fixed<2>"],
    );
}

#[test]
fn closures_with_captures_are_different_extensions() {
    let logs = [Log::default(), Log::default()];
    let context = context_of(&[]);
    logs.iter().for_each(|log| context.append(&logging(log, "same", &[Blue::DEF])).unwrap());
    context.load::<Blue>().unwrap();
    assert_eq!(logs.map(|log| log.lock().unwrap().len()), [1, 1]);
}

#[test]
fn a_dialect_is_not_loaded_until_its_extension_succeeds() {
    let (log, failures) = (Log::default(), Mutex::new(0..2));
    let mut registry = logging(&log, "before", &[Green::DEF]);
    registry.insert_extension(Extension::new("flaky", &[Green::DEF], move |_| {
        ir_core::ensure!(failures.lock().unwrap().next().is_none(), "not yet");
        Ok(())
    }));
    registry.append(&logging(&log, "after", &[Green::DEF])).unwrap();
    let context = Context::with_registry(&registry).unwrap();
    for _ in 0..2 {
        assert!(context.load::<Red>().unwrap_err().to_string().contains("`flaky`: not yet"));
        assert!(!context.loaded_dialects().iter().any(|it| [Red::DEF, Green::DEF].contains(it)));
        context.load::<Gray>().unwrap();
    }
    context.load::<Red>().unwrap();
    assert_eq!(*log.lock().unwrap(), ["before", "after"]);
}
