import gc

import pytest
from harness import repeated_work

repeated_work.spare()
gc.set_threshold(500_000)  # by default, a seventh of a build goes to collecting dbt's many small objects


def pytest_addoption(parser):
    parser.addoption("--warehouse", default="duckdb", help="duckdb, postgres or spark")
    parser.addoption("--kills", default=10, type=int, help="how many builds test_killed_builds kills")


@pytest.fixture
def new_project(request, tmp_path_factory):
    from harness.project import Project

    projects = []

    def make(warehouse=None, kind=Project):
        projects.append(kind(tmp_path_factory.mktemp("project"), warehouse or request.config.option.warehouse))
        return projects[-1]

    yield make
    for project in projects:
        project.warehouse.close()


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture
def twins(new_project):
    from harness.twins import Twins

    return new_project(kind=Twins)
