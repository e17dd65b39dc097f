//! `ir-opt` with the polynomial dialect and `--poly-to-tensor`.

use ir_examples as _;

fn main() -> std::process::ExitCode {
    ir_opt::main()
}
