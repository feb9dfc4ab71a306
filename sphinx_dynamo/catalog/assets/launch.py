"""Finds the model servers that a command line or a script starts, and reads their flags."""

import re
from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.expansion import Invocation, Script, invocations
from sphinx_dynamo.catalog.assets.facts import UNKNOWN, Fact, whole_number
from sphinx_dynamo.catalog.format.entries import HUB_ID
from sphinx_dynamo.catalog.format.vocabulary import ENGINES

MODEL_FLAGS = ("model", "model-path", "model-id")
_MOST_SERVERS = 20
_DEEPEST_SCRIPT = 4
_TAKES_A_SCRIPT = re.compile(r"-[a-z]*c[a-z]*")
_FLAG = re.compile(r" *-+([^=\s]*)([=\s].*)?", re.S)
_SHELL = re.compile(r"(?:.*/)?(?:ba|da|z)?sh")
_ENGINE_IN_IMAGE = re.compile(r"(?<![a-z])(?:vllm|sglang)(?![a-z])")
_CONFIG_LINE = re.compile(r"^([\w-]+):[ \t]+[\"']?([^\s\"']+)", re.M)
_ENGINE_CONFIG_FLAGS = ("extra-llm-api-options", "extra-engine-args")
_MORE_FLAGS = re.compile(
    r"(?:enable|disable|no|trust|enforce|use|is)-\S* \$|\S+ \$[{(]?\w*(?:ARG|FLAG|OPT)S\b"
)
"""A flag and a variable that is no value for it: the flag is a switch, or the variable a list."""
_PARALLELISM = {
    "tensor": ("tensor-parallel-size", "tp-size", "tp"),
    "pipeline": ("pipeline-parallel-size", "pp-size", "pp"),
    "data": ("data-parallel-size", "dp-size", "dp"),
    "context": ("context-parallel-size", "cp-size", "prefill-context-parallel-size", "pcp"),
}


class Server(NamedTuple):
    program: Fact
    """An engine, another of Dynamo's modules such as `frontend`, or "" for any other program."""
    is_dynamo: bool
    flags: dict[str, list[Fact]]
    variables: dict[str, tuple[Fact, ...]]
    is_opaque: bool
    """Whether it may get flags that cannot be seen from here."""
    is_optional: bool
    may_repeat: bool

    def flag(self, *names: str) -> list[Fact]:
        """Every value given to one of these flags."""
        return [value for name in names for value in self.flags.get(name, ()) if value.text]

    def variable(self, name: str) -> list[Fact]:
        return list(self.variables.get(name, ()))

    @property
    def port(self) -> int | None:
        if given := self.flag("port", "http-port"):
            return whole_number(given[-1].text)
        return 30000 if self.program.text == "sglang" else 8000

    def gpus(self) -> tuple[Fact, str] | None:
        """How many GPUs its parallelism takes, and how that comes about."""
        if self.is_opaque or self.flag(*_ENGINE_CONFIG_FLAGS) or self.program.text not in ENGINES:
            return None
        given = {kind: found[-1] for kind, f in _PARALLELISM.items() if (found := self.flag(*f))}
        if "enable-dp-attention" in self.flags:  # SGLang then divides the tensor-parallel GPUs
            given.pop("data", None)
        sizes = [whole_number(value.text) or 0 for value in given.values()]
        total = next(iter(given.values()), self.program).saying(str(prod(sizes)))
        terms = " × ".join(f"{kind} parallel {value.text}" for kind, value in given.items())
        return (total, terms or "no parallelism") if all(sizes) else None


