// facett: terrain for planets and regions, from orbit to the ground. MIT OR Apache-2.0.
//
// To draw: facett_context_new, facett_world_open, facett_streamer_new, and facett_streamer_update once a
// frame. To collide: facett_colliders_new, and facett_colliders_update before each physics step. Queries such
// as facett_heights and facett_raycast need only a world. For objects on the ground start at facett_scatter_new,
// for buildings and roads at facett_features_open, and for stars and their bodies at facett_galaxy_new.
// Constants come first below, then structs, then calls.
//
// UNITS
// Positions are body-fixed, right-handed metres: +Z north, +X through longitude 0. On a plane +X is
// east, +Y north and +Z up, from its middle. A "place" is longitude then geodetic latitude in degrees,
// or x then y on a plane. Heights are metres along the normal of the shape, which is the smooth ellipsoid or
// plane at height 0. A name ends in its unit: _m is metres, _s seconds, _deg degrees, _px pixels, _k kelvins,
// _ly light years, and _m_s metres a second. Strings are UTF-8 and end with a NUL. Strides are bytes, and
// counts and capacities are elements. Fields named is_* and has_* are 0 or 1, and those named reserved are 0.
//
// ERRORS
// A call that fails returns a status other than FACETT_OK, leaves a message in facett_last_error, and
// changes neither its objects nor its outputs, except that FACETT_SHORT_BUFFER sets `count`. So a `capacity`
// of 0 asks for the count. A pointer may be NULL only where its call says so, or where it is an array of no
// elements. NULL, a wrong size, an unknown constant, a stale id and a panic on any of the library's threads
// all give a status. A pointer that is not NULL is trusted. What fails in the background is reported by the
// next update of the object that wanted it. A FacettStreamer also tells facett_set_log.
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
// to objects. Once you have freed those, none is left and no callback runs but the log's. Set no log, and
// you may unload the library. On Linux it stays mapped, so the next load finds the same code, log and limits.
//
// GROWTH
// Structs only gain fields at their end. Set `struct_size` to sizeof the struct: with its _init for an
// input, which also fills in the defaults, and by hand for an output. Inputs that an older header lacks take
// their defaults. Outputs that an older library lacks are zero, and setting an input that it lacks is
// FACETT_UNSUPPORTED.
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

// A scattered object fades out over this last share of its range.
#define FACETT_SCATTER_FADE_SHARE 0.25

// How many rocks facett_scatter_new_rocks uses. Any other variant is a rock too.
#define FACETT_ROCK_VARIANTS 8

// A rock has from 5,120 triangles at level 0 to 20 at the last. They suit distances up to 4, 12, 34 and 90 times
// its size, and beyond.
#define FACETT_ROCK_LODS 5

#define FACETT_FEATURE_BUILDING 0

#define FACETT_FEATURE_ROAD 1

#define FACETT_FEATURE_POINT 2

// The number of no feature.
#define FACETT_NO_FEATURE 4294967295

// With the sides and piers of bridges.
#define FACETT_MESH_BUILDINGS 0

#define FACETT_MESH_ROADS 1

// Instances, and no triangles.
#define FACETT_MESH_POINTS 2

// `uv` is metres along this wall and above the floor. `size_m` is the wall's length and the eaves' height.
#define FACETT_PART_WALL 0

// `uv` is metres east and north of the centre. `size_m` is the root of the area and the eaves' height.
#define FACETT_PART_FLAT_ROOF 1

// `uv` is metres along the eaves and up the slope. `size_m` is as for a flat roof.
#define FACETT_PART_PITCHED_ROOF 2

// `uv` is metres right of the centre line and along it. `size_m` is the road's width and length.
#define FACETT_PART_ROAD 3

// The round end of a road, which should have no markings.
#define FACETT_PART_ROAD_END 4

// A bridge's sides and piers, and the underside of a raised building.
#define FACETT_PART_CONCRETE 5

// Goes up whenever the same address gives another star or body. Keep it with your saved games.
#define FACETT_UNIVERSE_VERSION 1

// Room for any address, with its NUL. "g42:home" is the home star of galaxy 42, "g42:home:3" its third
// planet, and "g42:home:3:1" that one's first moon. facett_world_open takes a solid body's. Those that the
// library writes have one spelling each, so strcmp compares them.
#define FACETT_ADDRESS_BYTES 80

#define FACETT_LIGHT_YEAR_M 9460730472580800.0

#define FACETT_SECTOR_M 4294967296.0

#define FACETT_DEFAULT_INTEREST_LY 6.0

// The body needs no streamer. Freeing one cancels its work, and none of its tiles can reach another.
#define FACETT_STAGE_ELLIPSOID 0

// Update its streamer, and still draw the ellipsoid.
#define FACETT_STAGE_FETCHING 1

// Its relief covers 8 pixels or more, so draw the streamer's patches.
#define FACETT_STAGE_TERRAIN 2

#define FACETT_GIANT_BANDS 64

// A heightmap for FACETT_STAMP_BRUSH. Any number of stamps may share one.
typedef struct FacettBrush FacettBrush;

// Keeps ground round the anchors of one physics space. It needs no streamer, and builds no render data.
typedef struct FacettColliders FacettColliders;

// The worker threads that worlds and streamers share. One is enough for a program.
typedef struct FacettContext FacettContext;

// Keeps the buildings and bridges round the anchors of one physics space. It needs no streamer. Each collider
// is one building or part of a bridge, of at most 16,384 vertices, and `id >> 32` is its feature's number.
typedef struct FacettFeatureColliders FacettFeatureColliders;

// Keeps you supplied with the meshes of features that some views need, and says each frame what to draw.
typedef struct FacettFeatureStreamer FacettFeatureStreamer;

// Buildings, roads and points, laid on one world. They never change, and serve every edit of that world.
// A feature's number is its place among the valid ones, from 0.
typedef struct FacettFeatures FacettFeatures;

// The stars of one seed, merged with those of a catalogue. It never changes, and keeps no system.
typedef struct FacettGalaxy FacettGalaxy;

// Paints the light of all the stars that are too faint to list, through the dust, on the context's workers:
// first roughly, and then finely. The same place always gives the same texels.
typedef struct FacettGlow FacettGlow;

// The systems that are loaded: those near a player, and those that hold your entities.
typedef struct FacettInterest FacettInterest;

// The entries of a folder, while you list them.
typedef struct FacettListing FacettListing;

// Bakes the "normal" and "cover" channels of far bodies into one atlas, as a sparse quadtree for each. To
// shade a point of an ellipsoid, start at its body's root for that face, and follow `links` for as long as
// there is a child and the point is within `reach` times that child's side of the eye. At the hand-over
// these are the samples that the terrain shows.
typedef struct FacettPortraits FacettPortraits;

// The stamps and removed objects of the bodies that have any, by address.
typedef struct FacettSaves FacettSaves;

