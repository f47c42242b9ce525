"""Cuts a square region from a GeoTIFF, and prints GDAL's seconds to warp its tiles.

Arguments: SOURCE REGION TILES_A_SIDE LEVEL...
"""

import statistics
import sys
import time

from osgeo import gdal

REGION_PIXELS = 2048
TILE_SAMPLES = 65


def warp_tiles(path: str, tiles_a_side: int, levels: list[int]) -> float:
    """Times the warps alone, from the region's south-west corner."""
    region = gdal.Open(path)
    west, width, _, north, _, height = region.GetGeoTransform()
    tile = gdal.GetDriverByName("MEM").Create("", TILE_SAMPLES, TILE_SAMPLES, 1, gdal.GDT_Float32)
    tile.SetProjection(region.GetProjection())
    options = gdal.WarpOptions(resampleAlg="cubic")
    seconds = 0.0
    for level in levels:
        span = REGION_PIXELS / 2**level
        step = span / (TILE_SAMPLES - 1)
        for index in range(tiles_a_side**2):
            column = 0.5 + index % tiles_a_side * span - step / 2
            row = 0.5 + REGION_PIXELS - (index // tiles_a_side + 1) * span - step / 2
            tile.SetGeoTransform([west + column * width, step * width, 0, north + row * height, 0, step * height])
            start = time.perf_counter()
            gdal.Warp(tile, region, options=options)
            seconds += time.perf_counter() - start
    return seconds


def main() -> None:
    source, region, tiles_a_side, *levels = sys.argv[1:]
    gdal.UseExceptions()
    window = [2100, 56, REGION_PIXELS + 1, REGION_PIXELS + 1]
    gdal.Translate(region, source, srcWin=window, creationOptions=["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=2"])
    print(statistics.median(warp_tiles(region, int(tiles_a_side), [int(level) for level in levels]) for _ in range(3)))


if __name__ == "__main__":
    main()
