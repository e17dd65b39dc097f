//! Small inputs that ask for a deep stack, or for much time or memory.

use super::{parse, print};

/// An op that holds `attr`.
fn holding(attr: &str) -> String {
    format!("\"t.op\"() {{a = {attr}}} : () -> ()")
}

/// One file for each thing that nests, `depth` deep.
fn nestings(depth: usize) -> Vec<String> {
    let nest =
        |open: &str, inner: &str, close: &str| open.repeat(depth) + inner + &close.repeat(depth);
    let attrs = [
        nest("[", "1", "]"),
        nest("{a = ", "1", "}"),
        nest("tuple<", "i1", ">"),
        nest("(", "i1", ") -> i1"),
        nest("memref<", "i1", ">"),
        nest("tensor<i1, ", "1", ">"),
        nest("\"a\" : tensor<i1, ", "1", ">"),
        nest("loc(fused<", "1", ">[])"),
        format!("loc({})", nest("\"a\"(", "\"b\"", ")")),
        format!("loc({})", nest("callsite(\"a\" at ", "\"b\"", ")")),
        format!("affine_map<(d)[s] -> ({})>", nest("(", "d", " + s) floordiv s")),
        format!("dense<{}> : tensor<{}2xi8>", nest("[", "1, 2", "]"), "1x".repeat(depth - 1)),
        (0..depth).map(|id| format!("distinct[{id}]<")).collect::<String>() + &">".repeat(depth),
    ];
    let chain = (0..depth).map(|at| format!("#a{} = [#a{at}]\n", at + 1));
    let mut files: Vec<_> = attrs.iter().map(|attr| holding(attr)).collect();
    files.push(format!("#a0 = 1\n{}{}", chain.collect::<String>(), holding(&format!("#a{depth}"))));
    files.push(nest("module {", &files[0], "}"));
    files.push(nest("\"t.op\"() ({", "", "}) : () -> ()"));
    files
}

#[test]
fn a_thousand_levels_work_on_a_small_stack() {
    let check = || {
        for file in nestings(1000) {
            let ir = parse(&file).unwrap();
            for generic in [false, true] {
                let text = print(&ir, |options| options.generic = generic);
                assert!(text == print(&parse(&text).unwrap(), |options| options.generic = generic));
            }
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn deeper_nesting_is_refused_with_the_limit() {
    for file in nestings(5000) {
        let error = parse(&file).map(drop).unwrap_err();
        assert!(error.message.contains("1024") && !error.location.is_unknown(), "{error}");
    }
}

#[track_caller]
fn refused(file: &str, reason: &str) {
    let error = parse(file).map(drop).unwrap_err();
    assert!(error.message.contains(reason) && error.message.len() < 400, "{error}");
}

/// `count` aliases, each made by `step` from its number and the name of the one before.
fn aliases(sigil: char, first: &str, count: usize, step: impl Fn(usize, &str) -> String) -> String {
    let lines = (1..=count)
        .map(|at| format!("{sigil}a{at} = {}\n", step(at, &format!("{sigil}a{}", at - 1))));
    format!("{sigil}a0 = {first}\n{}", lines.collect::<String>())
}

#[test]
fn doubling_aliases_are_refused() {
    refused(&aliases('#', "1", 99, |_, a| format!("[{a}, {a}]")), "32 MiB");
    refused(&aliases('!', "i1", 99, |_, a| format!("tuple<{a}, {a}>")), "32 MiB");
    refused(&aliases('#', "loc(\"a\")", 99, |_, a| format!("loc(callsite({a} at {a}))")), "32 MiB");
    let many_uses = holding("#a18").repeat(1000);
    refused(&(aliases('#', "1", 18, |_, a| format!("[{a}, {a}]")) + &many_uses), "32 MiB");
}

#[test]
fn ever_longer_fused_locations_are_refused() {
    let names: Vec<_> = (0..20_000).map(|at| format!("\"{at}\"")).collect();
    let first = format!("#all = loc(fused[{}])\n", names.join(","));
    let copies = (0..1000).map(|at| format!("#a{at} = loc(fused[#all, \"x{at}\"])\n"));
    refused(&(first + &copies.collect::<String>()), "16 MiB");
}

#[test]
fn huge_values_stay_small() {
    for attr in [
        "dense<1> : tensor<4000000000x2000000000xi8>",
        "dense<1> : tensor<4000000000x4000000000x4000000000xi8>",
        "sparse<0, 1> : tensor<4000000000000xi8>",
        "memref<9223372036854775807x9223372036854775807xf32>",
        "-1 : i16777215",
    ] {
        assert!(print(&parse(&holding(attr)).unwrap(), |_| ()).contains(attr));
    }
}

#[test]
fn huge_numbers_are_refused() {
    let digits = "7".repeat(1_000_000);
    refused(&holding(&digits), "out of range");
    refused(&holding(&format!("{digits} : i16777215")), "20000 digits");
    refused(&holding(&format!("i{digits}")), "16777215 bits");
    refused(&holding(&format!("tensor<{digits}xf32>")), "2^63");
    refused(&holding(&format!("array<i16777208: {}0>", "0, ".repeat(5000))), "16 MiB");
    refused("%0:4000000000 = \"t.op\"() : () -> i1", "4000000000 are named");
    refused("%0:40000000000 = \"t.op\"() : () -> i1", "does not fit");
    refused("\"t.op\"(%0#4000000000) : (i1) -> ()", "not defined");
}

#[test]
fn a_float_may_have_a_million_digits() {
    let ir = parse(&holding(&format!("0.{} : f32", "3".repeat(1_000_000)))).unwrap();
    assert!(print(&ir, |_| ()).contains("0.333333343 : f32"));
}

#[test]
fn an_opaque_type_is_short_only_if_that_can_be_read() {
    for text in ["!foo<bar<a>b<c>>", "!foo.bar<a->b, \"c>\\\"d\", e<f>>"] {
        assert_eq!(super::ty(text).to_string(), text);
    }
}

#[test]
fn an_op_has_no_null_in_its_name() {
    assert!(parse("\"t.\0\"() : () -> ()").unwrap_err().message.contains("without a null"));
}
