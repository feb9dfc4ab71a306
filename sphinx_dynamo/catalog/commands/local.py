"""The commands for assets that need no cluster API: scripts, Slurm jobs and Compose files."""

import shlex

from sphinx_dynamo.catalog.assets.facts import Asset
from sphinx_dynamo.catalog.assets.reading import asset_path, read_asset
from sphinx_dynamo.catalog.commands.steps import (
    Step,
    code,
    listed,
    path_argument,
    request,
    required,
)
from sphinx_dynamo.workspace.tree import Tree

_RETRY = "--fail --retry 720 --retry-delay 10 --retry-all-errors"


def start(tree: Tree, written: str) -> tuple[str, str]:
    """The lead and the script. There is no script for an asset of another kind."""
    asset, path = read_asset(tree, written), path_argument(asset_path(tree, written))
    programs = {
        "script": f"bash {path}",
        "slurm": f"sbatch {path}",
        "compose": f"docker compose -f {path} up --detach",
    }
    if asset.format not in programs:
        return "", ""
    settings = [f"{name}={required(name)}" for name in asset.variables]
    names = variables_of(asset)
    lead = f"Set {listed([*map(code, names)])} in your shell first." if names else ""
    arguments = [required(name) for name in names if name not in asset.variables]
    return lead, " ".join([*settings, programs[asset.format or ""], *arguments])


def variables_of(asset: Asset) -> dict[str, str]:
    """The variables that the reader must set, each with what it is for."""
    notes = dict.fromkeys(asset.variables, "uses it and gives it no value")
    return notes | {f"ARG{n}": f"takes it as argument {n}" for n in range(1, asset.arguments + 1)}


def smoke_test(tree: Tree, written: str) -> list[Step]:
    asset, lines = read_asset(tree, written), []
    if asset.endpoint is None:
        return []
    host, lead = "localhost", "In a second terminal, wait for the server and send a request."
    if asset.format == "slurm":
        jobs = f"squeue --me --noheader --states RUNNING --name {shlex.quote(asset.name)}"
        lines.append(f'NODE="$({jobs} --format %B | head -n 1)"')
        host, lead = required("NODE"), "Once the job runs, wait for the server and send a request."
    elif asset.format == "compose":
        lead = "Wait for the server, and send a request."
    address = f"http://{host}:{asset.endpoint.port}"
    lines += [f"curl {_RETRY} {address}/health", request(asset, address)]
    return [Step("smoke-test", "Send a request", lead, "\n".join(lines))]


def stop(tree: Tree, written: str) -> list[Step]:
    asset, lead, script = read_asset(tree, written), "", ""
    if asset.format == "compose":
        script = f"docker compose -f {path_argument(asset_path(tree, written))} down"
    elif asset.format == "slurm":
        script = f'scancel --user "$(id -un)" --name {shlex.quote(asset.name)}'
    elif asset.name:
        script = f"docker rm --force {shlex.quote(asset.name)}"
    elif asset.is_deployment:
        lead = "Stop the server with Ctrl+C in its terminal."
        lead = (
            "Find the container with `docker ps`, and stop it with `docker stop`."
            if asset.images
            else lead
        )
    return [Step("clean-up", "Stop it", lead, script)] if lead or script else []
