// facett: terrain for planets and regions, from orbit to the ground. MIT OR Apache-2.0.
//
// To draw: facett_context_new, facett_world_open, facett_streamer_new, and facett_streamer_update once a
// frame. To collide: facett_colliders_new, and facett_colliders_update before each physics step. Queries such
// as facett_heights and facett_raycast need only a world. Constants come first below, then structs, then calls.
//
// UNITS
// Positions are body-fixed, right-handed metres: +Z north, +X through longitude 0. On a plane +X is
// east, +Y north and +Z up, from its middle. A "place" is longitude then geodetic latitude in degrees,
// or x then y on a plane. Heights are metres along the normal of the shape, which is the smooth ellipsoid or
// plane at height 0. A name ends in its unit: _m is metres, _s seconds, _deg degrees and _px pixels. Strings
// are UTF-8 and end with a NUL. Strides are bytes, and counts and capacities are elements. Fields named is_*
// and has_* are 0 or 1, and those named reserved are 0.
//
// ERRORS
// A call that fails returns a status other than FACETT_OK, leaves a message in facett_last_error, and
// changes neither its objects nor its outputs, except that FACETT_SHORT_BUFFER sets `count`. So a `capacity`
// of 0 asks for the count. A pointer may be NULL only where its call says so, or where it is an array of no
// elements. NULL, a wrong size, an unknown constant, a stale id and a panic on any of the library's threads
// all give a status. A pointer that is not NULL is trusted. What fails in the background is reported by the
// next update, and to facett_set_log.
//
// OWNERSHIP
// Each object has one _free, which accepts NULL. Free them in any order: each keeps alive what it
// needs. The library keeps no pointer that you pass it, but for callbacks and their `user`. You never
// free or write through one that it lends you, and each says how long it lasts. Copy what you need for longer.
//
// THREADS
// No object belongs to a thread. Calls that take an object by const pointer may run at the same time, on any
// threads. A call that takes it by plain pointer must be the only one on that object. So patches and tiles may
// be read from many threads between a streamer's updates. Callbacks say where they run. They must return, and
// not throw or longjmp, and must not call the library unless they say so. The library's threads all belong
// to objects. Once you have freed those, none is left and no callback runs but the log's, and you may unload it.
//
// GROWTH
// Structs only gain fields at their end. Set `struct_size` to sizeof the struct: with its _init for an
// input, which also fills in the defaults, and by hand for an output.
// Inputs that an older header lacks take their defaults. Outputs
// that an older library lacks are zero, and setting an input that it lacks is FACETT_UNSUPPORTED.
// Step through a lent array by its stride, never by sizeof. To read lent structs, first check that
// facett_abi_version() >= FACETT_ABI_VERSION.
//
// GROUND
// The field is a smooth function, which facett_heights and facett_surfaces report. The ground is its
// finest triangles. Rays, boxes, colliders and facett_grounds all use them, and what is drawn under an
// eye lies within 1 cm of them. Queries need nothing loaded, run on the calling thread, and may read files.
//
// DRAWING
// A tile has tile_cells cells a side, along axes u and v. A patch is one quadrant of a tile, so it has
// n = tile_cells / 2 cells and (n + 1)^2 vertices. All patches share facett_patch_indices, whose
// triangles are anticlockwise from above. Vertex (i, j) of a patch shows this much of its own position:
//
//     sum = (weights[0] * (n - i) + weights[1] * i) * (n - j) + (weights[2] * (n - i) + weights[3] * i) * j
//     w   = (float)sum / (FACETT_FULL_WEIGHT * n * n)
//
// Add `sum` in 32-bit integers, so that neighbours agree exactly. There are no skirts: the ground is
// watertight because patches that share a vertex compute the same floats. So keep the order of the
// operations below, and give all patches one transform, that of the frame's origin.
//
// 1. Vertex buffers. Upload facett_patch_vertices once for each patch id. With (i, j) = vertex.cell:
//
//     offset = (float)(patch.anchor - selection.origin)             subtracted in double; it is exact
//     drawn  = (position + offset) * w + (target_position + offset) * (1 - w)       metres from origin
//
//    Blend normals, depths and cover by w too. With no vertex shader of your own, use facett_patch_morphed.
//
// 2. One instanced grid. Copy each arrived tile's channels into an atlas at its slot. Vertex k of the
//    grid is (i, j) = (k % (n + 1), k / (n + 1)), swapped on odd faces to keep the winding. Then:
//
//     own   = (i, j) + n * (quadrant & 1, quadrant >> 1)              a texel of `slot`'s height channel
//     s     = own + tile_cells * (tile.x & 1, tile.y & 1)
//     inner = 0 if either part of own is 0 or tile_cells, else 1
//     low   = s / 2,  high = (s + inner) / 2                          texels of `parent_slot`; round down
//     drawn = P(tile, own) * w + (P(parent, low) + P(parent, high)) * 0.5 * (1 - w)
//
//    The parent is (face, level - 1, x / 2, y / 2). A tile of level 0 is its own, with low = high = own.
//    FacettLatticeAnchor defines P.
//
// WATER
// The ground is the bed. Seas, lakes and rivers are a second sheet, which morphs with it and is as
// watertight. After the ground, draw each patch that has_water again with the same weights and indices:
// from facett_patch_water_vertices or _water_positions, or with the "water" channel in place of "height".
// Where the land is dry the sheet lies under it, perhaps below the patch's bounds. Discard fragments whose
// blended depth is not positive, and fade the rest in with depth: the shore is then soft, and does not
// depend on the depth buffer's precision. A river narrower than a cell may have depth on a patch with no
// sheet, so give the ground the water's colour wherever its own depth is positive.
//
// COVER
// With a texel (r, g, b, a) of the "cover" channel scaled to 0..1, and negative results taken as 0:
//
//     vegetation = r    ejecta = 2b - 1    wetness  = 2a - 1
//     ice        = g    basalt = 1 - 2b    minerals = 1 - 2a
//
// Blend texels first, and then split them. For the colour of dry ground, start from FacettWorldInfo's soil
// and mix in, in order and each by its share: minerals, rock as the slope steepens, basalt, ejecta, then
// steppe, grass and forest as vegetation rises, and ice. facett_surfaces gives that colour ready made.

#ifndef FACETT_H
#define FACETT_H

/* Written by cbindgen from ffi/src. To regenerate: FACETT_WRITE_HEADER=1 cargo test -p facett-ffi --test header */

#include <stddef.h>
#include <stdint.h>

// Goes up when calls or fields are added. None is ever removed or changed.
#define FACETT_ABI_VERSION 3

// A tile that cannot be made, or a bug in the library.
#define FACETT_LOG_ERROR 1

// What has been worked round, such as a lost GPU, or a guess at a file's coordinates.
#define FACETT_LOG_WARNING 2

#define FACETT_LOG_INFO 3

// Also the message of every call that fails.
#define FACETT_LOG_DEBUG 4

// What a callback of a FacettFileSystem returns. Any other number is a failure, which messages quote.
#define FACETT_FILE_OK 0

// There is no such file. Readers look for optional ones, such as a .prj, so tell this from a failure.
#define FACETT_FILE_MISSING -1

// A sphere is an ellipsoid with equal radii.
#define FACETT_SHAPE_ELLIPSOID 0

#define FACETT_SHAPE_PLANE 1

// Takes away the stamp that has this id, if there is one.
#define FACETT_STAMP_NONE 0

// Levels the area at `height_m`.
#define FACETT_STAMP_FLATTEN 1

// Lifts the area by `height_m`, with all its detail. A negative height digs.
#define FACETT_STAMP_RAISE 2

// Stretches `brush` over the area, times `height_m`. That is added to the ground, or with `has_base` it
// stands on `base_m` in the ground's place.
#define FACETT_STAMP_BRUSH 3

