//! The `.mlir` tests of the examples.

mod accelerator;
mod tokens;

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

const README: &str = include_str!("../../README.md");

fn first_block(language: &str) -> &'static str {
    let (_, rest) = README.split_once(&format!("```{language}")).unwrap();
    rest.split_once('\n').unwrap().1.split_once("```").unwrap().0
}

/// The block itself runs as a doctest.
#[test]
fn the_readme_depends_on_just_the_crates_that_its_program_names() {
    let lines = first_block("toml").lines().filter_map(|line| line.split_once(" = {"));
    let mut listed: Vec<String> = lines.map(|(name, _)| name.replace('-', "_")).collect();
    let words = first_block("rust").split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut named: Vec<&str> =
        words.filter(|it| it.starts_with("ir_") || it.starts_with("dialect_")).collect();
    listed.sort();
    named.sort();
    named.dedup();
    assert_eq!(listed, named);
}

#[test]
fn the_readme_command_prints_buffers_with_one_copy() {
    let command = first_block("sh").lines().next().unwrap();
    let args = command.strip_prefix("cargo run --bin image -- ").unwrap().split(' ');
    let image = std::process::Command::new(env!("CARGO_BIN_EXE_image"))
        .args(args)
        .current_dir("..")
        .output();
    let printed = String::from_utf8(image.unwrap().stdout).unwrap();
    assert!(printed.contains("img.blur") && !printed.contains("tensor<"), "{printed}");
    assert_eq!(printed.matches("memref.copy").count(), 1, "{printed}");
}

#[test]
fn polynomials_keep_their_meaning_when_lowered() {
    let report =
        ir_test::dialect::<ir_examples::poly::Poly>().lowered_by("--poly-to-tensor").check();
    assert!(report.ops_not_run.is_empty(), "{report}");
}
