//! The options, the state, and the model that field annotations give.

use std::sync::{Arc, Mutex};

use dialect_bufferization::one_shot_bufferize;
use dialect_tensor::{Empty, TensorDialect};
use ir_core::bufferize::{OpFilter, OpMatch, Options, State};
use ir_core::prelude::*;

/// A user's dialect.
#[dialect]
pub struct User;

/// Its operands must have one type.
#[op(dialect = User, format = "$input `into` $dest attr-dict `:` type($dest)")]
pub struct Mix {
    #[operand(read, same_type = dest)]
    input: Shaped,
    #[operand(write)]
    dest: Shaped,
    #[result(in_place_of = dest)]
    mixed: Option<Tensor>,
}

/// It cannot take a buffer.
#[op(dialect = User, format = "$input attr-dict `:` type($input)")]
pub struct Show {
    #[operand(read)]
    input: Tensor,
}

#[derive(Debug, PartialEq)]
struct Declared(u8);

ir_core::bufferization_state!(Declared(7));

const TWO_UPDATES: &str = "
    %i = arith.constant 0 : index
    %k = arith.constant dense<[1, 2]> : tensor<2xindex>
    %a = tensor.insert %i into %k[%i] : tensor<2xindex>
    %x = tensor.extract %a[%i] : tensor<2xindex>
    %e = tensor.empty(%x) : tensor<?xindex>
    %b = tensor.insert %x into %e[%i] : tensor<?xindex>
    bufferization.dealloc_tensor %b : tensor<?xindex>";

fn parse(text: &str) -> Ir {
    Ir::parse(&Context::new().unwrap(), text, "test", ParseOptions::default()).unwrap()
}

fn bufferized(text: &str, options: &Options) -> Result<String> {
    let mut ir = parse(text);
    one_shot_bufferize(ir.root(), &mut ir, options)?;
    ir.root().verify(&ir).map(|()| ir.to_string())
}

#[test]
fn deny_entries_win_over_allow_entries() {
    let ir = parse(TWO_UPDATES);
    let allowed = |filter: &OpFilter| {
        let ops = ir.root().walk(&ir).skip(1).filter(|&op| filter.allows(op, &ir));
        ops.map(|op| op.name(&ir)).collect::<Vec<_>>()
    };
    let mut filter = OpFilter::default();
    assert_eq!(allowed(&filter).len(), 7);
    filter.deny(OpMatch::name("tensor.insert"));
    assert_eq!(allowed(&filter).len(), 5);
    filter.allow(OpMatch::dialect::<TensorDialect>());
    assert_eq!(allowed(&filter), ["tensor.extract", "tensor.empty"]);
    filter
        .allow(OpMatch::predicate(|op, ir| op.results(ir).is_empty()))
        .deny(OpMatch::op::<Empty>());
    assert_eq!(allowed(&filter), ["tensor.extract", "bufferization.dealloc_tensor"]);
}

#[test]
fn asking_for_a_model_respects_the_filter() {
    let (ir, mut options) = (parse(TWO_UPDATES), Options::linked());
    let empty = ir.root().walk(&ir).find(|op| op.is::<Empty>(&ir)).unwrap();
    let has_models = |options: &Options| {
        let of_value = options.model_of_value(empty.results(&ir)[0], &ir).unwrap();
        (options.model(empty, &ir).unwrap().is_some(), of_value.is_some())
    };
    assert_eq!(has_models(&options), (true, true));
    options.filter.deny(OpMatch::op::<Empty>());
    assert_eq!(has_models(&options), (false, false));
}

#[test]
fn state_initializers_run_in_order_for_each_state() {
    let mut options = Options::linked();
    for step in 0..3 {
        options.add_state_initializer(move |state| {
            state.get_or_create::<Vec<u8>>().push(step);
            Ok(())
        });
    }
    for state in [State::new(&options).unwrap(), State::new(&options).unwrap()] {
        assert_eq!(state.get::<Vec<u8>>(), Some(&vec![0, 1, 2]));
        assert_eq!(state.get::<Declared>(), Some(&Declared(7)));
    }
    assert_eq!(State::new(&Options::bare()).unwrap().get::<Declared>(), None);

    options.add_state_initializer(|state| state.insert(Declared(8)));
    let error = State::new(&options).err().unwrap().to_string();
    assert!(error.contains("Declared` is initialized twice"), "{error}");
}

#[test]
fn allocations_copies_and_frees_go_through_the_options() {
    let (mut options, log) = (Options::linked(), Arc::new(Mutex::new(Vec::new())));
    let [allocations, copies, frees] = [(); 3].map(|()| log.clone());
    options.alignment = Some(16);
    options.set_allocate(move |rw, ty, sizes, alignment| {
        allocations.lock().unwrap().push(format!("{ty} {} {alignment:?}", sizes.len()));
        Ok(rw.value(dialect_memref::Alloc::build(sizes, &[], ty)))
    });
    options.set_copy(move |_, _, _| {
        copies.lock().unwrap().push("copy".into());
        Ok(())
    });
    options.set_deallocate(move |_, _| {
        frees.lock().unwrap().push("free".into());
        Ok(())
    });
    let text = bufferized(TWO_UPDATES, &options).unwrap();
    let expected = ["memref<2xindex> 0 Some(16)", "copy", "memref<?xindex> 1 Some(16)", "free"];
    assert_eq!(*log.lock().unwrap(), expected);
    assert!(
        ["alloc() {", "memref.copy", "memref.dealloc"].iter().all(|op| !text.contains(op)),
        "{text}"
    );
}

#[test]
fn a_failing_allocator_is_an_error_at_the_op() {
    let mut options = Options::linked();
    options.set_allocate(|_, ty, _, _| bail!("no room for {ty}"));
    let error = bufferized(TWO_UPDATES, &options).unwrap_err().to_string();
    assert!(
        error.contains("cannot bufferize `tensor.insert`: no room for memref<2xindex>"),
        "{error}"
    );
}

#[test]
fn bare_options_name_the_crate_to_link() {
    let error = bufferized(TWO_UPDATES, &Options::bare()).unwrap_err().to_string();
    assert!(error.contains("use dialect_bufferization as _;"), "{error}");
}

#[test]
fn operands_of_one_type_are_cast_to_one_layout() {
    let text = "
        %k = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
        %half = tensor.extract_slice %k[1] [2] [1] : tensor<4xi8> to tensor<2xi8>
        %e = tensor.empty() : tensor<2xi8>
        %mixed = user.mix %half into %e : tensor<2xi8>";
    let text = bufferized(text, &Options::linked()).unwrap();
    assert!(
        text.contains("user.mix %cast into %cast_0 : memref<2xi8, strided<[?], offset: ?>>"),
        "{text}"
    );
}

#[test]
fn an_op_with_no_model_is_told_how_to_get_one() {
    let (text, mut options) =
        ("%e = tensor.empty() : tensor<2xi8>\nuser.show %e : tensor<2xi8>", Options::linked());
    let error = bufferized(text, &options).unwrap_err().to_string();
    assert!(
        error
            .contains("`user.show` has no bufferization model: let its tensor fields hold memrefs"),
        "{error}"
    );
    options.allow_unknown_ops = true;
    assert!(bufferized(text, &options).unwrap().contains("bufferization.to_tensor %alloc"));
}