// A paved strip through `points` that is level across. It has no area.
#define FACETT_STAMP_ROAD 4

// Removes the area from the picture, colliders and rays.
#define FACETT_STAMP_HOLE 5

#define FACETT_AREA_WHOLE 0

// `bounds` is in degrees. East is below west, or past 180, across the antimeridian.
#define FACETT_AREA_DEGREES 1

// `bounds` is in metres from the middle of a plane.
#define FACETT_AREA_METRES 2

// `size_m` round `place`.
#define FACETT_AREA_AROUND 3

// The morph weight at which a patch shows its own tile in full. At 0 it shows the parent.
#define FACETT_FULL_WEIGHT 16384

#define FACETT_MAX_VIEWS 16

#define FACETT_LENS_PERSPECTIVE 0

#define FACETT_LENS_ORTHOGRAPHIC 1

// The context's workers make the tiles.
#define FACETT_PRODUCER_CPU 0

// Any GPU, a software one included. With none, the CPU serves and a frame has a warning.
#define FACETT_PRODUCER_GPU 1

// A real GPU if there is one, and else the CPU.
#define FACETT_PRODUCER_AUTO 2

// The bed, where there is water.
#define FACETT_SHEET_GROUND 0

// See WATER.
#define FACETT_SHEET_WATER 1

// One 32-bit float a texel.
#define FACETT_FORMAT_R32_FLOAT 0

// Four 16-bit floats a texel.
#define FACETT_FORMAT_RGBA16_FLOAT 1

// Four bytes a texel, each a share from 0 to 1.
#define FACETT_FORMAT_RGBA8_UNORM 2

// Lattice coordinates run from minus this to plus this, over the surface of a cube.
#define FACETT_LATTICE_HALF 536870912

// A heightmap for FACETT_STAMP_BRUSH. Any number of stamps may share one.
typedef struct FacettBrush FacettBrush;

// Keeps ground round the anchors of one physics space. It needs no streamer, and builds no render data.
typedef struct FacettColliders FacettColliders;

// The worker threads that worlds and streamers share. One is enough for a program.
typedef struct FacettContext FacettContext;

// The entries of a folder, while you list them.
typedef struct FacettListing FacettListing;

// Keeps the tiles that some views need resident, and says each frame what to draw.
typedef struct FacettStreamer FacettStreamer;

// Owns what a FacettMesh points to.
typedef struct FacettTriangles FacettTriangles;

// One body or flat region. It never changes, and answers with nothing loaded.
typedef struct FacettWorld FacettWorld;

// FACETT_OK, or why a call failed. Later versions may add failures.
typedef int32_t FacettStatus;

typedef struct FacettContextOptions {
    uint32_t struct_size;
    // From 1 to 256. The default, 0, takes all cores but one, and at most 16.
    uint32_t threads;
} FacettContextOptions;

// What the whole process may take, beside each context's `threads` and each streamer's `cache_bytes`.
typedef struct FacettLimits {
    uint32_t struct_size;
    // The most threads, yours included, that one call spreads over to open a folder or to read a whole file.
    // They end with the call. From 1 to 256, and never more than the cores. The default is 16.
    uint32_t query_threads;
    // The decoded blocks of all elevation files, height sources and pictures, from 16 MiB to 1 TiB. The
    // default is 192 MiB.
    uint64_t block_cache_bytes;
} FacettLimits;

// Where the library's messages go. The struct is copied.
typedef struct FacettLog {
    uint32_t struct_size;
    // A FACETT_LOG_*: the least grave that you want. The default is FACETT_LOG_WARNING.
    uint32_t level;
    void *user;
    // It runs on any thread, one call at a time, and must not call the library. `message` is lent for the
    // call, and has no final newline.
    void (*write)(void *user, uint32_t level, const char *message);
} FacettLog;

// Files in a pack, in memory or on a network. The struct is copied. Its callbacks get `user`, and may run
// on any threads at the same time, also for one file. A path is the `source` that you open, or is built
// from it with '/' and the names in world files and listings.
typedef struct FacettFileSystem {
    uint32_t struct_size;
    // Leave it 0.
    uint32_t reserved;
    void *user;
    // Sets any handle of yours, and the file's size in bytes.
    int32_t (*open)(void *user, const char *path, void **file, uint64_t *size);
    // Fills all `count` bytes, or fails. They lie within the file.
    int32_t (*read)(void *user, void *file, uint64_t offset, void *bytes, size_t count);
    // Once for each `open` that succeeded. It may be NULL, as may all below.
    void (*close)(void *user, void *file);
    // Not 0 for a folder. It and `list` are needed to open a folder of tiles.
    uint32_t (*is_folder)(void *user, const char *path);
    // Calls facett_listing_add for each entry. The top folder is "".
    int32_t (*list)(void *user, const char *folder, struct FacettListing *listing);
    // A number that changes whenever the file does, such as a hash of it, or 0 if you cannot tell. Overviews
    // and archived tiles are kept between runs only for files that have one.
    uint64_t (*version)(void *user, const char *path);
    // `retain` comes before any other callback, and one `release` after the last. That is at the latest
    // when the world, all that was made from it, and the context have been freed.
    void (*retain)(void *user);
    void (*release)(void *user);
} FacettFileSystem;

// A rectangle of pixels that lies inside one level. Pairs are column and row, from the north-west corner.
typedef struct FacettHeightWindow {
    uint32_t struct_size;
    // 0 is the finest. Each covers the same area as the last, with half as many pixels a side, rounded up.
    uint32_t level;
    // Of the whole level.
    uint32_t level_size_px[2];
    uint32_t first_px[2];
    uint32_t size_px[2];
} FacettHeightWindow;

// A grid of heights that you compute or fetch. It takes the place of an elevation file with no coordinates:
// place it with `spacing_m`, or with `crs` and `bounds`, and in a world file stack it and add `detail`. The
// struct is copied. Its callbacks get `user`, and may run on workers and inside queries, at the same time.
typedef struct FacettHeightSource {
    // Also the stride of an array of sources.
    uint32_t struct_size;
    // How many levels `read` serves. The default is 1, and UINT32_MAX is all. Coarser ones are averaged from
    // the last by reading all of it, so serve all for a grid of more than a few thousand pixels a side.
    uint32_t levels;
    // Columns and rows of level 0, each from 1 to 4,194,304.
    uint32_t size_px[2];
    // The NAME of "host://NAME": letters, digits, '_' and '-'. Read only during the call.
    const char *name;
    void *user;
    // Fills the window's packed rows with each pixel's mean height in metres, or NAN for a void, and returns
    // 0. A pixel's height must never change. Any other result makes the ground there unavailable: queries and
    // tiles are FACETT_UNREADABLE, anchors are held, and the window is asked for again.
    int32_t (*read)(void *user, const struct FacettHeightWindow *window, float *heights_m);
    // A number that no other heights of this name have had, or 0 if you cannot tell. Tiles are archived only
    // for a source that has one. Change it before the heights, and then open the world again, as the old one
    // reads no more. It may be NULL, as may all below.
    uint64_t (*version)(void *user);
    // As in FacettFileSystem.
    void (*retain)(void *user);
    void (*release)(void *user);
} FacettHeightSource;

