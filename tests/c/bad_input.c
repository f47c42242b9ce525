// Bad input gives a status and a message that names the field, and harms nothing.

#include "support.h"

#include <pthread.h>

static void null_pointers_are_named(Scene *scene, const FacettView *view) {
    FacettWorld *world = scene->world;
    FacettStreamer *streamer = scene->streamer;
    FacettWorldInfo info = {.struct_size = sizeof info};
    FacettLatticeAnchor anchor = {.struct_size = sizeof anchor};
    const FacettPatch *patch = patch_at(&scene->frame, 0);
    double v[3] = {0};
    float position[3];
    size_t count;
    uint32_t number;

    INVALID(facett_context_options_init(NULL, sizeof(FacettContextOptions)), "options is NULL");
    INVALID(facett_view_init(NULL, sizeof *view), "view is NULL");
    INVALID(facett_context_new(NULL, NULL), "context is NULL");
    INVALID(facett_world_open(NULL, "moonlike", NULL, &world), "context is NULL");
    INVALID(facett_world_open(scene->context, NULL, NULL, &world), "source is NULL");
    INVALID(facett_world_open(scene->context, "moonlike", NULL, NULL), "world is NULL");
    INVALID(facett_world_info(NULL, &info), "world is NULL");
    INVALID(facett_world_info(world, NULL), "info is NULL");
    INVALID(facett_world_site(world, NULL), "place is NULL");
    INVALID(facett_position_of_place(world, NULL, 0.0, v), "place is NULL");
    INVALID(facett_position_of_place(world, v, 0.0, NULL), "position is NULL");
    INVALID(facett_place_of_position(world, v, v, NULL), "height_m is NULL");
    INVALID(facett_east_north_up(world, v, v, NULL, v), "north is NULL");
    INVALID(facett_heights(world, NULL, 16, 1, v, 8), "places is NULL");
    INVALID(facett_heights(world, v, 16, 1, NULL, 8), "heights_m is NULL");
    INVALID(facett_ground_height(world, v, NULL), "height_m is NULL");
    INVALID(facett_select(NULL, view, 1, NULL, NULL, 0, 0, &count, NULL), "world is NULL");
    INVALID(facett_select(world, view, 1, NULL, NULL, sizeof *patch, 1, &count, NULL), "patches is NULL");
    INVALID(facett_select(world, view, 1, NULL, NULL, 0, 0, NULL, NULL), "count is NULL");
    INVALID(facett_streamer_new(scene->context, NULL, NULL, &streamer), "world is NULL");
    INVALID(facett_streamer_new(scene->context, world, NULL, NULL), "streamer is NULL");
    INVALID(facett_streamer_update(NULL, view, 1, 0.0, &scene->frame), "streamer is NULL");
    INVALID(facett_streamer_update(streamer, NULL, 1, 0.0, &scene->frame), "views is NULL");
    INVALID(facett_streamer_update(streamer, view, 1, 0.0, NULL), "frame is NULL");
    INVALID(facett_streamer_frame(streamer, NULL), "frame is NULL");
    INVALID(facett_streamer_set_world(streamer, NULL), "world is NULL");
    INVALID(facett_streamer_set_options(NULL, NULL), "streamer is NULL");
    INVALID(facett_patch_vertices(streamer, patch->id, NULL, sizeof(FacettVertex), 1, NULL), "vertices is NULL");
    INVALID(facett_patch_positions(streamer, patch->id, NULL, position, 12, 1, NULL), "weights is NULL");
    INVALID(facett_patch_indices(32, NULL, 1, NULL), "indices is NULL");
    INVALID(facett_patch_water_vertices(NULL, patch->id, NULL, 0, 0, NULL), "streamer is NULL");
    INVALID(facett_patch_water_positions(streamer, patch->id, NULL, NULL, 0, 0, NULL), "weights is NULL");
    INVALID(facett_surfaces(world, v, 16, 1, NULL, sizeof(FacettSurface)), "surfaces is NULL");
    INVALID(facett_world_places(world, NULL), "places is NULL");
    INVALID(facett_channel_count(NULL, &number), "streamer is NULL");
    INVALID(facett_channel_find(streamer, NULL, &number), "name is NULL");
    INVALID(facett_channel_info(streamer, 0, NULL), "info is NULL");
    INVALID(facett_tile_channel(streamer, patch->slot, 0, NULL), "texels is NULL");
    INVALID(facett_lattice_anchor(world, NULL, 0.0f, v, &anchor), "eye is NULL");
    CHECK(world == scene->world && streamer == scene->streamer);
    facett_streamer_free(NULL);
    facett_world_free(NULL);
    facett_context_free(NULL);
}

