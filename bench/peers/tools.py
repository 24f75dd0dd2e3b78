"""How misstep and each peer are started on a table, and how their results are read."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PEERS = ["hypothesis-plain", "hypothesis-guided", "fast-check-plain", "fast-check-guided", "rc-state"]

BINDING = """
create: {send: POST /things, keep: {id: json.id}}
events: {"*": "POST /things/{{id}}/{{event}}"}
cleanup: DELETE /things/{{id}}
busy: false  # the peers count a 429 as a wrong answer too
"""


@dataclass(frozen=True)
class Target:
    """A server on loopback, and the table that it should follow."""

    port: int
    next: list[list[int]]  # by state, then event; negative where the event must be refused
    model: str  # the same table, for misstep
    shows_state: bool

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@dataclass(frozen=True)
class Toolbox:
    build: Path
    misstep: Path

    @property
    def runtimes(self) -> Path:
        return self.build / "peers"

    def environment(self) -> dict[str, str]:
        return {**os.environ, "PATH": f"{self.runtimes / 'bin'}:{os.environ['PATH']}"}

    def peer_command(self, peer: str, target: Target, seed: int) -> list[str | Path]:
        library, _, style = peer.rpartition("-")
        programs: dict[str, list[str | Path]] = {
            "hypothesis": [self.runtimes / "bin/python", HERE / "hypothesis_peer.py", style],
            "fast-check": [self.runtimes / "bin/node", HERE / "fast_check_peer.mjs", style],
            "rc": [self.build / "bench/peers/rapidcheck_peer"],
        }
        return [*programs[library], json.dumps(target.next), target.url, str(seed)]

    def misstep_command(self, folder: Path, target: Target, seed: int, *flags: str) -> list[str | Path]:
        """Writes the config into `folder`, where the results go too."""
        config = folder / "misstep.yaml"
        reading = "read: {state: json.state}\n" if target.shows_state else ""
        config.write_text(f"model: {target.model}\ntarget: {target.url}{BINDING}{reading}")
        return [self.misstep, "run", config, "--out", folder / "out", "--seed", str(seed), "--for", "10m", *flags]


def events_in(step: Any) -> int:
    if isinstance(step, list):
        return sum(map(events_in, step))
    if isinstance(step, str):
        return 1
    return events_in(step["repeat"]) * step["times"] if "repeat" in step else len(step.get("race", [step]))


def finding_length(folder: Path) -> int:
    return events_in(json.loads((folder / "out/report.json").read_text())["findings"][0]["steps"])
