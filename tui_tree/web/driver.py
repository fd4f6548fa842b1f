"""Textual's web driver, made safe for a download while the screen is changing."""

from __future__ import annotations

import threading

from textual.drivers.web_driver import WebDriver

# One thread sends the screen and another sends files, down one pipe. A long write to a pipe can
# be split by another, and the server would then lose its place in the stream.
_one_at_a_time = threading.Lock()


class OrderlyDriver(WebDriver):
    def write(self, data: str) -> None:
        with _one_at_a_time:
            super().write(data)

    def write_meta(self, data: dict[str, object]) -> None:
        with _one_at_a_time:
            super().write_meta(data)

    def write_binary_encoded(self, data: tuple[str | bytes, ...]) -> None:
        with _one_at_a_time:
            super().write_binary_encoded(data)
