"""Requests until a shrunk counterexample is reported, on three sets of mutants."""

import csv
import json
import os
import select
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean, median
from subprocess import PIPE
from typing import NamedTuple

from tools import HERE, Target, Toolbox, finding_length

MUTANT_SEEDS = {
    "broad": range(30001, 30085),
    "narrow": range(40001, 40073),
    "fresh": range(50001, 50073),
    "blind": range(60001, 60073),
}
TOOL_SEEDS = range(1, 6)
CUT_OFF = 50_000
KEPT = HERE / "peers.tsv"


class Mutant(NamedTuple):
    seed: int
    kind: str
    shape: str
    state: str
    shortest: int


class Run(NamedTuple):
    requests: int
    length: int  # of the counterexample; 0 where the tool was cut off


class Result(NamedTuple):
    """One tool's runs on one mutant, in the order of their seeds."""

    mutant: Mutant
    tool: str
    runs: list[Run]

    @property
    def requests(self) -> float:
        return median(run.requests for run in self.runs)

    @property
    def lengths(self) -> list[int]:
        return [run.length for run in self.runs]

    @property
    def is_cut_off(self) -> bool:
        """Whether the median is the cut-off, whatever any remaining seeds would give."""
        return self.lengths.count(0) > len(TOOL_SEEDS) // 2


class Served(NamedTuple):
    server: subprocess.Popen[str]
    mutant: Mutant
    target: Target


@contextmanager
def serving(toolbox: Toolbox, seed: int) -> Iterator[Served | None]:
    """Gives nothing where this seed's kind of fault cannot show in its shape of table."""
    command = [toolbox.build / "bench/peers/mutant_server", str(seed), str(CUT_OFF)]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as server:
        told = json.loads(server.stdout.readline())
        yield told and Served(server, Mutant(seed, told["kind"], told["shape"], told["state"], told["shortest"]),
                              Target(told["port"], told["next"], told["model"], told["state"] == "shown"))


def mutants(toolbox: Toolbox, set_name: str) -> Iterator[Mutant]:
    for seed in MUTANT_SEEDS[set_name]:
        with serving(toolbox, seed) as served:
            if served:
                yield served.mutant


def hunt(toolbox: Toolbox, mutant: Mutant, tool: str, seed: int) -> Run:
    with serving(toolbox, mutant.seed) as served, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if tool == "misstep":
            command = toolbox.misstep_command(folder, served.target, seed, "--jobs", "1", "--max-findings", "1")
        else:
            command = toolbox.peer_command(tool, served.target, seed)
        printed, errors = folder / "printed", folder / "errors"
        with printed.open("w") as stdout, errors.open("w") as stderr:
            process = subprocess.Popen(command, cwd=folder, stdout=stdout, stderr=stderr)
        with process:
            ended = os.pidfd_open(process.pid)
            select.select([ended, served.server.stdout], [], [])
            os.close(ended)
            requests = int(served.server.communicate()[0].split()[0])
            process.kill()
        if requests > CUT_OFF:
            return Run(CUT_OFF, 0)
        if process.returncode != (1 if tool == "misstep" else 0):
            sys.exit(f"{tool} ended with code {process.returncode} on mutant {mutant.seed}\n{errors.read_text()}")
        length = finding_length(folder) if tool == "misstep" else int(printed.read_text())
    if length < mutant.shortest:
        sys.exit(f"{tool} reported {length} steps, which cannot fail, on mutant {mutant.seed}")
    return Run(requests, length)


def kept_results() -> dict[tuple[Mutant, str], Result]:
    with KEPT.open() as file:
        _header, *rows = csv.reader(file, delimiter="\t")
    results = {}
    for seed, kind, shape, state, shortest, tool, requests, lengths in rows:
        mutant = Mutant(int(seed), kind, shape, state, int(shortest))
        runs = [Run(int(count), int(length))
                for count, length in zip(requests.split(","), lengths.split(","), strict=True)]
        results[mutant, tool] = Result(mutant, tool, runs)
    return results


def keep(result: Result) -> None:
    columns = [",".join(map(str, column)) for column in zip(*result.runs)]
    with KEPT.open("a") as file:
        print(*result.mutant, result.tool, *columns, sep="\t", file=file)


def measure(toolbox: Toolbox, mutant: Mutant, tool: str) -> Result:
    # Progress names no kind, so that whoever tunes misstep can watch it.
    print(mutant.seed, tool, file=sys.stderr)
    result = Result(mutant, tool, [])
    for seed in TOOL_SEEDS:
        result.runs.append(hunt(toolbox, mutant, tool, seed))
        if result.is_cut_off and tool != "misstep":
            break
    return result


