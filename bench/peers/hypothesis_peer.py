"""hypothesis_peer.py plain|guided TABLE URL SEED

Tests a table's server with Hypothesis, and prints the length of the shrunk counterexample.
"""

import json
import sys
from http.client import HTTPConnection
from typing import Any

import hypothesis
from hypothesis import stateful, strategies

STYLE, TABLE, URL, SEED = sys.argv[1:]
NEXT: list[list[int]] = json.loads(TABLE)  # by state, then event; negative where the event must be refused
VALID = [[event for event, to in enumerate(row) if to >= 0] for row in NEXT]
SERVER = HTTPConnection(URL.removeprefix("http://"))


class Divergence(Exception):
    """Its argument is the number of steps that led to it."""


def ask(method: str, path: str) -> tuple[int, dict[str, Any]]:
    SERVER.request(method, path)
    with SERVER.getresponse() as response:
        return response.status, json.load(response)


class AnyEvent(stateful.RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.state = 0
        self.steps = 0
        _, created = ask("POST", "/things")
        self.thing = f"/things/{created['id']}"

    @stateful.rule(event=strategies.sampled_from(range(len(NEXT[0]))))
    def send(self, event: int) -> None:
        self.steps += 1
        is_valid = event in VALID[self.state]
        if is_valid:
            self.state = NEXT[self.state][event]
        status, body = ask("POST", f"{self.thing}/e{event}")
        if status != (200 if is_valid else 409) or body.get("state") not in (None, f"s{self.state}"):
            raise Divergence(self.steps)

    def teardown(self) -> None:
        ask("DELETE", self.thing)


class OftenValid(AnyEvent):
    @stateful.precondition(lambda machine: VALID[machine.state])
    @stateful.rule(choices=strategies.data())
    def advance(self, choices: strategies.DataObject) -> None:
        self.send(event=choices.draw(strategies.sampled_from(VALID[self.state])))


def main() -> None:
    machine, most_steps = {"plain": (AnyEvent, 50), "guided": (OftenValid, 100)}[STYLE]
    # Explaining a failure, and looking for a second one, would only add requests.
    settings = hypothesis.settings(
        max_examples=1_000_000, stateful_step_count=most_steps, report_multiple_bugs=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck))
    try:
        stateful.run_state_machine_as_test(hypothesis.seed(int(SEED))(machine), settings=settings)
    except Divergence as shrunk:
        print(shrunk.args[0])


main()
