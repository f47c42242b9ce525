//! Writes each `shaders/facett_*.hlsl` from the GLSL beside it, and checks it with a compiler.

use crate::support::{in_repository, run};
use crate::{OPENGL, compile, on_a_display, scratch};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const VECTORS: [(&str, &str); 4] = [("vec", "float"), ("ivec", "int"), ("uvec", "uint"), ("bvec", "bool")];
const FUNCTIONS: [(&str, &str); 3] = [("mix", "lerp"), ("fract", "frac"), ("inversesqrt", "rsqrt")];
/// Words that GLSL leaves free and HLSL does not. They gain an underscore.
const KEYWORDS: [&str; 10] =
    ["line", "linear", "matrix", "pass", "point", "register", "sample", "texture", "triangle", "vector"];
/// Lines that are about GLSL alone.
const DROPPED: [&str; 3] = ["// It is valid GLSL", "// Its name in older shaders", "#define FacettAnchor"];

fn vector_type(word: &str) -> Option<String> {
    let (kind, size) = (word.strip_suffix(['2', '3', '4'])?, word.chars().last()?);
    VECTORS.iter().find(|(glsl, _)| *glsl == kind).map(|(_, hlsl)| format!("{hlsl}{size}"))
}

/// Whether `code` starts with brackets that hold one argument.
fn has_one_argument(code: &str) -> bool {
    let mut depth = 0;
    let end = code.chars().find(|&letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0 || (depth == 1 && letter == ',')
    });
    code.starts_with('(') && end == Some(')')
}

/// Splits off the first word, or else the first character.
fn next_token(code: &str) -> Option<(&str, &str)> {
    let word = code.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(code.len());
    Some(code.split_at(word.max(code.chars().next()?.len_utf8())))
}

fn translated(name: &str, glsl: &str) -> String {
    let kept = glsl.lines().filter(|line| !DROPPED.iter().any(|start| line.starts_with(start)));
    let source = kept.collect::<Vec<_>>().join("\n").replace(".glsl", ".hlsl");
    let (mut rest, mut hlsl) = (source.as_str(), String::new());
    // For each open bracket, whether it began a cast.
    let (mut brackets, mut is_cast, mut is_comment) = (Vec::new(), false, false);
    while let Some((token, after)) = next_token(rest) {
        is_comment = (is_comment || rest.starts_with("//")) && token != "\n";
        match (token, vector_type(token)) {
            // HLSL's constructors need every part, and its casts repeat a scalar.
            (_, Some(vector)) if has_one_argument(after) => {
                is_cast = true;
                hlsl += &format!("(({vector})");
            }
            (_, Some(vector)) => hlsl += &vector,
            ("(", _) => {
                brackets.push(std::mem::take(&mut is_cast));
                hlsl += token;
            }
            (")", _) => hlsl += if brackets.pop() == Some(true) { "))" } else { ")" },
            _ if is_comment => hlsl += token,
            // Without `static` it would be a uniform, and its value would be ignored.
            ("const", _) if hlsl.ends_with('\n') => hlsl += "static const",
            _ if KEYWORDS.contains(&token) => hlsl += &format!("{token}_"),
            _ => hlsl += FUNCTIONS.iter().find(|(glsl, _)| *glsl == token).map_or(token, |(_, hlsl)| hlsl),
        }
        rest = after;
    }
    let guard = format!("{}_HLSL", name.to_uppercase());
    format!("// Generated from {name}.glsl, so edit that.\n#ifndef {guard}\n#define {guard}\n\n{hlsl}\n\n#endif\n")
}

/// Each HLSL file and what it should hold. They are rewritten first if that is asked for.
static FILES: LazyLock<Vec<(PathBuf, String)>> = LazyLock::new(|| {
    let paths = std::fs::read_dir(in_repository("shaders")).unwrap().map(|entry| entry.unwrap().path());
    let file = |path: PathBuf| {
        let hlsl = translated(path.file_stem().unwrap().to_str().unwrap(), &std::fs::read_to_string(&path).unwrap());
        if std::env::var_os("FACETT_WRITE_HLSL").is_some() {
            std::fs::write(path.with_extension("hlsl"), &hlsl).unwrap();
        }
        (path.with_extension("hlsl"), hlsl)
    };
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "glsl")).map(file).collect()
});

/// The SPIR-V of a compute shader in `tests/cpp`.
fn compiled(name: &str) -> PathBuf {
    LazyLock::force(&FILES);
    let spirv = scratch().join(name).with_extension("spv");
    let mut glslang = Command::new("glslangValidator");
    glslang.args(["-D", "-V", "-S", "comp", "-e", "main"]).arg(format!("-I{}", in_repository("shaders").display()));
    run(glslang.arg(in_repository("tests/cpp").join(name)).arg("-o").arg(&spirv));
    spirv
}

#[test]
fn the_hlsl_is_up_to_date() {
    assert!(FILES.len() >= 2);
    for (path, expected) in FILES.iter() {
        assert!(
            std::fs::read_to_string(path).unwrap_or_default().lines().eq(expected.lines()),
            "{} is stale; run FACETT_WRITE_HLSL=1 cargo test -p facett-ffi --test cpp_programs hlsl",
            path.display()
        );
    }
}

#[test]
#[ignore = "needs glslangValidator"]
fn the_seat_function_compiles() {
    compiled("seat.hlsl");
}

#[test]
#[ignore = "needs glslangValidator, GLFW and Xvfb"]
fn the_vertex_function_gives_the_librarys_vertices() {
    let mut test = on_a_display(&compile("tests/cpp/hlsl_vertices.cpp", OPENGL));
    print!("{}", run(test.arg(compiled("vertices.hlsl")).arg(in_repository("samples/worlds"))));
}
