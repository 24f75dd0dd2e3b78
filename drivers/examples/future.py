"""An exec driver: lets misstep fuzz concurrent.futures.Future, inside this process."""

import json
import sys
from concurrent.futures import Future, InvalidStateError

futures: dict[str, Future[None]] = {}


def state_of(future: Future[None]) -> str:
    if future.done():
        return "cancelled" if future.cancelled() else "finished"
    return "running" if future.running() else "pending"


def is_accepted(future: Future[None], event: str) -> bool:
    try:
        if event == "run":
            return future.set_running_or_notify_cancel()
        if event == "cancel":
            return future.cancel()
        future.set_result(None)
        return True
    except (InvalidStateError, RuntimeError):
        return False


def answer(verb: str, name: str) -> dict[str, object]:
    if verb == "new":
        futures[name] = Future()
        return {"status": 201}
    if verb == "forget":
        del futures[name]
        return {"status": 204}
    status = 200 if is_accepted(futures[name], verb) else 409
    return {"status": status, "json": {"state": state_of(futures[name])}}


for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], **answer(*request["send"].split())}), flush=True)
