"""The tutorial as a new user meets it: outside the checkout, from a wheel and from a git URL."""

import shutil
import subprocess

import pytest
from cli.tutorial import run_tutorial
from harness.project import PACKAGE


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree's files."""
    folder = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=PACKAGE, text=True).splitlines():
        if (PACKAGE / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PACKAGE / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.hooksPath=/dev/null"]
    for command in (["init", "-q", "-b", "main"], ["add", "."], [*identity, "commit", "-q", "-m", "Copy"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_tutorial_from_a_fresh_install(way, repository, programs_of, tmp_path):
    def uv(*arguments):
        subprocess.run([programs_of("tools") / "uv", "-q", *arguments], cwd=tmp_path, check=True)

    if way == "wheel":
        uv("build", repository, "--out-dir", "dist", "--python", programs_of("tools") / "python")
        (source,), options = (tmp_path / "dist").glob("*.whl"), ""
    else:
        source, options = f"git+{repository.as_uri()}", f"--package {repository.as_uri()} --revision main"
    uv("venv", "environment", "--python", programs_of("tools") / "python")
    uv("pip", "install", "--python", "environment", source, "dbt-core<1.12")
    (tmp_path / "work").mkdir()
    assert "2 of 2 contracts met" in run_tutorial(tmp_path / "work", tmp_path / "environment" / "bin", options)
    assert (tmp_path / "work" / "vendor").exists() == (way == "wheel")
