//! Bytes that no writer would make get an error with their offset, and nothing worse.

use super::*;

fn numbers(values: &[u64]) -> Vec<u8> {
    let number = |&value: &u64| match value {
        ..0x80 => vec![(value as u8) << 1 | 1],
        _ => [&[0][..], &value.to_le_bytes()].concat(),
    };
    values.iter().flat_map(number).collect()
}

/// A file of version 0 that has the op `t.op`. Its attributes are `unknown`, the string `t` and then
/// the encodings in `attrs`; its one type is `index`.
fn file(attrs: &[Vec<u64>], ops: &[u8]) -> Vec<u8> {
    let entries: Vec<_> = [vec![15], vec![2, 1]]
        .iter()
        .chain(attrs)
        .chain([&vec![1]])
        .map(|it| numbers(it))
        .collect();
    let count = entries.len() as u64;
    let mut sizes = vec![count - 1, 1, 0, count];
    sizes.extend(entries.iter().map(|entry| 2 * entry.len() as u64 + 1));
    let strings = [&numbers(&[3, 3, 2, 8])[..], b"builtin\0t\0op\0"].concat();
    let sections =
        [strings, numbers(&[2, 0, 1, 1, 1, 2]), entries.concat(), numbers(&sizes), ops.to_vec()];
    let mut file = [Bytecode::MAGIC, b"\x01test\0"].concat();
    for (id, section) in (0..).zip(sections) {
        file.extend([vec![id], numbers(&[section.len() as u64]), section].concat());
    }
    file
}

/// A `t.op` at an unknown place, with the parts that `mask` announces.
fn op(mask: u8, parts: &[u64]) -> Vec<u8> {
    [&[1, mask, 1][..], &numbers(parts)].concat()
}

/// One op, whose attribute `t` is the last of `attrs`.
fn with_attr(mut attrs: Vec<Vec<u64>>) -> Vec<u8> {
    let last = attrs.len() as u64 + 1;
    attrs.push(vec![1, 1, 1, last]);
    file(&attrs, &[numbers(&[2]), op(1, &[last + 1])].concat())
}

/// One op, with this region.
fn with_region(region: &[u8]) -> Vec<u8> {
    file(&[], &[&numbers(&[2]), &op(16, &[2]), region].concat())
}

#[track_caller]
fn assert_error(bytes: Vec<u8>, part: &str) {
    let outcome = run("", bytes);
    assert_refused(&outcome, part);
    assert!(outcome.stderr.starts_with("<stdin>:0:0: error: at byte "), "{:.500}", outcome.stderr);
}

#[test]
fn the_files_of_these_tests_are_valid_at_first() {
    assert!(text("", with_attr(vec![vec![0, 2, 1, 1]])).contains(r#""t.op"() {t = ["t", "t"]}"#));
    let region = [numbers(&[1, 1, 2]), op(2 | 4, &[1, 0, 1, 0])].concat();
    assert!(text("", with_region(&region)).contains(r#"%0 = "t.op"(%0) : (index) -> index"#));
}

#[test]
fn attributes_cannot_loop_or_explode() {
    assert_error(with_attr(vec![vec![0, 1, 2]]), "contains itself");
    assert_error(with_attr((1..60).map(|it| vec![0, 2, it, it]).collect()), "expand to too much");
    assert_error(with_attr((1..2000).map(|it| vec![0, 1, it]).collect()), "limited to 1024 levels");
    let forwards = (3..100_000).map(|it| vec![0, 1, it]).chain([vec![7]]);
    assert_error(with_attr(forwards.collect()), "limited to 1024 levels");
    assert_error(with_attr(vec![vec![0, u64::MAX, 1]]), "ends too early");

    let mut attrs: Vec<_> = (1..18).map(|it| vec![0, 2, it, it]).collect();
    attrs.push(vec![1, 1, 1, 18]);
    let ops = [numbers(&[2 * 1000]), op(1, &[19]).repeat(1000)].concat();
    assert_error(file(&attrs, &ops), "expand to too much");
}

#[test]
fn attributes_are_checked_as_in_text() {
    assert_error(with_attr(vec![vec![9, 0, 0]]), "a float cannot be a `index`");
    assert_error(with_attr(vec![vec![18, 0, 0]]), "need a tensor, vector or memref type");
    assert_error(with_attr(vec![vec![1, 2, 1, 1, 1, 0]]), "stands twice");
    assert_error(with_attr(vec![vec![11, 2, 1, 1]]), "must be a string");
    assert_error(with_attr(vec![vec![11, 1, 1 << 32, 1]]), "less than 2^32");
    assert_error(with_attr(vec![vec![99]]), "no builtin attribute has the code 99");
}

#[test]
fn counts_reserve_no_memory() {
    let huge = 1 << 40;
    assert_error(file(&[], &[numbers(&[2]), op(16, &[huge])].concat()), "more regions");
    assert_error(with_region(&numbers(&[huge])), "more blocks");
    assert_error(with_region(&numbers(&[1, huge])), "more values");
    assert_error(with_region(&numbers(&[1, 0, huge])), "ends too early");
    assert_error(with_region(&[numbers(&[1, 0, 2]), op(2, &[huge])].concat()), "ends too early");
}

#[test]
fn ops_must_fit_their_region() {
    let with_op = |values, op: Vec<u8>| with_region(&[numbers(&[1, values, 2]), op].concat());
    assert_error(with_op(0, op(4, &[1, 0])), "no value number 0");
    assert_error(with_op(1, op(4, &[1, 0])), "fewer values");
    assert_error(with_op(0, op(2, &[1, 0])), "more values");
    assert_error(with_op(0, op(8, &[1, 1])), "no block number 1");
    assert_error(with_op(1, op(2 | 4 | 32, &[1, 0, 2, 0, 0, 4, 1, 1])), "order of uses");
    let level = [numbers(&[1, 0, 2]), op(16, &[2])].concat();
    assert_error(with_region(&level.repeat(100_000)), "limited to 1024 levels");
}

#[test]
fn a_newer_version_is_named() {
    assert_error([Bytecode::MAGIC, b"\x0f"].concat(), "version 7 is newer");
}

#[test]
fn any_small_damage_is_refused_or_gives_valid_ir() {
    let context = Context::new().unwrap();
    context.set_allow_unregistered_dialects(true);
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for name in ["stored-0", "stored-6", "stored-5-by-mlir-22", "stored-6-by-mlir-22"] {
        let whole = std::fs::read(format!("{FOLDER}/{name}.mlirbc")).unwrap();
        for _ in 0..500 {
            let (mut bytes, at) = (whole.clone(), rng.usize(4..whole.len()));
            match rng.u8(..8) {
                0 => bytes.truncate(at),
                1 | 2 => bytes[at] = rng.u8(..),
                3 => bytes.swap(at, rng.usize(4..whole.len())),
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
            match Ir::from_bytecode(&context, bytes, name, ParseOptions::default()) {
                Ok(ir) => {
                    let again = read(ir.to_bytecode(BytecodeOptions::default()).unwrap().to_vec());
                    assert_eq!(again.unwrap().to_string(), ir.to_string());
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!((1000..2000).contains(&refused), "{refused}");
}