// Some rules on one world. It never changes, and answers with nothing loaded.
typedef struct FacettScatter FacettScatter;

// Keeps the scattered objects round some eyes. It needs no streamer.
typedef struct FacettScatterer FacettScatterer;

// Keeps the scattered objects that collide round the anchors of one physics space. It needs no camera.
typedef struct FacettSolids FacettSolids;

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
    // It runs one call at a time, on workers and inside your own calls, updates included. So keep it quick, and
    // take no lock that you hold while you call the library. It must not call the library. `message` is lent
    // for the call, and has no final newline.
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
    // 0. Any other result makes the ground there unavailable: queries and tiles are FACETT_UNREADABLE, anchors
    // are held, and the window is asked for again. So fail rather than wait long. A window may be read many
    // times, and must always give the same heights. Both pointers are lent for the call.
    int32_t (*read)(void *user, const struct FacettHeightWindow *window, float *heights_m);
    // A number that no other heights of this name have had, or 0 if you cannot tell. Tiles and overviews are
    // kept between runs only for a source that has one. All programs share the default `cache_folder`, so use a
    // hash, not a counter. Change it before the heights, and then open the world again: the old one keeps what
    // it has read, and reads no more. It may be NULL, as may all below.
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
    // Always 0.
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
    // Always 0.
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

// One kind of scattered object: how many, how large, and where. Each pair is the least and the most that
// it allows. Pointers are read only during the call.
typedef struct FacettScatterRule {
    uint32_t struct_size;
    // With `name`, it decides the objects' ids and places.
    uint32_t seed;
    // From 1 to 255 bytes. No two rules of a scatter share one.
    const char *name;
    // There is one object for each square of this side where nothing thins them. Changing it may change the ids.
    double spacing_m;
    double size_m[2];
    // At 1 all sizes are as common, and above it small ones are commoner.
    double size_skew;
    // Where the largest objects have faded out, up to 1,000 spacings. Smaller ones go sooner, in proportion.
    // 0 stands for 400 times their size.
    double range_m;
    // The share of the ground that lies in a clump. At 1 there are no gaps.
    double coverage;
    // The width of a clump. Rules with the same `clump_m` and `seed` gather in the same places.
    double clump_m;
    // The width of the circle that an object keeps to itself, as a share of its size. The circles of one
    // rule never overlap each other, a stamp, a road or a building.
    double footprint;
    // From 0 for upright to 1 for square to the ground.
    double tilt;
    // The most that an object also leans at random.
    double lean_deg;
    // The share of its size that an object is let into the ground.
    double sink;
    // Objects of this size or more collide. The default is infinity.
    double solid_from_m;
    double slope_deg[2];
    // The ground's height above the shape.
    double altitude_m[2];
    // Of the water over the ground, which is 0 where it is dry.
    double depth_m[2];
    // This and the next five are shares of the ground's cover.
    double vegetation[2];
    double ice[2];
    double ejecta[2];
    double basalt[2];
    double wetness[2];
    double minerals[2];
    // Objects thin out over this share of each of those ranges, inside its ends. At most 0.5.
    double feather;
    // How many looks you have for it, from 1 to 65,536.
    uint32_t variants;
    // If 0, objects stand on stamped ground too, but for holes.
    uint32_t is_kept_off_stamps;
    // Confines the objects to an area, which is given as a FacettStamp's is.
    uint32_t has_mask;
    // Keeps them out of the mask instead.
    uint32_t is_mask_inverted;
    double mask_place[2];
    double mask_size_m[2];
    double mask_heading_deg;
    double mask_roundness;
    double mask_falloff_m;
    // The share of objects to keep, from 0 to 1, stretched over that area. `mask_picture` may be NULL.
    const struct FacettBrush *mask_picture;
} FacettScatterRule;

// Take a mesh of unit size, with +Z up and its base at the origin. Scale it by `size_m`, lower it along its
// own Z by `sink_m`, turn it by `rotation`, and move it to `position`.
typedef struct FacettScatterObject {
    // Under 2^63, and the same on every machine.
    uint64_t id;
    // On the ground.
    double position[3];
    // A unit quaternion: x, y, z, w.
    float rotation[4];
    // Its place, for facett_unpack_place in facett_seat.glsl. To follow the ground as it is drawn, raise the
    // object along the shape's normal by that shader's height less `height_m`.
    float seat[3];
    // The ground's height there.
    float height_m;
    float size_m;
    float sink_m;
    // An index into the scatter's rules.
    uint16_t rule;
    // Under the rule's `variants`.
    uint16_t variant;
    // For your own variety, such as a tint.
    uint32_t random;
} FacettScatterObject;

typedef struct FacettScattererOptions {
    uint32_t struct_size;
    // Ranges shrink until the objects in them fit. From 1,024 to 2^25. Each takes 80 bytes.
    uint32_t max_objects;
    // The most regions that the workers have at once, from 1 to 256.
    uint32_t requests_per_frame;
    // The most regions that one update hands over, from 1 to 256.
    uint32_t arrivals_per_frame;
    // Multiplies every rule's range, from 0.01 to 8.
    double range_scale;
    // The share of each rule's objects to show, from the largest down.
    double density;
    // How long a region takes to fade in.
    double fade_s;
} FacettScattererOptions;

// Up to 1,024 objects of one rule, largest first: one instance buffer. This much of one shows at a distance d:
//
//     range   = object.size_m * range_per_size
//     opacity = clamp((range - d) / (FACETT_SCATTER_FADE_SHARE * range)) * clamp((clock_s - arrived_s) / fade_s)
typedef struct FacettScatterRegion {
    // A small number that is its own until it leaves.
    uint32_t handle;
    // An index into the scatter's rules.
    uint32_t rule;
    struct FacettTileAddress tile;
    uint32_t object_count;
    // No object after this many is in range.
    uint32_t draw_count;
    // With `radius_m`, a ball that holds every object's position.
    double centre[3];
    double radius_m;
    // No object is nearer than this to an eye. It changes in steps.
    double distance_m;
    double range_per_size;
    // On the frame's clock.
    double arrived_s;
} FacettScatterRegion;

