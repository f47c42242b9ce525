// The command line.
#pragma once

#include "basics.h"

#include <optional>

constexpr char USAGE[] = R"(usage: viewer [WORLD] [OPTIONS]

Flies from orbit to the ground of WORLD: a preset (earthlike), a .facett file or an elevation file.
Up and Down climb and sink, Left and Right turn, Space flies again, Tab changes path, and Escape quits.

  --path instanced|buffers  how patches are drawn
  --place LON,LAT           where to land (X,Y on a plane), in place of the world's own site
  --size WIDTHxHEIGHT       of the window
  --cell-px PIXELS          the most that a mesh cell spans
  --shape                   on black: distance in red and green, and the water's sheet in blue
  --shaders FOLDER          the one that holds facett_vertex.glsl
  --screenshots FOLDER      writes PATH-STOP.ppm for each path at four stops on the way down, and quits
)";

struct Arguments {
    Arguments(int count, char **words) {
        for (int k = 1; k < count; k++) {
            const std::string word = words[k];
            if (word == "--help") {
                std::fputs(USAGE, stdout);
                std::exit(EXIT_SUCCESS);
            } else if (word == "--shape") {
                shows_shape = true;
            } else if (word.rfind("--", 0) != 0) {
                world = word;
            } else if (k + 1 == count || !take(word, words[k + 1])) {
                fail("cannot use " + word + " " + (k + 1 == count ? "alone" : words[k + 1]) + "\n" + USAGE);
            } else {
                k++;
            }
        }
    }

    std::string world = "earthlike";
    bool is_instanced = true, shows_shape = false;
    std::optional<facett::Place> place;
    int width_px = 1280, height_px = 720;
    double cell_px = facett::defaults<FacettSelectOptions>().cell_px;
    std::string shaders = FACETT_SHADER_DIR, screenshots;

private:
    bool take(const std::string &option, const std::string &value) {
        // It is read only if something follows the numbers.
        char extra = 0;
        if (option == "--path") {
            is_instanced = value == "instanced";
            return is_instanced || value == "buffers";
        }
        if (option == "--place") {
            place.emplace();
            return std::sscanf(value.c_str(), "%lf,%lf%c", &(*place)[0], &(*place)[1], &extra) == 2;
        }
        if (option == "--size") {
            return std::sscanf(value.c_str(), "%5dx%5d%c", &width_px, &height_px, &extra) == 2 && width_px > 0 &&
                   height_px > 0;
        }
        if (option == "--cell-px") return std::sscanf(value.c_str(), "%lf%c", &cell_px, &extra) == 1;
        if (option == "--shaders") return !(shaders = value).empty();
        if (option == "--screenshots") return !(screenshots = value).empty();
        return false;
    }
};
