// The docs' C++.

#include <facett.hpp>

#include <cstdio>
#include <thread>

static const double dt_s = 1.0 / 60.0;
static int patches_drawn = 0;

static void draw(const FacettPatch &) { patches_drawn++; }

int main() {
    // block: docs/cpp.md#facetthpp
    while (patches_drawn == 0) {
        std::this_thread::yield();
        auto frame = streamer->update(view, dt_s);
        if (!frame) return std::fprintf(stderr, "%s\n", frame.message());
        for (const FacettPatch &patch : facett::patches(*frame)) draw(patch);
    }
    // block: docs/cpp.md#facetthpp 2
    return saved ? 0 : std::fprintf(stderr, "%s\n", saved.message());
}
