// OpenGL 3.3, and a shader program. The viewer's GL objects last as long as its window, so few are deleted.
#pragma once

#ifdef _WIN32
#include <GL/glew.h>
#else
#define GL_GLEXT_PROTOTYPES
#define GL_SILENCE_DEPRECATION
#define GLFW_INCLUDE_GLCOREARB
#endif
#include <GLFW/glfw3.h>

#include "basics.h"

inline GLFWwindow *open_window(int width, int height) {
    glfwSetErrorCallback([](int, const char *why) { std::fprintf(stderr, "viewer: %s\n", why); });
    if (!glfwInit()) fail("cannot reach a display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    GLFWwindow *window = glfwCreateWindow(width, height, "facett", nullptr, nullptr);
    if (!window) fail("cannot open a window with OpenGL 3.3");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
#ifdef _WIN32
    if (glewInit() != GLEW_OK) fail("cannot load OpenGL 3.3");
#endif
    return window;
}

// OpenGL takes offsets into a buffer as pointers.
inline const void *buffer_offset(std::size_t bytes) { return reinterpret_cast<const void *>(bytes); }

// A buffer of the triangles that every patch shares.
struct PatchIndices {
    explicit PatchIndices(std::uint32_t tile_cells) {
        const auto indices = must(facett::patch_indices(tile_cells));
        count = GLsizei(indices.size());
        glGenBuffers(1, &buffer);
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        glBufferData(GL_COPY_WRITE_BUFFER, count * sizeof indices[0], indices.data(), GL_STATIC_DRAW);
    }

    GLuint buffer = 0;
    GLsizei count = 0;
};

class Program {
public:
    Program(const std::string &vertex_code, const std::string &fragment_code) : id_(glCreateProgram()) {
        attach(GL_VERTEX_SHADER, vertex_code);
        attach(GL_FRAGMENT_SHADER, fragment_code);
        glLinkProgram(id_);
        GLint is_linked = 0;
        char log[LOG_BYTES] = "";
        glGetProgramiv(id_, GL_LINK_STATUS, &is_linked);
        glGetProgramInfoLog(id_, sizeof log, nullptr, log);
        if (!is_linked) fail(log);
    }

    void use() const { glUseProgram(id_); }
    GLint find(const char *name) const { return glGetUniformLocation(id_, name); }

    // These need the program to be in use.
    void set(const char *name, int value) const { glUniform1i(find(name), value); }
    void set(const char *name, double value) const { glUniform1f(find(name), float(value)); }
    void set(const char *name, const float (&value)[3]) const { glUniform3fv(find(name), 1, value); }
    void set(const char *name, const std::int32_t (&value)[3]) const { glUniform3iv(find(name), 1, value); }
    void set(const char *name, const Vector &value) const {
        glUniform3f(find(name), float(value[0]), float(value[1]), float(value[2]));
    }

private:
    static constexpr int LOG_BYTES = 4096;

    void attach(GLenum stage, const std::string &code) {
        const char *parts[] = {"#version 330 core\n", code.c_str()};
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 2, parts, nullptr);
        glCompileShader(shader);
        GLint is_compiled = 0;
        char log[LOG_BYTES] = "";
        glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
        glGetShaderInfoLog(shader, sizeof log, nullptr, log);
        if (!is_compiled) fail(log);
        glAttachShader(id_, shader);
        glDeleteShader(shader);
    }

    GLuint id_;
};
