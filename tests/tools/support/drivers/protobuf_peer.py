"""Serves Google's Protobuf runtime to the tests. peers.py describes the protocol.

Every request names a descriptor set and a message type in it. Messages are in hexadecimal.
"""

import json
import math
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field

TIMESTAMP = "google.protobuf.Timestamp"
VARINT, FIXED64, SIZED, GROUP_START, GROUP_END, FIXED32 = range(6)
DEEPEST = 4
# The Avro type of each kind of whole number, its bits, and whether it has a sign.
WHOLE = {
    Field.CPPTYPE_INT32: ("int", 32, True),
    Field.CPPTYPE_INT64: ("long", 64, True),
    Field.CPPTYPE_UINT32: ("long", 32, False),
    Field.CPPTYPE_UINT64: ("decimal(20,0)", 64, False),
}
WIRES = {
    **dict.fromkeys((Field.TYPE_DOUBLE, Field.TYPE_FIXED64, Field.TYPE_SFIXED64), FIXED64),
    **dict.fromkeys((Field.TYPE_FLOAT, Field.TYPE_FIXED32, Field.TYPE_SFIXED32), FIXED32),
    **dict.fromkeys((Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_MESSAGE), SIZED),
    Field.TYPE_GROUP: GROUP_START,
}


def load(descriptors: str, name: str) -> Any:
    pool = descriptor_pool.DescriptorPool()
    files = descriptor_pb2.FileDescriptorSet.FromString(Path(descriptors).read_bytes()).file
    for file in files:
        pool.AddSerializedFile(file.SerializeToString())
    names = [file.name for file in files]
    if hasattr(message_factory, "GetMessageClassesForFiles"):
        return message_factory.GetMessageClassesForFiles(names, pool)[name]
    return message_factory.MessageFactory(pool).GetMessages(names)[name]


def is_repeated(field: Any) -> bool:
    return bool(field.is_repeated if hasattr(field, "is_repeated") else field.label == 3)


def is_required(field: Any) -> bool:
    return bool(field.is_required if hasattr(field, "is_required") else field.label == 2)


def is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def is_closed(enum: Any) -> bool:
    return bool(enum.is_closed if hasattr(enum, "is_closed") else enum.file.syntax == "proto2")


def fields_of(type_: Any) -> list[Any]:
    return [*type_.fields, *type_.file.pool.FindAllExtensions(type_)]


def get(message: Any, field: Any) -> Any:
    return message.Extensions[field] if field.is_extension else getattr(message, field.name)


