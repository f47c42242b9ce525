// Flies from orbit to the ground in OpenGL 3.3. A renderer needs only one of instanced_path.h and buffer_path.h.

#include "arguments.h"
#include "buffer_path.h"
#include "flight.h"
#include "instanced_path.h"

#include <chrono>
#include <filesystem>
#include <thread>

namespace {

facett::Streamer make_streamer(const facett::Context &context, const facett::World &world, double cell_px) {
    auto select = facett::defaults<FacettSelectOptions>();
    select.cell_px = cell_px;
    select.shadow_distance_m = 0.0;
    auto options = facett::defaults<FacettStreamerOptions>();
    options.select = &select;
    return must(facett::Streamer::create(context, world, &options));
}

class Viewer {
public:
    Viewer(const Arguments &arguments, GLFWwindow *window, const facett::Context &context, const facett::World &world)
        : window_(window),
          world_(world),
          streamer_(make_streamer(context, world, arguments.cell_px)),
          flight_(world, arguments.place ? *arguments.place : must(world.site())),
          frame_(must(streamer_.frame())),
          look_(must(world.air()), arguments.shaders, arguments.shows_shape),
          instanced_(look_, streamer_, frame_),
          buffers_(look_, frame_),
          is_instanced_(arguments.is_instanced) {}

    void fly() {
        for (double last_s = glfwGetTime(); !glfwWindowShouldClose(window_) && !is_down(GLFW_KEY_ESCAPE);) {
            const double now_s = glfwGetTime(), dt_s = std::min(now_s - last_s, 0.1);
            last_s = now_s;
            glfwPollEvents();
            steer(dt_s);
            stream(dt_s);
            draw(now_s);
            show_title();
            glfwSwapBuffers(window_);
        }
    }

    void take_screenshots(const std::string &folder) {
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) fail("cannot make " + folder + ": " + error.message());
        const std::pair<const char *, double> stops[] = {
            {"orbit", flight_.orbit_m()}, {"10km", 1e4}, {"300m", 300.0}, {"2m", Flight::LANDED_M}};
        for (const auto &[stop, altitude_m] : stops) {
            flight_.altitude_m = std::min(altitude_m, flight_.orbit_m());
            settle();
            for (const bool is_instanced : {true, false}) {
                is_instanced_ = is_instanced;
                draw(0.0);
                save_picture(folder + "/" + path_name() + "-" + stop + ".ppm");
                glfwSwapBuffers(window_);
            }
        }
    }

private:
    bool is_down(int key) const { return glfwGetKey(window_, key) == GLFW_PRESS; }
    const char *path_name() const { return is_instanced_ ? "instanced" : "buffers"; }

    void steer(double dt_s) {
        const int climb = is_down(GLFW_KEY_UP) - is_down(GLFW_KEY_DOWN);
        if (is_down(GLFW_KEY_SPACE)) flight_.altitude_m = flight_.orbit_m();
        is_landing_ = is_down(GLFW_KEY_SPACE) || (is_landing_ && climb == 0);
        flight_.climb(dt_s * (is_landing_ && frame_.patch_count > 0 ? -0.8 : 2.0 * climb));
        flight_.heading_deg += dt_s * 60.0 * (is_down(GLFW_KEY_RIGHT) - is_down(GLFW_KEY_LEFT));
        if (is_down(GLFW_KEY_TAB) && !was_tab_down_) is_instanced_ = !is_instanced_;
        was_tab_down_ = is_down(GLFW_KEY_TAB);
    }

    void stream(double dt_s) {
        int width_px = 0, height_px = 0;
        glfwGetFramebufferSize(window_, &width_px, &height_px);
        // A minimised window has no pixels.
        view_ = flight_.view(std::max(width_px, 1), std::max(height_px, 1));
        frame_ = must(streamer_.update(view_, dt_s));
        instanced_.take(streamer_, frame_);
        buffers_.take(frame_);
    }

    void settle() {
        do {
            stream(0.25);
            if (frame_.tile_error) fail(frame_.tile_error);
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        } while (!frame_.is_settled);
    }

    void draw(double time_s) {
        look_.start_frame(frame_, view_, flight_.towards_sun(), time_s);
        if (is_instanced_) {
            instanced_.draw(look_, world_, frame_, view_);
        } else {
            buffers_.draw(look_, streamer_, frame_);
        }
        if (const GLenum error = glGetError()) fail("OpenGL error " + std::to_string(error));
    }

    void show_title() const {
        char title[100];
        std::snprintf(title, sizeof title, "facett: %.0f m, %u patches, %s", flight_.altitude_m,
                      frame_.selection->visible_patches, path_name());
        glfwSetWindowTitle(window_, title);
    }

    void save_picture(const std::string &path) const {
        const int width = int(view_.viewport_px[0]), height = int(view_.viewport_px[1]);
        const std::size_t row_bytes = 3 * std::size_t(width);
        std::vector<char> pixels(row_bytes * height);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
        std::ofstream file(path, std::ios::binary);
        file << "P6\n" << width << " " << height << "\n255\n";
        for (int row = height - 1; row >= 0; row--) file.write(&pixels[row * row_bytes], row_bytes);
        if (!file.flush()) fail("cannot write " + path);
    }

    GLFWwindow *window_;
    const facett::World &world_;
    facett::Streamer streamer_;
    Flight flight_;
    FacettFrame frame_;
    FacettView view_{};
    Look look_;
    InstancedPath instanced_;
    BufferPath buffers_;
    bool is_instanced_, is_landing_ = true, was_tab_down_ = false;
};

}  // namespace

int main(int count, char **words) {
    must(facett::check_abi_version());
    const Arguments arguments(count, words);
    auto log = facett::defaults<FacettLog>();
    log.write = [](void *, std::uint32_t, const char *message) { std::fprintf(stderr, "facett: %s\n", message); };
    must(facett_set_log(&log));
    const facett::Context context = must(facett::Context::create());
    const facett::World world = must(facett::World::open(context, arguments.world.c_str()));

    GLFWwindow *window = open_window(arguments.width_px, arguments.height_px);
    if (arguments.screenshots.empty()) {
        Viewer(arguments, window, context, world).fly();
    } else {
        Viewer(arguments, window, context, world).take_screenshots(arguments.screenshots);
    }
    glfwTerminate();
}
