"""Backs up a pack file before it is replaced, since it is the only record of sheets already handed out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from os import PathLike
from pathlib import Path

from handcalc.errors import InputError
from handcalc.inputs.sources import load_bytes
from handcalc.render.files import write_outputs


class SavablePack(ABC):
    """Generated sheets, whose numbers a pack file records."""

    seed: int
    source_paths: tuple[Path, ...]

    @property
    @abstractmethod
    def code(self) -> str:
        """The pack code that is printed on every sheet and key."""

    @property
    @abstractmethod
    def pack_text(self) -> str:
        """The pack file, which `solve`, `check` and `worksheet` read."""

    @abstractmethod
    def find_reassigned_students(self, old_path: Path) -> list[str]:
        """Return the students of both packs whose numbers differ from those in the pack at `old_path`."""

    def save_pack(self, path: str | PathLike[str]) -> Path | None:
        """Write the pack file. A different file at `path` is kept as a backup, whose path is returned."""
        target_path, text = validate_pack_path(Path(path)), self.pack_text
        with back_up_pack(target_path, text) as backup_path:
            write_outputs({target_path: text}, self.source_paths)
        return backup_path


def validate_pack_path(path: Path) -> Path:
    if path.suffix.lower() != ".toml":
        raise InputError(f"A pack is saved as a problem file: end the name {path} with .toml.", "save")
    return path


@contextmanager
def back_up_pack(path: Path, new_text: str) -> Iterator[Path | None]:
    """Copy `path` to `<stem>.<n>.toml` and yield that path, or yield None if `new_text` loses nothing.

    An identical backup is reused. A new backup is removed again if the body raises.
    """
    old_content = load_bytes(path).content if path.is_file() else b""
    if old_content in (b"", new_text.encode()):
        yield None
        return
    for number in count(1):
        backup_path = path.with_name(f"{path.stem}.{number}{path.suffix}")
        if backup_path.is_file() and load_bytes(backup_path).content == old_content:
            yield backup_path
            return
        if not (backup_path.exists() or backup_path.is_symlink()):
            break
    write_outputs({backup_path: old_content})
    try:
        yield backup_path
    except BaseException:
        # The body can also fail after it has replaced `path`, as on a closed standard output.
        if path.is_file() and load_bytes(path).content == old_content:
            backup_path.unlink()
        raise
