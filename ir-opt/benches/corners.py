#!/usr/bin/env python3
"""Looks for time that grows faster than the input, in programs that are large in one way only.

Each shape goes through each pipeline at a tenth of its size and at its size. *Growth* is the second
time over ten times the first, so 1 is linear. Exits 1 where it is above 1.5 on a run long enough to tell.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Shape = Callable[[int], Iterable[str]]

MOST_GROWTH: float = 1.5
SHORTEST_RUN: float = 0.1
TIMEOUT: str = "30"
T: str = "tensor<8xf32>"
ARGUMENTS: str = f"%t: {T}, %x: f32, %i: index, %c: i1"
PIPELINES: dict[str, list[str]] = {
    "text": [],
    "simplify": ["--canonicalize", "--cse", "--symbol-dce"],
    "inline": ["--inline"],
    "bufferize": ["--bufferize", "--plan-memory", "--explain-copies"],
}
SHAPES: dict[str, tuple[Shape, int]] = {}


def shape(size: int) -> Callable[[Shape], Shape]:
    def register(make: Shape) -> Shape:
        SHAPES[make.__name__] = (make, size)
        return make

    return register


def listed(pattern: str, count: int) -> str:
    return ", ".join(pattern.replace("$", str(n)) for n in range(count))


def function(results: str, body: Iterable[str]) -> Iterator[str]:
    yield f"func.func @f({ARGUMENTS}) -> ({results}) {{"
    yield from body
    yield "}"


def insert(result: str, into: str, scalar: str = "%x") -> str:
    return f"{result} = tensor.insert {scalar} into {into}[%i] : {T}"


@shape(100_000)
def reads(count: int) -> Iterator[str]:
    """One tensor with many uses that read it."""
    steps = (f"%e{n} = tensor.extract %t[%i] : {T}\n%s{n + 1} = arith.addf %s{n}, %e{n} : f32" for n in range(count))
    return function("f32", ["%s0 = arith.negf %x : f32", *steps, f"return %s{count} : f32"])


@shape(100_000)
def writes(count: int) -> Iterator[str]:
    """One tensor with many uses that each need a copy."""
    steps = (insert(f"%u{n}", "%t", f"%s{n}") + f"\n%s{n + 1} = tensor.extract %u{n}[%j] : {T}" for n in range(count))
    return function("f32", ["%s0 = arith.negf %x : f32", "%j = arith.muli %i, %i : index", *steps, f"return %s{count} : f32"])


@shape(100_000)
def live_tensors(count: int) -> Iterator[str]:
    """Many temporaries that are all live at once."""
    made = (f"%u{n} = tensor.splat %x : {T}" for n in range(count))
    used = (f"func.call @use(%u{n}) : ({T}) -> ()" for n in range(count))
    yield f"func.func private @use({T})"
    yield from function("", [*made, *used, "return"])


@shape(100_000)
def live_slices(count: int) -> Iterator[str]:
    """Many slices of one tensor that are written while all are live."""
    big = f"tensor<{8 * count}xf32>"
    yield f"func.func @f(%b0: {big}, %x: f32, %i: index) -> {big} {{"
    yield from (f"%s{n} = tensor.extract_slice %b0[{8 * n}] [8] [1] : {big} to {T}" for n in range(count))
    yield from (insert(f"%u{n}", f"%s{n}") for n in range(count))
    yield from (f"%b{n + 1} = tensor.insert_slice %u{n} into %b{n}[{8 * n}] [8] [1] : {T} into {big}" for n in range(count))
    yield f"return %b{count} : {big}\n}}"


@shape(100_000)
def views(count: int) -> Iterator[str]:
    """A long chain of views."""
    steps = (f"%v{n + 1} = tensor.extract_slice %v{n}[%i] [%i] [1] : tensor<?xf32> to tensor<?xf32>" for n in range(count))
    first = f"%v0 = tensor.cast %t : {T} to tensor<?xf32>"
    return function("f32", [first, *steps, f"%r = tensor.extract %v{count}[%i] : tensor<?xf32>", "return %r : f32"])


@shape(100_000)
def blocks(count: int) -> Iterator[str]:
    """A line of blocks that hand a tensor on."""
    steps = (f"^b{n}(%a{n}: {T}):\n{insert(f'%u{n}', f'%a{n}')}\ncf.br ^b{n + 1}(%u{n} : {T})" for n in range(count))
    return function(T, [f"cf.br ^b0(%t : {T})", *steps, f"^b{count}(%r: {T}):\nreturn %r : {T}"])


@shape(100_000)
def exits(count: int) -> Iterator[str]:
    """Many blocks that may each leave for the same last one."""
    steps = (f"^b{n}:\n{insert(f'%u{n + 1}', f'%u{n}')}\n%c{n} = func.call @test() : () -> i1\n"
             f"cf.cond_br %c{n}, ^b{n + 1}, ^end(%u{n + 1} : {T})" for n in range(count))
    ends = f"^b{count}:\nreturn %u{count} : {T}\n^end(%r: {T}):\nreturn %r : {T}"
    yield "func.func private @test() -> i1"
    yield from function(T, [f"%u0 = tensor.splat %x : {T}\ncf.br ^b0", *steps, ends])


@shape(33_000)
def diamonds(count: int) -> Iterator[str]:
    """Blocks that part and meet again, with a new tensor on one side."""
    steps = (f"^b{n}(%a{n}: {T}):\ncf.cond_br %c, ^l{n}, ^r{n}\n^l{n}:\n%n{n} = tensor.splat %x : {T}\ncf.br ^b{n + 1}(%n{n} : {T})\n"
             f"^r{n}:\n{insert(f'%u{n}', f'%a{n}')}\ncf.br ^b{n + 1}(%u{n} : {T})" for n in range(count))
    return function(T, [f"cf.br ^b0(%t : {T})", *steps, f"^b{count}(%r: {T}):\nreturn %r : {T}"])


@shape(100_000)
def cases(count: int) -> Iterator[str]:
    """One switch with many successors."""
    table = ",\n".join(f"{n}: ^b{n}" for n in range(count))
    arms = (f"^b{n}:\n{insert(f'%u{n}', '%t')}\ncf.br ^end(%u{n} : {T})" for n in range(count))
    start = f"%k = arith.index_cast %i : index to i32\ncf.switch %k : i32, [default: ^end(%t : {T}),\n{table}]"
    return function(T, [start, *arms, f"^end(%r: {T}):\nreturn %r : {T}"])


@shape(30_000)
def arms(count: int) -> Iterator[str]:
    """One op with many regions."""
    regions = (f"case {n} {{\n{insert('%u', '%t')}\nscf.yield %u : {T}\n}}" for n in range(count))
    return function(T, [f"%r = scf.index_switch %i -> {T}", *regions, f"default {{ scf.yield %t : {T} }}\nreturn %r : {T}"])


@shape(50_000)
def choices(count: int) -> Iterator[str]:
    """A chain of `scf.if`, each of which updates a tensor or makes a new one."""
    steps = (f"%a{n + 1} = scf.if %c -> {T} {{\n{insert('%u', f'%a{n}')}\nscf.yield %u : {T}\n}} else {{\n"
             f"%u = tensor.splat %x : {T}\nscf.yield %u : {T}\n}}" for n in range(count))
    return function(T, [insert("%a0", "%t"), *steps, f"return %a{count} : {T}"])


@shape(50_000)
def selects(count: int) -> Iterator[str]:
    """A chain of selects, each of which may be any tensor before it."""
    steps = (f"%n{n} = tensor.splat %x : {T}\n%c{n} = func.call @test() : () -> i1\n"
             f"%a{n + 1} = arith.select %c{n}, %a{n}, %n{n} : {T}" for n in range(count))
    yield "func.func private @test() -> i1"
    yield from function("f32", [insert("%a0", "%t"), *steps, f"%r = tensor.extract %a{count}[%i] : {T}\nreturn %r : f32"])


@shape(100_000)
def operands(count: int) -> Iterator[str]:
    """One op with many scalar operands."""
    wide = f"tensor<{count}xf32>"
    made = (f"%s{n} = arith.addf %x, %x : f32" for n in range(count))
    return function(wide, [*made, f"%r = tensor.from_elements {listed('%s$', count)} : {wide}\nreturn %r : {wide}"])


@shape(100_000)
def concat(count: int) -> Iterator[str]:
    """One op with many tensor operands."""
    wide = f"tensor<{8 * count}xf32>"
    made = (f"%s{n} = tensor.splat %x : {T}" for n in range(count))
    return function(wide, [*made, f"%r = tensor.concat dim(0) {listed('%s$', count)} : ({listed(T, count)}) -> {wide}\nreturn %r : {wide}"])


@shape(100_000)
def arguments(count: int) -> Iterator[str]:
    """A call with many tensor arguments and results."""
    types = listed(T, count)
    yield f"func.func private @g({listed(f'%a$: {T}', count)}, %x: f32, %i: index) -> ({types}) {{"
    yield from (insert(f"%u{n}", f"%a{n}") for n in range(count))
    yield f"return {listed('%u$', count)} : {types}\n}}"
    made = (f"%s{n} = tensor.splat %x : {T}" for n in range(count))
    call = f"%r:{count} = func.call @g({listed('%s$', count)}, %x, %i) : ({types}, f32, index) -> ({types})"
    yield from function(types, [*made, call, f"return {listed('%r#$', count)} : {types}"])


@shape(100_000)
def symbols(count: int) -> Iterator[str]:
    """Many functions, which one function calls."""
    yield from (f"func.func private @g{n}(%t: {T}, %x: f32, %i: index) -> {T} {{\n{insert('%u', '%t')}\nreturn %u : {T}\n}}" for n in range(count))
    calls = (f"%a{n + 1} = func.call @g{n}(%a{n}, %x, %i) : ({T}, f32, index) -> {T}" for n in range(count))
    yield from function(T, [insert("%a0", "%t"), *calls, f"return %a{count} : {T}"])


@shape(100_000)
def modules(count: int) -> Iterator[str]:
    """Many modules with a function each."""
    for _ in range(count):
        yield from ["module {", *function(T, [insert("%u", "%t"), f"return %u : {T}"]), "}"]


@shape(10_000)
def recursion(count: int) -> Iterator[str]:
    """A ring of functions, of which only the last writes."""
    for n in range(count):
        yield f"func.func {'private' if n else ''} @g{n}({ARGUMENTS}) -> {T} {{\n%r = scf.if %c -> {T} {{"
        yield f"%u = func.call @g{(n + 1) % count}(%t, %x, %i, %c) : ({T}, f32, index, i1) -> {T}\nscf.yield %u : {T}\n}} else {{"
        yield f"{insert('%u', '%t')}\nscf.yield %u : {T}" if n == count - 1 else f"scf.yield %t : {T}"
        yield f"}}\nreturn %r : {T}\n}}"


@shape(100_000)
def constants(count: int) -> Iterator[str]:
    """Many constants of one type, which each become a global."""
    yield "func.func private @use(tensor<2xi32>)"
    steps = (f"%k{n} = arith.constant dense<[{n}, -1]> : tensor<2xi32>\nfunc.call @use(%k{n}) : (tensor<2xi32>) -> ()" for n in range(count))
    yield from function("", [*steps, "return"])


def loop(count: int, shift: int) -> Iterator[str]:
    types = listed(T, count)
    made = (f"%s{n} = tensor.splat %x : {T}" for n in range(count))
    head = f"%r:{count} = scf.for %k = %i to %i2 step %i iter_args({listed('%a$ = %s$', count)}) -> ({types}) {{"
    updates = (insert(f"%u{n}", f"%a{n}") for n in range(count))
    handed = ", ".join(f"%u{(n + shift) % count}" for n in range(count))
    end = f"scf.yield {handed} : {types}\n}}\nreturn {listed('%r#$', count)} : {types}"
    return function(types, ["%i2 = arith.muli %i, %i : index", *made, head, *updates, end])


@shape(10_000)
def carried(count: int) -> Iterator[str]:
    """A loop that carries many tensors."""
    return loop(count, 0)


@shape(10_000)
def rotated(count: int) -> Iterator[str]:
    """A loop that hands each of many tensors to its neighbour."""
    return loop(count, 1)


@shape(50_000)
def addresses(count: int) -> Iterator[str]:
    """A chain of `affine.apply` with an access at each link."""
    yield "func.func @f(%m: memref<?xf32>, %x: f32, %i0: index) {"
    yield from (f"%i{n + 1} = affine.apply affine_map<()[s] -> (s + 1)>()[%i{n}]\n"
                f"affine.store %x, %m[symbol(%i{n + 1})] : memref<?xf32>" for n in range(count))
    yield "return\n}"


@shape(50_000)
def loop_addresses(count: int) -> Iterator[str]:
    """The same in a loop, where each link must be checked."""
    yield "func.func @f(%m: memref<?xf32>, %x: f32) {\naffine.for %i0 = 0 to 8 {"
    yield from (f"%i{n + 1} = affine.apply affine_map<(d) -> (d + 1)>(%i{n})\n"
                f"affine.store %x, %m[%i{n + 1}] : memref<?xf32>" for n in range(count))
    yield "}\nreturn\n}"


@shape(100_000)
def attributes(count: int) -> Iterator[str]:
    """One op with many attributes, each through an alias."""
    yield from (f"#a{n} = affine_map<(d) -> (d + {n})>" for n in range(count))
    yield f"module attributes {{{listed('t.a$ = #a$', count)}}} {{}}"


def seconds(command: list[str], runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run(["timeout", TIMEOUT, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--opt", default="target/release/ir-opt")
    parser.add_argument("--runs", type=int, default=3, help="keep the best of this many")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the inputs here, for profiling")
    options = parser.parse_args()
    missed: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.names or SHAPES:
            make, size = SHAPES[name]
            paths = [folder / f"{name}-{count}.mlir" for count in (size // 10, size)]
            for path, count in zip(paths, (size // 10, size)):
                path.write_text("\n".join(make(count)))
            print(f"{name:15}{size:>7}", end="")
            for pipeline, flags in PIPELINES.items():
                try:
                    small, large = (seconds([options.opt, *flags, str(path)], options.runs) for path in paths)
                    cell = f"{large:5.2f} s {large / small / 10:4.1f}"
                    is_slow = large > SHORTEST_RUN and large / small / 10 > MOST_GROWTH
                except subprocess.CalledProcessError as failure:
                    cell, is_slow = "too slow" if failure.returncode == 124 else "refused", True
                print(f" | {pipeline} {cell:12}", end="", flush=True)
                if is_slow:
                    missed.append(f"{name}/{pipeline}")
            print()
    print("not linear: " + ", ".join(missed) if missed else "all grow linearly")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