// Settings that take the place of a world's own. Each counts only if its has_* is 1, or if it has none,
// when it is not 0 or NULL. Those of an elevation file suit a world that has just one, and mean what the
// keys of a world file do. Pointers are read only during the call.
typedef struct FacettOpenOptions {
    uint32_t struct_size;
    uint32_t has_seed;
    uint32_t has_height_range;
    uint32_t has_spacing;
    uint64_t seed;
    // For a heightmap with no coordinates: the heights of its lowest and highest possible values.
    double height_range_m[2];
    // For a heightmap with no coordinates: the distance between its samples.
    double spacing_m;
    uint32_t has_nodata;
    uint32_t has_bounds;
    // The stored value that marks a void. It may be NAN.
    double nodata;
    // The file's outer edges in the units of its coordinate system: west, south, east and north.
    double bounds[4];
    // The metres in one stored unit.
    double height_scale;
    // Columns and rows of a raw file.
    uint32_t size_px[2];
    // Of a raw file: "u8", "u16", "i16", "u32", "i32" or "f32".
    const char *sample_type;
    // Of a raw file: "little" or "big".
    const char *byte_order;
    // How a picture holds heights: "grey", "terrain-rgb" or "terrarium".
    const char *encoding;
    // The coordinate system: "EPSG:n", a PROJ string, WKT, or "earth", "moon" or "mars" for degrees.
    const char *crs;
    // The folder on disk that keeps the overviews built for large files. The default is
    // $FACETT_CACHE_DIR, or else "facett" in the user's cache folder.
    const char *cache_folder;
    // Serves every file of the world in place of the disk.
    const struct FacettFileSystem *files;
    // Heights of your own, which `source` or a world file's `file` names as "host://NAME".
    const struct FacettHeightSource *height_sources;
    // At most 256.
    size_t height_source_count;
} FacettOpenOptions;

// How a world's air scatters light. Depths are optical depths straight up from height 0, and arrays are
// red, green and blue. A part's extinction a metre, at height h, is depth / its height * exp(-h / its height).
typedef struct FacettAir {
    uint32_t struct_size;
    // With none, all below is 0.
    uint32_t has_air;
    // Of the gas.
    double scale_height_m;
    double dust_height_m;
    // Rayleigh scattering.
    float gas_depth[3];
    // Ozone only absorbs, and lies from 1.5 to 4.75 scale heights up.
    float ozone_depth[3];
    // Of dust and mist.
    float dust_depth[3];
    // The share that dust scatters of the light that it stops.
    float dust_albedo[3];
    // The mean cosine of the angle that dust turns light by.
    float dust_asymmetry[3];
    // Always 0.
    uint32_t reserved;
} FacettAir;

// A world's shape, facts, sea and palette. Colours are albedos in linear RGB; COVER blends them.
typedef struct FacettWorldInfo {
    uint32_t struct_size;
    // A FACETT_SHAPE_*.
    uint32_t shape;
    // Along X, Y and Z. Zero on a plane.
    double radii_m[3];
    // Along X and Y. Zero on an ellipsoid.
    double size_m[2];
    // Of a ball round the origin that holds the shape at height 0.
    double radius_m;
    double gravity_m_s2;
    // Of the surface, in thousands of millions of years.
    double age_gyr;
    double air_bar;
    // Of the surface: under water, or under ice where it is too cold for seas.
    double water_share;
    // The mean over the surface.
    double temperature_k;
    // How far the drawn ground may lie from the ground that queries report. At most 1.25.
    double drawn_divergence_m;
    // What a user should be told about the world though it opened, or NULL. Lent by the world, or by
    // the frame that this struct came with.
    const char *notice;
    // Goes up whenever a new library gives the same seed other ground. Save it beside what you place.
    uint32_t terrain_version;
    // Whether a seed has any part in the ground.
    uint32_t is_generated;
    uint32_t has_sea;
    float sea_level_m;
    // Ground below the sea is drawn at its level, and no patch has_water. Colour it where depth_m > 0.
    uint32_t has_clamped_sea;
    // How much minerals and ejecta show on ice: 0 for snow, 1 for an old shell.
    float ice_staining;
    // Bare ground that is level.
    float soil_colour[3];
    // Bare ground that is steep.
    float rock_colour[3];
    // At a vegetation of 0.3, 0.6 and 0.9.
    float steppe_colour[3];
    float grass_colour[3];
    float forest_colour[3];
    float ice_colour[3];
    float ejecta_colour[3];
    float basalt_colour[3];
    float minerals_colour[3];
    // Beaches, just above the water.
    float shore_colour[3];
    float shallow_water_colour[3];
    float deep_water_colour[3];
} FacettWorldInfo;

// The smooth field at one place.
typedef struct FacettSurface {
    // Under water it is the bed's.
    float height_m;
    // A unit vector along the body's axes.
    float normal[3];
    // Of the sea, a lake or a river. On dry ground it is at or below `height_m`, and may be far below.
    float water_level_m;
    // 0 on dry ground.
    float water_depth_m;
    // This and the next five are shares from 0 to 1. About 0.3 is steppe, 0.6 grassland and 1 forest.
    float vegetation;
    float ice;
    // Fresh rubble and rays from impacts.
    float ejecta;
    float basalt;
    float wetness;
    // Sand, dust and stains.
    float minerals;
    // The palette blended by this cover and slope, with no water over it.
    float colour[3];
} FacettSurface;

// One place to visit. What does not apply to it is 0. This struct will not grow.
typedef struct FacettLandmark {
    // 0 if the world has none.
    uint32_t is_present;
    uint32_t reserved;
    double place[2];
    // Of the ground, or of a river's or a lake's surface.
    double height_m;
    // A river's basin, or a lake's surface.
    double area_m2;
    // A crater's, from rim to rim.
    double diameter_m;
    // A crater's rim above its floor.
    double depth_m;
} FacettLandmark;

typedef struct FacettPlaces {
    uint32_t struct_size;
    uint32_t reserved;
    struct FacettLandmark summit;
    struct FacettLandmark largest_river_mouth;
    struct FacettLandmark largest_lake;
    struct FacettLandmark deepest_crater;
} FacettPlaces;

// What there is to stand on at one place. facett_surfaces has the cover.
typedef struct FacettGround {
    // Under water it is the bed's, or that of a clamped sea.
    double height_m;
    // The triangle's unit normal, along the body's axes.
    double normal[3];
    // On dry ground it is at or below `height_m`, and may be far below.
    double water_level_m;
    // 0 on dry ground.
    double water_depth_m;
    // A stamp has cut the ground out here. The rest describes what would be there.
    uint32_t is_hole;
    // Always 0.
    uint32_t reserved;
} FacettGround;

// Where the ground was met. After a miss all but `struct_size` is 0.
typedef struct FacettHit {
    uint32_t struct_size;
    uint32_t has_hit;
    // How far the ray, or the ball's centre, has gone.
    double distance_m;
    // The point of the ground that was touched.
    double position[3];
    // Of unit length and out of the ground: the triangle's, or for a ball the line through its centre.
    double normal[3];
    // The ground was met from underneath.
    uint32_t is_from_below;
    // Always 0.
    uint32_t reserved;
} FacettHit;

typedef struct FacettBox {
    uint32_t struct_size;
    // Leave it 0.
    uint32_t reserved;
    double centre[3];
    // Three vectors of unit length that are square to one another, such as east, north and up.
    double axes[3][3];
    // Along each of the axes.
    double half_size_m[3];
} FacettBox;

// Triangles that share their vertices. The pointers are lent until facett_triangles_free.
typedef struct FacettMesh {
    uint32_t struct_size;
    // Always 0.
    uint32_t reserved;
    // Three doubles each, packed.
    const double *positions;
    size_t vertex_count;
    // Three a triangle, anticlockwise from above.
    const uint32_t *indices;
    size_t index_count;
} FacettMesh;

// Something that must not fall through the ground.
typedef struct FacettAnchor {
    uint32_t struct_size;
    // Leave it 0.
    uint32_t reserved;
    // Any number that no other anchor has, and that stays the same from tick to tick.
    uint64_t id;
    double position[3];
    // In metres a second.
    double velocity[3];
    // Of a ball round `position` that holds the body and any wheel rays that it casts. At most 10,000.
    double radius_m;
} FacettAnchor;

