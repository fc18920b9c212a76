"""Build the kinds of file that students hand in."""

import io
import json
import zipfile


def notebook(*cells, **fields):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": code, **fields}, ensure_ascii=False)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def save(path, content):
    """Text, bytes, or a dict for a folder."""
    if isinstance(content, dict):
        path.mkdir(exist_ok=True)
        for name, inner in content.items():
            save(path / name, inner)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
