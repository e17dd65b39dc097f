//! Any bytes are refused, or are parsed, verified and printed.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    ir_opt::Tool::new().run(["--allow-unregistered-dialect", "--mlir-disable-threading"], input);
});
