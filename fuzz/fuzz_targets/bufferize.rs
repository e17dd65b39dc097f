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

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    ir_fuzz::mutate(data, size, max_size, seed)
});
