"""The entry point: one clear message for a mistake, and never a traceback."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from tui_tree.cli.parser import parse
from tui_tree.engine.memory import own_the_process
from tui_tree.errors import NO_MEMORY, UserError


def main(arguments: Sequence[str] | None = None) -> int:
    # Nothing here multiplies large matrices, and idle BLAS threads cost start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stderr is None:  # Python would then print our notes among the results.
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    try:
        if sys.stdout is None:
            raise UserError("Standard output is closed. To discard it, send it to /dev/null.")
        options = parse(sys.argv[1:] if arguments is None else list(arguments))
        # Imports make no garbage, and looking for it takes a tenth of the start.
        gc.disable()
        command = import_module(f"tui_tree.cli.{options.command}")
        own_the_process()
        command.run(options)
        sys.stdout.flush()
    except UserError as error:
        from tui_tree.text import visible

        print(f"tui-tree: {visible(str(error))}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"tui-tree: {NO_MEMORY}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        print(f"tui-tree: {error.strerror or error}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
