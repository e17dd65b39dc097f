//! Any valid program is canonicalized and bufferized, or refused.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let flags = [
        "--allow-unregistered-dialect",
        "--mlir-disable-threading",
        "--canonicalize",
        "--bufferize",
    ];
    ir_opt::Tool::new().run(flags, input);
});
