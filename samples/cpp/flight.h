// A camera above one place, at any altitude from orbit to eye level.
#pragma once

#include "basics.h"

#include <algorithm>

class Flight {
public:
    static constexpr double LANDED_M = 2.0;

    Flight(const facett::World &world, const facett::Place &place)
        : axes_(must(world.east_north_up(place))), radius_m_(must(world.info()).radius_m) {
        const FacettGround ground = must(world.grounds(place))[0];
        landing_ = must(world.position_of_place(place, ground.height_m + ground.water_depth_m));
        altitude_m = orbit_m();
    }

    double orbit_m() const { return 1.4 * radius_m_; }

    // Equal times give equal ratios of altitude, so the ground seems to near at a steady pace.
    void climb(double doublings) { altitude_m = std::clamp(altitude_m * std::exp2(doublings), LANDED_M, orbit_m()); }

    // It looks straight down from orbit, and lifts its gaze to the horizon as it falls. `forward` and `up` are of
    // unit length and square to each other.
    FacettView view(int width_px, int height_px) const {
        const double horizon_dip = std::acos(radius_m_ / (radius_m_ + altitude_m));
        const double dip = std::min(1.35 * horizon_dip + 10.0 * RADIANS_PER_DEGREE, 90.0 * RADIANS_PER_DEGREE);
        const double heading = heading_deg * RADIANS_PER_DEGREE;
        const Vector ahead = axes_.north * std::cos(heading) + axes_.east * std::sin(heading);
        auto view = facett::defaults<FacettView>();
        facett::assign(view.eye, landing_ + axes_.up * altitude_m);
        facett::assign(view.forward, ahead * std::cos(dip) - axes_.up * std::sin(dip));
        facett::assign(view.up, ahead * std::sin(dip) + axes_.up * std::cos(dip));
        view.vertical_fov_deg = 55.0;
        view.viewport_px[0] = width_px;
        view.viewport_px[1] = height_px;
        return view;
    }

    // An afternoon at the landing place.
    Vector towards_sun() const { return axes_.up * 0.48 - axes_.east * 0.8 - axes_.north * 0.36; }

    double altitude_m = 0.0;
    double heading_deg = 0.0;

private:
    facett::EastNorthUp axes_;
    double radius_m_;
    Vector landing_{};
};
