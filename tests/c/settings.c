// Worlds from text, their air, the log, the limits of the process, and paused workers.

#include "support.h"

#include <pthread.h>
#include <stdatomic.h>

static char last_message[512];
static uint32_t last_level;

static void log_write(void *user, uint32_t level, const char *message) {
    (void)user;
    last_level = level;
    snprintf(last_message, sizeof last_message, "%s", message);
}

static void text_opens_as_its_file_does(const FacettContext *context) {
    const char *text = "format = 1\npreset = 'marslike'\nseed = 4\n[facts]\nage_gyr = 1\n";
    FacettWorld *of_file = world_open(context, write_file("mars.facett", text)), *of_text, *reseeded, *none = NULL;
    FacettOpenOptions options;
    OK(facett_open_options_init(&options, sizeof options));
    options.has_seed = 1;
    OK(facett_world_parse(context, text, NULL, NULL, &of_text));
    OK(facett_world_parse(context, text, NULL, &options, &reseeded));
    CHECK(ground_at(of_text, CUBE_CORNER).height_m == ground_at(of_file, CUBE_CORNER).height_m);
    CHECK(ground_at(of_text, CUBE_CORNER).height_m != ground_at(reseeded, CUBE_CORNER).height_m);

    FAILS(facett_world_parse(context, "format = 1\nsede = 3", "level 2", NULL, &none), FACETT_MALFORMED,
          "level 2: line 2");
    FAILS(facett_world_parse(context, "", NULL, NULL, &none), FACETT_MALFORMED, "format is missing");
    const char *beside = "format = 1\n[elevation]\nfile = 'absent.tif'";
    FAILS(facett_world_parse(context, beside, "maps/a.facett", NULL, &none), FACETT_UNREADABLE, "maps/absent.tif");
    CHECK(none == NULL);
    facett_world_free(of_file);
    facett_world_free(of_text);
    facett_world_free(reseeded);
}

static FacettAir air_of(const FacettContext *context, const char *source) {
    FacettWorld *world = world_open(context, source);
    FacettAir air = {.struct_size = sizeof air};
    OK(facett_world_air(world, &air));
    facett_world_free(world);
    return air;
}

static void air_follows_the_facts(const FacettContext *context) {
    FacettAir earth = air_of(context, "earthlike"), mars = air_of(context, "marslike"),
              moon = air_of(context, "moonlike");
    CHECK(earth.has_air && earth.scale_height_m > 8000.0 && earth.gas_depth[2] > 4.0f * earth.gas_depth[0]);
    CHECK(mars.has_air && mars.dust_depth[2] > 20.0f * mars.gas_depth[2] && mars.dust_albedo[0] > mars.dust_albedo[2]);
    CHECK(!moon.has_air && moon.scale_height_m == 0.0);
}

// Opens a world that has a warning, and then fails a call. Returns the level of the last message.
static uint32_t last_level_at(const FacettContext *context, uint32_t level) {
    FacettLog log = {sizeof log, level, NULL, log_write};
    FacettWorld *world;
    OK(facett_set_log(level ? &log : NULL));
    last_level = 0;
    OK(facett_world_parse(context, "format = 1\nterrain_version = 0\npreset = 'icy'", NULL, NULL, &world));
    INVALID(facett_world_air(world, NULL), "air is NULL");
    facett_world_free(world);
    return last_level;
}

static void the_log_gets_its_level_and_graver_ones(const FacettContext *context) {
    CHECK(last_level_at(context, FACETT_LOG_ERROR) == 0);
    CHECK(last_level_at(context, FACETT_LOG_WARNING) == FACETT_LOG_WARNING &&
          strstr(last_message, "terrain version 0"));
    CHECK(last_level_at(context, FACETT_LOG_DEBUG) == FACETT_LOG_DEBUG && strstr(last_message, "air is NULL"));
    CHECK(last_level_at(context, 0) == 0);
}

static atomic_int is_logging, is_log_dropped;

static void slow_write(void *user, uint32_t level, const char *message) {
    (void)user, (void)level, (void)message;
    is_logging = 1;
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    CHECK(!is_log_dropped);
}

