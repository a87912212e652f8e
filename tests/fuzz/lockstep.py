"""Runs invocations in turn, each as far as the next place where all of them must meet."""

import threading


class Unspecified(Exception):
    """The program has no one right output."""


class _Abandoned(Exception):
    """Unwinds an invocation after another has failed."""


class Lockstep:
    """The evaluator recurses, so each invocation needs a thread for its stack. Only one runs at a time."""

    def __init__(self, count):
        self._turns = [threading.Semaphore(0) for _ in range(count)]
        self._paused = threading.Semaphore(0)
        #: For each invocation, the place where it waits and the value that it brings; `None` once it has ended.
        self._arrivals = [None] * count
        self._values = self._error = None

    def meet(self, lane, place, value=None):
        """Waits for the others, and gives the value that each has brought."""
        if len(self._turns) == 1:
            return [value]
        self._arrivals[lane] = place, value
        self._paused.release()
        self._wait(lane)
        return self._values

    def run(self, invoke, after_meeting):
        """Calls `invoke` with each lane, and `after_meeting` with each place where all wait."""
        if len(self._turns) == 1:
            invoke(0)
            return
        threads = [threading.Thread(target=self._live, args=(invoke, lane)) for lane in range(len(self._turns))]
        for thread in threads:
            thread.start()
        try:
            while place := self._advance():
                after_meeting(place)
        finally:
            self._error = _Abandoned()
            for turn, thread in zip(self._turns, threads):
                turn.release()
                thread.join()

    def _advance(self):
        for turn in self._turns:
            turn.release()
            self._paused.acquire()
            if self._error:
                raise self._error
        places, self._values = zip(*[arrival or (None, None) for arrival in self._arrivals])
        if len(set(places)) > 1:
            raise Unspecified("a barrier or a derivative stands in divergent control flow")
        return places[0]

    def _wait(self, lane):
        self._turns[lane].acquire()
        if self._error:
            raise _Abandoned

    def _live(self, invoke, lane):
        try:
            self._wait(lane)
            invoke(lane)
        except Exception as error:
            self._error = self._error or error
        self._arrivals[lane] = None
        self._paused.release()
