"""Where input comes from, and its bytes as text."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeGuard
from zlib import crc32

from handcalc.errors import InputError
from handcalc.inputs.limits import MAX_BYTES, quote_text, validate_byte_count
from handcalc.inputs.model import Upload

# Without cp1250, which chardet prefers to cp1252 in short files: it would read £ as Ł and ñ as ń.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1251", "cp1254", "gb18030", "cp932"),
)

_standard_input_checksums: set[tuple[int, int]] = set()  # the length and CRC of what has been read


class DataFrameLike(Protocol):
    """A pandas DataFrame, or something like one."""

    @property
    def columns(self) -> Iterable[Any]: ...


FileSource: TypeAlias = str | os.PathLike[str] | Upload
Source: TypeAlias = FileSource | DataFrameLike | Mapping[str, Any] | Iterable[Iterable[Any]]


@dataclass(frozen=True)
class TextFile:
    """Text that is already decoded, with \\n as its line end."""

    text: str
    description: str = "The input"  # how a message starts that speaks of it
    name: str = ""


def is_file(source: object) -> TypeGuard[FileSource | TextFile]:
    return isinstance(source, str | os.PathLike | Upload | TextFile)


def open_file(source: FileSource | TextFile) -> TextFile | Upload:
    """Return the decoded text of a source or, if it is a workbook, its bytes. Either can be read again."""
    if isinstance(source, TextFile):
        return source
    file = load_bytes(source)
    if file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return file
    return TextFile(decode_text(file), describe_file(file), file.name)


def get_source_path(source: object) -> Path | None:
    """Return the file on disk that a source names, if it names one."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and source != "-"):
        return Path(source)
    return None


def load_bytes(source: FileSource) -> Upload:
    """Return the bytes of a path, of standard input ("-") or of an upload, within the size limit."""
    if isinstance(source, Upload):
        file = source
    elif (path := get_source_path(source)) is None:
        file = Upload(sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b"", "")
        _standard_input_checksums.add((len(file.content), crc32(file.content)))
    else:
        file = Upload(_read_file(path), path.name)
    validate_byte_count(len(file.content), describe_file(file))
    return file


def matches_standard_input(path: Path) -> bool:
    """Return whether the file `path` has the bytes that were read from standard input."""
    size = path.stat().st_size
    return any(
        length == size and checksum == crc32(path.read_bytes())
        for length, checksum in _standard_input_checksums
    )


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file '{path}': check its name and directory.") from None
    except (OSError, ValueError) as error:
        cause = "it is a directory" if os.path.isdir(path) else getattr(error, "strerror", error)  # noqa: PTH112
        raise InputError(f"{quote_text(path)} cannot be read ({cause}): name a data file.") from None


def validate_no_sheet_option(sheet: str | None) -> None:
    """For a source that is not a workbook."""
    if sheet is not None:
        raise InputError("--sheet chooses a sheet of a workbook, and none is given: leave it out.", "sheet")


def clean_pasted_toml(text: str) -> str:
    """Return `text` without the code fence and no-break spaces that copying from a web page adds."""
    text = re.sub(r"\A\s*```\w*$|^```\s*\Z", "", text, flags=re.MULTILINE)
    return re.sub(r"(?m)^[\w\- \xa0]*+=[ \xa0]*", lambda key: key[0].replace("\xa0", " "), text)


def describe_file(file: Upload) -> str:
    """Return the file, as the subject of a sentence."""
    return f"The file {quote_text(file.name)}" if file.name else "The input"


def decode_text(file: Upload) -> str:
    """Return the text of a file in one of ENCODINGS, with every line end as \\n."""
    import chardet

    encoding = chardet.detect(
        file.content, include_encodings=ENCODINGS, prefer_superset=True, max_bytes=MAX_BYTES
    )["encoding"]
    if encoding is None:
        raise InputError(
            f"{describe_file(file)} is neither text nor a workbook: save it as CSV, xlsx or ods."
        )
    text = file.content.decode(encoding, "replace").lstrip("\ufeff").replace("\0", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
