"""Xvfb's monitors, which it never changes by itself."""

import ctypes
from ctypes import c_char_p, c_int, c_long, c_ulong, c_ushort, c_void_p

_RR_NOTIFY, _OUTPUT_CHANGE = 1, 1


class _Resources(ctypes.Structure):
    """The start of `XRRScreenResources`."""

    _fields_ = (
        ("timestamps", c_ulong * 2),
        ("crtc_count", c_int),
        ("crtcs", c_void_p),
        ("output_count", c_int),
        ("outputs", ctypes.POINTER(c_ulong)),
    )


class _OutputChange(ctypes.Structure):
    """`XRROutputChangeNotifyEvent`, padded to an `XEvent`."""

    _fields_ = (
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("window", c_ulong),
        ("subtype", c_int),
        ("output", c_ulong),
        ("crtc_and_mode", c_ulong * 2),
        ("rotation", c_ushort),
        ("disconnected", c_ushort),
        ("padding", c_long * 24),
    )


class _Monitor(ctypes.Structure):
    """`XRRMonitorInfo`."""

    _fields_ = (("name", c_ulong), ("flags", c_int * 3), ("area", c_int * 4), ("rest", c_long * 2))


def set_monitor(desktop, name, area):
    """As `xrandr --setmonitor`, with x, y, width and height. With None it is `--delmonitor`."""
    x11, randr = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXrandr.so.2")
    x11.XOpenDisplay.restype = c_void_p
    display = c_void_p(x11.XOpenDisplay(c_char_p(desktop.env["DISPLAY"].encode())))
    root, atom = c_ulong(x11.XDefaultRootWindow(display)), x11.XInternAtom(display, name.encode(), False)
    if area:
        randr.XRRSetMonitor(display, root, ctypes.byref(_Monitor(name=atom, area=area)))
    else:
        randr.XRRDeleteMonitor(display, root, c_ulong(atom))
    x11.XCloseDisplay(display)


def switch_monitor(desktop, on):
    """Tells a window that the one output has been switched off or on."""
    window = int(desktop.xdotool("mousemove", 100, 100, "getmouselocation").rpartition("window:")[2])
    x11, randr = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXrandr.so.2")
    x11.XOpenDisplay.restype = c_void_p
    randr.XRRGetScreenResources.restype = ctypes.POINTER(_Resources)
    display = c_void_p(x11.XOpenDisplay(c_char_p(desktop.env["DISPLAY"].encode())))
    first_event, first_error = c_int(), c_int()
    randr.XRRQueryExtension(display, ctypes.byref(first_event), ctypes.byref(first_error))
    output = randr.XRRGetScreenResources(display, c_ulong(window)).contents.outputs[0]
    event = _OutputChange(
        type=first_event.value + _RR_NOTIFY,
        window=window,
        subtype=_OUTPUT_CHANGE,
        output=output,
        disconnected=not on,
    )
    assert x11.XSendEvent(display, c_ulong(window), 0, c_long(0), ctypes.byref(event))
    x11.XCloseDisplay(display)
