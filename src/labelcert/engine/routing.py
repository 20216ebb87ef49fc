"""Which threshold routes the rows that no finished certificate covers: those get `decision = provisional`."""

from typing import Any

from labelcert.engine.decisions import Rule
from labelcert.engine.ledgers import Certificate
from labelcert.engine.rules import Rules, as_columns, looser
from labelcert.engine.tier import Tier


class Routing:
    """Periods come oldest first. Each version keeps its last threshold until a period has settled on another."""

    def __init__(self) -> None:
        self._standing: dict[str, dict[Any, Rules]] = {}
        self._shown: dict[tuple[str, str], str | None] = {}

    def provisional(self, tiers: list[Tier], certificate: Certificate | None) -> list[Rule]:
        """The rules of one contract and period. One that is still filling has no certificate."""
        test, rules = tiers[0].test, list[Rule]()
        standing = self._standing.setdefault(test.contract.id, {})
        status = certificate.status if certificate and not test.is_after_newest else None
        if status in ("stale", "violated"):
            standing.clear()
        for tier in (tier for tier in tiers if tier.test.tier == 1 and test.contract.keeps_labels):
            version = (tier.test.model_version, tier.test.prompt_version)
            if tier.frame and status == "met" and tier.outcome.status == "met":
                standing[version] = looser(standing.get(version, {}) if tier.is_waiting else {}, tier.rules)
                self._shown |= {(test.task, spelling): tier.frame.label_of(spelling) for spelling in tier.rules}
            has_failed = tier.evaluation and not tier.is_waiting and tier.outcome.status != "met"
            if has_failed or tier.refuses_late_items or not (tier.is_waiting or tier.test.items_outside):
                continue
            rules += [
                Rule(
                    test.contract.id,
                    test.task,
                    test.period,
                    str(test.source),
                    1,
                    model,
                    prompt,
                    spelling,
                    self._shown[test.task, spelling],
                    *as_columns(rule),
                    decision="provisional",
                )
                for model, prompt in (standing if None in version else standing.keys() & {version})
                for spelling, rule in standing[model, prompt].items()
            ]
        return rules
