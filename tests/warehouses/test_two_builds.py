"""Two builds at once."""

from harness.processes import forget, prepare, start, state


def test_two_builds_at_once_write_what_one_does(project):
    alone = state(prepare(project).build())
    for _ in range(2):
        forget(project)
        builds = [start(project, target) for target in ("one", "other")]
        outputs = [build.communicate()[0] for build in builds]
        assert 0 in [build.returncode for build in builds], outputs
        assert state(project) == alone
    assert state(project.build()) == alone