// What has changed, to apply in this order. Its pointers are lent until the scatterer's next successful
// _update, or its _free.
typedef struct FacettScatterFrame {
    uint32_t struct_size;
    // All that will arrive has arrived and faded in.
    uint32_t is_settled;
    // Handles of regions that have gone.
    const uint32_t *left;
    size_t left_count;
    // Fetch their objects with facett_scatterer_objects. One that you hold already was edited, and takes its
    // own place.
    const struct FacettScatterRegion *arrived;
    size_t arrived_count;
    // Their `draw_count`, `distance_m` or `range_per_size` is new.
    const struct FacettScatterRegion *changed;
    size_t changed_count;
    // The stride of `arrived` and `changed`.
    size_t region_stride;
    // The sum of the updates' times.
    double clock_s;
    // As in the options, or less if `max_objects` has shrunk it.
    double range_scale;
    // Why a region could not be made in this update, or NULL. It is tried again later.
    const char *error;
    // The status for `error`, or FACETT_OK.
    FacettStatus error_status;
    // `max_objects` has shrunk the ranges, or held a region back.
    uint32_t is_limited;
    // How many you hold once you have made these changes.
    uint32_t regions;
    uint32_t objects;
    // The sum of every region's `draw_count`.
    uint32_t objects_in_range;
    // Regions that are wanted and not up to date.
    uint32_t pending;
} FacettScatterFrame;

typedef struct FacettSolidOptions {
    uint32_t struct_size;
    // Past this many, those nearest to an anchor are chosen.
    uint32_t max_solids;
    // Objects within this distance of an anchor's ball are solid. From 0.1 to 1,000.
    double margin_m;
    // So are those that it would come that near in this time, up to 256 m ahead.
    double look_ahead_s;
} FacettSolidOptions;

// What to do before you step your physics. Its pointers are lent until the next successful
// facett_solids_update, or facett_solids_free.
typedef struct FacettSolidChanges {
    uint32_t struct_size;
    // Every region near an anchor is up to date.
    uint32_t is_ready;
    // Ids of objects. Take them out first: one that an edit has moved is in `added` too.
    const uint64_t *removed;
    size_t removed_count;
    const struct FacettScatterObject *added;
    size_t added_count;
    size_t added_stride;
    // Why a region could not be made in this update, or NULL. It is tried again later.
    const char *error;
    // The status for `error`, or FACETT_OK.
    FacettStatus error_status;
    // How many objects you have once you have made these changes.
    uint32_t solids;
} FacettSolidChanges;

// A rock is 1 m at its widest, with +Z up, and its origin is where the ground meets it.
typedef struct FacettRockVertex {
    float position[3];
    float normal[3];
} FacettRockVertex;

// One building, road or point. Its pointers are read only during the call.
typedef struct FacettFeatureInput {
    // Also the stride of an array of them.
    uint32_t struct_size;
    // A FACETT_FEATURE_*.
    uint32_t kind;
    // Any number of yours. It need not be unique.
    int64_t id;
    // Two doubles a place, packed. A building's rings may run either way, and be closed or not.
    const double *places;
    size_t place_count;
    // Where in `places` each ring after the first starts, in rising order: a building's courtyards, or
    // further lines of a road.
    const size_t *ring_starts;
    size_t ring_start_count;
    // A key and then a value for each tag. Sizes come from OpenStreetMap's tags, such as "height",
    // "building:levels", "min_height", "highway", "width", "lanes", "bridge" and "tunnel".
    const char *const *tags;
    // Half the number of strings in `tags`.
    size_t tag_count;
} FacettFeatureInput;

// Its pointers are read only during the call.
typedef struct FacettFeaturesOptions {
    uint32_t struct_size;
    // The call returns at once, and a thread of the library's reads and indexes. Poll facett_features_info:
    // any other call waits for that thread. They all report its failure.
    uint32_t is_background;
    // For facett_features_new: places are longitude and latitude even on a flat region.
    uint32_t is_lon_lat;
    // Leave it 0.
    uint32_t reserved;
    // For facett_features_open: what the coordinates of GeoJSON mean, in place of what the file says.
    // "EPSG:n", a PROJ string, WKT, or "local" for the metres of a flat world.
    const char *crs;
    // For facett_features_open: serves the files in place of the disk.
    const struct FacettFileSystem *files;
} FacettFeaturesOptions;

typedef struct FacettFeaturesInfo {
    uint32_t struct_size;
    // 0 while they are being read or indexed, and so is every field below.
    uint32_t is_ready;
    // The valid features, which is the sum of the next five.
    uint64_t count;
    uint64_t buildings;
    uint64_t roads;
    uint64_t points;
    // Tunnels and the like, which are not drawn and do not collide.
    uint64_t hidden;
    // Those outside a flat region.
    uint64_t off_region;
    // Left out for invalid geometry.
    uint64_t skipped;
    // Lines and areas in the files that are something else, such as rivers and parks.
    uint64_t ignored;
    // The memory that they hold.
    uint64_t bytes;
} FacettFeaturesInfo;

typedef struct FacettFeature {
    uint32_t struct_size;
    // A FACETT_FEATURE_*.
    uint32_t kind;
    // Its file's, or yours.
    int64_t id;
    // What its tags say, with usual values where they are silent.
    float height_m;
    float min_height_m;
    float width_m;
    uint32_t tag_count;
    uint32_t is_hidden;
    uint32_t is_bridge;
} FacettFeature;

// Its strings do NOT end in a NUL. They are lent until the features are freed.
typedef struct FacettTag {
    const char *key;
    size_t key_length;
    const char *value;
    size_t value_length;
} FacettTag;

typedef struct FacettFeatureStreamerOptions {
    uint32_t struct_size;
    // The most things drawn at once, from 1,000 to 10 million. A thing is a building, a block of merged
    // ones, a point, or the part in one node of up to 32 segments of a road.
    uint32_t budget;
    // Scales the distances at which detail arrives, from 0.1 to 8.
    double detail;
    // How long a hand-over takes, from 0 to 10.
    double fade_s;
    // The most vertices that arrive in a frame, unless one mesh has more. Above 50 m/s it is halved.
    uint32_t upload_vertices;
    // Leave it 0.
    uint32_t reserved;
} FacettFeatureStreamerOptions;

typedef struct FacettFeatureVertex {
    // Metres from the mesh's anchor, along the body's axes. It already stands on the ground.
    float position[3];
    // The feature's number. For a block of merged buildings it is that of the largest.
    uint32_t feature;
    // A packed place, as facett_seat.glsl takes it. To sit on the ground as it is drawn, move the vertex
    // up by that ground's height there less `ground_m`. All of a building has one place.
    float place[3];
    float ground_m;
    float normal[3];
    // A FACETT_PART_*.
    uint8_t part;
    // Where roads overlap, that of the higher layer should win. Pull each towards the eye by its layer.
    uint8_t layer;
    // Random, and the same for a feature at every level.
    uint8_t seed;
    uint8_t is_merged;
    float uv[2];
    float size_m[2];
    // 0 to 5: motorway, main road, street, service road, track and path.
    uint8_t road_class;
    // A road's marked lanes, or 0.
    uint8_t lanes;
    // Between a building's floor and its eaves.
    uint16_t storeys;
} FacettFeatureVertex;

// Where to draw your own mesh for a point. The first four fields are as in a FacettFeatureVertex.
typedef struct FacettFeatureInstance {
    float position[3];
    uint32_t feature;
    float place[3];
    float ground_m;
    float up[3];
    float north[3];
} FacettFeatureInstance;