static void bad_worlds_name_the_file_and_cause(const FacettContext *context) {
    FacettWorld *world = NULL;
    const char *misspelt = write_file("misspelt.facett", "format = 1\nsede = 3\n");
    const char *point = write_file("point.facett", "format = 1\npreset = \"moonlike\"\n[shape]\nradius_m = 0.0\n");
    INVALID(facett_world_open(context, "moonlyke", NULL, &world), "moonlyke");
    INVALID(facett_world_open(context, "\xff", NULL, &world), "UTF-8");
    FAILS(facett_world_open(context, "absent.tif", NULL, &world), FACETT_UNREADABLE, "absent.tif");
    FAILS(facett_world_open(context, misspelt, NULL, &world), FACETT_MALFORMED, "sede");
    FAILS(facett_world_open(context, point, NULL, &world), FACETT_MALFORMED, "point.facett: radius_m");
    FAILS(facett_world_open(context, write_file("cut.tif", "II*"), NULL, &world), FACETT_MALFORMED, "cut.tif");

    FacettOpenOptions options;
    OK(facett_open_options_init(&options, sizeof options));
    options.has_spacing = 1;
    INVALID(facett_world_open(context, "moonlike", &options, &world), "spacing");
    options.has_seed = 2;
    INVALID(facett_world_open(context, "moonlike", &options, &world), "has_seed is 2");
    CHECK(world == NULL);
}

static void update_is_refused(Scene *scene, const FacettView *views, size_t count, double dt_s, const char *words) {
    FacettFrame before = scene->frame, again = {.struct_size = sizeof again};
    FacettPatch first = *patch_at(&before, 0);
    INVALID(facett_streamer_update(scene->streamer, views, count, dt_s, &scene->frame), words);
    OK(facett_streamer_frame(scene->streamer, &again));
    CHECK(memcmp(&before, &scene->frame, sizeof before) == 0 && memcmp(&before, &again, sizeof before) == 0);
    CHECK(memcmp(&first, patch_at(&before, 0), sizeof first) == 0);
}

static void bad_views_keep_the_last_good_frame(Scene *scene, const FacettView *good) {
#define REFUSED(field, value, words)                                                           \
    do {                                                                                       \
        FacettView views[2] = {*good, *good};                                                  \
        size_t count = 7;                                                                      \
        views[1].field = value;                                                                \
        update_is_refused(scene, views, 2, 0.0, words);                                        \
        INVALID(facett_select(scene->world, views, 2, NULL, NULL, 0, 0, &count, NULL), words); \
        CHECK(count == 7);                                                                     \
    } while (0)
    REFUSED(eye[0], NAN, "view 1: eye");
    REFUSED(eye[2], INFINITY, "view 1: eye");
    REFUSED(forward[1], NAN, "view 1: forward");
    REFUSED(up[0], -INFINITY, "view 1: up");
    REFUSED(vertical_fov_deg, 0.0, "vertical_fov_deg");
    REFUSED(viewport_px[1], 0.0, "viewport_px");
    REFUSED(lens_shift[0], NAN, "lens_shift");
    REFUSED(lens, 2, "view 1: lens is 2");
    REFUSED(lens, FACETT_LENS_ORTHOGRAPHIC, "height_m is 0");
    update_is_refused(scene, good, 0, 0.0, "view_count is 0");
    update_is_refused(scene, good, FACETT_MAX_VIEWS + 1, 0.0, "view_count is 17");
    update_is_refused(scene, good, 1, NAN, "dt_s");
    update_is_refused(scene, good, 1, -1.0, "dt_s");

    step(scene, good);
    CHECK(scene->frame.is_settled && !scene->frame.has_selected && scene->frame.patch_count > 0);
}

