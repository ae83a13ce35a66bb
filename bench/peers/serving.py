"""The loop of a peer process: it answers each line of stdin with one line.

Arrays pass between the two programs as .npy files, in a directory that this one makes.
"""

import pathlib
import sys
import tempfile


def serve(peers_in):
    """Each line names a method of `peers_in(directory)`, and gives its arguments."""
    with tempfile.TemporaryDirectory() as scratch:
        peers = peers_in(pathlib.Path(scratch))
        for line in sys.stdin:
            command, *arguments = line.split()
            print(scratch if command == "where" else getattr(peers, command)(*arguments), flush=True)
