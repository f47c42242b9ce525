// The producer and the archive, chosen through a streamer's options.

#include "support.h"

#include <stddef.h>

static const char *const ARCHIVE = "tiles.db";

// Graphics drivers keep tables in their globals, which would look leaked once Vulkan had unmapped them.
int dlclose(void *library) { return (void)library, 0; }

static uint64_t stored(void) {
    FacettArchiveInfo info = {.struct_size = sizeof info};
    OK(facett_archive_info(ARCHIVE, &info));
    return info.tiles;
}

// Settles a view through the archive at `path`, and counts the frames that had a warning.
static FacettFrame fly(const char *path, uint64_t most_tiles, int *warnings) {
    FacettSelectOptions select = coarse_options();
    Scene scene = scene_open("moonlike", select);
    FacettStreamerOptions options = streamer_options(&select);
    options.archive_path = path;
    options.archive_tiles = most_tiles;
    OK(facett_streamer_set_options(scene.streamer, &options));
    FacettView view = view_above(scene.world, CUBE_CORNER, 500.0);
    // A slow machine may settle before the archive has looked at its file.
    do {
        step(&scene, &view);
        CHECK(!scene.frame.warning || strstr(scene.frame.warning, path));
        *warnings += scene.frame.warning != NULL;
    } while (!scene.frame.is_settled || (path != ARCHIVE && *warnings == 0));
    scene_free(&scene);
    return scene.frame;
}

static void tiles_are_kept_limited_and_cleared(void) {
    int warnings = 0;
    remove(ARCHIVE);
    CHECK(stored() == 0 && !fopen(ARCHIVE, "r"));
    FacettFrame cold = fly(ARCHIVE, 65536, &warnings);
    CHECK(cold.archive_hits == 0 && cold.archive_misses >= cold.tiles && stored() > 5);
    CHECK(fly(ARCHIVE, 65536, &warnings).archive_hits > 0);
    // A streamer that is freed waits only a second for the archive, which a busy machine can overrun.
    for (int tries = 0; tries < 20 && stored() != 5; tries++) fly(ARCHIVE, 5, &warnings);
    CHECK(stored() == 5 && warnings == 0);
    OK(facett_archive_clear(ARCHIVE));
    CHECK(stored() == 0);
}

static void another_file_is_left_alone(void) {
    int warnings = 0;
    const char *notes = write_file("notes.txt", "my notes");
    fly(notes, 65536, &warnings);
    CHECK(warnings == 1);
    FAILS(facett_archive_clear(notes), FACETT_MALFORMED, "not a tile archive");
}

static void bad_options_change_nothing(void) {
    FacettSelectOptions select = coarse_options();
    Scene scene = scene_open("moonlike", select);
    FacettView view = view_above(scene.world, CUBE_CORNER, 500.0);
    settle(&scene, &view);
    uint32_t tiles = scene.frame.tiles;

    FacettStreamerOptions options = streamer_options(&select);
    CHECK(options.producer == FACETT_PRODUCER_CPU && !options.archive_path && options.archive_bytes == 4ull << 30);
    options.producer = 3;
    INVALID(facett_streamer_set_options(scene.streamer, &options), "producer is 3");
    options.producer = FACETT_PRODUCER_CPU;
    options.archive_path = "";
    INVALID(facett_streamer_set_options(scene.streamer, &options), "path");
    options.archive_path = ARCHIVE;
    options.archive_bytes = 1;
    INVALID(facett_streamer_set_options(scene.streamer, &options), "archive_bytes is 1");
    INVALID(facett_archive_clear(NULL), "path");
    INVALID(facett_archive_info(ARCHIVE, NULL), "info");

    options = streamer_options(&select);
    options.archive_path = ARCHIVE;
    // A memory checker would report on the system's GPU drivers.
    if (!getenv("FACETT_C_RUNNER")) options.producer = FACETT_PRODUCER_AUTO;
    OK(facett_streamer_set_options(scene.streamer, &options));
    step(&scene, &view);
    CHECK(scene.frame.tiles == tiles && scene.frame.left_count == 0 && scene.frame.archive_misses == 0);
    scene_free(&scene);
}

int main(void) {
    tiles_are_kept_limited_and_cleared();
    another_file_is_left_alone();
    bad_options_change_nothing();
    return EXIT_SUCCESS;
}
