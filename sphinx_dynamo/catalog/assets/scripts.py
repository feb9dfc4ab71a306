"""Reads a shell script that starts model servers, directly or in Docker, and a Slurm batch file."""

import re
from collections.abc import Sequence

from sphinx_dynamo.catalog.assets.components import Component, Gpus, runs_an_engine, summarize
from sphinx_dynamo.catalog.assets.expansion import (
    VARIABLE,
    Invocation,
    Script,
    Variables,
    invocations,
    name_in,
)
from sphinx_dynamo.catalog.assets.facts import UNKNOWN, Asset, Endpoint, Fact, whole_number
from sphinx_dynamo.catalog.assets.launch import Launch, Server
from sphinx_dynamo.catalog.assets.slurm import slurm_job
from sphinx_dynamo.catalog.format.vocabulary import quantity

_DOCKER_SWITCHES = re.compile(
    r"-[ditPq]+|--(?:rm|detach|interactive|tty|privileged|init|read-only|publish-all|quiet"
    r"|no-healthcheck|oom-kill-disable|sig-proxy|use-api-socket)"
)
_SET_BY_THE_SYSTEM = re.compile(r"HOME|PWD|USER|E?UID|PATH|HOSTNAME|RANDOM|OPTARG|BASH\w*|SLURM\w+")
_MOST_COMPONENTS = 50

type _Options = dict[str, list[Fact]]


def read_script(script: Script) -> Asset:
    components: list[Component] = []
    ports: list[int | None] = []
    variables: dict[str, None] = {}
    asset = Asset("script")
    for invocation in invocations(script, {}):
        launch, options = Launch(), _docker_options(invocation.words)
        if options:
            _run_container(launch, options, invocation)
        else:
            launch.run(invocation)
        found = [_component([server], options) for server in launch.servers]
        if not found and "gpus" in options:
            found = [_component([], options)]
        if len(components) > _MOST_COMPONENTS:
            return asset._replace(unread="starts too many programs to follow")
        components += found
        ports += [_port(c.servers[0], options) if c.servers else None for c in found]
        if found:
            variables |= dict.fromkeys(unset_variables(invocation.words))
            used = re.findall(r"\$\{?([1-9])", " ".join(word.text for word in invocation.words))
            arguments = max([asset.arguments, *map(int, used)])
            asset = asset._replace(name=asset.name or _last(options, "name"), arguments=arguments)
    serving = [n for n, component in enumerate(components) if component.is_frontend]
    serving = serving or [n for n, c in enumerate(components) if runs_an_engine(c.servers)]
    port = ports[serving[0]] if len(serving) == 1 else None
    asset = asset._replace(endpoint=Endpoint(port) if port else None, variables=tuple(variables))
    known = [c for c in components if c.images or c.servers[0].program.text]
    asset = summarize(asset, known or components)
    workers = [component for component in known if component.is_worker]
    if len(workers) > 1 and not _use_separate_gpus(workers):
        asset = asset._replace(gpus=(), gpu_sum="")
    if re.search(r"^#SBATCH\b", script.text, re.M):
        return slurm_job(asset, script)
    return asset if components else asset._replace(unread="starts no server that is known here")


def _component(servers: list[Server], options: _Options) -> Component:
    name = servers[0].program if servers else options["gpus"][0].saying("")
    counted_at, gpus = name, None
    is_worker = "gpus" in options or not servers[0].is_dynamo or runs_an_engine(servers)
    if count := _docker_gpus(options):
        counted_at, gpus = options["gpus"][-1], Gpus(count, quantity(count, "GPU"))
    elif not is_worker:
        gpus = Gpus(0, "")
    elif servers and (parallel := servers[0].gpus()):
        counted_at, gpus = parallel[0], Gpus(int(parallel[0].text), parallel[1])
    if is_worker and any(server.may_repeat for server in servers):
        gpus = None
    name = name.saying(name.text or "container")
    return Component(name, servers, gpus, counted_at, is_worker, options.get("image", ()))


def _use_separate_gpus(workers: Sequence[Component]) -> bool:
    """Whether they all run, on devices of their own, so that their GPUs add up."""
    devices = []
    for worker in workers:
        if not worker.servers or worker.servers[0].is_optional:
            return False
        visible = worker.servers[0].variable("CUDA_VISIBLE_DEVICES")
        if not visible or not visible[0].is_known:
            return False
        devices += visible[0].text.split(",")
    return len(devices) == len(set(devices))


def _docker_options(words: list[Fact]) -> _Options:
    """The options of `docker run`, with its `image` and `arguments`. Empty for another command."""
    texts = [word.text for word in words[:5]]
    program = next((n for n, text in enumerate(texts) if text in ("docker", "podman")), None)
    if program is None or "run" not in texts[program + 1 : program + 3] or "compose" in texts:
        return {}
    options: _Options = {}
    rest = iter(words[texts.index("run", program) + 1 :])
    for word in rest:
        if not word.text.startswith("-"):
            return options | {"image": [word], "arguments": list(rest)}
        name, equals, value = word.text.partition("=")
        if not _DOCKER_SWITCHES.fullmatch(name):
            given = word.saying(value) if equals else next(rest, word)
            options.setdefault(name.lstrip("-"), []).append(given)
    return {}


def _run_container(launch: Launch, options: _Options, caller: Invocation) -> None:
    variables: Variables = {}
    for setting in (*options.get("e", ()), *options.get("env", ())):
        name, equals, value = setting.text.partition("=")
        inherited = caller.variables.get(name, (setting.saying(UNKNOWN),))
        variables[name] = (setting.saying(value),) if equals else inherited
    if devices := re.search(r"device=([\w,-]+)", _last(options, "gpus")):
        variables["CUDA_VISIBLE_DEVICES"] = (options["gpus"][-1].saying(devices[1]),)
    entry_point = options.get("entrypoint", [])
    inside = caller._replace(words=entry_point + options["arguments"], variables=variables)
    launch.run_container(inside, None if entry_point else options["image"][0].text)


def _last(options: _Options, name: str) -> str:
    return next((value.text for value in reversed(options.get(name, ())) if value.is_known), "")


def _docker_gpus(options: _Options) -> int | None:
    request = _last(options, "gpus").strip("\"'")
    if request.startswith("device=") and request != "device=all":
        return len(request.split(",capabilities")[0].split(","))
    return whole_number(request.removeprefix("count="))


def _port(server: Server, options: _Options) -> int | None:
    if not options or "host" in (_last(options, "network"), _last(options, "net")):
        return server.port
    mappings = (*options.get("p", ()), *options.get("publish", ()))
    return published_port([mapping.text for mapping in mappings], server.port)


def published_port(mappings: Sequence[str], inner: int | None) -> int | None:
    """The host's port among mappings such as `127.0.0.1:8080:8000`."""
    pairs = (mapping.removesuffix("/tcp").split(":")[-2:] for mapping in mappings)
    return next((whole_number(p[0]) for p in pairs if p[1:] == [str(inner)]), None)


def unset_variables(words: Sequence[Fact]) -> list[str]:
    """The environment variables that are left in expanded words."""
    left = (found for word in words for found in VARIABLE.finditer(word.text))
    names = (name_in(found) for found in left if not found["kubernetes"])
    return [n for n in names if n.isupper() and not _SET_BY_THE_SYSTEM.fullmatch(n)]
