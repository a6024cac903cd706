"""Reading a user's file: its text, or a digest of its contents."""

import hashlib
from pathlib import Path

from normsim.errors import InputError

# So that the refusal of such a file does not blame its encoding.
_NOT_TEXT = {
    "an Excel workbook": (".xlsx", ".xlsm", ".xls"),
    "an OpenDocument spreadsheet": (".ods",),
    "a compressed file": (".gz", ".bz2", ".xz", ".zst", ".zip", ".tgz"),
    "an Arrow file": (".arrow", ".feather"),
    "a Parquet file": (".parquet", ".pq"),
    "a pickle": (".pkl", ".pickle", ".gpickle"),
    "a NumPy file": (".npy", ".npz"),
    "a MATLAB file": (".mat",),
}


def read_text(path: Path, what: str, max_bytes: int) -> str:
    """The file's UTF-8 text with one kind of line ending, or an error that calls it `what`."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {what} {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        cause = "not UTF-8; save it as UTF-8"
        for name, suffixes in _NOT_TEXT.items():
            if path.suffix.lower() in suffixes:
                cause = f"{name}, which is not read here; unpack it, or save it as text such as CSV"
        raise InputError(f"{what} {path} is {cause}") from None
    if len(text) > max_bytes:
        raise InputError(f"{what} {path} is over the limit of {max_bytes:,} bytes")
    return text


def file_digest(path: str | Path) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:20] + Path(path).suffix
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
