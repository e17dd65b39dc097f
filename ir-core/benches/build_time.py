#!/usr/bin/env python3
"""Measures what a dialect's author waits for, in CPU seconds of debug builds. Run it from the project's root."""

import argparse
import os
import re
import resource
import subprocess
import tempfile
from pathlib import Path

RELEASE = "d6308b2"
OP = """
#[op(dialect = Big, format = "$lhs `,` $rhs attr-dict `:` type($result)", traits(Pure))]
pub struct Op{number} {{
    #[operand]
    lhs: AnyInteger,
    #[operand(same_type = lhs)]
    rhs: AnyInteger,
    #[attr(default = {default})]
    weight: i64,
    #[result(same_type = lhs)]
    result: AnyInteger,
}}
"""


def dialect(ops: int, edited: bool = False) -> str:
    declared = (OP.format(number=number, default=int(edited and number == 0)) for number in range(ops))
    return "use ir_core::prelude::*;\n\n#[dialect]\npub struct Big;\n" + "".join(declared)


def build(crate: Path, incremental: bool = True) -> float:
    environment = os.environ | {"CARGO_INCREMENTAL": str(int(incremental))}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["cargo", "build", "--quiet"], cwd=crate, env=environment, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def clean_build(crate: Path, dependencies: list[str], file: str, source: str, incremental: bool = True) -> float:
    (crate / "src").mkdir(parents=True)
    manifest = ["[package]", 'name = "measured"', 'edition = "2024"', "[dependencies]", *dependencies]
    (crate / "Cargo.toml").write_text("\n".join(manifest))
    (crate / "src" / file).write_text(source)
    subprocess.run(["cargo", "fetch", "--quiet"], cwd=crate, check=True)
    return build(crate, incremental)


def on(root: Path, *crates: str) -> list[str]:
    return [f"{crate} = {{ path = '{root / crate}' }}" for crate in crates]


def one_op(folder: Path) -> None:
    """Cargo compiles a dependency incrementally, which takes longer, only if it is given by its path."""
    theirs = clean_build(folder / "pliron", ['pliron = "0.20"'], "lib.rs", "")
    print(f"an empty crate on pliron: {theirs:.1f} s")
    for source, incremental in (("by path", True), ("as from git or a registry", False)):
        ours = clean_build(folder / source, on(Path.cwd(), "ir-core"), "lib.rs", dialect(1), incremental)
        print(f"one op on ir-core, {source}: {ours:.1f} s; ratio {ours / theirs:.2f}")


def edit(folder: Path) -> None:
    clean_build(folder / "big", on(Path.cwd(), "ir-core"), "lib.rs", dialect(300))
    times = []
    for edited in (True, False, True):
        (folder / "big/src/lib.rs").write_text(dialect(300, edited))
        times.append(build(folder / "big"))
    print(f"an edit to one op of 300: {min(times):.1f} s")


def readme(folder: Path) -> None:
    """Builds the program in each README, with the dependencies that it lists."""
    old = folder / "release"
    old.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
    times = []
    for name, root in (("now", Path.cwd()), ("then", old)):
        blocks = dict(reversed(re.findall(r"(?s)```(toml|rust)[^\n]*\n(.*?)```", (root / "README.md").read_text())))
        dependencies = blocks["toml"].replace("path/to/this/repository", str(root)).splitlines()[1:]
        times.append(clean_build(folder / name, dependencies, "main.rs", blocks["rust"]))
    print(f"the README's program: {times[0]:.1f} s; at {RELEASE}: {times[1]:.1f} s; ratio {times[0] / times[1]:.2f}")


def main() -> None:
    measures = {"one-op": one_op, "edit": edit, "readme": readme}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(measures))
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as folder:
        for name, measure in measures.items():
            if only in (None, name):
                measure(Path(folder))


if __name__ == "__main__":
    main()
