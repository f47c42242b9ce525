// C's side of the matrix in src/matrix, whose rust.rs has the same tasks. It reads one job a line, and prints
// `BENCH seconds answer` for each.

#define _POSIX_C_SOURCE 200809L

#include "facett.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define FRAME_S (1.0 / 60.0)
#define MOST_FRAMES 200000
#define DEGREE (3.14159265358979323846 / 180.0)
// Room for the longest list of any task.
#define ROOM 200000

#define OK(call) ((call) == FACETT_OK ? (void)0 : require(0, facett_last_error()))
#define DEFAULTS(Type, name, init) \
    Type name; \
    OK(init(&name, sizeof name))
// Runs frames as fast as the worker allows.
#define SETTLE(update, frame) \
    for (int frames = 0; OK(update), !frame.is_settled; frames++) { \
        require(frames < MOST_FRAMES, "it did not settle"); \
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL); \
    }

static struct {
    char task[64], world[4096], folder[4096];
    double size, site[2];
    uint64_t seed;
} job;

static FacettContext *context;
static FacettWorld *world;
static double places[ROOM][2], values[ROOM];
static size_t place_count;
static double started_s, spent_s;

static void require(int holds, const char *cause) {
    if (holds) return;
    fprintf(stderr, "%s\n", cause);
    exit(1);
}