static void bad_options_change_nothing(Scene *scene, const FacettView *view) {
    FacettContext *context = NULL;
    INVALID(facett_context_new(&(FacettContextOptions){sizeof(FacettContextOptions), 257}, &context), "threads");

    FacettSelectOptions select = coarse_options();
    FacettStreamerOptions options = streamer_options(&select);
    options.cache_bytes = 0;
    INVALID(facett_streamer_set_options(scene->streamer, &options), "cache_bytes");
    select.morph_start_ratio = 1.4;
    INVALID(facett_streamer_set_options(scene->streamer, &options), "morph_start_ratio is 1.4");
    select.tile_cells = 33;
    INVALID(facett_streamer_new(scene->context, scene->world, &options, &scene->streamer), "tile_cells is 33");
    step(scene, view);
    CHECK(scene->frame.is_settled && !scene->frame.has_selected);
}

static void bad_places_write_no_output(const FacettWorld *world) {
    double places[2][2] = {{0.0, 0.0}, {0.0, 91.0}}, out[3] = {7.0, 7.0, 7.0};
    INVALID(facett_heights(world, (const double *)places, 16, 2, out, 8), "lat is 91");
    INVALID(facett_heights(world, places[0], 16, SIZE_MAX, out, 8), "places");
    FAILS(facett_heights(world, places[0], 8, 1, out, 8), FACETT_WRONG_SIZE, "places: stride is 8");
    INVALID(facett_position_of_place(world, places[0], NAN, out), "height_m is NaN");
    INVALID(facett_place_of_position(world, (double[3]){0.0, INFINITY, 0.0}, out, out + 2), "position");
    CHECK(out[0] == 7.0 && out[1] == 7.0 && out[2] == 7.0);
    OK(facett_heights(world, NULL, 0, 0, NULL, 0));

    FacettSurface surfaces[2] = {{.height_m = 7.0f}};
    INVALID(facett_surfaces(world, (const double *)places, 16, 2, surfaces, sizeof *surfaces), "lat is 91");
    FAILS(facett_surfaces(world, places[0], 16, 1, surfaces, 8), FACETT_WRONG_SIZE, "FacettSurface");
    CHECK(surfaces[0].height_m == 7.0f);
    OK(facett_surfaces(world, NULL, 0, 0, NULL, 0));
}

static void bad_ids_and_short_buffers_are_statuses(const Scene *scene) {
    const FacettPatch *patch = patch_at(&scene->frame, 0);
    const FacettStreamer *streamer = scene->streamer;
    FacettVertex vertex = {.depth_m = 7.0f};
    const void *texels;
    uint32_t channel;
    size_t count = 0;
    FAILS(facett_patch_vertices(streamer, UINT64_MAX, &vertex, sizeof vertex, 1, &count), FACETT_STALE, "patch id");
    FAILS(facett_patch_vertices(streamer, 0, &vertex, sizeof vertex, 1, &count), FACETT_STALE, "patch id");
    FAILS(facett_patch_vertices(streamer, patch->id, &vertex, 12, 1, &count), FACETT_WRONG_SIZE, "FacettVertex");
    CHECK(count == 0);
    FAILS(facett_patch_vertices(streamer, patch->id, &vertex, sizeof vertex, 1, &count), FACETT_SHORT_BUFFER, "81");
    CHECK(count == 81 && vertex.depth_m == 7.0f);
    FAILS(facett_patch_positions(streamer, patch->id, patch->weights, NULL, 0, 0, NULL), FACETT_SHORT_BUFFER, "81");
    INVALID(facett_patch_positions(streamer, patch->id, (uint16_t[4]){65535}, NULL, 0, 0, NULL), "weights");
    FAILS(facett_patch_indices(32, NULL, 0, &count), FACETT_SHORT_BUFFER, "1536");
    INVALID(facett_patch_indices(0, NULL, 0, &count), "tile_cells");
    FAILS(facett_tile_channel(streamer, UINT32_MAX, 0, &texels), FACETT_STALE, "slot");
    INVALID(facett_tile_channel(streamer, patch->slot, 99, &texels), "channel is 99");
    INVALID(facett_channel_find(streamer, "hieght", &channel), "hieght");
}