// At most 16,384 vertices or instances.
typedef struct FacettFeatureMesh {
    // A streamer never uses one twice.
    uint64_t id;
    // The node of the terrain's quadtree that carries it.
    struct FacettTileAddress node;
    // A FACETT_MESH_*.
    uint32_t kind;
    // At the anchor.
    float up[3];
    double anchor[3];
    // Bounds on its positions, before they are seated.
    float least_m[3];
    float most_m[3];
    const struct FacettFeatureVertex *vertices;
    size_t vertex_count;
    size_t vertex_stride;
    // Three a triangle, anticlockwise from outside.
    const uint16_t *indices;
    size_t index_count;
    const struct FacettFeatureInstance *instances;
    size_t instance_count;
    size_t instance_stride;
} FacettFeatureMesh;

// Draw the pixels of a mesh whose dither value, from 0 to under 1, is at least shown[0] and under shown[1].
// During a hand-over a node and its children share that range out, so each pixel shows exactly one of them.
// With no dither, draw a mesh whole if its range holds 0.5.
typedef struct FacettFeatureDraw {
    uint64_t mesh_id;
    float shown[2];
} FacettFeatureDraw;

// Its pointers are lent until the streamer's next successful _update, or its _free.
typedef struct FacettFeatureFrame {
    uint32_t struct_size;
    // Every wanted node has arrived and faded in, and the latest edit shows.
    uint32_t is_settled;
    // Ids of meshes to free.
    const uint64_t *left;
    size_t left_count;
    // Meshes to upload now, because the library keeps no copy. Keep each hidden until it is drawn.
    const struct FacettFeatureMesh *arrived;
    size_t arrived_count;
    size_t arrived_stride;
    // All that is drawn, all round the eyes, in the order of its ids. Cull it by its bounds.
    const struct FacettFeatureDraw *draws;
    size_t draw_count;
    // For a host that keeps a scene: the draws that differ from the last frame's. One that shows
    // {0, 0} is no longer drawn.
    const struct FacettFeatureDraw *changed;
    size_t changed_count;
    // Of both those arrays.
    size_t draw_stride;
    // Why a wanted node could not be made, or NULL. Its features stay coarser, and it is retried.
    const char *node_error;
    // The status for `node_error`, or FACETT_OK.
    FacettStatus node_status;
    // The budget has kept some nodes coarser than the options ask.
    uint32_t is_coarsened;
    // The things that are drawn, which is never more than the budget.
    uint32_t features;
    // Those that are drawn.
    uint32_t nodes;
    // Wanted nodes that have yet to arrive.
    uint32_t pending;
    // That you hold, drawn or not.
    uint32_t meshes;
    uint64_t vertices;
    // Points and pieces of road that are large enough to see, and that the drawn nodes have no room for.
    uint64_t omitted;
} FacettFeatureFrame;

// `sector` * FACETT_SECTOR_M + `offset_m` from the galaxy's centre, good to a micrometre everywhere. In
// galactic axes +Z is the galaxy's north, and the home star lies towards -X. This struct will not grow.
typedef struct FacettGalacticPosition {
    int64_t sector[3];
    // The library gives it from 0 to FACETT_SECTOR_M, and takes any.
    double offset_m[3];
} FacettGalacticPosition;

// Pointers are read only during the call.
typedef struct FacettGalaxyOptions {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t seed;
    // The path of a CSV file of stars as they are seen from the home star, or NULL.
    const char *catalogue;
    // Where that is read from, or NULL for the disk.
    const struct FacettFileSystem *files;
} FacettGalaxyOptions;

// A star, which stands still.
typedef struct FacettStar {
    uint32_t struct_size;
    // Linear RGB with a luminance of 1. The Sun is white.
    float colour[3];
    char address[FACETT_ADDRESS_BYTES];
    // As much of the catalogue's name for it as fits, or "".
    char name[64];
    struct FacettGalacticPosition position;
    // Visual.
    double absolute_magnitude;
    double temperature_k;
    // Over all wavelengths.
    double luminosity_suns;
    double radius_m;
    double mass_kg;
} FacettStar;

// A planet or a moon at one time. Vectors are in galactic axes.
typedef struct FacettBody {
    uint32_t struct_size;
    // Its address opens as a world. A gas giant's does not.
    uint32_t is_solid;
    // It turns once an orbit, with longitude 0 towards what it orbits.
    uint32_t is_locked;
    // For a moon, its planet's index among facett_system_bodies. For a planet, -1.
    int32_t parent;
    char address[FACETT_ADDRESS_BYTES];
    // "gas_giant", or the name of the preset that it is most like.
    char kind[16];
    // Of its centre.
    struct FacettGalacticPosition position;
    // The same, from its star.
    double offset_m[3];
    double velocity_m_s[3];
    // The quaternion (x, y, z, w) that turns body-fixed vectors into galactic ones.
    double orientation[4];
    double spin_rad_s[3];
    double radii_m[3];
    // About how far its highest ground stands above its lowest.
    double relief_m;
    double mass_kg;
    // Its facts, as a world file has them. A giant's are those of its cloud tops.
    double gravity_m_s2;
    double age_gyr;
    double air_bar;
    double water;
    double temperature_k;
    double semi_major_axis_m;
    double eccentricity;
    double orbit_period_s;
    // One turn against the stars.
    double spin_period_s;
    double tilt_deg;
} FacettBody;

// Arrays of stars' addresses, lent until the next update.
typedef struct FacettInterestChanges {
    uint32_t struct_size;
    // How many are loaded now.
    uint32_t system_count;
    const char *const *loaded;
    size_t loaded_count;
    const char *const *unloaded;
    size_t unloaded_count;
    // Far enough to unload, and kept for the entities in them.
    const char *const *held;
    size_t held_count;
} FacettInterestChanges;

// A star as an eye sees it.
typedef struct FacettSkyStar {
    // Of unit length, in galactic axes.
    double direction[3];
    double distance_ly;
    // Apparent and visual, dust included.
    float magnitude;
    // Linear RGB with a luminance of 1, as dust has reddened it.
    float colour[3];
    char address[FACETT_ADDRESS_BYTES];
} FacettSkyStar;

// How a thing lies and moves in a frame. A body's frame is body-fixed, so its ground stands still. A
// star's has the galactic axes.
typedef struct FacettMotion {
    uint32_t struct_size;
    uint32_t reserved;
    double position[3];
    // A quaternion (x, y, z, w).
    double rotation[4];
    double velocity_m_s[3];
    double spin_rad_s[3];
} FacettMotion;

