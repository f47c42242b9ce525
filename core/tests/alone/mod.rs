//! For a test that measures or limits something of the whole process.

use std::process::{Command, Stdio};

const IS_CHILD: &str = "FACETT_TEST_IS_CHILD";

/// Runs the calling test again, as the only one in its process.
pub fn alone(test: impl FnOnce()) {
    if std::env::var_os(IS_CHILD).is_some() {
        return test();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]).env(IS_CHILD, "1");
    // Each thread's stack counts as memory, so their number must not depend on the machine.
    let output = child.env("RAYON_NUM_THREADS", "4").stderr(Stdio::inherit()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("ok. 1 passed"), "{printed}\n{}", output.status);
    let is_own = |line: &&str| !(line.is_empty() || line.starts_with("running 1") || line.starts_with("test "));
    printed.lines().filter(is_own).for_each(|line| println!("{line}"));
}