static void wrong_struct_sizes_are_refused(Scene *scene, const FacettView *good) {
    FacettView view = *good;
    FacettFrame unset = {0};
    FAILS(facett_view_init(&view, sizeof &view), FACETT_WRONG_SIZE, "sizeof(FacettView)");
    FAILS(facett_streamer_update(scene->streamer, good, 1, 0.0, &unset), FACETT_WRONG_SIZE, "frame: struct_size is 0");
    const uint32_t sizes[] = {0, sizeof view - 8, sizeof view + 1, UINT32_MAX - 7};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        view.struct_size = sizes[k];
        FAILS(facett_streamer_update(scene->streamer, &view, 1, 0.0, &scene->frame), FACETT_WRONG_SIZE, "struct_size");
    }
}

static void a_newer_header_works_until_it_sets_a_new_field(Scene *scene, const FacettView *good) {
    struct { FacettView known; uint64_t added; } views[2];
    struct { FacettFrame known; uint64_t added; } frame = {{.struct_size = sizeof frame}, 7};
    memset(views, 0xff, sizeof views);
    for (int k = 0; k < 2; k++) {
        OK(facett_view_init(&views[k].known, sizeof views[k]));
        memcpy(views[k].known.eye, good->eye, sizeof good->eye);
    }
    OK(facett_streamer_update(scene->streamer, &views[0].known, 2, 0.0, &frame.known));
    CHECK(frame.added == 0 && frame.known.struct_size == sizeof frame && frame.known.tiles > 0);
    views[1].added = 1;
    FAILS(facett_streamer_update(scene->streamer, &views[0].known, 2, 0.0, &frame.known), FACETT_UNSUPPORTED, "view 1");
}

static void eyes_underground_and_at_the_centre_are_valid(Scene *scene) {
    FacettView views[2] = {view_above(scene->world, CUBE_CORNER, -500.0)};
    OK(facett_view_init(&views[1], sizeof views[1]));
    for (int k = 0; k < 2; k++) {
        FacettLatticeAnchor anchor = {.struct_size = sizeof anchor};
        settle(scene, &views[k]);
        OK(facett_lattice_anchor(scene->world, views[k].eye, scene->frame.ground_height_m,
                                 scene->frame.selection->origin, &anchor));
        CHECK(isfinite(anchor.offset_m[0]) && isfinite(anchor.tangent_scale[0]));
    }
}

// The runner puts a copy of the sample Earth in this test's folder.
static void a_file_that_is_cut_after_opening_is_reported_by_the_frame(const FacettView *view) {
    Scene scene = scene_open("earth.tif", coarse_options());
    write_file("earth.tif", "");
    do update(&scene, view);
    while (scene.frame.tile_status == FACETT_OK && !scene.frame.is_settled);
    CHECK(!scene.frame.is_settled && strstr(scene.frame.tile_error, "earth.tif"));
    double height_m;
    FAILS(facett_ground_height(scene.world, CUBE_CORNER, &height_m), scene.frame.tile_status, "earth.tif");
    scene_free(&scene);
}

static void *fail_on_another_thread(void *unused) {
    CHECK(strcmp(facett_last_error(), "") == 0);
    INVALID(facett_world_site(NULL, NULL), "NULL");
    return unused;
}

static void each_thread_has_its_own_message(void) {
    pthread_t thread;
    INVALID(facett_patch_indices(5, NULL, 0, NULL), "tile_cells is 5");
    CHECK(pthread_create(&thread, NULL, fail_on_another_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(strstr(facett_last_error(), "tile_cells is 5"));
}

int main(void) {
    CHECK(facett_abi_version() == FACETT_ABI_VERSION);
    Scene scene = scene_open("moonlike", coarse_options());
    FacettView view = view_above(scene.world, CUBE_CORNER, 50000.0);
    settle(&scene, &view);

    null_pointers_are_named(&scene, &view);
    bad_worlds_name_the_file_and_cause(scene.context);
    bad_views_keep_the_last_good_frame(&scene, &view);
    bad_options_change_nothing(&scene, &view);
    bad_places_write_no_output(scene.world);
    bad_ids_and_short_buffers_are_statuses(&scene);
    wrong_struct_sizes_are_refused(&scene, &view);
    a_newer_header_works_until_it_sets_a_new_field(&scene, &view);
    eyes_underground_and_at_the_centre_are_valid(&scene);
    a_file_that_is_cut_after_opening_is_reported_by_the_frame(&view);
    each_thread_has_its_own_message();
    scene_free(&scene);
}
