//! Small pieces of English that findings and the script's header share.

/// `1 record`, `30,001 records`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `30,001`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `a, b and c`, or `a, b, c and 4 more`.
pub fn listed(items: &[String]) -> String {
    const MOST: usize = 4;
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [head @ .., last] if items.len() <= MOST => format!("{} and {last}", head.join(", ")),
        _ => {
            format!("{} and {} more", items[..MOST - 1].join(", "), grouped((items.len() - MOST + 1) as u64))
        }
    }
}
