"""Draws random programs from Grammar/python.gram, heeding neither its checks nor its targets."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

GRAMMAR = Path(__file__).resolve().parents[2] / "Grammar" / "python.gram"

# A word, or an operator of the notation with its operands.
Item = str | tuple[str, list["Item"]]

SAMPLES = {
    "NAME": "a b c x a b c x _ match case type lazy é ﬁ ª r s print",
    "NUMBER": "0 1 2 1 2 1_0 0x1F 0o7 0b1 1.5 .5 1e3 1e16 1e-5 1E400 2j 1.5J 00 " + "9" * 20,
    "STRING": r"""'a' "b" '' u'c' U'c' r'\d' b'a' Rb'\'' 'é' b'é' '''a⏎b''' "it's" '\n\x41\101\q'
        '\N{BULLET}' '\N{nope}' '\ud800' '\U00110000' '\x4' b'\777\u12' 'a\⏎b' '\⏎' '#'
        "\"#" '\'' '''#'#''' """,
    "TEXT": r"a b·c é {{ }} \n \\ \x41 \N{BULLET} \x4 \⏎ # >4 = ! :",
    "TYPE_COMMENT": "#·type:·int #type:(a)·->·b",
}
# Once a program is long enough, each of these is a name.
NESTING = ("expression", "disjunction", "bitwise_or", "primary", "atom", "closed_pattern")
IGNORED = re.compile(
    r"#.*|`.*`|\{\w+\}|@\w+|\w+->\w+|\w+=\^|\w+=|\$|[\d.]*\d\.\.|\.\.(?=\w)|\b(try|recovering|mending)(?=\()"
)
# What marks an alternative that only explains a failure.
EXPLAINING = ("?", "probe")
WORD = re.compile(r"'[^']+'|%%|\w+|\S")


def read_choice(words: list[str]) -> Item:
    """`words` has the next one last."""
    alternatives: list[list[Item]] = [[]]
    while words and (word := words.pop()) not in (")", "]"):
        items = alternatives[-1]
        if word == "|":
            alternatives.append([])
        elif word in ("(", "["):
            items.append((word, [read_choice(words)]))
        elif word in ("*", "+"):
            items.append((word, [items.pop()]))
        elif word in ("%", "%%"):
            items.append((word, [items.pop(), words.pop()]))
        elif word in ("&", "!"):
            if words.pop() == "(":
                read_choice(words)
        else:
            items.append(word)
    valid = [items for items in alternatives if not any(it in EXPLAINING for it in items)]
    return "|", [(" ", items) for items in valid or [[]]]


def read_rules() -> dict[str, Item]:
    quoted = re.compile(f"('[^' ]+')|{IGNORED.pattern}")
    text = quoted.sub(lambda match: match[1] or " ", GRAMMAR.read_text())
    text = re.sub(r"(?m)^(start|operators) .*|(?<=[:(])\s*\|(?=\s)", "", text)
    _, *parts = re.split(r"(?m)^(\w+):", text)
    bodies = dict(zip(parts[::2], parts[1::2], strict=True))
    for name, tighter in zip(bodies, [*bodies][1:], strict=False):
        fixity, _, signs = bodies[name].strip().partition(" ")
        if fixity in ("boolean", "comparing", "left", "right", "prefix"):
            operation = f"({signs}) {name}" if fixity == "prefix" else f"{tighter} ({signs}) {name}"
            bodies[name] = f"{tighter} | " * 24 + operation
    bodies["expression"] = "disjunction | " * 9 + bodies["expression"]
    bodies["awaited"] = "primary | " * 12 + bodies["awaited"]
    bodies["atom"] = "NAME | " * 8 + bodies["atom"]
    return {name: read_choice(WORD.findall(body)[::-1]) for name, body in bodies.items()}


class Programs:
    def __init__(self, chance: random.Random) -> None:
        self.chance, self.rules, self.budget = chance, read_rules(), 0

    def draw(self, start: str = "statement") -> str:
        self.budget = self.chance.choice([8, 15, 30, 60])
        return self.spell(self.expand(start))

    def expand(self, item: Item) -> Iterator[str]:
        chance = self.chance
        if self.budget < 0 and item in NESTING:
            yield "NAME"
        elif self.budget < 0 and item == "statement":
            yield from ("'pass'", "NEWLINE")
        elif isinstance(item, str) and item in self.rules:
            yield from self.expand(self.rules[item])
        elif isinstance(item, str):
            self.budget -= 1
            yield item
        elif item[0] == "|":
            yield from self.expand(chance.choice(item[1]))
        elif item[0] in (" ", "("):
            for part in item[1]:
                yield from self.expand(part)
        else:
            sign, (each, *separator) = item
            extra = chance.choice([0, 0, 0, 1, 1, 2]) if self.budget > -20 else 0
            for index in range(min(extra, 1) if sign == "[" else extra + (sign != "*")):
                yield from map(str, separator * (index > 0))
                yield from self.expand(each)
            yield from map(str, separator * (sign == "%%" and chance.random() < 0.3))

    def spell(self, words: Iterator[str]) -> str:
        chance, text, depth = self.chance, "", 0
        quotes: list[str] = []
        # For each open bracket or template, whether text is being written.
        in_text = [False]
        for word in words:
            gap = "" if in_text[-1] else " " * depth if text[-1:] in "\n" else self.gap(in_text)
            if word in ("INDENT", "DEDENT"):
                depth += 1 if word == "INDENT" else -1
            elif word == "NEWLINE":
                text += chance.choice(["\n"] * 20 + ["\r\n", "  # type: ignore[a]\n", "\n\n# c\n"])
            elif word.endswith("_START"):
                quotes.append(chance.choice(["'", '"', "'''", '"""']))
                text += gap + chance.choice(["", "", "r"]) + word[0].lower() + quotes[-1]
                in_text.append(True)
            elif word.endswith("_END"):
                text += quotes.pop()
                in_text.pop()
            elif word.endswith("_MIDDLE"):
                text += self.sample("TEXT")
            elif word == "NAME" and text.endswith("!"):
                text += chance.choice("rrsax")
            elif word == "TYPE_COMMENT":
                text += gap + self.sample(word) + "\n" * (len(in_text) > 1)
            elif word != "ENDMARKER":
                text += gap + (self.sample(word) if word in SAMPLES else word.strip("'"))
                if word in ("'('", "'['", "'{'"):
                    in_text.append(False)
                elif word in ("')'", "']'", "'}'"):
                    in_text.pop()
                elif word == "':'" and in_text[-2:-1] == [True]:
                    in_text[-1] = True
        return text

    def gap(self, in_text: list[bool]) -> str:
        return self.chance.choice([" "] * 30 + (["\n", " # c\n"] if in_text[1:] else [" \\\n"]))

    def sample(self, kind: str) -> str:
        return self.chance.choice(SAMPLES[kind].split()).replace("⏎", "\n").replace("·", " ")
