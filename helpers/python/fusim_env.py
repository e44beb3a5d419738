"""A fusim scenario with Gymnasium's reset and step. It needs only the standard library. See docs/robots.md."""

import json
import math
import os
import random
import shutil
import subprocess
from pathlib import Path

PROTOCOL = 1
CLOSING_SECONDS = 5


class FusimError(Exception):
    """fusim refused a call, or the run failed."""


class Box:
    """Lists of numbers, each between its two bounds."""

    def __init__(self, low, high):
        self.low = [-math.inf if bound is None else bound for bound in low]
        self.high = [math.inf if bound is None else bound for bound in high]
        self.shape = (len(low),)

    def contains(self, values):
        return len(values) == len(self.low) and all(a <= x <= b for a, x, b in zip(self.low, values, self.high))

    def sample(self, rng=random):
        return [
            rng.uniform(a, b) if math.isfinite(b - a) else min(max(rng.gauss(0, 1), a), b)
            for a, b in zip(self.low, self.high)
        ]


class Discrete:
    """The whole numbers from 0 to n - 1."""

    def __init__(self, n):
        self.n = n

    def contains(self, value):
        return value in range(self.n)

    def sample(self, rng=random):
        return rng.randrange(self.n)


class FusimEnv:
    """Drives `fusim env` as a child process. `settings` are as with --set, and `command` is how to start fusim."""

    def __init__(self, scenario, settings=None, command=None):
        arguments = ["env", os.fspath(scenario)]
        for key, value in (settings or {}).items():
            arguments += ["--set", f"{key}={json.dumps(value) if isinstance(value, bool) else value}"]
        self._child = subprocess.Popen(
            [*(command or _find_fusim()), *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        try:
            hello = self._exchange()
            if hello["protocol"] != PROTOCOL:
                raise FusimError(f"fusim speaks version {hello['protocol']}, and this file version {PROTOCOL}.")
        except FusimError:
            self.close()
            raise
        self.observation_space = _space(hello["observationSpace"])
        self.action_space = _space(hello["actionSpace"])

    def reset(self, seed=None, options=None):
        """Starts an episode. Returns (observation, info)."""
        if options:
            raise FusimError("reset takes no options. Give settings to FusimEnv.")
        answer = self._exchange({"reset": seed})
        return answer["observation"], answer["info"]

    def step(self, action):
        """Returns (observation, reward, terminated, truncated, info)."""
        answer = self._exchange({"step": action})
        return answer["observation"], float(answer["reward"]), answer["terminated"], answer["truncated"], answer["info"]

    def close(self):
        if self._child.returncode is None:
            try:
                self._child.communicate(timeout=CLOSING_SECONDS)
            except subprocess.TimeoutExpired:
                self._child.kill()
                self._child.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _exchange(self, request=None):
        if self._child.returncode is not None:
            raise FusimError("The environment is closed.")
        text = "" if request is None else json.dumps(request, allow_nan=False, default=_plain) + "\n"
        line = ""
        try:
            self._child.stdin.write(text)
            self._child.stdin.flush()
            line = self._child.stdout.readline()
        except OSError:
            pass
        finally:
            # After an interruption, the answer that is still to come would be taken for the next call's.
            if not line:
                self.close()
        if not line:
            raise FusimError(f"fusim ended with exit status {self._child.returncode}.")
        answer = json.loads(line)
        if "error" in answer:
            raise FusimError(answer["error"])
        return answer


def to_gymnasium(env):
    """Wraps a FusimEnv as a gymnasium.Env with NumPy arrays, for libraries that need one."""
    import gymnasium
    import numpy

    def convert(space):
        if isinstance(space, Discrete):
            return gymnasium.spaces.Discrete(space.n)
        return gymnasium.spaces.Box(numpy.array(space.low), numpy.array(space.high), dtype=numpy.float64)

    def array(observation):
        return numpy.array(observation, dtype=numpy.float64) if isinstance(observation, list) else observation

    class Wrapped(gymnasium.Env):
        observation_space = convert(env.observation_space)
        action_space = convert(env.action_space)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            # Copies that were seeded 1, 2, 3 would otherwise go on to play each other's episodes.
            observation, info = env.reset(int(self.np_random.integers(2**52)) if seed is None else seed, options)
            return array(observation), info

        def step(self, action):
            observation, *rest = env.step(action)
            return (array(observation), *rest)

        def close(self):
            env.close()

    return Wrapped()


def _space(description):
    return Discrete(description["n"]) if "n" in description else Box(description["low"], description["high"])


def _plain(value):
    """NumPy's arrays and numbers, and the like."""
    return value.tolist()


def _find_fusim():
    """The fusim that this file came with, or else the one on the PATH."""
    beside = Path(__file__).resolve().parent.parent.parent / "bin" / "run.js"
    if beside.is_file() and (beside.parent.parent / "foms" / "control.xml").is_file():
        return ["node", str(beside)]
    found = shutil.which("fusim")
    if not found:
        raise FusimError('fusim is not on the PATH. Say how to start it, such as command=["npx", "fusim"].')
    return [found]
