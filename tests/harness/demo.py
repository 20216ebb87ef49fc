"""The package as a root project, which builds the demo."""

import shutil

import duckdb
import yaml

from harness.project import PACKAGE, Project


class Demo(Project):
    def write(self):
        for name in ("models", "python_models", "macros", "seeds", "tests/dbt"):
            shutil.copytree(PACKAGE / name, self.folder / name, dirs_exist_ok=True)
        shutil.copy(PACKAGE / "dbt_project.yml", self.folder)
        shutil.rmtree(self.folder / "dbt_packages", ignore_errors=True)
        profile = {"labelcert": {"target": "test", "outputs": {"test": self.warehouse.profile}}}
        (self.folder / "profiles.yml").write_text(yaml.safe_dump(profile))
        self.config = {"name": "labelcert"}

    def queues(self, builds=30):
        """Build until nothing is asked or escalated, or `builds` times, and return the queue after each build."""
        if self.warehouse.name == "duckdb":
            self.build("--select", "resource_type:seed", "--indirect-selection", "empty")
        else:  # dbt-spark takes quadratic time over a seed
            for path in (PACKAGE / "seeds").glob("*.csv"):
                seed = duckdb.read_csv(path, auto_type_candidates=["bigint", "double", "varchar"])
                self.warehouse.load(path.stem, [dict(zip(seed.columns, row, strict=True)) for row in seed.fetchall()])
        queues = []
        while not queues or (len(queues) < builds and (queues[-1] or self.table("escalations", is_labelled=False))):
            queues.append(self.build("--resource-type", "model").table("queue"))
        return queues

    def failing_tests(self):
        """Of the package's data tests and unit tests."""
        results = self.dbt("test").result
        assert {result.node.resource_type for result in results} == {"test", "unit_test"}
        return {result.node.name: result.message for result in results if result.status != "pass"}
