//! Any valid program is refused, or is canonicalized and bufferized into a valid one, by a plan that
//! the checker accepts.
#![no_main]

use ir_core::{PassManager, Pipeline};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    ir_fuzz::with_program(input, |mut ir| {
        for pass in ["canonicalize", "bufferize{check-plans}", "plan-memory"] {
            let mut passes = PassManager::new(Pipeline::parse(&format!("builtin.module({pass})"))?);
            passes.verify_each = false;
            passes.run(&mut ir).inspect_err(|error| {
                assert!(!error.to_string().contains("plan is wrong"), "{error}");
            })?;
            if let Err(error) = ir.root().verify(&ir) {
                panic!("the IR is invalid after `{pass}`: {error}");
            }
        }
        drop(ir.to_string());
        Ok(())
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    ir_fuzz::mutate(data, size, max_size, seed)
});
