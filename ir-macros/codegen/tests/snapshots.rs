//! Each macro's expansion. `UPDATE_EXPECT=1` rewrites the files in `expansions/`.

use expect_test::expect_file;
use ir_macros_codegen as codegen;
use proc_macro2::TokenStream;
use quote::quote;

/// Compares an expansion with its file, and returns its number of lines of code.
fn check(
    name: &str,
    expand: fn(TokenStream, TokenStream) -> TokenStream,
    args: TokenStream,
    item: TokenStream,
) -> usize {
    let file = syn::parse2(expand(args, item)).expect("an expansion is a list of items");
    let text = prettyplease::unparse(&file);
    assert!(!text.contains("compile_error"), "{text}");
    expect_file![format!("expansions/{name}.expanded")].assert_eq(&text);
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("///")).count()
}

#[test]
fn dialect() {
    let args = quote!(name = "img", requires(Arith), hook = img_hook);
    check("dialect", codegen::dialect, args, quote! { pub struct Images; });
}

#[test]
fn a_typical_op_is_short() {
    let args =
        quote!(dialect = Demo, format = "$lhs `,` $rhs attr-dict `:` type($sum)", traits(Pure));
    let item = quote! {
        /// Adds two numbers.
        pub struct Add {
            #[operand(same_type = sum)] lhs: AnyFloat,
            #[operand(same_type = sum)] rhs: AnyFloat,
            #[result] sum: AnyFloat,
        }
    };
    let lines = check("op", codegen::op, args, item);
    assert!(lines <= 120, "{lines} lines");
}

#[test]
fn an_op_with_every_kind_of_field() {
    let args = quote!(
        dialect = Demo,
        verify = check,
        fold = fold,
        canonicalize(simplify),
        promises(Cost = "costs"),
        hook(cycles = 2),
        crate = renamed
    );
    let item = quote! {
        struct Dispatch {
            /// What is written.
            #[operand(overwrite)] dest: Shaped,
            #[operand(segments = "case_sizes")] cases: Vec<Vec<AnyType>>,
            #[attr(name = "maxSteps", default = 1)] max_steps: i64,
            #[attr] label: Option<String>,
            #[result(in_place_of = dest)] filled: Option<Tensor>,
            #[result(ty = counter(max_steps), print_as = "count")] count: AnyInteger,
            #[region(implicit_terminator = Yield)] body: Region,
            #[successor(operands = cases)] targets: Vec<Block>,
        }
    };
    check("op_full", codegen::op, args, item);
}

#[test]
fn ty() {
    let args = quote!(
        dialect = Demo,
        verify = check,
        format = "`<` custom<Sizes>($sizes) (`,` $bank^)? `>`"
    );
    check(
        "ty",
        codegen::ty,
        args,
        quote! { pub struct GridType { sizes: Vec<i64>, bank: Option<u8> } },
    );
}

#[test]
fn attribute() {
    let item = quote! { pub struct Ratio { #[param(default = 1)] over: i64, #[param(self_type)] ty: Type } };
    check("attribute", codegen::attribute, quote!(dialect = Demo), item);
    let item = quote! { pub enum Order { Less = 1, #[case(name = "gt")] Greater } };
    check("attribute_enum", codegen::attribute, quote!(integer = I32), item);
    let item = quote! { pub enum Traps { None = 0, Overflow, Inexact } };
    check("attribute_flags", codegen::attribute, quote!(dialect = Demo, flags), item);
}

#[test]
fn interface_and_models() {
    let item = quote! { pub trait Cost: Named { fn cost(&self, ir: &Ir) -> u64 { 1 } } };
    check("interface", codegen::interface, quote!(), item);
    check("model", codegen::model, quote!(), quote! { impl Cost for Add {} });
    check("model_newtype", codegen::model, quote!(), quote! { struct AddModel(Add); });
}

#[test]
fn extension() {
    let item = quote! { fn extend(context: &Context) -> Result { Ok(()) } };
    check("extension", codegen::extension, quote!(requires(Demo)), item);
}

#[test]
fn pattern() {
    let item = quote! { fn simplify(op: Add, rw: &mut Rewriter) -> Option<()> { None } };
    check("pattern", codegen::pattern, quote!(benefit = 2), item);
}

#[test]
fn pass() {
    let item = quote! {
        /// Unrolls loops.
        pub struct Unroll {
            /// How many times.
            #[option(default = 4)] factor: u32,
        }
    };
    check("pass", codegen::pass, quote!(on = Function, creates(Demo)), item);
}