// A face of the cube. With n = face / 2, texel (i, j) looks along d in galactic axes:
//
//     d[n] = 1 on an even face, and -1 on an odd one
//     d[(n + 1) % 3] = tan((i / (side - 1.0) - 0.5) * pi / 2), and d[(n + 2) % 3] likewise from j
typedef struct FacettGlowFace {
    uint32_t struct_size;
    // From 0 to 5.
    uint32_t face;
    uint32_t side;
    // Of the whole map, from 0 to 1. It is 1 once every face has been handed over at its finest.
    float progress;
    // NULL if no face is new. Otherwise `side` rows of `side` RGB9E5 texels, in suns per square light year, lent
    // until the next update.
    const uint32_t *texels;
} FacettGlowFace;

// A solid body to bake. Pointers are read only during the call.
typedef struct FacettSitter {
    uint32_t struct_size;
    uint32_t reserved;
    // Any number of yours, which differs for every world and every edit of one.
    uint64_t key;
    const char *address;
    // The one that was opened from that address.
    const struct FacettWorld *world;
    // In the body's frame.
    const struct FacettView *view;
} FacettSitter;

// A tile to upload. Its channels are laid out as facett_tile_channel's are, with the default `tile_cells`.
typedef struct FacettBakedTile {
    uint32_t slot;
    // Texels along each side.
    uint32_t side;
    const void *normal;
    const void *cover;
} FacettBakedTile;

// Where to start in the atlas for one sitter.
typedef struct FacettPortrait {
    // A slot for each face, or all -1 until the six are in.
    int32_t roots[6];
    double reach;
} FacettPortrait;

// All is lent until the next update.
typedef struct FacettPortraitsFrame {
    uint32_t struct_size;
    // Nothing is lacking that there is room for.
    uint32_t is_settled;
    const struct FacettBakedTile *arrived;
    size_t arrived_count;
    size_t arrived_stride;
    // One for each sitter, in order.
    const struct FacettPortrait *portraits;
    size_t portrait_stride;
    // Four for each slot: the slots of its quadrants, or -1.
    const int32_t *links;
} FacettPortraitsFrame;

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

// With `is_paused` 1 the workers start on nothing new, to test a game on a machine that cannot keep up. Updates
// still return, but a call that waits for the workers waits until they go on. They do with 0, or when the
// context is freed. An archive's and a GPU's own threads are not paused.
FacettStatus facett_context_set_paused(const struct FacettContext *context,
                                       uint32_t is_paused);

// The workers are joined once the context and all that was made with it have been freed. The last of those
// calls waits for any of your callbacks that a worker is in.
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
// Set none before you unload the library, or the code that holds the callback.
FacettStatus facett_set_log(const struct FacettLog *log);

// Fills in NULL for every callback. Pass `sizeof *files`.
FacettStatus facett_file_system_init(struct FacettFileSystem *files, size_t struct_size);

// Adds a file or a folder by its name alone. Call it only inside `list`, which fails if it does.
FacettStatus facett_listing_add(struct FacettListing *listing, const char *name, uint32_t is_folder);

// Fills in the defaults, which override nothing. Pass `sizeof *options`.
FacettStatus facett_open_options_init(struct FacettOpenOptions *options, size_t struct_size);

// `source` is a preset such as "earthlike" or "moonlike", a body's address such as "g42:home:3", the path of
// a .facett world file, of an elevation file or of a folder of them, or "host://NAME" for a
// FacettHeightSource. It reads files' headers on this thread. `options` may be NULL.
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

// Ends the loan of its mesh.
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

// Writes the world's stamps and removed objects to a file on disk. Whatever happens, it is either as it was
// or whole.
FacettStatus facett_world_save_stamps(const struct FacettWorld *world, const char *path);

// An edit of `world` that has just the stamps and removed objects in a file. That is read from where the
// world reads its own.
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
// and the depths and cover are those of the ground below. `count` may be NULL.
FacettStatus facett_patch_water_vertices(const struct FacettStreamer *streamer,
                                         uint64_t patch_id,
                                         struct FacettVertex *vertices,
                                         size_t stride,
                                         size_t capacity,
                                         size_t *count);

// facett_patch_positions at the water's level, for a patch that has_water. `count` may be NULL.
FacettStatus facett_patch_water_positions(const struct FacettStreamer *streamer,
                                          uint64_t patch_id,
                                          const uint16_t weights[4],
                                          float *positions,
                                          size_t stride,
                                          size_t capacity,
                                          size_t *count);

// The positions of facett_patch_positions or _water_positions, with all that shades them. `sheet` is a
// FACETT_SHEET_*, and `stride` is sizeof(FacettMorphedVertex). `origin` is that of any frame of this world, so
// keep one while the eye is within a few kilometres, and rewrite only patches whose weights change or whose
// tiles arrive again. `origin` may be NULL for the last frame's, and `count` may be NULL.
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

// Upright things of 1 to 2 m named "objects", about 10 m apart in loose clumps, on dry ground that is not
// steep. Pass `sizeof *rule`.
FacettStatus facett_scatter_rule_init(struct FacettScatterRule *rule, size_t struct_size);

// At most 64 rules. Their order, and which others there are, change no object.
FacettStatus facett_scatter_new(const struct FacettWorld *world,
                                const struct FacettScatterRule *rules,
                                size_t rule_count,
                                struct FacettScatter **scatter);

// The world's own rocks, from pebbles to boulders. Draw them with facett_rock_vertices and _indices.
FacettStatus facett_scatter_new_rocks(const struct FacettWorld *world, struct FacettScatter **scatter);

// A new scatter with the same rules on an edit of its world, or on any other.
FacettStatus facett_scatter_with_world(const struct FacettScatter *scatter,
                                       const struct FacettWorld *world,
                                       struct FacettScatter **moved);

// A new scatter that keeps off the roads and buildings of just these features. It waits for any that
// are loading.
FacettStatus facett_scatter_keeping_off(const struct FacettScatter *scatter,
                                        const struct FacettFeatures *const *features,
                                        size_t feature_count,
                                        struct FacettScatter **kept_off);

void facett_scatter_free(struct FacettScatter *scatter);

// Its rules, ready to change and pass to facett_scatter_new. Their names and pictures are lent by the
// scatter. `stride` is sizeof(FacettScatterRule). `count` may be NULL.
FacettStatus facett_scatter_rules(const struct FacettScatter *scatter,
                                  struct FacettScatterRule *rules,
                                  size_t stride,
                                  size_t capacity,
                                  size_t *count);

// The objects of `least_size_m` or more within `radius_m` of a place, by rule and then by id. It waits for
// the workers of `context`, and refuses a radius that would hold over 4,000,000. Asking for the count costs
// as much as the list. `stride` is sizeof(FacettScatterObject). `count` may be NULL.
FacettStatus facett_scatter_objects(const struct FacettContext *context,
                                    const struct FacettScatter *scatter,
                                    const double place[2],
                                    double radius_m,
                                    double least_size_m,
                                    struct FacettScatterObject *objects,
                                    size_t stride,
                                    size_t capacity,
                                    size_t *count);

