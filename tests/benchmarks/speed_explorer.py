"""The explorer on the Arabidopsis study, and on a million abstracts made by copying it."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

import duckdb

from benchmarks.pipeline import ROOT, load_study, results_of
from support.report import chromium, settle

COPIES = 38  # Of 26,795 abstracts.
NAME_COPIES = 10  # Vocabulary grows more slowly than text.
QUERIES = ["PIN1", "auxin transport", "AT1G65480", "iron", "protein", "NF-YB", "cell wall"]
VIEWS = {
    "a gene": "gene/AT1G65480",
    "sorting all terms": "terms?sort=-frequency",
    "a word in all text": "abstracts?filter=ferritin",
}
# Runs a job, and prints its CPU seconds and its peak memory in kilobytes.
_MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def measure(data):
    with results_of(load_study(data, "arabidopsis"), "results/explorer") as results:
        return [measure_study(results, copies) for copies in (1, COPIES)]


def measure_study(results, copies):
    recipe = json.loads((results / "work/recipes/write_explorer.json").read_text())
    folder = results.parent / f"copies-{copies}"
    folder.mkdir(exist_ok=True)
    recipe["outputs"] = {"folder": str(folder / "explorer")}
    if copies > 1:
        recipe["inputs"] |= _multiplied(recipe["inputs"], results.parent, folder, copies)
    (folder / "recipe.json").write_text(json.dumps(recipe))
    job = [
        sys.executable,
        ROOT / "workflow/scripts/launch.py",
        folder / "recipe.json",
        folder / "log",
    ]
    used = subprocess.check_output([sys.executable, "-c", _MEASURED, *job, "1"], cwd=results.parent)
    seconds, kilobytes = map(float, used.split())
    built = {"CPU seconds to build": seconds, "MB of memory": kilobytes // 1024}
    sizes = [path.stat().st_size for path in (folder / "explorer").rglob("*.js")]
    built |= {"files": len(sizes), "MB on disk": sum(sizes) // 2**20}
    return {"copies": copies, **built, **_browse(folder / "explorer/index.html")}


def _multiplied(inputs, top, folder, copies):
    """Each copy of an abstract gets a new id, and its terms and compounds one of several names."""

    def renamed(column):
        return f"{column} || coalesce(' v' || nullif(copy % {NAME_COPIES}, 0), '')"

    moved = "(document::BIGINT + copy * 100000000)::TEXT AS document"
    named = f"{renamed('id')} AS id"
    changes = {
        "corpus": (copies, "(id::BIGINT + copy * 100000000)::TEXT AS id"),
        "spans": (copies, moved),
        "occurrences": (copies, f"{moved}, {named}"),
        "mentions": (copies, moved),
        "acronyms": (copies, moved),
        "terms": (NAME_COPIES, f"{renamed('term')} AS term"),
        "compounds": (NAME_COPIES, f"{renamed('compound')} AS compound"),
    }
    made = {name: str(folder / f"{name}.parquet") for name in changes if name in inputs}
    with duckdb.connect(config={"threads": 1}) as database:
        for name, path in made.items():
            times, change = changes[name]
            own = inputs[name] if isinstance(inputs[name], list) else [inputs[name]]
            source = f"read_parquet({[str(Path(top, each)) for each in own]}, union_by_name = true)"
            rows = f"SELECT * EXCLUDE copy REPLACE ({change}) FROM {source}, range({times}) t(copy)"
            database.execute(f"COPY ({rows}) TO '{path}' (COMPRESSION lz4)")
    return made


def _browse(index):
    """The CPU seconds of all the browser's processes until each view is complete.

    Each view starts from a page that has loaded nothing else.
    """

    def used():
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(process["cpuTime"] for process in processes)

    def timed(action, *arguments):
        start = used()
        action(*arguments)
        settle(page, patience=600)
        return used() - start

    def fresh(action, *arguments):
        page.goto("about:blank")
        timed(page.goto, index.as_uri())
        return timed(action, *arguments)

    with chromium() as browser:
        page, session = browser.new_page(offline=True), browser.new_browser_cdp_session()
        figures = {"first page": timed(page.goto, index.as_uri())}
        searches = [fresh(page.fill, "#search", query) for query in QUERIES]
        figures |= {"median search": median(searches), "slowest search": max(searches)}
        for name, view in VIEWS.items():
            figures[name] = fresh(page.goto, f"{index.as_uri()}#/{view}")
    return figures
