// Between the library's space and the planet actor's. Nothing in this folder includes an Unreal header.
//
// The library is right-handed and in metres. Unreal is left-handed and in centimetres, and its front faces wind the
// other way. So Y is negated, and indices keep their order.
#pragma once

#include <facett.hpp>

#include <cmath>

namespace facett::unreal {

inline constexpr double CM_PER_M = 100.0;

template <class Part>
Vector vector_of(const Part *parts) {
    return {double(parts[0]), double(parts[1]), double(parts[2])};
}

inline Vector plus(const Vector &a, const Vector &b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Vector minus(const Vector &a, const Vector &b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Vector times(const Vector &a, double scale) { return {a[0] * scale, a[1] * scale, a[2] * scale}; }
inline double dot(const Vector &a, const Vector &b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double distance_between(const Vector &a, const Vector &b) { return std::sqrt(dot(minus(a, b), minus(a, b))); }

class Axes {
public:
    // The body's centre is at the actor, with its north pole along +Z.
    Axes() = default;

    // `origin_m` is at the actor, where +X is east, +Y south and +Z up.
    Axes(const Vector &origin_m, const EastNorthUp &local)
        : origin_m_(origin_m), x_(local.east), y_(times(local.north, -1.0)), z_(local.up) {}

    Vector actor_direction(const Vector &body) const { return {dot(x_, body), dot(y_, body), dot(z_, body)}; }
    Vector actor_offset_cm(const Vector &body_m) const { return times(actor_direction(body_m), CM_PER_M); }
    Vector actor_location_cm(const Vector &body_m) const { return actor_offset_cm(minus(body_m, origin_m_)); }

    Vector body_direction(const Vector &actor) const {
        return plus(plus(times(x_, actor[0]), times(y_, actor[1])), times(z_, actor[2]));
    }
    Vector body_offset_m(const Vector &actor_cm) const { return times(body_direction(actor_cm), 1.0 / CM_PER_M); }
    Vector body_position_m(const Vector &actor_cm) const { return plus(body_offset_m(actor_cm), origin_m_); }

private:
    Vector origin_m_{};
    Vector x_{1.0, 0.0, 0.0}, y_{0.0, -1.0, 0.0}, z_{0.0, 0.0, 1.0};
};

}  // namespace facett::unreal