def measure_peers(toolbox: Toolbox, set_name: str, peers: list[str]) -> dict[Mutant, list[Result]]:
    """Runs each peer where peers.tsv has no row for it. Hypothesis takes most of the time, so it goes last."""
    kept = kept_results()
    every_mutant = list(mutants(toolbox, set_name))
    for peer in sorted(peers, key=lambda name: name.startswith("hypothesis")):
        for mutant in every_mutant:
            if (mutant, peer) not in kept:
                kept[mutant, peer] = measure(toolbox, mutant, peer)
                keep(kept[mutant, peer])
    print(f"{KEPT.name} is complete: {len(every_mutant)} {set_name} mutants, {len(peers)} peers", file=sys.stderr)
    return {mutant: [kept[mutant, peer] for peer in peers] for mutant in every_mutant}


class Outcome(NamedTuple):
    """What each tool did on one mutant."""

    mutant: Mutant
    ours: Result
    peers: list[Result]

    @property
    def best_peer(self) -> Result:
        return min(self.peers, key=lambda result: result.requests)

    @property
    def ratio(self) -> float:
        return self.best_peer.requests / self.ours.requests


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def print_tools(outcomes: list[Outcome]) -> None:
    rows = {"misstep": [outcome.ours for outcome in outcomes]}
    rows |= {results[0].tool: list(results) for results in zip(*(outcome.peers for outcome in outcomes))}
    rows["best peer of each"] = [outcome.best_peer for outcome in outcomes]
    ours = geometric_mean(outcome.ours.requests for outcome in outcomes)
    print(f"{'':20}{'mutants':>8}{'cut off':>9}{'requests':>10}{'/ misstep':>11}"
          f"{'runs':>7}{'found':>7}{'shortest':>10}{'of runs':>9}{'of found':>10}")
    for name, results in rows.items():
        cut_off = sum(result.is_cut_off for result in results)
        requests = geometric_mean(result.requests for result in results)
        runs = sum(len(result.runs) for result in results)
        found = runs - sum(result.lengths.count(0) for result in results)
        shortest = sum(result.lengths.count(result.mutant.shortest) for result in results)
        print(f"{name:20}{len(results):8}{cut_off:9}{requests:10.0f}{requests / ours:11.2f}"
              f"{runs:7}{found:7}{shortest:10}{share(shortest, runs):>9}{share(shortest, found):>10}")


def print_groups(outcomes: list[Outcome]) -> None:
    for field in ("kind", "shape", "state"):
        print(f"\nBest peer / misstep, by {field}")
        for name in sorted({getattr(outcome.mutant, field) for outcome in outcomes}):
            ratios = [outcome.ratio for outcome in outcomes if getattr(outcome.mutant, field) == name]
            print(f"  {name:26}{geometric_mean(ratios):6.1f}")


def print_losses(outcomes: list[Outcome]) -> None:
    print("\nWhere a peer needed fewer requests, or a run of misstep gave no shortest sequence")
    for outcome in outcomes:
        if outcome.ratio < 1 or set(outcome.ours.lengths) != {outcome.mutant.shortest}:
            print(" ", *outcome.mutant, *(f"| {result.tool} {result.requests:.0f} requests, steps {result.lengths}"
                                          for result in (outcome.ours, outcome.best_peer)))


def print_overall(outcomes: list[Outcome], sets: list[str]) -> None:
    ratio = geometric_mean(outcome.ratio for outcome in outcomes)
    shortest = sum(outcome.ours.lengths.count(outcome.mutant.shortest) for outcome in outcomes)
    runs = sum(len(outcome.ours.runs) for outcome in outcomes)
    print(f"Over {len(outcomes)} {', '.join(sets)} mutants: best peer / misstep {ratio:.2f}, "
          f"shortest in {share(shortest, runs)} of misstep's runs")


def compare(toolbox: Toolbox, sets: list[str], peers: list[str]) -> None:
    """Runs misstep afresh on each set, after any peers that peers.tsv lacks."""
    together: list[Outcome] = []
    for name in sets:
        outcomes = [Outcome(mutant, measure(toolbox, mutant, "misstep"), theirs)
                    for mutant, theirs in measure_peers(toolbox, name, peers).items()]
        print(f"The {name} set\n")
        print_tools(outcomes)
        print_groups(outcomes)
        print_losses(outcomes)
        print()
        together += outcomes
    print_overall(together, sets)
