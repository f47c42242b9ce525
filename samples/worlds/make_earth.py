"""Make earth.tif, the demo planet, from ETOPO5.

ETOPO5 is public-domain relief from NOAA's National Geophysical Data Center. Debian's
`ferret-datasets` installs it, and `python3-gdal` provides the bindings.

Land and shelves keep every metre. The deep sea floor is rounded so that the file stays small.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, osr  # type: ignore[import-untyped, import-not-found, unused-ignore]

ETOPO5 = Path("/usr/share/ferret-vis/data/etopo5.cdf")
CREDIT = "ETOPO5, NOAA National Geophysical Data Center. Public domain."
PIXEL_DEGREES = 5 / 60
# Below each depth, heights are multiples of its step.
DEPTHS_AND_STEPS_M = [(200, 10), (1000, 40)]


def round_sea_floor(heights: NDArray[np.float32]) -> NDArray[np.int16]:
    """Round more coarsely the deeper the sea is."""
    step = np.ones_like(heights)
    for depth_m, step_m in DEPTHS_AND_STEPS_M:
        step[heights < -depth_m] = step_m
    rounded: NDArray[np.int16] = (np.round(heights / step) * step).astype(np.int16)
    return rounded


def write_globe(path: Path, heights: NDArray[np.int16]) -> None:
    """Write a grid that starts at 180 degrees west and has a row on each pole."""
    rows, columns = heights.shape
    grid = gdal.GetDriverByName("MEM").Create("", columns, rows, 1, gdal.GDT_Int16)
    half = PIXEL_DEGREES / 2
    grid.SetGeoTransform([-180 - half, PIXEL_DEGREES, 0, 90 + half, 0, -PIXEL_DEGREES])
    wgs84 = osr.SpatialReference()
    wgs84.ImportFromEPSG(4326)
    grid.SetSpatialRef(wgs84)
    grid.SetMetadata({"AREA_OR_POINT": "Point", "TIFFTAG_COPYRIGHT": CREDIT})
    grid.GetRasterBand(1).WriteArray(heights)
    options = ["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=2", "ZLEVEL=12"]
    gdal.GetDriverByName("GTiff").CreateCopy(str(path), grid, options=options)


def main() -> None:
    """Convert the file that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("etopo5", nargs="?", type=Path, default=ETOPO5)
    source = parser.parse_args().etopo5
    gdal.UseExceptions()
    heights = gdal.Open(str(source)).ReadAsArray()
    from_antimeridian = np.roll(heights, heights.shape[1] // 2, axis=1)
    output = Path(__file__).with_name("earth.tif")
    write_globe(output, round_sea_floor(from_antimeridian))


if __name__ == "__main__":
    main()
