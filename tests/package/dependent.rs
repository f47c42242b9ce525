//! A program that depends on the crate as any other would.

fn main() -> facett::Result<()> {
    let moon = facett::open_world("moonlike", facett::OpenOptions::default())?;
    println!("{:.2}", facett::query::height(&moon, [23.5, 0.7])?);
    Ok(())
}
