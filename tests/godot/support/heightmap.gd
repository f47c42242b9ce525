extends RefCounted
## Writes heightmaps, for tests that need ground of a known form.

const HEADER_BYTES := 8
const LONG := 4


## Writes a square, uncompressed TIFF of floats, and returns its path.
static func write(path: String, side: int, heights_m: PackedFloat32Array) -> String:
	var pixels := heights_m.to_byte_array()
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer("II*".to_ascii_buffer())
	file.store_8(0)
	file.store_32(HEADER_BYTES + pixels.size())
	file.store_buffer(pixels)
	var tags := {
		256: side,  # Width
		257: side,  # Height
		258: 32,  # Bits a sample
		262: 1,  # Black is zero
		273: HEADER_BYTES,  # Strip offset
		278: side,  # Rows a strip
		279: pixels.size(),  # Strip bytes
		339: 3,  # Floats
	}
	file.store_16(tags.size())
	for tag: int in tags:
		file.store_16(tag)
		file.store_16(LONG)
		file.store_32(1)
		file.store_32(tags[tag])
	file.store_32(0)
	return path
