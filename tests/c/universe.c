// A galaxy as a C host travels it.

#include "support.h"

enum { MAX_STARS = 2000, MAX_BODIES = 64 };

static const char HOME[] = "g42:home", PLANET[] = "g42:home:3", MOON[] = "g42:home:3:1", GIANT[] = "g42:home:5";
static const double ZERO[3] = {0}, TIME_S = 1e6;

static FacettStar star_of(const FacettGalaxy *galaxy, const char *address) {
    FacettStar star = {.struct_size = sizeof star};
    OK(facett_galaxy_star(galaxy, address, &star));
    return star;
}

static FacettBody body_at(const char *address, double time_s) {
    FacettBody body = {.struct_size = sizeof body};
    OK(facett_body(address, time_s, &body));
    return body;
}

static FacettGalaxy *galaxy_with(const char *catalogue) {
    FacettGalaxyOptions options;
    FacettGalaxy *galaxy;
    OK(facett_galaxy_options_init(&options, sizeof options));
    options.seed = 42;
    options.catalogue = catalogue;
    OK(facett_galaxy_new(&options, &galaxy));
    return galaxy;
}

static int lists(const char *const *addresses, size_t count, const char *address) {
    while (count--)
        if (strcmp(addresses[count], address) == 0) return 1;
    return 0;
}

