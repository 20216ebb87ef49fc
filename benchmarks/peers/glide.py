"""GLIDE needs Python 3.12 and a newer SciPy than labelcert, so `glide_designs` runs in its own environment."""

import io
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from benchmarks.intervals import Score, Votes


@dataclass(frozen=True)
class Glide:
    python: Path

    def measure(self, votes: Votes, size: int, runs: int, designs: Literal["any", "uniform"] = "any") -> Score:
        """Its best design, or its best use of every source on a uniform sample."""
        np.savez(arrays := io.BytesIO(), **votes._asdict())
        command = [self.python.absolute(), "-E", "-m", "benchmarks.peers.glide_designs", designs, str(size), str(runs)]
        root = Path(__file__).parents[2]
        done = subprocess.run(command, input=arrays.getvalue(), stdout=subprocess.PIPE, cwd=root, check=True)
        return Score(*json.loads(done.stdout))
