//! A user's dialect needs no code for bytecode, and a little to have versions.

use std::cell::Cell;

use ir_core::hooks::Versioned;
use ir_core::prelude::*;
use ir_core::{DialectRegistry, OpDef};

use super::*;

#[dialect]
pub struct Store;

#[attribute(dialect = Store, format = "`<` $inner `>`")]
pub struct Wrap {
    inner: Attr,
}

/// Has each kind of native property.
#[op(dialect = Store)]
pub struct Native {
    #[operand]
    left: Vec<Index>,
    #[operand]
    right: Vec<Index>,
    #[attr]
    required: i64,
    #[attr]
    absent: Option<StringAttr>,
    #[attr(native)]
    flag: Unit,
    #[attr(native, default = false)]
    truth: bool,
    #[attr(native, default = 0)]
    narrow: i32,
    #[attr(native)]
    wide: Option<i64>,
    #[attr(native)]
    label: Option<StringAttr>,
    #[attr(native)]
    list: Option<Vec<i32>>,
}

#[op(dialect = Store)]
pub struct Wait {
    #[attr]
    millis: i64,
}

/// What `store.wait` was before version 2. Only the upgrade may see it.
#[op(dialect = Store, verify_signature = |_, _| bail!("is no longer in use"))]
pub struct WaitSeconds {
    #[attr]
    seconds: i64,
}

thread_local! {
    /// Lets one test stand for several releases of the dialect.
    static VERSION: Cell<&'static [u64]> = const { Cell::new(&[2]) };
}

#[model]
impl Versioned for Store {
    fn version(&self) -> &'static [u64] {
        VERSION.get()
    }

    fn former_op(&self, name: &str, version: &[u64]) -> Option<&'static OpDef> {
        (name == "store.wait" && version < &[2][..]).then_some(WaitSeconds::DEF)
    }

    fn upgrade(&self, ir: &mut Ir, _: &[u64]) -> Result {
        ir.root().walk_mut(ir, |op, rw| {
            if let Some(old) = op.cast::<WaitSeconds>(rw) {
                rw.create(Wait::build(1000 * old.seconds(rw)));
                rw.erase(op);
            }
            Ok(())
        })
    }
}

/// Runs a tool that does not have the dialect.
fn stranger(flags: &str, input: impl AsRef<[u8]>) -> Outcome {
    let flags = flags.split_whitespace().chain(["--allow-unregistered-dialect"]);
    Tool::new().with_registry(DialectRegistry::default()).run(flags, input)
}

fn native(properties: &str) -> String {
    format!(
        r#"%0 = "t.value"() : () -> index
           "store.native"(%0) <{{required = 1, operandSegmentSizes = array<i32: 0, 1>{properties}}}> {{t.other}} : (index) -> ()"#
    )
}

#[test]
fn native_properties_need_version_5() {
    let all = r#", flag, truth = true, narrow = -1 : i32, wide = -2, label = "x", list = array<i32: -3, 4>"#;
    for properties in ["", ", flag", ", wide = 0", all] {
        let program = native(properties);
        for version in 4..=6 {
            let written =
                run(&format!("--emit-bytecode --emit-bytecode-version={version}"), &program);
            if version == 4 && !properties.is_empty() {
                assert_refused(&written, "needs bytecode version 5 or later");
            } else {
                assert_eq!(text("", written.stdout_bytes), text("", &program));
            }
        }
    }
}

#[test]
fn a_tool_without_the_dialect_says_what_it_cannot_decode() {
    let outcome = stranger("", output("--emit-bytecode", native(", flag")));
    assert_refused(
        &outcome,
        "cannot decode the properties of `store.native` without its declaration; link its dialect",
    );
    assert!(stranger("", output("--emit-bytecode", native(""))).stdout.contains("required = 1"));
}

#[test]
fn text_entries_share_resources_and_distinct_attributes() {
    let program = r#"
        module attributes {
          t.a = [#store.wrap<distinct[0]<>>, distinct[1]<>, #store.wrap<[distinct[0]<>, distinct[1]<>]>],
          t.b = #store.wrap<dense_resource<w> : tensor<1xi8>>
        } {}
        {-# dialect_resources: {builtin: {w: "0x0100000007"}} #-}"#;
    assert_eq!(text("", output("--emit-bytecode", program)), text("", program));
}

#[test]
fn older_ir_is_upgraded_and_newer_ir_refused() {
    let unversioned = |attrs| {
        stranger("--emit-bytecode", format!(r#""store.wait"() {attrs} : () -> ()"#)).stdout_bytes
    };
    let upgraded = output("--emit-bytecode", unversioned("<{seconds = 3}>"));
    assert!(text("--mlir-print-op-generic", &upgraded).contains("<{millis = 3000 : i64}>"));
    // The hook's getters never see an op that lacks its fields.
    assert_refused(&run("", unversioned(r#"{seconds = "3"}"#)), "attribute `seconds` must be");

    // A tool that does not know the dialect keeps its version, so the op is not upgraded twice.
    assert_eq!(text("", stranger("--emit-bytecode", &upgraded).stdout_bytes), text("", &upgraded));
    assert_refused(
        &run("--emit-bytecode --emit-bytecode-version=0", &upgraded),
        "cannot state the version",
    );

    VERSION.set(&[1, 9]);
    assert_refused(
        &run("", &upgraded),
        "version [2] of the dialect `store`, which is newer than [1, 9]",
    );
    VERSION.set(&[2]);
}