static void pause_for_workers(int frame) {
    CHECK(frame < 300000);
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void bodies_are_placed_with_nothing_loaded(const FacettGalaxy *galaxy) {
    FacettBody bodies[MAX_BODIES], planet = body_at(PLANET, TIME_S), moon = body_at(MOON, TIME_S);
    size_t count;
    OK(facett_system_bodies(HOME, TIME_S, bodies, sizeof *bodies, MAX_BODIES, &count));
    CHECK(count >= 7 && memcmp(&bodies[moon.parent], &planet, sizeof planet) == 0);
    CHECK(planet.is_solid && strcmp(planet.kind, "earthlike") == 0 && !body_at(GIANT, 0.0).is_solid);

    FacettGalacticPosition far, home = star_of(galaxy, PLANET).position;
    double offset_m[3];
    OK(facett_galactic_offset(&home, &planet.position, offset_m));
    CHECK(distance(offset_m, planet.offset_m) < 1e-3 && fabs(distance(offset_m, ZERO) / 1.496e11 - 1.0) < 0.11);
    CHECK(distance(body_at(PLANET, TIME_S + planet.orbit_period_s).offset_m, offset_m) < 1.0);

    OK(facett_galactic_move(&home, (double[3]){1e5 * FACETT_LIGHT_YEAR_M, 0.0, 0.0}, &far));
    OK(facett_galactic_move(&far, (double[3]){0.001, 0.0, 0.0}, &home));
    OK(facett_galactic_offset(&far, &home, offset_m));
    CHECK(fabs(offset_m[0] - 0.001) < 1e-6);
    INVALID(facett_body("g42:home:3:x", 0.0, &moon), "g42:home:3:x");
}

static void interest_keeps_a_system_for_its_entity(const FacettGalaxy *galaxy) {
    FacettInterest *interest;
    FacettInterestChanges changes = {.struct_size = sizeof changes};
    FacettGalacticPosition position = star_of(galaxy, HOME).position;
    FacettStar stars[MAX_BODIES];
    size_t count;
    OK(facett_interest_new(galaxy, &interest));
    OK(facett_update_interest(interest, &position, FACETT_DEFAULT_INTEREST_LY, &changes));
    OK(facett_interest_stars(interest, stars, sizeof *stars, MAX_BODIES, &count));
    CHECK(changes.loaded_count == count && lists(changes.loaded, count, "g42:near"));

    char frame[FACETT_ADDRESS_BYTES] = "g42:home:3:1";
    const char *stops[] = {MOON, PLANET, "g42:near:2"};
    for (int stop = 0; stop < 3; stop++) {
        double above[3] = {0.0, 0.0, 1.5 * body_at(stops[stop], TIME_S).radii_m[2]};
        OK(facett_galactic_position(stops[stop], TIME_S, above, &position));
        OK(facett_interest_nearest(interest, frame, TIME_S, &position, frame));
        CHECK(strcmp(frame, stops[stop]) == 0);
    }

    OK(facett_interest_hold(interest, 7, MOON));
    OK(facett_galactic_move(&position, (double[3]){0.0, 50.0 * FACETT_LIGHT_YEAR_M, 0.0}, &position));
    OK(facett_update_interest(interest, &position, FACETT_DEFAULT_INTEREST_LY, &changes));
    CHECK(lists(changes.held, changes.held_count, HOME) && changes.unloaded_count == count - 1);
    OK(facett_interest_release(interest, 7));
    OK(facett_update_interest(interest, &position, FACETT_DEFAULT_INTEREST_LY, &changes));
    CHECK(lists(changes.unloaded, changes.unloaded_count, HOME) && changes.loaded_count == 0);
    facett_interest_free(interest);
}

static void a_change_of_frame_keeps_the_path(void) {
    FacettMotion standing, seen[3];
    OK(facett_motion_init(&standing, sizeof standing));
    standing.position[0] = body_at(MOON, 0.0).radii_m[0];
    for (int step = 0; step < 3; step++) {
        seen[step].struct_size = sizeof seen[step];
        OK(facett_change_frame(MOON, PLANET, TIME_S + 0.1 * step, &standing, &seen[step]));
    }
    for (int axis = 0; axis < 3; axis++)
        CHECK(fabs((seen[2].position[axis] - seen[0].position[axis]) / 0.2 - seen[1].velocity_m_s[axis]) < 0.01);
    OK(facett_change_frame(PLANET, MOON, TIME_S, &seen[0], &seen[0]));
    CHECK(distance(seen[0].position, standing.position) < 1e-3 && distance(seen[0].velocity_m_s, ZERO) < 1e-6);
    CHECK(fabs(seen[0].rotation[3]) > 1.0 - 1e-12 && distance(seen[0].spin_rad_s, ZERO) < 1e-15);
}

static void edits_come_back_with_their_body(const FacettContext *context) {
    const double place[2] = {10.0, 20.0};
    FacettSaves *saves;
    FacettWorld *bare = world_open(context, MOON), *again;
    FacettStamp pad = disc(FACETT_STAMP_FLATTEN, 0, place, 50.0, 1234.0);
    FacettWorld *padded = edited(bare, &pad, 1);
    OK(facett_saves_new("saves", &saves));
    INVALID(facett_saves_keep(saves, PLANET, padded), PLANET);
    OK(facett_saves_keep(saves, MOON, padded));
    OK(facett_saves_write(saves));
    facett_saves_free(saves);

    OK(facett_saves_new("saves", &saves));
    OK(facett_saves_open_world(saves, context, MOON, &again));
    CHECK(fabs(ground_at(again, place).height_m - 1234.0) < 0.01);
    INVALID(facett_saves_open_world(saves, context, GIANT, &again), "gas giant");
    facett_saves_free(saves);
    facett_world_free(again);
    facett_world_free(padded);
    facett_world_free(bare);
}

static void the_sky_has_the_catalogues_stars(void) {
    static FacettSkyStar sky[MAX_STARS];
    FacettGalaxy *galaxy = galaxy_with(write_file("stars.csv", "proper,ra,dec,dist,mag\nBright,6.75,-16.7,2.6,-9\n"));
    FacettGalacticPosition home = star_of(galaxy, HOME).position;
    size_t count;
    double complete;
    OK(facett_galaxy_sky(galaxy, &home, 6.5, MAX_STARS, sky, sizeof *sky, MAX_STARS, &count, &complete));
    CHECK(count == MAX_STARS && (float)complete >= sky[count - 1].magnitude && complete < 6.5);
    CHECK(strcmp(star_of(galaxy, sky[0].address).name, "Bright") == 0 && fabs(sky[0].magnitude + 9.0) < 0.01);
    FAILS(facett_galaxy_stars(galaxy, &home, 9.0, NULL, 0, 0, &count), FACETT_SHORT_BUFFER, "capacity");
    CHECK(count >= 2);
    facett_galaxy_free(galaxy);
}

static void the_glow_is_brightest_in_the_galaxys_plane(const FacettContext *context, const FacettGalaxy *galaxy) {
    FacettGlow *glow;
    FacettGlowFace face = {.struct_size = sizeof face};
    FacettGalacticPosition home = star_of(galaxy, HOME).position;
    double light[6] = {0};
    OK(facett_glow_new(context, galaxy, &glow));
    for (int frame = 0; light[5] == 0.0; frame++) {
        pause_for_workers(frame);
        OK(facett_glow_update(glow, &home, &face));
        for (uint32_t index = 0; face.texels && index < face.side * face.side; index++)
            light[face.face] += ldexp(face.texels[index] >> 9 & 511, (int)(face.texels[index] >> 27) - 24);
    }
    CHECK(light[0] > 2.0 * light[4] && light[0] > light[1] && face.progress < 1.0f);
    facett_glow_free(glow);
}

static void a_far_body_is_baked_and_a_near_one_is_terrain(const FacettContext *context) {
    uint64_t cache_bytes;
    uint32_t slots, stage;
    FacettWorld *world = world_open(context, MOON);
    FacettView far = view_above(world, CUBE_CORNER, 1e8), near = view_above(world, CUBE_CORNER, 1e4);
    OK(facett_body_stage(MOON, &near, FACETT_STAGE_ELLIPSOID, 0, 0, &stage));
    CHECK(stage == FACETT_STAGE_FETCHING);
    OK(facett_body_stage(MOON, &near, stage, 1, 1, &stage));
    CHECK(stage == FACETT_STAGE_TERRAIN);
    OK(facett_body_stage(MOON, &far, stage, 1, 1, &stage));
    CHECK(stage == FACETT_STAGE_ELLIPSOID);
    OK(facett_share_budget(256 << 20, &cache_bytes, &slots));
    CHECK(cache_bytes > 128 << 20 && cache_bytes + slots * 65 * 65 * 12 <= 256 << 20);

    FacettPortraits *portraits;
    FacettPortraitsFrame frame = {.struct_size = sizeof frame};
    FacettSitter sitter;
    size_t arrived = 0;
    OK(facett_sitter_init(&sitter, sizeof sitter));
    sitter.address = MOON;
    sitter.world = world;
    sitter.view = &far;
    OK(facett_portraits_new(context, slots, NULL, &portraits));
    for (int count = 0; !frame.is_settled; count++) {
        pause_for_workers(count);
        OK(facett_portraits_update(portraits, &sitter, 1, &frame));
        arrived += frame.arrived_count;
        CHECK(frame.arrived_count == 0 || (frame.arrived->slot < slots && frame.arrived->cover));
    }
    CHECK(arrived == 6 && frame.portraits->roots[5] >= 0 && frame.links[4 * frame.portraits->roots[5]] == -1);
    facett_portraits_free(portraits);
    facett_world_free(world);

    float bands[3 * FACETT_GIANT_BANDS];
    OK(facett_giant_bands(GIANT, bands));
    CHECK(bands[0] > 0.0f && bands[3 * FACETT_GIANT_BANDS - 1] < 1.0f);
    INVALID(facett_giant_bands(MOON, bands), MOON);
}

int main(void) {
    FacettContext *context;
    FacettGalaxy *galaxy = galaxy_with(NULL);
    OK(facett_context_new(NULL, &context));
    bodies_are_placed_with_nothing_loaded(galaxy);
    interest_keeps_a_system_for_its_entity(galaxy);
    a_change_of_frame_keeps_the_path();
    edits_come_back_with_their_body(context);
    the_sky_has_the_catalogues_stars();
    the_glow_is_brightest_in_the_galaxys_plane(context, galaxy);
    a_far_body_is_baked_and_a_near_one_is_terrain(context);
    facett_galaxy_free(galaxy);
    facett_context_free(context);
}
