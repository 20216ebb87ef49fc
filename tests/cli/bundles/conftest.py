import pytest
from cli.bundles.support import two_looks
from harness.copied import Copied


@pytest.fixture(scope="session")
def stream():
    return two_looks()


@pytest.fixture(scope="session")
def bundle(stream, tmp_path_factory):
    """It has the selective-risk contract alone."""
    return Copied(stream.study).bundle(tmp_path_factory.mktemp("bundle") / "week.zip", contract_id="accuracy")
