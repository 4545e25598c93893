//! `fetch JDBC_URL QUERY` reads every row of a query, and prints how many rows and values it saw.
//! The fetch benchmark times it.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, url, query] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: fetch JDBC_URL QUERY".into());
    };
    let session = hs2::Session::connect(url)?;
    let (mut rows, mut values) = (0, 0);
    for row in session.query(query)? {
        rows += 1;
        values += row?.iter().filter(|value| !value.is_null()).count();
    }
    println!("{rows} {values}");
    Ok(())
}
