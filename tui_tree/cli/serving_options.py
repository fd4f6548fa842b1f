"""The arguments of the commands that serve a class."""

from argparse import ArgumentParser

LOOPBACK = "127.0.0.1"
WEB_PORT = 8000


def serve_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="holds the work; FOLDER/tables/ is shared")
    parser.add_argument("--seats", type=int, default=30, metavar="N", help="default: 30")
    parser.add_argument("--host", default=LOOPBACK, help="default: this machine alone")
    parser.add_argument("--port", type=int, default=2222, help="for SSH; default: 2222")
    parser.add_argument("--light", action="store_true", help="seats start in the light theme")
    web = parser.add_argument_group("seats in a browser")
    web.add_argument("--web", action="store_true", help="serve them too")
    web.add_argument("--web-port", type=int, metavar="P", help=f"default: {WEB_PORT}")
    web.add_argument("--web-host", metavar="H", help="default: as --host, but for --proxy")
    web.add_argument("--certificate", metavar="FILE", help="for HTTPS, in PEM; default: make one")
    web.add_argument("--key", metavar="FILE", help="the certificate's, if in a file of its own")
    web.add_argument("--proxy", metavar="URL", help="the address of an HTTPS proxy in front")


def seat_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="holds the work; FOLDER/tables/ is shared")
    parser.add_argument("--plain", action="store_true", help="line by line, for a screen reader")
