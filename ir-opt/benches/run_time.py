#!/usr/bin/env python3
"""Times the networks of the conformance suite as programs, bufferized by `ir-opt` and by MLIR's best pipeline.

MLIR lowers each, and `mlir-runner -O2` runs it. The clock covers the call of the network alone, so not
compiling it or making its inputs. The runs of the pipelines take turns, and the best of each is kept.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parents[2]
SUITE: Path = ROOT.parent / "shared/conformance"
sys.dont_write_bytecode = True
sys.path.insert(0, str(SUITE))

from buffer_suites import MLIR_BEST
from harness import with_main, with_weights
from reference import FLAT_GENERIC, MLIR_OPT, RUNNER_UTILS, TO_LLVM

LOWER: list[str] = [MLIR_OPT, *(flag.removesuffix("=use-generic-functions") for flag in TO_LLVM)]
RUN: list[str] = ["mlir-runner-22", "-O2", "-e", "main", "--entry-point-result=void", f"--shared-libs={RUNNER_UTILS}"]
CLOCK: str = "func.func private @rtclock() -> f64\nfunc.func private @printF64(f64)\n"
TIMED_CALL: str = r"""%start = func.call @rtclock() : () -> f64
\g<0>
%end = func.call @rtclock() : () -> f64
%seconds = arith.subf %end, %start : f64
func.call @printF64(%seconds) : (f64) -> ()
func.call @printNewline() : () -> ()"""


def through(command: list[str], text: str) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


def timed_program(network: str) -> str:
    """Prints the seconds that the network took, and then a hash of each result."""
    text = with_weights((SUITE / f"models/{network}.mlir").read_text())
    text = with_main(through([MLIR_OPT], text), through([MLIR_OPT, *FLAT_GENERIC], text))
    text = text.replace("func.func @main() {", CLOCK + "func.func @main() {")
    return re.sub(r"(?m)^%f\d+:\d+ = func.call .*$", TIMED_CALL, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["minilm", "resnet18"])
    parser.add_argument("--opt", default=str(ROOT / "target/release/ir-opt"))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    pipelines = {
        "MLIR": [MLIR_OPT, *MLIR_BEST],
        "--bufferize": [options.opt, "--bufferize"],
        "--plan-memory too": [options.opt, "--bufferize", "--plan-memory"],
    }
    for network in options.networks:
        program = timed_program(network)
        lowered = [through(LOWER, through(command, program)) for command in pipelines.values()]
        rounds = [[through(RUN, text).split() for text in lowered] for _ in range(options.runs)]
        if len({tuple(printed[1:]) for runs in rounds for printed in runs}) != 1:
            sys.exit(f"{network}: the results differ")
        best = [min(float(printed[0]) for printed in runs) for runs in zip(*rounds)]
        for name, seconds in zip(pipelines, best):
            print(f"{network:10} {name:18} {seconds * 1000:7.1f} ms  {seconds / best[0]:.2f} of MLIR's time")


if __name__ == "__main__":
    main()
