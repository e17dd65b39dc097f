//! A module imports only from the layers above its own, and from the module that defines a name.

use std::path::{Path, PathBuf};

/// The layers, from the one that knows nothing of the others down.
const LAYERS: [&[&str]; 8] = [
    &["intern", "number", "output_file", "stack"],
    &["data"],
    &["ir"],
    &["bytecode", "eval"],
    &["analysis", "shape"],
    &["rewrite"],
    &["bufferize", "pass"],
    &["conversion", "transforms"],
];

/// What a module may import although it is not above it.
const EXCEPTIONS: [(&str, &str); 5] = [
    // The text of a type or attribute names a dialect, which the context must look up.
    ("data", "ir::context"),
    // Types and attributes have interfaces too, and dialects name their aliases through one.
    ("data", "ir::interface"),
    // Builtin types and attributes name their dialect.
    ("data", "ir::builtin::Builtin"),
    // The fields of a family are copied into other crates, which see only the root.
    ("shape", "Reassociation"),
    // Both are passes, and the conversion driver removes its casts as the pass does.
    ("conversion", "transforms::reconcile_casts"),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The paths after `crate::` in `code`, each with the names in its braces, if it has any.
fn imports(code: &str) -> Vec<String> {
    let lines: Vec<&str> =
        code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    // An exported macro names things as its user's crate sees them.
    let code = lines.join(" ").replace("$crate::", "");
    let mut paths = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let end =
            rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(rest.len());
        match rest[end..]
            .strip_prefix('{')
            .filter(|_| rest[..end].is_empty() || rest[..end].ends_with("::"))
        {
            Some(group) => {
                let names = group[..group.find('}').unwrap()]
                    .split(',')
                    .map(str::trim)
                    .filter(|it| !it.is_empty());
                paths.extend(names.map(|name| format!("{}{name}", &rest[..end])));
            }
            None => paths.push(rest[..end].to_owned()),
        }
    }
    paths
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn is_allowed(module: &str, path: &str) -> bool {
    let target = path.split("::").next().unwrap();
    // Exported macros live in the root.
    let is_root_item = ["bail", "ensure"].contains(&target) || target.starts_with("__");
    is_root_item
        || target == module
        || layer(target).is_some_and(|it| Some(it) < layer(module))
        || EXCEPTIONS.iter().any(|&(from, to)| from == module && path.starts_with(to))
}

#[test]
fn modules_import_only_from_above() {
    let mut violations = Vec::new();
    for file in sources(Path::new("src")) {
        let module = Path::new(file.iter().nth(1).unwrap()).file_stem().unwrap().to_str().unwrap();
        let code = std::fs::read_to_string(&file).unwrap();
        if code.lines().any(|line| line.starts_with("pub use ") && line.ends_with("*;")) {
            violations.push(format!("{} exports with a glob", file.display()));
        }
        if !["lib", "prelude"].contains(&module) {
            assert!(layer(module).is_some(), "`{module}` is in no layer");
            let wrong = imports(&code).into_iter().filter(|path| !is_allowed(module, path));
            violations
                .extend(wrong.map(|path| format!("{} imports crate::{path}", file.display())));
        }
    }
    assert!(violations.is_empty(), "\n{}", violations.join("\n"));
}

#[test]
fn a_back_edge_or_an_import_from_the_root_is_found() {
    let paths =
        imports("use crate::rewrite::{Greedy, Pattern};\nuse crate::{Op, bail};\n// crate::pass");
    let wrong: Vec<_> = paths.iter().filter(|path| !is_allowed("ir", path)).collect();
    assert_eq!(wrong, ["rewrite::Greedy", "rewrite::Pattern", "Op"]);
}
