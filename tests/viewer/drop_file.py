"""Drops a file on an X window, as a file manager does. Usage: drop_file.py WINDOW FILE"""

import struct
import sys
from ctypes import CDLL, c_long, c_void_p, create_string_buffer
from pathlib import Path

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
HEAD = "iLiP"  # Every event starts with its type, serial, send_event and display.

xlib = CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = c_void_p
display = c_void_p(xlib.XOpenDisplay(None))


def call(name, *values):
    return getattr(xlib, name)(display, *(c_long(v) if isinstance(v, int) else v for v in values))


def atom(name):
    return call("XInternAtom", name.encode(), 0)


def send(window, kind, layout, *fields):
    event = struct.pack(HEAD + layout, kind, 0, 1, 0, *fields)
    call("XSendEvent", window, 0, 0, create_string_buffer(event, 192))


def receive(kind, layout):
    event = create_string_buffer(192)
    while struct.unpack_from("i", event)[0] != kind:
        call("XNextEvent", event)
    return struct.unpack_from(HEAD + layout, event)[4:]


target, uri = int(sys.argv[1]), (Path(sys.argv[2]).resolve().as_uri() + "\r\n").encode()
source = call("XCreateSimpleWindow", call("XDefaultRootWindow"), 0, 0, 1, 1, 0, 0, 0)
call("XSetSelectionOwner", atom("XdndSelection"), source, 0)
for message, data in [("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
                      ("XdndPosition", [0, 0, 0, atom("XdndActionCopy")]),
                      ("XdndDrop", [0, 0, 0, 0])]:
    send(target, CLIENT_MESSAGE, "LLi5l", target, atom(message), 32, source, *data)
_, requestor, selection, kind, where, time = receive(SELECTION_REQUEST, "6L")
call("XChangeProperty", requestor, where, kind, 8, 0, uri, len(uri))
send(requestor, SELECTION_NOTIFY, "5L", requestor, selection, kind, where, time)
while receive(CLIENT_MESSAGE, "LL")[1] != atom("XdndFinished"):
    pass
