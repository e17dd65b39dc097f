//! Links this crate's binaries at a fixed address. The tables of the dialects hold some 40,000 pointers,
//! and relocating them is much of a short run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
