//! `ir-opt`: reads MLIR text or bytecode, runs passes on it and prints it.

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ir_opt::main()
}