def scalar(random: Random, field: Any) -> Any:
    if field.cpp_type in WHOLE:
        _, bits, signed = WHOLE[field.cpp_type]
        pattern = random.choice([0, -1, 1 << bits - 1, random.getrandbits(random.randint(1, bits))])
        return int.from_bytes((pattern % (1 << bits)).to_bytes(bits // 8), signed=signed)
    if field.enum_type:
        undeclared = [] if is_closed(field.enum_type) else [77, -(1 << 31)]
        return random.choice([it.number for it in field.enum_type.values] + undeclared)
    size = random.choice([0, 1, 1, 5, 63, 64, 128, 300])
    if field.type == Field.TYPE_STRING:
        return "".join(random.choices("ab \0é€😀", k=size))
    if field.type == Field.TYPE_BYTES:
        return random.randbytes(size)
    if field.type == Field.TYPE_BOOL:
        return random.random() < 0.5
    return random.choice([0.0, -0.0, math.nan, -math.inf, random.uniform(-1e9, 1e9)])


def fill_field(random: Random, message: Any, field: Any, depth: int) -> None:
    held = get(message, field)
    if is_map(field):
        key, value = field.message_type.fields
        for _ in range(random.randrange(4)):
            if value.message_type:
                fill(random, held[scalar(random, key)], depth + 1)
            else:
                held[scalar(random, key)] = scalar(random, value)
    elif is_repeated(field) and field.message_type:
        for _ in range(random.randrange(3)):
            fill(random, held.add(), depth + 1)
    elif is_repeated(field):
        held.extend([scalar(random, field) for _ in range(random.choice([1, 2, 3, 3, 3, 70]))])
    elif field.message_type:
        held.SetInParent()
        fill(random, held, depth + 1)
    elif field.is_extension:
        message.Extensions[field] = scalar(random, field)
    else:
        setattr(message, field.name, scalar(random, field))


def fill(random: Random, message: Any, depth: int = 0) -> Any:
    if message.DESCRIPTOR.full_name == TIMESTAMP:
        message.seconds = random.choice([0, -1, -62135596800, random.randrange(253402300800)])
        message.nanos = random.choice([0, 999_999_999, 5000, random.randrange(10**9)])
        return message
    for field in fields_of(message.DESCRIPTOR):
        if is_required(field) or random.random() < 0.7 * (1 - depth / DEEPEST):
            fill_field(random, message, field, depth)
    return message


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def take_varint(data: bytes, at: int) -> tuple[int, int]:
    end = next(i for i in range(at, len(data)) if data[i] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * i for i, byte in enumerate(data[at:end])), end


def take_value(data: bytes, at: int, wire: int) -> tuple[bytes, int]:
    """The bytes of a value, less any length or tags, and where the next starts."""
    if wire == GROUP_START:
        end = at
        while (tag := take_varint(data, end))[0] & 7 != GROUP_END:
            end = take_value(data, tag[1], tag[0] & 7)[1]
        return data[at:end], tag[1]
    if wire == SIZED:
        size, at = take_varint(data, at)
    else:
        size = take_varint(data, at)[1] - at if wire == VARINT else 8 if wire == FIXED64 else 4
    return data[at : at + size], at + size


def tagged(number: int, wire: int, value: bytes) -> bytes:
    length = varint(len(value)) if wire == SIZED else b""
    end = varint(number << 3 | GROUP_END) if wire == GROUP_START else b""
    return varint(number << 3 | wire) + length + value + end


def respelled(random: Random, field: Any, wire: int, value: bytes) -> Iterator[bytes]:
    """One field as one or more: a message in two parts, or numbers packed in the other way."""
    if field.message_type:
        parts = scrambled(random, field.message_type, value)
        # Half of a oneof's member might be cleared, and leave a required field missing.
        whole = is_repeated(field) or field.containing_oneof
        cut = random.randint(0, len(parts))
        for some in [parts] if whole else [parts[:cut], parts[cut:]]:
            yield tagged(field.number, wire, b"".join(some))
    elif is_repeated(field) and (single := WIRES.get(field.type, VARINT)) != SIZED:
        at = 0
        while at < len(value):
            item, at = take_value(value, at, single)
            yield tagged(field.number, random.choice([single, SIZED]), item)
    else:
        yield tagged(field.number, wire, value)


def scrambled(random: Random, type_: Any, data: bytes) -> list[bytes]:
    by_number = {it.number: it for it in fields_of(type_)}
    parts: list[bytes] = []
    at = 0
    while at < len(data):
        tag, at = take_varint(data, at)
        value, at = take_value(data, at, tag & 7)
        parts += respelled(random, by_number[tag >> 3], tag & 7, value)
    random.shuffle(parts)
    return parts


def describe_value(field: Any, value: Any) -> Any:
    type_ = field.message_type
    if type_ and type_.full_name == TIMESTAMP:
        micros = value.seconds * 10**6 + value.nanos // 1000
        return {"time": f"timestamp-micros {micros}", "extra_nanos": f"int {value.nanos % 1000}"}
    if type_ and type_.file.name == "google/protobuf/wrappers.proto":
        return describe_value(type_.fields[0], value.value)
    if type_:
        return describe(value)
    if field.enum_type:
        names = [it.name for it in field.enum_type.values if it.number == value]
        return f"string {names[0] if names else str(value)!r}"
    if field.cpp_type in WHOLE:
        return f"{WHOLE[field.cpp_type][0]} {value}"
    if field.type == Field.TYPE_FLOAT:
        return f"float {struct.unpack('f', struct.pack('f', value))[0]!r}"
    kinds = {Field.TYPE_DOUBLE: "double", Field.TYPE_BOOL: "boolean", Field.TYPE_BYTES: "bytes"}
    return f"{kinds.get(field.type, 'string')} {value!r}"


def describe_field(message: Any, field: Any) -> Any:
    held = get(message, field)
    if is_map(field):
        key, value = field.message_type.fields
        if key.type == Field.TYPE_STRING:
            return {it: describe_value(value, held[it]) for it in held}
        pairs = [(describe_value(key, it), describe_value(value, held[it])) for it in held]
        return [{"key": it[0], "value": it[1]} for it in sorted(pairs, key=lambda it: it[0])]
    if is_repeated(field):
        return [describe_value(field, it) for it in held]
    if is_required(field) or not field.has_presence:
        return describe_value(field, held)
    present = message.HasExtension(field) if field.is_extension else message.HasField(field.name)
    return {"present": describe_value(field, held)} if present else None


def describe(message: Any) -> dict[str, Any]:
    return {it.name: describe_field(message, it) for it in fields_of(message.DESCRIPTOR)}


def generate(kind: Any, seed: int, count: int) -> list[str]:
    random = Random(seed)
    return [fill(random, kind()).SerializeToString(deterministic=True).hex() for _ in range(count)]


def scramble(kind: Any, seed: int, messages: list[str]) -> list[str]:
    """With the fields at every level split and shuffled."""
    random = Random(seed)
    return [
        b"".join(scrambled(random, kind.DESCRIPTOR, bytes.fromhex(it))).hex() for it in messages
    ]


def read(kind: Any, messages: list[str]) -> list[Any]:
    """What each message must be in Avro, in the form of `protos.describe`."""
    return [describe(kind.FromString(bytes.fromhex(it))) for it in messages]


COMMANDS: dict[str, Any] = {"generate": generate, "scramble": scramble, "read": read}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        command = COMMANDS[request.pop("command")]
        try:
            kind = load(request.pop("descriptors"), request.pop("name"))
            reply = {"result": command(kind, **request)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