class Launch:
    """The servers of one container or script."""

    def __init__(
        self,
        files: Mapping[str, Script] = frozendict(),
        inline: Mapping[Fact, Script] = frozendict(),
    ) -> None:
        """`files` are the mounted files, by name; those that a command names are read too.

        `inline` gives the words that are YAML scalars, as written, in case one is a script.
        """
        self._files, self._inline = files, inline
        self._known: list[Server] = []
        self._others: list[Server] = []
        self._scripts_left = _MOST_SERVERS

    @property
    def servers(self) -> list[Server]:
        """The known servers, or else the programs that are given a model."""
        return self._known or self._others

    def run_container(self, invocation: Invocation, image: str | None) -> None:
        """With `image`, the words are arguments for that image's entry point."""
        words = invocation.words
        self.run(invocation)
        if image is None or self._known or not words:
            return
        if words[0].text.startswith("-") or HUB_ID.fullmatch(words[0].text):
            engine = _ENGINE_IN_IMAGE.search(image.rpartition("/")[2])
            program = words[0].saying(engine[0] if engine else "")
            self._others = [self._server(program, False, words, invocation)]

    def run(self, invocation: Invocation, depth: int = 0) -> None:
        words = invocation.words
        if not words or words[0].text in ("echo", "printf") or len(self._known) > _MOST_SERVERS:
            return
        for index, word in enumerate(words):
            if script := self._script_at(words, index):
                self._scripts_left -= 1
                if depth < _DEEPEST_SCRIPT and self._scripts_left >= 0:
                    self._run_script(script, invocation, index + 1 < len(words), depth + 1)
                return
            following = words[index + 1].text if index + 1 < len(words) else ""
            if named := _server_name(word.text, following):
                name, length = named
                program, is_dynamo = words[index + length - 1], following.startswith("dynamo.")
                arguments = words[index + length :]
                server = self._server(program.saying(name), is_dynamo, arguments, invocation)
                self._known.append(server)
                return
        if len(self._others) < _MOST_SERVERS and any(w.text.startswith("--model") for w in words):
            first = next(n for n, word in enumerate(words) if word.text.startswith("-"))
            server = self._server(words[0].saying(""), False, words[first:], invocation)
            self._others.append(server._replace(is_opaque=True))

    def _run_script(
        self, script: Script, caller: Invocation, has_arguments: bool, depth: int
    ) -> None:
        variables = dict(caller.variables)
        if has_arguments:
            variables |= dict.fromkeys("123456789@*", (caller.words[-1].saying(UNKNOWN),))
        for inner in invocations(script, variables):
            is_optional = inner.is_optional or caller.is_optional
            may_repeat = inner.may_repeat or caller.may_repeat
            self.run(Invocation(inner.words, inner.variables, is_optional, may_repeat), depth)

    def _script_at(self, words: Sequence[Fact], index: int) -> Script | None:
        """The script that a word is or names: the text after `sh -c`, or a mounted file."""
        word = words[index]
        if word.text.endswith(".sh") and words[0].text not in ("chmod", "cp", "cat"):
            return self._files.get(word.text.rpartition("/")[2])
        if index > 1 and _TAKES_A_SCRIPT.fullmatch(words[index - 1].text):
            shells = (_SHELL.fullmatch(other.text) for other in words[max(index - 6, 0) : index])
            if any(shells):
                return self._inline.get(word) or Script(word.text, word.path, word.line)
        return None

    def _server(
        self, program: Fact, is_dynamo: bool, arguments: list[Fact], invocation: Invocation
    ) -> Server:
        before = invocation.words[: len(invocation.words) - len(arguments)]
        flags, is_opaque = _flags(arguments, is_module=any(w.text == "-m" for w in before[-2:]))
        for values in list(flags.values()) if self._files else ():
            if file := self._files.get(values[-1].text.rpartition("/")[2]):
                for key, value in _settings(file):
                    flags.setdefault(key, [value])  # the command line wins
        configs = (v.text.rpartition("/")[2] for v in flags.get("config", ()) if v.text)
        is_opaque |= any(name not in self._files for name in configs)
        _, variables, is_optional, may_repeat = invocation
        own = dict(variables)
        for word in before:
            name, equals, text = word.text.partition("=")  # as in `env NAME=VALUE program`
            if equals and name.isidentifier():
                own[name] = (word.saying(text),)
        return Server(program, is_dynamo, flags, own, is_opaque, is_optional, may_repeat)


def _server_name(word: str, following: str) -> tuple[str, int] | None:
    """The server that starts at a word, and how many words name it."""
    if word == "-m":
        if following.startswith("dynamo."):
            return following.split(".")[1], 2
        if following.startswith("vllm.entrypoints.") or following == "sglang.launch_server":
            return following.partition(".")[0], 2
    program = word.rpartition("/")[2]
    if program == "trtllm-serve" and not following.startswith("disaggregated"):
        return "trtllm", 2 if following == "serve" else 1
    return (program, 2) if program in ("vllm", "sglang") and following == "serve" else None


def _flags(arguments: list[Fact], is_module: bool) -> tuple[dict[str, list[Fact]], bool]:
    """The values of each flag, and whether a variable stands where a flag would."""
    flags: dict[str, list[Fact]] = {}
    is_opaque, awaiting = False, "" if is_module else "model"  # as in `vllm serve MODEL`
    for word in arguments:
        if flag := _FLAG.fullmatch(word.text):
            name, value = flag[1].replace("_", "-"), flag[2] or ""
            flags.setdefault(name, []).append(word.saying(value[1:].strip()))
            awaiting = "" if value else name
        elif awaiting:
            flags.setdefault(awaiting, []).append(word)
            is_opaque |= bool(_MORE_FLAGS.match(f"{awaiting} {word.text}"))
            awaiting = ""
        else:
            is_opaque |= not word.is_known
    return flags, is_opaque


def _settings(file: Script) -> list[tuple[str, Fact]]:
    """The top-level keys of a configuration file, which stand for flags."""
    return [
        (
            match[1].replace("_", "-"),
            Fact(match[2], number if file.keeps_lines else file.line, file.path),
        )
        for number, line in enumerate(file.text.split("\n"), file.line)
        if (match := _CONFIG_LINE.match(line))
    ]
