"""Serves Confluent's Python serializers to the tests. peers.py describes the protocol.

Messages are in hexadecimal. Records come from and go to containers, through fastavro.
"""

import json
import sys
from typing import Any

import fastavro
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext


def serialize(url: str, topic: str, schema: Any, references: list[Any], source: str) -> list[str]:
    """Registers the schema under TOPIC-value."""
    declared = Schema(json.dumps(schema), "AVRO", [SchemaReference(**it) for it in references])
    context = SerializationContext(topic, MessageField.VALUE)
    with SchemaRegistryClient({"url": url}) as client, open(source, "rb") as file:
        serializer = AvroSerializer(client, declared)
        return [serializer(it, context).hex() for it in fastavro.reader(file)]


def deserialize(url: str, topic: str, messages: list[str], schema: Any, target: str) -> None:
    """The registry alone says how to read. `schema` is for writing the container."""
    context = SerializationContext(topic, MessageField.VALUE)
    with SchemaRegistryClient({"url": url}) as client, open(target, "wb") as file:
        deserializer = AvroDeserializer(client)
        fastavro.writer(file, schema, [deserializer(bytes.fromhex(it), context) for it in messages])


COMMANDS: dict[str, Any] = {"serialize": serialize, "deserialize": deserialize}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        command = COMMANDS[request.pop("command")]
        try:
            reply = {"result": command(**request)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
