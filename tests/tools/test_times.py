"""Dates, times, timestamps and durations."""

from datetime import date
from random import Random

import pytest

from support import generate
from support.binary import duration
from support.convert import assert_both_ways, assert_spelled, packed, refused
from support.schemas import DURATION, TEMPORALS, temporal
from support.text import EPOCH, FIRST_DAY, LAST_DAY

NOON = 1709294400  # 2024-03-01T12:00:00Z


@pytest.mark.parametrize(
    ("name", "value", "spelling"),
    [
        ("date", 19783, '"2024-03-01"'),
        ("date", -1, '"1969-12-31"'),
        ("date", FIRST_DAY, '"0001-01-01"'),
        ("date", LAST_DAY, '"9999-12-31"'),
        ("time-millis", 45296007, '"12:34:56.007"'),
        ("time-millis", 0, '"00:00:00.000"'),
        ("time-micros", 86399999999, '"23:59:59.999999"'),
        ("timestamp-millis", NOON * 1000, '"2024-03-01T12:00:00.000Z"'),
        ("timestamp-millis", -1, '"1969-12-31T23:59:59.999Z"'),
        ("timestamp-millis", -62135596800000, '"0001-01-01T00:00:00.000Z"'),
        ("timestamp-micros", 253402300799999999, '"9999-12-31T23:59:59.999999Z"'),
        ("timestamp-nanos", 2**63 - 1, '"2262-04-11T23:47:16.854775807Z"'),
        ("timestamp-nanos", -(2**63), '"1677-09-21T00:12:43.145224192Z"'),
        ("local-timestamp-millis", 1, '"1970-01-01T00:00:00.001"'),
        ("local-timestamp-micros", 1, '"1970-01-01T00:00:00.000001"'),
        ("local-timestamp-nanos", 1, '"1970-01-01T00:00:00.000000001"'),
    ],
)
def test_text_in_plain_json_and_a_number_in_avro_json(name: str, value: int, spelling: str) -> None:
    assert_spelled(temporal(name), value, spelling)
    assert_spelled(temporal(name), value, str(value), "avro-json")
    assert packed(temporal(name), str(value)) == [value]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("date", FIRST_DAY - 1),
        ("date", LAST_DAY + 1),
        ("date", -(2**31)),
        ("time-millis", -1),
        ("time-millis", 86400000),
        ("time-micros", 86400000000),
        ("timestamp-millis", -62135596800001),
        ("timestamp-millis", -(2**63)),
        ("timestamp-micros", 253402300800000000),
        ("local-timestamp-micros", 2**63 - 1),
    ],
)
def test_a_value_off_the_calendar_or_clock_stays_a_number(name: str, value: int) -> None:
    assert_spelled(temporal(name), value, str(value))


def test_dates_agree_with_python_in_every_year() -> None:
    starts = [date(year, month, 1) for year in range(1, 10000) for month in (1, 3)]
    days = [(it - EPOCH.date()).days - back for it in starts for back in (0, 1)]
    assert_both_ways(temporal("date"), [*days, *range(10000, 11500)], ["json"])


@pytest.mark.parametrize("name", TEMPORALS)
def test_random_values_agree_with_python(name: str) -> None:
    assert_both_ways(temporal(name), generate.values(Random(name), temporal(name), 1000))


@pytest.mark.parametrize(
    ("source", "millis"),
    [
        ("2024-03-01T12:00:00Z", 0),
        ("2024-03-01 12:00:00Z", 0),
        ("2024-03-01T12:00:00.5Z", 500),
        ("2024-03-01T12:00:00.123000000000Z", 123),
        ("2024-03-01T17:30:00+05:30", 0),
        ("2024-02-29T23:00:00-13:00", 0),
        ("2024-03-01T12:00:00-00:00", 0),
    ],
)
def test_other_spellings_of_a_timestamp(source: str, millis: int) -> None:
    assert packed(temporal("timestamp-millis"), f'"{source}"') == [NOON * 1000 + millis]


def test_a_timestamp_with_no_zone_needs_assume_utc() -> None:
    schema, source = temporal("timestamp-millis"), '"2024-03-01T12:00:00"'
    refused(schema, source, says="--assume-utc")
    assert (
        packed(schema, source + ' "2024-03-01T13:00:00+01:00"', "--assume-utc") == [NOON * 1000] * 2
    )


@pytest.mark.parametrize(
    ("name", "source", "says"),
    [
        ("date", "2023-02-29", "not a valid"),
        ("date", "1900-02-29", "not a valid"),
        ("date", "2024-04-31", "not a valid"),
        ("date", "2024-13-01", "not a valid"),
        ("date", "2024-01-00", "not a valid"),
        ("date", "2024-3-1", "such as 2024-03-01"),
        ("date", "2024-03-01T12:00:00Z", "not a valid"),
        ("date", "", "not a valid"),
        ("time-millis", "24:00:00", "not a valid"),
        ("time-millis", "12:60:00", "not a valid"),
        ("time-millis", "12:00:00.", "not a valid"),
        ("time-millis", "12:00:00.0001", "lose digits"),
        ("timestamp-micros", "2024-03-01T12:00:00.0000001Z", "lose digits"),
        ("timestamp-nanos", "2024-03-01T12:00:00.0000000001Z", "lose digits"),
        ("timestamp-nanos", "2262-04-11T23:47:16.854775808Z", "range"),
        ("timestamp-nanos", "1677-09-21T00:12:43.145224191Z", "range"),
        ("timestamp-millis", "2024-03-01T12:00:00+25:00", "not a valid"),
        ("timestamp-millis", "2024-03-01T12:00:00Zx", "not a valid"),
        ("local-timestamp-millis", "2024-03-01T12:00:00+01:00", "time zone"),
    ],
)
def test_an_impossible_or_lossy_time_is_refused(name: str, source: str, says: str) -> None:
    refused(temporal(name), f'"{source}"', says=says)


def test_a_duration_is_an_object_of_three_unsigned_numbers() -> None:
    assert_spelled(DURATION, duration(1, 2, 2**32 - 1), '{"months":1,"days":2,"millis":4294967295}')
    assert packed(DURATION, '{ "millis": 3, "months": 1, "days": 2 }') == [duration(1, 2, 3)]
    assert_both_ways(DURATION, generate.values(Random(1), DURATION, 100))


@pytest.mark.parametrize(
    "source",
    [
        '{"months":1,"days":2}',
        '{"months":1,"days":2,"millis":3,"years":4}',
        '{"months":1,"days":2,"days":3}',
        '{"months":-1,"days":2,"millis":3}',
        '{"months":4294967296,"days":2,"millis":3}',
    ],
)
def test_a_malformed_duration_is_refused(source: str) -> None:
    refused(DURATION, source)
