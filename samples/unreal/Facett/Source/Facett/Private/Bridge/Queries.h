// Questions about a world, asked and answered in the actor's space. They need nothing loaded.
#pragma once

#include "Axes.h"

#include <cmath>

namespace facett::unreal {

struct Ground {
    Vector location_cm{}, normal{};
    // How far the location that was asked about is above it.
    double altitude_cm = 0.0;
    double water_depth_cm = 0.0;
    bool is_hole = false;
    FacettSurface surface{};
};

struct Hit {
    bool has_hit = false;
    Vector location_cm{}, normal{};
    double distance_cm = 0.0;
};

class Queries {
public:
    Queries(const World &world, const Axes &axes) : world_(world), axes_(axes) {}

    Result<Vector> location_of_place(const Place &place, double height_m) const {
        const Result<Vector> position = world_.position_of_place(place, height_m);
        if (!position) return Status(position);
        return {FACETT_OK, axes_.actor_location_cm(*position)};
    }

    Result<Location> place_of_location(const Vector &location_cm) const {
        return world_.place_of_position(axes_.body_position_m(location_cm));
    }

    // The ground straight under or over a location.
    Result<Ground> ground_at(const Vector &location_cm) const {
        const Result<Location> at = place_of_location(location_cm);
        if (!at) return Status(at);
        const auto grounds = world_.grounds(at->place);
        if (!grounds) return Status(grounds);
        const auto surfaces = world_.surfaces(at->place);
        if (!surfaces) return Status(surfaces);

        const FacettGround &found = grounds->front();
        Ground ground;
        ground.location_cm = *location_of_place(at->place, found.height_m);
        ground.normal = axes_.actor_direction(to_array(found.normal));
        ground.altitude_cm = (at->height_m - found.height_m) * CM_PER_M;
        ground.water_depth_cm = found.water_depth_m * CM_PER_M;
        ground.is_hole = found.is_hole != 0;
        ground.surface = surfaces->front();
        return {FACETT_OK, ground};
    }

    // A ray if `radius_cm` is 0, and else a ball.
    Result<Hit> trace(const Vector &start_cm, const Vector &end_cm, double radius_cm) const {
        const Vector from = axes_.body_position_m(start_cm), to = axes_.body_position_m(end_cm), way = minus(to, from);
        const Result<FacettHit> found = radius_cm == 0.0 && from != to
                                            ? world_.raycast(from, way, std::sqrt(dot(way, way)))
                                            : world_.sweep(from, to, radius_cm / CM_PER_M);
        if (!found->has_hit) return Status(found);
        return {FACETT_OK, Hit{true, axes_.actor_location_cm(to_array(found->position)),
                               axes_.actor_direction(to_array(found->normal)), found->distance_m * CM_PER_M}};
    }

    Result<Vector> up(const Vector &location_cm) const {
        const Result<Vector> found = world_.up(axes_.body_position_m(location_cm));
        return {found, axes_.actor_direction(*found)};
    }

    Result<Vector> gravity_cm_s2(const Vector &location_cm) const {
        const Result<Vector> found = world_.gravity(axes_.body_position_m(location_cm));
        return {found, axes_.actor_offset_cm(*found)};
    }

private:
    const World &world_;
    const Axes &axes_;
};

}  // namespace facett::unreal
