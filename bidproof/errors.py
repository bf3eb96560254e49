"""What a user is told in place of a traceback."""

from domain.base import BidproofError


def cause(error: Exception) -> str:
    if isinstance(error, BidproofError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "The machine ran out of memory."
    return f"A fault in bidproof: {type(error).__name__}: {error}. Set BIDPROOF_DEBUG=1 to see where."
