//! Links this crate's optimized binaries so that they start sooner and touch fewer pages.

use std::env::var;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=sections.ld");
    let setting = |name| var(name).unwrap_or_default();
    if setting("TARGET") != "x86_64-unknown-linux-gnu" || setting("PROFILE") != "release" {
        return;
    }
    let arguments = [
        // The tables of the dialects hold some 40,000 pointers, which a fixed address need not relocate.
        "-no-pie".to_owned(),
        // One library less to load.
        "-Wl,--whole-archive,-lgcc_eh,--no-whole-archive".to_owned(),
        format!("-T{}/sections.ld", setting("CARGO_MANIFEST_DIR")),
    ];

    // Not every linker takes them, mold for one, so they are tried on this file first.
    let mut trial = Command::new(setting("RUSTC"));
    trial.args(["build.rs", "--edition=2024", "--out-dir", &setting("OUT_DIR")]);
    trial.args(["--target", &setting("TARGET")]);
    trial.args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    trial.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    trial.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    if trial.status().is_ok_and(|status| status.success()) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
}
