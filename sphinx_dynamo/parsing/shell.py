"""Splits shell text into commands and words, with their offsets. It runs nothing and never fails.

Pages hold text that no shell accepts: `<your-namespace>`, a lone apostrophe, output between
prompts. A grammar of Bash reads such a placeholder as two redirections and loses the next line,
and `shlex` gives neither offsets nor expansions, so the tokenizer is written here.
"""

import re
from typing import Literal, NamedTuple

_BLANKS = re.compile(r"(?:[^\S\n]|\\[ \t\r]*\n|\ufeff)*(?:#.*)?")
_OPERATOR = re.compile(r";;&?|;&|&&|\|\||\|&|[;&|\n()]")
_REDIRECTION = re.compile(r"\d*(?:<<<|<<-?|[<>]&|>>|>\||<>|[<>](?!\())|&>>?")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[[^\]\s]*\])?(\+?)=")
_PLACEHOLDER = re.compile(r"<[^\W\d](?:[\w .,:/|'-]{0,80}[\w.])?>|\{\{[^{}\n]{1,200}\}\}")
_PARAMETER = re.compile(r"\$(?:[A-Za-z_]\w*|[\d@*#?$!-])")
_LITERAL = {
    False: re.compile(r"""[^\s;&|()<>'"\\$`{]+|[{$\\'"`]"""),
    True: re.compile(r'[^"\\$`<{]+|.', re.S),
}
_ESCAPE = {False: re.compile(r"\\(.)"), True: re.compile(r'\\([$`"\\])')}
_CONTINUATION = re.compile(r"\\[ \t\r]*\n")
_BRACKETS = {"}": re.compile(r"[{}\n]"), ")": re.compile(r"[()\n]")}
_FUNCTION = re.compile(r"function[ \t]+[\w:.-]+(?:[ \t]*\(\))?|[\w:.-]+[ \t]*\(\)")
_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|do|done|case|esac|[{}!])(?![^\s;&|)])"
)
_CASE_PATTERN = re.compile(r"\(?[^\n();]{1,500}\)")
_PROMPT = re.compile(r"[ \t]*(?:\([\w.-]+\) )?(?:[\w.-]+@[\w.-]+\S*[$#]|[$%❯]) ")
_DEEPEST = 30

type BlockKind = Literal["branch", "loop", "case", "function", "group", "subshell"]
_OPENS: dict[str, BlockKind] = {
    "if": "branch", "while": "loop", "until": "loop", "for": "loop", "case": "case", "{": "group",
}  # fmt: skip
_CLOSES = ("fi", "done", "esac", "}")


class Part(NamedTuple):
    """A run of a word's text that stands in the source exactly so, at `start`."""

    text: str
    start: int
    kind: Literal["literal", "expansion", "placeholder"] = "literal"
    is_quoted: bool = False


class Word(NamedTuple):
    value: str
    """Without quotes and escapes. Expansions and placeholders stay as written."""
    start: int
    end: int
    parts: tuple[Part, ...]

    @property
    def is_literal(self) -> bool:
        return all(part.kind == "literal" for part in self.parts)

    def offset(self, index: int) -> int:
        """Where the character `value[index]` is in the source."""
        for part in self.parts:
            if index < len(part.text):
                return part.start + index
            index -= len(part.text)
        return self.end


class Assignment(NamedTuple):
    name: str
    values: tuple[Word, ...]
    """One word, unless it is an array."""
    is_array: bool = False
    appends: bool = False


class Redirection(NamedTuple):
    operator: str
    """As written, with its descriptor: `>`, `2>>`, `<<`."""
    target: Word
    """The file. For a here-document, its text."""


class Block(NamedTuple):
    kind: BlockKind
    start: int


class Command(NamedTuple):
    words: tuple[Word, ...]
    assignments: tuple[Assignment, ...]
    """Those before the program, or the arguments of `export`, `local` and the like."""
    redirections: tuple[Redirection, ...]
    blocks: tuple[Block, ...]
    """What encloses it, outermost first. A command substitution is a subshell."""
    before: str
    after: str
    """The operators on either side, such as `&&`, `|`, `&` or a line feed."""


def parse_shell(text: str) -> list[Command]:
    """The simple commands in order. Those in a `$(...)` come before the one that holds it."""
    parser = _Parser(text)
    parser.read_commands()
    return parser.commands


