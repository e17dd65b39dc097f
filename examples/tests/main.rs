//! The `.mlir` tests of the examples.

use ir_examples as _;

#[test]
fn files() {
    ir_opt::filetest::run(["tests"]);
}

#[test]
fn device_uses_its_allocator_filter_and_state() {
    let mut tool = std::process::Command::new(env!("CARGO_BIN_EXE_device"));
    let output = tool.args(["device.mlir", "--bufferize-for-device"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains(r#"dev.kernels = ["sort", "prefix_sum"]"#), "{text}");
    assert_eq!(
        ["dev.take", "dev.transfer", "memref.alloc"].map(|op| text.matches(op).count()),
        [1, 1, 0]
    );
    assert!(text.contains("dev.show %1 : tensor<64xf32>"), "{text}");
}
