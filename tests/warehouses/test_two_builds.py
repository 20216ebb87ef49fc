"""Two builds at once, under the warehouse's own lock, and under the lease that the other warehouses get."""

import re
import subprocess
import sys

import pytest
from cli.support import flags_of, run
from harness import synthetic
from harness.mishaps import DATA, run_import
from harness.processes import forget, prepare, start, state
from harness.synthetic import ACCURACY

from dbt_labelcert import lease, lock
from dbt_labelcert.bridge import Bridge
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError

WITH_LEASE = (
    "from dbt.cli.main import cli; from dbt_labelcert import lease, lock; lock.kind_for = lambda *_: 'lease'; "
    "lease.RENEWAL_SECONDS = 1; cli()"
)


def start_with_lease(project, target):
    command = [sys.executable, "-c", WITH_LEASE, "build", "--target-path", target, "--log-level-file", "none"]
    return subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def leased(project, monkeypatch):
    """A project that takes a lease, and in which another build has claimed one."""
    monkeypatch.setattr(lock, "kind_for", lambda *_: "lease")
    monkeypatch.setattr(lease, "POLL_SECONDS", 0.01)
    project.warehouse.load("labelcert_lock", [{"claim": "other", "is_ended": False}])
    return project.load("predictions", synthetic.predictions(DATA)).set(contracts=[ACCURACY])


def open_claims(project):
    ended = {row["claim"] for row in project.table("lock", is_ended=True)}
    return {row["claim"] for row in project.table("lock")} - ended


@pytest.mark.parametrize("begin", [start, start_with_lease])
def test_two_builds_at_once_write_what_one_does(project, begin):
    is_shared = project.warehouse.name == "postgres"
    if begin is start_with_lease and not is_shared:
        pytest.skip("only one process can open this warehouse")
    alone = state(prepare(project).build())
    forget(project)
    builds = [begin(project, target) for target in ("one", "other")]
    outputs = [build.communicate()[0] for build in builds]
    assert (all if is_shared else any)(build.returncode == 0 for build in builds), outputs
    assert state(project) == alone
    assert state(project.build()) == alone


def test_a_build_writes_nothing_while_another_renews_its_lease(leased, monkeypatch):
    open_now = lease.Lease._open_claims

    def renewed(waiter):
        waiter._add("other")
        return open_now(waiter)

    monkeypatch.setattr(lease.Lease, "_open_claims", renewed)
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0)
    monkeypatch.setattr(lock, "WAIT_SECONDS", 1)
    leased.write()
    assert re.search(f"(?s){lock.WAITING}.*another build is writing", run(leased, "build", code=1))
    assert leased.relations() == {"labelcert_lock": "table"}
    assert open_claims(leased) == {"other"}


def test_the_lease_of_a_killed_build_expires(leased, monkeypatch):
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0)
    assert "labelcert_ledger_seals" in leased.build("--select", "labelcert_ledger_seals").relations()
    assert open_claims(leased) == set()


def test_a_build_that_could_not_renew_its_lease_stops_writing(leased, monkeypatch):
    run_model = Bridge.run_model

    def after_a_sleep(bridge, *arguments):
        lock._leases[bridge._adapter]._renewed_at -= lease.TRUSTED_SECONDS
        return run_model(bridge, *arguments)

    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0)
    monkeypatch.setattr(Bridge, "run_model", after_a_sleep)
    assert "could not renew its lock" in leased.refusal()
    assert "labelcert_int_slices" in leased.relations() and "labelcert_int_vocabulary" not in leased.relations()


def test_a_command_that_could_not_renew_its_lease_saves_nothing(leased, monkeypatch):
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0)
    leased.write()
    warehouse = Warehouse(flags_of(leased))
    with pytest.raises(InputError, match="could not renew its lock"), warehouse.connected(writes=True):
        warehouse.hold_lock()
        monkeypatch.setattr(lease, "TRUSTED_SECONDS", 0)
        warehouse.commit(f"create table {leased.warehouse.schema}.labelcert_saved as select 1 as one")
    assert "labelcert_saved" not in leased.relations()


def test_a_lease_that_cannot_be_written_gets_the_cause_and_the_next_step(leased):
    unbuilt = leased.other_target("unbuilt")
    assert "run `labelcert build` first" in run_import(unbuilt, synthetic.answers(DATA, ["i0"])).output
    if leased.warehouse.name == "postgres":
        leased.warehouse.drop("labelcert_lock")
        leased.warehouse.execute(f"revoke create on schema {leased.warehouse.schema} from analyst")
        assert re.search(r"(?s)permission denied for schema.*Use a role that may create", leased.refusal())
