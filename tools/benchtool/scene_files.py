"""Tells the user's scene files apart: by name in a table, and by content between runs."""

import hashlib
import re
from pathlib import Path


def named(files: list[Path]) -> dict[str, Path]:
    """By stem, with a number added where stems repeat."""
    scenes: dict[str, Path] = {}
    for file in files:
        name = stem = re.sub(r"^-|[^\w.-]", "_", file.stem, flags=re.ASCII)
        copies = 1
        while name in scenes:
            copies += 1
            name = f"{stem}-{copies}"
        scenes[name] = file
    return scenes


def fingerprint(file: Path) -> str:
    """Changes with the file's place or text, and with the size or date of a mesh that it names."""
    text = file.read_bytes()
    facts: list[object] = [file.resolve()]
    lines = text.decode(errors="surrogateescape") if file.suffix.lower() == ".rt" else ""
    for quoted, plain in re.findall(r'\bobj\s+(?:"(.+)"|(\S+))', lines):
        name = quoted or plain
        for mesh in (file.parent / name, Path(name)):  # The two places where the reader looks.
            if mesh.is_file():
                facts += [mesh.stat().st_size, mesh.stat().st_mtime_ns]
    return hashlib.sha256(text + ascii(facts).encode()).hexdigest()[:16]
