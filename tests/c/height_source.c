// A host's own heights: placed, stacked, failing, and archived by their version.

#include "support.h"

#include <stdatomic.h>

// A globe of waves, at every level, on top of `lift_m`.
typedef struct Waves {
    atomic_int owners, is_down, lift_m, version;
    atomic_uint levels_asked;
    atomic_ullong pixels_asked;
} Waves;

static double wave_m(double lon, double lat) {
    return 3000.0 * sin(lon / 57.29577951308232) * cos(lat / 57.29577951308232);
}

static int32_t waves_read(void *user, const FacettHeightWindow *window, float *heights_m) {
    Waves *waves = user;
    const uint32_t *first = window->first_px, *size = window->size_px, *whole = window->level_size_px;
    CHECK(waves->owners > 0 && first[0] + size[0] <= whole[0] && first[1] + size[1] <= whole[1]);
    if (waves->is_down) return 503;
    waves->levels_asked |= 1u << window->level;
    waves->pixels_asked += size[0] * size[1];
    for (uint32_t row = first[1]; row < first[1] + size[1]; row++)
        for (uint32_t column = first[0]; column < first[0] + size[0]; column++)
            *heights_m++ = (float)(waves->lift_m + wave_m(360.0 * (column + 0.5) / whole[0] - 180.0,
                                                          90.0 - 180.0 * (row + 0.5) / whole[1]));
    return 0;
}

static uint64_t waves_version(void *user) { return (uint64_t)((Waves *)user)->version; }
static void waves_retain(void *user) { ((Waves *)user)->owners++; }
static void waves_release(void *user) { ((Waves *)user)->owners--; }

static FacettHeightSource source_of(Waves *waves) {
    return (FacettHeightSource){sizeof(FacettHeightSource),
                                UINT32_MAX,
                                {1 << 20, 1 << 19},
                                "waves",
                                waves,
                                waves_read,
                                waves_version,
                                waves_retain,
                                waves_release};
}

static int32_t mesa_read(void *user, const FacettHeightWindow *window, float *heights_m) {
    (void)user;
    CHECK(window->level == 0);
    for (uint32_t k = 0; k < window->size_px[0] * window->size_px[1]; k++) heights_m[k] = k % 97 ? 9000.0f : NAN;
    return 0;
}

#define GLOBE                                                                                                          \
    "format = 1\npreset = 'moonlike'\n[[elevation]]\nfile = 'host://waves'\ncrs = 'moon'\nbounds = [-180, -90, 180, "  \
    "90]\n"

static FacettStatus parse(const Scene *scene, const char *text, const FacettHeightSource *sources, size_t count,
                          FacettWorld **world) {
    FacettOpenOptions options;
    OK(facett_open_options_init(&options, sizeof options));
    options.height_sources = sources;
    options.height_source_count = count;
    return facett_world_parse(scene->context, text, "maps/world.facett", &options, world);
}

static Scene scene_of(Waves *waves, const char *archive_path) {
    FacettSelectOptions select = coarse_options();
    FacettStreamerOptions options = streamer_options(&select);
    FacettHeightSource source = source_of(waves);
    Scene scene = {.frame.struct_size = sizeof scene.frame};
    options.archive_path = archive_path;
    OK(facett_context_new(NULL, &scene.context));
    OK(parse(&scene, GLOBE, &source, 1, &scene.world));
    OK(facett_streamer_new(scene.context, scene.world, &options, &scene.streamer));
    return scene;
}

static double height_at(const FacettWorld *world, double lon, double lat) {
    double height_m;
    OK(facett_heights(world, (double[2]){lon, lat}, 16, 1, &height_m, 8));
    return height_m;
}

static void a_view_asks_only_for_its_windows(void) {
    Waves waves = {0};
    Scene scene = scene_of(&waves, NULL);
    CHECK(waves.pixels_asked == 0);
    FacettView view = view_above(scene.world, (double[2]){70.0, 20.0}, 20000.0);
    settle(&scene, &view);
    CHECK(__builtin_popcount(waves.levels_asked) > 5 && waves.pixels_asked < 20000000);
    CHECK(fabs(height_at(scene.world, -133.3, 41.7) - wave_m(-133.3, 41.7)) < 0.01);
    scene_free(&scene);
    CHECK(waves.owners == 0);
}

