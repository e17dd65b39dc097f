//! Any bytes are refused, or are printed as text that can be read again.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    ir_fuzz::with_program(input, |ir| {
        let printed = ir.to_string();
        if let Err(error) = ir_fuzz::parse(&printed) {
            panic!("the output cannot be read: {error}\n{printed}");
        }
        Ok(())
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    ir_fuzz::mutate(data, size, max_size, seed)
});
