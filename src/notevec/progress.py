"""How far a long step is, as a line now and then, since several jobs share one terminal."""

import sys
import time

_PAUSE = 20  # seconds


class Progress:
    def __init__(self, label: str, total: float) -> None:
        self._label, self._total, self._done = label, total, 0.0
        self._began = self._said = time.monotonic()

    def advance(self, amount: float = 1) -> None:
        self._done += amount
        if (now := time.monotonic()) - self._said >= _PAUSE and 0 < self._done < self._total:
            self._said, left = now, (now - self._began) * (self._total / self._done - 1)
            wait = f"{left / 60:,.0f} min" if left > 90 else f"{left:.0f} s"
            print(f"{self._label}: {self._done / self._total:.0%} done, about {wait} left", file=sys.stderr, flush=True)
