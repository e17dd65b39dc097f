//! Any bytes are refused, or give IR that is the same after it is written and read again, and whose
//! text can be parsed.
#![no_main]

use ir_core::{BytecodeOptions, Ir, ParseOptions, PrintOptions, Result, Sources};

/// Each file gets a context of its own, which keeps its resources and the versions of its dialects.
fn read(bytes: &[u8]) -> Result<Ir> {
    Ir::from_bytecode(&ir_fuzz::new_context(), bytes, "fuzz.mlirbc", ParseOptions::default())
}

fn everything(ir: &Ir) -> String {
    let (mut text, mut options) = (Vec::new(), PrintOptions::default());
    (options.generic, options.debug_info, options.value_users) = (true, true, true);
    ir.root().print(ir, &options, &mut text).expect("writing to memory cannot fail");
    String::from_utf8(text).expect("text is UTF-8")
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ir = match read(input) {
        Ok(ir) => ir,
        Err(error) => return drop(Sources::new().render(&error)),
    };
    let written = ir.to_bytecode(BytecodeOptions::default()).expect("what was read can be written");
    let again = read(&written.to_vec()).expect("what was written can be read");
    assert_eq!(everything(&again), everything(&ir));
    let printed = ir.to_string();
    if let Err(error) = ir_fuzz::parse(&printed) {
        panic!("the output cannot be read: {error}\n{printed}");
    }
});
