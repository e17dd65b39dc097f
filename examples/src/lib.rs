//! Dialects and tools written as a user would write them.

pub mod dsp;
pub mod logic;
pub mod poly;
pub mod poly_to_tensor;

/// The manual's examples run as this crate's doctests.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        bufferization: "docs/bufferization.md",
        bytecode: "docs/bytecode.md",
        control_flow: "docs/control-flow.md",
        dataflow: "docs/dataflow.md",
        file_tests: "docs/file-tests.md",
        formats: "docs/formats.md",
        hooks: "docs/hooks.md",
        ir_opt: "docs/ir-opt.md",
        linalg: "docs/linalg.md",
        llvm: "docs/llvm.md",
        lowering: "docs/lowering.md",
        macro_attribute: "ir-macros/docs/attribute.md",
        macro_dialect: "ir-macros/docs/dialect.md",
        macro_extension: "ir-macros/docs/extension.md",
        macro_family: "ir-macros/docs/family.md",
        macro_interface: "ir-macros/docs/interface.md",
        macro_model: "ir-macros/docs/model.md",
        macro_op: "ir-macros/docs/op.md",
        macro_pass: "ir-macros/docs/pass.md",
        macro_pattern: "ir-macros/docs/pattern.md",
        macro_rules: "ir-macros/docs/rules.md",
        macro_ty: "ir-macros/docs/ty.md",
        meaning: "docs/meaning.md",
        readme: "README.md",
        registry: "docs/registry.md",
        rewriting: "docs/rewriting.md",
        self_test: "docs/self-test.md",
        tutorial: "docs/tutorial.md",
    }
}