typedef struct FacettColliderOptions {
    uint32_t struct_size;
    // Leave it 0.
    uint32_t reserved;
    // The most colliders that one update adds ahead of need. Those needed now are never held back.
    uint32_t adds_per_tick;
    // From 16 to 1,048,576. Each takes under 7 kB, and one static body of yours.
    uint32_t max_colliders;
    // The workers make the ground that an anchor would reach in this time, from 0 to 60.
    double look_ahead_s;
    // A collider stays for this long after the last anchor has left it, from 0 to 3600.
    double linger_s;
} FacettColliderOptions;

// A static triangle mesh of at most 33 by 33 vertices. It has the same bits on every machine, and
// origin + position is exactly the same number in every collider that shares the vertex.
typedef struct FacettCollider {
    // The same for the same square of a world, whenever it is made.
    uint64_t id;
    double origin[3];
    // Three floats each, packed: metres from `origin`, along the body's axes.
    const float *positions;
    size_t vertex_count;
    // Three a triangle, anticlockwise from above. Holes are cut out.
    const uint16_t *indices;
    size_t index_count;
} FacettCollider;

// What to do before you step your physics. Its pointers are lent until the next successful _update or
// _prepare of the colliders, or their _free.
typedef struct FacettColliderChanges {
    uint32_t struct_size;
    // No anchor is held, and the ground ahead of each is in too.
    uint32_t is_ready;
    // Ids of colliders. Take them out first: after an edit, the same ones are in `added`.
    const uint64_t *removed;
    size_t removed_count;
    const struct FacettCollider *added;
    size_t added_count;
    size_t added_stride;
    // Ids of anchors that could reach ground which they have not been given, because a file cannot be
    // read or `max_colliders` is too small. Hold their bodies still. They are retried twice a second.
    const uint64_t *held;
    size_t held_count;
    // Why the first of them is held, or NULL.
    const char *held_error;
    // The status for `held_error`, or FACETT_OK.
    FacettStatus held_status;
    // How many colliders you have once you have made these changes.
    uint32_t colliders;
    // How many this call made on your thread, for want of the workers.
    uint32_t made_at_once;
    // Always 0.
    uint32_t reserved;
} FacettColliderChanges;

// An edit that lies over the ground. Its area is a rectangle with rounded corners. Fields that its kind
// has no use for are ignored, and pointers are read only during the call.
typedef struct FacettStamp {
    uint32_t struct_size;
    // A FACETT_STAMP_*.
    uint32_t kind;
    // Stamps apply in order of id.
    uint64_t id;
    // The area's centre.
    double place[2];
    // Across the heading, and along it.
    double size_m[2];
    // Clockwise from north.
    double heading_deg;
    // From 0 for square corners to 1, which makes a square a circle.
    double roundness;
    // Over this distance outside its area or its road, the stamp eases into the ground.
    double falloff_m;
    double height_m;
    double base_m;
    // Of a road.
    double width_m;
    uint32_t has_base;
    // Leave it 0.
    uint32_t reserved;
    const struct FacettBrush *brush;
    // Three doubles each, packed: a place, and the road's height there. See facett_grade_road.
    const double *points;
    size_t point_count;
} FacettStamp;

// Give `pixel_m` or `size_px`. With neither, a world that is one file keeps its pixels, and any other gets
// about 2048 on the longer side.
typedef struct FacettExportOptions {
    uint32_t struct_size;
    // A FACETT_AREA_*.
    uint32_t area;
    // West, south, east and north.
    double bounds[4];
    double place[2];
    // Width and height.
    double size_m[2];
    double pixel_m;
    // Columns and rows. With 0 rows, there are as many as make the pixels square.
    uint32_t size_px[2];
    // Leaves out detail finer than a pixel. Otherwise each pixel is the field's height at its centre.
    uint32_t is_smoothed;
    uint32_t has_height_range;
    // The heights of a heightmap's 0 and 65535, in place of the lowest and highest.
    double height_range_m[2];
    // The system to write in, as in FacettOpenOptions, or NULL for the world's own.
    const char *crs;
    // May be NULL. It runs on a worker, one call at a time. Return 0 to go on, or else the export is
    // FACETT_CANCELLED.
    uint32_t (*progress)(void *user, uint64_t done, uint64_t total);
    void *user;
} FacettExportOptions;

// What was written.
typedef struct FacettExported {
    uint32_t struct_size;
    // Always 0.
    uint32_t reserved;
    // Columns and rows.
    uint32_t size_px[2];
    // A pixel's width and height; for degrees on a body, at the equator.
    double pixel_m[2];
    // The outer edges in the units of the file's coordinate system: west, south, east and north.
    double bounds[4];
    // Of a GeoTIFF, its lowest and highest pixel. Of a heightmap, the heights of 0 and 65535.
    double height_range_m[2];
    // Pixels that lie off the world: NaN in a GeoTIFF, and 0 in a heightmap.
    uint64_t outside;
    // Pixels of a heightmap that lay beyond the range asked for.
    uint64_t clipped;
} FacettExported;

// Quality and budget.
typedef struct FacettSelectOptions {
    uint32_t struct_size;
    // Mesh cells along a tile's side: 16, 32 (the default) or 64.
    uint32_t tile_cells;
    // The most display pixels that a mesh cell spans, from 1 to 1024.
    double cell_px;
    // The share of a level's range at which it starts to morph away. At least 0.5, and below 1.
    double morph_start_ratio;
    // Patches out of view are kept as shadow casters within this distance of an eye. INFINITY culls
    // nothing, which gives one closed surface.
    double shadow_distance_m;
    // The most patches all round the eyes, before culling, from 24 to 1,000,000.
    uint32_t patch_budget;
    // Leave it 0.
    uint32_t reserved;
} FacettSelectOptions;

// A camera. Views that are passed together share one selection; far-apart players need a streamer each.
typedef struct FacettView {
    // Also the stride of an array of views.
    uint32_t struct_size;
    // A FACETT_LENS_*.
    uint32_t lens;
    // Anywhere within 1e18 m, underground and the exact centre included.
    double eye[3];
    // `forward` and `up` need not be unit length or square to each other.
    double forward[3];
    double up[3];
    // Read for a perspective lens only.
    double vertical_fov_deg;
    // The height of the picture. Read for an orthographic lens only.
    double height_m;
    // Width and height in display pixels. Supersampling does not count.
    double viewport_px[2];
    // Moves the picture's centre right and up from `forward`, in half-widths and half-heights.
    double lens_shift[2];
} FacettView;

// A node of the quadtree. This struct will not grow.
typedef struct FacettTileAddress {
    // 0 to 5: +X, -X, +Y, -Y, +Z, -Z. On the face of axis a, u is axis (a + 1) % 3 and v is axis
    // (a + 2) % 3. A plane lies on face 4.
    uint32_t face;
    // A face has 2^level tiles a side.
    uint32_t level;
    // Tiles along u.
    uint32_t x;
    // Tiles along v.
    uint32_t y;
} FacettTileAddress;

// One quadrant of a tile, to draw.
typedef struct FacettPatch {
    // The same for the same ground in every frame.
    uint64_t id;
    struct FacettTileAddress tile;
    // Bit 0 is the upper half of the tile in u, and bit 1 in v.
    uint32_t quadrant;
    // 0 for a patch that is out of view, and kept only to cast shadows.
    uint32_t is_visible;
    // Where the tile is in the atlas.
    uint32_t slot;
    // Where the tile that it morphs to is.
    uint32_t parent_slot;
    // The morph at the four corners, numbered like quadrants. See DRAWING.
    uint16_t weights[4];
    // The position that the patch's vertices are measured from.
    double anchor[3];
    // With `radius_m`, a ball that holds the patch at any morph.
    double centre[3];
    double radius_m;
    // Bounds on the patch's ground and the water over it: low, then high.
    float heights_m[2];
    // Whether water shows on the patch at some morph. See WATER.
    uint32_t has_water;
    uint32_t reserved;
} FacettPatch;