static void *fail_until_the_log_is_dropped(void *unused) {
    while (!is_log_dropped) {
        INVALID(facett_world_air(NULL, NULL), "NULL");
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return unused;
}

static void setting_the_log_waits_for_its_callback(void) {
    pthread_t thread;
    OK(facett_set_log(&(FacettLog){sizeof(FacettLog), FACETT_LOG_DEBUG, NULL, slow_write}));
    CHECK(pthread_create(&thread, NULL, fail_until_the_log_is_dropped, NULL) == 0);
    while (!is_logging) nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    OK(facett_set_log(NULL));
    is_log_dropped = 1;
    CHECK(pthread_join(thread, NULL) == 0);
}

static void paused_workers_go_on_when_told_or_freed(void) {
    for (int is_freed = 0; is_freed <= 1; is_freed++) {
        Scene scene = scene_open("moonlike", coarse_options());
        FacettView view = view_above(scene.world, CUBE_CORNER, 1e6);
        OK(facett_context_set_paused(scene.context, 1));
        for (int frame = 0; frame < 100; frame++) {
            step(&scene, &view);
            OK(facett_context_set_paused(scene.context, 1));
        }
        CHECK(scene.frame.tiles == 0 && scene.frame.pending > 0);
        INVALID(facett_context_set_paused(scene.context, 2), "is_paused is 2");
        if (is_freed) facett_context_free(scene.context), scene.context = NULL;
        else OK(facett_context_set_paused(scene.context, 0));
        settle(&scene, &view);
        CHECK(scene.frame.patch_count > 0);
        scene_free(&scene);
    }
}

static int32_t columns(void *user, const FacettHeightWindow *window, float *heights_m) {
    (void)user;
    for (uint32_t row = 0; row < window->size_px[1]; row++)
        for (uint32_t column = 0; column < window->size_px[0]; column++)
            *heights_m++ = (float)(window->first_px[0] + column);
    return 0;
}

// Reads about 26 MB of blocks, and returns what the cache then holds.
static uint64_t cached_after_reading(const FacettWorld *world) {
    for (int k = 0; k < 400; k++) {
        double place[2] = {-4000.0 + 384.0 * (k % 20), -4000.0 + 384.0 * (k / 20)}, height_m;
        OK(facett_heights(world, place, 16, 1, &height_m, 8));
        CHECK(fabs(height_m - (place[0] + 4095.5)) < 0.01);
    }
    uint64_t bytes;
    OK(facett_block_cache_bytes(&bytes));
    return bytes;
}

static void the_block_cache_keeps_its_limit(const FacettContext *context) {
    FacettHeightSource source = {sizeof source, UINT32_MAX, {8192, 8192}, "ramp", NULL, columns, NULL, NULL, NULL};
    FacettOpenOptions options;
    FacettLimits limits;
    FacettWorld *world;
    uint64_t bytes;
    OK(facett_open_options_init(&options, sizeof options));
    options.height_sources = &source;
    options.height_source_count = 1;
    OK(facett_world_open(context, "host://ramp", &options, &world));
    CHECK(cached_after_reading(world) > 20 << 20);

    OK(facett_limits_init(&limits, sizeof limits));
    limits.block_cache_bytes = 16 << 20;
    OK(facett_set_limits(&limits));
    OK(facett_block_cache_bytes(&bytes));
    CHECK(bytes <= 16 << 20 && bytes > 15 << 20);
    limits.query_threads = 0;
    limits.block_cache_bytes = 1 << 30;
    INVALID(facett_set_limits(&limits), "query_threads is 0");
    CHECK(cached_after_reading(world) <= 16 << 20);
    OK(facett_set_limits(NULL));
    CHECK(cached_after_reading(world) > 20 << 20);
    facett_world_free(world);
    OK(facett_block_cache_bytes(&bytes));
    CHECK(bytes == 0);
}

static atomic_int opened_elsewhere;

// Slow, so that any other thread gets its turn.
static int32_t slow_open(void *user, const char *path, void **file, uint64_t *size) {
    opened_elsewhere += !pthread_equal(pthread_self(), *(pthread_t *)user);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    return (void)path, (void)file, (void)size, FACETT_FILE_MISSING;
}

static int32_t no_bytes(void *user, void *file, uint64_t offset, void *bytes, size_t count) {
    return (void)user, (void)file, (void)offset, (void)bytes, (void)count, FACETT_FILE_MISSING;
}

static uint32_t is_folder(void *user, const char *path) { return (void)user, strcmp(path, "dem") == 0; }

static int32_t list(void *user, const char *folder, FacettListing *listing) {
    for (char name[] = "a.tif"; name[0] < 'e'; name[0]++) OK(facett_listing_add(listing, name, 0));
    return (void)user, (void)folder, FACETT_FILE_OK;
}

static void a_folder_opens_on_the_one_thread_allowed(const FacettContext *context) {
    pthread_t caller = pthread_self();
    FacettFileSystem files = {sizeof files, 0, &caller, slow_open, no_bytes, NULL, is_folder, list, NULL, NULL, NULL};
    FacettOpenOptions options = {.struct_size = sizeof options, .files = &files};
    FacettWorld *world;
    OK(facett_set_limits(&(FacettLimits){sizeof(FacettLimits), 1, 64 << 20}));
    FAILS(facett_world_open(context, "dem", &options, &world), FACETT_UNREADABLE, "dem/a.tif");
    CHECK(opened_elsewhere == 0);
}

int main(void) {
    FacettContext *context;
    OK(facett_context_new(NULL, &context));
    text_opens_as_its_file_does(context);
    air_follows_the_facts(context);
    the_log_gets_its_level_and_graver_ones(context);
    setting_the_log_waits_for_its_callback();
    paused_workers_go_on_when_told_or_freed();
    the_block_cache_keeps_its_limit(context);
    a_folder_opens_on_the_one_thread_allowed(context);
    facett_context_free(context);
}
