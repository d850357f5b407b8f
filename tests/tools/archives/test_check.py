"""avro-check: what it reports, and what a repair saves."""

from pathlib import Path
from random import Random

import pytest

from archives.common import OTHER_SYNC, archive, check, flipped, opened, series
from support.binary import long, sized
from support.codecs import CODECS
from support.container import Container, block, build, header
from support.samples import ROW, ROW_FLAGS, row_json, rows
from support.schemas import inline, record
from support.tools import BAD_DATA, BAD_USAGE, IO_FAILED, files_here, fp, pack, write


def repaired(data: bytes) -> list[object]:
    check("--repair", write("in.avro", data), "-o", "out.avro").fails(BAD_DATA, "saved")
    assert Path("in.avro").read_bytes() == data
    return opened("out.avro").values


def test_a_sound_file_is_described() -> None:
    path = archive("a.avro", 25)
    assert check("--json", path).ok().values == [
        {
            "file": "a.avro",
            "ok": True,
            "records": 25,
            "blocks": 3,
            "codec": "snappy",
            "checksums": True,
            "bytes": path.stat().st_size,
            "uncompressed_bytes": len(opened(path).payload),
            "fingerprint": fp(path).ok().text.split()[0],
            "damage": [],
        }
    ]
    assert check(path).ok().text.startswith("a.avro: ok, 25 records in 3 blocks, snappy, ")


@pytest.mark.parametrize("codec", CODECS)
def test_a_missing_checksum_is_pointed_out(codec: str) -> None:
    ours = pack(*ROW_FLAGS, "--codec", codec, stdin=row_json(3)).ok().stdout
    assert ("no checksum" in check(stdin=ours).ok().text) == (codec in ("null", "deflate"))


def test_zstandard_from_others_may_have_no_checksum() -> None:
    assert "no checksum" in check(archive("a.avro", 3, 0, "zstandard")).ok().text


def test_records_are_verified_too() -> None:
    data = header(ROW, "snappy") + block(1, long(1) + sized(b"\xff"), "snappy")
    assert "field name" in check(stdin=data).fails(BAD_DATA).text


def test_a_block_of_very_many_records_is_verified_to_its_end() -> None:
    count = 1 << 19
    data = header("boolean") + block(count, bytes(count)) + block(count, bytes(count - 1) + b"\x02")
    (report,) = check("--json", stdin=data).fails(BAD_DATA).values
    assert (report["records"], report["damage"][0]["records"]) == (count, count)


def test_one_bad_file_does_not_hide_the_rest() -> None:
    names = ["missing", write("empty", ""), write("text", "{}"), archive("a.avro", 1)]
    reports = check("--json", *names).fails(IO_FAILED, "3 files").values
    assert [it["ok"] for it in reports] == [False, False, False, True]


@pytest.mark.parametrize("codec", ["null", "snappy"])
def test_a_cut_at_every_byte(codec: str) -> None:
    data = build(ROW, rows(12), codec, per_block=4)
    whole = Container(data)
    names = [write(f"{size}.avro", data[:size]) for size in range(len(data))]
    reports = check("--json", *names).fails(BAD_DATA).values
    for size, report in zip(range(len(data)), reports, strict=True):
        ends = [it for it in (whole.header_size, *(it.end for it in whole.blocks)) if it <= size]
        assert report["ok"] == (size in ends)
        assert report["records"] == 4 * len(ends[1:])
        if ends and not report["ok"]:
            assert [(it["start"], it["end"]) for it in report["damage"]] == [(ends[-1], size)]


@pytest.mark.parametrize("bits", [0x01, 0x02, 0x80, 0xFF])
def test_a_flip_at_every_byte_costs_at_most_its_block(bits: int) -> None:
    data = build(ROW, rows(12), "snappy", per_block=3)
    places = [(at, it) for it in Container(data).blocks for at in range(it.start, it.end)]
    names = [write(f"{at}.avro", flipped(data, at, bits)) for at, _ in places]
    reports = check("--json", *names).fails(BAD_DATA).values
    for (at, hit), report in zip(places, reports, strict=True):
        in_marker = at >= hit.end - 16
        assert report["records"] == (12 if in_marker else 9)
        ranges = [(it["start"], it["end"]) for it in report["damage"]]
        assert ranges == [(hit.end - 16 if in_marker else hit.start, hit.end)]