// The origin and counters that go with a list of patches.
typedef struct FacettSelection {
    uint32_t struct_size;
    // A budget has made the ground coarser than the options ask.
    uint32_t is_coarsened;
    // A position near the first eye. Each `anchor - origin` is exact as a float.
    double origin[3];
    // The side of a cell at `level`.
    double finest_cell_m;
    // Those of the visible patches.
    uint64_t triangles;
    uint32_t visible_patches;
    uint32_t shadow_patches;
    // Patches dropped by the frustum or the horizon.
    uint32_t culled;
    // Tiles whose demand was weighed.
    uint32_t visited;
    // The deepest that shows.
    uint32_t level;
    uint32_t reserved;
} FacettSelection;

typedef struct FacettStreamerOptions {
    uint32_t struct_size;
    // Leave it 0.
    uint32_t reserved;
    // The most tiles that one update asks the workers for, from 1 to 65,536.
    uint32_t requests_per_frame;
    // The most tiles that arrive in one frame, from 1 to 65,536.
    uint32_t uploads_per_frame;
    // The most memory that resident tiles take. When it is short, the ground gets coarser.
    uint64_t cache_bytes;
    // Tiles are also fetched for where each eye will be this much later, from 0 to 60.
    double look_ahead_s;
    // How long a late tile takes to morph in, from 0 to 60.
    double fade_s;
    // NULL for the defaults. Read only during the call that takes these options.
    const struct FacettSelectOptions *select;
    // A file that keeps tiles between runs, or NULL for none. It is made if need be, in the background.
    // A fault of the file is a frame's `warning`, never an error. Read only during the call.
    const char *archive_path;
    // The most that the archive takes on disk, from 1 MiB to 1 TiB. Tiles unused for longest go first.
    uint64_t archive_bytes;
    // The most tiles in the archive, from 1 to 16,777,216.
    uint64_t archive_tiles;
    // A FACETT_PRODUCER_*. The CPU serves while a GPU starts, and if it is lost.
    uint32_t producer;
    // Leave it 0.
    uint32_t reserved_2;
} FacettStreamerOptions;

// A tile that came into its slot, or left it.
typedef struct FacettTileChange {
    uint32_t slot;
    struct FacettTileAddress tile;
} FacettTileChange;

// What to draw. Its pointers are lent until the streamer's next successful _update, _set_world or
// _set_options, or its _free.
typedef struct FacettFrame {
    uint32_t struct_size;
    // 0 if this frame held the last one's patches, weights and origin, so nothing needs changing.
    uint32_t has_selected;
    // Every wanted tile has arrived and faded in, and the latest edit shows.
    uint32_t is_settled;
    // Not FACETT_OK while a wanted tile cannot be made. The ground is coarser there, and it is retried.
    FacettStatus tile_status;
    // The message for `tile_status`, or NULL.
    const char *tile_error;
    // The shape and palette, even while there are no patches. Never NULL.
    const struct FacettWorldInfo *world;
    // The origin to draw from, and the selection's counters. Never NULL.
    const struct FacettSelection *selection;
    // Finest first, which is roughly front to back. There are none until the coarsest tiles are in.
    const struct FacettPatch *patches;
    size_t patch_count;
    size_t patch_stride;
    // Tiles to copy into the atlas before drawing. None of their slots is also in `left`. After an
    // edit a resident tile arrives again, and each patch with that `slot` or `parent_slot` has new vertices.
    const struct FacettTileChange *arrived;
    size_t arrived_count;
    // Tiles that have gone, and whose patches' vertex buffers can go too.
    const struct FacettTileChange *left;
    size_t left_count;
    // The stride of `arrived` and `left`.
    size_t tile_change_stride;
    // What makes the tiles, such as "cpu".
    const char *producer;
    // The pixels that one metre spans, one metre from the first eye.
    double focal_px;
    // The ground under the first eye, as well as the resident tiles know it.
    float ground_height_m;
    // As in FacettSelectOptions.
    uint32_t tile_cells;
    // Every slot is below this, so it is the size of an atlas.
    uint32_t slot_count;
    // Resident.
    uint32_t tiles;
    // Tiles being made, or waiting to arrive.
    uint32_t pending;
    // Tiles that the views want now and lack.
    uint32_t starved;
    // The memory of the resident tiles.
    uint64_t cache_bytes;
    // Updates that selected, since the streamer was made.
    uint64_t selections;
    // Tiles asked for, since the streamer was made.
    uint64_t requested;
    // Tiles given up, since the streamer was made.
    uint64_t evicted;
    // Tiles read from the archive, since the producer or the archive was last set.
    uint64_t archive_hits;
    // Tiles that were looked for there, and had to be made.
    uint64_t archive_misses;
    // A fault of the GPU or the archive that has been worked round, or NULL. Only one update has it.
    const char *warning;
    // As facett_world_overview_progress gives them. The tiles of that file wait for its overviews.
    uint64_t overviews_done;
    uint64_t overviews_total;
} FacettFrame;

typedef struct FacettArchiveInfo {
    uint32_t struct_size;
    // Always 0.
    uint32_t reserved;
    uint64_t tiles;
    // The size that `archive_bytes` bounds.
    uint64_t bytes;
} FacettArchiveInfo;

// One vertex of a patch. The target_* values are those at a morph weight of 0.
typedef struct FacettVertex {
    // Metres from the patch's anchor, along the body's axes.
    float position[3];
    float target_position[3];
    // Along the body's axes. Normalise it after blending.
    float normal[3];
    float target_normal[3];
    // The water's depth to three digits, for shading. It is negative on land.
    float depth_m;
    float target_depth_m;
    // A texel of the cover channel. See COVER.
    uint8_t cover[4];
    uint8_t target_cover[4];
    // The (i, j) of DRAWING.
    uint16_t cell[2];
} FacettVertex;

// One vertex of a patch as a frame shows it, for a stock material.
typedef struct FacettMorphedVertex {
    // Metres from the origin that was asked for, along the body's axes.
    float position[3];
    // Of unit length.
    float normal[3];
    // An albedo in linear RGB: the palette by cover and slope, then any water, then the world's pictures.
    float colour[3];
    // The water's depth. It is negative on land.
    float depth_m;
    // The ground is missing where this is above 0.
    float hole_m;
    // A texel of the cover channel. See COVER.
    uint8_t cover[4];
} FacettMorphedVertex;

// One square image of every tile. Its rows are packed and run along u, and its outer texels lie on
// the tile's border. Later versions may add channels, so skip those that you do not know.
//
// "height": the ground at each mesh vertex, in metres. Under water it is the bed.
// "normal": the field's body-fixed unit normal, and in alpha the water's depth in metres, which is
// negative on land.
// "cover": what lies on the ground. See COVER.
// "water": the water's level at each mesh vertex, in metres. On dry land it is at or under the ground.
// "colour": the world's pictures in sRGB, and in alpha the share of the palette's colour that they replace.
// "hole": at each mesh vertex, the metres inside the edge of a hole. Blend it as you do heights, and
// discard the ground's fragments where it is above 0.
typedef struct FacettChannelInfo {
    uint32_t struct_size;
    // A FACETT_FORMAT_*.
    uint32_t format;
    // Texels along a side.
    uint32_t side;
    // Of one tile's image.
    uint32_t bytes;
    // Ends with a NUL.
    char name[32];
    // 0 if the streamer's world has no use for the channel, so that it needs no atlas. An edit may change it.
    uint32_t is_used;
} FacettChannelInfo;

