// Runs the SPIR-V of vertices.hlsl in OpenGL 4.5, and compares its vertices with facett_patch_positions.
//
//     hlsl_vertices SPIRV WORLDS_FOLDER

#include "support.h"

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <cstring>
#include <fstream>
#include <limits>

constexpr std::size_t TILE_BYTES = 33 * 33 * sizeof(float);
using Placed = std::array<std::array<float, 4>, 17 * 17>;

static void use_program(const char *path) {
    CHECK(glfwInit());
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwMakeContextCurrent(glfwCreateWindow(16, 16, "", nullptr, nullptr));
    CHECK(glfwGetCurrentContext() && glfwExtensionSupported("GL_ARB_gl_spirv"));

    std::ifstream file(path, std::ios::binary);
    const std::string spirv(std::istreambuf_iterator<char>(file), {});
    const GLuint shader = glCreateShader(GL_COMPUTE_SHADER), program = glCreateProgram();
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V_ARB, spirv.data(), GLsizei(spirv.size()));
    reinterpret_cast<PFNGLSPECIALIZESHADERARBPROC>(glfwGetProcAddress("glSpecializeShaderARB"))(shader, "main", 0,
                                                                                                nullptr, nullptr);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
    CHECK(glGetError() == GL_NO_ERROR);
}

static Placed run_shader(const facett::Streamer &streamer, const FacettLatticeAnchor &anchor,
                         const FacettPatch &patch) {
    const struct {
        FacettLatticeAnchor anchor;
        FacettTileAddress tile;
        std::uint32_t quadrant, weights[4];
    } words{
        anchor, patch.tile, patch.quadrant, {patch.weights[0], patch.weights[1], patch.weights[2], patch.weights[3]}};
    const std::uint32_t height = ok(streamer.channel_find("height"));
    char heights[2][TILE_BYTES];
    std::memcpy(heights[0], ok(streamer.tile_channel(patch.slot, height)), TILE_BYTES);
    std::memcpy(heights[1], ok(streamer.tile_channel(patch.parent_slot, height)), TILE_BYTES);

    Placed placed{};
    const std::pair<const void *, std::size_t> contents[] = {
        {&words, sizeof words}, {heights, sizeof heights}, {&placed, sizeof placed}};
    GLuint buffers[3];
    glGenBuffers(3, buffers);
    for (GLuint k = 0; k < 3; k++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, k, buffers[k]);
        glBufferData(GL_SHADER_STORAGE_BUFFER, contents[k].second, contents[k].first, GL_DYNAMIC_COPY);
    }
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof placed, &placed);
    glDeleteBuffers(3, buffers);
    CHECK(glGetError() == GL_NO_ERROR);
    return placed;
}

static void compare(const facett::Context &context, const std::string &source, const facett::Place &place) {
    const facett::World world = ok(facett::World::open(context, source.c_str()));
    facett::Streamer streamer = ok(facett::Streamer::create(context, world));
    const FacettView view = view_above(world, place, 2.0);
    const FacettFrame frame = settle(streamer, view);
    const facett::Vector origin = facett::to_array(frame.selection->origin);
    const FacettLatticeAnchor anchor =
        ok(world.lattice_anchor(facett::to_array(view.eye), frame.ground_height_m, origin));

    std::vector<facett::Streamer::Position> expected;
    std::size_t morphing = 0;
    double worst = 0.0;
    for (const FacettPatch &patch : facett::patches(frame)) {
        const Placed placed = run_shader(streamer, anchor, patch);
        ok(streamer.patch_positions(patch, expected));
        for (std::size_t k = 0; k < placed.size(); k++) {
            // Each side rounds at the size of its largest number.
            const double size_m = 10.0 + apart(patch.centre, origin) + patch.radius_m;
            const double roundings =
                apart(placed[k], expected.at(k)) / (size_m * std::numeric_limits<float>::epsilon());
            CHECK(roundings <= 64.0);
            worst = std::fmax(worst, roundings);
            morphing += placed[k][3] > 0.0f && placed[k][3] < 1.0f;
        }
    }
    CHECK(morphing > 1000);
    std::printf("%zu patches within %.1f roundings: %s\n", frame.patch_count, worst, source.c_str());
}

int main(int count, char **words) {
    CHECK(count == 3);
    use_program(words[1]);
    const facett::Context context = ok(facett::Context::create());
    compare(context, "moonlike", {-135.0, -35.264});
    compare(context, std::string(words[2]) + "/asteroid.facett", {45.0, 35.264});
    compare(context, std::string(words[2]) + "/island.facett", {29990.0, 17900.0});
    glfwTerminate();
}
