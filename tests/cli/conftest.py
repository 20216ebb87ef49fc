import pytest
from cli.support import built_project, forget_answers


@pytest.fixture(scope="session")
def shared_build(request, tmp_path_factory):
    project = built_project(tmp_path_factory.mktemp("built"), request.config.option.warehouse)
    yield project
    project.warehouse.close()


@pytest.fixture
def built(shared_build):
    """The shared project, for tests that import but do not build."""
    yield shared_build
    forget_answers(shared_build)
