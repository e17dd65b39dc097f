//! Tests that need `llvm-tblgen` and MLIR's `.td` files: `cargo test -p ir-import -- --ignored`.
//!
//! `MLIR_INCLUDE` names the folder that has `mlir/IR`, if that is not where Debian has it.
//! `UPDATE_EXPECT=1` rewrites the imported modules.

use std::path::Path;
use std::{env, fs};

use crate::{files, import};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

fn mlir() -> String {
    env::var("MLIR_INCLUDE").unwrap_or("/usr/lib/llvm-22/include".into())
}

/// What the importer makes of a file with this text.
fn imported(name: &str, text: &str) -> Result<std::collections::BTreeMap<String, String>, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    fs::copy(format!("{TESTS}/../../rustfmt.toml"), folder.path().join("rustfmt.toml")).unwrap();
    import(folder.path(), &[name, "-I", &mlir(), "-o", "out", "--canonicalize"])?;
    Ok(files(&folder.path().join("out")))
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn kept_modules_are_what_the_importer_writes() {
    for (folder, name) in [("wave", "Wave.td"), ("kinds", "Kinds.td")] {
        let folder = Path::new(TESTS).join(folder);
        let (text, kept) =
            (fs::read_to_string(folder.join(name)).unwrap(), folder.join("imported"));
        let written = imported(name, &text).unwrap();
        if env::var_os("UPDATE_EXPECT").is_some() {
            files(&kept).keys().for_each(|name| fs::remove_file(kept.join(name)).unwrap());
            written.iter().for_each(|(name, text)| fs::write(kept.join(name), text).unwrap());
        }
        assert_eq!(written, files(&kept));
        assert_eq!(imported(name, &text.replace('\n', "\r\n")).unwrap(), written);
    }
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn a_mistake_in_tablegen_is_shown_with_its_place() {
    let message = imported("Wrong.td", "\ndef Add : Missing;").unwrap_err();
    assert!(message.contains("Wrong.td:2:11: error"), "{message}");
}
