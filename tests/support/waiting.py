import time


def wait_until(condition, what="the condition", timeout=60):
    """Returns the first true value of `condition()`. The timeout only keeps a failure finite."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.02)
    return value
