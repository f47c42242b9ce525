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

static FacettSurface surface_at(const FacettWorld *world, const double place[2]) {
    FacettSurface surface;
    OK(facett_surfaces(world, place, 16, 1, &surface, sizeof surface));
    return surface;
}

static void surfaces_have_heights_water_and_cover(const FacettWorld *earth) {
    enum { COUNT = 500 };
    static double places[COUNT][2];
    static FacettSurface surfaces[COUNT];
    for (int k = 0; k < COUNT; k++) {
        places[k][0] = fmod(137.5 * k, 360.0);
        places[k][1] = 180.0 * k / COUNT - 90.0;
    }
    OK(facett_surfaces(earth, *places, sizeof *places, COUNT, surfaces, sizeof *surfaces));
    int wet = 0, green = 0, white = 0;
    for (int k = 0; k < COUNT; k++) {
        const FacettSurface *s = &surfaces[k];
        double east[3], north[3], up[3];
        OK(facett_east_north_up(earth, places[k], east, north, up));
        CHECK(s->height_m == height_at(earth, places[k]));
        CHECK(s->normal[0] * up[0] + s->normal[1] * up[1] + s->normal[2] * up[2] > 0.1);
        CHECK(s->water_depth_m == fmaxf(s->water_level_m - s->height_m, 0.0f));
        CHECK(s->ejecta * s->basalt == 0.0f && s->wetness * s->minerals == 0.0f);
        wet += s->water_depth_m > 0.0f;
        green += s->vegetation > 0.6f && s->colour[1] > s->colour[0];
        white += s->ice > 0.9f && fabsf(s->colour[2] - info_of(earth).ice_colour[2]) < 1e-3f;
    }
    CHECK(wet > COUNT / 3 && wet < COUNT && green > 0 && white > 0);
}

static void places_are_what_they_are_called(const FacettContext *context, const FacettWorld *earth) {
    FacettPlaces places = places_of(earth);
    CHECK(places.summit.is_present && places.summit.height_m == height_at(earth, places.summit.place));
    CHECK(places.largest_river_mouth.is_present && places.largest_river_mouth.area_m2 > 0.0);
    CHECK(surface_at(earth, places.largest_lake.place).water_level_m == places.largest_lake.height_m);
    CHECK(!places.deepest_crater.is_present);

    FacettWorld *moon;
    OK(facett_world_open(context, "moonlike", NULL, &moon));
    places = places_of(moon);
    CHECK(!places.largest_river_mouth.is_present && !places.largest_lake.is_present);
    CHECK(places.deepest_crater.depth_m > 0.0 && places.deepest_crater.diameter_m > places.deepest_crater.depth_m);
    facett_world_free(moon);
}

static void the_info_repeats_a_world_file(const FacettContext *context) {
    const char *text = "format = 1\npreset = 'earthlike'\nclamp_to_sea = true\ncosmetic_roughness_m = 0.5\n"
                       "facts = { gravity_m_s2 = 7, age_gyr = 2, air_bar = 3, water = 0.25, temperature_k = 300 }";
    FacettWorld *world;
    OK(facett_world_open(context, write_file("stated.facett", text), NULL, &world));
    FacettWorldInfo info = info_of(world);
    CHECK(info.has_clamped_sea && info.drawn_divergence_m == 0.5 && info.gravity_m_s2 == 7 && info.age_gyr == 2);
    CHECK(info.air_bar == 3 && info.water_share == 0.25 && info.temperature_k == 300);
    facett_world_free(world);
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
    CHECK(!info.has_clamped_sea && info.drawn_divergence_m == 0.0);
    places_and_positions_are_inverses(scene.world);
    a_strided_batch_equals_single_heights(scene.world);
    the_site_is_dry(scene.world);
    surfaces_have_heights_water_and_cover(scene.world);
    places_are_what_they_are_called(scene.context, scene.world);
    the_info_repeats_a_world_file(scene.context);
    zero_is_a_seed(scene.context);
    another_terrain_version_gives_a_notice(scene.context);
    scene_free(&scene);
}
