//! Tests of the driver, and the `.mlir` tests of all crates, which share this binary to link once.

#[cfg(feature = "standard-dialects")]
mod bufferization;
#[cfg(all(feature = "bytecode", feature = "standard-dialects"))]
mod bytecode;
#[cfg(feature = "llvm")]
mod clang;
#[cfg(feature = "standard-dialects")]
mod command_line;
#[cfg(feature = "standard-dialects")]
mod dataflow;
#[cfg(feature = "filetest")]
mod filetest;
#[cfg(feature = "standard-dialects")]
mod large_files;
#[cfg(feature = "llvm")]
mod lowering;
#[cfg(feature = "standard-dialects")]
mod memory_report;
#[cfg(feature = "standard-dialects")]
mod scripts;
#[cfg(all(feature = "standard-dialects", feature = "testing"))]
mod semantics;
#[cfg(feature = "standard-dialects")]
mod shortcuts;
mod unrolling;

#[cfg(feature = "standard-dialects")]
#[test]
fn standard_ops_are_printed_without_reading_them_back() {
    let context = ir_core::Context::new().unwrap();
    context.load_all().unwrap();
    let ops = context.registered_ops();
    assert!(ops.len() > 300);
    let slow: Vec<_> = ops.into_iter().filter(|op| op.is_always_read_back()).collect();
    assert!(slow.is_empty(), "{slow:?}");
}

#[cfg(all(feature = "filetest", feature = "standard-dialects"))]
#[test]
fn files() {
    let crates = std::fs::read_dir("..").unwrap().map(|entry| entry.unwrap().path());
    let is_ours = |path: &std::path::PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("dialect-") || ["ir-core", "ir-lower", "ir-opt"].contains(&&*name)
    };
    let mut folders: Vec<_> = crates.filter(is_ours).map(|path| path.join("tests")).collect();
    folders.retain(|folder| folder.is_dir());
    folders.sort();
    ir_opt::filetest::run(folders);
}
