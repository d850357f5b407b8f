"""Block codecs. Python has no snappy or Zstandard, so those come from their C libraries."""

import bz2
import ctypes
import lzma
import zlib
from collections.abc import Callable
from ctypes import byref, c_size_t, create_string_buffer

_snappy = ctypes.CDLL("libsnappy.so.1")
_zstd = ctypes.CDLL("libzstd.so.1")
_zstd.ZSTD_compress.restype = _zstd.ZSTD_decompress.restype = ctypes.c_ssize_t
_ZSTD_OUTPUT_TOO_SMALL = -70


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "big")


def _to_snappy(data: bytes) -> bytes:
    size = c_size_t(2 * len(data) + 64)
    out = create_string_buffer(size.value)
    assert _snappy.snappy_compress(data, c_size_t(len(data)), out, byref(size)) == 0
    return out.raw[: size.value] + _checksum(data)


def _from_snappy(stored: bytes) -> bytes:
    size, stored_size = c_size_t(), c_size_t(len(stored) - 4)
    assert _snappy.snappy_uncompressed_length(stored, stored_size, byref(size)) == 0
    out = create_string_buffer(size.value)
    assert _snappy.snappy_uncompress(stored, stored_size, out, byref(size)) == 0
    assert stored[-4:] == _checksum(out.raw)
    return out.raw


def _to_zstandard(data: bytes) -> bytes:
    """With no checksum, as most writers have it."""
    out = create_string_buffer(2 * len(data) + 64)
    size = _zstd.ZSTD_compress(out, c_size_t(len(out)), data, c_size_t(len(data)), 1)
    assert size > 0
    return out.raw[:size]


def _from_zstandard(stored: bytes, room: int = 1 << 18) -> bytes:
    out = create_string_buffer(room)
    size = _zstd.ZSTD_decompress(out, c_size_t(room), stored, c_size_t(len(stored)))
    if size == _ZSTD_OUTPUT_TOO_SMALL:
        return _from_zstandard(stored, 4 * room)
    assert size >= 0
    return out.raw[:size]


_BOTH_WAYS: dict[str, tuple[Callable[[bytes], bytes], Callable[[bytes], bytes]]] = {
    "null": (bytes, bytes),
    "deflate": (lambda it: zlib.compress(it, wbits=-15), lambda it: zlib.decompress(it, -15)),
    "snappy": (_to_snappy, _from_snappy),
    "zstandard": (_to_zstandard, _from_zstandard),
    "bzip2": (lambda it: bz2.compress(it, 1), bz2.decompress),
    "xz": (lambda it: lzma.compress(it, preset=0), lzma.decompress),
}
CODECS = tuple(_BOTH_WAYS)


def compress(codec: str, data: bytes) -> bytes:
    return _BOTH_WAYS[codec][0](data)


def decompress(codec: str, stored: bytes) -> bytes:
    return _BOTH_WAYS[codec][1](stored)
