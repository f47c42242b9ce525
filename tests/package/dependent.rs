//! A program that depends on the crate as any other would.

fn main() {
    let ask = || {
        let moon = facett::open_world("moonlike", facett::OpenOptions::default())?;
        facett::query::height(&moon, [23.5, 0.7])
    };
    // Unoptimised, it must still fit in the stack of a Windows program's main thread.
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(ask).expect("a thread starts");
    println!("{:.2}", thread.join().expect("it does not panic").expect("it has an answer"));
}
