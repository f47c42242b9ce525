// What the C++ tests share.
#pragma once

#include <facett.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>

#define CHECK(...) ((__VA_ARGS__) ? void() : failed(__FILE__, __LINE__, #__VA_ARGS__))

[[noreturn]] inline void failed(const char *file, int line, const char *why) {
    std::fprintf(stderr, "%s:%d: %s\n", file, line, why);
    std::abort();
}

inline void ok(const facett::Status &status, const char *file = __builtin_FILE(), int line = __builtin_LINE()) {
    if (!status) failed(file, line, status.message());
}

template <class T>
T ok(facett::Result<T> result, const char *file = __builtin_FILE(), int line = __builtin_LINE()) {
    if (!result) failed(file, line, result.message());
    return *std::move(result);
}

inline bool says(const facett::Status &status, const char *words) {
    return !status && std::string(status.message()).find(words) != std::string::npos;
}

template <class A, class B>
double apart(const A &a, const B &b) {
    return std::hypot(double(a[0]) - double(b[0]), double(a[1]) - double(b[1]), double(a[2]) - double(b[2]));
}

inline void let_workers_run() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

// A small picture, looking north and down.
inline FacettView view_above(const facett::World &world, const facett::Place &place, double altitude_m) {
    const facett::EastNorthUp axes = ok(world.east_north_up(place));
    auto view = facett::defaults<FacettView>();
    facett::assign(view.eye, ok(world.position_of_place(place, ok(world.ground_height(place)) + altitude_m)));
    facett::assign(view.up, axes.up);
    for (int axis = 0; axis < 3; axis++) view.forward[axis] = axes.north[axis] - 0.5 * axes.up[axis];
    view.viewport_px[0] = view.viewport_px[1] = 96.0;
    return view;
}

inline FacettFrame settle(facett::Streamer &streamer, const FacettView &view) {
    for (;; let_workers_run()) {
        const FacettFrame frame = ok(streamer.update(view, 0.25));
        CHECK(!frame.tile_error);
        if (frame.is_settled) return frame;
    }
}