// The uniforms with which floats place a vertex on a planet. They define P(tile, texel) of DRAWING.
// With H = FACETT_LATTICE_HALF, span = 2 * H >> level and h = the texel's height, in 32-bit integers:
//
//     p[u] = x * span - H + texel.i * (span / tile_cells), and p[v] likewise from y and texel.j
//     p[the face's axis] = H on an even face, and -H on an odd one
//     p = min(p, limit)
//
// Then in floats, part by part:
//
//     steps = (float)(p - point),  rise = up * (h - height_m)
//     on a plane:  P = steps * plane_unit_m + rise + offset_m
//     on a body:   k = pi / 4 / H
//                  turn = T(direction, sin(steps * k) * tangent_scale / cos(p * k))
//                  P = turn * radii_m + T(up, turn * up_scale) * h + rise + offset_m
//     T(a, d):     g = dot(d, 2 * a + d),  l = sqrt(1 + g),  T = (d - a * (g / (1 + l))) / l
//
// A GPU's own sine is too coarse near zero, so use Taylor series for sin and cos.
typedef struct FacettLatticeAnchor {
    uint32_t struct_size;
    int32_t point[3];
    int32_t limit[3];
    // 0 on a body.
    float plane_unit_m;
    float radii_m[3];
    float direction[3];
    float tangent_scale[3];
    float up[3];
    float up_scale[3];
    float height_m;
    float offset_m[3];
} FacettLatticeAnchor;

#define FACETT_OK 0

// A pointer is NULL, or a value is out of range.
#define FACETT_INVALID_ARGUMENT 1

// A `struct_size` or stride fits no version of its struct.
#define FACETT_WRONG_SIZE 2

// The buffer is too small, and `count` says what it needs.
#define FACETT_SHORT_BUFFER 3

// The patch id or slot names no tile that is resident now.
#define FACETT_STALE 4

// A file is missing or cannot be read.
#define FACETT_UNREADABLE 5

// A file's content is wrong or past a limit.
#define FACETT_MALFORMED 6

// The request is sound, and this library cannot serve it.
#define FACETT_UNSUPPORTED 7

// A bug in the library, or threads that could not start. Free the object that the call was changing.
#define FACETT_INTERNAL 8

// Your callback asked the work to stop.
#define FACETT_CANCELLED 9

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The FACETT_ABI_VERSION that the library was built with.
uint32_t facett_abi_version(void);

// Why this thread's last failed call failed, or "" if none has. Never NULL. Lent until this thread's
// next failure, or its end.
const char *facett_last_error(void);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_context_options_init(struct FacettContextOptions *options, size_t struct_size);

// Starts the workers. `options` may be NULL for the defaults.
FacettStatus facett_context_new(const struct FacettContextOptions *options, struct FacettContext **context);

// The workers are joined once the context and all its worlds, streamers and colliders have been freed.
void facett_context_free(struct FacettContext *context);

// Fills in the defaults. Pass `sizeof *limits`.
FacettStatus facett_limits_init(struct FacettLimits *limits, size_t struct_size);

// Any thread may call it at any time. A smaller cache frees its surplus at once, and no limit changes any
// height. `limits` may be NULL for the defaults.
FacettStatus facett_set_limits(const struct FacettLimits *limits);

// What the block cache holds now. A world's blocks go when it does.
FacettStatus facett_block_cache_bytes(uint64_t *bytes);

// FACETT_LOG_WARNING, with no callback. Pass `sizeof *log`.
FacettStatus facett_log_init(struct FacettLog *log, size_t struct_size);

// Sets the one log of the process, from any thread. Once it returns, the last log's callback runs no more.
// `log` may be NULL for none: the library then prints only the text of a panic, to stderr.
FacettStatus facett_set_log(const struct FacettLog *log);

// Fills in NULL for every callback. Pass `sizeof *files`.
FacettStatus facett_file_system_init(struct FacettFileSystem *files, size_t struct_size);

// Adds a file or a folder by its name alone. Call it only inside `list`, which fails if it does.
FacettStatus facett_listing_add(struct FacettListing *listing, const char *name, uint32_t is_folder);

// Fills in the defaults, which override nothing. Pass `sizeof *options`.
FacettStatus facett_open_options_init(struct FacettOpenOptions *options, size_t struct_size);

// `source` is a preset such as "earthlike" or "moonlike", the path of a .facett world file, or the
// path of an elevation file or a folder of them, or "host://NAME" for a FacettHeightSource. It reads
// files' headers on this thread. `options` may be NULL.
FacettStatus facett_world_open(const struct FacettContext *context,
                               const char *source,
                               const struct FacettOpenOptions *options,
                               struct FacettWorld **world);

// Opens the text of a world file, which is TOML. It can set the shape, facts, layers, sea, and a stack of
// elevation files, height sources and pictures:
//
//     format = 1
//     preset = "earthlike"
//     [facts]
//     water = 0.4
//
// `path` names the text in errors, and the files that it names lie beside `path`. `path` and `options` may
// be NULL.
FacettStatus facett_world_parse(const struct FacettContext *context,
                                const char *text,
                                const char *path,
                                const struct FacettOpenOptions *options,
                                struct FacettWorld **world);

// Streamers, colliders and edits of the world carry on.
void facett_world_free(struct FacettWorld *world);

// The air that follows from the world's facts. Set `air->struct_size` first.
FacettStatus facett_world_air(const struct FacettWorld *world, struct FacettAir *air);

// One level, with no name, size or callback. Pass `sizeof *source`.
FacettStatus facett_height_source_init(struct FacettHeightSource *source, size_t struct_size);

// All that a user should be told though the world opened, such as heights that look byte-swapped: a line
// for each, or "". `count` may be NULL; it and `capacity` include the NUL. The first call reads a little
// of each file.
FacettStatus facett_world_notices(const struct FacettWorld *world,
                                  char *text,
                                  size_t capacity,
                                  size_t *count);

// How far the overviews of a large file that has none have got. Both are 0 unless they are being built
// now. It never waits.
FacettStatus facett_world_overview_progress(const struct FacettWorld *world, uint64_t *done, uint64_t *total);

// Waits while the workers build any overviews that are missing, as for a loading screen. Without it, a
// streamer has them built in the background.
FacettStatus facett_world_build_overviews(const struct FacettContext *context,
                                          const struct FacettWorld *world);

// Set `info->struct_size` first.
FacettStatus facett_world_info(const struct FacettWorld *world, struct FacettWorldInfo *info);

// The position that is `height_m` above the shape at a place.
FacettStatus facett_position_of_place(const struct FacettWorld *world,
                                      const double place[2],
                                      double height_m,
                                      double position[3]);

// The nearest place to any position, the centre included, and the height above the shape there.
FacettStatus facett_place_of_position(const struct FacettWorld *world,
                                      const double position[3],
                                      double place[2],
                                      double *height_m);

// The unit axes at a place. `up` is the shape's normal, not the ground's.
FacettStatus facett_east_north_up(const struct FacettWorld *world,
                                  const double place[2],
                                  double east[3],
                                  double north[3],
                                  double up[3]);

// The shape's unit normal under any position.
FacettStatus facett_up(const struct FacettWorld *world, const double position[3], double up[3]);

// The acceleration at a position, against facett_up. It is the world's `gravity_m_s2` at height 0 and
// everywhere over a plane. On a body it falls with the square of the distance above, and in proportion below.
FacettStatus facett_gravity(const struct FacettWorld *world,
                            const double position[3],
                            double gravity_m_s2[3]);

// The place of a longitude and latitude, which may lie outside a region. A region whose file does not
// say where it is gives FACETT_UNSUPPORTED.
FacettStatus facett_place_of_lon_lat(const struct FacettWorld *world,
                                     const double lon_lat[2],
                                     double place[2]);

