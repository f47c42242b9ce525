// Errors and vectors.
#pragma once

#include <facett.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

using facett::Vector;

constexpr double RADIANS_PER_DEGREE = 3.141592653589793 / 180.0;

[[noreturn]] inline void fail(const std::string &why) {
    std::fprintf(stderr, "viewer: %s\n", why.c_str());
    std::exit(EXIT_FAILURE);
}

inline void must(const facett::Status &status) {
    if (!status) fail(status.message());
}

template <class T>
T must(facett::Result<T> result) {
    if (!result) fail(result.message());
    return *std::move(result);
}

inline Vector operator+(const Vector &a, const Vector &b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vector operator-(const Vector &a, const Vector &b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Vector operator*(const Vector &a, double scale) { return {a[0] * scale, a[1] * scale, a[2] * scale}; }
inline double dot(const Vector &a, const Vector &b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline Vector cross(const Vector &a, const Vector &b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
