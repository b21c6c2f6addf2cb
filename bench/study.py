#!/usr/bin/env python3
"""Shows how much of a run is neither chemistry nor transport: reading, emission, mixing, output and start-up.

Shares are of the work of one worker and the submitting thread, which should have a core each. Arguments that are not
listed here go to hetchem.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--hetchem", default="./hetchem", help="the program (./hetchem)")
    options, arguments = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        files = ["--output", str(Path(folder, "out.nc")), "--report", str(Path(folder, "report.json"))]
        subprocess.run([options.hetchem, *arguments, *files, "--cpus", "1", "--gpus", "0", "--quiet"], check=True)
        report = json.loads(Path(files[-1]).read_text())
    parts = {key: report[key]["busy_seconds"] for key in ("chemistry", "transport", "weather", "columns", "output")}
    parts["other tasks"] = report["workers"][0]["busy_seconds"] - sum(parts.values())
    parts["submitting thread"] = report["master_seconds"]
    total = sum(parts.values())
    parts["all but chemistry and transport"] = total - parts["chemistry"] - parts["transport"]

    print("| Part | s | Share |\n|---|---|---|")
    for name, seconds in parts.items():
        print(f"| {name} | {seconds:.2f} | {seconds / total:.1%} |")
    print(f"\n{report['cells']} cells, and {report['wall_seconds']:.1f} s on the clock.")


if __name__ == "__main__":
    main()
