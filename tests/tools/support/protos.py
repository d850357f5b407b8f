"""Protobuf's wire format by hand, and seeded random .proto files."""

from dataclasses import dataclass, field
from random import Random

from support.wire import varint

KEYS = (
    *("int32", "int64", "uint32", "uint64", "sint32", "sint64", "bool", "string"),
    *("fixed32", "fixed64", "sfixed32", "sfixed64"),
)
SCALARS = (*KEYS, "float", "double", "bytes")
WELL_KNOWN = {
    "wrappers": [
        f"{it}Value"
        for it in (
            "Double",
            "Float",
            "Int64",
            "UInt64",
            "Int32",
            "UInt32",
            "Bool",
            "String",
            "Bytes",
        )
    ],
    "timestamp": ["Timestamp"],
    "duration": ["Duration"],
    "any": ["Any"],
    "struct": ["Struct", "Value"],
    "empty": ["Empty"],
    "field_mask": ["FieldMask"],
}
FIRST_LINES = {
    "proto2": 'syntax = "proto2";',
    "proto3": 'syntax = "proto3";',
    "editions": 'edition = "2023";',
}
_FILE_FEATURES = (
    "field_presence = IMPLICIT",
    "enum_type = CLOSED",
    "repeated_field_encoding = EXPANDED",
    "message_encoding = DELIMITED",
)


def tag(number: int, wire: int) -> bytes:
    return varint(number << 3 | wire)


def whole(number: int, value: int) -> bytes:
    return tag(number, 0) + varint(value % (1 << 64))


def sized(number: int, *parts: bytes | str) -> bytes:
    content = b"".join(it.encode() if isinstance(it, str) else it for it in parts)
    return tag(number, 2) + varint(len(content)) + content


def group(number: int, *parts: bytes) -> bytes:
    return tag(number, 3) + b"".join(parts) + tag(number, 4)


def unframed(stream: bytes) -> list[bytes]:
    """The messages of a stream in which each follows its length as a varint."""
    messages, at = [], 0
    while at < len(stream):
        start = next(i for i in range(at, len(stream)) if stream[i] < 0x80) + 1
        at = start + sum((byte & 0x7F) << 7 * i for i, byte in enumerate(stream[at:start]))
        assert at <= len(stream)
        messages.append(stream[start:at])
    return messages


@dataclass(frozen=True)
class File:
    text: str
    root: str  # the full name of a message to convert


@dataclass
class _Scope:
    """A message, or the file."""

    name: str
    lines: list[str] = field(default_factory=list)
    inner: list["_Scope"] = field(default_factory=list)

    def text(self) -> str:
        nested = [f"message {it.name.rpartition('.')[2]} {{\n{it.text()}}}" for it in self.inner]
        return "".join(f"{it}\n" for it in self.lines + nested)


def random_file(seed: int, syntax: str) -> File:
    return _FileMaker(Random(f"{syntax} {seed}"), syntax).file()


