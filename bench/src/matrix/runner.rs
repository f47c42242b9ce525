//! A program that reads one job a line, and answers each with the line `BENCH seconds answer`.

use super::inputs::Job;
use super::{Sample, Work};
use crate::trial::{Trial, built, output};
use crate::{gdal, godot};
use anyhow::{Context, Result, bail};
use std::io::{BufRead, BufReader, Lines, PipeReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

pub const COMPILER_NEEDED: &str = "needs a C compiler, as `cc` or $CC, on Linux or macOS";

pub struct Runner {
    child: Child,
    printed: Lines<BufReader<PipeReader>>,
    /// Holds a program that was compiled for this runner.
    folder: Option<TempDir>,
}

impl Runner {
    pub fn in_c() -> Result<Option<Self>> {
        let compiler = || Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
        if cfg!(windows) || compiler().arg("--version").output().is_err() {
            return Ok(None);
        }
        let (bench, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir()?);
        let (library, program) = (built(libloading::library_filename("facett"))?, folder.path().join("matrix"));
        let mut cc = compiler();
        cc.args(["-std=c11", "-O1", "-I"]).arg(bench.join("../include")).arg(bench.join("matrix.c")).arg(&library);
        cc.arg(format!("-Wl,-rpath,{}", library.with_file_name("").display()));
        output(cc.args(["-lm", "-o"]).arg(&program))?;
        let mut command = Command::new(program);
        // Cargo's search path would outrank the program's own.
        command.env_remove("LD_LIBRARY_PATH");
        let mut runner = Self::start(command)?;
        runner.folder = Some(folder);
        Ok(Some(runner))
    }

    pub fn in_godot(trial: &Trial) -> Result<Option<Self>> {
        let arguments = ["--headless", "--fixed-fps", "60", "--script", "bench_matrix.gd"];
        godot::command(trial, &arguments).map(Self::start).transpose()
    }

    pub fn with_gdal() -> Result<Option<Self>> {
        gdal::script("gdal_matrix.py").map(Self::start).transpose()
    }

    /// Returns once the program is idle.
    fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let child = command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // It has an end of the pipe, which would hide the program's exit.
        drop(command);
        let mut runner = Self { child, printed: BufReader::new(reader).lines(), folder: None };
        runner.reply().map(|_| runner)
    }

    pub fn work(mut self, task: &'static str) -> Work {
        Box::new(move |Job { world, folder, size, seed, site: [lon, lat] }| {
            let (input, world) = (self.child.stdin.as_mut().context("the runner has no input")?, world.display());
            writeln!(input, "{task}\t{world}\t{}\t{size}\t{seed}\t{lon}\t{lat}", folder.path().display())?;
            let reply = self.reply()?;
            let (seconds, answer) = reply.split_once(' ').with_context(|| format!("the runner said `{reply}`"))?;
            Ok(Sample { seconds: seconds.parse()?, answer: answer.parse()? })
        })
    }

    fn reply(&mut self) -> Result<String> {
        let mut printed = String::new();
        for line in &mut self.printed {
            let line = line?;
            match line.strip_prefix("BENCH ") {
                Some(_) if godot::is_fault(&printed) => break,
                Some(reply) => return Ok(reply.into()),
                None => printed += &(line + "\n"),
            }
        }
        bail!("the runner failed:\n{printed}")
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // The end of its input ends it, once all that it prints has been taken.
        drop(self.child.stdin.take());
        self.printed.by_ref().map_while(Result::ok).for_each(drop);
        let _ = self.child.wait();
    }
}
