"""Every benchmark, each in a process of its own: python -m tests.benchmarks"""

import subprocess
import sys

for name in ("window", "processes", "numerics", "leave_one_out", "loading", "figure_export"):
    print(f"\n# {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
