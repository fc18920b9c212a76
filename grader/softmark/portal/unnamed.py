"""A file's name often holds its student's, so a marker from whom names are hidden is told none."""

import re
from collections.abc import Container
from posixpath import splitext

# Any other ending may be a surname, as in "essay.ada.lovelace".
_ENDINGS = {
    *(".py", ".ipynb", ".md", ".txt", ".tex", ".html", ".pdf", ".docx", ".odt", ".pptx"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".heic", ".webp", ".mp4"),
    *(".csv", ".tsv", ".json", ".xlsx", ".npy", ".npz", ".pt", ".pth"),
}
_ARCHIVES = {".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"}
_QUOTED = re.compile(r"`(.*?)`(?![^\s.,:])", re.DOTALL)  # a name may itself hold a backtick
_CONFLICT_MARK = re.compile(r"([<=>]|&[lg]t;){7}")


def upload_name(name: str, index: int) -> str | None:
    """What to call a download. An archive has no such name, since it lists those of its own files."""
    ending = splitext(name)[1].lower()
    return None if ending in _ARCHIVES else f"upload-{index + 1}{ending if ending in _ENDINGS else ''}"


def without_file_names(message: str, kept: Container[str] = ()) -> str:
    """Messages about an upload put each name in backticks. Those in `kept` are the course's own."""

    def replaced(quoted: re.Match[str]) -> str:
        if quoted[1] in kept or _CONFLICT_MARK.fullmatch(quoted[1]):
            return quoted[0]
        begins_sentence = message[: quoted.start()].rstrip()[-1:] in ("", ".", ">")
        return "A file" if begins_sentence else "a file"

    return _QUOTED.sub(replaced, message)
