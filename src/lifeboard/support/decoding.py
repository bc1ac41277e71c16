"""From the bytes of a file to its text."""

_ENCODINGS = ["ascii", "cp1252", "utf-8", "utf-8-sig"]
_ENCODINGS += ["utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"]


def decode(data: bytes) -> str:
    """Return the text of a file, in whichever of the usual encodings it is."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    return data.decode(found["encoding"] or "utf-8", errors="replace")
