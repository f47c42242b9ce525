"""Writes a square region of a GeoTIFF in some system, and prints GDAL's seconds to warp windows of it.

Arguments: SOURCE COLUMN ROW REGION EPSG WEST NORTH PIXEL WINDOW_EPSG. Each line of input is a window: the
west, south, east and north of its outer samples. An empty input only writes the region.
"""

import os
import sys
import time

from osgeo import gdal, osr

REGION_PIXELS = 2049
TILE_SAMPLES = 65


def write_region(source: str, corner: list[int], path: str, epsg: str, west: float, north: float, pixel: float) -> None:
    """Real relief, moved to where the benchmark wants it."""
    side = REGION_PIXELS * pixel
    gdal.Translate(
        path,
        source,
        srcWin=[*corner, REGION_PIXELS, REGION_PIXELS],
        outputSRS=f"EPSG:{epsg}",
        outputBounds=[west, north, west + side, north - side],
        metadataOptions=["AREA_OR_POINT=Area"],
        creationOptions=["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=2"],
    )


def warp_windows(path: str, epsg: str, windows: list[list[float]]) -> float:
    """Times the warps alone."""
    region = gdal.Open(path)
    system = osr.SpatialReference()
    system.ImportFromEPSG(int(epsg))
    tile = gdal.GetDriverByName("MEM").Create("", TILE_SAMPLES, TILE_SAMPLES, 1, gdal.GDT_Float32)
    tile.SetProjection(system.ExportToWkt())
    options = gdal.WarpOptions(resampleAlg="cubic")
    seconds = 0.0
    for west, south, east, north in windows:
        across, down = (east - west) / (TILE_SAMPLES - 1), (south - north) / (TILE_SAMPLES - 1)
        tile.SetGeoTransform([west - across / 2, across, 0, north - down / 2, 0, down])
        start = time.perf_counter()
        gdal.Warp(tile, region, options=options)
        seconds += time.perf_counter() - start
    return seconds


def main() -> None:
    source, column, row, region, epsg, west, north, pixel, window_epsg = sys.argv[1:]
    gdal.UseExceptions()
    if not os.path.exists(region):
        write_region(source, [int(column), int(row)], region, epsg, float(west), float(north), float(pixel))
    windows = [[float(edge) for edge in line.split()] for line in sys.stdin]
    print(warp_windows(region, window_epsg, windows))


if __name__ == "__main__":
    main()