static void sources_stack_and_take_detail(void) {
    Waves waves = {0};
    Scene scene = scene_of(&waves, NULL);
    FacettHeightSource sources[] = {source_of(&waves),
                                    {sizeof *sources, 1, {300, 200}, "mesa", NULL, mesa_read, NULL, NULL, NULL}};
    FacettWorld *stacked, *detailed, *none = NULL;
    OK(parse(&scene, GLOBE "[[elevation]]\nfile = 'host://mesa'\npriority = 1\ncrs = 'moon'\nbounds = [10, 10, 13, 12]",
             sources, 2, &stacked));
    CHECK(fabs(height_at(stacked, 11.5, 11.0) - 9000.0) < 0.01 &&
          height_at(stacked, 20.0, 11.0) == height_at(scene.world, 20.0, 11.0));
    OK(parse(&scene, GLOBE "detail = true", sources, 1, &detailed));
    double most_m = 0.0;
    for (int k = 0; k < 20; k++)
        most_m = fmax(most_m, fabs(height_at(detailed, k, 5.0) - height_at(scene.world, k, 5.0)));
    CHECK(most_m > 0.01 && most_m < 50.0);

    FAILS(parse(&scene, GLOBE, sources + 1, 1, &none), FACETT_UNREADABLE, "host://waves");
    FAILS(parse(&scene, GLOBE "sample_type = 'u8'", sources, 1, &none), FACETT_MALFORMED, "sample_type");
    sources[1].name = "waves";
    INVALID(parse(&scene, GLOBE, sources, 2, &none), "no other source");
    sources[1].name = "a/b";
    INVALID(parse(&scene, GLOBE, sources, 2, &none), "height_source 1: name");
    sources[0].size_px[1] = 0;
    FAILS(parse(&scene, GLOBE, sources, 1, &none), FACETT_MALFORMED, "host://waves: each of size_px is 0");
    sources[0].read = NULL;
    INVALID(parse(&scene, GLOBE, sources, 1, &none), "read is NULL");
    facett_world_free(stacked);
    facett_world_free(detailed);
    scene_free(&scene);
    CHECK(waves.owners == 0 && none == NULL);
}

static FacettView from_orbit(void) {
    FacettView view;
    OK(facett_view_init(&view, sizeof view));
    view.eye[1] = -6e6;
    return view;
}

static void a_failure_is_unavailable_until_it_is_mended(void) {
    Waves waves = {.is_down = 1};
    Scene scene = scene_of(&waves, NULL);
    FacettView view = from_orbit();
    double height_m;
    FAILS(facett_ground_height(scene.world, CUBE_CORNER, &height_m), FACETT_UNREADABLE,
          "unavailable: the host's `read` failed with 503");
    do update(&scene, &view);
    while (scene.frame.tile_status == FACETT_OK);
    CHECK(scene.frame.tile_status == FACETT_UNREADABLE && scene.frame.patch_count == 0);
    waves.is_down = 0;
    do update(&scene, &view);
    while (!scene.frame.is_settled);
    OK(facett_ground_height(scene.world, CUBE_CORNER, &height_m));
    CHECK(scene.frame.patch_count > 0 && fabs(height_m - wave_m(CUBE_CORNER[0], CUBE_CORNER[1])) < 0.02);
    scene_free(&scene);
}

// Checks that the ground drawn is that of `lift_m`, and returns how many tiles the archive gave.
static uint64_t archive_hits(int version, int lift_m) {
    Waves waves = {.version = version, .lift_m = lift_m};
    Scene scene = scene_of(&waves, "tiles.db");
    FacettView view = from_orbit();
    settle(&scene, &view);
    for (size_t k = 0; k < scene.frame.patch_count; k++)
        CHECK(fabs(patch_at(&scene.frame, k)->heights_m[0] - lift_m) < 3100.0);
    scene_free(&scene);
    return scene.frame.archive_hits;
}

static void tiles_are_archived_only_under_their_own_version(void) {
    FacettArchiveInfo info = {.struct_size = sizeof info};
    remove("tiles.db");
    CHECK(archive_hits(0, 0) == 0);
    OK(facett_archive_info("tiles.db", &info));
    CHECK(info.tiles == 0 && archive_hits(1, 10000) == 0 && archive_hits(2, 20000) == 0);
    // A busy machine may drop writes.
    for (int tries = 0; archive_hits(1, 10000) == 0; tries++) CHECK(tries < 20);

    for (int later = 0; later <= 4; later += 4) {
        Waves waves = {.version = 3, .lift_m = 30000};
        Scene scene = scene_of(&waves, "tiles.db");
        FacettView view = from_orbit();
        waves.version = later;
        waves.lift_m = 40000;
        do update(&scene, &view);
        while (scene.frame.tile_status == FACETT_OK);
        CHECK(strstr(scene.frame.tile_error, "open it again"));
        scene_free(&scene);
    }
    CHECK(archive_hits(3, 30000) == 0);
}

int main(void) {
    a_view_asks_only_for_its_windows();
    sources_stack_and_take_detail();
    a_failure_is_unavailable_until_it_is_mended();
    tiles_are_archived_only_under_their_own_version();
}
