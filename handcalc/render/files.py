"""Writes output files atomically, and never over an input."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from handcalc.errors import InputError
from handcalc.inputs.sources import matches_standard_input

# Inputs that belong to no single result: the files of each template directory that this process has used.
_protected_paths: set[Path] = set()


def protect_files(paths: Iterable[Path]) -> None:
    """Treat `paths` as inputs of every later output, if they exist by then."""
    _protected_paths.update(path.absolute() for path in paths)


def validate_output_paths(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Raise InputError if one of `outputs` is not writable or is one of `inputs`."""
    sources, seen_targets = [*inputs, *filter(os.path.isfile, _protected_paths.copy())], list[Path]()
    for path in outputs:
        with _translate_os_errors(path):
            target = Path(os.path.realpath(path))
            if _is_standard_input(target) or any(_is_same_file(target, source) for source in sources):
                raise InputError(f"Output {path} is an input file; choose another path.", "output")
            if any(_is_same_file(target, other) for other in seen_targets):
                raise InputError(f"Output {path} is given twice; give each output its own path.", "output")
            if target.is_dir():
                raise InputError(f"Output {path} is a directory, not a file.", "output")
            if not target.parent.is_dir():
                raise InputError(f"Output directory '{path.parent}' of {path.name} does not exist.", "output")
            if target.exists() and not target.is_file():
                raise InputError(f"Output {path} is not a regular file.", "output")
            if not all(
                os.access(location, os.W_OK) for location in (target, target.parent) if location.exists()
            ):
                raise InputError(f"Permission to write output {path} is denied.", "output")
        seen_targets.append(target)


def write_outputs(outputs: Mapping[Path, str | bytes], inputs: Iterable[Path] = ()) -> None:
    """Write every file, text as UTF-8. After a failure or an interrupt, every path is restored."""
    validate_output_paths(outputs, inputs)
    # Through a symbolic link, the file that it points to is replaced.
    targets = {path: Path(os.path.realpath(path)) for path in outputs}
    temporary_paths = {path: _make_temporary_path(target) for path, target in targets.items()}
    backups = {path: _make_temporary_path(target) for path, target in targets.items() if target.exists()}
    replaced_paths = []
    try:
        for path, content in outputs.items():
            with _translate_os_errors(path):
                _write_to_disk(
                    temporary_paths[path], content.encode() if isinstance(content, str) else content
                )
                if path in backups:
                    shutil.copymode(targets[path], temporary_paths[path])
                    shutil.copy2(targets[path], backups[path])
        for path in outputs:
            replaced_paths.append(path)
            with _translate_os_errors(path):
                temporary_paths[path].replace(targets[path])
    except BaseException:
        for path in replaced_paths:
            with suppress(OSError):
                if path in backups:
                    backups.pop(path).replace(targets[path])  # a backup that cannot be restored is kept
                else:
                    targets[path].unlink()
        raise
    finally:
        for temporary_path in (*temporary_paths.values(), *backups.values()):
            with suppress(OSError):
                temporary_path.unlink()


def _write_to_disk(path: Path, content: bytes) -> None:
    with path.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())  # some file systems report a full disk only here


def _is_standard_input(path: Path) -> bool:
    """Return whether standard input is the regular file `path`. A pipe is identified by its content."""
    try:
        return path.is_file() and (
            matches_standard_input(path) or os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        )
    except (AttributeError, OSError, ValueError):  # sys.stdin is None, closed or in memory
        return False


def _make_temporary_path(target: Path) -> Path:
    return target.with_name(f".handcalc-{secrets.token_hex(8)}")


def _is_same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


@contextmanager
def _translate_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_disk_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "free some disk space" if is_disk_full else "close it if it is open"
        raise InputError(
            f"Output {path} cannot be written ({error.strerror}); {remedy}, or choose another path.", "output"
        ) from error
