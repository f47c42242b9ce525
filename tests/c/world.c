// What a world answers with no streamer.

#include "support.h"

static FacettWorldInfo info_of(const FacettWorld *world) {
    FacettWorldInfo info = {.struct_size = sizeof info};
    OK(facett_world_info(world, &info));
    return info;
}

static double height_at(const FacettWorld *world, const double place[2]) {
    double height_m;
    OK(facett_heights(world, place, 16, 1, &height_m, 8));
    return height_m;
}

static void places_and_positions_are_inverses(const FacettWorld *earth) {
    double position[3], place[2], height_m, east[3], north[3], up[3];
    OK(facett_position_of_place(earth, (double[2]){90.0, 0.0}, 100.0, position));
    CHECK(fabs(position[0]) < 1e-6 && fabs(position[1] - info_of(earth).radii_m[1] - 100.0) < 1e-6);
    OK(facett_east_north_up(earth, (double[2]){0.0, 0.0}, east, north, up));
    CHECK(east[1] == 1.0 && north[2] == 1.0 && up[0] == 1.0);

    OK(facett_position_of_place(earth, (double[2]){-122.19, 46.2}, 2549.0, position));
    OK(facett_place_of_position(earth, position, place, &height_m));
    CHECK(fabs(place[0] + 122.19) < 1e-9 && fabs(place[1] - 46.2) < 1e-9 && fabs(height_m - 2549.0) < 1e-6);
}

static void a_strided_batch_equals_single_heights(const FacettWorld *world) {
    struct { double place[2], height_m, own; } rows[100];
    for (int k = 0; k < 100; k++) {
        rows[k].place[0] = 3.6 * k - 180.0;
        rows[k].place[1] = 1.8 * k - 90.0;
        rows[k].own = k;
    }
    OK(facett_heights(world, rows->place, sizeof *rows, 100, &rows->height_m, sizeof *rows));
    for (int k = 0; k < 100; k++) CHECK(rows[k].height_m == height_at(world, rows[k].place) && rows[k].own == k);
}

static void the_site_is_dry(const FacettWorld *earth) {
    double site[2], ground_m;
    OK(facett_world_site(earth, site));
    OK(facett_ground_height(earth, site, &ground_m));
    CHECK(ground_m > info_of(earth).sea_level_m && fabs(ground_m - height_at(earth, site)) < 1.0);
}

static double height_with_seed(const FacettContext *context, const char *source, uint32_t has_seed, uint64_t seed) {
    FacettOpenOptions options;
    FacettWorld *world;
    OK(facett_open_options_init(&options, sizeof options));
    options.has_seed = has_seed;
    options.seed = seed;
    OK(facett_world_open(context, source, &options, &world));
    double height_m = height_at(world, CUBE_CORNER);
    facett_world_free(world);
    return height_m;
}

static void zero_is_a_seed(const FacettContext *context) {
    const char *file = write_file("seven.facett", "format = 1\npreset = \"moonlike\"\nseed = 7\n");
    CHECK(height_with_seed(context, file, 0, 0) == height_with_seed(context, "moonlike", 1, 7));
    CHECK(height_with_seed(context, file, 1, 0) != height_with_seed(context, file, 0, 0));
}

static void another_terrain_version_gives_a_notice(const FacettContext *context) {
    const char *file = write_file("other.facett", "format = 1\npreset = \"moonlike\"\nterrain_version = 9999\n");
    FacettWorld *world;
    OK(facett_world_open(context, file, NULL, &world));
    CHECK(strstr(info_of(world).notice, "9999"));
    facett_world_free(world);
}

int main(void) {
    Scene scene = scene_open("earthlike", coarse_options());
    FacettWorldInfo info = info_of(scene.world);
    CHECK(info.shape == FACETT_SHAPE_ELLIPSOID && info.has_sea && info.is_generated && !info.notice);
    places_and_positions_are_inverses(scene.world);
    a_strided_batch_equals_single_heights(scene.world);
    the_site_is_dry(scene.world);
    zero_is_a_seed(scene.context);
    another_terrain_version_gives_a_notice(scene.context);
    scene_free(&scene);
}
