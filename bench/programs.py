"""The command lines of avrokit and its peers. Each reads a file and writes to standard output."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]

CODECS = ("null", "snappy", "deflate", "zstandard")
PEER_SOURCES = Path(__file__).resolve().parent / "peers"
JARS = (
    "avro-1*",
    "commons-compress-*",
    "commons-io-*",
    "commons-lang3-*",
    "jackson-annotations-*",
    "jackson-core-2*",
    "jackson-databind-*",
    "slf4j-api-*",
    "snappy-java-*",
    "zstd-jni-*",
)


@dataclass(frozen=True)
class Program:
    name: str
    cat: Callable[[Path], Command]
    # Takes the schema, the JSON and the codec.
    pack: Callable[[Path, Path, str], Command] | None
    codecs: tuple[str, ...] = CODECS
    # Packs only the specification's JSON, with its tagged unions.
    needs_avro_json: bool = False

    def tool(self, name: str) -> Path:
        """Another program from the same directory."""
        return Path(self.cat(Path())[0]).with_name(name)


def avrokit(tools: Path) -> Program:
    return Program(
        "avrokit",
        lambda avro: [tools / "avro-cat", avro],
        lambda schema, text, codec: [tools / "avro-pack", "-s", schema, "--codec", codec, text],
    )


def with_cat_and_pack(
    name: str, start: Command, codecs: tuple[str, ...] = CODECS, *, needs_avro_json: bool = False
) -> Program:
    return Program(
        name,
        lambda avro: [*start, "cat", avro],
        lambda schema, text, codec: [*start, "pack", schema, text, codec],
        codecs,
        needs_avro_json,
    )


def python_peer(name: str, prefix: Path, codecs: tuple[str, ...] = CODECS) -> Program | None:
    if not any(prefix.glob(f"lib/python3*/site-packages/{name}")):
        return None
    start: Command = [prefix / "bin/python", PEER_SOURCES / f"with_{name}.py"]
    return with_cat_and_pack(name, start, codecs)


def java(prefix: Path, scratch: Path) -> Program | None:
    folder = next(prefix.glob("lib/python3*/site-packages/pyspark/jars"), None)
    if not folder or not shutil.which("javac"):
        return None
    path = ":".join(str(jar) for pattern in JARS for jar in folder.glob(pattern))
    subprocess.run(
        ["javac", "-cp", path, "-d", scratch, PEER_SOURCES / "WithJava.java"], check=True
    )
    start: Command = ["java", "-cp", f"{path}:{scratch}", "WithJava"]
    return with_cat_and_pack("java", start, needs_avro_json=True)


def avrocat() -> Program | None:
    if not shutil.which("avrocat"):
        return None
    return Program("avrocat", lambda avro: ["avrocat", avro], None, CODECS[:3])


def find_peers(prefix: Path | None, scratch: Path) -> dict[str, Program | None]:
    """Every peer by name, with None for one that is not installed."""
    return {
        "polars": python_peer("polars", prefix, CODECS[:3]) if prefix else None,
        "java": java(prefix, scratch) if prefix else None,
        "fastavro": python_peer("fastavro", prefix) if prefix else None,
        "avrocat": avrocat(),
    }
