"""Spreads one evaluation over a Dask cluster. Usage: cluster.py FILE.ltl EPISODES [SCHEDULER]

An episode depends on its seed and number alone, so the totals are those of one `ltlc exec`.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from dask.distributed import Client

import ltlc

SHARE = 25
TOTALS = ["episodes", "successes", "violations", "timeouts", "total_steps"]


def run_share(plan: str, first: int, count: int) -> list[dict[str, Any]]:
    """Runs on a worker, which needs `ltlc` but none of our files."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.plan.json")
        path.write_text(plan, encoding="utf-8")
        share = [f"--first-episode={first}", f"--episodes={count}"]
        lines = subprocess.check_output(["ltlc", "exec", path, "--json", "--jobs=1", *share])
    return [json.loads(line) for line in lines.splitlines()]


if __name__ == "__main__":
    plan, episodes = ltlc.compile(Path(sys.argv[1])).to_json(), int(sys.argv[2])
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(*sys.argv[3:], **({} if sys.argv[3:] else local)) as client:
        firsts = range(0, episodes, SHARE)
        shares = [client.submit(run_share, plan, k, min(SHARE, episodes - k)) for k in firsts]
        totals: dict[str, Counter[str]] = defaultdict(Counter)
        for figures in (figures for share in client.gather(shares) for figures in share):
            totals[figures["spec"]].update({key: figures[key] for key in TOTALS})
    for spec, total in totals.items():
        print(json.dumps({"spec": spec, **total}))
