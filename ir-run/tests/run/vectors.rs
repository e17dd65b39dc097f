//! The programs that test the meaning of vector ops print the same once they are lowered and compiled.

use ir_run::Compiler;

use crate::printed;

#[test]
fn compiled_vector_ops_mean_what_the_interpreter_says() {
    for name in ["combine", "lanes", "memory", "tensors"] {
        let path = format!("../dialect-vector/tests/meaning/{name}.mlir");
        let text = std::fs::read_to_string(&path).unwrap();
        let checks =
            text.lines().filter_map(|line| line.split_once("// CHECK")?.1.split_once(": "));
        let expected: Vec<_> = checks.map(|(_, line)| line).collect();
        let printed = printed(&text, &mut Compiler::new()).unwrap();
        assert_eq!(printed.lines().collect::<Vec<_>>(), expected, "{path}");
    }
}
