"""GDAL's side of the matrix in `src/matrix`. It reads one job a line, and prints `BENCH seconds answer` for each."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy
from osgeo import gdal

METRES_PER_DEGREE = 111_120


@dataclass
class Job:
    world: str
    folder: Path
    size: float
    lon: float
    lat: float
    start_s: float = 0.0
    seconds: float = 0.0

    def start(self) -> None:
        self.start_s = time.perf_counter()

    def stop(self) -> None:
        self.seconds = time.perf_counter() - self.start_s


def mosaic(job: Job) -> float:
    job.start()
    files = gdal.BuildVRT("", [str(path) for path in Path(job.world).iterdir()])
    column, row = gdal.ApplyGeoTransform(gdal.InvGeoTransform(files.GetGeoTransform()), job.lon, job.lat)
    height_m = files.ReadAsArray(int(column), int(row), 1, 1)[0, 0]
    job.stop()
    return abs(float(height_m))


def file_heights(job: Job) -> float:
    """The quickest way for so many places: read every pixel, and take the nearest."""
    lons, lats = numpy.fromfile(job.folder / "places.f64").reshape(-1, 2).T
    job.start()
    file = gdal.Open(job.world)
    west, across, _, north, _, down = file.GetGeoTransform()
    heights_m = file.ReadAsArray()[((lats - north) / down).astype(int), ((lons - west) / across).astype(int)]
    job.stop()
    return float(abs(heights_m.astype(float)).sum())


def location_info(job: Job) -> float:
    places = (job.folder / "places.csv").read_text().removeprefix("lon,lat\n").replace(",", " ")
    job.start()
    printed = subprocess.check_output(["gdallocationinfo", "-valonly", "-geoloc", job.world], input=places, text=True)
    job.stop()
    return sum(abs(float(height_m)) for height_m in printed.split())


def buildings(job: Job, name: str, layer: str) -> float:
    job.start()
    town = gdal.VectorTranslate("", str(job.folder / name), format="Memory", layers=[layer])
    job.stop()
    return float(town.GetLayer().GetFeatureCount())


def export(job: Job) -> float:
    path, side = job.folder / "gdal.tif", round(job.size**0.5)
    path.unlink(missing_ok=True)
    job.start()
    gdal.Warp(
        str(path),
        job.world,
        outputBounds=[job.lon - 20, job.lat - 20, job.lon + 20, job.lat + 20],
        width=side,
        height=side,
        resampleAlg="cubic",
        outputType=gdal.GDT_Float32,
        creationOptions=["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=3"],
    )
    job.stop()
    heights_m = gdal.Open(str(path)).ReadAsArray()
    return float(heights_m.max() - heights_m.min())


def shaded_map(job: Job) -> float:
    path, height = str(job.folder / "gdal.png"), round((job.size / 2) ** 0.5)
    job.start()
    heights = gdal.Translate("", job.world, format="MEM", width=2 * height, height=height, resampleAlg="average")
    picture = gdal.DEMProcessing(path, heights, "hillshade", format="PNG", scale=METRES_PER_DEGREE, zFactor=20)
    job.stop()
    return float(picture.RasterXSize * picture.RasterYSize)


TASKS: dict[str, Callable[[Job], float]] = {
    "mosaic": mosaic,
    "file_heights": file_heights,
    "location_info": location_info,
    "geojson": lambda job: buildings(job, "town.geojson", "town"),
    "osm": lambda job: buildings(job, "town.osm", "multipolygons"),
    "export": export,
    "map": shaded_map,
}


def main() -> None:
    gdal.UseExceptions()
    print("BENCH ready", flush=True)
    for line in sys.stdin:
        task, world, folder, size, _, lon, lat = line.split("\t")
        job = Job(world, Path(folder), float(size), float(lon), float(lat))
        answer = TASKS[task](job)
        print("BENCH", job.seconds, answer, flush=True)


if __name__ == "__main__":
    main()