// The object that has an id. The count is 1, or 0 if none stands, as when it was removed. `stride` is
// sizeof(FacettScatterObject). `count` may be NULL.
FacettStatus facett_scatter_find(const struct FacettScatter *scatter,
                                 uint64_t id,
                                 struct FacettScatterObject *objects,
                                 size_t stride,
                                 size_t capacity,
                                 size_t *count);

// An edit of `world` in which these objects are gone, or with `is_removed` 0 are back. No tile changes. At
// most 1,000,000 can be gone. facett_world_save_stamps saves them. Give it to facett_scatter_with_world.
FacettStatus facett_world_remove_objects(const struct FacettWorld *world,
                                         const uint64_t *ids,
                                         size_t id_count,
                                         uint32_t is_removed,
                                         struct FacettWorld **edited);

// The ids of the objects that are gone, in rising order. `count` may be NULL.
FacettStatus facett_world_removed_objects(const struct FacettWorld *world,
                                          uint64_t *ids,
                                          size_t stride,
                                          size_t capacity,
                                          size_t *count);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_scatterer_options_init(struct FacettScattererOptions *options, size_t struct_size);

// The workers of `context` will make the regions. `options` may be NULL for the defaults.
FacettStatus facett_scatterer_new(const struct FacettContext *context,
                                  const struct FacettScatter *scatter,
                                  const struct FacettScattererOptions *options,
                                  struct FacettScatterer **scatterer);

// Cancels its work in flight.
void facett_scatterer_free(struct FacettScatterer *scatterer);

// Advances by `dt_s` seconds, and never waits. `eyes` are up to 16 positions of three doubles. With none,
// everything leaves. Set `frame->struct_size` first.
FacettStatus facett_scatterer_update(struct FacettScatterer *scatterer,
                                     const double *eyes,
                                     size_t eye_stride,
                                     size_t eye_count,
                                     double dt_s,
                                     struct FacettScatterFrame *frame);

// A region's objects, largest first. A handle that is not held is FACETT_STALE. `stride` is
// sizeof(FacettScatterObject). `count` may be NULL.
FacettStatus facett_scatterer_objects(const struct FacettScatterer *scatterer,
                                      uint32_t handle,
                                      struct FacettScatterObject *objects,
                                      size_t stride,
                                      size_t capacity,
                                      size_t *count);

// Every region that it holds, in order of handle. `stride` is sizeof(FacettScatterRegion). `count` may be NULL.
FacettStatus facett_scatterer_regions(const struct FacettScatterer *scatterer,
                                      struct FacettScatterRegion *regions,
                                      size_t stride,
                                      size_t capacity,
                                      size_t *count);

// Regions that an edit touches stay until they have been made again. Those of another world, or of a rule
// that has gone, leave at the next update.
FacettStatus facett_scatterer_set_scatter(struct FacettScatterer *scatterer,
                                          const struct FacettScatter *scatter);

// `options` may be NULL for the defaults.
FacettStatus facett_scatterer_set_options(struct FacettScatterer *scatterer,
                                          const struct FacettScattererOptions *options);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_solid_options_init(struct FacettSolidOptions *options, size_t struct_size);

// The workers of `context` will find objects ahead of need. `options` may be NULL for the defaults.
FacettStatus facett_solids_new(const struct FacettContext *context,
                               const struct FacettScatter *scatter,
                               const struct FacettSolidOptions *options,
                               struct FacettSolids **solids);

// Cancels their work in flight.
void facett_solids_free(struct FacettSolids *solids);

// Call it with every anchor before each physics step. With `is_blocking` 0 it never waits. With 1 it makes
// what is lacking on this thread, which suits a spawn, a teleport or a server in lockstep. Set
// `changes->struct_size` first.
FacettStatus facett_solids_update(struct FacettSolids *solids,
                                  const struct FacettAnchor *anchors,
                                  size_t anchor_count,
                                  uint32_t is_blocking,
                                  struct FacettSolidChanges *changes);

// An object that its world has removed goes at the next update. Other edits wait for the workers.
FacettStatus facett_solids_set_scatter(struct FacettSolids *solids, const struct FacettScatter *scatter);

// `options` may be NULL for the defaults.
FacettStatus facett_solids_set_options(struct FacettSolids *solids, const struct FacettSolidOptions *options);

// `stride` is sizeof(FacettRockVertex). `count` may be NULL.
FacettStatus facett_rock_vertices(uint32_t variant,
                                  uint32_t lod,
                                  struct FacettRockVertex *vertices,
                                  size_t stride,
                                  size_t capacity,
                                  size_t *count);

// Three a triangle, anticlockwise from outside. `count` may be NULL.
FacettStatus facett_rock_indices(uint32_t variant,
                                 uint32_t lod,
                                 uint16_t *indices,
                                 size_t stride,
                                 size_t capacity,
                                 size_t *count);

// At most 42 points of three floats, whose convex hull is the rock's collider. `count` may be NULL.
FacettStatus facett_rock_hull(uint32_t variant, float *points, size_t stride, size_t capacity, size_t *count);

// The height of the last frame's triangles under each position of three doubles, at that frame's level and
// part-way through its morph. It is NaN where no patch is drawn. Each call first indexes the frame's
// patches, so pass many positions at once.
FacettStatus facett_streamer_drawn_heights(const struct FacettStreamer *streamer,
                                           const double *positions,
                                           size_t position_stride,
                                           size_t count,
                                           float *heights_m,
                                           size_t height_stride);

// The table by which facett_seat.glsl does the same in a vertex shader: texels of four floats. Upload it after
// each frame that has_selected. `count` may be NULL.
FacettStatus facett_streamer_seat_texels(const struct FacettStreamer *streamer,
                                         float *texels,
                                         size_t stride,
                                         size_t capacity,
                                         size_t *count);

// The `seat` of a FacettScatterObject, which is three floats, for each of your own positions.
FacettStatus facett_seats_of_positions(const struct FacettWorld *world,
                                       const double *positions,
                                       size_t position_stride,
                                       size_t count,
                                       float *seats,
                                       size_t seat_stride);

// A building with no places or tags. Pass `sizeof *input`.
FacettStatus facett_feature_input_init(struct FacettFeatureInput *input, size_t struct_size);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_features_options_init(struct FacettFeaturesOptions *options, size_t struct_size);

// Reads GeoJSON and OpenStreetMap files, of at most 10 million features in all. Invalid geometry is skipped
// and counted. `options` may be NULL for the defaults.
FacettStatus facett_features_open(const struct FacettWorld *world,
                                  const char *const *paths,
                                  size_t path_count,
                                  const struct FacettFeaturesOptions *options,
                                  struct FacettFeatures **features);

