"""Asks what a camera would draw, and saves a height map: survey.py LIBRARY [WORLD] [OUT.pgm]"""

import struct
import sys
from ctypes import CDLL, Structure, byref, c_char_p, c_double, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from itertools import chain
from pathlib import Path

COLUMNS, ROWS, MAX_PATCHES = 512, 256, 15_000


class View(Structure):  # FacettView. The library fills in the lens.
    _fields_ = (("head", c_uint32 * 2), ("eye", c_double * 3), ("forward", c_double * 3), ("rest", c_double * 9))


class Patch(Structure):  # FacettPatch, as far as its tile's level.
    _fields_ = (("id", c_uint64), ("face", c_uint32), ("level", c_uint32), ("rest", c_uint64 * 13))


def call(name: str, *arguments: object) -> None:
    if facett[f"facett_{name}"](*arguments) != 0:
        sys.exit(facett.facett_last_error().decode())


if not 2 <= len(sys.argv) <= 4:
    sys.exit(__doc__)
library, source, out = sys.argv[1:] + ["moonlike", "heights.pgm"][len(sys.argv) - 2 :]
facett, context, world = CDLL(library), c_void_p(), c_void_p()
facett.facett_last_error.restype = c_char_p
call("context_new", None, byref(context))
call("world_open", context, source.encode(), None, byref(world))

# A camera 20 km above longitude and latitude 0, which looks straight down.
view, patches, count = View(), (Patch * MAX_PATCHES)(), c_size_t()
call("view_init", byref(view), c_size_t(sizeof(view)))
call("position_of_place", world, (c_double * 2)(0, 0), c_double(20_000), view.eye)
view.forward[:] = (-1, 0, 0)
buffer = (patches, c_size_t(sizeof(Patch)), c_size_t(MAX_PATCHES), byref(count))
call("select", world, byref(view), c_size_t(1), None, *buffer, None)
print(f"{count.value} patches, down to level {max((patch.level for patch in patches), default=0)}")

# The whole body in longitude and latitude, as a 16-bit picture.
grid = [(360 * (x + 0.5) / COLUMNS - 180, 90 - 180 * (y + 0.5) / ROWS) for y in range(ROWS) for x in range(COLUMNS)]
places, heights = (c_double * (2 * len(grid)))(*chain(*grid)), (c_double * len(grid))()
call("heights", world, places, c_size_t(16), c_size_t(len(grid)), heights, c_size_t(8))
low, high = min(heights), max(heights)
pixels = [round(65535 * (height - low) / (high - low or 1)) for height in heights]
Path(out).write_bytes(b"P5 %d %d 65535\n" % (COLUMNS, ROWS) + struct.pack(f">{len(pixels)}H", *pixels))
print(f"{out}: from {low:.0f} m to {high:.0f} m")

facett.facett_world_free(world)
facett.facett_context_free(context)