// The inverse of facett_place_of_lon_lat.
FacettStatus facett_lon_lat_of_place(const struct FacettWorld *world,
                                     const double place[2],
                                     double lon_lat[2]);

// The height of the smooth field at `count` places, which is the bed under water. Each place is two
// doubles, so packed arrays have strides of 16 and 8. Bytes between the heights are left alone.
// Runs on this thread, and may read files. A batch is many times faster than single calls.
FacettStatus facett_heights(const struct FacettWorld *world,
                            const double *places,
                            size_t place_stride,
                            size_t count,
                            double *heights_m,
                            size_t height_stride);

// The `height_m` of facett_grounds at one place.
FacettStatus facett_ground_height(const struct FacettWorld *world, const double place[2], double *height_m);

// A good place to start: the one that the world file names, or else dry and level ground, which each
// call searches for and finds the same.
FacettStatus facett_world_site(const struct FacettWorld *world, double place[2]);

// facett_heights with the rest of what is there. `surface_stride` is sizeof(FacettSurface).
FacettStatus facett_surfaces(const struct FacettWorld *world,
                             const double *places,
                             size_t place_stride,
                             size_t count,
                             struct FacettSurface *surfaces,
                             size_t surface_stride);

// Each call searches the world on this thread, for a fraction of a second, and finds the same places.
// It may read files. Set `places->struct_size` first.
FacettStatus facett_world_places(const struct FacettWorld *world, struct FacettPlaces *places);

// The ground at `count` places, which are laid out as for facett_heights. `ground_stride` is
// sizeof(FacettGround).
FacettStatus facett_grounds(const struct FacettWorld *world,
                            const double *places,
                            size_t place_stride,
                            size_t count,
                            struct FacettGround *grounds,
                            size_t ground_stride);

// How far a position is above the ground, along the shape's normal. It is negative underground, in a
// hole too.
FacettStatus facett_altitude(const struct FacettWorld *world, const double position[3], double *altitude_m);

// The first ground along a ray, from either side and at any range. `direction` need not be of unit length,
// and `max_distance_m` may be INFINITY. Water does not stop it, and a hole lets it through. A miss is
// FACETT_OK. Set `hit->struct_size` first.
FacettStatus facett_raycast(const struct FacettWorld *world,
                            const double origin[3],
                            const double direction[3],
                            double max_distance_m,
                            struct FacettHit *hit);

// The first ground that a ball touches as its centre goes from one position to another. `radius_m` is from
// 0 to 10,000. A ball that starts in the ground hits the nearest at a distance of 0.
FacettStatus facett_sweep(const struct FacettWorld *world,
                          const double from[3],
                          const double to[3],
                          double radius_m,
                          struct FacettHit *hit);

// A box of no size at the origin, along the body's axes. Pass `sizeof *box`.
FacettStatus facett_box_init(struct FacettBox *box, size_t struct_size);

// Every triangle of the ground that touches a box, whole, as for baking a navigation mesh. More than
// `max_triangles`, which is from 1 to 16,777,216, is FACETT_INVALID_ARGUMENT. Set `mesh->struct_size` first.
FacettStatus facett_triangles_new(const struct FacettWorld *world,
                                  const struct FacettBox *box,
                                  size_t max_triangles,
                                  struct FacettTriangles **triangles,
                                  struct FacettMesh *mesh);

void facett_triangles_free(struct FacettTriangles *triangles);

// A point at rest at the origin, with id 0. Pass `sizeof *anchor`.
FacettStatus facett_anchor_init(struct FacettAnchor *anchor, size_t struct_size);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_collider_options_init(struct FacettColliderOptions *options, size_t struct_size);

// The workers of `context` will make colliders ahead of need. `options` may be NULL for the defaults.
FacettStatus facett_colliders_new(const struct FacettContext *context,
                                  const struct FacettWorld *world,
                                  const struct FacettColliderOptions *options,
                                  struct FacettColliders **colliders);

// Cancels their work in flight.
void facett_colliders_free(struct FacettColliders *colliders);

// Call it with every anchor before each physics step of `dt_s`. Ground that an anchor could reach in that
// step is made at once if the workers have not finished it. Set `changes->struct_size` first.
FacettStatus facett_colliders_update(struct FacettColliders *colliders,
                                     const struct FacettAnchor *anchors,
                                     size_t anchor_count,
                                     double dt_s,
                                     struct FacettColliderChanges *changes);

// An update that also makes the ground ahead of the anchors, on this thread. No time passes.
FacettStatus facett_colliders_prepare(struct FacettColliders *colliders,
                                      const struct FacettAnchor *anchors,
                                      size_t anchor_count,
                                      struct FacettColliderChanges *changes);

// The next update swaps the colliders whose ground differs: for an edit of their world, only those that
// it touched.
FacettStatus facett_colliders_set_world(struct FacettColliders *colliders, const struct FacettWorld *world);

// `options` may be NULL for the defaults.
FacettStatus facett_colliders_set_options(struct FacettColliders *colliders,
                                          const struct FacettColliderOptions *options);

// Where a segment first goes down through the colliders round an anchor of the last update. It reads no
// ground, so you can afford to check each body's step for having tunnelled. Set `hit->struct_size` first.
FacettStatus facett_colliders_cast(const struct FacettColliders *colliders,
                                   uint64_t anchor_id,
                                   const double from[3],
                                   const double to[3],
                                   struct FacettHit *hit);

// Copies `columns` by `rows` packed values. The first row lies ahead, along a stamp's heading.
FacettStatus facett_brush_new(const float *values,
                              uint32_t columns,
                              uint32_t rows,
                              struct FacettBrush **brush);

// Reads an elevation file from where `world` reads its own. Its lowest pixel becomes 0, and its highest 1.
FacettStatus facett_brush_open(const struct FacettWorld *world, const char *path, struct FacettBrush **brush);

// Worlds that were stamped with it keep their own reference.
void facett_brush_free(struct FacettBrush *brush);

// FACETT_STAMP_NONE, with every number 0. Pass `sizeof *stamp`.
FacettStatus facett_stamp_init(struct FacettStamp *stamp, size_t struct_size);

// A new world in which each stamp takes the place of any that has its id. `world` stays as it is, so
// keeping it is undo. The two share their files and rivers, and the cost is that of these stamps alone.
// Give the new one to facett_streamer_set_world and facett_colliders_set_world.
FacettStatus facett_world_edit(const struct FacettWorld *world,
                               const struct FacettStamp *stamps,
                               size_t stamp_count,
                               struct FacettWorld **edited);

// The id that puts a new stamp on top of all the world's.
FacettStatus facett_world_next_stamp_id(const struct FacettWorld *world, uint64_t *id);

// The world's stamps in order of id, ready to change and pass back. Their brushes and points are lent by
// the world. `stride` is sizeof(FacettStamp). `count` may be NULL.
FacettStatus facett_world_stamps(const struct FacettWorld *world,
                                 struct FacettStamp *stamps,
                                 size_t stride,
                                 size_t capacity,
                                 size_t *count);

// Writes the world's stamps to a file on disk. Whatever happens, it is either as it was or whole.
FacettStatus facett_world_save_stamps(const struct FacettWorld *world, const char *path);

// An edit of `world` that has just the stamps in a file. That is read from where the world reads its own.
FacettStatus facett_world_load_stamps(const struct FacettWorld *world,
                                      const char *path,
                                      struct FacettWorld **edited);

// The `points` of a road through some places. It keeps close to the ground and over water, and is nowhere
// steeper than `max_grade` metres a metre. There is a point about every `width_m`, or every 2 m if that is
// more. `capacity` is in points of three packed doubles. `count` may be NULL.
FacettStatus facett_grade_road(const struct FacettWorld *world,
                               const double *places,
                               size_t place_stride,
                               size_t place_count,
                               double width_m,
                               double max_grade,
                               double *points,
                               size_t capacity,
                               size_t *count);

