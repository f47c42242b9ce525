// A host's mistakes with the library's memory, which the sanitizers must report.

#include "support.h"

int main(int argc, char **argv) {
    CHECK(argc == 2);
    if (strcmp(argv[1], "leak") == 0) {
        FacettBrush *brush;
        for (int k = 0; k < 8; k++) OK(facett_brush_new((float[4]){0}, 2, 2, &brush));
        return EXIT_SUCCESS;
    }
    Scene scene = scene_open("moonlike", coarse_options());
    OK(facett_streamer_frame(scene.streamer, &scene.frame));
    scene_free(&scene);
    printf("%f\n", scene.frame.world->radius_m);
}
