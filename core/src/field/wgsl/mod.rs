//! The field as WGSL, traced from the same functions that the CPU runs.
//!
//! Steps that trace to the same operations share one WGSL function, and the numbers in which they
//! differ go into a table. So the shader is short, and reseeding a world seldom changes it.

mod tracer;

use super::dual::Dual;
use super::steps::Step;
use super::sums::{CARRIED, Place, Sums};
use super::water::WATER_INPUTS;
use super::weather::{BAND_NUMBERS, FINISHED, Weather};
use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use tracer::{CONSTANT, Trace, Tracer, Value};

/// What a schedule in `shaders/` needs of a field.
///
/// `source` reads the schedule's `words`, whose start is `table`. It declares `position` and `up`,
/// which the schedule sets, and `start_sums`, `run_step`, `carried_sums`, `resume_sums`, `flood_sums`
/// and `finish_sums`.
pub struct Program {
    pub source: String,
    /// A hash of `source`.
    pub key: u64,
    /// For each step, its function's number and then its own constants.
    pub table: Vec<u32>,
    /// Where each step starts in `table`, which is what `run_step` takes.
    pub starts: Vec<u32>,
}

/// A function's statements, with `CONSTANT` for each constant.
struct Body {
    code: String,
    constants: Vec<u32>,
}

impl Body {
    /// Traces `work` on the sums. If it gives values, the function returns them as an array.
    fn of(
        work: impl for<'a> FnOnce(Tracer<'a>, &Place<Tracer<'a>>, &mut Sums<Tracer<'a>>) -> Vec<Value<'a, f32>>,
    ) -> Self {
        let trace = RefCell::new(Trace::default());
        let tracer = Tracer(&trace);
        let place = Place { position: inputs(tracer, "position"), up: inputs(tracer, "up") };
        let unset = tracer.emit("0.0f".into());
        let mut sums = Sums::filled(unset);
        let mut names = Vec::new();
        for (index, sum) in sums.each_mut().enumerate() {
            *sum = tracer.emit(format!("sum_{index}"));
            names.push(sum.to_string());
        }
        let results: Vec<String> = work(tracer, &place, &mut sums).iter().map(Value::to_string).collect();

        let changed = sums.each_mut().zip(names).enumerate().filter(|(_, (sum, before))| sum.to_string() != *before);
        let stores: String = changed.map(|(index, (sum, _))| format!("    sum_{index} = {sum};\n")).collect();
        let ending =
            if results.is_empty() { String::new() } else { format!("    return array({});\n", results.join(", ")) };
        let Trace { lines, constants } = trace.take();
        let lets: String =
            lines.iter().enumerate().map(|(index, line)| format!("    let v{index} = {line};\n")).collect();
        Self { code: lets + &stores + &ending, constants }
    }

    /// `from_table` gives the place in the step's record of each constant that is not written in.
    fn function(&self, signature: &str, from_table: impl Fn(usize) -> Option<usize>) -> String {
        let mut pieces = self.code.split(CONSTANT);
        let mut text = format!("fn {signature} {{\n{}", pieces.next().unwrap_or_default());
        for (index, piece) in pieces.enumerate() {
            text += &from_table(index)
                .map_or(format!("{:#x}u", self.constants[index]), |place| format!("words[at + {place}u]"));
            text += piece;
        }
        text + "}\n\n"
    }
}

fn inputs<'a, T, const N: usize>(tracer: Tracer<'a>, name: &str) -> [Value<'a, T>; N] {
    std::array::from_fn(|index| tracer.emit(format!("{name}[{index}]")))
}

impl Program {
    pub(super) fn trace(steps: &[Step], weather: &Weather) -> Self {
        let mut program = Self { source: frame(weather), key: 0, table: Vec::new(), starts: vec![0; steps.len()] };
        let traced = |step: &Step| {
            Body::of(|tracer, place, sums| {
                step.apply(tracer, &[*place], std::slice::from_mut(sums));
                Vec::new()
            })
        };
        let mut left: Vec<(usize, Body)> = steps.iter().map(traced).enumerate().collect();
        let mut cases = String::new();
        for number in 0.. {
            let Some(code) = left.first().map(|(_, body)| body.code.clone()) else { break };
            let alike: Vec<(usize, Body)> = left.extract_if(.., |(_, body)| body.code == code).collect();
            let first = &alike[0].1;
            let differs = |&k: &usize| alike.iter().any(|(_, body)| body.constants[k] != first.constants[k]);
            let varying: Vec<usize> = (0..first.constants.len()).filter(differs).collect();
            program.source +=
                &first.function(&format!("step_{number}(at: u32)"), |k| Some(1 + varying.binary_search(&k).ok()?));
            cases += &format!("        case {number}u: {{ step_{number}(at); }}\n");
            for (step, body) in &alike {
                program.starts[*step] = program.table.len() as u32;
                program.table.extend([number].into_iter().chain(varying.iter().map(|&k| body.constants[k])));
            }
        }
        program.source +=
            &format!("fn run_step(at: u32) {{\n    switch words[at] {{\n{cases}        default: {{}}\n    }}\n}}\n\n");
        program.key = BuildHasherDefault::<DefaultHasher>::new().hash_one(&program.source);
        program
    }
}

/// The declarations, and the functions before and after the steps.
fn frame(weather: &Weather) -> String {
    let trace = RefCell::new(Trace::default());
    let count = Sums::<Tracer>::filled(Tracer(&trace).emit(String::new())).each_mut().count();
    let mut source =
        format!("const CARRIED = {CARRIED}u;\nvar<private> position: vec3<u32>;\nvar<private> up: vec3<f32>;\n");
    let sizes = [("WATER_INPUTS", WATER_INPUTS), ("BAND_NUMBERS", BAND_NUMBERS), ("FINISHED", FINISHED)];
    source.extend(sizes.map(|(name, size)| format!("const {name} = {size}u;\n")));
    source.extend((0..count).map(|index| format!("var<private> sum_{index}: f32;\n")));

    let start = Body::of(|tracer, _, sums| {
        let [value, gradient @ ..]: [_; 4] = inputs(tracer, "measured");
        *sums = Sums::start(tracer, Dual { value, gradient });
        Vec::new()
    });
    let resume = Body::of(|tracer, _, sums| {
        *sums = Sums::resume(tracer, inputs(tracer, "values"), weather.water_level_m());
        Vec::new()
    });
    let carried = Body::of(|_, _, sums| sums.carried().into());
    let flood = Body::of(|tracer, _, sums| {
        sums.flood(tracer, inputs(tracer, "water"));
        Vec::new()
    });
    let finish =
        Body::of(|tracer, place, sums| weather.finish(tracer, place.up, sums, &inputs(tracer, "numbers")).into());
    source.extend(
        [
            (start, "start_sums(measured: vec4<f32>)"),
            (resume, "resume_sums(values: array<f32, CARRIED>)"),
            (carried, "carried_sums() -> array<f32, CARRIED>"),
            (flood, "flood_sums(water: array<f32, WATER_INPUTS>)"),
            (finish, "finish_sums(numbers: array<f32, BAND_NUMBERS>) -> array<f32, FINISHED>"),
        ]
        .map(|(body, signature)| body.function(signature, |_| None)),
    );
    source
}
