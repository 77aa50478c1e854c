"""Short texts are where a guess at the encoding goes wrong."""

import pytest

from ladder.core.errors import UsageError
from ladder.core.text_files import decode, stream_lines

WESTERN = ["José García", "Søren", "é", "€5", "“x”", "½", "Weiß", "Š"]
OTHERS = ["李明", "Иван", "Łukasz Żółć", "🙂", "a\u200bb", "e\u0301", "Ã©", "\x1b[2J", "# coding: cp1252\né"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_comes_back_as_it_was_saved_and_can_be_saved_so_again(encoding):
    for name in WESTERN if encoding == "cp1252" else WESTERN + OTHERS:
        for text in (name, f"id,name\r\n1,{name}\r\n", "id,name\n" + "1,x\n" * 2000 + name):
            file = decode(text.encode(encoding), "x")
            assert (file.text, file.text.encode(file.encoding)) == (text, text.encode(encoding))


@pytest.mark.parametrize("data", [b"id\n\x81", "id\n".encode("utf-16-le"), b"PK\x03\x04\x14\0\0\0"])
def test_what_is_no_text_is_refused(data):
    with pytest.raises(UsageError, match="save the file as UTF-8"):
        decode(data, "x")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_long_file_is_not_misread_where_its_start_is_cut_inside_a_character(tmp_path, encoding, shift):
    lines = ["x" * shift + "\n", *["a🙂🙂🙂🙂🙂🙂🙂\n"] * 40_000]
    (tmp_path / "long").write_bytes("".join(lines).encode(encoding))
    assert list(stream_lines(tmp_path / "long")) == lines
