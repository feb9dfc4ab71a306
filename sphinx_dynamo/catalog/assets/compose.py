"""Reads a Docker Compose file."""

from sphinx_dynamo.catalog.assets.components import (
    Component,
    Gpus,
    multiplied,
    runs_an_engine,
    summarize,
)
from sphinx_dynamo.catalog.assets.expansion import Invocation, Variables, substitute
from sphinx_dynamo.catalog.assets.facts import (
    UNKNOWN,
    Asset,
    Endpoint,
    Fact,
    fact,
    tables,
    whole_number,
)
from sphinx_dynamo.catalog.assets.launch import Launch, Server
from sphinx_dynamo.catalog.assets.scripts import published_port, unset_variables
from sphinx_dynamo.parsing.yaml.loader import Table, Text
lazy from sphinx_dynamo.parsing.shell import parse_shell

_DOLLAR = "\0"
"""Stands for `$$`, which is the container's to expand, while Compose's own variables are."""


def is_compose(document: Table) -> bool:
    services = tables(document.table("services").values())
    return "kind" not in document and any("image" in s or "build" in s for s in services)


def read_compose(document: Table, variables: Variables) -> Asset:
    """`variables` are those of the `.env` file beside it."""
    services = [
        _Service(str(name), table, variables)
        for name, table in document.table("services").items()
        if isinstance(table, Table) and not table.sequence("profiles")  # `up` leaves those out
    ]
    serving = [s for s in services if s.component.is_frontend]
    serving = serving or [s for s in services if runs_an_engine(s.servers)]
    port = serving[0].port() if len(serving) == 1 else None
    unset = unset_variables([word for service in services for word in service.essentials])
    asset = Asset("compose", endpoint=Endpoint(port) if port else None)
    asset = asset._replace(variables=tuple(dict.fromkeys(unset)))
    asset = summarize(asset, [service.component for service in services])
    workers = [service for service in services if service.component.is_worker]
    devices = [device for worker in workers for device in worker.device_ids]
    # Docker gives the first GPUs to each service that names none, so they may be shared.
    may_share = not all(w.device_ids for w in workers) or len(set(devices)) < len(devices)
    is_partial = "include" in document or any("extends" in service.table for service in services)
    if is_partial or (len(workers) > 1 and may_share):
        return asset._replace(gpus=(), gpu_sum="")
    return asset


class _Service:
    def __init__(self, name: str, table: Table, variables: Variables) -> None:
        self.table, self._variables = table, variables
        images = [self._value(image)] if (image := table.text("image")) else []
        entry_point, arguments = self._words("entrypoint"), self._words("command")
        self.essentials = [*images, *entry_point, *arguments]
        """The values without which it cannot run."""
        words = [word.saying(word.text.replace(_DOLLAR, "$")) for word in entry_point + arguments]
        launch = Launch()
        image_name = "".join(image.text for image in images)
        invocation = Invocation(words, self._environment())
        launch.run_container(invocation, None if entry_point else image_name)
        self.servers: list[Server] = launch.servers
        reserved = table.table("deploy").table("resources").table("reservations")
        devices = tables(reserved.sequence("devices"))
        self._requests = [d for d in devices if "gpu" in d.sequence("capabilities")]
        self._requests += tables(table.sequence("gpus"))
        ids = (id for request in self._requests for id in request.sequence("device_ids"))
        self.device_ids = [self._value(id).text for id in ids if isinstance(id, Text)]
        has_gpus = bool(self._requests) or "gpus" in table or table.text("runtime") == "nvidia"
        is_worker = has_gpus or runs_an_engine(self.servers)
        gpus = self._gpus(has_gpus) if is_worker else Gpus(0, "")
        counted_at = fact(next(iter(self._requests), table), "")
        self.component = Component(
            fact(table, name), self.servers, gpus, counted_at, is_worker, images
        )

    def port(self) -> int | None:
        if self.table.text("network_mode") == "host":
            return self.servers[0].port
        mappings = [
            self._value(entry).text
            if isinstance(entry, Text)
            else f"{self._text(entry, 'published')}:{self._text(entry, 'target')}"
            for entry in self.table.sequence("ports")
            if isinstance(entry, Text | Table)
        ]
        return published_port(mappings, self.servers[0].port)

    def _gpus(self, has_gpus: bool) -> Gpus | None:
        scale = self._text(self.table.table("deploy"), "replicas") or self._text(
            self.table, "scale"
        )
        if not has_gpus or (scale or "1") != "1":  # replicas get the same devices
            return None
        counts = [whole_number(self._text(request, "count")) for request in self._requests]
        if self.device_ids and all(map(str.isalnum, "".join(self.device_ids).split("-"))):
            return multiplied(1, 1, len(self.device_ids))
        if counts and all(counts):
            return multiplied(1, 1, sum(filter(None, counts)))
        parallel = self.servers[0].gpus() if len(self.servers) == 1 else None
        return Gpus(int(parallel[0].text), parallel[1]) if parallel else None

    def _value(self, text: Text) -> Fact:
        return substitute(fact(text, text.replace("$$", _DOLLAR)), self._variables)

    def _text(self, table: Table, key: str) -> str | None:
        return self._value(text).text if (text := table.text(key)) else None

    def _words(self, key: str) -> list[Fact]:
        if not (text := self.table.text(key)):
            return [self._value(w) for w in self.table.sequence(key) if isinstance(w, Text)]
        line = self._value(text)
        return [line.saying(w.value) for command in parse_shell(line.text) for w in command.words]

    def _environment(self) -> Variables:
        values = [(str(k), v) for k, v in self.table.table("environment").items()]
        variables: Variables = {k: (self._value(v),) for k, v in values if isinstance(v, Text)}
        for setting in self.table.sequence("environment"):
            if isinstance(setting, Text):
                name, equals, value = self._value(setting).text.partition("=")
                variables[name] = (fact(setting, value if equals else UNKNOWN),)
        return variables