static double now_s(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void start(void) { started_s = now_s(); }
static void stop(void) { spent_s = now_s() - started_s; }

// Good until the next call.
static const char *file(const char *name) {
    static char path[sizeof job.folder + 64];
    snprintf(path, sizeof path, "%s/%s", job.folder, name);
    return path;
}

static void read_places(void) {
    FILE *input = fopen(file("places.f64"), "rb");
    place_count = input ? fread(places, sizeof *places, ROOM, input) : 0;
    if (input) fclose(input);
}

// Stops the clock, and adds up the sizes of the first values.
static double sum(size_t count) {
    stop();
    double total = 0.0;
    for (size_t k = 0; k < count; k++) total += fabs(values[k]);
    return total;
}

static void open_world(void) { OK(facett_world_open(context, job.world, NULL, &world)); }

// Opens the world, and finds the point of its ground at the site.
static void stand(double position[3], double altitude_m) {
    double ground_m;
    if (!world) open_world();
    OK(facett_ground_height(world, job.site, &ground_m));
    OK(facett_position_of_place(world, job.site, ground_m + altitude_m, position));
}

// The first height waits for the rivers.
static void open_and_start(void) {
    double position[3];
    stand(position, 0.0);
    start();
}

static double heights_of(const FacettWorld *asked) {
    OK(facett_heights(asked, places[0], sizeof *places, place_count, values, sizeof *values));
    return sum(place_count);
}

// As Descent::view_from.
static FacettView view_from(double altitude_m, double pixels) {
    DEFAULTS(FacettView, view, facett_view_init);
    stand(view.eye, altitude_m);
    FacettWorldInfo info = {.struct_size = sizeof info};
    double east[3], north[3], up[3];
    OK(facett_world_info(world, &info));
    OK(facett_east_north_up(world, job.site, east, north, up));
    double pitch = (10.0 + 80.0 * sqrt(fmin(altitude_m / info.radius_m, 1.0))) * DEGREE;
    for (int k = 0; k < 3; k++) {
        view.forward[k] = north[k] * cos(pitch) - up[k] * sin(pitch);
        view.up[k] = up[k] * cos(pitch) + north[k] * sin(pitch);
    }
    view.viewport_px[0] = round(16.0 * sqrt(pixels / 144.0));
    view.viewport_px[1] = round(9.0 * sqrt(pixels / 144.0));
    return view;
}

static double worlds(void) {
    DEFAULTS(FacettOpenOptions, options, facett_open_options_init);
    options.has_seed = 1;
    start();
    for (size_t k = 0; k < job.size; k++) {
        FacettWorld *moon;
        options.seed = job.seed + k;
        OK(facett_world_open(context, "moonlike", &options, &moon));
        OK(facett_heights(moon, job.site, sizeof job.site, 1, &values[k], sizeof *values));
        facett_world_free(moon);
    }
    return sum((size_t)job.size);
}

static double mosaic(void) {
    start();
    open_world();
    OK(facett_place_of_lon_lat(world, job.site, places[0]));
    return heights_of(world);
}

static double heights(void) {
    open_and_start();
    return heights_of(world);
}

static double single_heights(void) {
    open_and_start();
    for (size_t k = 0; k < place_count; k++)
        OK(facett_heights(world, places[k], sizeof *places, 1, &values[k], sizeof *values));
    return sum(place_count);
}

static double file_heights(void) {
    start();
    open_world();
    return heights_of(world);
}

static double surfaces(void) {
    static FacettSurface all[ROOM];
    open_and_start();
    OK(facett_surfaces(world, places[0], sizeof *places, place_count, all, sizeof *all));
    for (size_t k = 0; k < place_count; k++) values[k] = all[k].height_m;
    return sum(place_count);
}

static double rays(void) {
    open_and_start();
    for (size_t k = 0; k < place_count; k++) {
        double from[3], direction[3];
        FacettHit hit = {.struct_size = sizeof hit};
        OK(facett_position_of_place(world, places[k], 2e4, from));
        OK(facett_position_of_place(world, (double[]){places[k][0], places[k][1] + 0.5}, 0.0, direction));
        for (int axis = 0; axis < 3; axis++) direction[axis] -= from[axis];
        OK(facett_raycast(world, from, direction, INFINITY, &hit));
        values[k] = hit.distance_m;
    }
    return sum(place_count);
}

static double triangles(void) {
    DEFAULTS(FacettBox, box, facett_box_init);
    stand(box.centre, 0.0);
    OK(facett_east_north_up(world, job.site, box.axes[0], box.axes[1], box.axes[2]));
    memcpy(box.half_size_m, (double[]){job.size, job.size, 200.0}, sizeof box.half_size_m);
    FacettTriangles *found;
    FacettMesh mesh = {.struct_size = sizeof mesh};
    start();
    OK(facett_triangles_new(world, &box, 4000000, &found, &mesh));
    stop();
    facett_triangles_free(found);
    return (double)(mesh.index_count / 3);
}

static double selections(void) {
    static FacettPatch patches[ROOM];
    FacettView view = view_from(2.0, job.size);
    size_t count;
    for (int call = 0; call <= 20; call++) {
        // The first call measures the ground.
        if (call == 1) start();
        OK(facett_select(world, &view, 1, NULL, patches, sizeof *patches, ROOM, &count, NULL));
    }
    stop();
    return (double)count;
}

static double descend(const char *archive_path) {
    DEFAULTS(FacettStreamerOptions, options, facett_streamer_options_init);
    options.archive_path = archive_path;
    FacettStreamer *streamer;
    FacettFrame frame = {.struct_size = sizeof frame};
    open_world();
    OK(facett_streamer_new(context, world, &options, &streamer));
    start();
    for (int step = 10; step >= 0; step--) {
        FacettView view = view_from(2.0 * pow(4.0, step), job.size);
        SETTLE(facett_streamer_update(streamer, &view, 1, FRAME_S, &frame), frame)
    }
    stop();
    require(!archive_path || frame.archive_hits > 0, "no tile came from the archive");
    double patches = frame.selection->visible_patches;
    facett_streamer_free(streamer);
    return patches;
}

static double descent(void) { return descend(NULL); }
static double archive(void) { return descend(file("tiles.db")); }

static double vertices(void) {
    FacettView view = view_from(2.0, 320.0 * 180.0);
    FacettStreamer *streamer;
    FacettFrame frame = {.struct_size = sizeof frame};
    OK(facett_streamer_new(context, world, NULL, &streamer));
    SETTLE(facett_streamer_update(streamer, &view, 1, FRAME_S, &frame), frame)
    static FacettVertex buffer[17 * 17];
    start();
    for (size_t k = 0; k < job.size; k++) {
        size_t offset = k % frame.patch_count * frame.patch_stride;
        const FacettPatch *patch = (const void *)((const char *)frame.patches + offset);
        OK(facett_patch_vertices(streamer, patch->id, buffer, sizeof *buffer, 17 * 17, NULL));
        values[k] = buffer[1].position[0];
    }
    double total = sum((size_t)job.size);
    facett_streamer_free(streamer);
    return total;
}

static double colliders(void) {
    DEFAULTS(FacettAnchor, anchor, facett_anchor_init);
    stand(anchor.position, 0.0);
    anchor.radius_m = job.size;
    FacettColliders *solid;
    FacettColliderChanges changes = {.struct_size = sizeof changes};
    OK(facett_colliders_new(context, world, NULL, &solid));
    start();
    OK(facett_colliders_prepare(solid, &anchor, 1, &changes));
    stop();
    facett_colliders_free(solid);
    return (double)changes.added_count;
}

static double heights_of_edited(FacettWorld *edited) {
    double total = heights_of(edited);
    facett_world_free(edited);
    return total;
}

static double stamps(void) {
    static FacettStamp all[ROOM];
    DEFAULTS(FacettStamp, mound, facett_stamp_init);
    mound.kind = FACETT_STAMP_RAISE;
    mound.size_m[0] = mound.size_m[1] = 4.0;
    mound.roundness = 1.0, mound.falloff_m = 2.0, mound.height_m = 100.0;
    open_and_start();
    for (; mound.id < place_count; mound.id++) {
        memcpy(mound.place, places[mound.id], sizeof mound.place);
        all[mound.id] = mound;
    }
    FacettWorld *edited;
    OK(facett_world_edit(world, all, place_count, &edited));
    return heights_of_edited(edited);
}

static double stamp_file(void) {
    FacettWorld *edited;
    open_and_start();
    OK(facett_world_load_stamps(world, file("mounds.stamps"), &edited));
    return heights_of_edited(edited);
}

static double rocks(void) {
    static FacettScatterObject all[ROOM];
    FacettScatter *scatter;
    size_t count;
    open_world();
    OK(facett_scatter_new_rocks(world, &scatter));
    start();
    OK(facett_scatter_objects(context, scatter, job.site, job.size, 0.0, all, sizeof *all, ROOM, &count));
    stop();
    facett_scatter_free(scatter);
    return (double)count;
}

static double rock_stream(void) {
    DEFAULTS(FacettScattererOptions, options, facett_scatterer_options_init);
    options.range_scale = job.size;
    double eye[3];
    FacettScatter *scatter;
    FacettScatterer *scatterer;
    FacettScatterFrame frame = {.struct_size = sizeof frame};
    stand(eye, 2.0);
    OK(facett_scatter_new_rocks(world, &scatter));
    OK(facett_scatterer_new(context, scatter, &options, &scatterer));
    start();
    SETTLE(facett_scatterer_update(scatterer, eye, sizeof eye, 1, FRAME_S, &frame), frame)
    stop();
    facett_scatterer_free(scatterer);
    facett_scatter_free(scatter);
    return frame.objects;
}

static double buildings_of(FacettFeatures *features) {
    stop();
    FacettFeaturesInfo info = {.struct_size = sizeof info};
    OK(facett_features_info(features, &info));
    facett_features_free(features);
    return (double)info.buildings;
}

static FacettFeatures *generate_city(void) {
    FacettFeatures *features;
    OK(facett_features_generate(world, job.site, (uint32_t)job.size, job.seed, NULL, &features));
    return features;
}

static double city(void) {
    open_and_start();
    return buildings_of(generate_city());
}

static double city_stream(void) {
    FacettView view = view_from(2.0, 1600.0 * 900.0);
    FacettFeatures *features = generate_city();
    FacettFeatureStreamer *streamer;
    FacettFeatureFrame frame = {.struct_size = sizeof frame};
    OK(facett_feature_streamer_new(context, world, features, NULL, &streamer));
    start();
    SETTLE(facett_feature_streamer_update(streamer, &view, 1, FRAME_S, &frame), frame)
    stop();
    facett_feature_streamer_free(streamer);
    facett_features_free(features);
    return frame.features;
}

static double read_town(const char *path) {
    FacettFeatures *features;
    open_and_start();
    OK(facett_features_open(world, &path, 1, NULL, &features));
    return buildings_of(features);
}

static double geojson(void) { return read_town(file("town.geojson")); }
static double osm(void) { return read_town(file("town.osm")); }

static FacettGalaxy *new_galaxy(FacettGalacticPosition *home) {
    DEFAULTS(FacettGalaxyOptions, options, facett_galaxy_options_init);
    options.seed = job.seed;
    FacettGalaxy *galaxy;
    FacettStar star = {.struct_size = sizeof star};
    char address[FACETT_ADDRESS_BYTES];
    snprintf(address, sizeof address, "g%" PRIu64 ":home", job.seed);
    OK(facett_galaxy_new(&options, &galaxy));
    OK(facett_galaxy_star(galaxy, address, &star));
    *home = star.position;
    return galaxy;
}

static double systems(void) {
    static FacettStar stars[ROOM];
    static FacettBody bodies[256];
    FacettGalacticPosition home;
    FacettGalaxy *galaxy = new_galaxy(&home);
    size_t star_count, body_count;
    start();
    OK(facett_galaxy_stars(galaxy, &home, job.size, stars, sizeof *stars, ROOM, &star_count));
    for (size_t k = 0; k < star_count; k++) {
        OK(facett_system_bodies(stars[k].address, 0.0, bodies, sizeof *bodies, 256, &body_count));
        values[k] = (double)body_count;
    }
    facett_galaxy_free(galaxy);
    return sum(star_count);
}

static double interest(void) {
    FacettGalacticPosition away;
    FacettGalaxy *galaxy = new_galaxy(&away);
    FacettInterest *loaded;
    FacettInterestChanges changes = {.struct_size = sizeof changes};
    OK(facett_galactic_move(&away, (double[]){0.0, 200.0 * FACETT_LIGHT_YEAR_M, 0.0}, &away));
    OK(facett_interest_new(galaxy, &loaded));
    start();
    OK(facett_update_interest(loaded, &away, job.size, &changes));
    stop();
    facett_interest_free(loaded);
    facett_galaxy_free(galaxy);
    return (double)changes.loaded_count;
}

static double sky(void) {
    static FacettSkyStar stars[ROOM];
    FacettGalacticPosition home;
    FacettGalaxy *galaxy = new_galaxy(&home);
    size_t count;
    double complete_to;
    start();
    OK(facett_galaxy_sky(galaxy, &home, job.size, 50000, stars, sizeof *stars, ROOM, &count, &complete_to));
    stop();
    facett_galaxy_free(galaxy);
    return (double)count;
}

static double export_region(void) {
    DEFAULTS(FacettExportOptions, options, facett_export_options_init);
    options.area = FACETT_AREA_DEGREES;
    for (int edge = 0; edge < 4; edge++) options.bounds[edge] = job.site[edge % 2] + (edge < 2 ? -20.0 : 20.0);
    options.size_px[0] = options.size_px[1] = (uint32_t)round(sqrt(job.size));
    FacettExported exported = {.struct_size = sizeof exported};
    start();
    open_world();
    OK(facett_export(context, world, file("c.tif"), &options, &exported));
    stop();
    return exported.height_range_m[1] - exported.height_range_m[0];
}

static const struct {
    const char *name;
    double (*run)(void);
} TASKS[] = {
    {"worlds", worlds},
    {"mosaic", mosaic},
    {"heights", heights},
    {"single_heights", single_heights},
    {"surfaces", surfaces},
    {"file_heights", file_heights},
    {"rays", rays},
    {"triangles", triangles},
    {"select", selections},
    {"descent", descent},
    {"archive", archive},
    {"vertices", vertices},
    {"colliders", colliders},
    {"stamps", stamps},
    {"stamp_file", stamp_file},
    {"rocks", rocks},
    {"rock_stream", rock_stream},
    {"city", city},
    {"city_stream", city_stream},
    {"geojson", geojson},
    {"osm", osm},
    {"systems", systems},
    {"interest", interest},
    {"sky", sky},
    {"export", export_region},
};

static double run_task(void) {
    for (size_t k = 0; k < sizeof TASKS / sizeof *TASKS; k++)
        if (strcmp(TASKS[k].name, job.task) == 0) return TASKS[k].run();
    require(0, "there is no such task");
    return 0.0;
}

int main(void) {
    DEFAULTS(FacettContextOptions, options, facett_context_options_init);
    options.threads = 1;
    OK(facett_context_new(&options, &context));
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    puts("BENCH ready");
    while (scanf(" %63[^\t] %4095[^\t] %4095[^\t] %lf %" SCNu64 " %lf %lf", job.task, job.world, job.folder, &job.size,
                 &job.seed, &job.site[0], &job.site[1]) == 7) {
        read_places();
        double answer = run_task();
        facett_world_free(world);
        world = NULL;
        printf("BENCH %.9f %.17g\n", spent_s, answer);
    }
    facett_context_free(context);
    return 0;
}
