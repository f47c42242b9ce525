// A host with a SQLite of its own. It streams into an archive, and prints a hash of some heights.

#include <facett.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(claim) ((claim) ? (void)0 : (fprintf(stderr, "failed: %s\n%s\n", #claim, facett_last_error()), exit(1)))
#define OK(call) CHECK((call) == FACETT_OK)

// The static library that Microsoft's tools build keeps SQLite's names.
#ifndef _MSC_VER
int sqlite3_open_v2(void) { abort(); }
#endif

static uint64_t hash_of_heights(const FacettWorld *world) {
    uint64_t hash = 0;
    for (int k = 0; k < 1000; k++) {
        double place[2] = {k * 37 % 360 - 180, k * 11 % 179 - 89}, height_m;
        uint64_t bits;
        OK(facett_heights(world, place, sizeof place, 1, &height_m, sizeof height_m));
        memcpy(&bits, &height_m, sizeof bits);
        hash = (hash ^ bits ^ bits >> 29) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static void stream_into_an_archive(FacettContext *context, const FacettWorld *world) {
    FacettView view;
    OK(facett_view_init(&view, sizeof view));
    memcpy(view.eye, (double[]){3e7, 0, 0}, sizeof view.eye);
    memcpy(view.forward, (double[]){-1, 0, 0}, sizeof view.forward);
    memcpy(view.up, (double[]){0, 0, 1}, sizeof view.up);

    FacettStreamerOptions options;
    FacettStreamer *streamer;
    FacettFrame frame = {.struct_size = sizeof frame};
    OK(facett_streamer_options_init(&options, sizeof options));
    options.archive_path = "tiles.db";
    OK(facett_streamer_new(context, world, &options, &streamer));
    while (!frame.is_settled) {
        OK(facett_streamer_update(streamer, &view, 1, 1.0 / 60.0, &frame));
        CHECK(frame.tile_status == FACETT_OK && !frame.warning);
    }
    CHECK(frame.patch_count > 0);
    facett_streamer_free(streamer);

    FacettArchiveInfo archive = {.struct_size = sizeof archive};
    OK(facett_archive_info("tiles.db", &archive));
    CHECK(archive.tiles > 0);
}

int main(void) {
    FacettContext *context;
    FacettWorld *world;
    CHECK(facett_abi_version() == FACETT_ABI_VERSION);
    OK(facett_context_new(NULL, &context));
    CHECK(facett_world_open(context, "nowhere", NULL, &world) != FACETT_OK && strstr(facett_last_error(), "nowhere"));
    OK(facett_world_open(context, "earthlike", NULL, &world));
    stream_into_an_archive(context, world);
    printf("%016" PRIx64 "\n", hash_of_heights(world));
    facett_world_free(world);
    facett_context_free(context);
    return 0;
}
