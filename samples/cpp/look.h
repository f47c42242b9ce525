// What both paths share: the sky, and the uniforms of look_shaders.h.
#pragma once

#include "look_shaders.h"
#include "opengl.h"

#include <fstream>
#include <random>
#include <sstream>

class Look {
public:
    // Unit 0 holds the noise.
    static constexpr int FIRST_FREE_UNIT = 1;

    Look(const FacettAir &air, const std::string &shader_folder, bool shows_shape)
        : air_(air),
          vertex_function_(read(shader_folder + "/facett_vertex.glsl")),
          sky_(std::string(CAMERA_AND_AIR) + SKY_VERTEX, std::string(CAMERA_AND_AIR) + SKY_FRAGMENT),
          shows_shape_(shows_shape) {
        glGenVertexArrays(1, &no_vertices_);
        make_noise();
    }

    // A path's vertex shader calls emit(), and its fragment shader calls shade().
    Program program(const std::string &vertex_code, const std::string &fragment_code) const {
        return {vertex_function_ + CAMERA_AND_AIR + GROUND_VERTEX + vertex_code,
                std::string(CAMERA_AND_AIR) + GROUND_FRAGMENT + fragment_code};
    }

    // Clears the picture to the sky.
    void start_frame(const FacettFrame &frame, const FacettView &view, const Vector &towards_sun, double time_s) {
        frame_ = frame;
        view_ = view;
        towards_sun_ = towards_sun;
        time_s_ = time_s;
        glViewport(0, 0, GLsizei(view.viewport_px[0]), GLsizei(view.viewport_px[1]));
        glClearColor(0.0f, 0.0f, 0.0f, 1.0f);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        if (!shows_shape_) {
            glDisable(GL_DEPTH_TEST);
            use(sky_);
            glBindVertexArray(no_vertices_);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    }

    void use(const Program &program) const {
        program.use();
        program.set("tile_cells", int(frame_.tile_cells));
        program.set("shows_shape", shows_shape_);
        program.set("time_s", time_s_);
        set_camera(program);
        set_air(program, *frame_.world);
        set_palette(program, *frame_.world);
        set_noise(program);
    }

private:
    static constexpr int NOISE_SIDE = 32;
    // The widest octave's texels are 256 m.
    static constexpr double NOISE_PERIOD_M = 256.0 * NOISE_SIDE;

    static std::string read(const std::string &path) {
        std::ostringstream text;
        if (!(text << std::ifstream(path).rdbuf())) fail("cannot read " + path);
        return text.str();
    }

    static void make_noise() {
        std::mt19937 random;
        std::vector<std::uint32_t> texels(NOISE_SIDE * NOISE_SIDE * NOISE_SIDE);
        for (std::uint32_t &texel : texels) texel = std::uint32_t(random());
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_3D, texture);
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, NOISE_SIDE, NOISE_SIDE, NOISE_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels.data());
        glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }

    // Only differences of positions become floats.
    void set_camera(const Program &program) const {
        const Vector forward = facett::to_array(view_.forward);
        const Vector to_top = facett::to_array(view_.up) * std::tan(0.5 * view_.vertical_fov_deg * RADIANS_PER_DEGREE);
        program.set("eye_m", facett::to_array(view_.eye) - facett::to_array(frame_.selection->origin));
        program.set("forward", forward);
        program.set("to_top", to_top);
        program.set("to_right", cross(forward, to_top) * (view_.viewport_px[0] / view_.viewport_px[1]));
        program.set("to_sun", towards_sun_);
    }

    // A plane lies on top of the Earth's air.
    void set_air(const Program &program, const FacettWorldInfo &world) const {
        const bool is_plane = world.shape == FACETT_SHAPE_PLANE;
        const double radius_m = is_plane ? 6.371e6 : world.radius_m;
        const double scale_m = air_.has_air ? air_.scale_height_m : 1.0;
        Vector squash{1.0, 1.0, 1.0}, eye_m{0.0, 0.0, radius_m + view_.eye[2]};
        for (int axis = 0; axis < 3 && !is_plane; axis++) {
            squash[axis] = radius_m / world.radii_m[axis];
            eye_m[axis] = view_.eye[axis] * squash[axis];
        }
        // Gas and dust are mixed as one, at the height of the gas.
        Vector extinction{}, albedo{};
        for (int band = 0; band < 3 && air_.has_air; band++) {
            const double dust = air_.dust_depth[band] * air_.dust_height_m / scale_m;
            extinction[band] = (air_.gas_depth[band] + dust) / scale_m;
            albedo[band] =
                (air_.gas_depth[band] + dust * std::pow(air_.dust_albedo[band], 2.0)) / (air_.gas_depth[band] + dust);
        }
        program.set("is_plane", is_plane);
        program.set("squash", squash);
        program.set("eye_in_air_m", eye_m);
        program.set("air_radius_m", radius_m);
        program.set("air_scale_m", scale_m);
        program.set("extinction", extinction);
        program.set("air_albedo", albedo);
    }

    static void set_palette(const Program &program, const FacettWorldInfo &world) {
        program.set("soil", world.soil_colour);
        program.set("rock", world.rock_colour);
        program.set("steppe", world.steppe_colour);
        program.set("grass", world.grass_colour);
        program.set("forest", world.forest_colour);
        program.set("ice", world.ice_colour);
        program.set("ejecta", world.ejecta_colour);
        program.set("basalt", world.basalt_colour);
        program.set("minerals", world.minerals_colour);
        program.set("shore", world.shore_colour);
        program.set("shallow_water", world.shallow_water_colour);
        program.set("deep_water", world.deep_water_colour);
        program.set("ice_staining", world.ice_staining);
        program.set("has_clamped_sea", world.has_clamped_sea != 0);
    }

    void set_noise(const Program &program) const {
        const Vector axes[3] = {{0.0, 0.8, 0.6}, {-0.8, 0.36, -0.48}, {-0.6, -0.48, 0.64}};
        const char *names[3] = {"noise_axes[0]", "noise_axes[1]", "noise_axes[2]"};
        Vector origin_m{};
        for (int axis = 0; axis < 3; axis++) {
            program.set(names[axis], axes[axis]);
            origin_m[axis] = std::fmod(dot(axes[axis], facett::to_array(frame_.selection->origin)), NOISE_PERIOD_M);
        }
        program.set("noise_origin_m", origin_m);
    }

    FacettAir air_;
    std::string vertex_function_;
    Program sky_;
    bool shows_shape_;
    GLuint no_vertices_ = 0;
    FacettFrame frame_{};
    FacettView view_{};
    Vector towards_sun_{};
    double time_s_ = 0.0;
};
