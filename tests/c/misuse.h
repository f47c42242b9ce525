// The good arguments and the judge of the program that ffi/tests/c_programs/misuse.rs writes from the header.
//
// A parameter takes the first macro that exists of GOOD_call_name, GOOD_type_name and GOOD_type. With none,
// a struct has its defaults, a double or a count is 1, and all else is 0.

#include "support.h"

enum { CAPACITY = 8000, NUMBERS_STRIDE = 32, MAX_PARAMETERS = 16, NO_BUG = -1 };

static struct {
    const char *call, *change, *named;
    FacettStatus status;
} expected;
static int cases, faults;
// Where every call puts its count, and what its good arguments gave.
static size_t last_count, good_count;

static void fault(const char *what) {
    fprintf(stderr, "%s with %s: %s (%s)\n", expected.call, expected.change, what, facett_last_error());
    faults++;
}

static void expect(const char *call, const char *change, FacettStatus status, const char *named) {
    expected.call = call, expected.change = change, expected.status = status, expected.named = named;
    last_count = 0;
    // So that a message of an earlier call is not taken for this one's.
    CHECK(facett_patch_indices(77, NULL, 0, NULL) != FACETT_OK);
}

static size_t short_of(size_t count) { return count ? count - 1 : 0; }

static void judge(FacettStatus status) {
    cases++;
    if (strcmp(expected.change, "good arguments") == 0) good_count = last_count;
    if (expected.status == NO_BUG ? status == FACETT_INTERNAL : status != expected.status) {
        char what[64];
        snprintf(what, sizeof what, "status %d, not %d", status, expected.status);
        fault(what);
    } else if (status != FACETT_OK &&
               (strstr(facett_last_error(), "is 77;") || !strstr(facett_last_error(), expected.named))) {
        fault("the message does not name the cause");
    } else if (expected.status == FACETT_SHORT_BUFFER && last_count != good_count) {
        fault("the count is not what is needed");
    }
}

// Room for CAPACITY elements, of which the first few are 0.
static void *scratch(int parameter, size_t element_bytes) {
    static void *buffers[MAX_PARAMETERS];
    enum { MAX_ELEMENT = 512 };
    CHECK(parameter < MAX_PARAMETERS && element_bytes <= MAX_ELEMENT);
    if (!buffers[parameter]) buffers[parameter] = malloc(CAPACITY * MAX_ELEMENT);
    return memset(buffers[parameter], 0, 4 * MAX_ELEMENT);
}

#define COPY(to, values) memcpy(to, values, sizeof values)
#define RUN(trial) trial()

// A small flat world that has a place on the Earth, a stamp, and a notice.
static Scene scene;
static FacettView view;
static FacettColliders *colliders;
static FacettBrush *brush;

static FacettStreamer *settled_streamer(void) {
    OK(facett_streamer_set_world(scene.streamer, scene.world));
    OK(facett_streamer_update(scene.streamer, &view, 1, 1.0, &scene.frame));
    if (!scene.frame.is_settled) settle(&scene, &view);
    return scene.streamer;
}

static void ignore(void *user, uint32_t level, const char *message) { (void)user, (void)level, (void)message; }

static void (*listing_trial)(void);
static FacettListing *listing_now;

static int32_t no_file(void *user, const char *path, void **file, uint64_t *size) {
    return (void)user, (void)path, (void)file, (void)size, FACETT_FILE_MISSING;
}

static int32_t no_bytes(void *user, void *file, uint64_t offset, void *bytes, size_t count) {
    return (void)user, (void)file, (void)offset, (void)bytes, (void)count, FACETT_FILE_MISSING;
}

static uint32_t is_folder(void *user, const char *path) { return (void)user, (void)path, 1; }

static int32_t list(void *user, const char *folder, FacettListing *listing) {
    listing_now = listing;
    if (listing_trial) listing_trial();
    listing_trial = NULL;
    return (void)user, (void)folder, FACETT_FILE_OK;
}

static void within_a_listing(void (*trial)(void)) {
    FacettFileSystem files = {
        .struct_size = sizeof files, .open = no_file, .read = no_bytes, .is_folder = is_folder, .list = list};
    FacettOpenOptions options = {.struct_size = sizeof options, .files = &files};
    FacettWorld *world;
    listing_trial = trial;
    CHECK(facett_world_open(scene.context, "tiles", &options, &world) != FACETT_OK && !listing_trial);
}

#define WITHIN_facett_listing_add within_a_listing
#define GOOD_FacettListing listing_now
#define GOOD_FacettContext scene.context
#define GOOD_FacettWorld scene.world
#define GOOD_FacettStreamer settled_streamer()
#define GOOD_FacettColliders colliders
#define GOOD_FacettBrush brush
#define GOOD_FacettView view
#define GOOD_FacettLog                                                                                                 \
    (FacettLog) { sizeof(FacettLog), FACETT_LOG_DEBUG, NULL, ignore }
#define GOOD_FacettStamp disc(FACETT_STAMP_RAISE, 2, (double[2]){0}, 5.0, 1.0)
#define GOOD_char_source "moonlike"
#define GOOD_char_text "format = 1\npreset = 'moonlike'"
#define GOOD_char_name "height"
#define GOOD_char_path "edits.stamps"
#define GOOD_facett_brush_open_path "hill.asc"
#define GOOD_facett_export_path "out.tif"
#define GOOD_facett_archive_info_path "tiles.db"
#define GOOD_facett_archive_clear_path "tiles.db"
#define GOOD_uint64_t_patch_id patch_at(&scene.frame, 0)->id
#define GOOD_uint32_t_slot patch_at(&scene.frame, 0)->slot
#define GOOD_uint32_t_tile_cells 16
#define GOOD_uint32_t_columns 2
#define GOOD_uint32_t_rows 2
#define GOOD_size_t_max_triangles 1000
#define GOOD_double_lon_lat ((double[]){8.0, 46.0})
#define GOOD_double_direction ((double[]){0.0, 0.0, -1.0})
#define GOOD_facett_grade_road_places ((double[]){0.0, 0.0, 0.0, 0.0, 10.0, 5.0})
#define GOOD_facett_grade_road_place_count 2

#include "misuse_features.h"
#include "misuse_scatter.h"
#include "misuse_universe.h"

static void begin(void) {
    const char *rows = "ncols 2\nnrows 2\nxllcorner 8\nyllcorner 46\ncellsize 0.0003\n1 2\n3 4\n";
    scene = scene_open(write_file("hill.asc", rows), coarse_options());
    FacettStamp stamp = disc(FACETT_STAMP_RAISE, 1, (double[2]){0}, 5.0, 1.0);
    FacettWorld *bare = scene.world;
    scene.world = edited(bare, &stamp, 1);
    facett_world_free(bare);
    OK(facett_world_save_stamps(scene.world, GOOD_char_path));
    view = view_above(scene.world, (double[2]){0}, 30.0);
    OK(facett_colliders_new(scene.context, scene.world, NULL, &colliders));
    OK(facett_brush_new((float[4]){0}, 2, 2, &brush));
    begin_features(scene.context, scene.world);
    begin_scatter();
    begin_universe(scene.context);
}

static int end(void) {
    end_features();
    end_scatter();
    end_universe();
    facett_brush_free(brush);
    facett_colliders_free(colliders);
    scene_free(&scene);
    printf("%d cases, %d faults\n", cases, faults);
    return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}
