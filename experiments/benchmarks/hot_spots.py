"""Where a scenario's battles spend their time, as a tree of kernels. It needs Linux, `perf` and `llvm-symbolizer`.

    python experiments/benchmarks/hot_spots.py SCENARIO [PATH=VALUE ...]

Each share includes those of the kernels that were compiled into it, which are listed under it.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

SECONDS, LEAST_SHARE = 3, 0.01


def compile_with_line_numbers() -> None:
    """Numba's debug mode also checks bounds and stops inlining, which makes battles several times slower. Undo that."""
    cache = Path(tempfile.gettempdir()) / f"sim-hot-spots-{os.getuid()}"
    os.environ.update(NUMBA_DEBUGINFO="1", NUMBA_BOUNDSCHECK="0", SIM_CACHE_DIR=str(cache))
    from numba.core import debuginfo, lowering

    pre_lower = lowering.BaseLower.pre_lower

    def allow_inlining(self: Any) -> None:
        pre_lower(self)
        self.builder.function.attributes.discard("noinline")

    lowering.BaseLower.pre_lower, lowering.Lower._disable_sroa_like_opt = allow_inlining, False
    debuginfo.DIBuilder.mark_variable = lambda *_, **__: None


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, text=True, capture_output=True, check=True).stdout


def write_object_file(entry: Any, file: Path) -> int:
    """Write an entry's machine code, and give the address at which this process holds it."""
    from sim import cache

    ((signature, result),) = entry.overloads.items()
    _, _, (code, _) = pickle.loads(cache.load(entry._cache.file(signature, result.codegen)) or b"")[0]
    file.write_bytes(code)
    name = result.fndesc.llvm_func_name
    (offset,) = (line.split()[0] for line in output_of("nm", file).splitlines() if line.endswith(f" {name}"))
    return int(result.library.get_pointer_to_function(name)) - int(offset, 16)


def sampled_addresses(match: Any, file: Path) -> list[int]:
    perf = subprocess.Popen(
        ["perf", "record", "-q", "-e", "cpu-clock", "-F", "10000", "-o", file, "-p", str(os.getpid())]
    )
    start, played = time.process_time(), 0
    while time.process_time() - start < SECONDS:
        last = played + 1 + played // 4
        match.play(0, played, last)
        played = last
    perf.send_signal(signal.SIGINT)
    perf.wait()
    return [int(address, 16) for address in output_of("perf", "script", "-i", file, "-F", "ip").split()]


def shares_by_path(offsets: Counter[int], code: Path) -> Counter[tuple[str, ...]]:
    """The samples in each kernel, by the chain of kernels that it was compiled into."""
    size = code.stat().st_size
    inside = "\n".join(hex(offset) for offset in offsets if 0 <= offset < size)
    found = output_of("llvm-symbolizer", f"--obj={code}", "--output-style=JSON", "--functions=short", given=inside)
    tree: Counter[tuple[str, ...]] = Counter()
    for place in map(json.loads, found.splitlines()):
        path = tuple(frame["FunctionName"].rpartition(".")[2] for frame in reversed(place["Symbol"]))
        for depth in range(len(path)):
            tree[path[: depth + 1]] += offsets[int(place["Address"], 16)]
    tree["(outside the kernels)",] = sum(count for offset, count in offsets.items() if not 0 <= offset < size)
    return tree


def print_tree(tree: Counter[tuple[str, ...]], total: int, parent: tuple[str, ...] = ()) -> None:
    for path, count in tree.most_common():
        if path[:-1] == parent and count >= LEAST_SHARE * total:
            print(f"{count / total:6.1%} {'  ' * len(parent)}{path[-1]}")
            print_tree(tree, total, path)


def main(name: str, *settings: str) -> None:
    compile_with_line_numbers()
    import sim
    from sim import games

    scenario = sim.load(name, set=list(settings))
    match = games.find(scenario.game).prepare(scenario.spec)
    match.play(0, 0, 1)
    with tempfile.TemporaryDirectory() as folder:
        code = Path(folder) / "kernels.o"
        base = write_object_file(match.entry, code)
        offsets = Counter(address - base for address in sampled_addresses(match, Path(folder) / "perf.data"))
        print_tree(shares_by_path(offsets, code), offsets.total())


if __name__ == "__main__":
    main(*sys.argv[1:])
