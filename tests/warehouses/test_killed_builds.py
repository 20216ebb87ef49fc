"""Builds that are killed at random moments."""

import random
import time
from itertools import islice

from harness.processes import forget, prepare, start, state


def test_a_killed_build_and_a_normal_one_end_as_one_undisturbed_build(project, request):
    undisturbed = state(prepare(project).build())
    models = len(project.dbt("ls", "--resource-type", "model", "--exclude", "config.materialized:ephemeral").result)
    rng, killed = random.Random(0), 0
    for attempt in range(request.config.option.kills):
        forget(project)
        model, delay = rng.randrange(1, models + 1), rng.random() ** 2 * 0.3
        with start(project) as build:
            next(islice((line for line in build.stdout if " START " in line), model - 1, None))
            time.sleep(delay)
            build.kill()
        killed += build.returncode != 0
        assert state(project.build()) == undisturbed, f"attempt {attempt}: {delay:.2f} s into model {model}"
    assert killed >= 0.8 * request.config.option.kills
