"""Reads the kinds of CBOR item that a cache entry holds, and refuses text that is not UTF-8, as RFC 8949 asks."""

import io

UNSIGNED, BYTES, TEXT, ARRAY, MAP = 0, 2, 3, 4, 5


def _item(stream):
    kind, count = divmod(stream.read(1)[0], 32)
    if count >= 24:
        count = int.from_bytes(stream.read({24: 1, 25: 2, 26: 4, 27: 8}[count]))
    if kind == UNSIGNED:
        return count
    if kind == ARRAY:
        return [_item(stream) for _ in range(count)]
    if kind == MAP:
        return {_item(stream): _item(stream) for _ in range(count)}
    content = stream.read(count)
    assert kind in (BYTES, TEXT)
    assert len(content) == count
    return content.decode() if kind == TEXT else content


def decode(encoded):
    stream = io.BytesIO(encoded)
    item = _item(stream)
    assert not stream.read()
    return item