// Fills in the defaults, which write the whole world. Pass `sizeof *options`.
FacettStatus facett_export_options_init(struct FacettExportOptions *options, size_t struct_size);

// Waits while the workers of `context` write the field to a file on disk: a GeoTIFF of floats for .tif, or
// a 16-bit heightmap for .png, .r16 and .raw. The file is replaced only once it is whole. `options` and
// `exported` may be NULL. Set `exported->struct_size` first.
FacettStatus facett_export(const struct FacettContext *context,
                           const struct FacettWorld *world,
                           const char *path,
                           const struct FacettExportOptions *options,
                           struct FacettExported *exported);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_select_options_init(struct FacettSelectOptions *options, size_t struct_size);

// The patches that the views would draw once everything had arrived, finest first, with slots of 0.
// The same arguments always give the same answer. It waits while the workers measure ground that no
// earlier call on this world has seen, so a repeat is quick.
//
// `stride` is sizeof(FacettPatch), and `capacity` is in patches: `patch_budget` is always enough, and
// 0 asks for the `count`. `options` and `selection` may be NULL.
FacettStatus facett_select(const struct FacettWorld *world,
                           const struct FacettView *views,
                           size_t view_count,
                           const struct FacettSelectOptions *options,
                           struct FacettPatch *patches,
                           size_t stride,
                           size_t capacity,
                           size_t *count,
                           struct FacettSelection *selection);

// A 60 degree lens and 1600 by 900 pixels, at the origin, looking along +Y with +Z up. Pass `sizeof *view`.
FacettStatus facett_view_init(struct FacettView *view, size_t struct_size);

// The workers of `context` will make the tiles. `options` may be NULL for the defaults. A producer or
// an archive that this library was built without is FACETT_UNSUPPORTED.
FacettStatus facett_streamer_new(const struct FacettContext *context,
                                 const struct FacettWorld *world,
                                 const struct FacettStreamerOptions *options,
                                 struct FacettStreamer **streamer);

// Cancels its work in flight. An archive's last streamer waits for its queued writes, for about a
// second at most.
void facett_streamer_free(struct FacettStreamer *streamer);

// Advances by `dt_s` seconds, and never waits. Set `frame->struct_size` first. After bad input the
// last good frame is still valid, and the next good call carries on from it.
FacettStatus facett_streamer_update(struct FacettStreamer *streamer,
                                    const struct FacettView *views,
                                    size_t view_count,
                                    double dt_s,
                                    struct FacettFrame *frame);

// The last good frame again. It has no patches before the first update, or once the streamer has
// started afresh. Set `frame->struct_size` first.
FacettStatus facett_streamer_frame(const struct FacettStreamer *streamer, struct FacettFrame *frame);

// Given an edit of its world, the streamer makes only the tiles that differ, and they all arrive in one
// frame. Any other world starts it afresh: it cancels work in flight and drops every tile, which the next
// update lists in `left`. Patch ids then come back with other ground, so keep no vertex buffer.
FacettStatus facett_streamer_set_world(struct FacettStreamer *streamer, const struct FacettWorld *world);

// Another `tile_cells` or a smaller cache starts afresh, as another world does. Other changes keep every
// tile. `options` may be NULL for the defaults.
FacettStatus facett_streamer_set_options(struct FacettStreamer *streamer,
                                         const struct FacettStreamerOptions *options);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_streamer_options_init(struct FacettStreamerOptions *options, size_t struct_size);

// What the archive at `path` holds, which is nothing if there is no file. It waits for the disk, and
// changes nothing. Set `info->struct_size` first.
FacettStatus facett_archive_info(const char *path, struct FacettArchiveInfo *info);

// Removes every tile, and voids the writes that streamers in any process have in flight. It waits for
// the disk. A file that is not an archive is left as it is, with FACETT_MALFORMED.
FacettStatus facett_archive_clear(const char *path);

// The (tile_cells / 2 + 1)^2 vertices of a patch whose tile is resident. They depend only on the id,
// the world and tile_cells. `stride` is sizeof(FacettVertex), and `capacity` is in vertices. `count`
// may be NULL.
FacettStatus facett_patch_vertices(const struct FacettStreamer *streamer,
                                   uint64_t patch_id,
                                   struct FacettVertex *vertices,
                                   size_t stride,
                                   size_t capacity,
                                   size_t *count);

// The same vertices already morphed by the patch's `weights`: three floats each, in metres from the
// last frame's origin. Call it again when the weights or the origin change. `stride` is at least 12,
// and bytes between the positions are left alone. `count` may be NULL.
FacettStatus facett_patch_positions(const struct FacettStreamer *streamer,
                                    uint64_t patch_id,
                                    const uint16_t weights[4],
                                    float *positions,
                                    size_t stride,
                                    size_t capacity,
                                    size_t *count);

// facett_patch_vertices at the water's level, for a patch that has_water. The normals are the shape's,
// and the depths and cover are those of the ground below.
FacettStatus facett_patch_water_vertices(const struct FacettStreamer *streamer,
                                         uint64_t patch_id,
                                         struct FacettVertex *vertices,
                                         size_t stride,
                                         size_t capacity,
                                         size_t *count);

// facett_patch_positions at the water's level, for a patch that has_water.
FacettStatus facett_patch_water_positions(const struct FacettStreamer *streamer,
                                          uint64_t patch_id,
                                          const uint16_t weights[4],
                                          float *positions,
                                          size_t stride,
                                          size_t capacity,
                                          size_t *count);

// The positions of facett_patch_positions or _water_positions, with all that shades them. `sheet` is a
// FACETT_SHEET_*, and `stride` is sizeof(FacettMorphedVertex). `origin` is that of any frame of this world, so
// keep one while the eye is within a few kilometres, and rewrite only patches whose weights change. `origin`
// may be NULL for the last frame's, and `count` may be NULL.
FacettStatus facett_patch_morphed(const struct FacettStreamer *streamer,
                                  uint64_t patch_id,
                                  uint32_t sheet,
                                  const uint16_t weights[4],
                                  const double origin[3],
                                  struct FacettMorphedVertex *vertices,
                                  size_t stride,
                                  size_t capacity,
                                  size_t *count);

// The 6 * (tile_cells / 2)^2 packed indices of the triangle list that every patch shares. `count` may
// be NULL.
FacettStatus facett_patch_indices(uint32_t tile_cells, uint16_t *indices, size_t capacity, size_t *count);

// How many channels the streamer's tiles have, up to the last that its world uses. They are numbered
// from 0. An edit may change the count, and every channel can be asked for by name whatever it is.
FacettStatus facett_channel_count(const struct FacettStreamer *streamer, uint32_t *count);

// The number of the channel with this name.
FacettStatus facett_channel_find(const struct FacettStreamer *streamer, const char *name, uint32_t *channel);

// A channel's layout at the streamer's present tile_cells. Set `info->struct_size` first.
FacettStatus facett_channel_info(const struct FacettStreamer *streamer,
                                 uint32_t channel,
                                 struct FacettChannelInfo *info);

// One image of the tile in `slot`, lent for as long as the frame is. It is all zeros where the tile
// has no colour or no hole.
FacettStatus facett_tile_channel(const struct FacettStreamer *streamer,
                                 uint32_t slot,
                                 uint32_t channel,
                                 const void **texels);

// Uniforms whose positions are metres from `origin`, which may be any point near the eye, and are most
// precise under `eye`. Pass the frame's `ground_height_m`. Set `anchor->struct_size` first.
FacettStatus facett_lattice_anchor(const struct FacettWorld *world,
                                   const double eye[3],
                                   float ground_height_m,
                                   const double origin[3],
                                   struct FacettLatticeAnchor *anchor);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FACETT_H */
