"""Reads the `#SBATCH` lines of a Slurm batch file."""

import re

from sphinx_dynamo.catalog.assets.expansion import Script
from sphinx_dynamo.catalog.assets.facts import Asset, Fact, whole_number
from sphinx_dynamo.catalog.format.vocabulary import quantity
from sphinx_dynamo.model import paths

_OPTION = re.compile(r"""(?<!\S)(?:--([\w-]+)(?:=|\s+(?!-))|-([NnGJ])\s*)["']?([^\s"']+)""")
_LONG_NAMES = {"N": "nodes", "n": "ntasks", "G": "gpus", "J": "job-name"}
_GPU_REQUEST = re.compile(r"(?:([^:,]*[A-Za-z][^:,]*)(?::|$))?(\d{1,9})?")


def slurm_job(asset: Asset, script: Script) -> Asset:
    """`asset`, as the script's commands give it, with what the job is allocated instead."""
    options = _options(script)
    name = options["job-name"].text if "job-name" in options else paths.name(script.path)
    asset = asset._replace(format="slurm", name=name)

    def number(option: str, default: int | None = None) -> int | None:
        return whole_number(options[option].text if option in options else None, default)

    nodes = number("nodes", 1 if number("ntasks", 1) == 1 else None)
    tasks = number("ntasks", (nodes or 0) * (number("ntasks-per-node", 1) or 0))
    if "gres" in options:
        gres = re.search(r"(?:^|,)gpu(?::([^,]*))?(?:,|$)", options["gres"].text)
        options |= {"gpus-per-node": options["gres"].saying(gres[1] or "1")} if gres else {}
    units = {"gpus": (1, ""), "gpus-per-node": (nodes, "node"), "gpus-per-task": (tasks, "task")}
    option = next((option for option in units if option in options), None)
    if option is None:  # the job takes whole nodes, so only a lone server's parallelism tells
        return asset if tasks == 1 else asset._replace(gpus=(), gpu_sum="")
    asked, (count, unit) = options[option], units[option]
    request = _GPU_REQUEST.fullmatch(asked.text)
    if not request or not count or options.keys() & {"array", "hetjob"}:
        return asset._replace(gpus=(), gpu_sum="")
    each = int(request[2] or 1)
    return asset._replace(
        gpus=(asked.saying(str(count * each)),),
        gpu_sum=(f"{quantity(count, unit)} × " if unit else "") + quantity(each, "GPU"),
        products=(asked.saying(request[1]),) if request[1] else (),
    )


def _options(script: Script) -> dict[str, Fact]:
    options = {}
    for number, line in enumerate(script.text.split("\n"), 1):
        if line.startswith("#SBATCH"):
            text = line.removeprefix("#SBATCH").partition(" #")[0]
            if text.strip() == "hetjob":
                options["hetjob"] = Fact("", number, script.path)
            for long, short, value in _OPTION.findall(text):
                options[long or _LONG_NAMES[short]] = Fact(value, number, script.path)
        elif line.strip() and not line.lstrip().startswith("#"):
            break  # sbatch reads no option after the first command
    return options
