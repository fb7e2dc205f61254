"""Tells whether the inputs of a stored result have changed."""


def digest(*inputs: object, chars: int = 16) -> str:
    """Digests are stored, so the same inputs must give the same one in every release."""
    from hashlib import sha256  # it loads OpenSSL, which would cost every command 3 ms

    return sha256(repr(inputs).encode()).hexdigest()[:chars]
