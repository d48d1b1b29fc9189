"""Runs a program on a pseudo-terminal, prints all that it wrote, and exits with its status.

Usage: drive.py COMMAND [KEYS AWAITED]...
Each step types its keys, then waits for its text to appear after the last step's.
"""

import os
import pty
import select
import signal
import sys
import termios

PATIENCE = 30  # seconds of silence, which only a failing spec waits for


class Terminal:
    def __init__(self, command: str) -> None:
        self.child, self.descriptor = pty.fork()
        if self.child == 0:
            termios.tcsetwinsize(0, (24, 80))
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execvp("sh", ["sh", "-c", command])
        os.set_blocking(self.descriptor, False)
        self.unsent = self.unmatched = b""

    def exchange(self) -> bool:
        """Types and reads what the terminal allows. False once the program has ended."""
        writers = [self.descriptor] if self.unsent else []
        readable, writable, _ = select.select([self.descriptor], writers, [], PATIENCE)
        if not readable and not writable:
            os.kill(self.child, signal.SIGKILL)
            return False
        if writable:
            self.unsent = self.unsent[os.write(self.descriptor, self.unsent) :]
        if readable:
            try:
                output = os.read(self.descriptor, 65536).replace(b"\r", b"")
            except OSError:
                return False
            sys.stdout.buffer.write(output)
            self.unmatched += output
        return True

    def step(self, keys: bytes, awaited: bytes) -> None:
        self.unsent += keys
        while awaited not in self.unmatched:
            if not self.exchange():
                sys.exit(f"after {keys!r}, expected {awaited!r} in {self.unmatched!r}")
        self.unmatched = self.unmatched.split(awaited, 1)[1] if awaited else self.unmatched

    def finish(self) -> int:
        while self.exchange():
            pass
        return os.waitstatus_to_exitcode(os.waitpid(self.child, 0)[1])


def main(command: str, *words: str) -> None:
    terminal = Terminal(command)
    for keys, awaited in zip(words[::2], words[1::2], strict=True):
        terminal.step(os.fsencode(keys), os.fsencode(awaited))
    sys.exit(terminal.finish())


if __name__ == "__main__":
    main(*sys.argv[1:])
