//! Any bytes are refused, or are parsed, verified and printed.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    ir_opt::Tool::new().run(["--allow-unregistered-dialect", "--mlir-disable-threading"], input);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    ir_fuzz::mutate(data, size, max_size, seed)
});