class _FileMaker:
    def __init__(self, random: Random, syntax: str) -> None:
        self.random = random
        self.syntax = syntax
        self.serial = 0
        self.messages: list[_Scope] = []
        self.enums: list[str] = []
        self.closed: set[str] = set()
        self.features = [it for it in _FILE_FEATURES if syntax == "editions" and self.chance(0.4)]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def name(self, start: str) -> str:
        self.serial += 1
        return f"{start}{self.serial}"

    def file(self) -> File:
        package = self.random.choice(["", "", "shop", "org.example"])
        top = _Scope(f".{package}" if package else "", [FIRST_LINES[self.syntax]])
        top.lines += [f"package {package};"] if package else []
        top.lines += [f'import "google/protobuf/{it}.proto";' for it in WELL_KNOWN]
        top.lines += [f"option features.{it};" for it in self.features]
        self.declare(top, 0)
        root = self.random.choice(top.inner)
        for message in self.messages:
            message.lines += self.body(12 if message is root else self.random.randrange(6), 0)
            if self.syntax != "proto3" and self.chance(0.4):
                self.extend(message, self.random.choice([top, *self.messages]))
        return File(top.text(), root.name[1:])

    def declare(self, scope: _Scope, depth: int) -> None:
        if depth == 0 or self.chance(0.3):
            scope.lines.append(self.enum(scope.name))
        for _ in range(self.random.randint(depth == 0, 3 - depth)):
            scope.inner.append(_Scope(f"{scope.name}.{self.name('M')}"))
            self.messages.append(scope.inner[-1])
            self.declare(scope.inner[-1], depth + 1)

    def enum(self, within: str) -> str:
        name, lines = self.name("E"), []
        closed = self.syntax == "proto2" or "enum_type = CLOSED" in self.features
        if self.syntax == "editions" and self.chance(0.5):
            closed = not closed
            lines.append(f"option features.enum_type = {'CLOSED' if closed else 'OPEN'};")
        numbers = [0, *self.random.choices([0, 1, 2, 300, -1, 2**31 - 1], k=3)]
        lines += ["option allow_alias = true;"] * (len(set(numbers)) < len(numbers))
        lines += [f"{self.name('V')} = {it};" for it in numbers]
        self.enums.append(f"{within}.{name}")
        self.closed |= {self.enums[-1]} if closed else set()
        return f"enum {name} {{ {' '.join(lines)} }}"

    def type(self) -> str:
        well_known = self.random.choice(self.random.choice(list(WELL_KNOWN.values())[:2] * 3))
        rare = self.random.choice([it for some in WELL_KNOWN.values() for it in some])
        return self.random.choice(
            [
                *self.random.choices(SCALARS, k=4),
                *(it.name for it in self.random.choices(self.messages, k=3)),
                self.random.choice(self.enums),
                f".google.protobuf.{self.random.choice([well_known, rare])}",
            ]
        )

    def body(self, count: int, depth: int) -> list[str]:
        numbers = self.random.sample([*range(1, 30), 127, 2047, 2048, 2**29 - 1], 2 * count)
        lines = []
        for _ in range(count):
            if self.chance(0.15):
                members = [self.field(numbers.pop(), "oneof", depth) for _ in range(2)]
                lines.append(f"oneof {self.name('o')} {{ {' '.join(members)} }}")
            elif self.chance(0.15):
                lines.append(self.map(numbers.pop()))
            else:
                label = self.random.choice(["implicit", "optional", "required", *["repeated"] * 2])
                lines.append(self.field(numbers.pop(), label, depth))
        return lines

    def map(self, number: int) -> str:
        key, value = self.random.choice(["string", self.random.choice(KEYS)]), self.type()
        if value in self.closed and "field_presence = IMPLICIT" in self.features:
            value = "int32"
        return f"map<{key}, {value}> {self.name('f')} = {number};"

    def extend(self, message: _Scope, place: _Scope) -> None:
        message.lines.append("extensions 100 to 110;")
        fields = [self.field(100, "extension", 0), self.field(105, "repeated", 2)]
        place.lines.append(f"extend {message.name} {{ {' '.join(fields)} }}")

    def field(self, number: int, label: str, depth: int) -> str:
        """`label` is a wish, which gives way where the syntax or the type does not allow it."""
        type_ = self.type()
        simple = type_ in SCALARS or type_ in self.enums
        # A required message that held itself could have no value.
        if (label in ("required", "implicit") and not simple) or (
            label == "implicit" and type_ in self.closed
        ):
            label = "optional"
        packable = label == "repeated" and simple and type_ not in ("string", "bytes")
        if self.syntax == "editions":
            options = self.field_features(label, simple, packable)
        else:
            options = [f"packed = {self.random.choice(['true', 'false'])}"] * packable
            options = options if self.chance(0.6) else []
        start = self.label_text(label)
        if self.syntax == "proto2" and label != "extension" and depth < 2 and self.chance(0.15):
            inner = " ".join(self.body(self.random.randrange(4), depth + 1))
            return f"{start} group {self.name('G')} = {number} {{ {inner} }}"
        listed = f" [{', '.join(options)}]" if options else ""
        return f"{start} {type_} {self.name('f')} = {number}{listed};"

    def label_text(self, label: str) -> str:
        if label == "repeated" or (label, self.syntax) == ("required", "proto2"):
            return label
        bare = label == "oneof" or self.syntax == "editions"
        return "" if bare or (label, self.syntax) == ("implicit", "proto3") else "optional"

    def field_features(self, label: str, simple: bool, packable: bool) -> list[str]:
        presences = {"implicit": "IMPLICIT", "optional": "EXPLICIT", "required": "LEGACY_REQUIRED"}
        inherited = "implicit" if "field_presence = IMPLICIT" in self.features else "optional"
        features = []
        if simple and label in presences and label != inherited:
            features.append(f"field_presence = {presences[label]}")
        if packable and self.chance(0.5):
            features.append(
                f"repeated_field_encoding = {self.random.choice(['PACKED', 'EXPANDED'])}"
            )
        if not simple and self.chance(0.5):
            encoding = self.random.choice(["DELIMITED", "LENGTH_PREFIXED"])
            features.append(f"message_encoding = {encoding}")
        return [f"features.{it}" for it in features]