// Copies at most 10 million features of your own. Invalid geometry is skipped and counted.
// `options` may be NULL for the defaults.
FacettStatus facett_features_new(const struct FacettWorld *world,
                                 const struct FacettFeatureInput *inputs,
                                 size_t input_count,
                                 const struct FacettFeaturesOptions *options,
                                 struct FacettFeatures **features);

// A square city of 1 to 8 million `buildings` round a place, with streets and a point to each block. A million
// take 29 km a side. The same seed gives the same city. `options` may be NULL for the defaults.
FacettStatus facett_features_generate(const struct FacettWorld *world,
                                      const double place[2],
                                      uint32_t buildings,
                                      uint64_t seed,
                                      const struct FacettFeaturesOptions *options,
                                      struct FacettFeatures **features);

// Cancels and joins any work in the background. Their streamers and colliders carry on.
void facett_features_free(struct FacettFeatures *features);

// It never waits. Set `info->struct_size` first.
FacettStatus facett_features_info(const struct FacettFeatures *features, struct FacettFeaturesInfo *info);

// `number` is from a vertex, an instance, a collider or a search. Set `feature->struct_size` first.
FacettStatus facett_features_get(const struct FacettFeatures *features,
                                 uint32_t number,
                                 struct FacettFeature *feature);

// A feature's tags, in the order of its file. `count` may be NULL.
FacettStatus facett_features_tags(const struct FacettFeatures *features,
                                  uint32_t number,
                                  struct FacettTag *tags,
                                  size_t stride,
                                  size_t capacity,
                                  size_t *count);

// The number of the first feature with an id, or FACETT_NO_FEATURE.
FacettStatus facett_features_find(const struct FacettFeatures *features, int64_t id, uint32_t *number);

// The number of the nearest feature within `reach_m` of a place, or FACETT_NO_FEATURE. Where several cover
// it, that is the tallest building, or else the road that is drawn on top. `reach_m` is from 0 to 10,000.
FacettStatus facett_features_at(const struct FacettFeatures *features,
                                const double place[2],
                                double reach_m,
                                uint32_t *number);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_feature_streamer_options_init(struct FacettFeatureStreamerOptions *options,
                                                  size_t struct_size);

// `world` is that of the features, or an edit of it. The workers of `context` will make the meshes.
// `options` may be NULL for the defaults.
FacettStatus facett_feature_streamer_new(const struct FacettContext *context,
                                         const struct FacettWorld *world,
                                         const struct FacettFeatures *features,
                                         const struct FacettFeatureStreamerOptions *options,
                                         struct FacettFeatureStreamer **streamer);

// Cancels its work in flight.
void facett_feature_streamer_free(struct FacettFeatureStreamer *streamer);

// Advances by `dt_s` seconds, and never waits. Give it the views that the ground's streamer has.
// Set `frame->struct_size` first.
FacettStatus facett_feature_streamer_update(struct FacettFeatureStreamer *streamer,
                                            const struct FacettView *views,
                                            size_t view_count,
                                            double dt_s,
                                            struct FacettFeatureFrame *frame);

// Given an edit of its world, the streamer replaces only the meshes whose ground has moved.
FacettStatus facett_feature_streamer_set_world(struct FacettFeatureStreamer *streamer,
                                               const struct FacettWorld *world);

// Another budget starts afresh: the next update lists every mesh in `left`. `options` may be NULL for the
// defaults.
FacettStatus facett_feature_streamer_set_options(struct FacettFeatureStreamer *streamer,
                                                 const struct FacettFeatureStreamerOptions *options);

// `world` is that of the features, or an edit of it. `options` may be NULL for the defaults.
FacettStatus facett_feature_colliders_new(const struct FacettContext *context,
                                          const struct FacettWorld *world,
                                          const struct FacettFeatures *features,
                                          const struct FacettColliderOptions *options,
                                          struct FacettFeatureColliders **colliders);

// Cancels their work in flight.
void facett_feature_colliders_free(struct FacettFeatureColliders *colliders);

// As facett_colliders_update. Its ids may equal those of the ground's colliders, so keep the two apart.
// Set `changes->struct_size` first.
FacettStatus facett_feature_colliders_update(struct FacettFeatureColliders *colliders,
                                             const struct FacettAnchor *anchors,
                                             size_t anchor_count,
                                             double dt_s,
                                             struct FacettColliderChanges *changes);

// The next update swaps the colliders whose ground an edit has moved.
FacettStatus facett_feature_colliders_set_world(struct FacettFeatureColliders *colliders,
                                                const struct FacettWorld *world);

// `options` may be NULL for the defaults.
FacettStatus facett_feature_colliders_set_options(struct FacettFeatureColliders *colliders,
                                                  const struct FacettColliderOptions *options);

// `position`, moved by metres along the galactic axes. `moved` may point to it too.
FacettStatus facett_galactic_move(const struct FacettGalacticPosition *position,
                                  const double by_m[3],
                                  struct FacettGalacticPosition *moved);

// The metres from one position to another, exact but for one rounding.
FacettStatus facett_galactic_offset(const struct FacettGalacticPosition *from,
                                    const struct FacettGalacticPosition *to,
                                    double offset_m[3]);

// Fills in the defaults. Pass `sizeof *options`.
FacettStatus facett_galaxy_options_init(struct FacettGalaxyOptions *options, size_t struct_size);

// Reads the whole catalogue, if there is one. `options` may be NULL for galaxy 0.
FacettStatus facett_galaxy_new(const struct FacettGalaxyOptions *options, struct FacettGalaxy **galaxy);

// What was left out of the catalogue, a line each, or "". Lent by the galaxy.
FacettStatus facett_galaxy_notices(const struct FacettGalaxy *galaxy, const char **text);

// The star of an address, which may be one of its bodies'. Set `star->struct_size` first.
FacettStatus facett_galaxy_star(const struct FacettGalaxy *galaxy,
                                const char *address,
                                struct FacettStar *star);

// The stars within at most 100 light years, nearest first. `stride` is sizeof(FacettStar). `count` may be
// NULL.
FacettStatus facett_galaxy_stars(const struct FacettGalaxy *galaxy,
                                 const struct FacettGalacticPosition *centre,
                                 double radius_ly,
                                 struct FacettStar *stars,
                                 size_t stride,
                                 size_t capacity,
                                 size_t *count);

// Interests and glows of the galaxy carry on.
void facett_galaxy_free(struct FacettGalaxy *galaxy);

// The body of an address, with nothing loaded. It takes microseconds. Time is in seconds, from any epoch
// that you like. Set `body->struct_size` first.
FacettStatus facett_body(const char *address, double time_s, struct FacettBody *body);

// The bodies of the system that an address is in: outwards from the star, each planet followed by its
// moons. `stride` is sizeof(FacettBody). `count` may be NULL.
FacettStatus facett_system_bodies(const char *address,
                                  double time_s,
                                  struct FacettBody *bodies,
                                  size_t stride,
                                  size_t capacity,
                                  size_t *count);

