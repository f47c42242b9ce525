// Loads the library, streams, frees and unloads, a hundred times.
//
//     unload LIBRARY

#define _DEFAULT_SOURCE
#include <facett.h>

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The workers' queues are freed a few cycles late.
enum { CYCLES = 100, WARM_UP = 10, WAVER_BYTES = 32 << 10 };

#define CHECK(claim)                                                                                                   \
    ((claim) ? (void)0 : (fprintf(stderr, "line %d failed: %s\n", __LINE__, #claim), exit(EXIT_FAILURE)))
#define CALL(name, ...) (__extension__(__typeof__(name) *) dlsym(library, #name))(__VA_ARGS__)
#define OK(name, ...) CHECK(CALL(name, __VA_ARGS__) == FACETT_OK)

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
static size_t heap_bytes(void) { return __sanitizer_get_current_allocated_bytes(); }
#else
#include <malloc.h>
static size_t heap_bytes(void) { return mallinfo2().uordblks; }
#endif

static const char *library_path;

static int entries_in(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    CHECK(folder);
    for (struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

// The kernel lists a thread for a moment after it has been joined.
static int is_alone(void) {
    for (int tries = 0; tries < 5000 && entries_in("/proc/self/task") > 1; tries++) usleep(1000);
    return entries_in("/proc/self/task") == 1;
}

static int32_t slope(void *user, const FacettHeightWindow *window, float *heights_m) {
    (void)user;
    for (uint32_t k = 0; k < window->size_px[0] * window->size_px[1]; k++)
        heights_m[k] = (float)(k % window->size_px[0]);
    return 0;
}

static void ignore(void *user, uint32_t level, const char *message) { (void)user, (void)level, (void)message; }

// With a log, a height source on a map, and an archive. It frees them with tiles in flight.
static void *stream(void *library) {
    FacettLog log = {sizeof log, FACETT_LOG_DEBUG, NULL, ignore};
    FacettContextOptions workers = {sizeof workers, 2};
    FacettHeightSource source;
    FacettOpenOptions opening;
    FacettSelectOptions select;
    FacettStreamerOptions options;
    FacettView view;
    OK(facett_set_log, &log);
    OK(facett_height_source_init, &source, sizeof source);
    OK(facett_open_options_init, &opening, sizeof opening);
    OK(facett_select_options_init, &select, sizeof select);
    OK(facett_streamer_options_init, &options, sizeof options);
    OK(facett_view_init, &view, sizeof view);
    source.name = "slope", source.size_px[0] = source.size_px[1] = 32, source.read = slope;
    opening.height_sources = &source, opening.height_source_count = 1;
    select.tile_cells = 16;
    options.select = &select, options.archive_path = "tiles.db", options.requests_per_frame = 8;
    view.eye[1] = -2e6;

    FacettContext *context;
    FacettWorld *world;
    FacettStreamer *streamer;
    FacettFrame frame = {.struct_size = sizeof frame};
    const char *text = "format = 1\npreset = 'moonlike'\nover_preset = true\n"
                       "[elevation]\nfile = 'host://slope'\ncrs = 'EPSG:32632'\nbounds = [4e5, 5e6, 5e5, 5.1e6]";
    OK(facett_context_new, &workers, &context);
    OK(facett_world_parse, context, text, NULL, &opening, &world);
    OK(facett_streamer_new, context, world, &options, &streamer);
    while (frame.patch_count == 0) {
        usleep(500);
        OK(facett_streamer_update, streamer, &view, 1, 1.0 / 60.0, &frame);
        CHECK(frame.tile_status == FACETT_OK);
    }
    CHECK(frame.pending > 0 && entries_in("/proc/self/task") > 2);
    CALL(facett_context_free, context);
    CALL(facett_world_free, world);
    CALL(facett_streamer_free, streamer);
    OK(facett_set_log, NULL);
    return NULL;
}

static void cycle(int is_on_a_thread) {
    void *library = dlopen(library_path, RTLD_NOW | RTLD_LOCAL);
    CHECK(library);
    pthread_t thread;
    if (is_on_a_thread) CHECK(pthread_create(&thread, NULL, stream, library) == 0 && pthread_join(thread, NULL) == 0);
    else stream(library);
    CHECK(is_alone() && dlclose(library) == 0);
}

// A thread that has used the library and still lives would hide what unmapping loses, so main goes last.
int main(int argc, char **argv) {
    CHECK(argc == 2);
    library_path = argv[1];
    for (int is_on_a_thread = 1; is_on_a_thread >= 0; is_on_a_thread--) {
        size_t before = 0;
        int files = entries_in("/proc/self/fd");
        for (int number = 0; number < CYCLES / 2; number++) {
            if (number == WARM_UP) before = heap_bytes();
            cycle(is_on_a_thread);
        }
        long growth = (long)heap_bytes() - (long)before;
        printf("from %s, the heap changed by %+ld bytes\n", is_on_a_thread ? "other threads" : "main", growth);
        CHECK(growth < WAVER_BYTES && entries_in("/proc/self/fd") == files);
    }
}
