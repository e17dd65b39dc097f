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


def checkouts(folder: Path) -> dict[str, Path]:
    """The project as it is now, and as it was at the release."""
    old = folder / "release"
    old.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
    return {"now": Path.cwd(), "then": old}


def compare(what: str, times: dict[str, float]) -> None:
    now, then = times["now"], times["then"]
    print(f"{what}: {now:.1f} s; at {RELEASE}: {then:.1f} s; ratio {now / then:.2f}")


def edit(folder: Path) -> None:
    times: dict[str, list[float]] = {}
    for name, root in checkouts(folder).items():
        clean_build(folder / name, on(root, "ir-core"), "lib.rs", dialect(300))
        times[name] = []
    for edited in (True, False) * 3:
        for name, rebuilds in times.items():
            (folder / name / "src/lib.rs").write_text(dialect(300, edited))
            rebuilds.append(build(folder / name))
    compare("an edit to one op of 300", {name: min(rebuilds) for name, rebuilds in times.items()})


def readme(folder: Path) -> None:
    """Builds the program in each README, with the dependencies that it lists."""
    times = {}
    for name, root in checkouts(folder).items():
        blocks = dict(reversed(re.findall(r"(?s)```(toml|rust)[^\n]*\n(.*?)```", (root / "README.md").read_text())))
        dependencies = blocks["toml"].replace("path/to/this/repository", str(root)).splitlines()[1:]
        times[name] = clean_build(folder / name, dependencies, "main.rs", blocks["rust"])
    compare("the README's program", times)


def main() -> None:
    measures = {"one-op": one_op, "edit": edit, "readme": readme}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(measures))
    only = parser.parse_args().only
    for name, measure in measures.items():
        if only in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                measure(Path(folder))


if __name__ == "__main__":
    main()
