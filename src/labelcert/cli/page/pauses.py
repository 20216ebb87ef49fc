"""What the page says when it has no item to show. A contract's own reason may tell of the machine's answers."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from labelcert.cli import queue
from labelcert.cli.page.claims import SECONDS
from labelcert.cli.report import Row


class Pause(TypedDict):
    kind: Literal["build", "wait", "failed", "done"]
    """The page asks for a build, asks for the queue again, offers a build, or rests."""
    title: str
    lines: list[str]


BUILD = Pause(kind="build", title="This round is answered", lines=["A build will work out whether more is needed."])
BUILD_BY_HAND = Pause(
    kind="done",
    title="This round is answered",
    lines=["Your answers are saved. Run `labelcert build`, which may ask for more, then look again."],
)
COLLEAGUE_BUILDS = Pause(
    kind="wait", title="A colleague's page is building the next round", lines=["It will load here by itself."]
)
COLLEAGUE_ANSWERS = Pause(
    kind="wait",
    title="A colleague has the rest of this round",
    lines=[f"The next round will load by itself. Items that are left for {SECONDS // 60} minutes pass to others."],
)
FAILED = Pause(
    kind="failed",
    title="The build failed",
    lines=["Your answers are saved. The error is in the terminal that runs `labelcert label`."],
)

_STATES = {
    "met": "is met",
    "insufficient": "waits for something other than the queue",
    "infeasible": "is unlikely to be met by more answers",
    "stale": "no longer matches its inputs",
    "violated": "breaks the threshold that was last certified",
}


def all_met(certificates: Sequence[Row]) -> bool:
    return {row["status"] for row in certificates} == {"met"}


def done(certificates: Sequence[Row], for_others: Sequence[queue.Item]) -> Pause:
    """The build has read every answer, and asks nothing of this person."""
    if for_others:
        lines = [
            f"Someone else must answer {queue.counted_items(for_others)}, as you have already done so.",
            "They can run `labelcert label` under their own name.",
        ]
        return Pause(kind="done", title="Your part is done: another person is needed", lines=lines)
    lines = [f"Contract “{row['contract_id']}” {_state(row)}." for row in certificates]
    if all_met(certificates):
        step = "Run `labelcert certificate` for the result."
        return Pause(kind="done", title="Done: every contract is met", lines=[*lines, step])
    step = "Run `labelcert status` for the next step."
    return Pause(kind="done", title="The queue asks for nothing more", lines=[*lines, step])


def _state(certificate: Row) -> str:
    if certificate["status"] == "insufficient" and "labelcert_budget" in certificate["reason"]:
        return "needs more answers than the budget allows"
    return _STATES[certificate["status"]]
