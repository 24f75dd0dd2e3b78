"""Requests until a shrunk counterexample is reported, on the held-out mutants."""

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
from statistics import geometric_mean
from subprocess import PIPE
from typing import NamedTuple

from tools import HERE, Target, Toolbox, finding_length

MUTANT_SEEDS = range(9001, 9085)
CUT_OFF = 20_000
KEPT = HERE / "peers.tsv"


class Mutant(NamedTuple):
    seed: int
    kind: str
    shape: str
    state: str
    shortest: int


class Run(NamedTuple):
    mutant: Mutant
    tool: str
    requests: int
    length: int  # of the counterexample; 0 where the tool was cut off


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


def mutants(toolbox: Toolbox) -> Iterator[Mutant]:
    for seed in MUTANT_SEEDS:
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
            return Run(mutant, tool, CUT_OFF, 0)
        if process.returncode != (1 if tool == "misstep" else 0):
            sys.exit(f"{tool} ended with code {process.returncode} on {mutant}\n{errors.read_text()}")
        length = finding_length(folder) if tool == "misstep" else int(printed.read_text())
    if length < mutant.shortest:
        sys.exit(f"{tool} reported {length} steps, which cannot fail, on {mutant}")
    return Run(mutant, tool, requests, length)


def kept_runs() -> dict[tuple[Mutant, str], Run]:
    with KEPT.open() as file:
        _header, *rows = csv.reader(file, delimiter="\t")
    runs = [Run(Mutant(int(seed), kind, shape, state, int(shortest)), tool, int(requests), int(length))
            for seed, kind, shape, state, shortest, tool, requests, length in rows]
    return {(run.mutant, run.tool): run for run in runs}


def keep(run: Run) -> Run:
    with KEPT.open("a") as file:
        print(*run.mutant, run.tool, run.requests, run.length, sep="\t", file=file)
    return run


class Outcome(NamedTuple):
    """What each tool did on one mutant."""

    mutant: Mutant
    ours: list[Run]
    peers: list[Run]

    @property
    def our_requests(self) -> float:
        return geometric_mean(run.requests for run in self.ours)

    @property
    def best_peer(self) -> Run:
        return min(self.peers, key=lambda run: run.requests)

    @property
    def ratio(self) -> float:
        return self.best_peer.requests / self.our_requests


def print_tools(outcomes: list[Outcome]) -> None:
    rows = {"misstep": [run for outcome in outcomes for run in outcome.ours]}
    rows |= {runs[0].tool: list(runs) for runs in zip(*(outcome.peers for outcome in outcomes))}
    rows["best peer of each"] = [outcome.best_peer for outcome in outcomes]
    ours = geometric_mean(outcome.our_requests for outcome in outcomes)
    print(f"{'':20}{'runs':>6}{'cut off':>9}{'shortest':>10}{'requests':>10}{'/ misstep':>11}")
    for name, runs in rows.items():
        cut_off = sum(run.length == 0 for run in runs)
        shortest = sum(run.length == run.mutant.shortest for run in runs)
        requests = geometric_mean(run.requests for run in runs)
        print(f"{name:20}{len(runs):6}{cut_off:9}{shortest:10}{requests:10.0f}{requests / ours:11.1f}")


def print_groups(outcomes: list[Outcome]) -> None:
    for field in ("kind", "shape", "state"):
        print(f"\nBest peer / misstep, by {field}")
        for name in sorted({getattr(outcome.mutant, field) for outcome in outcomes}):
            ratios = [outcome.ratio for outcome in outcomes if getattr(outcome.mutant, field) == name]
            print(f"  {name:26}{geometric_mean(ratios):6.1f}")


def print_losses(outcomes: list[Outcome]) -> None:
    print("\nWhere a peer needed fewer requests, or misstep gave no shortest sequence")
    for outcome in outcomes:
        lengths = [run.length for run in outcome.ours]
        best = outcome.best_peer
        if best.requests < round(outcome.our_requests) or set(lengths) != {outcome.mutant.shortest}:
            print(" ", *outcome.mutant, f"| misstep {outcome.our_requests:.0f} requests, steps {lengths}",
                  f"| {best.tool} {best.requests} requests, steps {best.length}")


def compare(toolbox: Toolbox, peers: list[str], our_runs: int) -> None:
    """Runs misstep afresh, and each peer where peers.tsv has no row for it."""
    kept = kept_runs()
    outcomes = []
    for mutant in mutants(toolbox):
        print(*mutant, file=sys.stderr)
        theirs = [kept.get((mutant, peer)) or keep(hunt(toolbox, mutant, peer, 1)) for peer in peers]
        ours = [hunt(toolbox, mutant, "misstep", seed) for seed in range(1, our_runs + 1)]
        outcomes.append(Outcome(mutant, ours, theirs))
    print_tools(outcomes)
    print_groups(outcomes)
    print_losses(outcomes)
