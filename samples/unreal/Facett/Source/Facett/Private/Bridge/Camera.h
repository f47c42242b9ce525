// A player's camera as a FacettView.
#pragma once

#include "Axes.h"

#include <cmath>

namespace facett::unreal {

// In the actor's space.
struct Camera {
    Vector location_cm{}, forward{1.0, 0.0, 0.0}, up{0.0, 0.0, 1.0};
    bool is_perspective = true;
    // M[0][0] of the projection: 1 / tan(horizontal FOV / 2), or 2 / the orthographic width. The camera's own FOV
    // would be wrong wherever the player's settings hold the vertical one fixed.
    double horizontal_scale = 1.0;
    int width_px = 0, height_px = 0;
};

inline FacettView view_of(const Camera &camera, const Axes &axes) {
    constexpr double DEGREES_PER_RADIAN = 57.29577951308232;
    const double half_height = double(camera.height_px) / camera.width_px / camera.horizontal_scale;
    auto view = defaults<FacettView>();
    assign(view.eye, axes.body_position_m(camera.location_cm));
    assign(view.forward, axes.body_direction(camera.forward));
    assign(view.up, axes.body_direction(camera.up));
    view.lens = camera.is_perspective ? FACETT_LENS_PERSPECTIVE : FACETT_LENS_ORTHOGRAPHIC;
    view.vertical_fov_deg = 2.0 * std::atan(half_height) * DEGREES_PER_RADIAN;
    view.height_m = 2.0 * half_height / CM_PER_M;
    view.viewport_px[0] = camera.width_px;
    view.viewport_px[1] = camera.height_px;
    return view;
}

}  // namespace facett::unreal