// It starts with nothing loaded.
FacettStatus facett_interest_new(const struct FacettGalaxy *galaxy, struct FacettInterest **interest);

// Loads the systems within a radius of at most 100 light years, and unloads those beyond 1.25 times it that
// hold no entity. Set `changes->struct_size` first.
FacettStatus facett_update_interest(struct FacettInterest *interest,
                                    const struct FacettGalacticPosition *position,
                                    double radius_ly,
                                    struct FacettInterestChanges *changes);

// The stars of the loaded systems. `stride` is sizeof(FacettStar). `count` may be NULL.
FacettStatus facett_interest_stars(const struct FacettInterest *interest,
                                   struct FacettStar *stars,
                                   size_t stride,
                                   size_t capacity,
                                   size_t *count);

// Puts an entity, by any id of yours, in the system of a star or a body, and takes it out of any other.
// That system is loaded, and stays so.
FacettStatus facett_interest_hold(struct FacettInterest *interest, uint64_t entity, const char *address);

// Takes an entity out of its system, if it is in one.
FacettStatus facett_interest_release(struct FacettInterest *interest, uint64_t entity);

// Frees what its updates lent.
void facett_interest_free(struct FacettInterest *interest);

// The folder is on disk, has a stamp file for each edited body, and is made by the first write.
// `folder` may be NULL, for edits that last only as long as the object does.
FacettStatus facett_saves_new(const char *folder, struct FacettSaves **saves);

// Says so if the folder was begun with other generated bodies or ground, and is otherwise "". Lent by `saves`.
FacettStatus facett_saves_notice(const struct FacettSaves *saves,
                                 const char **text);

// A solid body's world, with its edits.
FacettStatus facett_saves_open_world(const struct FacettSaves *saves,
                                     const struct FacettContext *context,
                                     const char *address,
                                     struct FacettWorld **world);

// Takes the edits of a world that was opened from an address as that body's, in place of any before. It
// touches no file, and keeps no more of the world.
FacettStatus facett_saves_keep(const struct FacettSaves *saves,
                               const char *address,
                               const struct FacettWorld *world);

// Moves the kept edits from memory to the folder. Each file is either as it was or whole, and edits that
// cannot be written stay in memory.
FacettStatus facett_saves_write(const struct FacettSaves *saves);

// It writes nothing.
void facett_saves_free(struct FacettSaves *saves);

// The brightest stars down to a magnitude, brightest first, and at most `max_stars` of them (1 to 2 million).
// Every star brighter than `complete_to_magnitude` is listed. The eye's own sun is not. It loads no system,
// and takes milliseconds: the naked eye's 6.5 gives about 9,000 stars at home. `stride` is
// sizeof(FacettSkyStar). `count` may be NULL.
FacettStatus facett_galaxy_sky(const struct FacettGalaxy *galaxy,
                               const struct FacettGalacticPosition *eye,
                               double limiting_magnitude,
                               uint32_t max_stars,
                               struct FacettSkyStar *stars,
                               size_t stride,
                               size_t capacity,
                               size_t *count,
                               double *complete_to_magnitude);

// At rest at the origin, and unturned. Pass `sizeof *motion`.
FacettStatus facett_motion_init(struct FacettMotion *motion, size_t struct_size);

// Where a point in the frame of a star or a body is in the galaxy.
FacettStatus facett_galactic_position(const char *address,
                                      double time_s,
                                      const double point[3],
                                      struct FacettGalacticPosition *position);

// The address of the frame for a player who has been in that of `present`: the star or body whose surface
// is nearest, in the nearest loaded system. Another takes over once it is a tenth nearer, so hovering
// between two changes nothing. `nearest` has room for FACETT_ADDRESS_BYTES, and may point to the same text.
FacettStatus facett_interest_nearest(const struct FacettInterest *interest,
                                     const char *present,
                                     double time_s,
                                     const struct FacettGalacticPosition *position,
                                     char *nearest);

// The same motion as the frame of another star or body has it, at one time. `changed` may point to
// `motion` too. Set `changed->struct_size` first.
FacettStatus facett_change_frame(const char *from,
                                 const char *to,
                                 double time_s,
                                 const struct FacettMotion *motion,
                                 struct FacettMotion *changed);

// It starts on no work until it is updated.
FacettStatus facett_glow_new(const struct FacettContext *context,
                             const struct FacettGalaxy *galaxy,
                             struct FacettGlow **glow);

// Call it once a frame, and upload the face that it gives. It never waits. When the eye has moved far, the
// work in hand is cancelled and the map is painted again. Set `face->struct_size` first.
FacettStatus facett_glow_update(struct FacettGlow *glow,
                                const struct FacettGalacticPosition *eye,
                                struct FacettGlowFace *face);

// Cancels its work.
void facett_glow_free(struct FacettGlow *glow);

// How to draw a body in this frame, given its last `stage`, which is a FACETT_STAGE_*. The view is in the
// body's frame. `has_ground` says that its streamer has patches, and `is_sharp` that it starves for no tile.
FacettStatus facett_body_stage(const char *address,
                               const struct FacettView *view,
                               uint32_t stage,
                               uint32_t has_ground,
                               uint32_t is_sharp,
                               uint32_t *next_stage);

// Splits one budget between all bodies: into the `cache_bytes` of the nearest one's streamer, and the slots
// of the FacettPortraits that shows the others.
FacettStatus facett_share_budget(uint64_t budget_bytes, uint64_t *cache_bytes, uint32_t *portrait_slots);

// The linear RGB albedos of a gas giant's FACETT_GIANT_BANDS bands, evenly spaced in the sine of the latitude
// from south to north.
FacettStatus facett_giant_bands(const char *giant, float colours[192]);

// Fills in the defaults. Pass `sizeof *sitter`.
FacettStatus facett_sitter_init(struct FacettSitter *sitter, size_t struct_size);

// `slots` is the size of your atlas, as facett_share_budget gives it. `select` may be NULL for the defaults,
// and is otherwise what the terrain that takes over is selected with.
FacettStatus facett_portraits_new(const struct FacettContext *context,
                                  uint32_t slots,
                                  const struct FacettSelectOptions *select,
                                  struct FacettPortraits **portraits);

// Call it once a frame. It never waits. A body that is not among the sitters loses its tiles and its work.
// When slots are short, coarse tiles go first, and among those the earlier sitters'. Set
// `frame->struct_size` first.
FacettStatus facett_portraits_update(struct FacettPortraits *portraits,
                                     const struct FacettSitter *sitters,
                                     size_t sitter_count,
                                     struct FacettPortraitsFrame *frame);

// Cancels its work.
void facett_portraits_free(struct FacettPortraits *portraits);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FACETT_H */