def without_output(session: str) -> str:
    """A console session with spaces in place of its prompts and output; other text as it is."""
    lines = session.split("\n")
    if not any(map(_PROMPT.match, lines)):
        return session
    continues = False
    for number, line in enumerate(lines):
        prompt = re.match(r"(?:> )?", line) if continues else _PROMPT.match(line)
        start = prompt.end() if prompt else len(line)
        lines[number] = " " * start + line[start:]
        continues = lines[number].rstrip().endswith(("\\", "|", "&&"))
    return "\n".join(lines)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.commands: list[Command] = []
        self.blocks: list[Block] = []
        self.here_documents_end = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def read_commands(self, closer: str = "") -> None:
        """Read to the end of the text, or just past `closer`."""
        outer, operator = len(self.blocks), ""
        while self.take(_BLANKS) and self.at < len(self.text):
            start = self.at
            if self.take(_FUNCTION):
                self.open("function", start)
            elif keyword := self.take(_KEYWORD):
                self.read_keyword(keyword[0], start, outer)
                operator = ";;" if keyword[0] == "case" else ""  # a pattern follows either
            elif operator.startswith(";;") and self.take(_CASE_PATTERN):
                operator = ""
            elif (ending := self.read_command(operator, closer)) == closer != "":
                break
            elif ending == "(":
                self.read_subshell(")")
            elif ending != "\n" or self.text[start] != "\n":
                operator = ending
        del self.blocks[outer:]

    def open(self, kind: BlockKind, start: int) -> None:
        if len(self.blocks) < _DEEPEST:
            self.blocks.append(Block(kind, start))

    def read_keyword(self, keyword: str, start: int, outer: int) -> None:
        if keyword in _OPENS:
            self.open(_OPENS[keyword], start)
        elif keyword in _CLOSES and len(self.blocks) > outer:
            self.blocks.pop()
            if len(self.blocks) > outer and self.blocks[-1].kind == "function":
                self.blocks.pop()
        if keyword == "for":  # its list is kept as a command, whose program is `for`
            word = Word(keyword, start, self.at, (Part(keyword, start),))
            self.read_command("", "", word)
        while keyword == "case" and self.take(_BLANKS) and (word := self.read_word("")).value:
            if word.value == "in":
                break

    def read_subshell(self, closer: str) -> None:
        if len(self.blocks) < _DEEPEST:
            self.open("subshell", self.at)
            self.read_commands(closer)
            self.blocks.pop()

    def read_command(self, before: str, closer: str, *program: Word) -> str:
        """Read one command, and return the operator that ends it."""
        words, after = list(program), ""
        assignments: list[Assignment] = []
        redirections: list[Redirection] = []
        while not after and self.take(_BLANKS) and self.at < len(self.text):
            declares = not words or words[0].value in ("export", "local", "readonly", "declare")
            if closer == "`" and self.text[self.at] == "`":
                after, self.at = "`", self.at + 1
            elif not _PLACEHOLDER.match(self.text, self.at) and (sign := self.take(_REDIRECTION)):
                redirections.append(self.read_redirection(sign[0], closer))
            elif operator := self.take(_OPERATOR):
                after = operator[0]
                if after == "\n":
                    self.at = max(self.at, self.here_documents_end)
            elif declares and (name := self.take(_ASSIGNMENT)):
                assignments.append(self.read_assignment(name, closer))
            else:
                words.append(self.read_word(closer))
        if words or assignments or redirections:
            parts = tuple(words), tuple(assignments), tuple(redirections), tuple(self.blocks)
            self.commands.append(Command(*parts, before, after))
        return after

    def read_assignment(self, name: re.Match[str], closer: str) -> Assignment:
        if not self.text.startswith("(", self.at):
            return Assignment(name[1], (self.read_word(closer),), appends=bool(name[2]))
        self.at += 1
        values = []
        while self.take(_BLANKS) and self.at < len(self.text):
            if (word := self.read_word(closer)).end > word.start:
                values.append(word)
                continue
            self.at += 1
            if self.text[word.start] != "\n":
                break
        return Assignment(name[1], tuple(values), is_array=True, appends=bool(name[2]))

    def read_redirection(self, operator: str, closer: str) -> Redirection:
        self.take(_BLANKS)
        word = self.read_word(closer)
        if operator.lstrip("0123456789") not in ("<<", "<<-") or not word.value:
            return Redirection(operator, word)
        line_end = self.text.find("\n", self.at) + 1 or len(self.text)
        start = max(line_end, self.here_documents_end)
        last = re.compile(rf"^[ \t]*{re.escape(word.value)}[ \t\r]*$\n?|\Z", re.M)
        end, self.here_documents_end = next(last.finditer(self.text, start)).span()
        body = Part(self.text[start:end], start, is_quoted=True)
        return Redirection(operator, Word(body.text, start, end, (body,)))

    def read_word(self, closer: str) -> Word:
        text, start, is_quoted = self.text, self.at, False
        parts: list[Part] = []
        while (at := self.at) < len(text) and not (character := text[at]) == closer == "`":
            if character == '"' and (is_quoted or text.find('"', at + 1) > 0):
                is_quoted, self.at = not is_quoted, at + 1
            elif character == "'" and not is_quoted and (end := text.find("'", at + 1)) > 0:
                parts.append(Part(text[at + 1 : end], at + 1, is_quoted=True))
                self.at = end + 1
            elif character == "\\" and self.take(_CONTINUATION):
                continue
            elif character == "\\" and (escaped := self.take(_ESCAPE[is_quoted])):
                parts.append(Part(escaped[1], at + 1, is_quoted=True))
            elif character in "<{" and self.take(_PLACEHOLDER):
                parts.append(Part(text[at : self.at], at, "placeholder", is_quoted))
            elif character in "$`<>" and self.skip_expansion(is_quoted):
                parts.append(Part(text[at : self.at], at, "expansion", is_quoted))
            elif literal := self.take(_LITERAL[is_quoted]):
                parts.append(Part(literal[0], at, is_quoted=is_quoted))
            else:
                break
        return Word("".join(part.text for part in parts), start, self.at, tuple(parts))

    def skip_expansion(self, is_quoted: bool) -> bool:
        """Move past a variable, arithmetic or a substitution, if one starts here."""
        opening = self.text[self.at : self.at + 3]
        if opening.startswith(("${", "$((")):
            closer, depth = "}" if opening[1] == "{" else ")", 0
            for bracket in _BRACKETS[closer].finditer(self.text, self.at):
                depth += -1 if bracket[0] == closer else 1
                if depth == 0 or bracket[0] == "\n":
                    self.at = bracket.end() if depth == 0 else bracket.start()
                    return True
            self.at = len(self.text)
        elif opening.startswith("$(") or (
            opening[1:2] == "(" and opening[0] in "<>" and not is_quoted
        ):
            self.at += 2
            self.read_subshell(")")
        elif opening[0] == "`" and self.text.find("`", self.at + 1) > 0:
            self.at += 1
            self.read_subshell("`")
        else:
            return bool(self.take(_PARAMETER))
        return True
