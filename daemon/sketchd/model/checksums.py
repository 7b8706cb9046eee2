"""SHA-256, by Python's own code if it has any. `hashlib` loads OpenSSL, which takes 4 MB."""

try:
    from _sha2 import sha256  # type: ignore[import-not-found,unused-ignore]
except ImportError:
    try:
        from _sha256 import sha256  # type: ignore[import-not-found,unused-ignore]  # before Python 3.12
    except ImportError:
        from hashlib import sha256


def checksum_of(content: bytes) -> str:
    return str(sha256(content).hexdigest())
