"""OSC packets, and ports for them."""

import socket

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg


def message(address, *arguments):
    return build_msg(address, list(arguments))


def bundle(*contents):
    builder = OscBundleBuilder(IMMEDIATELY)
    for content in contents:
        builder.add_content(content)
    return builder.build()


def tuio(number, places, alive=None, source=None):
    """One frame. `places` are by session id."""
    rows = [("source", source)] if source else []
    rows.append(("alive", *(places if alive is None else alive)))
    rows += [("set", session, x, y, 0.0, 0.0, 0.0) for session, (x, y) in places.items()]
    return bundle(*(message("/tuio/2Dcur", *row) for row in (*rows, ("fseq", number))))


def udp_socket():
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind(("127.0.0.1", 0))
    return opened


def free_port():
    with udp_socket() as opened:
        return opened.getsockname()[1]
