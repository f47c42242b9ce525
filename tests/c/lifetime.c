// Worlds and options change, and objects are freed, while tiles are in flight.

#include "support.h"

enum { SLOTS = 32768 };

// What a host with an atlas would know, from `arrived` and `left` alone.
static struct { int is_filled; FacettTileAddress tile; } atlas[SLOTS];

static void step_with_atlas(Scene *scene, const FacettView *view) {
    step(scene, view);
    const FacettFrame *frame = &scene->frame;
    CHECK(frame->slot_count <= SLOTS);
    for (size_t k = 0; k < frame->left_count; k++) {
        const FacettTileChange *gone = change_at(frame, frame->left, k);
        CHECK(atlas[gone->slot].is_filled && memcmp(&atlas[gone->slot].tile, &gone->tile, sizeof gone->tile) == 0);
        atlas[gone->slot].is_filled = 0;
    }
    for (size_t k = 0; k < frame->arrived_count; k++) {
        const FacettTileChange *come = change_at(frame, frame->arrived, k);
        CHECK(come->slot < frame->slot_count && !atlas[come->slot].is_filled);
        atlas[come->slot].is_filled = 1;
        atlas[come->slot].tile = come->tile;
    }
    uint32_t filled = 0;
    for (size_t slot = 0; slot < SLOTS; slot++) filled += atlas[slot].is_filled;
    CHECK(filled == frame->tiles);
    for (size_t k = 0; k < frame->patch_count; k++) {
        const FacettPatch *patch = patch_at(frame, k);
        CHECK(atlas[patch->slot].is_filled && atlas[patch->parent_slot].is_filled);
        CHECK(memcmp(&atlas[patch->slot].tile, &patch->tile, sizeof patch->tile) == 0);
    }
}

static void settle_with_atlas(Scene *scene, const FacettView *view) {
    do step_with_atlas(scene, view);
    while (!scene->frame.is_settled);
}

static void channels_add_up_to_the_cache(const Scene *scene) {
    uint32_t count, found;
    uint64_t bytes = 0;
    OK(facett_channel_count(scene->streamer, &count));
    for (uint32_t channel = 0; channel < count; channel++) {
        FacettChannelInfo info = {.struct_size = sizeof info};
        OK(facett_channel_info(scene->streamer, channel, &info));
        OK(facett_channel_find(scene->streamer, info.name, &found));
        CHECK(found == channel);
        CHECK(info.bytes == info.side * info.side * (info.format == FACETT_FORMAT_RGBA16_FLOAT ? 8 : 4));
        bytes += info.bytes;
    }
    CHECK(bytes * scene->frame.tiles == scene->frame.cache_bytes);
}

static void changing_world_drops_every_tile(Scene *scene, FacettView *view) {
    do step_with_atlas(scene, view);
    while (scene->frame.patch_count == 0);
    CHECK(scene->frame.world->shape == FACETT_SHAPE_ELLIPSOID && strcmp(scene->frame.producer, "cpu") == 0);
    uint64_t old_id = patch_at(&scene->frame, 0)->id;

    facett_world_free(scene->world);
    OK(facett_world_open(scene->context, plane_file(), NULL, &scene->world));
    OK(facett_streamer_set_world(scene->streamer, scene->world));
    OK(facett_streamer_frame(scene->streamer, &scene->frame));
    CHECK(scene->frame.patch_count == 0 && !scene->frame.is_settled && scene->frame.world->shape == FACETT_SHAPE_PLANE);
    FAILS(facett_patch_vertices(scene->streamer, old_id, NULL, 0, 0, NULL), FACETT_STALE, "patch id");

    *view = view_above(scene->world, (double[2]){0.0, 0.0}, 200.0);
    settle_with_atlas(scene, view);
    CHECK(scene->frame.patch_count > 0);
    for (size_t k = 0; k < scene->frame.patch_count; k++) CHECK(patch_at(&scene->frame, k)->tile.face == 4);
}

static void only_another_grid_drops_tiles(Scene *scene, const FacettView *view) {
    FacettSelectOptions select = coarse_options();
    FacettStreamerOptions options = streamer_options(&select);
    options.fade_s = 0.1;
    OK(facett_streamer_set_options(scene->streamer, &options));
    step_with_atlas(scene, view);
    CHECK(scene->frame.is_settled && scene->frame.left_count == 0);
    channels_add_up_to_the_cache(scene);

    select.tile_cells = 32;
    OK(facett_streamer_set_options(scene->streamer, &options));
    step_with_atlas(scene, view);
    CHECK(scene->frame.tile_cells == 32 && scene->frame.tiles == 0 && scene->frame.patch_count == 0);
    settle_with_atlas(scene, view);
    channels_add_up_to_the_cache(scene);
}

// What is left must still work.
static void free_in_mid_stream(const char *order) {
    Scene scene = scene_open("moonlike", coarse_options());
    FacettView view = view_above(scene.world, CUBE_CORNER, 2.0);
    FacettSelectOptions options = coarse_options();
    options.patch_budget = 24;
    do step(&scene, &view);
    while (scene.frame.patch_count == 0 || scene.frame.pending == 0);
    for (; *order; order++) {
        if (*order == 'c') facett_context_free(scene.context), scene.context = NULL;
        if (*order == 'w') facett_world_free(scene.world), scene.world = NULL;
        if (*order == 's') facett_streamer_free(scene.streamer), scene.streamer = NULL;
        if (scene.streamer) {
            CHECK(scene.frame.world->radius_m > 0.0);
            step(&scene, &view);
        }
        FacettPatch patches[24];
        size_t count;
        if (scene.world) OK(facett_select(scene.world, &view, 1, &options, patches, sizeof *patches, 24, &count, NULL));
    }
}

int main(void) {
    Scene scene = scene_open("moonlike", coarse_options());
    FacettView view = view_above(scene.world, CUBE_CORNER, 2.0);
    changing_world_drops_every_tile(&scene, &view);
    only_another_grid_drops_tiles(&scene, &view);
    scene_free(&scene);

    const char *orders[] = {"cws", "csw", "wcs", "wsc", "scw", "swc"};
    for (int k = 0; k < 6; k++) free_in_mid_stream(orders[k]);
}
