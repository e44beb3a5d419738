"""Runs a behaviour from the texts that fusim sends, so that a save during a run changes nothing by itself."""

import json
import linecache
import os
import sys
import traceback
import types
from importlib.machinery import PathFinder, SourceFileLoader

import fusim_behaviour

program = json.loads(sys.stdin.buffer.readline())
sources = program["sources"]


def code_of(path):
    text = sources[path]
    linecache.cache[path] = (len(text), None, text.splitlines(True), path)
    return compile(text, path, "exec")


class Loader(SourceFileLoader):
    def get_code(self, fullname):
        return code_of(self.path)


class Finder(PathFinder):
    @classmethod
    def find_spec(cls, fullname, path=None, target=None):
        spec = super().find_spec(fullname, path, target)
        if spec and spec.origin in sources:
            spec.loader = Loader(fullname, spec.origin)
        return spec


def show(kind, error, trace):
    """Prints a traceback with only the behaviour's own frames."""
    here = os.path.dirname(__file__)
    frames = [frame for frame in traceback.extract_tb(trace) if not frame.filename.startswith((here, "<frozen"))]
    lines = traceback.format_list(frames) + traceback.format_exception_only(kind, error)
    sys.stderr.write("".join(lines))


def main(path):
    fusim_behaviour.claim_output()
    sys.excepthook = show
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder)
    sys.path.insert(0, os.path.dirname(path))
    sys.argv = [path]
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = path
    exec(code_of(path), module.__dict__)
    if not fusim_behaviour.has_run:
        sys.exit("The file must end with run(decide, ...).")


main(program["path"])
