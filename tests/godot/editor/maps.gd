extends SceneTree
## Writes the files that the tests open: as a script, into the project that it runs in.
##
## Each is a slope that rises 1 a column and 2 a row, so a flip or a lost low bit shows.

const Heightmap := preload("res://support/heightmap.gd")

const SIDE := 65
const MIDDLE := 32
const WGS_84 := (
	'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],'
	+ 'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]'
)
const PIXEL_DEG := 0.001
const STACK := """format = 1
preset = "moonlike"
over_preset = true
stamps = "site.stamps"

[shape]
radius_m = 6371000

[[elevation]]
file = "N10E020.hgt"

[[elevation]]
file = "tiles"
feather_m = 0

[[elevation]]
file = "lidar/quarry.png"
height_scale = 0.1
feather_m = 0

[[elevation]]
file = "../../beside/survey.asc"
feather_m = 0

[[colour]]
file = "paint.png"
crs = "earth"
bounds = [20, 10, 21, 11]
"""
const SITE := """format = 1

[[stamp]]
kind = "brush"
brush = 0
height_m = 655.35
base_m = 0.0
area = { at = [20.4, 10.8], size_m = [640.0, 640.0] }

[[brush]]
file = "mound.png"
"""
const PAD := """format = 1

[[stamp]]
kind = "flatten"
height_m = 42.0
area = { at = [20.0, 20.0], size_m = [8.0, 8.0] }
"""


func _initialize() -> void:
	write_all(ProjectSettings.globalize_path("res://maps"))
	quit()


static func write_all(folder: String) -> void:
	for inner: String in ["tiles", "lidar", "../../beside"]:
		DirAccess.make_dir_recursive_absolute(folder.path_join(inner))
	write_tiff(folder.path_join("hill.tif"), 100.25)
	var corners := [[0, 0], [9, 0], [9, 9], [0, 0]]
	var house := {"type": "Polygon", "id": 7, "coordinates": [corners]}
	write_text(folder.path_join("houses.geojson"), JSON.stringify(house))
	var road := {"type": "LineString", "coordinates": corners}
	write_text(folder.path_join("roads.json"), JSON.stringify(road))
	write_png(folder.path_join("Côte 16.png"), 20001)
	write_png(folder.path_join("scripted.png"), 30001)
	write_png(folder.path_join("binary.png"), 40001)
	write(folder.path_join("dunes.r16"), samples(1000, false))
	write(folder.path_join("odd.dat"), samples(3000, true))

	var degree := PackedByteArray()
	degree.resize(1201 * 1201 * 2)
	degree.fill(3)
	write(folder.path_join("N10E020.hgt"), degree)
	write_text(folder.path_join("tiles/.gdignore"), "")
	write_grid(folder.path_join("tiles/west.asc"), 20.2, 1500)
	write_grid(folder.path_join("tiles/east.asc"), 20.2 + SIDE * PIXEL_DEG, 1500 + SIDE)
	write_grid(folder.path_join("../../beside/survey.asc"), 20.8, 1800)
	write_png(folder.path_join("lidar/quarry.png"), 17001)
	var corner := [20.6 - MIDDLE * PIXEL_DEG, 10.5 + MIDDLE * PIXEL_DEG]
	write_text(folder.path_join("lidar/quarry.pgw"), "0.001\n0\n0\n-0.001\n%f\n%f\n" % corner)
	write_text(folder.path_join("lidar/quarry.prj"), WGS_84)
	var paint := Image.create_empty(16, 16, false, Image.FORMAT_RGB8)
	paint.fill(Color.ORANGE)
	paint.save_png(folder.path_join("paint.png"))
	write_png(folder.path_join("mound.png"), 50001)
	write_png(folder.path_join("brush.png"), 60001)
	write_text(folder.path_join("site.stamps"), SITE)
	write_text(folder.path_join("pad.stamps"), PAD)
	write_text(folder.path_join("stack.facett"), STACK)


static func write(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


static func write_text(path: String, text: String) -> void:
	write(path, text.to_utf8_buffer())


## `middle` is the value of the middle pixel, here and below.
static func row_of(middle: float, row: int) -> Array:
	return range(SIDE).map(func(col: int) -> float: return middle + col + 2 * row - 3 * MIDDLE)


static func write_tiff(path: String, middle: float) -> void:
	var heights_m := PackedFloat32Array()
	for row in SIDE:
		heights_m.append_array(row_of(middle, row))
	Heightmap.write(path, SIDE, heights_m)


## An ESRI grid whose middle is at `lon` and 10.5 degrees north.
static func write_grid(path: String, lon: float, middle: int) -> void:
	var text := "ncols %d\nnrows %d\ncellsize %f\n" % [SIDE, SIDE, PIXEL_DEG]
	text += "xllcenter %f\nyllcenter %f\n" % [lon - MIDDLE * PIXEL_DEG, 10.5 - MIDDLE * PIXEL_DEG]
	for row in SIDE:
		text += " ".join(row_of(middle, row)) + "\n"
	write_text(path, text)
	write_text(path.get_basename() + ".prj", WGS_84)


## Of 16 bits. A PNG's rows each start with a zero.
static func samples(middle: int, is_big_endian: bool, is_png := false) -> PackedByteArray:
	var bytes := StreamPeerBuffer.new()
	bytes.big_endian = is_big_endian
	for row in SIDE:
		if is_png:
			bytes.put_u8(0)
		for value: float in row_of(middle, row):
			bytes.put_u16(int(value))
	return bytes.data_array


## Godot writes only 8 bits a sample.
static func write_png(path: String, middle: int) -> void:
	var chunks := {
		"IHDR": PackedByteArray([0, 0, 0, SIDE, 0, 0, 0, SIDE, 16, 0, 0, 0, 0]),
		"IDAT": samples(middle, true, true).compress(FileAccess.COMPRESSION_DEFLATE),
		"IEND": PackedByteArray(),
	}
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer("89504e470d0a1a0a".hex_decode())
	file.big_endian = true
	for kind: String in chunks:
		var chunk: PackedByteArray = kind.to_ascii_buffer() + chunks[kind]
		# A gzip stream ends with the same checksum, and then a length.
		var gzip := chunk.compress(FileAccess.COMPRESSION_GZIP)
		file.store_32(chunks[kind].size())
		file.store_buffer(chunk)
		file.store_32(gzip.decode_u32(gzip.size() - 8))
