//! `ir-reduce`: shrinks a file of IR for as long as a command finds it interesting.

fn main() -> std::process::ExitCode {
    ir_opt::reduce()
}