@pytest.mark.parametrize("seed", range(12))
def test_repair_saves_every_untouched_block_and_invents_nothing(seed: int) -> None:
    random = Random(seed)
    data = build(ROW, rows(600), random.choice(["snappy", "bzip2", "xz"]), per_block=10)
    blocks = Container(data).blocks
    hit = sorted(random.sample(range(0, len(blocks), 2), 5), reverse=True)
    for number in hit:
        at = random.randrange(blocks[number].start + 3, blocks[number].end - 30)
        data = data[:at] + random.randbytes(random.choice([0, 9, 70_000])) + data[at + 8 :]
    assert repaired(data) == [it for i, it in enumerate(rows(600)) if i // 10 not in hit]


@pytest.mark.parametrize("codec", ["null", "zstandard"])
def test_a_run_of_damage_into_a_marker_condemns_a_block_with_no_checksum(codec: str) -> None:
    schema, random = record("R", v="bytes"), Random(1)
    values = [{"v": random.randbytes(40)} for _ in range(3)]
    data = build(schema, values, codec, per_block=1)
    marker = Container(data).blocks[1].end - 16
    assert repaired(data[: marker - 4] + bytes(8) + data[marker + 4 :]) == [values[0], values[2]]


def test_repair_goes_on_in_a_container_joined_after_a_cut() -> None:
    second = build(ROW, rows(5, 20), "null", sync=OTHER_SYNC)
    first = build(ROW, rows(20), "snappy", per_block=10)
    assert repaired(first[:-20] + second) == rows(10) + rows(5, 20)


def test_repair_goes_on_past_a_joined_header_that_is_cut() -> None:
    last = build(ROW, rows(5, 5), sync=OTHER_SYNC)
    assert repaired(build(ROW, rows(5)) + header(ROW)[:30] + last) == rows(10)


def test_repair_of_a_sound_file_copies_it() -> None:
    source = archive("a.avro", 25, meta={"owner": b"me"})
    check("--repair", source, "-o", "out.avro").ok()
    saved = opened("out.avro")
    assert (saved.values, saved.user_meta) == (rows(25), {"owner": b"me"})


def test_repair_needs_a_header() -> None:
    cut = write("cut.avro", header(ROW)[:30])
    check("--repair", cut, "-o", "out.avro").fails(BAD_DATA, "nothing was saved")
    check("--repair", "missing", "-o", "out.avro").fails(IO_FAILED, "nothing was saved")
    assert files_here() == ["cut.avro"]


@pytest.mark.parametrize("flags", [(), ("-o", "a.avro")])
def test_repair_never_changes_its_input(flags: tuple[str, ...]) -> None:
    torn = write("a.avro", build(ROW, rows(5))[:-1])
    check("--repair", torn, *flags).fails(BAD_USAGE)
    assert torn.read_bytes() == build(ROW, rows(5))[:-1]


@pytest.mark.parametrize("codec", ["null", "snappy"])
@pytest.mark.parametrize("count", [4, 300_000])
def test_invalid_text_costs_only_its_record(codec: str, count: int) -> None:
    good, bad = sized("ok"), sized(b"\xff")
    mixed = block(count + 3, bad + good * (count - 1) + bad + good + bad, codec)
    sound = block(1, sized("whole"), codec)
    data = header("string", codec) + sound + mixed + mixed + sound
    (report,) = check("--json", stdin=data).fails(BAD_DATA).values
    assert report["records"] == 2 * count + 2
    assert [it["records"] for it in report["damage"]] == [3, 3]
    check("--repair", "-o", "out.avro", stdin=data).fails(BAD_DATA, f"saved {2 * count + 2} ")
    assert opened("out.avro").payload == sized("whole") + good * 2 * count + sized("whole")


@pytest.mark.parametrize("tail", [b"", sized("ok") + b"x"])
def test_invalid_text_in_a_block_of_bad_structure_costs_it_all(tail: bytes) -> None:
    broken = block(3, sized("ok") + sized(b"\xff") + tail)
    assert repaired(header("string") + broken + block(1, sized("whole"))) == ["whole"]


def test_repair_of_joined_schemas_takes_the_flags_that_it_suggests() -> None:
    narrow, ids = record("Row", id="long"), [{"id": i} for i in range(20)]
    second = build(narrow, ids[10:], sync=OTHER_SYNC)
    source = write("in.avro", build(ROW, rows(20), "snappy", per_block=10)[:-20] + second)
    repair = ("--repair", source, "-o", "out.avro")
    check(*repair).fails(BAD_DATA, "--roll-schemas", "--reader-schema")
    assert files_here() == ["in.avro"]
    check(*repair, "--roll-schemas").fails(BAD_DATA, "saved 20 records")
    assert sorted((opened(it).values for it in series()), key=str) == [rows(10), ids[10:]]
    check(*repair, "--reader-schema", inline(narrow)).fails(BAD_DATA, "saved 20 records")
    assert opened("out.avro").values == ids
    check(source, "--roll-schemas").fails(BAD_USAGE, "--repair")


@pytest.mark.parametrize("joined", [False, True])
def test_an_unknown_codec_is_not_damage_and_is_not_repaired(joined: bool) -> None:
    before = build(ROW, rows(5), sync=OTHER_SYNC) if joined else b""
    source = write("in.avro", before + header(ROW, "lzma") + block(7, b"packed") * 2)
    text = check(source).fails(BAD_DATA, "unknown codec").text
    assert "NOT CHECKED" in text and '"lzma"' in text and "damaged" not in text.lower()
    (report,) = check("--json", source).fails(BAD_DATA).values
    assert (report["ok"], report["damage"], report["unknown_codec"]) == (False, [], "lzma")
    check("--repair", source, "-o", "out.avro").fails(BAD_DATA, 'unknown codec "lzma"')
    assert files_here() == ["in.avro"]
