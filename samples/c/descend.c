// Opens a world, asks what a camera on the ground would draw, then streams a descent to that camera
// and reads the vertex buffers that a renderer would upload.
//
//     descend [WORLD]

#define _POSIX_C_SOURCE 200809L // nanosleep

#include <facett.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
static void wait_for_display(void) { Sleep(1000 / 60); }
#else
#include <time.h>
static void wait_for_display(void) { nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL); }
#endif

enum { TILE_CELLS = 32, PATCH_VERTICES = (TILE_CELLS / 2 + 1) * (TILE_CELLS / 2 + 1) };

static const double LANDED_M = 2.0;

static void check(FacettStatus status) {
    if (status != FACETT_OK) {
        fprintf(stderr, "descend: %s\n", facett_last_error());
        exit(EXIT_FAILURE);
    }
}

// A camera that looks north and down. It may be far from the origin: everything here is a double.
static FacettView view_above(const FacettWorld *world, const double place[2], double altitude_m) {
    FacettView view;
    double ground_m, east[3], north[3];
    check(facett_view_init(&view, sizeof view));
    check(facett_ground_height(world, place, &ground_m));
    check(facett_position_of_place(world, place, ground_m + altitude_m, view.eye));
    check(facett_east_north_up(world, place, east, north, view.up));
    for (int axis = 0; axis < 3; axis++) view.forward[axis] = north[axis] - view.up[axis];
    return view;
}

// Selection needs no streamer. With no buffer, it only counts.
static void print_selection(const FacettWorld *world, const FacettView *view) {
    size_t count = 0;
    FacettStatus status = facett_select(world, view, 1, NULL, NULL, 0, 0, &count, NULL);
    if (status != FACETT_SHORT_BUFFER) check(status);

    FacettPatch *patches = calloc(count, sizeof *patches);
    FacettSelection selection = {.struct_size = sizeof selection};
    check(facett_select(world, view, 1, NULL, patches, sizeof *patches, count, &count, &selection));
    printf("selected %zu patches, with cells down to %.2f m\n", count, selection.finest_cell_m);
    free(patches);
}

// A renderer reads a patch's vertices once, keeps them under its id, and morphs them in its shader.
static size_t read_vertices(const FacettStreamer *streamer, const FacettFrame *frame) {
    size_t total = 0;
    for (size_t k = 0; k < frame->patch_count; k++) {
        const FacettPatch *patch = (const void *)((const char *)frame->patches + k * frame->patch_stride);
        FacettVertex vertices[PATCH_VERTICES];
        size_t count;
        check(facett_patch_vertices(streamer, patch->id, vertices, sizeof *vertices, PATCH_VERTICES, &count));
        total += count;
    }
    return total;
}

static void descend(FacettStreamer *streamer, const FacettWorld *world, const double place[2], double altitude_m) {
    FacettFrame frame = {.struct_size = sizeof frame};
    for (int number = 0; altitude_m > LANDED_M || !frame.is_settled; number++) {
        altitude_m = altitude_m * 0.9 > LANDED_M ? altitude_m * 0.9 : LANDED_M;
        FacettView view = view_above(world, place, altitude_m);
        check(facett_streamer_update(streamer, &view, 1, 1.0 / 60.0, &frame));
        if (frame.tile_status != FACETT_OK) {
            fprintf(stderr, "descend: %s\n", frame.tile_error);
            exit(EXIT_FAILURE);
        }
        if (number % 20 == 0) {
            printf("%10.0f m: %4zu patches, level %2" PRIu32 ", %4" PRIu32 " tiles\n", altitude_m, frame.patch_count,
                   frame.selection->level, frame.tiles);
        }
        wait_for_display();
    }
    printf("settled on %zu patches, with %zu vertices\n", frame.patch_count, read_vertices(streamer, &frame));
}

int main(int argc, char **argv) {
    FacettContext *context;
    FacettWorld *world;
    check(facett_context_new(NULL, &context));
    check(facett_world_open(context, argc > 1 ? argv[1] : "moonlike", NULL, &world));

    FacettWorldInfo info = {.struct_size = sizeof info};
    double site[2];
    check(facett_world_info(world, &info));
    check(facett_world_site(world, site));
    if (info.notice) puts(info.notice);
    printf("radius %.1f km, landing at %.3f, %.3f\n", info.radius_m / 1000.0, site[0], site[1]);

    FacettView landed = view_above(world, site, LANDED_M);
    print_selection(world, &landed);

    FacettStreamer *streamer;
    check(facett_streamer_new(context, world, NULL, &streamer));
    descend(streamer, world, site, 2.0 * info.radius_m);

    facett_streamer_free(streamer);
    facett_world_free(world);
    facett_context_free(context);
    return EXIT_SUCCESS;
}
